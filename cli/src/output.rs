//! Saving a pattern: the flags, the choice of format, and what to do when that format will not serve.

use std::{
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use sparselife::{Format, Universe};

pub use super::file::File;
use super::{
    file::{self, cannot_write},
    input::named,
    report::{self, Status},
};

/// Where a pattern is saved, and how.
#[derive(clap::Args)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Save to FILE (.rle, .mc, .cells, .lif, .json or .csv, perhaps with .gz), or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Save in this format whatever the extension; without -o, to standard output
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = named(Format::ALL, Format::name))]
    pub to: Option<Format>,
}

impl Options {
    /// Whether either flag was given.
    pub fn is_given(&self) -> bool {
        self.output.is_some() || self.to.is_some()
    }

    /// The output's path, which is `-` by default.
    pub fn path(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("-"))
    }

    /// Opens the output. Call this before the work starts.
    pub fn open(&self) -> Result<Output> {
        let path = self.path();
        let file = File::create(path)?;
        let holds_census = file.is_ordinary() && is_census(path);
        ensure!(!holds_census, "{} holds a census of soups: save under another name", path.display());
        match self.to.map_or_else(|| Format::from_path(path), |format| Ok(Some(format))) {
            Err(error) if file.is_ordinary() => {
                Err(Status::Usage.because(format!("{}: {error}, or add --to FORMAT", path.display())))
            }
            format => Ok(Output { file, format: format.unwrap_or(None) }),
        }
    }
}

/// An open file that waits for a pattern.
pub struct Output {
    pub file: File,
    /// The format, if the flags name one.
    pub format: Option<Format>,
}

impl Output {
    /// The format that `universe` will be saved in.
    ///
    /// Where the flags name none, a board stays a board and a tree a tree, and the rest is RLE.
    pub fn format_for(&self, universe: &Universe) -> Format {
        self.format.unwrap_or_else(|| match universe.format() {
            Some(format) if is_board(format) || format == Format::Macrocell => format,
            _ => Format::Rle,
        })
    }

    /// Refuses to save over the file that `input` was read from, if that would lose some of it.
    pub fn check(&self, input: &Universe) -> Result<()> {
        let path = self.file.is_ordinary().then(|| self.file.path());
        Ok(path.map_or(Ok(()), |path| input.check_save(path, self.format_for(input)))?)
    }

    /// Saves `universe`, and warns of what the format could not keep.
    pub fn save(mut self, universe: &Universe) -> Result<()> {
        let format = self.format_for(universe);
        universe.write(&mut self.file, format).with_context(|| cannot_write(self.file.path()))?;
        self.file.commit()?;
        warnings(universe, format).for_each(report::warning);
        Ok(())
    }
}

/// What there is to know about `universe` saved in `format`.
pub fn warnings(universe: &Universe, format: Format) -> impl Iterator<Item = String> {
    // Whoever steps a board and gets a board back knows that it has no place for a generation.
    let stays_board = is_board(format) && universe.format() == Some(format);
    let mut losses = universe.losses(format);
    losses.retain(|loss| !(stays_board && loss.starts_with("the generation")));
    loss_warning(format, &losses).into_iter().chain(universe.write_warnings(format))
}

/// Whether the file at `path` starts as a census does, with any spacing.
fn is_census(path: &Path) -> bool {
    let mut start = String::new();
    let _ = file::open(path).and_then(|file| file.take(64).read_to_string(&mut start));
    String::from_iter(start.split_whitespace()).contains(r#"{"format":"sparselifecensus""#)
}

/// One sentence on the `losses` of `format`, if there are any.
pub fn loss_warning(format: Format, losses: &[String]) -> Option<String> {
    let (last, others) = losses.split_last()?;
    let or = if others.is_empty() { "" } else { " or " };
    Some(format!("{format} cannot keep {}{or}{last}; RLE and macrocell can", others.join(", ")))
}

/// Whether `format` is an m×n board.
pub fn is_board(format: Format) -> bool {
    matches!(format, Format::Json | Format::Csv)
}

/// Writes `text` to standard output. Unlike `print!`, this returns an error if the pipe is closed.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref()).and_then(|()| out.flush()).with_context(|| cannot_write(Path::new("-")))
}

/// Ends a universe without freeing it. The process is about to exit, which frees it much faster.
pub fn abandon(universe: Universe) {
    std::mem::forget(universe);
}
