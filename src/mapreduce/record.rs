//! The lines that the filters speak, as docs/mapreduce.md specifies them.
//!
//! ```text
//! KEY <tab> sl1 JOB RULE GENERATION BLOCK ROLE CELLS SHARE CHECKSUM
//! ```
//!
//! No filter sees every record, and an absent block is an empty one, so a lost line would pass for dead
//! cells. So each record has a `SHARE`, and the shares of a job's records add up to its `JOB`, modulo 2^64, at
//! every stage. The shares that a filter writes have the same sum as those that it read, and `join` checks the
//! total.

use std::{
    fmt,
    io::{BufRead, BufReader, BufWriter, Read, Write},
    ops::Range,
    str::FromStr,
};

use super::{
    MAX_BLOCK,
    layout::{Key, Layout},
    tiles::Tiles,
};
use crate::{
    base::{Count, Error, ErrorKind, Result},
    rule::{Edges, Rule},
};

const VERSION: &str = "sl1";

/// Two numbers of 16 hexadecimal digits, a colon between them and a tab after.
const KEY_BYTES: usize = 34;

/// More than the largest block takes when it is full.
const MAX_LINE: u64 = 1 << 30;

/// The share and the checksum, each with a space before it.
const TAIL_BYTES: usize = 34;

const BUFFER: usize = 1 << 16;

/// What all the records of one stage have in common.
#[derive(Clone, PartialEq)]
pub(super) struct Job {
    pub(super) id: u64,
    pub(super) rule: Rule,
    pub(super) generation: Count,
    pub(super) block: u32,
}

impl Job {
    /// Refuses a twisted grid, where a block's halo would have to be mirrored or turned.
    pub(super) fn new(id: u64, rule: Rule, generation: Count, block: u32) -> Result<Self> {
        if rule.edges() == Edges::Twisted {
            let (grid, name) = (rule.grid(), rule.grid().name());
            let message = format!(
                "the grid {grid} is {name}, but MapReduce takes only planes and plain tori: use `run`"
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(Self { id, rule, generation, block })
    }

    pub(super) fn layout(&self) -> Layout {
        Layout::new(&self.rule, self.block)
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x} {} {} {}", self.id, self.rule, self.generation, self.block)
    }
}

/// What a record's cells are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A whole block, from `split` or `reduce`.
    Block,
    /// From `map`: part of a block with a halo of `depth`, sent in `direction` by the block that has the
    /// cells.
    Piece { depth: u32, direction: (i8, i8) },
}

impl Role {
    fn parse(text: &str) -> Option<Self> {
        match text.split(',').collect::<Vec<_>>()[..] {
            ["b"] => Some(Self::Block),
            [depth, dx, dy] => Some(Self::Piece {
                depth: depth.parse().ok()?,
                direction: (dx.parse().ok()?, dy.parse().ok()?),
            }),
            _ => None,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block => f.write_str("b"),
            Self::Piece { depth, direction: (dx, dy) } => write!(f, "{depth},{dx},{dy}"),
        }
    }
}

pub(super) struct Record {
    pub(super) key: Key,
    pub(super) role: Role,
    pub(super) cells: Tiles,
}

impl fmt::Display for Key {
    /// With the sign bits flipped, byte order is numeric order.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}:{:016x}", self.row ^ i64::MIN, self.column ^ i64::MIN)
    }
}

fn hexadecimal(text: &str) -> Option<u64> {
    u64::from_str_radix(text, 16).ok().filter(|_| text.len() == 16)
}

fn parse_key(start: &[u8]) -> Option<Key> {
    let (row, column) = str::from_utf8(start).ok()?.strip_suffix('\t')?.split_once(':')?;
    Some(Key { row: hexadecimal(row)? as i64 ^ i64::MIN, column: hexadecimal(column)? as i64 ^ i64::MIN })
}

/// The checksum's hash, which is part of the format. No step maps two sums to one, so a change within one group
/// of eight bytes always changes the result.
fn hash(bytes: &[u8]) -> u64 {
    let step = |sum: u64, word: [u8; 8]| {
        (sum ^ u64::from_le_bytes(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    };
    let (words, rest) = bytes.as_chunks();
    let padded = std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0));
    step(words.iter().copied().fold(bytes.len() as u64, step), padded)
}

