//! What each of Life's own formats means: where its cells land, its rule, and what is refused.

use proptest::prelude::*;
use sparselife::{CellSet, Edges, ErrorKind, Rule, Universe};

use crate::{GLIDER, cells, read, refusal, shifted};

#[test]
fn every_way_of_drawing_a_glider_is_a_glider() {
    for text in [
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "y = 3, x = 3,\nrule = Life\nb o $ 2b o $ 3o 5$!",
        "x = 3, y = 3\n#C between\nbo$\n#C within\n02bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\nBA$D.C$EAC!",
        "bob$bbo$ooo",
        "BO$2BO$3O!",
        ".A$2.A$3A!",
        "!Name: Glider\n\n.O\n..O\nOOO\n\n",
        "# a comment\n.X.\n..*\nOOO",
        ".#\n..#\n###",
        ". O .\n. . O\nO O O",
        "-*-\n--*\n***",
        "#P 0 0\n.*\n..*\n\n***",
        "#Life 1.05\n#P\n.#\n..#\n###",
        "#Life 1.06\n#D note\n1\t0\n+2, 1\n0 2\n1 2\n2 2\n2 2",
        "xq4_456",
    ] {
        assert_eq!(cells(text), GLIDER.into(), "{text}");
    }
    assert_eq!(cells("O…O\n\nO"), [(0, 0), (4, 0), (0, 2)].into());
    assert_eq!(cells("##\n##").len(), 4);
}

#[test]
fn apgcodes_have_gaps_strips_and_a_rule() {
    assert_eq!(cells("xs5_1w1x1y01zg"), [(0, 0), (3, 0), (7, 0), (12, 0), (0, 9)].into());
    assert_eq!(read("xq4_153/b36s23").rule().to_string(), "B36/S23");
}

#[test]
fn a_position_comes_from_any_of_its_lines() {
    for line in ["#CXRLE Pos=-7,3", "#CXRLE Gen=1,000 Pos = -7, 3", "#P -7 3", "#R -7 3", "#P-7 3"] {
        assert_eq!(cells(format!("{line}\nx = 3, y = 3\nbo$2bo$3o!")), shifted(GLIDER, (-7, 3)), "{line}");
    }
    assert_eq!(cells("#Rabbits\n#Pulsar 1 2\n#P 4 spaceship\nbo$2bo$3o!"), GLIDER.into());
}

#[test]
fn on_a_grid_rle_is_centred_by_its_header() {
    for (header, origin) in [
        ("x = 3, y = 3, rule = Life:T10,5", (-1, -1)),
        ("x = 6, y = 4, rule = Life:T0,5", (-3, -2)),
        ("x = 0, y = 0, rule = Life:P10,5", (-5, -2)),
        ("x = 11, y = 3, rule = Life:P10,5", (-5, -2)),
    ] {
        assert_eq!(cells(format!("{header}\nbo$2bo$3o!")), shifted(GLIDER, origin), "{header}");
    }
}

#[test]
fn macrocell_roots_of_every_size_are_centred() {
    assert_eq!(cells("[M2]\n$$$$$$$*$\n4 0 1 0 0"), [(0, 0)].into());
    let mut file = String::from("[M2]\n*$\n");
    for level in 3..12 {
        assert_eq!(cells(&file), [(-(1 << (level - 1)), 1 - (1 << (level - 1)))].into());
        file += &format!("{} {} 0 0 0\n", level + 1, level - 2);
    }
    let states = "[M2]\n#R LifeHistory\n1 0 3 2 1\n2 0 0 0 1\n3 2 0 0 0\n4 0 0 0 3";
    assert_eq!(cells(states), [(3, 3), (3, 4)].into());
}

#[test]
fn the_rule_of_the_header_overrides_a_hash_line() {
    assert_eq!(read("#r 23/36\nx = 1, y = 1, rule = B2/S\no!").rule().to_string(), "B2/S");
    assert_eq!(read("#R B36/S23\nx = 1, y = 1\no!").rule().to_string(), "B36/S23");
}

#[test]
fn a_given_rule_replaces_what_it_names() {
    for (file, given, edges, expected) in [
        ("B36/S23:T9,8", "B2/S", None, "B2/S:T9,8"),
        ("B36/S23:T9,8", "B2/S:P5,5", None, "B2/S:P5,5"),
        ("B03/S23:T9,8", "Life", Some(Edges::Dead), "B3/S23:P9,8"),
        ("B3/S23:K9*,8", "Life:T9,8", None, "B3/S23:T9,8"),
        ("B3/S23:K9*,8", "Life", Some(Edges::Open), "B3/S23"),
    ] {
        let builder = Universe::builder().rule(given.parse().unwrap());
        let builder = edges.into_iter().fold(builder, |builder, edges| builder.edges(edges));
        let universe = builder.read(format!("x = 1, y = 1, rule = {file}\no!").as_bytes()).unwrap();
        assert_eq!(universe.rule().to_string(), expected);
    }
    let klein = Universe::builder().rule(Rule::LIFE).read("x = 1, y = 1, rule = Life:K9*,8\no!".as_bytes());
    assert_eq!(klein.unwrap().rule().to_string(), "B3/S23:K9*,8");
    let sizeless = Universe::builder().edges(Edges::Wrap).read("3o!".as_bytes());
    assert!(sizeless.unwrap_err().to_string().contains("B3/S23:T40,30"));
}

