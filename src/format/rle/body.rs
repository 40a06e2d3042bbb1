//! The cells of an RLE file, token by token wherever the inner loop of [`Row`] does not take them.

use super::{
    is_header,
    row::{self, Class, Row},
};
use crate::{
    base::{Error, ErrorKind, Result},
    format::{
        Header,
        canvas::{Canvas, Place, default_origin},
        labelled::Labelled,
        limits::GLANCE,
        losses::MARKS,
        states::States,
        text::Input,
    },
};

/// The longest run that is put in the row as bits. A longer one goes to the canvas as a start and a length.
const LONGEST_IN_ROW: u64 = 512;

/// The letters that a file draws with.
#[derive(Clone, Copy)]
struct Alphabet {
    states: States,
    /// Whether `B` and `O` are `b` and `o`, and not the states 2 and 15.
    upper_case: bool,
}

impl Alphabet {
    fn of(start: &str, states: States) -> Self {
        let cells = start.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(str::bytes);
        let telling = cells.take(GLANCE).find(|byte| b"!O.A".contains(byte));
        Self { states, upper_case: telling == Some(b'O') && states != States::Super }
    }

    /// The state that a letter stands for on its own.
    fn state(self, letter: u8) -> Option<u64> {
        match letter {
            b'B' | b'O' | b'X' | b'Y' if self.upper_case => Some((letter != b'B').into()),
            b'.' | b'A' | b'b' | b'o' if self.upper_case => None,
            b'.' | b'b' => Some(0),
            b'o' | b'x' | b'y' => Some(1),
            b'A'..=b'X' | b'a'..=b'f' => Some((letter.to_ascii_uppercase() - b'A' + 1).into()),
            _ => None,
        }
    }

    /// Marks go through the inner loop only `with_marks`, so that the first one is noticed.
    fn classes(self, with_marks: bool) -> [Class; 256] {
        std::array::from_fn(|byte| match byte as u8 {
            digit @ b'1'..=b'9' => digit - b'0',
            b' ' | b'\t'..=b'\r' => row::BLANK,
            // These may be the first half of a state's name.
            b'x' | b'y' => row::OTHER,
            letter => match self.state(letter).filter(|&state| state <= 1 || with_marks) {
                Some(state) => match self.states.is_alive(state) {
                    Ok(true) => row::LIVE,
                    Ok(false) => row::DEAD,
                    Err(_) => row::OTHER,
                },
                None => row::OTHER,
            },
        })
    }
}

/// The state of reading: a count so far, and the latest stretch of the present row.
struct Parser<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    alphabet: Alphabet,
    classes: [Class; 256],
    count: u64,
    left: i128,
    row: Row,
    /// The place of the first cell of `row`.
    start: Place,
    /// How many cells fit in `row` and lie on the grid, and so need no check.
    room: usize,
    /// The place past the rightmost and the lowest cell so far, dead or alive.
    end: Option<Place>,
    /// Whether a cell has been in a state above 1.
    has_marks: bool,
}

impl Parser<'_, '_> {
    /// Takes `text` from `*at` on, and returns the `#` or `!` that it stops at, if any.
    ///
    /// The last byte of `text` waits for the one after it, unless it is all that is left.
    fn take(&mut self, text: &str, at: &mut usize) -> Result<Option<u8>> {
        let bytes = text.as_bytes();
        loop {
            *at += self.row.push_short_runs(&bytes[*at..], &self.classes, &mut self.count, self.room);
            for _ in 0..row::GROUP {
                let (byte, next) = match bytes[*at..] {
                    [byte, next, ..] => (byte, next),
                    [byte] if *at == 0 => (byte, b'\n'),
                    _ => return Ok(None),
                };
                match (self.classes[usize::from(byte)], byte) {
                    (row::BLANK, _) => {}
                    (class @ (row::DEAD | row::LIVE), _) => self.run(class == row::LIVE)?,
                    (_, b'0'..=b'9') => self.digit(byte - b'0', next)?,
                    (_, b'$') => {
                        let rows = self.take_count();
                        self.move_to((self.left, self.start.1 + i128::from(rows)))?;
                    }
                    (_, b'!') => return Ok(Some(byte)),
                    (_, b'#') if !text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '.') => {
                        return Ok(Some(byte));
                    }
                    _ => *at += self.rare_letter(byte, next, &text[*at..])? - 1,
                }
                *at += 1;
            }
        }
    }

    #[inline]
    fn digit(&mut self, digit: u8, next: u8) -> Result<()> {
        match self.count.checked_mul(10).and_then(|tens| tens.checked_add(digit.into())) {
            Some(0) if !next.is_ascii_digit() => {
                Err(Error::invalid("a run has a count of 0, which programs read in different ways"))
            }
            Some(count) => {
                self.count = count;
                Ok(())
            }
            None => Err(Error::new(ErrorKind::TooLarge, "the count of a run is past the limit of 2^64 - 1")),
        }
    }

    /// Takes a lone `x` or `y`, the first mark, or a state of two letters from the start of `rest`, and returns its
    /// length. Anything else is an error.
    #[cold]
    fn rare_letter(&mut self, byte: u8, next: u8, rest: &str) -> Result<usize> {
        let (state, length) = match (byte, next) {
            (b'p'..=b'y', b'A'..=b'X') => (24 * u64::from(byte - b'o') + u64::from(next - b'A') + 1, 2),
            _ => (self.alphabet.state(byte).ok_or_else(|| stray(rest))?, 1),
        };
        self.run(self.alphabet.states.is_alive(state)?)?;
        if state > 1 && !std::mem::replace(&mut self.has_marks, true) {
            self.classes = self.alphabet.classes(true);
        }
        Ok(length)
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    #[inline]
    fn run(&mut self, alive: bool) -> Result<()> {
        let count = self.take_count();
        if count <= LONGEST_IN_ROW && self.row.length + count as usize <= self.room {
            self.row.push_run(alive, count as usize);
            return Ok(());
        }
        let (x, y) = (self.start.0 + self.row.length as i128, self.start.1);
        self.move_to((x + i128::from(count), y))?;
        self.reach((x + i128::from(count), y));
        if alive { self.canvas.run((x, y), count) } else { Ok(()) }
    }

    fn reach(&mut self, (right, y): Place) {
        self.end = Some((self.end.map_or(right, |end| end.0.max(right)), y + 1));
    }

    /// Hands on the cells so far, and starts a new stretch at `place`.
    fn move_to(&mut self, place: Place) -> Result<()> {
        let words = self.row.words();
        if !words.is_empty() {
            self.canvas.sink.row((self.start.0 as i64, self.start.1 as i64), words)?;
        }
        if self.row.length > 0 {
            self.reach((self.start.0 + self.row.length as i128, self.start.1));
        }
        self.row.clear();
        (self.start, self.room) = (place, self.canvas.room(place).min(row::CAPACITY as u128) as usize);
        Ok(())
    }
}

