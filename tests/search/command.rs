//! `sparselife search` and `sparselife soup --id`.

use std::fs;

use snapbox::cmd::Command;
use sparselife::{SoupCensus, SoupSymmetry, Universe};
use tempfile::{TempDir, tempdir};

use crate::searched;

const BINARY: &str = env!("CARGO_BIN_EXE_sparselife");

/// Runs the words of `line` in `folder`, asserts the exit status, and returns standard output and standard error.
fn run(folder: &TempDir, line: &str, input: &str, status: i32) -> (String, String) {
    let command = Command::new(BINARY).args(line.split_whitespace()).current_dir(folder.path());
    let done = command.stdin(input).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8(bytes.into()).unwrap();
    (text(&done.get_output().stdout), text(&done.get_output().stderr))
}

fn saved(folder: &TempDir, name: &str) -> SoupCensus {
    fs::read_to_string(folder.path().join(name)).unwrap().parse().unwrap()
}

/// The arguments of the command that ends a message.
fn advice(message: &str) -> &str {
    message.lines().last().unwrap().trim().strip_prefix("sparselife ").unwrap()
}

#[test]
fn the_soup_that_the_report_points_to_makes_the_rarest_object() {
    let folder = tempdir().unwrap();
    let (report, _) =
        run(&folder, "search --prefix=-k --soups 30 --symmetry d8_1 --rule B3678/S34678", "", 0);
    let rarest = report.lines().skip_while(|line| !line.starts_with("Rarest")).nth(1).unwrap();
    let (soup, _) = run(&folder, advice(&report).split(" | ").next().unwrap(), "", 0);
    let analysis = soup.parse::<Universe>().unwrap().analyze().unwrap();
    assert!(analysis.census().unwrap().count(rarest.split_whitespace().nth(1).unwrap()) > 0, "{report}");
}

#[test]
fn soup_makes_the_soup_of_an_id() {
    let folder = tempdir().unwrap();
    let (rle, message) = run(&folder, "soup --id k_test7", "", 0);
    assert_eq!(rle.parse::<Universe>().unwrap().to_cell_set().unwrap(), SoupSymmetry::C1.soup("k_test7"));
    assert_eq!(message, "");
    for wrong in [
        "soup",
        "soup 16 --id k",
        "soup --id k --seed 1",
        "soup 16 --symmetry C1",
        "soup --id k --symmetry C3",
    ] {
        run(&folder, wrong, "", 2);
    }
}

#[test]
fn without_a_prefix_a_new_one_is_drawn_and_printed() {
    let folder = tempdir().unwrap();
    let prefixes = [0, 1].map(|_| {
        let (json, message) = run(&folder, "search --soups 5 --first 1e12 --json", "", 0);
        let prefix = message.trim().strip_prefix("prefix ").unwrap().to_owned();
        assert_eq!(
            json.parse::<SoupCensus>().unwrap(),
            searched(&prefix, 1_000_000_000_000..1_000_000_000_005)
        );
        prefix
    });
    assert_ne!(prefixes[0], prefixes[1]);
}

#[test]
fn the_time_limit_reports_the_soups_done_and_the_command_for_the_rest() {
    let folder = tempdir().unwrap();
    let (json, message) =
        run(&folder, "search --prefix k --first 5 --soups 1e9 --time-limit 100ms --json", "", 3);
    let found: SoupCensus = json.parse().unwrap();
    let (next, left) = (5 + found.soups(), 1_000_000_000 - found.soups());
    assert_eq!(found, searched("k", 5..next));
    let first = format!("search --prefix k --first {next} --soups {left} --time-limit 0.1s --json");
    assert_eq!(advice(&message), first);
}

#[test]
fn a_saved_search_resumes_where_it_stopped() {
    let folder = tempdir().unwrap();
    let (_, message) = run(&folder, "search --prefix k --first 5 --time-limit 50ms -o k.json", "", 3);
    assert_eq!(advice(&message), "search --prefix k --first 5 --time-limit 0.05s --resume -o k.json");
    run(&folder, advice(&message), "", 3);
    let soups = saved(&folder, "k.json").soups() + 20;
    // A job that is started again when it is finished has nothing left to do.
    for _ in 0..2 {
        run(&folder, &format!("search --resume -o k.json --soups {soups} --prefix k --first 5"), "", 0);
        assert_eq!(saved(&folder, "k.json"), searched("k", 5..5 + soups));
    }
    assert!(run(&folder, "search --resume -o k.json --rule B36/S23", "", 1).1.contains("different rules"));
    assert_eq!(saved(&folder, "k.json").soups(), soups);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_soups_done() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };

    let folder = tempdir().unwrap();
    let mut search = Command::new(BINARY);
    search.args(["search", "--soups", "1e12", "-o", "k.json"]).current_dir(folder.path());
    let mut child = search.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    // The prefix is printed once a signal no longer ends the process at once.
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    let done = child.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(130));
    assert!(String::from_utf8(done.stderr).unwrap().ends_with("--soups 1000000000000 --resume -o k.json\n"));
    let found = saved(&folder, "k.json");
    assert_eq!(found, searched(line.trim().strip_prefix("prefix ").unwrap(), 0..found.soups()));
}

#[test]
fn files_and_lines_of_censuses_merge() {
    let folder = tempdir().unwrap();
    run(&folder, "search --prefix k --soups 10 -o a.json.gz", "", 0);
    let lines = format!("{}\n{}\n", searched("k", 25..40), searched("k", 10..25));
    run(&folder, "search --merge a.json.gz - -o all.json", &lines, 0);
    assert_eq!(saved(&folder, "all.json"), searched("k", 0..40));

    for (files, cause) in
        [("all.json a.json.gz", "a.json.gz: the ranges of soups overlap"), ("-", "no census"), ("b", "b: ")]
    {
        let (_, message) = run(&folder, &format!("search --merge {files} -o all.json"), "", 1);
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(saved(&folder, "all.json").soups(), 40);
}

#[test]
fn a_rule_that_explodes_is_reported_and_replaces_no_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("k.json"), "days of work").unwrap();
    let (_, message) = run(&folder, "search --rule B2/S -o k.json", "", 1);
    assert!(message.contains("soups explode in B2/S") && message.contains("--limit"), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("k.json")).unwrap(), "days of work");
}

#[test]
fn a_search_that_waits_for_undecided_soups_advises_a_limit() {
    let (folder, replicator) =
        (tempdir().unwrap(), "search --rule B36/S23 --prefix k_a --first 485 --soups 1");
    let (report, message) = run(&folder, replicator, "", 0);
    assert!(report.contains("k_a485: undecided") && message.contains("--limit"), "{report}{message}");
    let (report, message) = run(&folder, &format!("{replicator} --limit 20000"), "", 0);
    assert!(report.contains("k_a485: undecided") && message.is_empty(), "{report}{message}");
}