#[test]
fn a_fault_is_an_error_on_its_line() {
    for (text, line, cause) in [
        ("#C\nx = 1, y = 1, rule = B2/S/C3\no!", 2, "Generations"),
        ("x = 1, y = one\no!", 1, "not a size"),
        ("x = 1, y = 1, = B36/S23\no!", 1, "without x, y or rule"),
        ("x = 1, y = 1\no$\n0o!", 3, "count of 0"),
        ("x = 1, y = 1\no$\n.AB!", 3, "state 2"),
        ("x = 1, y = 1\n3B!", 2, "state 2"),
        ("x = 1, y = 1\nxA!", 2, "state 217"),
        ("x = 1, y = 1, rule = LifeHistory\nAF!", 2, "state 6"),
        ("x = 1, y = 1\no$\nx = 1, y = 1\no!", 3, "'='"),
        ("x = 1, y = 1\no$\n#r 23/36\no!", 3, "after the first cells"),
        ("x = 40, y = 1, rule = Life:P40,1\n20o\n21o\n5b!", 3, "x = 20 is outside"),
        ("x = 4, y = 1, rule = Life:P4,1\no$\no!", 3, "y = 1 is outside"),
        ("#CXRLE Pos=9223372036854775807,0\nx = 2, y = 1\no\no!", 4, "64-bit"),
        ("#CXRLE Gen=-4\no!", 1, "not a count"),
        ("!Name\n.O\n.Q", 3, "'Q'"),
        (" O\n  O\nOOO", 2, "spaces"),
        ("OOO\nO O", 2, "spaces"),
        ("OXO\nXXO", 1, "both"),
        ("####\n# Glider\n.O.", 3, "second board"),
        ("#.\n.O", 2, "both"),
        ("#Life 1.05\n#R B3/S23:P3,3\n#P 1 1\n**", 4, "outside"),
        ("#Life 1.05\n#P 1 1\n**\n#R 23/36", 4, "after the first cells"),
        ("#Life 1.06\n0 0\n1", 3, "pair"),
        ("#Life 1.06\n0 0\n1 2 3", 3, "pair"),
        ("[M2]\n*********$", 2, "not a leaf"),
        ("[M2]\n$$$$$$$$*$", 2, "not a leaf"),
        ("[M2]\n*$\n4 1 0 0", 3, "not a node"),
        ("[M2]\n*$\n4 1 0 0 99999999999999999999999", 3, "not an earlier node"),
        ("[M2]\n1 0 0 0 2", 2, "state 2"),
        ("[M2]\n#R Life:T8,8\n*$\n4 1 0 0 0\n5 2 0 0 0\n6 3 0 0 0", 6, "outside"),
        ("xs5_33", 1, "draws 4 cells"),
        ("xp2_7y", 1, "y without"),
        ("xp2_7\nxs4_33", 2, "second board"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", 1, "holds no cells"),
    ] {
        let error = refusal(text, cause);
        assert_eq!(error.line(), Some(line), "{error}, in {text:?}");
    }
}

#[test]
fn an_rle_without_its_end_is_read_only_if_it_has_its_whole_size() {
    assert!(read("x = 3, y = 3\nbo$2bo$3o").warnings()[0].contains("does not end with `!`"));
    refusal("x = 3, y = 3, rule = B3/S2", "cut short");
}

#[test]
fn notes_are_kept_without_their_control_characters() {
    let universe = read("#N a\u{1b}[2J\n#O b\u{9b}\n#C  c\u{7}\u{202e}\no! after\n#C the end");
    assert_eq!((universe.name(), universe.author()), (Some("a�[2J"), Some("b�")));
    assert_eq!(universe.comments(), [" c��", "after", "the end"]);
}

#[test]
fn a_cell_set_refuses_what_it_would_run_wrongly() {
    for text in ["x = 1, y = 1, rule = B36/S23\no!", "x = 1, y = 1, rule = Life:T5\no!"] {
        assert_eq!(text.parse::<CellSet>().unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    /// Runs of every length that the reader treats apart, with line breaks anywhere.
    #[test]
    fn rle_runs_land_where_a_naive_reader_puts_them(
        runs in prop::collection::vec((prop_oneof![20 => 1..4i64, 4 => 1..40i64, 1 => 400..700i64], 0..101), 1..400),
        wrap in 1..90usize,
    ) {
        let (mut text, mut expected, mut x, mut y) = (String::new(), CellSet::new(), 0, 0);
        for (count, kind) in runs {
            text += &if count > 1 { count.to_string() } else { String::new() };
            text.push(if kind == 100 { '$' } else if kind < 50 { 'b' } else { 'o' });
            expected.extend((x..x + count).filter(|_| text.ends_with('o')).map(|x| (x, y)));
            (x, y) = if kind == 100 { (0, y + count) } else { (x + count, y) };
        }
        let lines = text.as_bytes().chunks(wrap).collect::<Vec<_>>().join(&b'\n');
        prop_assert_eq!(cells([&b"x = 0, y = 0\n"[..], &lines, b"!"].concat()), expected);
    }
}

#[test]
fn a_row_may_be_longer_than_a_window_and_a_chunk() {
    let file = format!("x = 0, y = 0\n{}!", "12bo2b3o".repeat(20_000));
    assert_eq!(cells(file), (0..20_000).flat_map(|n| [12, 15, 16, 17].map(|x| (18 * n + x, 0))).collect());
}
