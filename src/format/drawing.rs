//! Cells that are held until the end of their file, because their place depends on the size of the whole.

use super::{
    canvas::{Canvas, default_origin},
    options::Size,
};
use crate::{budget::MemoryLimit, error::Result};

/// Up to 64 cells of a row, and the line of the file that drew them.
struct Stroke {
    x: u64,
    y: u64,
    bits: u64,
    line: u64,
}

/// Cells at offsets from a top left corner. Dead cells take no memory, but count towards the size.
pub(super) struct Drawing {
    strokes: Vec<Stroke>,
    size: Size,
    limit: MemoryLimit,
}

impl Drawing {
    pub(super) fn new(limit: MemoryLimit) -> Self {
        Self { strokes: Vec::new(), size: (0, 0), limit }
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub(super) fn put(&mut self, (x, y): (u64, u64), alive: bool, line: u64) -> Result<()> {
        self.size = (self.size.0.max(x + 1), self.size.1.max(y + 1));
        match self.strokes.last_mut() {
            Some(last) if last.y == y && x.wrapping_sub(last.x) < 64 => {
                last.bits |= u64::from(alive) << (x - last.x)
            }
            _ if alive => {
                // A quarter of the limit, since the engine's copy is made while this one is held.
                self.limit.check(4 * size_of_val(self.strokes.as_slice()))?;
                self.strokes.push(Stroke { x, y, bits: 1, line });
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn pour(self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (left, top) = default_origin(canvas.grid, self.size);
        self.strokes.into_iter().try_for_each(|Stroke { x, y, bits, line }| {
            let place = (i128::from(left) + i128::from(x), i128::from(top) + i128::from(y));
            canvas.word(place, bits).map_err(|error| error.at(line, None))
        })
    }
}
