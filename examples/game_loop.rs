//! A game loop that redraws only the cells that changed, with the terminal as its screen.
//!
//! Run it with `cargo run --example game_loop`.

use std::{
    io::{self, IsTerminal, Write},
    thread,
    time::Duration,
};

use sparselife::{CellSet, Rect};

const COLUMNS: i64 = 40;
const ROWS: i64 = 22;

/// Draws `glyph` on each of `cells` that is on the screen. A cell is two characters wide.
fn paint(screen: &mut impl Write, cells: CellSet, glyph: &str) -> io::Result<()> {
    let view = Rect::new((0, 0), (COLUMNS - 1, ROWS - 1));
    for (x, y) in cells.into_iter().filter(|&cell| view.contains(cell)) {
        write!(screen, "\x1b[{};{}H{glyph}", y + 1, 2 * x + 1)?;
    }
    Ok(())
}

fn main() -> sparselife::Result<()> {
    let r_pentomino = CellSet::from([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]);
    let mut cells = r_pentomino.translated(COLUMNS / 2, ROWS / 2)?;
    let mut drawn = CellSet::new();

    let mut screen = io::stdout().lock();
    write!(screen, "\x1b[2J")?;
    for generation in 0..=200 {
        paint(&mut screen, &cells - &drawn, "██")?;
        paint(&mut screen, &drawn - &cells, "  ")?;
        writeln!(screen, "\x1b[{};1Hgeneration {generation}, population {}\x1b[K", ROWS + 1, cells.len())?;
        screen.flush()?;

        drawn.clone_from(&cells);
        cells.step();
        if screen.is_terminal() {
            thread::sleep(Duration::from_millis(40));
        }
    }
    Ok(())
}
