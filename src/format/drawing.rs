//! Cells that are held until the end of their file, because their place depends on the size of the whole.

use super::{
    canvas::{Canvas, Place, WORK_PER_WORD, default_origin},
    header::second_pattern,
    options::Size,
};
use crate::base::{Error, ErrorKind, Grow, Meter, Result};

/// A stretch of a row that starts at a multiple of 64, and the line of the file that drew it.
struct Stroke {
    x: u64,
    y: u64,
    /// How many words of 64 cells it has. Each has a live cell.
    length: u64,
    line: u64,
}

/// Two numbers on a line above a board or a picture, which are its width and height in either order.
/// One number above pairs is their count, and then the second here is 0.
#[derive(Clone, Copy)]
pub(super) struct StatedSize {
    pub(super) sides: Size,
    pub(super) line: u64,
}

/// Cells at offsets from a top left corner. Dead cells take no memory, but count towards the size.
#[derive(Default)]
pub(super) struct Drawing<'a> {
    strokes: Vec<Stroke>,
    /// The words of all the strokes, in order.
    words: Vec<u64>,
    pub(super) size: Size,
    pub(super) stated_size: Option<StatedSize>,
    /// A grid in whose middle the box of the live cells goes, or else half a cell to the right or down.
    pub(super) board: Option<Size>,
    meter: Meter<'a>,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(meter: Meter<'a>, stated_size: Option<StatedSize>) -> Self {
        Self { stated_size, meter, ..Self::default() }
    }

    /// Refuses a drawing that does not have its stated size.
    pub(super) fn check_size(&self) -> Result<()> {
        let (width, height) = self.size;
        let Some(StatedSize { sides: (a, b), line }) = self.stated_size else { return Ok(()) };
        let message = match b {
            0 => format!("the lone number {a} does not count the pairs below it"),
            _ if [(a, b), (b, a)].contains(&self.size) => return Ok(()),
            _ => format!("the size {a} {b} does not fit the {height} rows of {width} cells below it"),
        };
        Err(Error::invalid(message).at(line, None))
    }

    #[inline]
    pub(super) fn put(&mut self, (x, y): (u64, u64), alive: bool, line: u64) -> Result<()> {
        self.size = (self.size.0.max(x + 1), self.size.1.max(y + 1));
        if alive { self.add((x & !63, y), 1 << (x % 64), line) } else { Ok(()) }
    }

    /// Puts `length` equal cells in a row. There is at least one.
    fn put_run(&mut self, (x, y): (u64, u64), length: u64, alive: bool, line: u64) -> Result<()> {
        if alive {
            self.expect(length / 8)?;
            for left in (x & !63..x + length).step_by(64) {
                self.meter.spend(WORK_PER_WORD, 0)?;
                let bits = u64::MAX << x.saturating_sub(left) & first_bits(x + length - left);
                self.add((left, y), bits, line)?;
            }
        }
        self.put((x + length - 1, y), alive, line)
    }

    #[inline]
    fn add(&mut self, (x, y): (u64, u64), bits: u64, line: u64) -> Result<()> {
        match (self.strokes.last_mut().filter(|last| last.y == y), self.words.last_mut()) {
            (Some(last), Some(word)) if last.x + 64 * last.length == x + 64 => {
                *word |= bits;
                return Ok(());
            }
            (Some(last), _) if last.x + 64 * last.length == x => last.length += 1,
            _ => self.strokes.make_room(1).map(|()| self.strokes.push(Stroke { x, y, length: 1, line }))?,
        }
        self.words.make_room(1).map(|()| self.words.push(bits))?;
        self.expect(0)
    }

    /// What is held and `more` bytes may take a quarter of the limit, since the engine's copy is made beside them.
    pub(super) fn expect(&self, more: u64) -> Result<()> {
        let held = size_of_val(&self.strokes[..]) + size_of_val(&self.words[..]);
        self.meter.fit(usize::try_from(more).unwrap_or(usize::MAX).saturating_add(held).saturating_mul(4))
    }

    /// Each word with the place of its first cell and its line.
    fn words(&self) -> impl Iterator<Item = ((u64, u64, u64), u64)> + Clone {
        let places =
            |&Stroke { x, y, length, line }: &Stroke| (0..length).map(move |n| (x + 64 * n, y, line));
        self.strokes.iter().flat_map(places).zip(self.words.iter().copied())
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
        let ends = |x: u64, bits: u64| [bits.trailing_zeros(), bits.ilog2()].map(|bit| x + u64::from(bit));
        let xs = self.words().flat_map(|((x, ..), bits)| ends(x, bits));
        let ys = self.strokes.iter().map(|stroke| stroke.y);
        (centred(width, xs.clone().min(), xs.max()), centred(height, ys.clone().min(), ys.max()))
    }

    /// Hands on the live cells, or if `inverted` the dead ones of a board, whose strokes are in reading order.
    pub(super) fn pour(self, canvas: &mut Canvas<'_>, inverted: bool) -> Result<()> {
        let ((left, top), (width, height)) = (self.origin(canvas), self.size);
        let mut words = self.words().peekable();
        let mut put = |x: u64, y: u64, bits| canvas.word((left + i128::from(x), top + i128::from(y)), bits);
        if !inverted {
            return words
                .try_for_each(|((x, y, line), bits)| put(x, y, bits).map_err(|error| error.at(line, None)));
        }
        (0..height).flat_map(|y| (0..width).step_by(64).map(move |x| (x, y))).try_for_each(|(x, y)| {
            let live = words.next_if(|(at, _)| (at.0, at.1) == (x, y)).map_or(0, |word| word.1);
            put(x, y, !live & first_bits(width - x))
        })
    }
}

