//! The pictures that the command draws, decoded and compared with the cells.

mod animations;
mod history;
mod library;
mod refusals;
mod stills;

use std::io::Cursor;

use snapbox::cmd::Command;
use sparselife::{CellSet, Pattern};

type Colour = [u8; 3];

const WHITE: Colour = [255; 3];

/// `sparselife` with the words of `line`.
fn command(line: &str) -> Command {
    Command::new(env!("CARGO_BIN_EXE_sparselife")).args(line.split_whitespace())
}

/// What `render` writes for the words of `line`, where the pattern `-` is `input`.
fn render(line: &str, input: &str) -> Vec<u8> {
    command(&format!("render {line} -o -")).stdin(input).assert().success().get_output().stdout.clone()
}

/// What `render` says on standard error for the words of `line`.
fn report(line: &str) -> String {
    let done = command(&format!("render {line} -o -")).assert().success();
    String::from_utf8(done.get_output().stderr.clone()).unwrap()
}

/// The word of that report that follows `label`.
fn reported(line: &str, label: &str) -> String {
    report(line).split_whitespace().skip_while(|word| *word != label).nth(1).unwrap().into()
}

/// A built-in pattern after some generations, by the plain set.
fn evolved(name: &str, generations: usize) -> CellSet {
    let mut cells = Pattern::named(name).unwrap().cells();
    (0..generations).for_each(|_| cells.step());
    cells
}

/// `cells` with the top left of their box at the origin.
fn shape(cells: &CellSet) -> CellSet {
    let bounds = cells.bounds().unwrap();
    cells.iter().map(|(x, y)| (x - bounds.left(), y - bounds.top())).collect()
}

/// `cells` as a Life 1.06 file.
fn listed(cells: impl IntoIterator<Item = (i64, i64)>) -> String {
    cells.into_iter().fold("#Life 1.06\n".into(), |text, (x, y)| text + &format!("{x} {y}\n"))
}

fn brightness(colour: Colour) -> u32 {
    colour.into_iter().map(u32::from).sum::<u32>() / 3
}

#[derive(Clone, Debug, PartialEq)]
struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Picture {
    fn png(line: &str, input: &str) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(render(line, input)));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(info.color_type, png::ColorType::Rgb);
        Self { width: info.width as usize, height: info.height as usize, pixels: bytes.as_chunks().0.into() }
    }

    fn at(&self, x: usize, y: usize) -> Colour {
        self.pixels[y * self.width + x]
    }

    /// The squares of `side` pixels that are dark in the middle: the live cells of the light theme.
    fn cells(&self, side: usize) -> CellSet {
        let squares = (0..self.width / side).flat_map(|x| (0..self.height / side).map(move |y| (x, y)));
        let dark =
            squares.filter(|(x, y)| brightness(self.at(x * side + side / 2, y * side + side / 2)) < 64);
        dark.map(|(x, y)| (x as i64, y as i64)).collect()
    }
}
