//! The MapReduce filters, with a sort in between, against a universe that runs the whole board.

mod faults;

use std::io::Cursor;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use sparselife::{Edges, Engine, ErrorKind, Format, Result, Rule, Universe, mapreduce};

/// The records of a stage, each with its line end.
type Lines = Vec<String>;

fn lines(filter: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<Lines> {
    let mut output = Vec::new();
    filter(&mut output)?;
    Ok(String::from_utf8(output).unwrap().split_inclusive('\n').map(Into::into).collect())
}

fn split(pattern: &str, block: u32) -> Result<Lines> {
    lines(|output| mapreduce::split(pattern.as_bytes(), output, block, Universe::builder()).map(drop))
}

fn map(blocks: &[String], generations: u32) -> Result<Lines> {
    lines(|output| mapreduce::map(blocks.concat().as_bytes(), output, generations))
}

fn reduce(pieces: &[String], generations: u32) -> Result<Lines> {
    lines(|output| mapreduce::reduce(pieces.concat().as_bytes(), output, generations, Universe::builder()))
}

fn join(blocks: &[String], format: Format) -> Result<String> {
    lines(|output| {
        mapreduce::join(Cursor::new(blocks.concat()), output, format, Universe::builder()).map(drop)
    })
    .map(|lines| lines.concat())
}

fn sorted(mut records: Lines) -> Lines {
    records.sort();
    records
}

fn key(record: &str) -> &str {
    record.split_once('\t').unwrap().0
}

/// A round as a cluster runs it: two mappers, a sort by key alone, and some reducers, which may get nothing.
fn round(blocks: &[String], generations: u32, reducers: usize) -> Result<Lines> {
    let (some, others) = blocks.split_at(blocks.len() / 2);
    let mut pieces = [map(others, generations)?, map(some, generations)?].concat();
    pieces.sort_by(|a, b| key(a).cmp(key(b)));
    let mut next = Vec::new();
    for reducer in 0..reducers {
        let is_own =
            |piece: &&String| key(piece).bytes().map(usize::from).sum::<usize>() % reducers == reducer;
        next.extend(reduce(&pieces.iter().filter(is_own).cloned().collect::<Lines>(), generations)?);
    }
    Ok(sorted(next))
}

fn text(universe: &Universe, format: Format) -> String {
    lines(|output| universe.write(output, format)).unwrap().concat()
}

fn soup(width: u64, height: u64, seed: u64) -> String {
    text(&Universe::builder().soup(width, height, 0.4, seed).unwrap(), Format::Rle)
}

/// Asserts that rounds of these lengths give the very file that one run gives.
fn assert_agrees(pattern: &str, block: u32, rounds: &[u32], reducers: usize) {
    let mut blocks = split(pattern, block).unwrap();
    let mut universe: Universe = pattern.parse().unwrap();
    for &generations in rounds {
        blocks = round(&blocks, generations, reducers).unwrap();
        universe.advance(generations.into()).unwrap();
    }
    assert_eq!(join(&blocks, Format::Rle).unwrap(), text(&universe, Format::Rle));
}

/// Those with B1 and B2 spread at the speed of light, and so need every cell of the halo.
const RULES: &[&str] = &[
    "B3/S23",
    "B36/S23",
    "B2/S",
    "B1357/S1357",
    "B2-a/S12",
    "B3/S2-i34q",
    "B2/S34H",
    "B13/S01V",
    "W30",
    "MAPaW3Qqg",
    "B026/S1",
    "B013/S2-a48",
];

proptest! {
    #![proptest_config(Config {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn rounds_agree_with_one_run_on_every_kind_of_board(
        rule in prop::sample::select(RULES),
        edges in prop::sample::select(&[Edges::Open, Edges::Dead, Edges::Wrap][..]),
        (block, blocks) in (prop_oneof![1..12u32, 60..70u32], (0.0..3.2, 0.0..3.2)),
        unbounded in (prop::bool::weighted(0.15), prop::bool::weighted(0.15)),
        rounds in prop::collection::vec(0..12u32, 0..3),
        (reducers, seed) in (1..4usize, any::<u64>()),
    ) {
        let side = |blocks: f64| (blocks * f64::from(block)) as u64 + 1;
        let (width, height) = (side(blocks.0), side(blocks.1));
        let grid = (if unbounded.0 { 0 } else { width }, if unbounded.1 { 0 } else { height });
        let rule = rule.parse::<Rule>().unwrap().with_grid(grid.0, grid.1, edges).unwrap();
        let start = Universe::builder().rule(rule).soup(width, height, 0.4, seed).unwrap();
        let rounds: Vec<u32> = rounds.iter().map(|draw| draw % block + 1).collect();
        assert_agrees(&text(&start, Format::Rle), block, &rounds, reducers);
    }
}

