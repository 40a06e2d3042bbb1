//! `sparselife analyze`, and the flags of `convert` that move and turn.

use serde_json::Value;
use snapbox::cmd::{Command, OutputAssert};
use sparselife::Universe;

use crate::{GLIDER, GOSPER_GUN, R_PENTOMINO};

const BLINKER_PUFFER: &str = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!";

fn run(input: &str, line: &str) -> OutputAssert {
    // `--threads` is capped at the cores, and this is not.
    let command = Command::new(env!("CARGO_BIN_EXE_sparselife")).env("RAYON_NUM_THREADS", "3");
    command.args(line.split_whitespace()).stdin(input).assert()
}

fn output(input: &str, line: &str) -> String {
    String::from_utf8(run(input, line).success().get_output().stdout.clone()).unwrap()
}

#[test]
fn json_has_the_fields_that_apply() {
    for (rle, flags, fields) in [
        (
            GLIDER,
            "",
            r#""spaceship","period":4,"dx":1,"dy":1,"speed":"c/4 diagonal","apgcode":"xq4_153","name":"glider","census":{"xq4_153":1},"min_population":5,"max_population":5,"heat":4.0,"volatility":1.0,"min_rule":"B3aijn/S2ae3jnr","max_rule":"B2ikn34-r5-n678/S0234-k5678""#,
        ),
        (
            "2o$2o!",
            "--rule B36/S23",
            r#""still_life","period":1,"dx":0,"dy":0,"apgcode":"xs4_33","name":"block","census":{"xs4_33":1}"#,
        ),
        (
            "3o!",
            "",
            r#""oscillator","period":2,"dx":0,"dy":0,"apgcode":"xp2_7","name":"blinker","census":{"xp2_7":1},"min_population":3,"max_population":3,"heat":4.0,"volatility":0.8,"rotor":4,"stator":1,"min_rule":"B3i/S2i","max_rule":"B2-a345678/S01c2345678""#,
        ),
        (GOSPER_GUN, "", r#""gun","period":30,"emits":{"xq4_153":1}"#),
        ("4o!", "", r#""settles","lifespan":2,"final_population":6,"census":{"xs6_696":1}"#),
        (
            "[[1,1],[1,0]]",
            "",
            r#""settles","period":1,"lifespan":1,"final_population":4,"census":{"xs4_33":1}"#,
        ),
        (R_PENTOMINO, "--limit 1e3", r#""undecided","generations":1000,"trend":"other""#),
        (
            BLINKER_PUFFER,
            "",
            r#""linear_growth","period":8,"growth":3,"fronts":[{"period":8,"dx":-4,"dy":0,"speed":"c/2 orthogonal"}],"leaves":{"xp2_7":1},"emits":{}"#,
        ),
    ] {
        assert_eq!(
            output(rle, &format!("analyze - --json {flags}")),
            format!("{{\"pattern\":\"-\",\"kind\":{fields}}}\n")
        );
    }
}

#[test]
fn text_names_the_objects() {
    let expected = "\
standard input: settles at generation 148, population 28
      3  block   xs4_33
      2  glider  xq4_153
      1  ship    xs6_356
xp2_7: oscillator, period 2: blinker (xp2_7)
  population 3, heat 4, volatility 0.8
  works in rules from B3i/S2i to B2-a345678/S01c2345678
";
    assert_eq!(output("ob2o$3o$bo!", "analyze - xp2_7"), expected);
    assert!(output(GLIDER, "analyze -").contains("\n  population 5, heat 4\n"));
}

#[test]
fn a_long_apgcode_is_whole_only_in_json() {
    let row_of_blocks = format!("{0}${0}!", "2ob".repeat(40));
    let json: serde_json::Value = serde_json::from_str(&output(&row_of_blocks, "analyze - --json")).unwrap();
    let code = json["apgcode"].as_str().unwrap();
    assert!(code.len() > 60 && code.parse::<sparselife::CellSet>().unwrap().len() == 160);
    assert!(output(&row_of_blocks, "analyze -").contains(&format!(": {}…\n", &code[..59])));
}

#[test]
fn a_higher_limit_is_advised_only_where_it_may_help() {
    assert!(
        output(R_PENTOMINO, "analyze - --limit 1000").ends_with("; a --limit above 1000 looks further\n")
    );
    assert!(
        output(R_PENTOMINO, "analyze - --limit 500 --rule B1/S012345678")
            .ends_with("observed trend: quadratic\n")
    );
}

#[test]
fn a_bad_file_does_not_stop_the_others_which_keep_their_order() {
    let done = run("", "analyze acorn missing.rle xs4_33 glider").code(1);
    let (stdout, stderr) = (&done.get_output().stdout, &done.get_output().stderr);
    let text = String::from_utf8_lossy(stdout);
    let names: Vec<&str> = text.lines().filter_map(|line| Some(line.split_once(':')?.0)).collect();
    assert_eq!(names, ["acorn", "xs4_33", "glider"]);
    assert!(String::from_utf8_lossy(stderr).contains("missing.rle"));
}

#[test]
fn limits_of_time_and_memory_have_their_own_status() {
    run(R_PENTOMINO, "analyze - --rule B1/S1 --memory 256K").code(3);
    run(R_PENTOMINO, "analyze - --rule B1/S1 --limit 1e15 --time-limit 1ms").code(3);
    run("", "analyze glider --limit 2^64").code(2);
    run("", "analyze - -").code(2);
}

#[test]
fn convert_rotates_then_flips_then_moves() {
    let ell = "o$o$2o!";
    assert_eq!(output(ell, "convert - --rotate cw --to rle").lines().last(), Some("3o$o!"));
    assert_eq!(output(ell, "convert - --rotate ccw --to rle").lines().last(), Some("2bo$3o!"));
    let all = output(ell, "convert - --move -5,7 --flip left-right --rotate cw --to rle");
    assert!(all.starts_with("#CXRLE Pos=-5,7") && all.ends_with("3o$2bo!\n"), "{all}");
}

#[test]
fn convert_keeps_the_rule_the_generation_and_the_comments() {
    let file = "#CXRLE Pos=3,4 Gen=99\n#N Ell\n#O Nobody\n#C A note\nx = 2, y = 3, rule = B36/S23\no$o$2o!\n";
    assert_eq!(output(file, "convert - --flip top-bottom"), file.replace("o$o$2o!", "2o$o$o!"));
}

#[test]
fn a_board_turns_with_its_margins_and_only_a_torus_wraps() {
    let board = "[[1,0,0,0],[1,1,0,0],[0,0,0,0]]";
    assert_eq!(
        output(board, "convert - --rotate cw --to csv").replace('\r', ""),
        "0,1,1\n0,1,0\n0,0,0\n0,0,0\n"
    );
    let wrapped = output(board, "convert - --move -1,0 --edges wrap --to csv");
    assert_eq!(wrapped.replace('\r', ""), "0,0,0,1\n1,0,0,1\n0,0,0,0\n");
    run(board, "convert - --move -1,0").code(1).stdout_eq("");
}

#[test]
fn convert_turns_a_pattern_at_the_end_of_i64_but_does_not_move_it_past() {
    let far = format!("#CXRLE Pos={},0\nx = 2, y = 2, rule = B3/S23\n2o$o!\n", i64::MIN);
    assert!(output(&far, "convert - --flip left-right").ends_with("2o$bo!\n"));
    run(&far, "convert - --move -1,0").code(1).stdout_eq("");
}

#[test]
fn each_gives_every_pattern_its_verdict_with_its_line_and_label_and_goes_on_after_a_bad_one() {
    let file = "ship bo$2bo$3o!\nnot a pattern\n\nxs4_33\n#N Row\nx = 4, y = 1, rule = B36/S23\n4o!\n";
    let done = run(file, "analyze --each - --json").code(1);
    done.stderr_eq("error: standard input: line 2[..]\n").stdout_eq(
        r#"{"pattern":"-","line":1,"label":"ship","kind":"spaceship",[..]
{"pattern":"-","line":4,"kind":"still_life",[..]
{"pattern":"-","line":6,"label":"Row","kind":"settles","lifespan":2,[..]
"#,
    );
    assert!(
        output("pair 2o!\n", "analyze --each -")
            .starts_with("standard input:1 pair: settles at generation 1,")
    );
    run("3o!\n", "analyze --each lost.txt -").code(1).stdout_eq("standard input:1: oscillator[..]\n...");
}

#[test]
fn each_keeps_the_order_of_many_patterns_and_the_verdicts_that_they_get_alone() {
    let soups: Vec<_> = (0..300).map(|seed| Universe::builder().soup(9, 9, 0.5, seed).unwrap()).collect();
    // The comments make the text more than one piece of it.
    let line =
        |soup: &Universe| format!("#C {}\n{}\n", "-".repeat(30_000), soup.to_cell_set().unwrap().to_rle());
    let json = output(&soups.iter().map(line).collect::<String>(), "analyze --each - --json --memory 100M");
    assert_eq!(json.lines().count(), soups.len());
    for ((soup, verdict), line) in soups.iter().zip(json.lines()).zip((2..).step_by(2)) {
        let verdict: Value = verdict.parse().unwrap();
        assert_eq!(verdict["line"], line);
        assert_eq!(verdict["lifespan"].as_u64(), soup.analyze().unwrap().lifespan());
    }
}

#[test]
fn each_answers_a_line_before_the_next_has_come() {
    use std::{
        io::{BufRead, BufReader, Write},
        process::{Command, Stdio},
    };

    let mut command = Command::new(env!("CARGO_BIN_EXE_sparselife"));
    let mut child = command
        .args(["analyze", "--each", "-", "--json"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (rle, kind) in [(GLIDER, "spaceship"), ("3o!", "oscillator"), (R_PENTOMINO, "settles")] {
        writeln!(child.stdin.as_mut().unwrap(), "{rle}").unwrap();
        assert!(answers.next().unwrap().unwrap().contains(kind));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn objects_are_listed_with_their_places_and_their_motion() {
    let board = "#CXRLE Pos=-5,7\n2o6b3o$2o10$21bo$22bo$20b3o!";
    let objects = r#","objects":[{"apgcode":"xs4_33","name":"block","x":-5,"y":7,"rle":"2o$2o!","period":1,"dx":0,"dy":0},{"apgcode":"xp2_7","name":"blinker","x":3,"y":7,"rle":"3o!","period":2,"dx":0,"dy":0},{"apgcode":"xq4_153","name":"glider","x":15,"y":18,"rle":"bo$2bo$3o!","period":4,"dx":1,"dy":1}]}"#;
    assert_eq!(
        output(board, "analyze - --json --objects"),
        output(board, "analyze - --json").replace("}\n", objects) + "\n"
    );
    let listed = "  objects:
    block at (-5, 7)
    blinker at (3, 7), period 2
    glider at (15, 18), period 4, moves (1, 1)
";
    assert_eq!(output(board, "analyze - --objects"), output(board, "analyze -") + listed);
    assert!(!output(GOSPER_GUN, "analyze - --json --objects").contains("objects"));
}

#[test]
fn a_verdict_names_the_edges_that_the_user_did_not() {
    let verdict =
        |flags| crate::Folder::new().output(&format!("analyze [[0,1,0],[0,0,1],[1,1,1],[0,0,0]] {flags}"));
    assert!(verdict("").contains("on a 4×3 board with dead edges; --edges open"));
    for flags in ["--edges dead", "--edges open", "--rule B3/S23:P9,9"] {
        assert!(!verdict(flags).contains("dead edges"), "{flags}");
    }
}