fn stray(text: &str) -> Error {
    let found = text.chars().next().unwrap_or_default();
    Error::invalid(format!(
        "{found:?} has no place among the cells of RLE, which are counts, b, o, $ and a final !"
    ))
}

/// Reads the cells, and keeps what follows them as comments.
pub(in crate::format) fn read_cells(
    input: &mut Input<'_>,
    states: States,
    header: &mut Header,
    canvas: &mut Canvas<'_>,
) -> Result<()> {
    let (alphabet, size) = (Alphabet::of(input.ahead(GLANCE)?, states), header.rle_size);
    let (left, top) =
        header.position.take().map_or_else(|| default_origin(canvas.grid, size), |(cell, _)| cell);
    let (left, start, classes) = (left.into(), (left.into(), top.into()), alphabet.classes(false));
    let (row, count, room, end, has_marks) = (Row::new(), 0, 0, None, false);
    let mut parser = Parser { canvas, alphabet, classes, count, left, row, start, room, end, has_marks };
    parser.move_to(start)?;
    let is_closed = loop {
        let (text, mut taken) = (input.ahead(2)?, 0);
        if text.is_empty() {
            break false;
        }
        let pause = parser.take(text, &mut taken);
        input.consume(taken);
        match pause.map_err(|error| input.here(error))? {
            None => {}
            Some(b'!') => break true,
            Some(_) => input.take_line(|number, line| header.take_hash_line(number, line))?,
        }
    };
    parser.move_to(start).map_err(|error| input.here(error))?;
    if parser.has_marks {
        header.original.drops(MARKS);
    }
    let reaches = |end: Place| end.0 - start.0 >= size.0.into() && end.1 - start.1 >= size.1.into();
    let is_whole = parser.end.is_some_and(reaches);
    if is_closed {
        input.consume(1);
        return read_trailer(input, header, is_whole || size == (0, 0));
    } else if !is_whole || parser.count > 0 {
        let message =
            "the RLE is cut short: it has no `!`, and ends in a count or before the size in its header";
        return Err(input.here(Error::invalid(message)));
    }
    header.warn("the RLE does not end with `!`, and was read to its last cell");
    Ok(())
}

/// Keeps what follows the `!` as comments, and warns if that holds another pattern.
fn read_trailer(input: &mut Input<'_>, header: &mut Header, is_whole: bool) -> Result<()> {
    let mut has_second = false;
    input.for_each_line(|number, line| {
        let line = line.trim();
        let is_cells = !line.starts_with('#') && Labelled::find(line).is_some_and(|found| !found.is_code);
        if is_cells && !is_whole && !has_second {
            return Err(Error::invalid("these cells follow a `!` that comes before the size in the header"));
        } else if (is_cells || is_header(line)) && !std::mem::replace(&mut has_second, true) {
            header.original.drops("the patterns after its first");
            header.warn(format!(
                "line {number} starts a second pattern after the `!`, which was kept only as a comment: \
                 put each pattern in a file of its own, or analyze them all with --each"
            ));
        }
        if line.is_empty() { Ok(()) } else { header.take_comment(line) }
    })
}
