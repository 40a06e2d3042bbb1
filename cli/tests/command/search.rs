//! `sparselife search` and `sparselife soup --id`.

use std::{fs, ops::Range};

use snapbox::cmd::Command;
use sparselife::{Rule, SoupCensus, SoupSymmetry, Universe};
use tempfile::{TempDir, tempdir};

use crate::BINARY;

/// The census of some soups of Life with no symmetry.
fn searched(prefix: &str, numbers: Range<u64>) -> SoupCensus {
    let mut census = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
    census.search(prefix, numbers).unwrap();
    census
}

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
    let search = "search --prefix=-k --soups 30 --symmetry d8_1 --rule B3678/S34678 -o k.json";
    let (report, _) = run(&folder, search, "", 0);
    let census = saved(&folder, "k.json").census();
    let least = census.iter().last().unwrap().1;
    let (soup, _) = run(&folder, advice(&report).split(" | ").next().unwrap(), "", 0);
    let analysis = soup.parse::<Universe>().unwrap().analyze().unwrap();
    assert!(analysis.census().unwrap().iter().any(|(code, _)| census.count(code) == least), "{report}");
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
    assert!(message.starts_with("stopped after ") && !message.contains("error"), "{message}");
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
fn a_census_is_replaced_only_by_one_with_all_its_soups() {
    let folder = tempdir().unwrap();
    run(&folder, "search --prefix k --first 5 --soups 10 -o all.json", "", 0);
    run(&folder, "search --prefix k --soups 5 -o p.json", "", 0);
    fs::write(folder.path().join("notes.json"), "days of work").unwrap();
    for flags in [
        "--soups 1e9 -o all.json",
        "--prefix k --soups 14 -o all.json",
        "--prefix k --first 6 --soups 1e9 -o all.json",
        "--prefix k --soups 1e9 --symmetry D8_1 -o all.json",
        "--merge p.json -o all.json",
        "--soups 1e9 -o notes.json",
    ] {
        assert!(run(&folder, &format!("search {flags}"), "", 1).1.contains("--overwrite"), "{flags}");
    }
    run(&folder, "search --merge p.json -o p.json.gz", "", 0);
    let spaced = fs::read_to_string(folder.path().join("p.json")).unwrap().replacen("{", "{\n  ", 1);
    fs::write(folder.path().join("spaced.json"), spaced).unwrap();
    for census in ["all.json", "p.json.gz", "spaced.json"] {
        assert!(run(&folder, &format!("run glider -o {census}"), "", 1).1.contains("census"), "{census}");
    }
    assert_eq!(saved(&folder, "all.json"), searched("k", 5..15));

    run(&folder, "search --merge p.json all.json -o all.json", "", 0);
    // A larger search that is stopped keeps the soups that were there.
    run(&folder, "search --prefix k --soups 1e9 --time-limit 1ms -o all.json", "", 3);
    assert!(saved(&folder, "all.json").soups() >= 15);
    run(&folder, "search --prefix k --soups 20 -o p.json", "", 0);
    assert_eq!(saved(&folder, "p.json"), searched("k", 0..20));
    run(&folder, "search --prefix j --soups 2 --overwrite -o p.json", "", 0);
    run(&folder, "search --merge p.json --overwrite -o all.json", "", 0);
    assert_eq!(saved(&folder, "all.json"), searched("j", 0..2));
}

#[test]
fn a_rule_that_explodes_is_reported_and_replaces_no_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("k.json"), "days of work").unwrap();
    let (_, message) = run(&folder, "search --rule B2/S --overwrite -o k.json", "", 1);
    assert!(message.contains("soups explode in B2/S") && message.contains("--limit"), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("k.json")).unwrap(), "days of work");
}

#[test]
fn an_undecided_soup_is_listed_with_its_id() {
    let (report, _) =
        run(&tempdir().unwrap(), "search --rule B36/S23 --prefix k_a --first 485 --soups 1", "", 0);
    assert!(report.contains("k_a485: undecided"), "{report}");
}

