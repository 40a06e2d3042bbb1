//! From bytes to clean text with line numbers: the one place where input is decoded, for every format.

mod decode;
mod input;
mod paste;

pub(super) use decode::Decoder;
pub(super) use input::Input;
pub(super) use paste::Opening;

/// What follows `prefix` in `text`, in whichever letter case.
pub(super) fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}
