//! How an attempt at a proof ends.

use crate::base::{Error, Result};

/// Why an attempt ended without its result.
pub(crate) enum Halt {
    /// The claim is false, or too costly to check. A later attempt may succeed.
    Unproven,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Attempt<T> = Result<T, Halt>;

pub(crate) fn require(claim: bool) -> Attempt<()> {
    if claim { Ok(()) } else { Err(Halt::Unproven) }
}

/// The result of an attempt, if it has one.
pub(crate) fn proven<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Unproven) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The first result among several attempts.
pub(crate) fn first_proven<T>(attempts: impl IntoIterator<Item = Attempt<T>>) -> Attempt<T> {
    let decisive = |attempt: &Attempt<T>| !matches!(attempt, Err(Halt::Unproven));
    attempts.into_iter().find(decisive).unwrap_or(Err(Halt::Unproven))
}
