//! Every part of a text is cells, a setting that is applied, a harmless remark, or an error.

use proptest::{prelude::*, sample::Index};
use sparselife::{CellSet, Format, Rule, Universe};

use crate::{GLIDER, cells, read, refusal, written};

#[test]
fn a_stated_rule_is_applied() {
    for text in [
        "!Rule: B36/S23\n.O\nOO",
        "! Rule: HighLife\n.O\nOO",
        "!rule = B36/S23 (HighLife)\n.O\nOO",
        "Rule: 23/36\n.O\nOO",
        "B36/S23\n.O\nOO",
        "#R 23/36\n.O\nOO",
        "rule = B36/S23\n.o\noo",
        ".O\nOO\n!Rule: B36/S23",
        "# rule: B36/S23\n0 1 0\n1 1 0",
        "rule,B36/S23,\n0,1,0\n1,1,0",
        "#Life 1.06\n# Rule: B36/S23\n1 0\n0 1\n1 1",
        "rule = \"B36/S23\"\nboard = [[0, 1], [1, 1]]",
        "{\"rule\": \"B36/S23\", \"cells\": [[0, 1], [1, 1]]}",
        "{\n \"cells\": [[0, 1], [1, 1]],\n \"options\": {\"rule\": \"B36/S23\"}\n}",
        "Rule: B36/S23\n```\n.O\nOO\n```",
        "bo$2o! B36/S23",
        "B36/S23 xs3_32",
        "Name: Corner, Rule: 23/36\n.O\nOO",
        "Generation 5, rule 23/36\n.O\nOO",
        "# size: 3x2, rule: B36/S23\n0 1 0\n1 1 0",
    ] {
        let universe = read(text);
        let rule = universe.rule().to_string();
        assert_eq!((rule.split(':').next(), universe.population()), (Some("B36/S23"), 3.into()), "{text}");
    }
    assert_eq!(read("{\"wrap\": true, \"grid\": [[0, 1, 0]]}").rule().to_string(), "B3/S23:T3,1");
    assert_eq!(read("Width: 3, Height: 1, Wrap: true\n0 1 0").rule().to_string(), "B3/S23:T3,1");
    assert_eq!(read("# Rule: B36/S23 (for its bomber)\n3o!").comments(), ["Rule: B36/S23 (for its bomber)"]);
    assert_eq!(read("{\"wrap\": false, \"grid\": [[0, 1, 0]]}").rule().to_string(), "B3/S23:P3,1");
}

#[test]
fn a_board_has_its_true_cells_under_a_b0_rule_that_comes_after_it() {
    let rows = vec![[0, 1, 1].repeat(50); 2];
    let board = read(format!("{{\"board\": {rows:?}, \"wrap\": true, \"rule\": \"B0/S8\"}}"));
    assert_eq!((board.to_grid::<u8>().unwrap(), board.population()), (rows, 100.into()));
}

#[test]
fn a_comment_that_looks_like_a_setting_is_saved_as_a_comment() {
    let mut universe = read("bo$2bo$3o!");
    universe.set_comments(["Rule: B36/S23", "B2/S", "wrap = true", "Comment: none", "Name: none"]);
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life105] {
        let saved = read(written(&universe, format));
        assert_eq!((saved.rule(), saved.comments()), (&Rule::LIFE, universe.comments()), "{format}");
    }
}

