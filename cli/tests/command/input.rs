//! What `PATTERN` may be, and what is said when it is wrong.

use crate::{Folder, stderr, stdout};

#[test]
fn a_pattern_is_a_file_standard_input_a_name_or_an_apgcode() {
    let folder = Folder::new();
    folder.write("glider.txt", "bo$2bo$3o!");
    for pattern in ["glider.txt", "-", "glider", "xq4_153"] {
        let done = folder.pipe("bo$2bo$3o!", &format!("run {pattern} -n 8")).success().stderr_eq("");
        assert!(stdout(&done).contains("population  5\n"), "{pattern}");
    }
}

#[test]
fn a_pattern_may_be_its_own_text_unless_a_file_has_that_name() {
    let folder = Folder::new();
    let run = |text: &str| folder.command("run -n 0").arg(text).assert();
    let long = format!("#C {}\nbo$2bo$3o!", "long ".repeat(100));
    for text in [
        "[[0,1,0],[0,0,1],[1,1,1]]",
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        ".O.\n..O\nOOO",
        &long,
    ] {
        assert!(stdout(&run(text).success()).ends_with("\n.O.\n..O\nOOO\n"), "{text}");
    }
    assert!(stderr(&run("[[0,1],[2]]").code(1)).starts_with("error: [[0,1],[2]]: line 1"));
    assert!(stderr(&run(&long.replace("3o", "3?")).code(1)).contains("…: line 2"));
    run("[1].rle").code(1).stderr_eq("error: [1].rle: no such file\n");
    folder.write("3o!", "2o$2o!");
    assert!(stdout(&run("3o!").success()).contains("population  4\n"));
}

#[test]
fn a_file_hides_the_built_in_pattern_of_its_name_and_a_folder_does_not() {
    let folder = Folder::new();
    folder.write("glider", "2o$2o!");
    std::fs::create_dir(folder.path("acorn")).unwrap();
    assert!(folder.output("run glider -n 0").contains("population  4\n"));
    assert!(folder.output("run acorn -n 0").contains("population  7\n"));
}

#[test]
fn every_listed_pattern_runs() {
    let folder = Folder::new();
    let list = folder.output("patterns");
    let (described, others) = list.split_once("\n\n").unwrap();
    let mut names: Vec<&str> = described.lines().filter_map(|line| line.split(' ').next()).collect();
    names.extend(others.lines().filter(|line| line.starts_with(' ')).flat_map(str::split_whitespace));
    assert_eq!(names.len(), sparselife::Pattern::all().len());
    assert!(list.lines().count() < 60);
    folder.run("find pond ship-tie --count").success().stdout_eq("0\n");
    for name in names {
        folder.run(&format!("run {name}")).success().stderr_eq("");
    }
}

#[test]
fn a_built_in_pattern_is_centred_on_a_bounded_grid() {
    assert!(Folder::new().output("run pulsar -n 3 --rule B3/S23:P17,17").contains("13x13 at (-6, -6)"));
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    let folder = Folder::new();
    for (typed, meant) in [("gosper-gnu", "gosper-gun"), ("acorn.rle", "acorn")] {
        let message = stderr(&folder.run(&format!("run {typed}")).code(1));
        assert!(message.replacen(typed, "", 1).contains(meant), "{message}");
    }
    folder.run("run lost.rle").code(1).stderr_eq("error: lost.rle: no such file\n");
}

#[test]
fn bad_input_gets_one_line_with_the_file_the_line_and_the_cause() {
    let folder = Folder::new();
    folder.write("bad.rle", "#C comment\nx = 3, y = 3, rule = B39/S23\n3o!");
    folder.run("run bad.rle").code(1).stdout_eq("").stderr_eq("error: bad.rle: line 2[..]B39/S23[..]\n");
    folder.pipe("", "run -").code(1).stderr_eq("error: standard input: [..]empty[..]\n");
}

#[test]
fn warnings_go_to_standard_error() {
    let done = Folder::new().pipe("x = 3, y = 1\n3o", "run - --json").success();
    done.stderr_eq("warning: standard input: [..]!`[..]\n").stdout_eq("{[..]}\n");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    folder.write("rule.rle", "x = 1, y = 1, rule = \x1b[2J\x07\no!");
    for line in
        ["run rule.rle", "run \x1b[2J.rle", "run glider \x1b[2J\x07", "run glider -o \x07/\x1b[2J.rle"]
    {
        let message = stderr(&folder.run(line).failure());
        assert!(
            !message.contains(|character: char| character.is_control() && character != '\n'),
            "{message:?}"
        );
    }
}

#[test]
fn an_apgcode_may_have_its_rule_after_a_slash() {
    let folder = Folder::new();
    assert!(folder.output("run xq4_153/b36s23").contains("rule        B36/S23\n"));
    folder.run("run xq4_153/lost.rle").code(1).stderr_eq("error: xq4_153/lost.rle: no such file\n");
}

#[test]
fn control_characters_are_escaped_in_json() {
    let (folder, name) = (Folder::new(), "é\u{9b}2J\u{202e}.rle");
    folder.write(name, "3o!");
    let json = folder.output(&format!("analyze {name} --json"));
    assert!(json.starts_with(r#"{"pattern":"é\u009b2J\u202e.rle","#), "{json:?}");
}
