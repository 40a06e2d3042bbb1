//! The spellings of rules, their canonical form, and the rules that are refused.

use proptest::prelude::*;
use sparselife::{ErrorKind, Rule, Universe};

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[test]
fn every_spelling_of_life_is_life() {
    let spellings = "B3/S23|b3s23|S23/B3|s23b3| B3 / S23 |23/3|B3_S32|B3/23|23/B3|S23/3|Life|Conway's Life|\
                     23/3/2|B3/S23/C2|B3aceijknqry/S23|B3/S23:T0,0|B3aceij3knqry/S23|\
                     MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==";
    for text in spellings.split('|') {
        assert_eq!(text.parse::<Rule>().unwrap(), Rule::LIFE, "{text}");
    }
}

#[test]
fn rules_display_in_canonical_form() {
    for (text, expected) in [
        ("HighLife", "B36/S23"),
        ("Day & Night", "B3678/S34678"),
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("B/S012345678", "B/S012345678"),
        ("B2ceikn/S12", "B2-a/S12"),
        ("12/2-a", "B2-a/S12"),
        ("B3/S2-I34Q", "B3/S2-i34q"),
        ("B2nka/S1-c", "B2akn/S1e"),
        ("B4-aceijk/S4-aceij", "B4nqrtwyz/S4-aceij"),
        ("b3s23 : t7", "B3/S23:T7,7"),
        ("LeapLife", "B2n3/S23-q"),
        ("B2a2c3/S23", "B2ac3/S23"),
        ("23/03", "B03/S23"),
        ("AntiLife", "B0123478/S01234678"),
        ("34/2h", "B2/S34H"),
        ("b2s013v", "B2/S013V"),
        ("B2omp/S2omp34H", "B2/S234H"),
        ("B1e2ak3inqy4ny5e/S", "B1/SV"),
        ("w110", "W110"),
        ("W0", "B/S012345678"),
        ("map aW3Qqg==", "MAPaW3Qqg"),
        ("Life:T30-35,20", "B3/S23:T30-5,20"),
        ("Life:T30,20+20", "B3/S23:T30,20"),
        ("Life:k30,20", "B3/S23:K30,20*"),
        ("Life:K30*-3,20", "B3/S23:K30*+1,20"),
        ("Life:K5*+1,4", "B3/S23:K5*,4"),
        ("Life:K30*", "B3/S23:K30*,30"),
        ("Life:T30+5", "B3/S23:T30+5,30"),
        ("Life:T4611686018427387904,1", "B3/S23:T4611686018427387904,1"),
        ("Life:C7", "B3/S23:C7,7"),
        ("Life:S7,7", "B3/S23:S7"),
        ("Life:P0,8", "B3/S23:P0,8"),
    ] {
        assert_eq!(canonical(text), expected);
    }
}

