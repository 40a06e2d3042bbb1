//! A value as one line of JSON that is safe to print.

use std::{
    fmt::Write as _,
    io::{self, Write},
};

use serde::Serialize;
use serde_json::{
    Serializer,
    ser::{CompactFormatter, Formatter},
};

use super::report;

/// `value` without any space.
pub fn line(value: &impl Serialize) -> String {
    line_with(value, CompactFormatter)
}

/// `value` with a space after each colon and after each comma between fields.
pub fn spaced_line(value: &impl Serialize) -> String {
    line_with(value, Spaced)
}

/// JSON must escape only the control characters of ASCII, but a terminal obeys others too, such as U+009B.
fn line_with(value: &impl Serialize, formatter: impl Formatter) -> String {
    let mut json = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut json, formatter)).expect("every key is a string");
    let mut line = String::with_capacity(json.len() + 1);
    for character in String::from_utf8_lossy(&json).chars() {
        match report::is_printable(character) {
            true => line.push(character),
            false => write!(line, "\\u{:04x}", u32::from(character)).expect("a string takes any text"),
        }
    }
    line + "\n"
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        writer.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}
