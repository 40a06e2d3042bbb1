//! Writing RLE row by row, in constant memory.

use std::io::Write;

use crate::{
    base::{Count, Rect, Result},
    format::{Notes, notes::Marks},
    rule::Rule,
    tree::Word,
};

const LINE: usize = 70;

/// The bytes gathered before they are written.
const BUFFER: usize = 1 << 15;

/// The most that one word of cells adds: 64 runs, two of them with long counts, and their line ends.
const MARGIN: usize = 256;

/// For each count below 100, its digits as the low bytes of a word, and how many they are. 1 has none.
const DIGITS: [(u32, u32); 100] = {
    let mut digits = [(0, 0); 100];
    let mut count = 2;
    while count < 100 {
        let (tens, units) = (b'0' as u32 + count / 10, b'0' as u32 + count % 10);
        digits[count as usize] = if count < 10 { (units, 1) } else { (tens | units << 8, 2) };
        count += 1;
    }
    digits
};

/// An RLE file in the making. Its bytes depend on the cells alone, and not on how they are cut into words.
pub(crate) struct RleWriter<W> {
    output: W,
    text: Text,
    left: i64,
    y: i64,
}

/// Runs, wrapped into lines.
struct Text {
    bytes: Box<[u8; BUFFER + MARGIN]>,
    length: usize,
    column: usize,
}

impl<W: Write> RleWriter<W> {
    /// Writes everything above the cells. `bounds` is the box of the live cells.
    pub(crate) fn new(
        mut output: W,
        bounds: Option<Rect>,
        rule: &Rule,
        generation: &Count,
        notes: &Notes,
    ) -> Result<Self> {
        let (left, y, width, height) =
            bounds.map_or((0, 0, 0, 0), |area| (area.left(), area.top(), area.width(), area.height()));
        let notes = notes.lines(&Marks::HASH)?;
        // Golly honours `#CXRLE` on the first line alone.
        let head = format!(
            "#CXRLE Pos={left},{y} Gen={generation}\n{notes}x = {width}, y = {height}, rule = {rule}\n"
        );
        output.write_all(head.as_bytes())?;
        Ok(Self { output, text: Text { bytes: Box::new([0; _]), length: 0, column: 0 }, left, y })
    }

    /// Writes a whole row that has live cells, below the rows so far. Its words are as `for_each_row` gives them.
    pub(crate) fn row(&mut self, y: i64, words: &[Word]) -> Result<()> {
        if y != self.y {
            self.text.run(y.abs_diff(self.y), b'$');
            self.y = y;
        }
        // The latest live run waits, since the next word may go on with it. Offsets count from the left.
        let (mut waiting, mut end) = (0, 0u64);
        for word in words {
            self.make_room()?;
            let skipped = word.bits.trailing_zeros();
            let (offset, bits) = ((word.x + i64::from(skipped)).abs_diff(self.left), word.bits >> skipped);
            if offset != end {
                if waiting > 0 {
                    self.text.run(std::mem::take(&mut waiting), b'o');
                }
                self.text.run(offset - end, b'b');
            }
            let (mut starts, mut lasts) = (bits & !(bits << 1) & !1, bits & !(bits >> 1));
            let mut last = lasts.trailing_zeros();
            waiting += u64::from(last) + 1;
            while starts != 0 {
                let start = starts.trailing_zeros();
                self.text.run(waiting, b'o');
                self.text.run((start - last - 1).into(), b'b');
                (starts, lasts) = (starts & (starts - 1), lasts & (lasts - 1));
                last = lasts.trailing_zeros();
                waiting = (last - start + 1).into();
            }
            // It wraps only after the last cell that a row can have.
            end = offset.wrapping_add(u64::from(last) + 1);
        }
        if waiting > 0 {
            self.text.run(waiting, b'o');
        }
        self.make_room()
    }

    fn make_room(&mut self) -> Result<()> {
        if self.text.length >= BUFFER {
            self.output.write_all(&self.text.bytes[..std::mem::take(&mut self.text.length)])?;
        }
        Ok(())
    }

    /// Ends the file, and flushes the output.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.text.run(1, b'!');
        self.output.write_all(&self.text.bytes[..self.text.length])?;
        self.output.write_all(b"\n")?;
        Ok(self.output.flush()?)
    }
}

impl Text {
    #[inline(always)]
    fn run(&mut self, count: u64, letter: u8) {
        if count < 100 {
            let (digits, length) = DIGITS[count as usize];
            self.token((digits | u32::from(letter) << (8 * length)).to_le_bytes(), length as usize + 1);
        } else {
            self.long_run(count, letter);
        }
    }

    #[cold]
    fn long_run(&mut self, mut count: u64, letter: u8) {
        let (mut token, digits) = ([letter; 21], count.ilog10() as usize + 1);
        for digit in token[..digits].iter_mut().rev() {
            (*digit, count) = (b'0' + (count % 10) as u8, count / 10);
        }
        self.token(token, digits + 1);
    }

    /// Adds the first `length` bytes of `token`. All are stored, since a copy of fixed size has no branch.
    #[inline(always)]
    fn token<const N: usize>(&mut self, token: [u8; N], length: usize) {
        if self.column + length > LINE {
            self.bytes[self.length] = b'\n';
            (self.length, self.column) = (self.length + 1, 0);
        }
        self.bytes[self.length..][..N].copy_from_slice(&token);
        (self.length, self.column) = (self.length + length, self.column + length);
    }
}