#[test]
fn what_may_change_the_result_is_an_error_on_its_line() {
    for (text, line, cause) in [
        // Files that are cut short.
        ("x = 3, y = 3\nbo$2bo$", 2, "cut short"),
        ("x = 9, y = 3\nbo$2bo$3o", 2, "cut short"),
        ("x = 3, y = 3\nbo$2bo$o2", 2, "cut short"),
        ("x = 3, y = 3\n.o.\n..o\nooo", 4, "cut short"),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n", 4, "cut short"),
        // Several patterns.
        ("010\n010\n\n111\n000", 4, "second board"),
        ("0,1\n1,0\n# next\n1,1\n0,0\n# next\n0,0", 4, "second board"),
        ("[0, 1, 0]\n[0, 1, 0]\n\n[1, 1, 1]\n[0, 0, 0]", 4, "second board"),
        (".O.\n.O.\n\n...\nOOO", 4, "second board"),
        ("OO\nOO\n!Name: Blinker\nOOO", 4, "second board"),
        ("Generation 0:\n.O.\n.O.\nGeneration 1:\n...\nOOO", 4, "another board"),
        ("Generation 0\n0 1 0\nGeneration 1\n1 1 1", 3, "another board"),
        ("#Life 1.06\n0 0\n#Life 1.06\n1 1", 3, "second board"),
        ("#MCell\n#L A\n#MCell\n#L A", 3, "second board"),
        ("```\n3o!\n```\nbo$2bo$3o!", 4, "second board"),
        // Decoration.
        ("Title\n-----\n.O.\n..O", 2, "decoration"),
        (".O.\n..O\n***", 3, "decoration"),
        ("Title:\n*******\n.*.\n..*\n***", 2, "decoration"),
        ("# Title\n#######\n.#\n..#\n###", 2, "decoration"),
        ("#.# top\n.#.", 1, "row with a note"),
        (".#.\n# <- last", 2, "row with a note"),
        ("#Life 1.05\n###\n.#.", 2, "a row or a comment"),
        ("#P 0 0\n.#\n## note", 3, "row with a note"),
        ("Title\n.O?\n..O", 2, "'?'"),
        ("%.%\n..O", 1, "'%'"),
        (".0.\n..O", 1, "'0'"),
        (".\u{41e}.\n..O", 1, "not a cell"),
        ("Glider: .O.\n..O", 1, "not a cell"),
        ("Board: 010\n001", 1, "damaged row"),
        (" OO\nO..O", 2, "spaces"),
        // Settings.
        ("!Rule: WireWorld\nOO", 1, "WireWorld"),
        ("!Rule: B2/S\n!Rule: B36/S23\nOO", 2, "contradicts"),
        ("A replicator in B36/S23\n.O\nOO", 1, "--rule"),
        ("HighLife bomber: bo$2o!", 1, "--rule"),
        ("x = 3, y = 1, wrap = torus\n3o!", 1, "\"wrap\""),
        ("# edges: wrap\n0,1,0", 1, "\"edges\""),
        ("birth = [3, 6]\nboard = [[0, 1, 0]]", 1, "\"birth\""),
        ("{\"board\": [[0, 1, 0]],\n\"speed\": 3}", 2, "\"speed\""),
        ("{\"rule\": {\"b\": [3]}, \"board\": [[0, 1, 0]]}", 1, "second board"),
        ("{\"width\": 9, \"height\": 9, \"cells\": [[4, 4], [5, 4]]}", 1, "size"),
        ("Size: 3x3\n0 1 0\n0 1 0", 1, "size 3x3"),
        ("int board[5][5] = {{0, 1, 0}, {1, 1, 0}};", 1, "size"),
        // Columns and code.
        ("x,y,alive\n0,0,1\n1,0,0", 1, "x,y,alive"),
        ("# age x y\n1 0 1\n1 1 0", 1, "age x y"),
        ("board = [[0, 1, 0]] * 3", 1, "\"* 3\""),
        ("np.array([[0, 1, 0]], dtype=int).T", 1, "\".T\""),
        ("np.rot90(\n[[0, 1, 0]]\n)", 1, "rot90"),
        ("Transpose[{{0, 1, 0}, {1, 1, 0}}]", 1, "Transpose"),
        ("transpose $ [[0, 1, 0]]", 1, "\"$\""),
        ("1 - np.array([[0, 1, 0]])", 1, "- np.array"),
        ("b = [[0, 1, 0]]\nb[0][0] = 1", 2, "b[0][0]"),
        ("[reversed([0, 1, 1]), [0, 0, 0]]", 1, "list"),
        // Numbers that are not cells.
        ("0,1,0\n1,1,0\n100", 3, "lone number"),
        ("010\n110\n4", 3, "lone number"),
        ("4\n0 1 0\n1 1 0", 1, "lone number"),
        ("3\n.O.\n..O", 1, "lone number"),
        ("0 1\n1 0\n0 1\n2 0", 3, "repeats"),
        ("{\"board\": [[null, 1], [1, 0]]}", 1, "holds \"null\""),
        ("P2\n3 1\n1\n0 1 0", 1, "PGM"),
        ("@RULE Mine\n@TABLE\n0,1,1,1", 1, "rule file"),
    ] {
        assert_eq!(refusal(text, cause).line(), Some(line), "{text}");
    }
    refusal("[0, 1, 0, 1]", "flat list");
    refusal("cells = [(0, 1), (1, 2)]  # (row, col)", "y comes first");
    refusal("1,1,\n1,1,", "empty column");
    let named = Universe::builder().rule(Rule::LIFE).read("Not in B36/S23\n.O\nOO".as_bytes());
    assert_eq!(named.unwrap().population(), 3);
}

#[test]
fn ordinary_pictures_and_harmless_remarks_are_read() {
    for text in [
        ".1.\n..1\n111",
        "_1_\n__1\n111",
        "-1-\n--1\n111",
        "row_index,col_index\n0,1\n1,2\n2,0\n2,1\n2,2",
        ". 1 .\n. . 1\n1 1 1",
        "Glider\n\n.1\n..1\n111",
        "Generation 0\n.#.\n..#\n###",
        "!It also works in B36/S23.\n! Edges: sharp\n.O\n..O\nOOO",
        "A glider\n--------\n\nx = 3, y = 3\nbo$2bo$3o!",
        "It works in B36/S23 too\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "#C Rule: B36/S23\nbo$2bo$3o!",
        "cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
    ] {
        assert_eq!((cells(text), read(text).rule()), (GLIDER.into(), &Rule::LIFE), "{text}");
    }
    assert_eq!(cells("111\n1..\n.1."), cells("OOO\nO..\n.O."));
    assert_eq!(cells("-1 -1\n1 -11"), [(-1, -1), (1, -11)].into());
    assert_eq!(cells("x_pos,y_pos\n0,0\n1,0"), [(0, 0), (1, 0)].into());
    assert_eq!(cells("Blinker\n...\nOOO\n..."), [(0, 1), (1, 1), (2, 1)].into());
    assert_eq!(cells("Generation 0:\n...\nOOO\n..."), [(0, 1), (1, 1), (2, 1)].into());
    assert_eq!(cells("!Name: Two blocks\nOO.\nOO.\n\nOO.\nOO.").len(), 8);
    assert_eq!(cells("OO\nOO\n\nOO\nOO").len(), 8);
}

