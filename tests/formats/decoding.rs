//! Each way of saving or pasting text, crossed with each format.

use std::io::{self, Read};

use sparselife::{ErrorKind, Format, Universe};

use crate::{FORMATS, GLIDER, cells, read, refusal, samples::saved_universe, written};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn variations(text: &str) -> Vec<Vec<u8>> {
    let each_line =
        |before: &str, after: &str| text.lines().map(|line| format!("{before}{line}{after}\n")).collect();
    let marked = format!("\u{feff}{text}");
    let texts: [String; 19] = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace('\n', "\r\r\n"),
        text.replace(' ', "\u{a0}"),
        text.replace('-', "\u{2212}"),
        text.trim_end().into(),
        text.to_uppercase(),
        text.to_lowercase(),
        format!("\n \n{text}\n\n\u{1a}"),
        each_line("    ", ""),
        each_line("\t", " \u{a0}"),
        format!("[code]{}[/code]", text.trim_end()),
        format!("Look at this:\n[CODE=life]\n{text}[/CODE]\nIsn't it nice?"),
        format!("# My find\n\nIt moves.\n\n```text\n{text}```\n\nThanks!"),
        format!("[quote]\n{text}[/quote]"),
        format!("[quote=\"a\"]Which?[/quote]\n[code]{text}[/code]"),
        format!("~~~\n{text}~~~\n"),
        format!("Code: Select all\n\n{text}"),
        marked.clone(),
    ];
    let mut files = texts.map(String::into_bytes).to_vec();
    files.extend([utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)]);
    #[cfg(feature = "gzip")]
    {
        use crate::gzip;
        let (first, second) = text.as_bytes().split_at(text.len() / 2);
        files.extend([
            gzip(&utf16(&marked, u16::to_le_bytes)),
            [gzip(first), gzip(second)].concat(),
            gzip(&gzip(text.as_bytes())),
        ]);
    }
    files
}

#[test]
fn every_variation_of_every_format_gives_the_clean_result() {
    let mut clean = FORMATS.map(|format| written(&saved_universe(), format)).to_vec();
    clean.extend(["xq4_153\n", "bo$2bo$\n3o!\n", "#..\n.##\n##.\n", "010\n001\n"].map(String::from));
    for text in clean {
        let facts = |universe: Universe| {
            assert!(universe.warnings().is_empty(), "{:?}", universe.warnings());
            (
                universe.to_cell_set().unwrap(),
                universe.rule().clone(),
                universe.generation(),
                universe.format(),
            )
        };
        for file in variations(&text) {
            assert_eq!(facts(read(&file)), facts(read(&text)), "{:?}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn characters_and_line_ends_survive_the_ends_of_chunks() {
    for padding in 0..12 {
        let comment = "é🦀x".repeat(20_000);
        let text = format!(
            "\u{feff}#C {}\r\n{}",
            "-".repeat(padding),
            format!("#C {comment}\r\n#C é🦀\r\n").repeat(2)
        );
        let text = text + &"#C\r\n".repeat(20_000);
        for encode in [|text: &str| text.as_bytes().to_vec(), |text: &str| utf16(text, u16::to_le_bytes)] {
            assert_eq!(read(encode(&format!("{text}o!"))).comments()[1..4], [&comment, "é🦀", &comment]);
            assert_eq!(refusal(encode(&format!("{text}o$?")), "").line(), Some(20_006));
        }
    }
}

#[test]
fn other_encodings_are_not_guessed_at() {
    let latin_1 = read(b"#N Gr\xf6\xdfe\nbo$2bo$3o!");
    assert_eq!(
        (latin_1.name(), latin_1.to_cell_set().unwrap()),
        (Some("Gr\u{fffd}\u{fffd}e"), GLIDER.into())
    );
    assert!(latin_1.warnings()[0].contains("save the file as UTF-8"));
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        refusal(utf16("#N Glider\nbo$2bo$3o!", unit), "UTF-16 without a byte-order mark");
    }
}

#[test]
fn a_paste_ends_at_its_closing_mark_and_a_second_is_an_error() {
    assert_eq!(refusal("[code]bo$2bo$3o![/code]\nand\n[code]3o![/code]", "second").line(), Some(3));
    assert_eq!(cells("`bo$2bo$3o!`"), GLIDER.into());
    assert_eq!(cells("```\n#C `code` and ``` here\nbo$2bo$3o!```"), GLIDER.into());
    assert_eq!(cells("```OO\nOO```").len(), 4);
}

#[test]
fn lines_are_counted_from_the_top_of_the_paste() {
    let error = refusal("Hello\r\r[code]\rx = 3, y = 3\rbo$2?\r[/code]", "'?'");
    assert_eq!((error.line(), error.column()), (Some(5), Some(5)));
}

#[test]
fn what_is_no_pattern_is_an_error() {
    refusal(" \n\n", "empty");
    refusal("#N Glider\n#C and no more\n", "cut short");
    refusal("<html><pre>\nx = 1, y = 1\no!\n</pre></html>", "HTML");
    refusal(b"\x00\x01\x02\x03o!", "binary");
    refusal(b"PK\x03\x04", "zip");
    refusal("Blinker\nOOO", "start its line with !");
    for prose in [
        "Chapter\n1\n",
        "Dear Bob,\n...\n***\n",
        "Bob!",
        "bobby",
        "Score\n10",
        "See (1) and [2].",
        "404: Not Found",
        "{\"a\": 1}",
    ] {
        refusal(prose, "format");
    }
}

#[cfg(feature = "gzip")]
#[test]
fn a_gzip_stream_that_is_cut_or_damaged_is_an_error_in_every_format() {
    for format in FORMATS {
        let mut file = crate::gzip(written(&saved_universe(), format).as_bytes());
        for length in 2..file.len() {
            assert_eq!(refusal(&file[..length], "gzip").kind(), ErrorKind::Invalid);
        }
        let checksum = file.len() - 8;
        file[checksum] ^= 1;
        refusal(&file, "gzip");
    }
}

#[test]
fn a_failing_reader_is_an_io_error_even_after_the_pattern() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let file = format!("o!{}", "\n".repeat(200_000));
    assert_eq!(Universe::read(file.as_bytes().chain(Broken)).unwrap_err().kind(), ErrorKind::Io);
}

#[test]
fn a_named_format_takes_the_place_of_detection() {
    let as_list = Universe::builder().format(Format::Life106).read("```\n0 1\n1 1\n```".as_bytes()).unwrap();
    assert_eq!(as_list.to_cell_set().unwrap(), [(0, 1), (1, 1)].into());
    assert_eq!(read("0 1\n1 1\n").format(), Some(Format::Csv));
    for format in FORMATS {
        for text in ["", "Hello there", "#C only a comment"] {
            assert!(Universe::builder().format(format).read(text.as_bytes()).is_err(), "{format}: {text}");
        }
    }
}
