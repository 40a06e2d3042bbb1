//! Rules and pattern files, through the public API.

mod accounting;
mod background;
mod boards;
mod cell_lists;
mod decoding;
mod dialects;
mod entries;
mod hostile;
mod patterns;
mod reading;
mod rules;
mod samples;
mod stopping;
mod warnings;
mod writing;

use proptest::test_runner::{Config, RngSeed};
use sparselife::{CellSet, Error, Format, Universe};

const FORMATS: [Format; 7] = [
    Format::Rle,
    Format::Macrocell,
    Format::Plaintext,
    Format::Life105,
    Format::Life106,
    Format::Json,
    Format::Csv,
];

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(23), failure_persistence: None, ..Config::default() }
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Universe {
    match Universe::read(file.as_ref()) {
        Ok(universe) => universe,
        Err(error) => panic!("{error}, in {:?}", start_of(file.as_ref())),
    }
}

#[track_caller]
fn cells(file: impl AsRef<[u8]>) -> CellSet {
    read(file).to_cell_set().unwrap()
}

/// Reads a file that must be refused with a message that has `cause` in it.
#[track_caller]
fn refusal(file: impl AsRef<[u8]>, cause: &str) -> Error {
    let shown = start_of(file.as_ref());
    let error = Universe::read(file.as_ref()).expect_err(&shown);
    assert!(error.to_string().contains(cause), "{error}, in {shown:?}");
    error
}

fn start_of(file: &[u8]) -> String {
    String::from_utf8_lossy(&file[..file.len().min(200)]).into_owned()
}

fn written(universe: &Universe, format: Format) -> String {
    let mut file = Vec::new();
    universe.write(&mut file, format).unwrap();
    String::from_utf8(file).unwrap()
}

fn shifted(cells: impl IntoIterator<Item = (i64, i64)>, (dx, dy): (i64, i64)) -> CellSet {
    cells.into_iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// A gzip member that holds `bytes` in one stored block, so that the tests need no compressor.
#[cfg(feature = "gzip")]
fn gzip(bytes: &[u8]) -> Vec<u8> {
    let step = |crc: u32, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320);
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    let length = u16::try_from(bytes.len()).unwrap();
    let head = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff, 1];
    let tail = [crc.to_le_bytes(), u32::from(length).to_le_bytes()].concat();
    [&head[..], &length.to_le_bytes(), &(!length).to_le_bytes(), bytes, &tail].concat()
}