/// One glider with a dead margin, in each kind of text.
const FILES: [&str; 14] = [
    "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!",
    "[M2]\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1",
    "!Name: Glider\n.O..\n..O.\nOOO.\n....",
    "Generation 0:\n4 4\n.*..\n..*.\n***.\n....",
    ".#..\n..#.\n###.\n....",
    "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2",
    "0,1,0,0\n0,0,1,0\n1,1,1,0\n0,0,0,0",
    "Start\n0100\n0010\n1110\n0000",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
    "board = [\n[0, 1, 0, 0],\n[0, 0, 1, 0],\n[1, 1, 1, 0],\n[0, 0, 0, 0],\n]",
    "{\n\"board\": [[0, 1, 0, 0], [0, 0, 1, 0], [1, 1, 1, 0], [0, 0, 0, 0]],\n\"name\": \"Glider\"\n}",
    "{(1, 0), (2, 1),\n(0, 2), (1, 2), (2, 2)}",
    "xq4_456",
];

fn facts(text: &str) -> Option<(CellSet, Rule)> {
    let universe = Universe::read(text.as_bytes()).ok()?;
    Some((universe.to_cell_set().unwrap(), universe.rule().clone()))
}

/// `file` with one more line, or `None` if that would follow the `!` of an RLE, where all is comment.
fn with_line(file: &str, place: Index, line: &str) -> Option<String> {
    let mut lines: Vec<_> = file.lines().collect();
    let at = place.index(lines.len() + 1);
    lines.insert(at, line);
    (!(file.ends_with('!') && at + 1 == lines.len())).then(|| lines.join("\n"))
}

/// Lines that are no valid part of any of [`FILES`].
fn foreign_line() -> impl Strategy<Value = String> {
    prop_oneof![
        "(|# |! |#C |// )[A-Z][c-n]{2,6}( [c-n]{1,6}| [0-9]{1,2}){0,3}:?",
        "[=~+]{3,9}|[-*#_]{5,9}",
        "[5-9][0-9]{0,2}",
        "\"[c-k]{3,6}\": ([0-9]|true|null|\"[a-z]{2}\"|\\[[0-9], [0-9]\\]),",
        "[c-k]{3,6} = [0-9]|\\* [2-9]|\\.T|board\\[0\\]\\[0\\] = 1",
        "[.O#]{3} <- [a-z]{3}",
    ]
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn an_added_line_or_key_changes_nothing_or_is_refused(line in foreign_line(), place in any::<Index>()) {
        for file in FILES {
            // Life 1.05 has rows of any width, so there a line of stars or dashes is a valid row.
            let is_row = file.contains("1.05") && line.trim_matches(['*', '-', '_']).is_empty();
            // Digits are a count in RLE.
            let is_count = file.ends_with('!') && line.parse::<u32>().is_ok();
            let Some(text) = with_line(file, place, &line).filter(|_| !is_row && !is_count) else { continue };
            let found = facts(&text);
            prop_assert!(found.is_none() || found == facts(file), "{text}");
        }
    }

    #[test]
    fn an_added_setting_is_applied_or_refused(
        mark in "|# |!|// ",
        setting in "(Rule: |rule = |\"rule\": \")B36/S23|(wrap|toroidal)(: | = )(true|1)|birth = 36|edges: wrap",
        place in any::<Index>(),
    ) {
        for file in FILES {
            let (before, line) = (facts(file).unwrap(), format!("{mark}{setting}"));
            // In RLE a `!` ends the cells.
            let Some(text) = with_line(file, place, &line).filter(|_| !(file.ends_with('!') && mark == "!")) else { continue };
            let Some((cells, rule)) = facts(&text) else { continue };
            let (rule, wanted) = (rule.to_string(), if setting.contains("B36") { "B36/S23" } else { ":T" });
            prop_assert!(rule.contains(wanted) && !setting.contains("birth") && cells.len() == before.0.len(), "{text}");
        }
    }

    #[test]
    fn an_added_column_is_refused(
        name in "[a-z]{1,6}",
        rows in prop::collection::vec([0..3u8, 0..3u8, 0..3u8], 1..6),
        place in 0..3usize,
        separator in "[,;\t ]",
    ) {
        let mut header = vec!["x", "y"];
        header.insert(place, &name);
        let lines = rows.iter().map(|row| row.map(|value| value.to_string()).join(&separator) + "\n");
        let text = format!("{}\n{}", header.join(&separator), lines.collect::<String>());
        prop_assert!(facts(&text).is_none(), "{text}");
    }
}
