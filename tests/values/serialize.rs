//! The forms of the feature `serde`.

use serde_json::{from_str, from_value, json, to_string, to_value};
use sparselife::{CellSet, Count, Edges, Pattern, Rect, Rule, Universe};

use crate::ENGINES;

type Game = (CellSet, Rect, Rule, Count, Universe, Universe);

fn gun_at(generation: &str) -> Universe {
    let mut gun = Universe::from(Pattern::named("gosper-gun").unwrap().cells());
    gun.advance_to(&generation.parse().unwrap()).unwrap();
    gun
}

fn assert_same(one: &Universe, other: &Universe) {
    assert!(one.same_cells(other).unwrap());
    assert_eq!((one.rule(), one.generation(), one.name()), (other.rule(), other.generation(), other.name()));
}

/// The sample is never rewritten: it proves that saved games still open.
#[test]
fn the_saved_sample_opens_and_is_what_is_written() {
    let mut named: Universe = "#N Traveller\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!".parse().unwrap();
    named.advance(5).unwrap();
    let game: Game = (
        CellSet::from([(i64::MIN, 7), (2, -1), (1, -1)]),
        Rect::new((-1, -2), (3, 4)),
        "B2-a/S12:T40,30".parse().unwrap(),
        "2^70".parse().unwrap(),
        named,
        gun_at("1e6"),
    );
    let sample = include_str!("saved/game.json");
    let read: Game = from_str(sample).unwrap();
    assert_eq!((&read.0, &read.1, &read.2, &read.3), (&game.0, &game.1, &game.2, &game.3));
    assert_same(&read.4, &game.4);
    assert_same(&read.5, &game.5);
    assert_eq!(to_string(&game).unwrap(), sample.trim_end());
}

#[test]
fn a_universe_comes_back_whole_and_goes_on_alike() {
    let mut flashing = Universe::builder().rule("B03/S23".parse().unwrap()).soup(20, 20, 0.4, 1).unwrap();
    flashing.step().unwrap();
    let board = Universe::from_grid(&[[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]], Edges::Wrap).unwrap();
    let far_apart = Universe::from(CellSet::from([(i64::MIN + 9, 0), (i64::MAX - 9, 1 << 60)]));
    for mut universe in [Universe::new(), flashing, board, far_apart, gun_at("1e30")] {
        let text = to_string(&universe).unwrap();
        assert!(text.len() < 100_000, "{} bytes", text.len());
        let mut read: Universe = from_str(&text).unwrap();
        assert_same(&read, &universe);
        read.advance(3).unwrap();
        universe.advance(3).unwrap();
        assert_same(&read, &universe);
    }
}

#[test]
fn the_form_does_not_depend_on_the_engine() {
    for side in [20, 200] {
        let forms = ENGINES.map(|engine| {
            to_string(&Universe::builder().engine(engine).soup(side, side, 0.5, 2).unwrap()).unwrap()
        });
        assert!(forms.iter().all(|form| *form == forms[0]));
    }
}

#[test]
fn bad_data_is_an_error_that_names_the_cause() {
    let ending_in = |end: &str| {
        let mut gun = to_value(gun_at("0")).unwrap();
        gun["pattern"] =
            json!(gun["pattern"].as_str().unwrap().split("$10bo").next().unwrap().to_owned() + end);
        from_str::<Universe>(&gun.to_string()).unwrap_err()
    };
    let messages = [
        (from_str::<CellSet>("[[1, 2, 3]]").unwrap_err(), "trailing"),
        (from_str::<CellSet>("[[1, 9223372036854775808]]").unwrap_err(), "i64"),
        (from_str::<Rect>(r#"{"left": 1, "top": 0, "right": 0, "bottom": 0}"#).unwrap_err(), "inside out"),
        (from_str::<Rule>(r#""B9/S23""#).unwrap_err(), "B9"),
        (from_str::<Count>("-1").unwrap_err(), "not a count"),
        (from_str::<Count>("1.5").unwrap_err(), "whole number"),
        (ending_in(""), "cut short"),
        (ending_in("!"), "was saved with 36"),
        (from_str::<Universe>(r#"{"population": "1"}"#).unwrap_err(), "pattern"),
    ];
    for (error, cause) in messages {
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(from_str::<Count>("12").unwrap(), 12);
}

#[test]
fn a_board_still_keeps_its_true_cells_under_b0_after_a_round_trip() {
    for side in [5, 200] {
        let cells: Vec<bool> = (0..side * side).map(|i| i % 3 == 0).collect();
        let board = Universe::from_flat(&cells, side, Edges::Wrap).unwrap();
        let mut pattern = Universe::builder().rule(board.rule().clone()).build().unwrap();
        pattern.paste(&board.to_cell_set().unwrap()).unwrap();
        pattern.set_comments(["", "#board", ""]);
        for (universe, keeps_true_cells) in [(board, true), (pattern, false)] {
            // A format that does not name its fields gives them as a sequence, which must keep its length.
            let named = to_value(&universe).unwrap();
            assert_eq!(named.as_object().unwrap().len(), 2);
            let sequence = json!([named["population"], named["pattern"]]);
            for mut each in [universe, from_value(named).unwrap(), from_value(sequence).unwrap()] {
                each.set_rule(format!("B0/S8:T{side},{side}").parse().unwrap()).unwrap();
                let now: Vec<bool> = each.to_flat(each.rule().area().unwrap()).unwrap();
                assert!(now.iter().zip(&cells).all(|(now, before)| (now == before) == keeps_true_cells));
            }
        }
    }
}