/// A word with its first `count` bits set. There is at least one.
fn first_bits(count: u64) -> u64 {
    u64::MAX >> 64u64.saturating_sub(count)
}

/// The blocks of rows between empty lines or comments. If they have one height, they are generations of a board.
#[derive(Default)]
pub(super) struct Stack {
    last_line: u64,
    height: u64,
    /// The height of the first block and the line of the second, once that has begun.
    first: Option<(u64, u64)>,
    gaps: u64,
    is_uneven: bool,
}

impl Stack {
    pub(super) fn take_row(&mut self, line: u64) {
        if self.height > 0 && line > self.last_line + 1 {
            self.is_uneven |= self.first.get_or_insert((self.height, line)).0 != self.height;
            (self.height, self.gaps) = (0, self.gaps + 1);
        }
        (self.height, self.last_line) = (self.height + 1, line);
    }

    /// Refuses several generations. After two whole ones, the last may be cut short.
    pub(super) fn check(&self) -> Result<()> {
        let fits = |first: u64| first > 1 && (self.height == first || self.height < first && self.gaps > 1);
        let second = self.first.filter(|&(height, _)| !self.is_uneven && fits(height));
        second.map_or(Ok(()), |(_, line)| Err(second_pattern().at(line, None)))
    }
}

/// The furthest column or row. It keeps every sum within `u64`, and is as much as a grid can have.
const FURTHEST: u64 = 1 << 62;

/// Draws letters with counts, such as `23.2O`, as dblife and MCell write them.
/// It holds the place of the next cell, and the digits that have been read since the last letter.
#[derive(Default)]
pub(super) struct Runs {
    x: u64,
    y: u64,
    count: Option<u64>,
}

impl Runs {
    /// Takes counts, `$` for the end of a row, and the letters that `is_alive` knows.
    pub(super) fn draw(
        &mut self,
        drawing: &mut Drawing<'_>,
        text: &str,
        line: u64,
        is_alive: impl Fn(char) -> Result<bool>,
    ) -> Result<()> {
        for symbol in text.chars() {
            if let Some(digit) = symbol.to_digit(10) {
                self.count = Some(self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            } else if symbol == '$' {
                (self.x, self.y) = (0, self.counted_from(self.y)?);
            } else {
                let (alive, end) = (is_alive(symbol)?, self.counted_from(self.x)?);
                drawing.put_run((self.x, self.y), end - self.x, alive, line)?;
                self.x = end;
            }
        }
        Ok(())
    }

    /// Refuses digits that no letter has followed.
    pub(super) fn expect_no_count(&self) -> Result<()> {
        self.count
            .map_or(Ok(()), |count| Err(Error::invalid(format!("the count {count} has no cell after it"))))
    }

    fn counted_from(&mut self, start: u64) -> Result<u64> {
        match self.count.take().unwrap_or(1) {
            0 => Err(Error::invalid("a run has a count of 0, which programs read in different ways")),
            count if count <= FURTHEST - start => Ok(start + count),
            _ => {
                Err(Error::new(ErrorKind::TooLarge, "the pattern is past the limit of 2^62 cells on a side"))
            }
        }
    }
}