/// The end of a line, given the hash of what comes before it.
fn tail_of(hash: u64, share: u64) -> String {
    format!(" {share:016x} {:016x}", hash.wrapping_add(share))
}

/// A number that stands for `record` in `job`.
pub(super) fn fingerprint(job: &Job, record: &Record) -> u64 {
    let mut text = format!("{} {job} {}", record.key, record.role).into_bytes();
    record.cells.encode(&mut text);
    hash(&text)
}

/// Reads the records of one job, and refuses any that is damaged or belongs to another.
pub(super) struct Reader<R> {
    input: BufReader<R>,
    line: Vec<u8>,
    /// Where `line` has its cells.
    cells: Range<usize>,
    number: u64,
    job: Option<Job>,
    /// The text that `job` was last parsed from.
    job_text: Vec<u8>,
    /// The sum of the shares so far.
    pub(super) shares: u64,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(input: R) -> Self {
        let input = BufReader::with_capacity(BUFFER, input);
        Self { input, line: Vec::new(), cells: 0..0, number: 0, job: None, job_text: Vec::new(), shares: 0 }
    }

    /// The first record and its job, unless the input is empty.
    pub(super) fn first(&mut self) -> Result<Option<(Record, Job)>> {
        Ok(self.next()?.zip(self.job.clone()))
    }

    /// An error in the record last read.
    pub(super) fn fault(&self, message: impl Into<String>) -> Error {
        Error::invalid(message).at(self.number, None)
    }

    pub(super) fn next(&mut self) -> Result<Option<Record>> {
        self.line.clear();
        self.number += 1;
        // The key is judged first, so that a huge file of something else is not read as one line.
        if (&mut self.input).take(KEY_BYTES as u64).read_until(b'\n', &mut self.line)? == 0 {
            return Ok(None);
        }
        let key = parse_key(&self.line).ok_or_else(|| {
            self.fault("the record is damaged, or is none: it does not start with a key and a tab")
        })?;
        (&mut self.input).take(MAX_LINE).read_until(b'\n', &mut self.line)?;
        self.parse(key).map(Some).map_err(|error| error.at(self.number, None))
    }

    /// The next record, whose key must not come before `previous`.
    pub(super) fn next_in_order(&mut self, previous: Key) -> Result<Option<Record>> {
        match self.next()? {
            Some(record) if record.key < previous => {
                Err(self.fault("the keys are not sorted: put `LC_ALL=C sort` before this step"))
            }
            next => Ok(next),
        }
    }

