//! Saving the result of a run so that it is never lost.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use sparselife::{Engine, Format, Universe};

use crate::{
    file::uncompressed,
    output::{File, Output},
    report::{self, Status},
};

/// What the name of a rescued result has before its number, as in `far.saved-1.mc`.
const RESCUE_MARK: &str = "saved-";

/// What became of a run's result.
pub struct Saved {
    /// The file that a stopped run can be resumed from, if there is one.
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
        let saved = output.save(universe);
        let needs_rescue = match &saved {
            Ok(()) => stopped && !universe.losses(format).is_empty(),
            Err(error) => has_moved && !report::is_closed_pipe(error),
        };
        let (whole, error) = match (saved, needs_rescue.then(|| rescue(universe, path.as_deref()))) {
            (Ok(()), None) => (path, None),
            (Ok(()), Some(Ok(rescued))) => (Some(rescued), None),
            (Err(error), Some(Ok(rescued))) => {
                let (cause, place) = (report::describe(&error), rescued.display());
                let error = Status::Error.because(format!("{cause}; the result is saved in {place} instead"));
                (Some(rescued), Some(error))
            }
            (Err(error), _) | (_, Some(Err(error))) => (None, Some(error)),
        };
        Self { whole, inherited, error }
    }
}

/// Whether `path` is named as [`rescue`] names its files.
pub fn is_rescue(path: &Path) -> bool {
    path.with_extension("").extension().is_some_and(|mark| mark.to_string_lossy().starts_with(RESCUE_MARK))
}

/// Saves all of `universe` in a new file, next to `beside` or else in the temporary folder, and returns its
/// path. The output may be private, so only its owner can read the new file.
fn rescue(universe: &Universe, beside: Option<&Path>) -> Result<PathBuf> {
    // The other form may need more memory than is left, or more space than there is.
    let mut forms = [(Format::Rle, "rle"), (Format::Macrocell, "mc")];
    if universe.engine() == Engine::HashLife {
        forms.reverse();
    }
    let elsewhere = std::env::temp_dir().join(format!("sparselife-{}", std::process::id()));
    let (mut failure, mut private) = (None, fs::File::options());
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut private, 0o600);
    private.write(true).create_new(true);
    for place in beside.map(uncompressed).into_iter().chain([elsewhere]) {
        for (format, extension) in forms {
            let path = (1..)
                .map(|n| place.with_extension(format!("{RESCUE_MARK}{n}.{extension}")))
                .find(|path| path.symlink_metadata().is_err())
                .expect("some name is free");
            let saved = private.open(&path).map_err(Into::into).and_then(|_| {
                let saved =
                    File::create(&path).and_then(|file| Output { file, format: Some(format) }.save(universe));
                saved.inspect_err(|_| _ = fs::remove_file(&path))
            });
            match saved {
                Ok(()) => return Ok(path),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
    }
    Err(failure.expect("there was an attempt"))
}
