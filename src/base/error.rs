//! The one error type of the crate.

use std::{fmt, io};

use crate::base::Refused;

const REFUSED: &str = "the system has no more memory to give";

/// The result of every call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form that a program can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, rule, count, board or argument is malformed or ambiguous.
    Invalid,
    /// The input is understood, but asks for something that this crate does not do.
    Unsupported,
    /// A cell lies outside its grid, its array or the range of `i64`.
    OutOfRange,
    /// The input or the result is past a documented limit.
    TooLarge,
    /// The work does not fit in the memory limit, or the system refused the memory for it.
    MemoryLimit,
    /// The monitor asked to stop.
    Cancelled,
    /// Reading or writing failed. [`std::error::Error::source`] gives the [`io::Error`].
    Io,
}

/// An error with a [kind](Self::kind), a message and, for text, a position.
///
/// ```
/// use sparselife::{ErrorKind, game_of_life};
///
/// let error = game_of_life(&mut [[0, 2]]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    line: Option<u64>,
    column: Option<u64>,
    source: Option<io::Error>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), line: None, column: None, source: None }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn beyond_i64() -> Self {
        Self::new(
            ErrorKind::OutOfRange,
            "the pattern reaches beyond 64-bit coordinates, where only HashLife on the plane and macrocell (.mc) files go",
        )
    }

    /// Whether the memory limit was reached, and not the end of the system's memory.
    pub(crate) fn is_at_limit(&self) -> bool {
        self.kind() == ErrorKind::MemoryLimit && self.0.message != REFUSED
    }

    /// Adds a position, unless the error already has one.
    pub(crate) fn at(mut self, line: u64, column: Option<u64>) -> Self {
        if self.0.line.is_none() {
            (self.0.line, self.0.column) = (Some(line), column);
        }
        self
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line of the input that is at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The column of the input that is at fault, counted from 1.
    pub fn column(&self) -> Option<u64> {
        self.0.column
    }
}

/// A user's text for a message: in quotes, with control characters escaped, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Implements `Display` and `FromStr` for an enum that has `ALL` and `name`. `$what` is what an error calls a value.
macro_rules! by_name {
    ($Enum:ty, $what:literal) => {
        /// Writes the [name](Self::name).
        impl std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        /// Reads the [name](Self::name) of one of [`ALL`](Self::ALL), in either case.
        impl std::str::FromStr for $Enum {
            type Err = $crate::base::Error;

            fn from_str(text: &str) -> $crate::base::Result<Self> {
                let all = Self::ALL.iter().copied();
                all.clone().find(|value| value.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
                    let (text, names) = ($crate::base::quoted(text), all.map(Self::name).collect::<Vec<_>>());
                    $crate::base::Error::invalid(format!(
                        "{text} is not {}: write one of {}",
                        $what,
                        names.join(", ")
                    ))
                })
            }
        }
    };
}
pub(crate) use by_name;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0.line, self.0.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

impl From<Refused> for Error {
    fn from(Refused: Refused) -> Self {
        Self::new(ErrorKind::MemoryLimit, REFUSED)
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, source.to_string());
        error.0.source = Some(source);
        error
    }
}
