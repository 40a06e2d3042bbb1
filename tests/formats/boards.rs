//! The m×n board, as programs print it and spreadsheets save it.

use sparselife::{Edges, Format, Universe};

use crate::{GLIDER, read, refusal};

const BOARD: [[u8; 3]; 2] = [[0, 1, 0], [1, 1, 0]];

#[track_caller]
fn assert_is_the_board(text: &str, format: Format) {
    let board = read(text);
    assert_eq!(board.to_grid::<u8>().unwrap(), BOARD, "{text}");
    assert_eq!(
        (board.rule().edges(), board.format(), board.warnings()),
        (Edges::Dead, Some(format), &[][..]),
        "{text}"
    );
}

#[test]
fn nested_lists_of_every_language_are_one_board() {
    for text in [
        "[[0,1,0],[1,1,0]]",
        "[\n  [\n    0,\n    1,\n    0\n  ],\n  [\n    1,\n    1,\n    0\n  ]\n]",
        "{\n  \"rows\": 2,\n  \"board\": [\n    [0, 1, 0],\n    [1, 1, 0]\n  ],\n  \"name\": \"a\"\n}",
        "Input: board = [[0,1,0],[1,1,0]]",
        "x = [[False, True, False], [True, True, False],]  # the start",
        "# the start\nboard = [\n  [0, 1, 0],  # top [1]\n  [1, 1, 0],\n]",
        "((0, 1, 0), (1, 1, 0))",
        "[0, 1, 0]\n[1, 1, 0]\n",
        "[['0', '1', '0'], ['1', '1', '0']]",
        "[\"010\", \"110\"]",
        "[[0. 1. 0.]\n [1. 1. 0.]]",
        "Out[3]: array([[0, 1, 0],\n       [1, 1, 0]], shape=(2, 3), dtype=uint8)",
        "import numpy as np\nboard = np.array([[0, 1, 0], [1, 1, 0]])",
        "[array([0, 1, 0], dtype=int8), array([1, 1, 0], dtype=int8)]",
        "[[np.int64(0), np.int64(1), np.int64(0)], [np.True_, np.True_, np.False_]]",
        "int board[2][3] = {{0, 1, 0}, // top\n {1, 1, 0}};",
        "int[][] board = new int[][] {{0, 1, 0}, {1, 1, 0}};",
        "let board: [[u8; 3]; 2] = [[0u8, 1, 0], [1, 1, 0]];",
        "vec![vec![0, 1, 0], vec![1, 1, 0]]",
        "A = [0 1 0; 1 1 0];",
        "A = [0 1 0\n     1 1 0]",
    ] {
        assert_is_the_board(text, Format::Json);
    }
}

#[test]
fn tables_with_every_separator_are_one_board() {
    for text in [
        "0,1,0\n1,1,0",
        "0\t1\t0\n1\t1\t0",
        "  0   1   0\n  1   1   0",
        "010\n\n110",
        "\"0\",\"1\",\"0\"\n\"1\",\"1\",\"0\"",
        "\"0,1,0\"\n\"1,1,0\"",
        "sep=;\n0,0;1,0;0,0\n1,0;1,0;0,0",
        "FALSE,TRUE,FALSE\nTRUE,TRUE,FALSE",
        "a,b,c\n0,1,0\n1,1,0",
        "My board (3x2),,\n,,\n0,1,0\n1,1,0\n,,",
        "# saved by numpy\n0.0e+00 1.0e+00 0.0e+00\n1.0e+00 1.0e+00 0.0e+00",
        "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 1 | 1 | 0 |",
    ] {
        assert_is_the_board(text, Format::Csv);
    }
    for with_empty_column in ["0, 1, 0,\n1, 1, 0,\n", "My board (3x2),,,\n,,,\n,0,1,0\n,1,1,0\n,,,"] {
        assert_eq!(read(with_empty_column).to_grid::<u8>().unwrap(), [[0, 1, 0], [1, 1, 0]]);
    }
}

#[test]
fn a_size_above_rows_makes_them_a_board() {
    for heading in ["2 3", "3 2\n", "Generation 1:\n2 3", "First case\n\n3,2"] {
        for (rows, format) in [
            (".*.\n**.", Format::Plaintext),
            (".#.\n##.", Format::Plaintext),
            ("◻◼◻\n◼◼◻", Format::Plaintext),
            ("010\n110", Format::Csv),
            ("0 1 0\n1 1 0", Format::Csv),
            ("[[0,1,0],[1,1,0]]", Format::Json),
        ] {
            assert_is_the_board(&format!("{heading}\n{rows}"), format);
        }
    }
    assert_eq!(read("3 2\n0 1\n1 0\n1 1").to_grid::<u8>().unwrap(), [[0, 1], [1, 0], [1, 1]]);
    assert_eq!(read("Dead:\n2 2\n..\n..").to_grid::<u8>().unwrap(), [[0, 0], [0, 0]]);
}

