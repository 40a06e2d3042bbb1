//! Lists of coordinates, and how they are told from boards.

use proptest::prelude::*;
use sparselife::{CellSet, Edges, ErrorKind, Format, Universe};

use crate::{cells, read, refusal};

/// It could be a board of three rows, and is not the same with x and y exchanged.
const CELLS: [(i64, i64); 3] = [(0, 0), (1, 0), (1, 1)];

#[track_caller]
fn assert_lists(text: &str, expected: impl Into<CellSet>, warnings: usize) {
    let universe = read(text);
    assert_eq!(universe.to_cell_set().unwrap(), expected.into(), "{text}");
    assert_eq!((universe.format(), universe.rule().edges()), (Some(Format::Life106), Edges::Open), "{text}");
    assert_eq!(universe.warnings().len(), warnings, "{text}: {:?}", universe.warnings());
}

#[test]
fn a_text_that_says_it_lists_cells_does() {
    for text in [
        "x,y\n0,0\n1,0\n1,1",
        "\"X\";\"Y\"\n0;0\n1;0\n1;1",
        "row\tcol\n0\t0\n0\t1\n1\t1",
        "# y x\n0.0e+00 0.0e+00\n0.0e+00 1.0e+00\n1.0e+00 1.0e+00",
        "| x | y |\n|---|---|\n| 0 | 0 |\n| 1 | 0 |\n| 1 | 1 |",
        "(row, column)\n(0, 0)\n(0, 1)\n(1, 1)",
        "{(0, 0), (1, 0), (1, 1)}",
        "[(0, 0), (1, 0), (1, 1)]",
        "(0, 0), (1, 0), (1, 1)",
        "live = frozenset({(0, 0),\n (1, 0), (1, 1), (1, 1)})",
        "set([(0, 0), (1, 0), (1, 1)])",
        "let cells = CellSet::from([(0, 0), (1, 0), (1, 1)]);",
        r#"[{"x":0,"y":0},{"y":0,"x":1},{"x":"1","y":"1"}]"#,
        "{\"cells\": [\n {\n  \"row\": 0,\n  \"col\": 0\n },\n {\"row\": 0, \"col\": 1}, {\"row\": 1, \"col\": 1}]}",
        "{\"x\": 0, \"y\": 0}\n{\"x\": 1, \"y\": 0}\n{\"x\": 1, \"y\": 1}",
        "[{x: 0, y: 0}, {x: 1, y: 0}, {x: 1, y: 1}]",
        "{Cell { x: 0, y: 0 }, Cell { x: 1, y: 0 }, Cell { x: 1, y: 1 }}",
        "[Point(x=0, y=0), Point(x=1, y=0), Point(x=1, y=1)]",
        "#R\n0 0\n1 0\n1 1",
        "#N Name\n#A\n0 0\n1 0\n1 1",
        "#Life 1.05b\n0 0\n1 0\n1 1",
    ] {
        assert_lists(text, CELLS, 0);
    }
}

#[test]
fn a_first_pair_under_a_header_is_no_size() {
    assert_lists("row,col\n3,2\n0,1\n1,0\n1,1", [(2, 3), (1, 0), (0, 1), (1, 1)], 0);
}

#[test]
fn pairs_that_cannot_be_a_board_are_cells_with_a_warning() {
    for text in [
        "0 0\n1 0\n-4 12",
        "3\n0,0\n1,0\n-4,12",
        "[[0,0],[1,0],[-4,12]]",
        "array([[ 0.,  0.],\n [ 1.,  0.],\n [-4., 12.]])",
        "[0, 0, 1, 0, -4, 12]",
        "[0, 0, 1,\n 0, -4,\n 12\n]",
    ] {
        assert_lists(text, [(0, 0), (1, 0), (-4, 12)], 1);
        assert!(read(text).warnings()[0].contains("x first"));
    }
    assert_lists("3\n0 0\n1 0\n1 1", CELLS, 1);
    assert_lists("5 7\n0 1\n1 1", [(5, 7), (0, 1), (1, 1)], 1);
    let ten: String = (0..10).map(|x| format!("{x} 1\n")).collect();
    assert_lists(&format!("10\n{ten}"), (0..10).map(|x| (x, 1)).collect::<CellSet>(), 1);
}