#[test]
fn a_search_that_runs_no_soup_replaces_nothing() {
    let folder = tempdir().unwrap();
    run(&folder, "search --prefix k --soups 10 -o v.json", "", 0);
    run(&folder, "search --prefix k --soups 0 --overwrite -o v.json", "", 0);
    let (_, message) = run(&folder, "search --prefix k --soups 20 --memory 4M --overwrite -o v.json", "", 3);
    assert_eq!(saved(&folder, "v.json"), searched("k", 0..10));
    // The command that goes on is to replace the file, as this one was.
    assert_eq!(advice(&message), "search --prefix k --first 0 --soups 20 --memory 4M --overwrite -o v.json");
}

#[test]
fn resuming_fills_every_gap() {
    let folder = tempdir().unwrap();
    for range in
        ["--first 10 --soups 10", "--first 25 --soups 5", "--first 50 --soups 5", "--first 0 --soups 40"]
    {
        run(&folder, &format!("search --prefix k {range} --resume -o k.json"), "", 0);
    }
    let mut expected = searched("k", 0..40);
    expected.search("k", 50..55).unwrap();
    assert_eq!(saved(&folder, "k.json"), expected);

    let (_, message) = run(&folder, "search --first 0 --soups 60 --memory 4M --resume -o k.json", "", 3);
    run(&folder, &advice(&message).replace("4M", "64M"), "", 0);
    assert_eq!(saved(&folder, "k.json"), searched("k", 0..60));
}

#[cfg(target_os = "linux")]
#[test]
fn merging_keeps_to_the_memory_limit_whatever_the_files_hold() {
    let folder = tempdir().unwrap();
    // The system refuses more than the promise for a limit of 8 MiB.
    let merge = |text: String, status: i32| {
        fs::write(folder.path().join("k.json"), text).unwrap();
        let script = r#"ulimit -d 26624; exec "$0" search --merge k.json --memory 8M"#;
        Command::new("sh").args(["-c", script, BINARY]).current_dir(folder.path()).assert().code(status);
    };
    let good = searched("k", 0..3).to_string();
    let with = |field: &str, text: String| good.replacen(field, &format!("{field}{text}"), 1);
    merge(with("{", format!(r#""later":[{}0],"#, "0,".repeat(10_000))), 0);
    merge(with("{", format!(r#""later":[{}0],"#, "0,".repeat(2_000_000))), 3);
    merge(with(r#""unsettled":["#, r#""","#.repeat(2_000_000)), 3);
    merge(with(r#""rule":""#, "B".repeat(30_000_000)), 3);
    merge(with(r#""soups":"#, format!(r#""{}","later":"#, "\u{7f}".repeat(300_000))), 1);

    // Many censuses may be too much together, but only if their sum is.
    let part = |number: usize, code: &str| {
        let ranges = format!(r#""ranges":[{{"prefix":"k","first":{number},"soups":1}}]"#);
        let objects = format!(r#""census":{{"xs1_{code}":1}},"samples":{{"xs1_{code}":["k{number}"]}}"#);
        let start = good.split(r#""soups""#).next().unwrap();
        format!(r#"{start}"soups":1,{ranges},{objects},"lifespans":{{}},"unsettled":[],"verdicts":{{}}}}"#)
    };
    let long = "1".repeat(50_000);
    merge((0..40).map(|number| part(number, &long)).collect(), 0);
    merge((0..40).map(|number| part(number, &format!("{long}{number}"))).collect(), 3);
}

#[test]
fn a_spaceship_is_listed_however_many_oscillators_are_rarer() {
    let folder = tempdir().unwrap();
    let variants = (0..30).map(|number| (format!("xp2_{number}"), 1));
    let objects: Vec<_> =
        variants.chain([("xq7_1".into(), 5), ("xp15_1".into(), 9), ("xq4_153".into(), 99)]).collect();
    let mut json: serde_json::Value = searched("k", 0..1).to_string().parse().unwrap();
    json["census"] = objects.iter().cloned().collect();
    json["samples"] = objects.iter().map(|(code, _)| (code.clone(), vec!["k0"])).collect();
    let (report, _) = run(&folder, "search --merge -", &json.to_string(), 0);
    let listed = "\
  period 4: 99 objects of 1 kind
     99  xq4_153 (glider)  k0
  period 7: 5 objects of 1 kind
      5  xq7_1  k0

Oscillators by period:
  period 2: 30 objects of 30 kinds
      1  xp2_0  k0
      1  xp2_1  k0
  period 15: 9 objects of 1 kind
";
    assert!(report.contains(listed), "{report}");
}
