//! Censuses in files.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
};

use anyhow::{Context, Result};
use serde::{Deserialize, de::IgnoredAny};
use sparselife::SoupCensus;

use crate::{
    file::{self, File},
    input,
    report::Status,
    units,
};

/// Saves the census in `file`, whole or not at all.
pub fn write(census: &SoupCensus, mut file: File) -> Result<()> {
    writeln!(file, "{census}").with_context(|| file::cannot_write(file.path()))?;
    file.commit()
}

/// The sum of the censuses in some files, each of which may hold several, read within `memory` bytes.
pub fn merge(paths: &[impl AsRef<Path>], memory: usize) -> Result<SoupCensus> {
    let mut sum = Sum { census: None, weight: 0, memory };
    for path in paths.iter().map(AsRef::as_ref) {
        sum.add_file(path).with_context(|| input::name(path))?;
    }
    sum.census.context("there is no census to merge")
}

/// The most memory that it may take to read `json` as a census, to keep it and to report it.
fn weight(json: &[u8]) -> usize {
    let weight = |byte: &u8| match byte {
        // Each of these starts a value, which may get an allocation and a place in a table.
        b'[' | b'{' | b',' | b':' => 100,
        b' '..=b'~' => 6,
        // A message spells these out.
        _ => 24,
    };
    json.iter().map(weight).sum()
}

struct Sum {
    census: Option<SoupCensus>,
    /// At least the [`weight`] of that census.
    weight: usize,
    memory: usize,
}

impl Sum {
    fn add_file(&mut self, path: &Path) -> Result<()> {
        let source = if path == Path::new("-") { Box::new(io::stdin()) } else { file::open(path)? };
        let mut source = BufReader::new(source);
        if source.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
            source.consume('\u{feff}'.len_utf8());
        }
        let mut is_first = true;
        loop {
            let mut next = Recorder { source: &mut source, json: Vec::new(), room: self.room() };
            // Text that is not JSON goes to the library too, which says what is wrong with it.
            let skipped = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(&mut next));
            if next.room == 0 {
                let limit = units::rounded_bytes(self.memory);
                return Err(
                    Status::Limit.because(format!("the census does not fit in the memory limit of {limit}"))
                );
            }
            skipped
                .or_else(|error| if error.is_io() { Err(io::Error::from(error)) } else { Ok(IgnoredAny) })?;
            if !std::mem::take(&mut is_first) && next.json.trim_ascii().is_empty() {
                return Ok(());
            }
            let census = String::from_utf8_lossy(&next.json).parse()?;
            self.weight += weight(&next.json);
            match &mut self.census {
                Some(sum) => sum.merge(census)?,
                None => self.census = Some(census),
            }
        }
    }

    /// The memory that the sum leaves. Censuses share most of their objects, so it is weighed anew when it seems large.
    fn room(&mut self) -> usize {
        if let Some(census) = self.census.as_ref().filter(|_| self.weight > self.memory / 2) {
            self.weight = weight(census.to_string().as_bytes());
        }
        self.memory.saturating_sub(self.weight)
    }
}

/// Keeps what is read through it, and ends early if the [`weight`] of that uses up its `room`.
struct Recorder<R> {
    source: R,
    json: Vec<u8>,
    room: usize,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = if self.room == 0 { 0 } else { self.source.read(buffer)? };
        self.json.extend(&buffer[..length]);
        self.room = self.room.saturating_sub(weight(&buffer[..length]));
        Ok(length)
    }
}