#[test]
fn a_twisted_grid_is_refused_by_name() {
    for (grid, name) in
        [("T9+1,9", "shifted torus"), ("K9*,9", "Klein"), ("C9,9", "cross-"), ("S9", "sphere")]
    {
        let error = split(&format!("x = 1, y = 1, rule = B3/S23:{grid}\no!"), 4).unwrap_err();
        assert!(error.kind() == ErrorKind::Unsupported && error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_halo_reaches_across_a_last_block_that_is_narrower_than_it() {
    for (side, edges) in [(9, Edges::Wrap), (17, Edges::Wrap), (17, Edges::Dead), (66, Edges::Wrap)] {
        let rule = "B1357/S1357".parse::<Rule>().unwrap().with_grid(side, side, edges).unwrap();
        let start = Universe::builder().rule(rule).soup(side, side, 0.5, side).unwrap();
        assert_agrees(&text(&start, Format::Rle), 8, &[7, 8], 2);
    }
}

#[test]
fn a_halo_may_be_deeper_than_a_square_of_a_record() {
    assert_agrees(&soup(150, 20, 1), 100, &[100], 1);
}

#[test]
fn only_occupied_blocks_are_written_however_far_apart() {
    let far = "#CXRLE Pos=-4000000000000,-900000000 Gen=7\n3o1800000000$9000000000000b3o!";
    assert_eq!(split(far, 64).unwrap().len(), 2);
    assert_agrees(far, 64, &[3], 2);
    assert_agrees("x = 3, y = 3, rule = B3/S23:T2000000001,2000000001\nbo$2bo$3o!", 65_536, &[40], 1);
}

#[test]
fn a_pattern_without_cells_keeps_its_rule_and_generation() {
    assert_agrees("x = 0, y = 0, rule = B36/S23:T9,9\n!", 4, &[4, 4], 2);
    assert_agrees("x = 9, y = 1, rule = B36/S23\no7bo!", 4, &[4, 4], 2);
}

#[test]
fn the_end_of_i64_is_an_error_only_once_a_cell_passes_it() {
    for corner in [i64::MAX - 4, i64::MIN + 2] {
        let glider = if corner > 0 { "bo$2bo$3o!" } else { "3o$o$bo!" };
        let pattern = format!("#CXRLE Pos={corner},{corner}\n{glider}");
        assert_agrees(&pattern, 30, &[2], 1);
        assert_eq!(round(&split(&pattern, 30).unwrap(), 30, 1).unwrap_err().kind(), ErrorKind::OutOfRange);
    }
}

#[test]
fn every_format_goes_in_and_comes_out() {
    let board = Universe::builder().rule("B3/S23:P150,90".parse().unwrap()).soup(150, 90, 0.3, 5).unwrap();
    for format in ["rle", "macrocell", "plaintext", "life105", "life106", "json", "csv"] {
        let file = text(&board, format.parse().unwrap());
        assert_eq!(join(&split(&file, 37).unwrap(), format.parse().unwrap()).unwrap(), file, "{format}");
    }
}

#[test]
fn records_do_not_depend_on_the_engine() {
    let pieces = sorted(map(&split(&soup(100, 100, 2), 70).unwrap(), 9).unwrap()).concat();
    let on = |engine| {
        lines(|output| mapreduce::reduce(pieces.as_bytes(), output, 9, Universe::builder().engine(engine)))
            .unwrap()
    };
    assert_eq!(on(Engine::Sparse), on(Engine::Tiled));
    assert_eq!(on(Engine::Sparse), on(Engine::HashLife));
}

#[test]
fn split_and_join_hold_one_row_of_blocks_however_tall_the_board() {
    let tall = format!("x = 1, y = 640000\n{}o!", "o64$".repeat(9999));
    let small = || Universe::builder().memory_limit(16 << 10);
    let blocks = lines(|output| mapreduce::split(tall.as_bytes(), output, 128, small()).map(drop)).unwrap();
    let joined =
        lines(|output| mapreduce::join(Cursor::new(blocks.concat()), output, Format::Rle, small()).map(drop));
    assert_eq!(joined.unwrap().concat(), text(&tall.parse().unwrap(), Format::Rle));

    let wide = mapreduce::split("1000000000000o!".as_bytes(), Vec::new(), 128, small());
    assert_eq!(wide.unwrap_err().kind(), ErrorKind::MemoryLimit);
}

/// The samples were saved by version 0.1.0, and must stay as they are.
#[test]
fn saved_records_can_still_be_read() {
    let start = "#CXRLE Pos=-2,-1 Gen=5\nx = 3, y = 3, rule = B36/S23:T10,9\nbo$2bo$3o!\n";
    let later = "#CXRLE Pos=-1,0 Gen=9\nx = 3, y = 3, rule = B36/S23:T10,9\nbo$2bo$3o!\n";
    let saved = |text: &str| text.split_inclusive('\n').map(Into::into).collect::<Lines>();
    assert_eq!(join(&saved(include_str!("samples/blocks.txt")), Format::Rle).unwrap(), start);
    assert_eq!(
        join(&reduce(&saved(include_str!("samples/pieces.txt")), 4).unwrap(), Format::Rle).unwrap(),
        later
    );
}