#[test]
fn what_is_a_board_stays_one_unless_the_caller_says_otherwise() {
    for text in
        ["[[0,0],[1,0],[1,1]]", "((0, 0), (1, 0), (1, 1))", "{{0, 0}, {1, 0}, {1, 1}}", "0 0\n1 0\n1 1"]
    {
        assert_eq!(read(text).to_grid::<u8>().unwrap(), [[0, 0], [1, 0], [1, 1]], "{text}");
        let listed = Universe::builder().format(Format::Life106).read(text.as_bytes()).unwrap();
        assert_eq!(listed.to_cell_set().unwrap(), CELLS.into(), "{text}");
    }
    for text in ["{(0, 1, 0), (1, 1, 0)}", r#"{"x": 3, "y": 2, "board": [[0, 1, 0], [1, 1, 0]], "tags": []}"#]
    {
        assert_eq!(read(text).to_grid::<u8>().unwrap(), [[0, 1, 0], [1, 1, 0]], "{text}");
    }
    assert!(Universe::builder().format(Format::Json).read("[[0,2]]".as_bytes()).is_err());
}

#[test]
fn a_slip_in_a_list_is_an_error_on_its_line() {
    for (text, line, cause) in [
        ("x,y\n4,4\n5", Some(3), "lone number"),
        ("x,y\nNaN,-1\n4,4\n5,5", Some(2), "damaged row"),
        ("x,y,age\n-4,4,1\n5,5,1", Some(1), "only the columns of x and y"),
        ("4 4\n5 5\n6 6\n7 7.5", Some(4), "\"7.5\" is not one"),
        ("{(4, 4),\n(5, 5, 5)}", Some(2), "a third number"),
        ("[{\"x\": 4, \"y\": 1},\n{\"x\": 5, \"x\": 1}]", Some(2), "named twice"),
        ("[{\"x\": 4, \"y\": 1, \"alive\": false}]", Some(1), "\"alive\""),
        ("x,y\n0,99999999999999999999", Some(2), "64-bit"),
        ("[4, 4, 5, 5, 6, 6, 7]", None, "a number is missing"),
        ("3\n4 4\n5 5", Some(1), "3 does not count"),
    ] {
        assert_eq!(refusal(text, cause).line(), line, "{text}");
    }
    let torus = Universe::builder().rule("B3/S23:T8,8".parse().unwrap());
    assert_eq!(torus.read("x,y\n0,0\n9,9".as_bytes()).unwrap_err().line(), Some(3));
    let long = format!("x,y\n{}", "0,0\n".repeat(100_000));
    let error = Universe::builder().memory_limit(1 << 20).read(long.as_bytes()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MemoryLimit);
}

#[test]
fn xlife_blocks_are_refused_by_name() {
    for text in [
        "#B ship\n#P\n**\n#E",
        "#I gun.life 0 0",
        "#R\n0 0\n#I :ship 2 0 0 1 0",
        "#Life 1.05\n#P\n*\n#I other",
    ] {
        assert_eq!(refusal(text, "#B and #I").kind(), ErrorKind::Unsupported);
    }
    assert_eq!(cells("#I like this one\n#P\n**").len(), 2);
}

proptest! {
    #![proptest_config(crate::seeded(50))]

    #[test]
    fn a_hash_set_reads_back_as_rust_prints_it(set in prop::collection::hash_set((-1..3i64, any::<i64>()), 1..9)) {
        let expected: CellSet = set.iter().copied().collect();
        for text in [format!("{set:?}"), format!("{set:#?}")] {
            prop_assert_eq!(&text.parse::<CellSet>().unwrap(), &expected);
        }
    }
}
