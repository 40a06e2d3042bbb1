//! The files that are only read, dblife and MCell, and the small dialects of RLE and macrocell.

use proptest::prelude::*;
use sparselife::{CellSet, ErrorKind, Format, Rule};

use crate::{GLIDER, cells, read, refusal, shifted, written};

#[test]
fn dblife_is_told_from_plaintext_and_rle_by_its_counts_or_its_cursor() {
    for text in [
        "! a glider\n19k47h@!\n.O\n2.O\n3O\n",
        "@!\n.O\n..O\nOOO",
        ".O\n2.O\n3O",
        "!\n.o\n2.o\n3o\n",
        "!\n\n.*\n..*\n3*",
    ] {
        let universe = read(text);
        assert_eq!((universe.to_cell_set().unwrap(), universe.format()), (GLIDER.into(), None), "{text}");
    }
    assert_eq!(cells("!\n2O\n\n.\n100.O"), [(0, 0), (1, 0), (100, 3)].into());
    assert_eq!(cells("!\n3.130O"), (3..133).map(|x| (x, 0)).collect());
    assert_eq!(read("! Found in 1994\n2.O").comments(), ["Found in 1994"]);
}

#[test]
fn damaged_dblife_is_refused_with_its_line() {
    assert_eq!(refusal("2k@!\n2.O\n3O2\n", "count 2 has no cell").line(), Some(3));
    refusal("2k@!\n2.Q", "'Q'");
    refusal("2k@!\n0O", "count of 0");
    refusal("! nothing\n2k@!\n", "cut short");
    refusal("2k@!\n99999999999999999999999.O", "2^62");
    assert_eq!(refusal("2k@!\n999999999999999999O", "memory").kind(), ErrorKind::MemoryLimit);
    // A zero or a one among dots is a slip in a picture.
    refusal(".O.\n..0\nOOO", "'0'");
}

fn mcell(head: &str, cells: &str) -> String {
    format!("#MCell 4.20\n{head}\n#L {cells}\n")
}

#[test]
fn mcell_has_a_rule_a_board_and_comments() {
    let head = "#GAME Life\n#RULE 23/36\n#SPEED 20\n#BOARD 11x10\n#WRAP 1\n#CCOLORS 9\n#D A glider";
    let universe = read(mcell(head, ".A$2\n#L .A$3A"));
    assert_eq!(universe.rule().to_string(), "B36/S23:T11,10");
    assert_eq!(universe.comments(), ["A glider"]);
    assert_eq!(universe.to_cell_set().unwrap(), shifted(GLIDER, (-1, -1)));
    assert_eq!(read(mcell("#BOARD 9x9", "A")).rule().to_string(), "B3/S23:P9,9");
    assert_eq!(read(mcell("#GOLLY B2/S34H\n#RULE 23/3", "A")).rule().to_string(), "B2/S34H");
    assert_eq!(cells(mcell("", ".A$..A$3A")), GLIDER.into());
    assert_eq!(cells(mcell("", ".A$..A$3A").to_lowercase()), GLIDER.into());
    assert_eq!(cells("#MCell\n#L.A$..A\n#L$3A"), GLIDER.into());
}

#[test]
fn mcell_centres_the_live_cells_on_the_board() {
    for (board, drawn, left) in [(10, "A", 0), (10, "2A", -1), (9, "2A", 0), (9, "4.3A", -1), (3, "3A", -1)] {
        let bounds = read(mcell(&format!("#BOARD {board}x5"), drawn)).bounds().unwrap().unwrap();
        assert_eq!((bounds.left(), bounds.top()), (left, 0), "{drawn} on {board}");
    }
}

#[test]
fn mcell_that_is_not_two_state_life_is_refused_by_name() {
    refusal(mcell("#GAME Generations\n#RULE 345/2/4", "A"), "Generations");
    refusal(mcell("#GAME Weighted Life", "A"), "Weighted Life");
    refusal(mcell("", "AB"), "state 2");
    refusal(mcell("", "aA"), "'a'");
    refusal(mcell("#DIV #NOISE,act=1,cycl=1", "A"), "diversities");
    refusal(mcell("#BOARD 2x2", "3A"), "outside");
    refusal(mcell("#BOARD wide", "A"), "size of a board");
    refusal(mcell("#WRAP yes", "A"), "0 or 1");
    refusal(mcell("", "A\n2A"), "no keyword");
    refusal(mcell("", "A3"), "count 3");
    refusal("#MCell 4.20\n#GAME Life\n", "cut short");
}

