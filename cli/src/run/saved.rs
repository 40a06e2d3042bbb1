//! Saving the result of a run so that it is never lost.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sparselife::{Engine, Format, Universe};

use crate::{
    file::uncompressed,
    output::{self, File, Output},
    report::{self, Status},
};

/// What the name of a rescued result has before its number, as in `far.saved-1.mc`.
const RESCUE_MARK: &str = "saved-";

/// What became of a run's result.
pub struct Saved {
    /// The file that holds all of it, if one does.
    pub whole: Option<PathBuf>,
    /// The output's format, if it came from the input and not from the flags.
    pub inherited: Option<Format>,
    pub error: Option<anyhow::Error>,
}

impl Saved {
    /// Saves `universe`, and in a second file too if the output is not enough.
    ///
    /// That is when a run that `has_moved` cannot be saved, or one that was `stopped` could not be resumed.
    pub fn new(output: Output, universe: &Universe, has_moved: bool, stopped: bool) -> Self {
        let path = output.file.is_ordinary().then(|| output.file.path().to_owned());
        let format = output.format_for(universe);
        let inherited = output.format.is_none().then_some(format);
        // Whoever steps a board and gets a board back knows that it has no place for a generation.
        let same_board =
            output::is_board(format) && universe.format() == Some(format) && universe.rule().area().is_some();
        let written = output.write(universe);
        written.iter().flatten().filter(|_| !same_board).for_each(report::warning);
        if written.is_ok() {
            universe.write_warnings(format).iter().for_each(report::warning);
        }
        let (whole, error) = match written {
            Ok(None) => (path, None),
            Ok(Some(_)) if stopped => match rescue(universe, path.as_deref()) {
                Ok(rescued) => (Some(rescued), None),
                Err(error) => (None, Some(error)),
            },
            Err(error) if has_moved && !report::is_closed_pipe(&error) => {
                match rescue(universe, path.as_deref()) {
                    Ok(rescued) => {
                        let (cause, place) = (report::describe(&error), rescued.display());
                        let error =
                            Status::Error.because(format!("{cause}; the result is saved in {place} instead"));
                        (Some(rescued), Some(error))
                    }
                    Err(_) => (None, Some(error)),
                }
            }
            written => (None, written.err()),
        };
        Self { whole, inherited, error }
    }
}

/// Whether `path` is named as [`rescue`] names its files.
pub fn is_rescue(path: &Path) -> bool {
    path.with_extension("").extension().is_some_and(|mark| mark.to_string_lossy().starts_with(RESCUE_MARK))
}

/// Saves all of `universe` in a new file, next to `beside` or else in the temporary folder, and returns its
/// path.
fn rescue(universe: &Universe, beside: Option<&Path>) -> Result<PathBuf> {
    // The other form may need more memory than is left, or more space than there is.
    let mut forms = [(Format::Rle, "rle"), (Format::Macrocell, "mc")];
    if universe.engine() == Engine::HashLife {
        forms.reverse();
    }
    let elsewhere = std::env::temp_dir().join(format!("sparselife-{}", std::process::id()));
    let mut failure = None;
    for place in beside.map(uncompressed).into_iter().chain([elsewhere]) {
        for (format, extension) in forms {
            let path = (1..)
                .map(|n| place.with_extension(format!("{RESCUE_MARK}{n}.{extension}")))
                .find(|path| path.symlink_metadata().is_err())
                .expect("some name is free");
            match File::create(&path).and_then(|file| Output { file, format: Some(format) }.write(universe)) {
                Ok(_) => return Ok(path),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
    }
    Err(failure.expect("there was an attempt"))
}