    fn parse(&mut self, key: Key) -> Result<Record> {
        let damaged = |how: &str| Error::invalid(format!("the record is damaged: {how}"));
        let line = self.line.trim_ascii_end();
        let (head, tail) = line.split_at(line.len().saturating_sub(TAIL_BYTES));
        let fields: Vec<&[u8]> =
            head.get(KEY_BYTES..).unwrap_or_default().splitn(7, |&byte| byte == b' ').collect();
        if let Some(number) = number::<u16>(fields[0].strip_prefix(b"sl").unwrap_or_default())
            .filter(|_| fields[0] != VERSION.as_bytes())
        {
            let message =
                format!("the record has format version sl{number}, and this program reads {VERSION}");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let share = tail.get(1..17).and_then(text).and_then(hexadecimal);
        let Some(share) = share.filter(|&share| tail_of(hash(head), share).as_bytes() == tail) else {
            return Err(damaged("it was changed or cut short, and fails its checksum"));
        };
        let malformed = || damaged("a field is malformed");
        let [_, id, rule, generation, block, role, cells] = fields[..] else { return Err(malformed()) };
        let job_text = [id, rule, generation, block].join(&b' ');
        if job_text != self.job_text {
            let block = number(block).filter(|block| (1..=MAX_BLOCK).contains(block));
            let job = Job::new(
                text(id).and_then(hexadecimal).ok_or_else(malformed)?,
                text(rule).ok_or_else(malformed)?.parse()?,
                number(generation).ok_or_else(malformed)?,
                block.ok_or_else(malformed)?,
            )?;
            same_job(self.job.get_or_insert_with(|| job.clone()), &job)?;
            self.job_text = job_text;
        }
        let role = text(role).and_then(Role::parse).ok_or_else(malformed)?;
        self.cells = head.len() - cells.len()..head.len();
        let cells = Tiles::decode(cells).ok_or_else(malformed)?;
        self.shares = self.shares.wrapping_add(share);

        let layout = self.job.as_ref().ok_or_else(malformed)?.layout();
        let depth = if let Role::Piece { depth, .. } = role { depth } else { 0 };
        let inside = |bounds| layout.with_halo(key, depth).covers(bounds);
        if !layout.contains(key) || !cells.bounds().is_none_or(inside) {
            return Err(damaged("it has cells outside its block or its board"));
        }
        Ok(Record { key, role, cells })
    }
}

fn text(field: &[u8]) -> Option<&str> {
    str::from_utf8(field).ok()
}

fn number<T: FromStr>(field: &[u8]) -> Option<T> {
    text(field)?.parse().ok()
}

fn same_job(first: &Job, other: &Job) -> Result<()> {
    let difference = if other.rule != first.rule {
        format!("has the rule {}, and earlier ones {}", other.rule, first.rule)
    } else if other.generation != first.generation {
        format!("is at generation {}, and earlier ones at {}", other.generation, first.generation)
    } else if other.block != first.block {
        format!("has a block size of {}, and earlier ones of {}", other.block, first.block)
    } else if other.id != first.id {
        "comes from another pattern than earlier ones".into()
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("jobs are mixed: this record {difference}")))
}

/// Writes the records of one job, and gives each its share.
///
/// A record's share is its own hash, except that the last one takes what is left of the total. So each line
/// is held until the next begins.
pub(super) struct Writer<W: Write> {
    output: BufWriter<W>,
    job_text: String,
    line: Vec<u8>,
    /// The hash of the line that is still to be ended.
    open: Option<u64>,
    shares: u64,
}

impl<W: Write> Writer<W> {
    pub(super) fn new(output: W, job: &Job) -> Self {
        let output = BufWriter::with_capacity(BUFFER, output);
        Self { output, job_text: job.to_string(), line: Vec::new(), open: None, shares: 0 }
    }

    /// Names another job in the records that follow.
    pub(super) fn set_job(&mut self, job: &Job) {
        self.job_text = job.to_string();
    }

    pub(super) fn write(&mut self, record: &Record) -> Result<()> {
        self.begin_line(record.key, record.role, |line| record.cells.encode(line))
    }

    /// Writes the cells that `reader` read last, without encoding them again.
    pub(super) fn forward(&mut self, key: Key, role: Role, reader: &Reader<impl Read>) -> Result<()> {
        self.begin_line(key, role, |line| line.extend(&reader.line[reader.cells.clone()]))
    }

    fn begin_line(&mut self, key: Key, role: Role, add_cells: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        self.end_line(None)?;
        self.line.clear();
        write!(self.line, "{key}\t{VERSION} {} {role} ", self.job_text)?;
        add_cells(&mut self.line);
        self.open = Some(hash(&self.line));
        Ok(())
    }

    fn end_line(&mut self, share: Option<u64>) -> Result<()> {
        let Some(hash) = self.open.take() else { return Ok(()) };
        let share = share.unwrap_or(hash);
        self.shares = self.shares.wrapping_add(share);
        self.output.write_all(&self.line)?;
        Ok(writeln!(self.output, "{}", tail_of(hash, share))?)
    }

    /// Makes the shares add up to `total`.
    ///
    /// If there was no record, an empty block at `spare` carries them, and with them the rule and the
    /// generation.
    pub(super) fn finish(mut self, total: u64, spare: Key) -> Result<()> {
        if self.open.is_none() {
            self.write(&Record { key: spare, role: Role::Block, cells: Tiles::default() })?;
        }
        self.end_line(Some(total.wrapping_sub(self.shares)))?;
        Ok(self.output.flush()?)
    }
}
