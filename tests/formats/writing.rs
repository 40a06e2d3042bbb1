//! Round trips through every format, and what a format refuses or loses.

use std::io;

use proptest::prelude::*;
use sparselife::{CellSet, Count, Engine, ErrorKind, Format, Universe};

use crate::{FORMATS, GLIDER, cells, read, samples::saved_universe, shifted, written};

/// A few patches, each sparse, dense or solid.
fn patches() -> impl Strategy<Value = CellSet> {
    let patch = (-90..90i64, -70..70i64, 1..100i64, prop::collection::vec(0..8u8, 0..400), 1..9u8);
    prop::collection::vec(patch, 0..4).prop_map(|patches| {
        let cells = patches.into_iter().flat_map(|(left, top, width, dice, density)| {
            (0..)
                .zip(dice)
                .filter(move |&(_, die)| die < density)
                .map(move |(i, _)| (left + i % width, top + i / width))
        });
        cells.collect()
    })
}

fn facts(universe: &Universe) -> (CellSet, String, Count) {
    (universe.to_cell_set().unwrap(), universe.rule().to_string(), universe.generation())
}

fn at_origin(cells: CellSet) -> CellSet {
    let corner = cells.bounds().map_or((0, 0), |area| (-area.left(), -area.top()));
    shifted(cells, corner)
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn a_round_trip_loses_exactly_what_was_announced(
        cells in patches(),
        rule in "(B3/S23|B36/S23|B2-a/S12|B/S)(|:P400,999|:T401,998|:T0,1000)",
        generation in prop_oneof![Just(0), any::<u64>()],
    ) {
        prop_assume!(!cells.is_empty());
        let mut universe = Universe::builder().rule(rule.parse().unwrap()).build_from(&cells).unwrap();
        universe.set_generation(&generation.into()).unwrap();
        for format in FORMATS {
            let back = read(written(&universe, format));
            // A narrow table may start with what looks like a header.
            let doubts = back.warnings().iter().filter(|warning| !warning.contains("header=False"));
            prop_assert_eq!((back.format(), doubts.count()), (Some(format), 0));
            prop_assert_eq!(at_origin(back.to_cell_set().unwrap()), at_origin(cells.clone()), "{}", format);
            prop_assert_eq!(facts(&back) == facts(&universe), universe.losses(format).is_empty(), "{}", format);
            let has_moved = back.to_cell_set().unwrap() != cells;
            let announced = universe.losses(format).iter().any(|loss| loss.contains("position"));
            prop_assert!(announced || !has_moved || matches!(format, Format::Json | Format::Csv), "{}", format);
        }
    }

    #[test]
    fn no_byte_depends_on_the_engine(cells in patches(), far in prop_oneof![Just(0), -1i64 << 40..1 << 40]) {
        let cells = shifted(cells, (far, -far / 3));
        let universes = [Engine::Sparse, Engine::Tiled, Engine::HashLife]
            .map(|engine| Universe::builder().engine(engine).build_from(&cells).unwrap());
        for format in FORMATS {
            let files = universes.each_ref().map(|universe| written(universe, format));
            prop_assert!(files[0] == files[1] && files[0] == files[2], "{}", format);
        }
        let longest = |format| written(&universes[0], format).lines().skip(2).map(str::len).max();
        prop_assert!(longest(Format::Rle) <= Some(70) && longest(Format::Life105) <= Some(80));
    }

    #[test]
    fn notes_stay_notes_whatever_they_hold(
        notes in prop::collection::vec(
            "(\\PC|[\\x00-\\x20\u{85}\u{2028}]|\n3o!|\r#R 2/2|x = 1, y = 1|XRLE Pos=5,5|Name: |```|\\[/?code\\]|\n\\*\\*){0,8}",
            2..5,
        ),
    ) {
        let mut universe = Universe::from(CellSet::from(GLIDER));
        universe.set_name(&notes[0]);
        universe.set_author(&notes[1]);
        universe.set_comments(&notes[2..]);
        for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life105] {
            let file = written(&universe, format);
            let back = read(&file);
            prop_assert!(!file.contains(|c: char| c.is_control() && c != '\n'));
            prop_assert_eq!(facts(&back), facts(&universe));
            prop_assert_eq!((back.name(), back.author()), (universe.name(), universe.author()));
            prop_assert_eq!(back.comments(), universe.comments());
        }
    }

    #[test]
    fn a_cell_set_survives_its_display(cells in patches()) {
        prop_assert_eq!(&format!("{cells:#}").parse::<CellSet>().unwrap(), &cells);
        prop_assert_eq!(at_origin(cells.to_string().parse().unwrap()), at_origin(cells));
    }
}

#[test]
fn a_long_comment_is_split_over_lines() {
    let mut universe = Universe::new();
    universe.set_comments(["é".repeat(5000)]);
    let file = written(&universe, Format::Rle);
    assert!(file.lines().all(|line| line.len() < 4010));
    assert_eq!(read(file).comments().concat(), "é".repeat(5000));
}

