//! The cells that an id and a symmetry stand for.

use sparselife::{CellSet, Edges, ErrorKind, Rule, SoupSymmetry, Universe};

/// The population and a sum over the cells, from a separate program that was checked against lifelib.
const DIGESTS: [(&str, &str, usize, i64); 17] = [
    ("k_test7", "C1", 132, 423558),
    ("k_test7", "C2_1", 263, 7434072),
    ("k_test7", "C2_2", 264, 7848876),
    ("k_test7", "C2_4", 264, 8369346),
    ("k_test7", "C4_1", 509, 10589568),
    ("k_test7", "C4_4", 528, 12099384),
    ("k_test7", "D2_+1", 254, 2587016),
    ("k_test7", "D2_+2", 264, 2843016),
    ("k_test7", "D2_x", 134, 421192),
    ("k_test7", "D4_+1", 491, 10253568),
    ("k_test7", "D4_+2", 508, 11014142),
    ("k_test7", "D4_+4", 528, 12072324),
    ("k_test7", "D4_x1", 509, 10557824),
    ("k_test7", "D4_x4", 528, 12071992),
    ("k_test7", "D8_1", 497, 10375040),
    ("k_test7", "D8_4", 536, 12261744),
    ("l_test7", "C2_2", 284, 7663568),
];

fn digest(soup: &CellSet) -> (usize, i64) {
    (soup.len(), soup.normalized().unwrap().iter().map(|(x, y)| (x + 1) * (y + 1) * (x + 3 * y)).sum())
}

#[test]
fn the_soups_are_catagolues() {
    for (id, symmetry, population, sum) in DIGESTS {
        let cells = symmetry.parse::<SoupSymmetry>().unwrap().soup(id);
        assert_eq!(digest(&cells), (population, sum), "{id} {symmetry}");
    }
}

#[test]
fn a_soup_fills_a_grid_of_its_size() {
    for symmetry in SoupSymmetry::ALL {
        let (width, height) = symmetry.size();
        let rule = Rule::LIFE.with_grid(width, height, Edges::Dead).unwrap();
        let soup = Universe::builder().rule(rule.clone()).build_from(symmetry.soup("k_test7")).unwrap();
        assert_eq!(soup.bounds().unwrap(), rule.area(), "{symmetry}");
    }
}

#[test]
fn a_symmetry_parses_from_its_name_in_either_case() {
    for symmetry in SoupSymmetry::ALL {
        assert_eq!(symmetry.to_string().to_uppercase().parse::<SoupSymmetry>().unwrap(), *symmetry);
    }
    let error = "D8".parse::<SoupSymmetry>().unwrap_err();
    assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains("D8_1, D8_4"), "{error}");
}

#[test]
fn the_soups_of_a_hexagonal_rule_lie_as_in_lifelib() {
    let rule = "B2/S34H".parse().unwrap();
    for (symmetry, population, sum) in [
        ("C1", 132, 376656),
        ("C2_1", 263, 3439784),
        ("C2_4", 264, 3702978),
        ("D2_x", 134, 401062),
        ("D4_x1", 509, 10621312),
        ("D4_x4", 528, 12126776),
    ] {
        let symmetry: SoupSymmetry = symmetry.parse().unwrap();
        let cells = symmetry.soup_in(&rule, "k_test7");
        assert_eq!(cells.bounds(), symmetry.soup("k_test7").bounds());
        assert_eq!(digest(&cells), (population, sum), "{symmetry}");
    }
    // The codes that lifelib gives to the whole ash of each soup.
    for (id, apgcode) in [
        ("k_hex0", "xp4_cy4102z042y9428zy535"),
        ("k_hex1", "xp2_0514y6284zw8w44z4801y0g8"),
        ("k_hex5", "xp2_y811zc"),
    ] {
        let mut ash =
            Universe::builder().rule(rule.clone()).build_from(SoupSymmetry::C1.soup_in(&rule, id)).unwrap();
        ash.advance(4096).unwrap();
        assert_eq!(ash.analyze().unwrap().apgcode(), Some(apgcode));
    }
}
