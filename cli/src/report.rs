//! What the command says on standard error, and the status that it exits with.
//!
//! Every message is one line, written in one call so that threads do not mix theirs, and passes through
//! [`printable`].

use std::{
    fmt::{self, Display},
    io::{self, Write},
    process::ExitCode,
};

use sparselife::ErrorKind;

use super::bar;

/// The exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Error = 1,
    Usage = 2,
    /// Stopped at a time or memory limit.
    Limit = 3,
    Interrupted = 130,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// An error that says which status to exit with.
#[derive(Debug)]
struct Failure(Status, String);

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Failure {}

impl Status {
    /// An error that ends the command with this status.
    pub fn because(self, message: impl Display) -> anyhow::Error {
        Failure(self, message.to_string()).into()
    }

    /// The status that `error` ends the command with.
    pub fn of(error: &anyhow::Error) -> Self {
        if is_closed_pipe(error) {
            return Self::Done;
        }
        match (error.downcast_ref::<Failure>(), kind_of(error)) {
            (Some(failure), _) => failure.0,
            (_, Some(ErrorKind::MemoryLimit)) => Self::Limit,
            (_, Some(ErrorKind::Cancelled)) => Self::Interrupted,
            _ => Self::Error,
        }
    }
}

/// Whether the reader of our output has gone, as `head` does once it has enough.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn kind_of(error: &anyhow::Error) -> Option<ErrorKind> {
    error.downcast_ref().map(sparselife::Error::kind)
}

/// Whether a monitor stopped the work.
pub fn is_cancelled(error: &anyhow::Error) -> bool {
    kind_of(error) == Some(ErrorKind::Cancelled)
}

/// Whether the work did not fit in the memory limit.
pub fn is_out_of_memory(error: &anyhow::Error) -> bool {
    kind_of(error) == Some(ErrorKind::MemoryLimit)
}

/// Whether `character` can neither command a terminal nor reorder a line.
pub fn is_printable(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with every character that is not [printable](is_printable) spelled out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_printable(character) {
            shown.push(character);
        } else {
            shown.extend(character.escape_default());
        }
    }
    shown
}

/// Prints a line on standard error, in place of the progress bar.
pub fn note(message: impl Display) {
    bar::clear();
    // There is nowhere to report that standard error is closed.
    let _ = io::stderr().write_all((printable(&message.to_string()) + "\n").as_bytes());
}

/// Prints a warning.
pub fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// `error` and its causes on one line.
pub fn describe(error: &anyhow::Error) -> String {
    let mut line = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        // The library's error for failed I/O repeats the words of its source.
        if !line.ends_with(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    line
}

/// Prints `error`, unless it is a closed pipe, and returns its status.
pub fn error(error: &anyhow::Error) -> Status {
    let status = Status::of(error);
    if status != Status::Done {
        note(format_args!("error: {}", describe(error)));
    }
    status
}

/// Prints the help, the version or the complaint that parsing the arguments ended in.
pub fn usage(error: &clap::Error) -> ExitCode {
    // A complaint quotes the argument at fault, which may be a file's name that a wildcard supplied.
    let plain = std::env::args_os().all(|word| printable(&word.to_string_lossy()) == word.to_string_lossy());
    if plain || !error.use_stderr() {
        let _ = error.print();
    } else {
        error.render().to_string().lines().for_each(note);
    }
    if error.use_stderr() { Status::Usage } else { Status::Done }.into()
}
