//! Censuses in files.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use serde_json::{Deserializer, Value};
use sparselife::SoupCensus;

use crate::cli::{
    file::{self, File},
    input,
};

/// Replaces the file at `path`, whole or not at all.
pub fn write(census: &SoupCensus, path: &Path) -> Result<()> {
    let mut file = File::create(path)?;
    writeln!(file, "{census}").with_context(|| file::cannot_write(path))?;
    file.commit()
}

/// The sum of the censuses in some files, each of which may hold several.
pub fn merge(paths: &[PathBuf]) -> Result<SoupCensus> {
    let mut sum = None;
    for path in paths {
        read(path).and_then(|text| add(&mut sum, &text)).with_context(|| input::name(path))?;
    }
    sum.context("there is no census to merge")
}

fn read(path: &Path) -> Result<String> {
    let mut source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
    if file::is_compressed(path) {
        source = Box::new(MultiGzDecoder::new(source));
    }
    Ok(io::read_to_string(source)?)
}

fn add(sum: &mut Option<SoupCensus>, mut text: &str) -> Result<()> {
    loop {
        // Text that is not JSON goes to the library whole, which says what is wrong with it.
        let mut values = Deserializer::from_str(text).into_iter::<Value>();
        let end = if matches!(values.next(), Some(Ok(_))) { values.byte_offset() } else { text.len() };
        let census = text[..end].parse()?;
        match sum {
            Some(sum) => sum.merge(census)?,
            None => *sum = Some(census),
        }
        text = text[end..].trim_start();
        if text.is_empty() {
            return Ok(());
        }
    }
}
