//! Jobs that have gone wrong: each is an error that names the fault, and never gives cells.

use std::fmt::Debug;

use super::*;

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn blocks() -> Lines {
    split(&soup(20, 20, 1), 8).unwrap()
}

fn pieces() -> Lines {
    sorted(map(&blocks(), 4).unwrap())
}

#[test]
fn a_round_is_from_one_generation_to_the_side_of_a_block() {
    assert_refused(map(&blocks(), 9), "too large for a block size of 8");
    assert_refused(map(&blocks(), 0), "at least 1");
    assert_refused(split("o!", 0), "block size");
    assert_refused(split("o!", 65_537), "block size");
}

#[test]
fn map_and_reduce_must_agree_on_the_round() {
    assert_refused(reduce(&pieces(), 3), "`map` ran for 4 generations and `reduce` for 3");
    let blocks = blocks();
    let uneven = sorted([map(&blocks[..4], 4).unwrap(), map(&blocks[4..], 5).unwrap()].concat());
    assert_refused(reduce(&uneven, 4), "`map` ran for 5");
}

#[test]
fn a_filter_out_of_turn_names_the_one_that_is_due() {
    assert_refused(map(&pieces(), 4), "`reduce` it");
    assert_refused(reduce(&blocks(), 4), "`map` comes before");
    assert_refused(join(&pieces(), Format::Rle), "`reduce` comes before");
    assert_refused(join(&[], Format::Rle), "empty");
}

#[test]
fn mixed_jobs_are_refused_with_their_difference() {
    for (other, difference) in [
        (split(&soup(20, 20, 1).replace("B3/", "B36/"), 8), "rule"),
        (reduce(&pieces(), 4), "generation"),
        (split(&soup(20, 20, 1), 9), "block size"),
        (split(&soup(20, 20, 2), 8), "another pattern"),
    ] {
        assert_refused(map(&[blocks(), other.unwrap()].concat(), 4), difference);
    }
}

#[test]
fn jobs_that_start_alike_are_told_apart_in_the_end() {
    let (one, other) = (split("2o$2o20$3o!", 8).unwrap(), split("2o$2o40$3o!", 8).unwrap());
    assert_refused(join(&[one, other[1..].to_vec()].concat(), Format::Rle), "another job");
}

#[test]
fn unsorted_keys_are_refused() {
    assert_refused(reduce(&map(&blocks(), 4).unwrap(), 4), "not sorted");
    assert_refused(
        join(&blocks().into_iter().rev().collect::<Lines>(), Format::Rle),
        "line 2: the keys are not sorted",
    );
}

#[test]
fn any_record_that_comes_twice_is_refused() {
    let with = |records: &Lines, again: &String| sorted([&records[..], std::slice::from_ref(again)].concat());
    let (blocks, pieces) = (blocks(), pieces());
    for block in &blocks {
        assert_refused(join(&with(&blocks, block), Format::Rle), "duplicate");
        assert_refused(round(&with(&blocks, block), 4, 2), "duplicate");
    }
    for piece in &pieces {
        assert_refused(reduce(&with(&pieces, piece), 4), "duplicate");
    }
}

#[test]
fn any_record_that_goes_missing_is_noticed_rounds_later() {
    let pieces = pieces();
    for lost in 0..pieces.len() {
        let blocks = reduce(&[&pieces[..lost], &pieces[lost + 1..]].concat(), 4).unwrap();
        assert_refused(join(&round(&blocks, 2, 2).unwrap(), Format::Rle), "missing");
    }
}

#[test]
fn any_changed_byte_and_any_cut_is_refused_with_its_line() {
    let blocks = blocks();
    let record = blocks[1].trim_end();
    for at in 0..record.len() {
        let other = if &record[at..=at] == "1" { "2" } else { "1" };
        for damaged in
            [format!("{}{other}{}\n", &record[..at], &record[at + 1..]), format!("{}\n", &record[..at])]
        {
            assert_eq!(map(&[blocks[0].clone(), damaged], 4).unwrap_err().line(), Some(2), "byte {at}");
        }
    }
}

#[test]
fn a_later_version_of_the_format_is_named() {
    let error = map(&[blocks()[0].replace("\tsl1 ", "\tsl2 ")], 4).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().contains("sl2"));
}

#[test]
fn windows_line_ends_are_no_damage() {
    let crlf: Lines = blocks().iter().map(|record| record.replace('\n', "\r\n")).collect();
    assert_eq!(join(&crlf, Format::Rle).unwrap(), soup(20, 20, 1));
}