#[test]
fn no_cells_is_a_file_in_every_format() {
    assert_eq!(
        written(&Universe::new(), Format::Rle),
        "#CXRLE Pos=0,0 Gen=0\nx = 0, y = 0, rule = B3/S23\n!\n"
    );
    for format in FORMATS {
        assert!(cells(written(&Universe::new(), format)).is_empty());
    }
}

#[test]
fn a_macrocell_root_is_as_small_as_the_format_allows() {
    let file = written(&Universe::from(CellSet::from([(0, 0)])), Format::Macrocell);
    assert_eq!(file, "[M2] (sparselife)\n#R B3/S23\n$$$$$$$*$\n4 0 1 0 0\n");
    for (cell, level) in [((7, 8), "4 "), ((-8, -8), "5 "), ((16, 0), "6 "), ((0, 33), "7 ")] {
        let file = written(&Universe::from(CellSet::from([cell])), Format::Macrocell);
        assert!(file.lines().last().unwrap().starts_with(level), "{file}");
    }
}

#[test]
fn the_corners_of_i64_are_written_and_read() {
    let (min, max) = (i64::MIN, i64::MAX);
    let corners = CellSet::from([(min, min), (max, min), (max - 1, max), (max, max), (min, max)]);
    for format in [Format::Rle, Format::Macrocell, Format::Life105, Format::Life106] {
        assert_eq!(cells(written(&Universe::from(corners.clone()), format)), corners, "{format}");
    }
}

#[test]
fn cost_follows_the_cells_and_not_the_box() {
    for file in [
        "#CXRLE Pos=0,0 Gen=0\nx = 3, y = 900000001, rule = B3/S23\n3o900000000$3o!\n",
        "#CXRLE Pos=-1,-1 Gen=0\nx = 3, y = 3, rule = B3/S23:T2000000000,2000000000\nbo$2bo$3o!\n",
    ] {
        assert_eq!(written(&read(file), Format::Rle), file);
        assert_eq!(written(&read(written(&read(file), Format::Macrocell)), Format::Rle), file);
        assert_eq!(read(file).write(io::sink(), Format::Json).unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

/// A root of this level that has a block in each of its 8×8 squares.
fn field_of_blocks(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2] (sparselife)\n#R B3/S23\n**$**$\n{}", nodes.collect::<String>())
}

#[test]
fn macrocell_never_lists_the_cells_and_other_formats_point_to_it() {
    for level in [30, 2048] {
        let universe = read(field_of_blocks(level));
        assert_eq!(written(&universe, Format::Macrocell), field_of_blocks(level));
        for format in FORMATS.into_iter().filter(|&format| format != Format::Macrocell) {
            let mut file = Vec::new();
            let error = universe.write(&mut file, format).unwrap_err();
            assert!(error.to_string().contains("macrocell") && file.is_empty(), "{format}: {error}");
        }
    }
}

#[test]
fn losses_are_named() {
    let universe = saved_universe();
    let (rule, generation) = ("the rule B36/S23", "the generation 1180591620717411303424");
    assert_eq!(
        universe.losses(Format::Plaintext),
        ["the position (-3, -2)", rule, "the grid :P7,5", generation]
    );
    assert_eq!(universe.losses(Format::Json), [rule, generation, "the name and comments"]);
}

#[test]
fn a_full_output_is_an_error_in_every_format() {
    for format in FORMATS {
        assert_eq!(saved_universe().write(&mut [0; 20][..], format).unwrap_err().kind(), ErrorKind::Io);
    }
}

#[test]
fn formats_parse_from_their_names_and_extensions() {
    for format in FORMATS {
        assert_eq!(format.to_string().parse::<Format>().unwrap(), format);
    }
    assert_eq!(
        ["MC", "cells", "png"].map(Format::from_extension),
        [Some(Format::Macrocell), Some(Format::Plaintext), None]
    );
    assert!("xml".parse::<Format>().unwrap_err().to_string().contains("rle, macrocell"));
}

/// A band of these rows takes more memory than the limit leaves, so it is written in several passes.
#[test]
fn a_wide_pattern_is_written_alike_under_any_memory_limit() {
    let cells = || (0..400_000).map(|n: i64| (n / 100 * 70 + n * n % 61, n % 100 - 40));
    for engine in [sparselife::Engine::Tiled, sparselife::Engine::HashLife] {
        let mut universe = Universe::builder().engine(engine).build_from(cells()).unwrap();
        universe.set_memory_limit(universe.memory() + (2 << 20)).unwrap();
        for format in [Format::Rle, Format::Life105] {
            assert!(crate::cells(written(&universe, format)) == cells().collect(), "{engine} {format}");
        }
    }
}
