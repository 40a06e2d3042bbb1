//! Saving from the viewer. A flat file of a huge pattern can take minutes, so a save can be called off.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use sparselife::Universe;

use crate::{file::cannot_write, output};

/// The path that was typed, with `~` for the home folder as in a shell.
pub fn path(typed: &str) -> PathBuf {
    let at_home =
        Path::new(typed).strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| typed.into())
}

/// Saves `universe` and returns what the format could not keep. If `cancelled` comes true, no file changes.
pub fn save(universe: &Universe, path: &Path, cancelled: impl FnMut() -> bool) -> Result<Option<String>> {
    let mut output = output::Options { output: Some(path.into()), to: None }.open()?;
    // A device or a pipe might lead to the terminal that the viewer is drawing on.
    ensure!(output.file.is_ordinary(), "{} is not an ordinary file", path.display());
    output.check(universe)?;
    let format = output.format_for(universe);
    universe
        .write(Watched { out: &mut output.file, cancelled }, format)
        .with_context(|| cannot_write(path))?;
    output.file.commit()?;
    Ok(output::warnings(universe, format).reduce(|all, next| format!("{all}; {next}")))
}

struct Watched<W, F> {
    out: W,
    cancelled: F,
}

impl<W: Write, F: FnMut() -> bool> Write for Watched<W, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.cancelled)() { Err(io::Error::other("cancelled")) } else { self.out.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
