//! Many patterns in one file or pipe, and lines that have a label beside their pattern.

use std::io::{self, Read};

use sparselife::{ErrorKind, PatternEntries, PatternEntry, Universe};

use crate::{FORMATS, GLIDER, cells, read, refusal, samples, written};

fn entries(file: impl AsRef<[u8]>) -> Vec<PatternEntry> {
    PatternEntries::new(file.as_ref()).unwrap().map(Result::unwrap).collect()
}

/// Each entry's line and label, and its population and rule or the line of its error.
fn summary(file: &str) -> Vec<String> {
    let outcome = |entry: &PatternEntry| match entry.read() {
        Ok(universe) => format!("{} {}", universe.population(), universe.rule()),
        Err(error) => format!("error on {}", error.line().unwrap()),
    };
    let line = |entry: &PatternEntry| {
        format!("{} [{}] {}", entry.line(), entry.label().unwrap_or(""), outcome(entry))
    };
    entries(file).iter().map(line).collect()
}

#[test]
fn each_line_gives_its_pattern_or_its_error() {
    let file = "# A list\n\
                bo$2bo$3o!\n\
                \n\
                3o! a blinker\n\
                17\t2o$2o!\n\
                no pattern here\n\
                nor here\n\
                slip bo$2qo$3o!\n\
                \"xq4_153\",\"12\"\n\
                xs4_33/b36s23:T10,20 block\n\
                5, B2-a/S12, 1, -1, 4, bo$2bo$3o!\n\
                xs4_33 3o$o!\n\
                [[0,1,0],[1,1,0]]\n\
                \u{1b}[1m o$2o!";
    assert_eq!(
        summary(file),
        [
            "2 [] 5 B3/S23",
            "4 [a blinker] 3 B3/S23",
            "5 [17] 4 B3/S23",
            "6 [] error on 6",
            "7 [] error on 7",
            "8 [slip] error on 8",
            "9 [12] 5 B3/S23",
            "10 [block] 4 B36/S23:T10,20",
            "11 [5, B2-a/S12, 1, -1, 4] 5 B2-a/S12",
            "12 [xs4_33] 4 B3/S23",
            "13 [] 3 B3/S23:P3,2",
            "14 [\u{fffd}[1m] error on 14",
        ]
    );
    assert!(entries("\n# nothing\n").is_empty());
}

#[test]
fn whole_files_follow_one_another() {
    let file = "#N First\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n\
                x = 3, y = 2\n3o$\n\
                #N Third\n#r B2/S\nx = 0, y = 0\n!\n\
                stray\n\
                [code]x = 2, y = 1\nrule = B3/S2\n2o![/code]\n\
                ```\n!Name: Fifth\n.O\n\nOO\n```\n\
                #Life 1.06\n0 0\n";
    assert_eq!(
        summary(file),
        [
            "2 [First] 5 B36/S23",
            "5 [] error on 7",
            "9 [Third] 0 B2/S",
            "11 [] error on 11",
            "12 [] 2 B3/S2",
            "16 [Fifth] 3 B3/S23",
            "21 [] 1 B3/S23",
        ]
    );
    assert!(entries(file)[1].read().unwrap_err().to_string().contains("cut short"));
}

#[test]
fn a_file_of_one_pattern_is_one_entry() {
    let facts = |universe: Universe| (universe.to_cell_set().unwrap(), universe.rule().clone());
    let saved = FORMATS.map(|format| written(&samples::saved_universe(), format).into_bytes());
    let brought = samples::brought().into_iter().filter(|(_, file)| Universe::read(&file[..]).is_ok());
    // What follows the `!` of an RLE is read as further patterns.
    let brought = brought.filter(|(row, _)| !row[0].contains("-after"));
    for file in brought.map(|(_, file)| file).chain(saved) {
        let found: Vec<_> = entries(&file).iter().map(|entry| entry.read().map(facts).ok()).collect();
        assert_eq!(found, [Some(facts(read(&file)))], "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn a_pattern_comes_before_the_pipe_is_read_again_and_a_failure_ends_the_list() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::ConnectionReset.into())
        }
    }
    let entries = PatternEntries::new(b"3o!\n".chain(&b"x = 1, y = 1\no!\n"[..]).chain(Broken)).unwrap();
    let lines = std::thread::spawn(|| {
        entries.map(|entry| entry.map(|entry| entry.line()).map_err(|error| error.kind())).collect::<Vec<_>>()
    });
    assert_eq!(lines.join().unwrap(), [Ok(1), Ok(2), Err(ErrorKind::Io)]);
    let mut endless = PatternEntries::new(io::repeat(b'o')).unwrap();
    assert_eq!(endless.next().unwrap().unwrap_err().kind(), ErrorKind::TooLarge);
    assert!(endless.next().is_none());
}

#[test]
fn lines_are_counted_through_a_long_file() {
    let found = entries("#C é\r\nglider bo$2bo$3o!\r\n".repeat(10_000));
    assert!(found.iter().map(PatternEntry::line).eq((1..=10_000).map(|n| 2 * n)));
    assert!(found.iter().all(|entry| entry.read().unwrap().name() == Some("glider")));
}

#[test]
fn one_labelled_line_is_read_like_any_file() {
    for line in [
        "glider: bo$2bo$3o!",
        "12\tbo$2bo$3o!",
        "bo$ 2bo$ 3o!",
        "b o$2bo$3o!",
        "5, B3/S23, 1, 1, 4, bo$2bo$3o!",
    ] {
        assert_eq!(cells(line), GLIDER.into(), "{line}");
    }
    for file in
        ["5.0;B36/S23;1;1;4;bo$2bo$3o!", "Ships,,\n\"5\",\"B36/S23\",\"1\",\"1\",\"4\",\"bo$2bo$3o!\""]
    {
        assert_eq!((read(file).rule().to_string(), cells(file)), ("B36/S23".into(), GLIDER.into()));
    }
    assert_eq!(cells("Title\n20bo20bo\n2o$3o!").len(), 7);
    assert_eq!(read("xs4_33 block").name(), Some("block"));
    assert_eq!(cells("Not xs4_33, but:\nx = 3, y = 3\nbo$2bo$3o!"), GLIDER.into());
    assert!(read("one 3o!\ntwo 2o$2o!").warnings()[0].contains("second pattern"));
    refusal("12 bo$2bo$3o!", "a label or a count");
    assert_eq!(summary("12 bo$2bo$3o!"), ["1 [12] 5 B3/S23"]);
    refusal("I said boo!", "format");
    refusal("echo $bob", "format");
}

#[test]
fn words_between_lists_are_an_error_of_their_own() {
    let found = entries("[[1,1],[1,1]]\nglider\n[[1,1],[1,1]]\nGeneration 1:\n[[1,1],[1,1]]\n");
    let outcomes: Vec<_> = found.iter().map(|entry| (entry.line(), entry.read().is_ok())).collect();
    assert_eq!(outcomes, [(1, true), (2, false), (3, true), (4, true)]);
}

#[test]
fn a_first_row_with_something_after_it_is_no_title() {
    for file in [&b".O.  <- top\n..O\nOOO\n"[..], b".O.\xa0\n..O\nOOO\n"] {
        assert_eq!(sparselife::Universe::read(file).unwrap_err().line(), Some(1));
    }
}