#[test]
fn a_picture_may_have_a_title_and_be_drawn_in_squares() {
    for text in [
        "Generation 1:\n.O.\n..O\nOOO",
        "Glider\n.#.\n..#\n###",
        "□■□\n□□■\n■■■",
        "⬜\u{fe0f}⬛\u{fe0f}\n⬜\u{fe0f}⬜\u{fe0f}⬛\u{fe0f}\n⬛\u{fe0f}⬛\u{fe0f}⬛\u{fe0f}",
    ] {
        let picture = read(text);
        assert_eq!((picture.to_cell_set().unwrap(), picture.warnings().len()), (GLIDER.into(), 0), "{text}");
        assert_eq!(picture.rule().edges(), Edges::Open);
    }
    refusal("Title:\n#..#\nand then prose", "not a cell");
}

#[test]
fn a_doubtful_board_is_an_error_on_its_line() {
    for (text, line, cause) in [
        ("[[0,1],\n[1]]", 2, "row 2 of the board has length 1"),
        ("[[0,1],\n[]]", 2, "row 2 of the board has length 0"),
        ("[[0,1],\n[1,0.5]]", 2, "row 2, column 2"),
        ("[[0,1],\n[1,,0]]", 2, "holds nothing"),
        ("[[0,1],\n[1,null]]", 2, "0 or 1"),
        ("[[0,1],\n[1,0]", 2, "cut short"),
        ("[[0,1],\n[1,0}]", 2, "bracket"),
        ("[[0,1],\n1,0]", 2, "row 2"),
        ("[[0,1],\n[[1,0]]]", 2, "holds a list"),
        ("[[0,1]],\n[1,0]]", 2, "second board"),
        ("[[[0,1]],\n[[1,0]]]", 2, "second board"),
        ("Input: board = [[0,1]]\nOutput: [[0,0]]", 2, "second board"),
        ("[[0 1 ... 0]]", 1, "shortened"),
        ("[[0; 3]; 2]", 1, "write out"),
        ("[0 1 2 0; 1 0 0 0]", 1, "row 1, column 3"),
        ("[[1],\n[0,1]]", 2, "row 2 of the board has length 2"),
        ("3 3\n010\n110", 1, "size 3 3 does not fit the 2 rows of 3"),
        ("Generation 1:\n4 2\n.*.\n**.", 2, "does not fit"),
        ("2 3\n.*.\n**", 1, "shorter"),
        ("0,1\n1\n", 2, "lone number"),
        ("0,1,1\n1,0\n", 2, "row 2 of the board has length 2"),
        ("x,1\n0,1\n", 1, "damaged row"),
        ("0,x,1\n0,1,1\n", 1, "row 1, column 2"),
        ("#DIV/0!,0,1\n0,1,1\n", 1, "row 1, column 1"),
        ("0,1\n#N/A,1\n", 2, "row 2, column 1"),
        ("[[NaN,1]]", 1, "holds \"NaN\""),
        ("01x0\n0110\n", 1, "row 1"),
        ("0,1,1\n0,,1\n", 2, "holds nothing"),
        ("1,1,\n,1,1\n", 2, "row 2"),
        ("0110\n0120\n", 2, "row 2, column 3"),
        ("0,1,2\n0,1,1\n", 1, "header"),
        ("1,2,3\n0,1,1\n", 1, "header"),
        (",0,1\n0,0,1\n1,1,0\n", 1, "header"),
        (",a,b\n0,0,1\n1,1,0\n", 1, "index"),
        ("\ta\tb\n0\t0\t1\n1\t1\t0\n", 1, "index"),
        (",x,y\n0,0,1\n1,1,0\n", 1, "index"),
        ("id,a,b\n0,0,1\n1,1,0\n", 1, "index"),
        ("0,1,1\n1,0,0\n2,1,1\n", 3, "index"),
        ("0,1\n1,0\nTotal,1\n", 3, "row 3"),
    ] {
        let error = refusal(text, cause);
        assert!(error.line() == Some(line), "{error}, in {text:?}");
    }
}

#[test]
fn words_survive_the_ends_of_chunks() {
    let row = format!("vec![{}], // é\n", "true, 0.0, np.int64(1), '0', ".repeat(301));
    let board = read(format!("[{}]", row.repeat(100)));
    assert_eq!(board.to_grid::<u8>().unwrap(), vec![[1, 0].repeat(602); 100]);
    let strings = format!("['{0}', '{0}']", "10".repeat(70_000));
    assert_eq!(read(strings).to_grid::<u8>().unwrap(), vec![[1, 0].repeat(70_000); 2]);
}

#[test]
fn the_smallest_boards_keep_their_shape() {
    for (text, rule) in [
        ("[[1]]", ":P1,1"),
        ("1", ":P1,1"),
        ("0\n1\n", ":P1,2"),
        ("[]", ""),
        ("[[], []]", ""),
        ("{\"matrix\": []}", ""),
        ("1 1\n1", ":P1,1"),
        ("1 1\n1 1", ":P2,2"),
    ] {
        assert_eq!(read(text).rule().to_string(), format!("B3/S23{rule}"), "{text}");
    }
}

#[test]
fn a_board_lies_where_from_grid_puts_it() {
    for edges in [Edges::Dead, Edges::Wrap, Edges::Open] {
        let expected = Universe::from_grid(&BOARD, edges).unwrap();
        for text in ["[[0,1,0],[1,1,0]]", "010\n110", ".O.\nOO"] {
            let board = Universe::builder().edges(edges).read(text.as_bytes()).unwrap();
            assert_eq!(
                (board.rule(), board.to_cell_set().unwrap()),
                (expected.rule(), expected.to_cell_set().unwrap())
            );
        }
    }
}
