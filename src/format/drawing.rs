//! Cells that are held until the end of their file, because their place depends on the size of the whole.

use super::{
    canvas::{Canvas, Place, WORK_PER_WORD, default_origin},
    options::Size,
};
use crate::base::{Error, Grow, Meter, Result};

/// Up to 64 cells of a row, of which the first is alive, and the line of the file that drew them.
struct Stroke {
    x: u64,
    y: u64,
    bits: u64,
    line: u64,
}

/// Two numbers on a line above a board or a picture, which are its width and height in either order.
#[derive(Clone, Copy)]
pub(super) struct StatedSize {
    pub(super) sides: Size,
    pub(super) line: u64,
}

/// Cells at offsets from a top left corner. Dead cells take no memory, but count towards the size.
pub(super) struct Drawing<'a> {
    strokes: Vec<Stroke>,
    size: Size,
    pub(super) stated_size: Option<StatedSize>,
    /// The board that the live cells are centred on, if the file names one.
    board: Option<Size>,
    /// Whether the dead cells are the ones to keep.
    inverted: bool,
    meter: Meter<'a>,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(meter: Meter<'a>, stated_size: Option<StatedSize>) -> Self {
        Self { strokes: Vec::new(), size: (0, 0), stated_size, board: None, inverted: false, meter }
    }

    /// A drawing that keeps the dead cells if the background is alive. Every cell must be [`put`](Self::put).
    pub(super) fn against_background(self, alive: bool) -> Self {
        Self { inverted: alive, ..self }
    }

    /// Puts the box of the live cells in the middle of a grid of this size, and if it cannot be exactly there,
    /// half a cell to the right or down.
    pub(super) fn centre_on(&mut self, board: Size) {
        self.board = Some(board);
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    /// Refuses a drawing that does not have its stated size.
    pub(super) fn check_size(&self) -> Result<()> {
        let (width, height) = self.size;
        match self.stated_size {
            Some(StatedSize { sides: (a, b), line }) if ![(a, b), (b, a)].contains(&self.size) => {
                let message =
                    format!("the size {a} {b} does not fit the {height} rows of {width} cells below it");
                Err(Error::invalid(message).at(line, None))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn put(&mut self, (x, y): (u64, u64), alive: bool, line: u64) -> Result<()> {
        self.size = (self.size.0.max(x + 1), self.size.1.max(y + 1));
        let alive = alive != self.inverted;
        match self.strokes.last_mut() {
            Some(last) if last.y == y && x.wrapping_sub(last.x) < 64 => {
                last.bits |= u64::from(alive) << (x - last.x)
            }
            _ if alive => {
                self.make_room(1)?;
                self.strokes.push(Stroke { x, y, bits: 1, line });
            }
            _ => {}
        }
        Ok(())
    }

    /// Puts `length` equal cells in a row. There is at least one.
    pub(super) fn put_run(&mut self, (x, y): (u64, u64), length: u64, alive: bool, line: u64) -> Result<()> {
        if alive {
            let whole_words = length / 64;
            self.make_room(whole_words)?;
            for word in 0..whole_words {
                self.meter.spend(WORK_PER_WORD, 0)?;
                self.strokes.push(Stroke { x: x + 64 * word, y, bits: u64::MAX, line });
            }
            (x + 64 * whole_words..x + length).try_for_each(|x| self.put((x, y), true, line))?;
        }
        self.put((x + length - 1, y), alive, line)
    }

    /// The strokes may take a quarter of the limit, since the engine's copy is made while they are held.
    pub(super) fn expect(&self, more: u64) -> Result<()> {
        let strokes = usize::try_from(more).unwrap_or(usize::MAX).saturating_add(self.strokes.len());
        self.meter.fit(strokes.saturating_mul(4 * size_of::<Stroke>()))
    }

    fn make_room(&mut self, more: u64) -> Result<()> {
        self.expect(more)?;
        Ok(self.strokes.make_room(more as usize)?)
    }

    /// Where the drawing's top left goes.
    fn origin(&self, canvas: &Canvas<'_>) -> Place {
        let Some((width, height)) = self.board else {
            let (left, top) = default_origin(canvas.grid, self.size);
            return (left.into(), top.into());
        };
        let centred = |side: u64, first: Option<u64>, last: Option<u64>| {
            let [side, first, last] = [Some(side), first, last].map(|value| i128::from(value.unwrap_or(0)));
            -(side / 2) + (side - (last - first)) / 2 - first
        };
        let strokes = self.strokes.iter();
        let right = strokes.clone().map(|stroke| stroke.x + u64::from(stroke.bits.ilog2())).max();
        let rows = strokes.clone().map(|stroke| stroke.y);
        (
            centred(width, strokes.map(|stroke| stroke.x).min(), right),
            centred(height, rows.clone().min(), rows.max()),
        )
    }

    pub(super) fn pour(self, canvas: &mut Canvas<'_>) -> Result<()> {
        let (left, top) = self.origin(canvas);
        self.strokes.into_iter().try_for_each(|Stroke { x, y, bits, line }| {
            canvas
                .word((left + i128::from(x), top + i128::from(y)), bits)
                .map_err(|error| error.at(line, None))
        })
    }
}