#[test]
fn what_is_not_run_is_refused_by_name() {
    for (text, name) in [
        ("345/2/4", "Generations"),
        ("/2/3", "Generations"),
        ("B2/S/C3", "Generations"),
        ("B2S345/4", "Generations"),
        ("B2/S345C6", "Generations"),
        ("g4b2s345", "Generations"),
        ("B45/S34L", "triangular"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("B2/S34/C3H", "Generations"),
        ("34/2/3V", "Generations"),
        ("MAPaW3Qqg/3", "Generations"),
        ("W111", "odd"),
        ("WireWorld", "WireWorld"),
        ("LifeSuper", "more than two states"),
        ("Banks-I", "Banks-I"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert!(error.to_string().contains(name) && error.to_string().contains("rule"), "{error}");
    }
}

#[test]
fn malformed_rules_are_invalid() {
    let texts = "|/|b|23|B39/S23|B3/S2z|B33a/S23|B3-/S23|B3/B3|S2/S3|B3/S8a|B3/S23:|B3/S23:T|B3/S23:T-4,4|\
                 B3/S23:P4,4,4|B3/S23:Q4|B3/S2é|é|B5/SV|B7/SH|B2a/SV|B2a/SH|B1o/SH|B2-a2c/S|W256|\
                 MAPaW3Q|Life:T6+1,4+1|Life:T6+1,0|Life:K6+1,4*|Life:K6*,4*|Life:K0*,4|Life:C6+1,4|Life:S6,4|\
                 Life:S0|Life:T6*,4|Life:P6+1,4";
    for text in texts.split('|') {
        assert_eq!(text.parse::<Rule>().unwrap_err().kind(), ErrorKind::Invalid, "{text}");
    }
    assert_eq!("B3/S23:T99999999999999999999".parse::<Rule>().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_letter_selects_its_shape() {
    let is_born = |rule: &str, cells: &[(i64, i64)]| {
        let mut universe =
            Universe::builder().rule(rule.parse().unwrap()).build_from(cells.to_vec()).unwrap();
        universe.advance(1).unwrap();
        universe.get((0, 0))
    };
    let (knight, top_row) = ([(-1, 0), (1, 1)], [(-1, -1), (0, -1), (1, -1)]);
    let all_but_top_row = [(-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    assert!(is_born("B2k/S", &knight) && !is_born("B2-k/S", &knight));
    assert!(is_born("B3i/S", &top_row) && !is_born("B3-i/S", &top_row));
    assert!(is_born("B5i/S", &all_but_top_row) && !is_born("B5-i/S", &all_but_top_row));
}

#[test]
fn a_hexagonal_letter_selects_its_shape() {
    const CLOCKWISE: [(i64, i64); 6] = [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)];
    for (shape, name) in [
        (&[0, 1][..], "2o"),
        (&[0, 2], "2m"),
        (&[0, 3], "2p"),
        (&[0, 1, 2], "3o"),
        (&[0, 1, 3], "3m"),
        (&[0, 2, 4], "3p"),
        (&[0, 1, 2, 3], "4o"),
        (&[0, 1, 2, 4], "4m"),
        (&[0, 1, 3, 4], "4p"),
    ] {
        for (turn, letter) in (0..6).flat_map(|turn| ["o", "m", "p"].map(|letter| (turn, letter))) {
            let builder = Universe::builder().rule(format!("B{}{letter}/SH", shape.len()).parse().unwrap());
            let mut universe = builder.build_from(shape.iter().map(|i| CLOCKWISE[(i + turn) % 6])).unwrap();
            universe.advance(1).unwrap();
            assert_eq!(universe.get((0, 0)), name.ends_with(letter), "{name} as {letter}");
        }
    }
}

#[test]
fn a_rule_knows_its_symmetries() {
    use sparselife::Symmetry::{self, *};
    for (rule, expected) in [
        ("B2-a/S12:K8*,9", &Symmetry::ALL[..]),
        ("B013/S2V", &Symmetry::ALL),
        ("B2/S34H", &[Identity, Rotate180, FlipDiagonal, FlipAntiDiagonal]),
        ("W90", &[Identity, FlipLeftRight]),
        ("W110", &[Identity]),
    ] {
        let rule: Rule = rule.parse().unwrap();
        let found: Vec<_> =
            Symmetry::ALL.into_iter().filter(|&symmetry| rule.has_symmetry(symmetry)).collect();
        assert_eq!(found, expected, "{rule}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_rule_survives_its_own_notation(
        text in "B(1[ce]?)?(2(-?[aceikn]{1,5})?)?3?(4(-?[aceijknqrtwyz]{1,12})?)?(7[ce]?)?8?\
                 /S0?(3(-?[aceijknqry]{1,9})?)?(5(-?[aceijknqry]{1,9})?)?(6[aceikn]{0,6})?8?\
                 (:[PT][0-9]{1,9},[0-9]{1,9})?"
    ) {
        let rule: Rule = text.parse().unwrap();
        prop_assert!(rule.to_string().len() <= text.len());
        prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }

    #[test]
    fn a_map_on_any_grid_survives_its_own_notation(
        text in "MAP([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})\
                 (:T9[+-][0-9],8|:T9,8[+-][0-9]|:K[1-9]\\*(\\+1)?,8|:K9,[1-9]\\*(\\+1)?|:C9,8|:S9)?"
    ) {
        let rule: Rule = text.parse().unwrap();
        prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }

    #[test]
    fn a_refusal_never_holds_a_control_character(text in "[BSbs/:TC0-9a-e,é\\-\u{1b}\n]{0,12}") {
        if let Err(error) = text.parse::<Rule>() {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}
