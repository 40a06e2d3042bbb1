//! The cells of an RLE file.
//!
//! In a soup the next run cannot be predicted, so a branch on its kind or length would cost more than all the
//! rest. The inner loop has none: for every byte, digit or not, it stores [`SHORT`] equal cells at the end of
//! a row of bytes and moves that end on by the run's length, or by 0. Later stores overwrite the excess. The
//! row is packed into bits when it ends. Whatever is rare leaves the loop, and is taken one token at a time.

use super::Frame;
use crate::{
    error::{Error, ErrorKind, Result},
    format::{
        Header,
        canvas::{Canvas, Place},
        header::too_late,
        options::States,
        text::Input,
    },
};

/// The longest run that the inner loop takes.
const SHORT: usize = 16;

/// The longest run that is spelt out in the row. A longer one costs the same whatever its length.
const MEDIUM: u64 = 512;

/// The cells of a row that are gathered before they are handed on.
const WINDOW: usize = 8192;

/// Whether `line` is the start of the cells of an RLE file that has no header.
pub(in crate::format) fn is_body(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let has = |chars: &str| cells.contains(|c| chars.contains(c));
    let is_marked = has("$") || line.contains('!') && !has(" ") && !(has("BO") && has("bo"));
    let is_counted = has("0123456789") && has("bo") && !has(" ");
    (is_marked || is_counted || has("b") && has("o") && cells.len() > 3 && !has(" "))
        && has("boABO.")
        && cells.chars().all(|c| c.is_ascii_digit() || "boxyABOXY.$ \t".contains(c))
}

/// What a byte does in the inner loop.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Effect {
    /// The cells that it stores.
    cells: [u8; SHORT],
    /// All ones for a dead or live cell, which ends a run.
    ends_run: u32,
    /// The count becomes `count * times + plus`.
    times: u32,
    plus: u32,
    /// Large for a byte that must leave the loop.
    rare: u32,
}

impl Effect {
    const BLANK: Self = Self { cells: [0; SHORT], ends_run: 0, times: 1, plus: 0, rare: 0 };
    const RARE: Self = Self { rare: u32::MAX, ..Self::BLANK };
}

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
        let telling = cells.take(4096).find(|byte| b"!O.A".contains(byte));
        Self { states, upper_case: telling == Some(b'O') }
    }

    /// The state that a letter stands for on its own.
    fn state(self, letter: u8) -> Option<u64> {
        match letter {
            b'b' => Some(0),
            b'o' | b'x' | b'y' => Some(1),
            b'B' | b'O' | b'X' | b'Y' if self.upper_case => Some((letter != b'B').into()),
            b'.' | b'A' if self.upper_case => None,
            b'.' => Some(0),
            b'A'..=b'X' | b'a'..=b'f' => Some((letter.to_ascii_uppercase() - b'A' + 1).into()),
            _ => None,
        }
    }

    fn effects(self) -> [Effect; 256] {
        std::array::from_fn(|byte| match byte as u8 {
            digit @ b'1'..=b'9' => Effect { times: 10, plus: (digit - b'0').into(), ..Effect::BLANK },
            b' ' | b'\t' | b'\n' => Effect::BLANK,
            // These may be the first half of a state's name.
            b'x' | b'y' => Effect::RARE,
            letter => match self.state(letter).and_then(|state| self.states.is_alive(state)) {
                Some(alive) => {
                    Effect { cells: [alive.into(); SHORT], ends_run: u32::MAX, times: 0, ..Effect::BLANK }
                }
                None => Effect::RARE,
            },
        })
    }
}

/// The state of reading: a count so far, and the latest stretch of the present row.
struct Pen<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    alphabet: Alphabet,
    count: u64,
    left: i128,
    /// The place of `cells[0]`.
    start: Place,
    /// A byte for each cell, with a margin for the excess of a store and for packing.
    cells: [u8; WINDOW + 64],
    length: usize,
    /// How many of `cells` lie on the grid, and so need no check.
    room: usize,
    has_cells: bool,
}

/// Why [`Pen::write`] stopped.
enum Pause {
    /// It needs more text.
    Dry,
    Comment,
    End,
}

impl Pen<'_, '_> {
    /// Takes short runs from the start of `bytes`, and returns how many bytes that was.
    #[inline(never)]
    fn short_runs(&mut self, bytes: &[u8], effects: &[Effect; 256]) -> usize {
        let (Ok(mut count), Some(last)) =
            (u32::try_from(self.count), self.room.min(WINDOW).checked_sub(SHORT))
        else {
            return 0;
        };
        let (mut length, mut taken) = (self.length, 0);
        while let Some(&byte) = bytes.get(taken) {
            let effect = &effects[usize::from(byte)];
            if count | effect.rare > SHORT as u32 || length > last {
                break;
            }
            self.cells[length..length + SHORT].copy_from_slice(&effect.cells);
            length += (count.max(1) & effect.ends_run) as usize;
            count = count * effect.times + effect.plus;
            taken += 1;
        }
        (self.count, self.length) = (count.into(), length);
        taken
    }

