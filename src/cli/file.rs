//! Files that are replaced whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use sparselife::Format;

use super::replacement::Replacement;

/// A buffered output, to be created before the work starts so that a bad path fails early.
///
/// An ordinary file takes its new contents at [`commit`](Self::commit) and keeps its permissions; dropped
/// before that, it stays as it was. A symbolic link is followed. Standard output (`-`), a device or a pipe is
/// written as it stands. A name that ends in `.gz` is compressed.
pub struct File {
    path: PathBuf,
    is_ordinary: bool,
    writer: BufWriter<Encoder>,
}

impl File {
    /// Opens `path` for writing, and changes nothing there yet.
    pub fn create(path: &Path) -> Result<Self> {
        let target = Target::open(path).with_context(|| cannot_write(path))?;
        let is_ordinary = matches!(target, Target::Ordinary(_));
        let encoder = match is_compressed(path) {
            // On RLE the default level takes several times as long, to save a few percent.
            true => Encoder::Gzip(Box::new(GzEncoder::new(target, Compression::new(3)))),
            false => Encoder::Plain(target),
        };
        Ok(Self { path: path.into(), is_ordinary, writer: BufWriter::with_capacity(1 << 16, encoder) })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this is a file that can be read again, and not a stream.
    pub fn is_ordinary(&self) -> bool {
        self.is_ordinary
    }

    /// Puts what was written in place.
    pub fn commit(self) -> Result<()> {
        let finish = || {
            let target = match self.writer.into_inner()? {
                Encoder::Plain(target) => target,
                Encoder::Gzip(encoder) => encoder.finish()?,
            };
            match target {
                Target::Ordinary(replacement) => replacement.commit(),
                Target::Stream(mut stream) => stream.flush(),
            }
        };
        finish().with_context(|| cannot_write(&self.path))
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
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

/// `x.rle` for both `x.rle` and `x.rle.gz`.
pub fn uncompressed(path: &Path) -> PathBuf {
    if is_compressed(path) { path.with_extension("") } else { path.into() }
}

/// The pattern format that the extension of `path` names.
pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_extension(uncompressed(path).extension()?.to_str()?)
}

/// How an error in writing to `path` begins.
pub fn cannot_write(path: &Path) -> String {
    match is_standard_output(path) {
        true => "cannot write to standard output".into(),
        false => format!("cannot write {}", path.display()),
    }
}

enum Encoder {
    Plain(Target),
    Gzip(Box<GzEncoder<Target>>),
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(target) => target.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(target) => target.flush(),
            Self::Gzip(encoder) => encoder.flush(),
        }
    }
}

enum Target {
    Ordinary(Replacement),
    Stream(Box<dyn Write + Send>),
}

impl Target {
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard_output(path) {
            return Ok(Self::Stream(Box::new(io::stdout())));
        }
        let place = follow_links(path);
        // Opening the old file first refuses a folder or a read-only file, which renaming would not.
        match fs::File::options().append(true).open(path) {
            Ok(file) if is_descriptor(&place) || !file.metadata()?.is_file() => {
                return Ok(Self::Stream(Box::new(file)));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            _ => {}
        }
        Replacement::new(place).map(Self::Ordinary)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Ordinary(replacement) => replacement,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for Target {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Where the symbolic link `path` leads, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| match is_descriptor(link) {
        true => None,
        false => Some(link.parent()?.join(fs::read_link(link).ok()?)),
    };
    // A loop of links ends here, and is reported when the path is opened.
    std::iter::successors(Some(path.to_owned()), next).take(64).last().unwrap_or_default()
}

/// Unix only: whether `path` names a file that the shell has opened, and that must not be replaced.
fn is_descriptor(path: &Path) -> bool {
    cfg!(unix) && (path.starts_with("/dev/fd") || path.starts_with("/proc"))
}
