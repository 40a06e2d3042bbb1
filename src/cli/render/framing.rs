//! The flags that choose a window and a size, and the camera that they come to.

use anyhow::Result;
use sparselife::Rect;

use super::{
    camera::{Camera, Scale},
    region::Region,
    subject,
};
use crate::cli::report::Status;

const LONGEST_SIDE: usize = 16_384;
const MOST_PIXELS: usize = 1 << 26;
/// The largest cell of a picture whose size is left to us.
const LARGEST_AUTOMATIC_CELL: u32 = 24;

/// What a picture shows, and how large it is.
#[derive(clap::Args)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Framing {
    /// Draw these cells, from the top-left one [default: all that live]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = window, allow_hyphen_values = true)]
    pub window: Option<Region>,

    /// The picture's size in pixels, as in 800x600, or 800 for a square
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size, conflicts_with = "cell_size")]
    size: Option<[usize; 2]>,

    /// The side of a cell in pixels
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=LONGEST_SIDE as i64))]
    cell_size: Option<u32>,
}

impl Framing {
    /// The camera for a pattern that fills `live`. Unless a flag sets its size, no side is above `longest` pixels.
    pub fn camera(&self, live: Option<Region>, board: Option<Region>, longest: usize) -> Result<Camera> {
        let cells = self.window.unwrap_or_else(|| subject::framed(live, board));
        if let Some(size) = self.size {
            return Ok(Camera::centred(cells, Scale::fitting(cells, size, &[1, 3, 5]), size));
        }
        // Large patterns are often built on powers of two, which any other scale would cover in moiré.
        let scale = match (self.cell_size, Scale::fitting(cells, [longest; 2], &[1])) {
            (Some(pixels), _) => Scale::magnified(pixels),
            (None, scale) if scale.pixels_a_cell() > LARGEST_AUTOMATIC_CELL => {
                Scale::magnified(LARGEST_AUTOMATIC_CELL)
            }
            (None, scale) => scale,
        };
        let size = allowed(scale.pixels_of(cells).size().map(i128::unsigned_abs)).map_err(|reason| {
            Status::Error
                .because(format!("{reason}: lower --cell-size, leave it out, or choose a smaller --window"))
        })?;
        Ok(Camera::centred(cells, scale, size))
    }
}

fn allowed([width, height]: [u128; 2]) -> Result<[usize; 2], String> {
    if width.max(height) > LONGEST_SIDE as u128 || width * height > MOST_PIXELS as u128 {
        let square = MOST_PIXELS.isqrt();
        return Err(format!(
            "a picture of {width}×{height} pixels is past the limit of {LONGEST_SIDE} on a side and {square}×{square} in all"
        ));
    }
    Ok([width as usize, height as usize])
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match [width, height].map(|side| side.trim().parse()) {
        [Ok(width @ 1..), Ok(height @ 1..)] => allowed([width, height]),
        _ => Err("write a size above zero, such as 800x600".into()),
    }
}

fn window(text: &str) -> Result<Region, &'static str> {
    const EXPECTED: &str =
        "write four whole numbers: the top-left cell, a width and a height, as in -20,-10,40,20";
    let numbers: Result<Vec<i128>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let Ok(&[x, y, width, height]) = numbers.as_deref() else { return Err(EXPECTED) };
    if width.min(height) < 1 {
        return Err("the width and the height, which come last, must be above zero");
    }
    let cell = |x: i128, y: i128| Some((x.try_into().ok()?, y.try_into().ok()?));
    let corners = cell(x, y).zip(cell(x.saturating_add(width - 1), y.saturating_add(height - 1)));
    let (corner, opposite) = corners.ok_or("the window reaches beyond 64-bit coordinates")?;
    Ok(Rect::new(corner, opposite).into())
}
