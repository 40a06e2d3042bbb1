//! The one way to save a file: whole or not at all, with its owner and rights kept.

mod replacement;

use std::{
    fmt, fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use replacement::Replacement;

use crate::{
    base::{Error, Result},
    format::Format,
};

impl Format {
    /// The format that the [extension](Self::from_extension) of `path` names, before any `.gz`, or `None` if it has
    /// no such extension. [`Universe::save`](crate::Universe::save) then writes RLE.
    ///
    /// # Errors
    /// If the extension names no format.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let path = path.as_ref();
        let uncompressed = if is_compressed(path) { &path.with_extension("") } else { path };
        let Some(extension) = uncompressed.extension().map(|text| text.to_string_lossy()) else {
            return Ok(None);
        };
        Self::from_extension(&extension).map(Some).ok_or_else(|| {
            let extension = extension.escape_debug();
            Error::invalid(format!(
                ".{extension} names no pattern format: use .rle, .mc, .cells, .lif, .json or .csv"
            ))
        })
    }
}

/// A buffered file that takes its new contents all at once, at [`commit`](Self::commit).
///
/// If it is dropped before that, or the process dies, the old file stays as it was. The new file has the old one's
/// permissions, and its owner, group and access list as far as the user may give them. A symbolic link is followed.
/// A device, a pipe or an open descriptor such as `/dev/fd/3` is written as it stands. A name that ends in `.gz` is
/// compressed.
pub struct OutputFile {
    is_ordinary: bool,
    writer: BufWriter<Target>,
}

impl OutputFile {
    /// Checks that `path` can be written, and changes nothing there yet. Call it before long work, to fail early.
    ///
    /// # Errors
    /// If `path` is a folder or a read-only file, if no file can be made beside it, or if its folder does not let
    /// this user replace it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::open(path.as_ref())?)
    }

    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let target = Target::open(path)?;
        let is_ordinary = matches!(target, Target::Ordinary(_));
        // On RLE the default level takes several times as long, to save a few percent.
        let compressed = |target| Target::Gzip(Box::new(GzEncoder::new(target, Compression::new(3))));
        let target = if is_compressed(path) { compressed(target) } else { target };
        Ok(Self { is_ordinary, writer: BufWriter::with_capacity(1 << 16, target) })
    }

    /// Whether this is a file that can be read again, and not a stream.
    pub fn is_ordinary(&self) -> bool {
        self.is_ordinary
    }

    /// Puts what was written in place, and on the disk.
    ///
    /// # Errors
    /// If writing fails. An ordinary file is then as it was.
    pub fn commit(self) -> Result<()> {
        Ok(self.writer.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?)
    }

    /// Removes the temporary files of all unfinished outputs, for a program that is about to exit without unwinding.
    ///
    /// Until the result is dropped, any thread that would begin or commit an output waits.
    #[must_use = "outputs can be begun again once this is dropped"]
    pub fn discard_all() -> impl Sized {
        replacement::discard_all()
    }
}

impl fmt::Debug for OutputFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OutputFile").finish_non_exhaustive()
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn is_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

enum Target {
    Ordinary(Replacement),
    Stream(fs::File),
    Gzip(Box<GzEncoder<Target>>),
}

impl Target {
    fn open(path: &Path) -> io::Result<Self> {
        let place = follow_links(path);
        // Opening the old file first refuses a folder or a read-only file, which renaming would not.
        match fs::File::options().append(true).open(path) {
            Ok(file) if is_descriptor(&place) || !file.metadata()?.is_file() => {
                return Ok(Self::Stream(file));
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
            Self::Gzip(encoder) => encoder,
        }
    }

    fn commit(self) -> io::Result<()> {
        match self {
            Self::Ordinary(replacement) => replacement.commit(),
            Self::Stream(_) => Ok(()),
            Self::Gzip(encoder) => encoder.finish()?.commit(),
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
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    cfg!(unix) && (folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd"))
}
