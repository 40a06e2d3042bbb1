//! The command's outputs: a file or standard output, which errors call by name.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use sparselife::{Format, OutputFile};

/// An [`OutputFile`], or standard output for `-`.
pub struct File {
    path: PathBuf,
    /// `None` for standard output.
    named: Option<OutputFile>,
}

impl File {
    /// Opens `path` for writing, and changes nothing there yet.
    pub fn create(path: &Path) -> Result<Self> {
        let named = (!is_standard_output(path)).then(|| OutputFile::create(path)).transpose();
        Ok(Self { path: path.into(), named: named.with_context(|| cannot_write(path))? })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this is a file that can be read again, and not a stream.
    pub fn is_ordinary(&self) -> bool {
        self.named.as_ref().is_some_and(OutputFile::is_ordinary)
    }

    /// Puts what was written in place.
    pub fn commit(self) -> Result<()> {
        let committed = self.named.map_or_else(|| Ok(io::stdout().flush()?), OutputFile::commit);
        committed.with_context(|| cannot_write(&self.path))
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.named.as_mut().map_or_else(|| io::stdout().write(bytes), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.named.as_mut().map_or_else(|| io::stdout().flush(), OutputFile::flush)
    }
}

/// Whether `path` stands for standard output.
pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-") || cfg!(unix) && ["/dev/stdout", "/dev/fd/1"].map(Path::new).contains(&path)
}

/// Whether `path` ends in `.gz`.
pub fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Opens a file for reading, through gzip if its name says so.
pub fn open(path: &Path) -> io::Result<Box<dyn io::Read>> {
    let file = fs::File::open(path)?;
    Ok(if is_compressed(path) { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) })
}

/// `x.rle` for both `x.rle` and `x.rle.gz`.
pub fn uncompressed(path: &Path) -> PathBuf {
    if is_compressed(path) { path.with_extension("") } else { path.into() }
}

/// The pattern format that the extension of `path` names.
pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_path(path).ok()?
}

/// How an error in writing to `path` begins.
pub fn cannot_write(path: &Path) -> String {
    match is_standard_output(path) {
        true => "cannot write to standard output".into(),
        false => format!("cannot write {}", path.display()),
    }
}