#[test]
fn the_odd_states_of_a_super_rule_are_alive() {
    let text = "x = 26, y = 1, rule = B36/S23Super\nOABCDE.GHIJKLMNOPQRSTUVWXpA!";
    assert_eq!(cells(text), (1..26).step_by(2).chain([0]).map(|x| (x, 0)).collect());
    assert_eq!(read(text).rule().to_string(), "B36/S23");
    assert_eq!(cells("x = 4, y = 1, rule = LifeSuper\n2pA.pA!"), [(0, 0), (1, 0), (3, 0)].into());
    refusal("x = 1, y = 1, rule = LifeSuper\nBF!", "state 6");
    refusal("x = 1, y = 1, rule = LifeSuper\npB!", "state 26");
}

#[test]
fn a_padded_map_is_one_value_of_the_header() {
    let universe = read("x = 3, y = 3, rule = MAPaW3Qqg==:T9,9, h = 1\nbo$2bo$3o!");
    assert_eq!(*universe.rule(), "MAPaW3Qqg:T9,9".parse::<Rule>().unwrap());
    assert_eq!(read("rule = MAPaW3Qqg==\no!").rule().to_string(), "MAPaW3Qqg");
}

#[test]
fn a_line_of_prose_is_no_rule_but_a_mistyped_rule_is_no_prose() {
    let universe = read("#R Rake notes follow\nbo$2bo$3o!");
    assert_eq!((universe.rule(), universe.warnings().len()), (&Rule::LIFE, 1));
    assert_eq!(read("#R Day & Night\no!").rule().to_string(), "B3678/S34678");
    refusal("#R B39 / S23\no!", "not a count");
    refusal("#R Brian's Brain\no!", "more than two states");
}

#[test]
fn the_frames_of_a_timeline_are_no_sign_of_damage() {
    let text = "[M2]\n#FRAMES 2 0 2^0\n*$\n4 1 0 0 0\n#FRAME 0 2\n4 0 1 0 0\n#FRAME 1 3\n";
    let universe = read(text);
    assert_eq!((universe.to_cell_set().unwrap(), universe.warnings()), ([(0, -7)].into(), &[][..]));
    assert!(!written(&universe, Format::Rle).contains("FRAME"));
    assert!(universe.write_warnings(Format::Macrocell)[0].contains("timeline"));
}

#[cfg(feature = "gzip")]
#[test]
fn zeros_after_gzip_are_padding_and_anything_else_is_an_error() {
    let whole = [crate::gzip(b"bo$2b"), crate::gzip(b"o$3o!")].concat();
    assert!(read(&whole).warnings().is_empty());
    let padded = read([&whole[..], &[0; 100_000]].concat());
    assert_eq!(padded.to_cell_set().unwrap(), GLIDER.into());
    refusal([&whole[..], b"\0\0x = 1, y = 1\no!"].concat(), "gzip");
    refusal([&whole[..], &[0x1f]].concat(), "cut short");
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn counted_rows_give_the_cells_that_they_count(
        rows in prop::collection::vec(prop::collection::vec((1..150i64, any::<bool>()), 1..6), 1..6),
    ) {
        let (mut expected, mut lines) = (CellSet::new(), Vec::new());
        for (y, row) in (0..).zip(&rows) {
            let (mut x, mut line) = (0, String::new());
            for &(count, alive) in row {
                expected.extend((x..x + count).filter(|_| alive).map(|x| (x, y)));
                line += &format!("{count}{}", if alive { 'O' } else { '.' });
                x += count;
            }
            lines.push(line);
        }
        prop_assert_eq!(&cells(format!("1k@!\n{}", lines.join("\n"))), &expected);
        prop_assert_eq!(&cells(mcell("", &lines.join("$\n#L ").replace('O', "A"))), &expected);
    }
}
