//! What `run` prints.

use snapbox::str;

use crate::{Folder, stderr, stdout};

const BOARD: &str = "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]";

#[test]
fn a_small_result_is_drawn_under_its_summary() {
    Folder::new().pipe("bo$2bo$3o!", "run - -n 4").success().stderr_eq("").stdout_eq(str![[r#"
generation  4
population  5
rule        B3/S23
bounds      3x3 at (1, 1)

.O.
..O
OOO

"#]]);
}

#[test]
fn a_large_result_is_not_drawn() {
    let summary = Folder::new().output("run acorn -n 5,206");
    assert!(summary.contains("population  633\n"));
    assert_eq!(summary.lines().count(), 4);
}

#[test]
fn a_bounded_board_is_drawn_whole_after_one_generation_by_default() {
    assert!(stdout(&Folder::new().pipe(BOARD, "run -").success()).ends_with("\n\n...\nO.O\n.OO\n.O.\n"));
}

#[test]
fn the_summary_of_a_board_speaks_of_rows_columns_and_edges() {
    for (flags, words) in [
        ("", "4 rows, 3 columns, dead edges"),
        ("--edges wrap", "4 rows, 3 columns, edges that wrap around"),
        ("--rule B3/S23:T0,9", "9 rows, endless columns, edges that wrap around"),
    ] {
        let summary = stdout(&Folder::new().pipe(BOARD, &format!("run - {flags}")).success());
        assert!(summary.contains(&format!("\nboard       {words}\n")), "{summary}");
    }
}

#[test]
fn show_draws_each_generation_in_one_steady_window() {
    let folder = Folder::new();
    folder.run("run glider -n 4 --every 4 --show").success().stderr_eq("").stdout_eq(
        snapbox::Data::text(
            "generation 0, population 5\n.O..\n..O.\nOOO.\n....\n\n\
         generation 4, population 5\n....\n..O.\n...O\n.OOO\n\n",
        )
        .raw(),
    );
    assert_eq!(
        folder.output("run blinker --show --window -1,0,3,1"),
        "generation 0, population 3\n.OO\n\ngeneration 1, population 3\n..O\n\n"
    );
    assert!(stdout(&folder.pipe(BOARD, "run - --show").success()).ends_with("5\n...\nO.O\n.OO\n.O.\n\n"));
}

#[test]
fn show_says_when_the_pattern_is_too_large_for_its_window() {
    let folder = Folder::new();
    let warning = "warning: at generation 400 the pattern leaves the window; --window sets another\n";
    folder.run("run glider -n 800 --every 100 --show").success().stderr_eq(warning);
    assert!(stderr(&folder.pipe("300o!", "run - --show -o a.rle").code(2)).contains("--window 0,0,300,1"));
    assert!(folder.names().is_empty());
}

#[test]
fn json_has_counts_as_strings_and_null_bounds_without_cells() {
    let folder = Folder::new();
    folder.pipe("3o!", "run - --json").success().stdout_eq(str![[r#"
{"generation": "1", "population": "3", "rule": "B3/S23", "bounds": {"x": 1, "y": -1, "width": 1, "height": 3}}

"#]]);
    folder.run("run diehard -n 130 --json").success().stdout_eq(str![[r#"
{"generation": "130", "population": "0", "rule": "B3/S23", "bounds": null}

"#]]);
}

#[test]
fn bounds_beyond_i64_are_absent_from_json() {
    Folder::new().run("run glider -n 2^100 --json").success().stdout_eq(str![[r#"
{"generation": "1267650600228229401496703205376", "population": "5", "rule": "B3/S23"}

"#]]);
}

#[test]
fn n_counts_from_the_files_generation_and_until_from_zero() {
    let folder = Folder::new();
    folder.output("run glider -n 100 -o g.rle");
    assert!(folder.output("run g.rle -n 20").starts_with("generation  120\n"));
    assert!(folder.output("run g.rle --until 120").starts_with("generation  120\n"));
    let past = folder.run("run g.rle --until 99").code(1);
    past.stderr_eq("error: g.rle is already at generation 100, past --until 99\n");
}

#[test]
fn every_has_a_row_for_the_start_each_interval_and_the_end() {
    let rows = Folder::new().output("run r-pentomino -n 5 --every 2");
    assert_eq!(rows, "generation,population\n0,5\n2,7\n4,8\n5,9\n");
}

#[test]
fn every_with_json_prints_the_summary_of_each_row() {
    let folder = Folder::new();
    let each = [0, 3, 6].map(|n| folder.output(&format!("run acorn -n {n} --json")));
    assert_eq!(folder.output("run acorn -n 6 --every 3 --json"), each.concat());
}

#[test]
fn a_plot_is_saved_beside_the_rows() {
    let folder = Folder::new();
    assert_eq!(folder.output("run acorn -n 50 --every 10 --plot p.svg").lines().count(), 7);
    assert!(folder.read("p.svg").contains("<svg"));
}

#[test]
fn verbose_names_the_engine_on_standard_error() {
    let folder = Folder::new();
    let done = folder.run("run gosper-gun -n 1e9 --verbose").success();
    assert!(stderr(&done).contains(": hashlife: "));
    assert_eq!(stdout(&done), folder.output("run gosper-gun -n 1e9"));
}

#[test]
fn no_byte_depends_on_the_engine() {
    let folder = Folder::new();
    let expected = folder.output("run acorn -n 300 -o -");
    for flags in ["--engine sparse", "--engine tiled", "--engine HashLife --memory 64M"] {
        assert_eq!(folder.output(&format!("run acorn -n 300 -o - {flags}")), expected);
    }
}

/// The most threads that Linux shows for the command in `line`, and the file that it saves.
#[cfg(target_os = "linux")]
fn threads_and_result(folder: &Folder, line: &str) -> (usize, String) {
    let mut process = folder.process(&format!("{line} -o result.rle"));
    let mut child = process.stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut most = 0;
    while child.try_wait().unwrap().is_none() {
        most = most.max(std::fs::read_dir(format!("/proc/{}/task", child.id())).map_or(0, Iterator::count));
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success());
    (most, folder.read("result.rle"))
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_board_starts_the_threads_asked_for_and_no_byte_depends_on_them() {
    let folder = Folder::new();
    folder.output("soup 2048 --seed 1 -o soup.rle");
    let [(alone, expected), (shared, result)] = [1, 2].map(|threads| {
        threads_and_result(&folder, &format!("run soup.rle -n 200 --engine tiled --threads {threads}"))
    });
    assert_eq!(alone, 2, "one thread works, and one waits for signals");
    // The main thread may wait while two others work.
    assert!((3..=4).contains(&shared), "{shared} threads");
    assert!(result == expected);
}

#[test]
fn wrong_usage_exits_with_2_and_writes_nothing() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("-n -5", "not a count"),
        ("-n 1.5", "not a count"),
        ("-n 1 --until 2", "cannot be used with"),
        ("--every 0", "1 or more"),
        ("--every 1 -o -", "pattern alone"),
        ("--json --to rle", "pattern alone"),
        ("--show -o -", "pattern alone"),
        ("--show --json", "cannot be used with"),
        ("--window 0,0,5,5", "--show"),
        ("--show --window 0,0,100000,100000", "render"),
        ("--plot p.svg", "--every"),
        ("--every 1 --plot p.png", ".svg"),
        ("--memory lots", "512M"),
        ("--time-limit 0", "30s"),
        ("--edges round", "wrap"),
        ("-o glider.png", "--to"),
    ] {
        let done = folder.run(&format!("run glider {flags}")).code(2).stdout_eq("");
        assert!(stderr(&done).contains(cause), "{flags}: {}", stderr(&done));
    }
    assert!(folder.names().is_empty());
}

#[test]
fn the_summary_says_when_the_background_is_alive() {
    let folder = Folder::new();
    for (generations, alive) in [(1, true), (2, false)] {
        let line = format!("run glider --rule B03/S23 -n {generations}");
        assert_eq!(folder.output(&line).contains("\nbackground  alive"), alive);
        assert_eq!(folder.output(&format!("{line} --json")).contains(r#""background": "alive""#), alive);
    }
}

#[test]
fn saving_warns_of_what_golly_would_misread_and_of_lost_marks() {
    let folder = Folder::new();
    assert!(stderr(&folder.run("run glider -n 1e10 -o far.rle").success()).contains("save as macrocell"));
    assert!(
        stderr(&folder.pipe("rule = LifeHistory\nABC!", "convert - -o plain.rle").success())
            .contains("marks")
    );
}

#[test]
fn until_stable_runs_to_the_lifespan() {
    let folder = Folder::new();
    folder.output("run r-pentomino -n 100 -o later.rle");
    folder.write("board.json", BOARD);
    for (pattern, lifespan) in
        [("r-pentomino", 1103), ("later.rle", 1103), ("diehard", 130), ("glider", 0), ("board.json", 5)]
    {
        for flags in ["", "--every 50", "--every 500 --show", "-o -"] {
            let [stable, expected] = ["stable".into(), lifespan.to_string()]
                .map(|until| folder.output(&format!("run {pattern} --until {until} {flags}")));
            assert_eq!(stable, expected, "{pattern} {flags}");
        }
    }
}

#[test]
fn until_stable_says_why_a_pattern_has_no_lifespan_and_replaces_nothing() {
    let folder = Folder::new();
    folder.write("out.rle", "days of work");
    for (flags, status, cause) in [
        ("gosper-gun", 1, "grows for ever"),
        ("r-pentomino --rule B1/S012345678", 1, "undecided"),
        ("r-pentomino --rule B1/S1 --memory 256K", 3, "memory limit"),
    ] {
        let done = folder.run(&format!("run {flags} --until stable -o out.rle")).code(status).stdout_eq("");
        assert!(stderr(&done).contains(cause), "{}", stderr(&done));
    }
    assert_eq!(folder.read("out.rle"), "days of work");
    assert!(stderr(&folder.run("run glider --until stabel").code(2)).contains("the word stable"));
}

#[test]
fn a_run_that_is_stopped_before_its_first_generation_replaces_nothing() {
    let folder = Folder::new();
    folder.output("soup 200 --seed 1 -o soup.rle");
    folder.write("out.rle", "days of work");
    folder.write("p.svg", "days of work");
    let done =
        folder.run("run soup.rle --engine sparse --memory 2M --every 1 --plot p.svg -o out.rle").code(3);
    assert!(stderr(&done).starts_with("stopped at generation 0"), "{}", stderr(&done));
    assert_eq!([folder.read("out.rle"), folder.read("p.svg")], ["days of work"; 2]);
}
