//! Words of the shell commands that are printed for the user to run.

use std::{ffi::OsStr, fmt::Write, path::Path};

use super::report::printable;

/// `path` as one [`word`] that cannot be taken for a flag.
pub fn path(path: &Path) -> String {
    let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-") && path != Path::new("-");
    if looks_like_flag { word(Path::new(".").join(path)) } else { word(path) }
}

/// `text` as one word of a shell command, which is safe to print.
pub fn word(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref();
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:+,@".contains(letter);
    match text.to_str().filter(|word| printable(word) == *word) {
        Some(word) if !word.is_empty() && word.chars().all(is_plain) => word.into(),
        _ if cfg!(windows) => format!("\"{}\"", text.display()),
        Some(word) => format!("'{}'", word.replace('\'', r"'\''")),
        None => spelled_out(text.as_encoded_bytes()),
    }
}

/// A word that gives the shell any `bytes`, as in `"$(printf 'two\012lines.rle')"`.
fn spelled_out(bytes: &[u8]) -> String {
    let mut escaped = String::new();
    for &byte in bytes {
        match byte.is_ascii_alphanumeric() || b"-_./ ".contains(&byte) {
            true => escaped.push(byte.into()),
            false => write!(escaped, "\\{byte:03o}").expect("a string takes any text"),
        }
    }
    // `$(…)` drops a final newline. `$'…'` keeps it, but the plainest shells lack that form.
    if bytes.ends_with(b"\n") { format!("$'{escaped}'") } else { format!("\"$(printf '{escaped}')\"") }
}