    /// Takes `text` from `*at` on. Its last byte is only looked at, unless nothing comes after it.
    fn write(&mut self, text: &str, at: &mut usize, effects: &[Effect; 256]) -> Result<Pause> {
        let bytes = text.as_bytes();
        loop {
            *at += self.short_runs(&bytes[*at..], effects);
            let (byte, next) = match bytes[*at..] {
                [byte, next, ..] => (byte, next),
                [byte] if *at == 0 => (byte, b'\n'),
                _ => return Ok(Pause::Dry),
            };
            match byte {
                b'0' if self.count == 0 && !next.is_ascii_digit() => {
                    return Err(Error::invalid(
                        "a run has a count of 0, which programs read in different ways",
                    ));
                }
                b'0'..=b'9' => {
                    let count =
                        self.count.checked_mul(10).and_then(|tens| tens.checked_add((byte - b'0').into()));
                    let message = "the count of a run is past the limit of 2^64 - 1";
                    self.count = count.ok_or_else(|| Error::new(ErrorKind::TooLarge, message))?;
                }
                b'$' => {
                    let rows = self.take_count();
                    self.move_to((self.left, self.start.1 + i128::from(rows)))?;
                }
                b'#' => return Ok(Pause::Comment),
                b'!' => return Ok(Pause::End),
                b' ' | b'\t'..=b'\r' => {}
                b'p'..=b'y' if next.is_ascii_uppercase() && next <= b'X' => {
                    return Err(self
                        .alphabet
                        .states
                        .refusal(24 * u64::from(byte - b'o') + u64::from(next - b'A') + 1));
                }
                _ => {
                    let state = self.alphabet.state(byte).ok_or_else(|| stray(&text[*at..]))?;
                    let states = self.alphabet.states;
                    self.run(states.is_alive(state).ok_or_else(|| states.refusal(state))?)?;
                }
            }
            *at += 1;
        }
    }

    fn take_count(&mut self) -> u64 {
        std::mem::take(&mut self.count).max(1)
    }

    fn run(&mut self, alive: bool) -> Result<()> {
        let count = self.take_count();
        if count <= MEDIUM && self.length + count as usize <= self.room {
            self.cells[self.length..][..count as usize].fill(alive.into());
            self.length += count as usize;
            return Ok(());
        }
        let (x, y) = (self.start.0 + self.length as i128, self.start.1);
        self.move_to((x + i128::from(count), y))?;
        self.has_cells = true;
        if alive { self.canvas.run((x, y), count) } else { Ok(()) }
    }

    /// Hands on the cells so far, and starts a new stretch at `place`.
    fn move_to(&mut self, place: Place) -> Result<()> {
        /// Multiplying by it gathers the low bits of eight bytes in the top one.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        if self.length > 0 {
            self.cells[self.length..][..64].fill(0);
            let mut words = [0; WINDOW / 64];
            let words = &mut words[..self.length.div_ceil(64)];
            for (word, cells) in words.iter_mut().zip(self.cells.as_chunks::<64>().0) {
                let eights = cells.as_chunks().0.iter().rev();
                *word = eights
                    .fold(0, |word, &eight| word << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
            }
            if let Some(last) = words.iter().rposition(|&word| word != 0) {
                self.canvas.sink.row((self.start.0 as i64, self.start.1 as i64), &words[..=last])?;
            }
            self.has_cells = true;
        }
        (self.start, self.length) = (place, 0);
        self.room = self.canvas.room(place).min(WINDOW as u128) as usize;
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
    frame: Frame,
    states: States,
    header: &mut Header,
    canvas: &mut Canvas<'_>,
) -> Result<()> {
    let alphabet = Alphabet::of(input.ahead(4096)?, states);
    let effects = alphabet.effects();
    let (left, top) = frame.origin(canvas.grid);
    let (left, start, cells) = (left.into(), (left.into(), top.into()), [0; WINDOW + 64]);
    let mut pen =
        Pen { canvas, alphabet, count: 0, left, start, cells, length: 0, room: 0, has_cells: false };
    pen.move_to(start)?;
    let is_closed = loop {
        let (text, mut taken) = (input.ahead(2)?, 0);
        if text.is_empty() {
            break false;
        }
        let pause = pen.write(text, &mut taken, &effects);
        input.consume(taken);
        match pause.map_err(|error| input.here(error))? {
            Pause::Dry => {}
            Pause::End => break true,
            Pause::Comment => {
                input.take_line(|number, line| match header.take_hash_line(number, line)? {
                    Some(_) => Err(too_late(line)),
                    None => Ok(true),
                })?;
            }
        }
    };
    pen.move_to(start).map_err(|error| input.here(error))?;
    if is_closed {
        input.consume(1);
        return input.for_each_line(|_, line| match line.trim() {
            "" => Ok(()),
            line => header.take_comment(line),
        });
    }
    if !pen.has_cells {
        return Err(Error::invalid("the RLE has a header but neither cells nor `!`, so it may be cut short"));
    }
    header.warn("the RLE does not end with `!`, so it may be cut short");
    Ok(())
}
