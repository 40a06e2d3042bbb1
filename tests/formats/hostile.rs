//! Input past the limits, and input that is damaged at random.

use std::io::{self, Read};

use proptest::{prelude::*, sample::Index};
use sparselife::{ErrorKind, Format, Universe};

use crate::{read, refusal, samples, written};

/// A text that repeats for ever: reading it ends only if a limit holds.
struct Endless(io::Cursor<Vec<u8>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.position() == self.0.get_ref().len() as u64 {
            self.0.set_position(0);
        }
        self.0.read(buffer)
    }
}

fn endless_refusal(start: &str, repeated: &str) -> ErrorKind {
    let input = start.as_bytes().chain(Endless(io::Cursor::new(repeated.repeat(1000).into())));
    Universe::builder().memory_limit(1 << 20).read(input).unwrap_err().kind()
}

#[test]
fn endless_comments_end_at_a_limit_wherever_they_stand() {
    let comment = format!("#C {}\n", "comment ".repeat(100));
    for start in [
        "",
        "o!",
        "x = 1, y = 1\no\n",
        "[M2]\n",
        "[M2]\n*$\n",
        "#Life 1.06\n0 0\n",
        "#P\n*\n",
        ".O\n",
        "0,1\n",
        "[[0],\n",
        "[[0]]\n",
        "xp2_7\n",
    ] {
        assert_eq!(endless_refusal(start, &comment), ErrorKind::TooLarge, "{start}");
    }
}

#[test]
fn endless_lines_blanks_and_brackets_end_at_a_limit() {
    for (start, repeated) in [
        ("#C ", "a"),
        ("!", "a"),
        ("", "O"),
        ("[[", "1"),
        ("", " "),
        ("o$", " "),
        ("", "["),
        ("[[0],", "array("),
        ("```\n", "#C\n"),
        ("o$", "9"),
    ] {
        assert_eq!(endless_refusal(start, repeated), ErrorKind::TooLarge, "{start}{repeated}");
    }
}

#[test]
fn endless_cells_end_at_the_memory_limit() {
    for (start, repeated) in [("", "O\n"), ("[", "[1],"), ("[M2]\n", "*$\n")] {
        assert_eq!(endless_refusal(start, repeated), ErrorKind::MemoryLimit, "{start}{repeated}");
    }
    assert_eq!(endless_refusal("1000000000000o!", " "), ErrorKind::MemoryLimit);
}

#[test]
fn long_runs_are_limited_by_their_cells_and_not_by_memory() {
    let solid = Universe::builder().memory_limit(8 << 20).read("4000o$".repeat(4000).as_bytes());
    assert_eq!(solid.unwrap().population(), 16_000_000);
    let error = Universe::builder().memory_limit(1 << 40).read("4294967297o!".as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
}

#[test]
fn depth_and_digits_have_limits() {
    let deep: String = (4..100_000).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    assert_eq!(refusal(format!("[M2]\n*$\n{deep}"), "limit of 2048").line(), Some(2048));
    refusal(format!("[M2]\n#G 1{}\n", "0".repeat(600)), "600 digits");
}

/// Whatever the bytes, the result is a printable error or a universe that survives being saved.
fn assert_is_handled(file: &[u8]) {
    match Universe::builder().memory_limit(4 << 20).read(file) {
        Ok(universe) => {
            assert!(!universe.warnings().concat().contains(char::is_control));
            let saved = written(&universe, Format::Macrocell);
            assert_eq!(written(&read(&saved), Format::Macrocell), saved);
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
}

#[test]
fn every_beginning_of_every_sample_is_handled() {
    for (_, file) in samples::brought() {
        (0..file.len().min(120)).for_each(|length| assert_is_handled(&file[..length]));
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn damaged_samples_are_handled(
        edits in prop::collection::vec(
            (any::<Index>(), 0..4usize, "[ -~\n\r\u{1b}é]{0,2}|[0-9]{1,20}|-9223372036854775808|9223372036854775807|#[PRGN] |```"),
            1..4,
        ),
    ) {
        for (_, mut file) in samples::brought() {
            for (place, removed, inserted) in &edits {
                let start = place.index(file.len() + 1);
                file.splice(start..file.len().min(start + removed), inserted.bytes());
            }
            assert_is_handled(&file);
        }
    }
}
