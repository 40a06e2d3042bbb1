//! What is lost in reading or saving is said, with the way out.

use sparselife::{Edges, Format, Rule, Universe};

use crate::{read, refusal};

#[track_caller]
fn assert_one(warnings: &[String], words: &[&str]) {
    assert!(warnings.len() == 1 && words.iter().all(|word| warnings[0].contains(word)), "{warnings:?}");
}

#[test]
fn a_file_that_golly_would_misread_names_a_better_format() {
    let at = |cell| Universe::builder().build_from([(0, 0), cell]).unwrap();
    for format in [Format::Rle, Format::Life105, Format::Life106] {
        assert!(at((1_000_000_000, -1_000_000_000)).write_warnings(format).is_empty());
        assert_one(&at((5, -1_000_000_001)).write_warnings(format), &["Golly", "macrocell"]);
    }
    assert!(at((5, -1_000_000_001)).write_warnings(Format::Macrocell).is_empty());
    assert!(at((19_999, 0)).write_warnings(Format::Plaintext).is_empty());
    assert_one(&at((20_000, 0)).write_warnings(Format::Plaintext), &["Golly", "RLE"]);
}

#[test]
fn marks_are_missed_only_when_there_were_some_and_only_on_saving() {
    let long = "A.".repeat(100);
    for (rule, cells) in [("LifeHistory", format!("{long}B{long}")), ("LifeSuper", "pA".into())] {
        let universe = read(format!("x = 1, y = 1, rule = {rule}\n{cells}!"));
        assert!(universe.warnings().is_empty());
        assert_one(&universe.write_warnings(Format::Rle), &["marks", "original"]);
    }
    assert_one(&read("[M2]\n#R LifeHistory\n1 0 3 0 0\n").write_warnings(Format::Rle), &["marks"]);
    assert!(read(format!("rule = LifeHistory\n{long}!")).write_warnings(Format::Rle).is_empty());
}

#[test]
fn a_second_pattern_after_the_first_is_pointed_out() {
    assert_one(read("3o!\n\n#N Block\nx = 2, y = 2\n2o$2o!").warnings(), &["line 4", "file of its own"]);
    assert_one(read("3o! 2o$2o!").warnings(), &["line 1", "second pattern"]);
    assert!(read("3o!\nFound by Bob, at $5 a cell!\n#C x = 3").warnings().is_empty());
}

#[test]
fn cells_that_a_script_would_paste_are_pointed_out() {
    assert_one(read("#C [[ ZOOM 4\n#C PASTE 3o! 9 9 ]]\n3o!").warnings(), &["PASTE", "left out"]);
    assert!(read("#C [[ ZOOM 4 ]] Copy and PASTE it.\n3o!").warnings().is_empty());
}

#[test]
fn a_key_that_rle_does_not_have_is_pointed_out_unless_it_may_be_the_rule() {
    assert_one(read("x = 3, y = 1, h = 4\n3o!").warnings(), &["\"h\""]);
    refusal("x = 3, y = 1, ruel = B36/S23\n3o!", "ruel");
}

#[test]
fn an_empty_column_and_a_first_row_that_may_be_a_header_are_pointed_out() {
    for padded in ["1,1,\n1,0,\n", "1\t1\t\n1\t0\t\n", ",1,1\n,1,0\n"] {
        assert_one(read(padded).warnings(), &["empty column"]);
    }
    assert_one(read("0,1\n1,1\n1,0\n").warnings(), &["line 1", "header=False"]);
    for sure in ["1,0\n0,1\n", "0,1,0\n0,1,0\n", "a,b\n0,1\n1,1\n", "01\n11\n", "1 1 \n1 0 \n"] {
        assert!(read(sure).warnings().is_empty(), "{sure}");
    }
}

#[test]
fn edges_apply_wherever_there_is_a_grid_or_a_size() {
    let wrapping = || Universe::builder().edges(Edges::Wrap);
    let walled: Rule = "B36/S23:P9,8".parse().unwrap();
    for (universe, rule) in [
        (wrapping().rule(walled.clone()).build_from([(0, 0)]), "B36/S23:T9,8"),
        (wrapping().rule(walled).soup(5, 4, 0.5, 1), "B36/S23:T9,8"),
        (wrapping().soup(5, 4, 0.5, 1), "B3/S23:T5,4"),
        (wrapping().build_from([(0, 0)]), "B3/S23"),
    ] {
        assert_eq!(universe.unwrap().rule().to_string(), rule);
    }
}

#[test]
fn a_twisted_grid_is_kept_or_named_as_lost() {
    let universe = read("x = 1, y = 1, rule = B3/S23:K4*,3\no!");
    assert!(universe.losses(Format::Life105).is_empty());
    assert_eq!(universe.losses(Format::Json), ["the grid :K4*,3"]);
}
