//! The memory, the threads and the time of the real process of `sparselife analyze`.

use std::{
    fs,
    process::{Command, Stdio},
    time::Duration,
};

use serde_json::Value;
use sparselife::{CellSet, Format, Universe};

use crate::{BLOCK, GOSPER_GUN, R_PENTOMINO, limits::status_of};

const MIB: u64 = 1 << 20;
const CORES: u64 = 4;

struct Outcome {
    status: i32,
    verdicts: Vec<Value>,
    peak_bytes: u64,
    most_threads: u64,
}

/// The cells of an RLE, with its top left at `(x, y)`.
fn at(rle: &str, x: i64, y: i64) -> CellSet {
    rle.parse::<CellSet>().unwrap().translated(x, y).unwrap()
}

/// Analyzes `copies` of `board`, and watches the process until it ends.
///
/// Without `--threads` it takes the machine to have [`CORES`] cores.
fn analyze(board: &Universe, copies: usize, flags: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let (pattern, results) = (folder.path().join("pattern"), folder.path().join("results"));
    let format = if board.generation() == 0 { Format::Rle } else { Format::Macrocell };
    board.write(fs::File::create(&pattern).unwrap(), format).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_sparselife"))
        .args(["analyze", "--json"])
        .args(vec![&pattern; copies])
        .args(flags.split_whitespace())
        .env("RAYON_NUM_THREADS", CORES.to_string())
        .stdout(fs::File::create(&results).unwrap())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut peak_bytes, mut most_threads) = (0, 0);
    let status = loop {
        let field = status_of(&child);
        peak_bytes = peak_bytes.max(field("VmHWM:") * 1024);
        most_threads = most_threads.max(field("Threads:"));
        match child.try_wait().unwrap() {
            Some(status) => break status.code().unwrap(),
            None => std::thread::sleep(Duration::from_millis(1)),
        }
    };
    let lines = fs::read_to_string(results).unwrap();
    let verdicts = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    Outcome { status, verdicts, peak_bytes, most_threads }
}

fn assert_within(outcome: &Outcome, mebibytes: u64) {
    let allowed = mebibytes * MIB * 5 / 4 + 16 * MIB;
    assert!((MIB..=allowed).contains(&outcome.peak_bytes), "{} MiB", outcome.peak_bytes / MIB);
}

/// `side` by `side` blocks, each in a tile of its own.
fn blocks(side: i64) -> CellSet {
    let block = at(BLOCK, 0, 0);
    (0..side * side).flat_map(|n| block.translated(n % side * 56 + 9, n / side * 56 + 9).unwrap()).collect()
}

#[test]
fn a_board_that_nearly_fills_the_memory_gets_its_answer_within_it() {
    let outcome = analyze(&blocks(170).into(), 1, "--memory 36M");
    assert_eq!(outcome.verdicts[0]["census"]["xs4_33"], 28_900);
    assert_within(&outcome, 36);

    let outcome = analyze(&(blocks(170) | at("4o!", -30, -30)).into(), 1, "--memory 36M");
    assert_eq!(outcome.verdicts[0]["lifespan"], 2);
    assert_within(&outcome, 36);
}

#[test]
fn a_dozen_large_boards_share_the_memory() {
    let outcome = analyze(&blocks(170).into(), 12, "--memory 128M");
    assert_eq!((outcome.status, outcome.verdicts.len()), (0, 12));
    assert!(outcome.most_threads > CORES, "{}", outcome.most_threads);
    assert_within(&outcome, 128);
}

#[test]
fn explosions_stop_within_the_memory() {
    let outcome =
        analyze(&at(R_PENTOMINO, 0, 0).into(), 2, "--rule B12/S1 --limit 1e9 --memory 4M --threads 2");
    assert_eq!((outcome.status, outcome.verdicts.len()), (3, 0));
    assert_within(&outcome, 4);
}

#[test]
fn no_more_threads_work_than_were_asked_for() {
    // One more thread only waits for signals.
    let cores = std::thread::available_parallelism().unwrap().get() as u64;
    for threads in [1, cores.min(3)] {
        let outcome = analyze(&blocks(60).into(), 6, &format!("--threads {threads}"));
        assert!((threads..=threads + 1).contains(&outcome.most_threads), "{}", outcome.most_threads);
    }
}

#[test]
fn at_the_time_limit_what_was_learned_is_printed() {
    let mut gun = Universe::from(at(GOSPER_GUN, 0, 0));
    gun.advance(300_000_000).unwrap();
    let outcome = analyze(&gun, 1, "--time-limit 500ms");
    assert_eq!(outcome.status, 3);
    let verdict = &outcome.verdicts[0];
    assert!(verdict["kind"] == "undecided" && verdict["stopped"] == true && verdict["trend"].is_string());
    // Its fifty million cells were never listed.
    assert_within(&outcome, 100);
}

#[test]
fn a_verdict_whose_details_do_not_fit_is_given_without_them() {
    let verdict = |tree: &str, mebibytes: u64| {
        let mut board: Universe = tree.parse().unwrap();
        board.advance(2).unwrap();
        let outcome = analyze(&board, 1, &format!("--memory {mebibytes}M"));
        assert!(outcome.status == 0 && outcome.verdicts[0]["census"].is_null());
        outcome
    };
    assert_eq!(verdict(include_str!("patterns/blocks-4e6.mc"), 64).verdicts[0]["kind"], "still_life");
    for mebibytes in [92, 200] {
        let outcome = verdict(include_str!("patterns/million-blinkers.mc"), mebibytes);
        assert_eq!(outcome.verdicts[0]["period"], 2);
        assert_within(&outcome, mebibytes);
    }
}

#[test]
fn details_that_do_not_fit_in_the_share_of_a_thread_are_worked_out_alone() {
    let outcome = analyze(&blocks(300).into(), 2, "--memory 80M");
    assert!(outcome.verdicts.iter().map(|verdict| &verdict["census"]["xs4_33"]).eq([90_000; 2].iter()));
    assert_within(&outcome, 80);
}
