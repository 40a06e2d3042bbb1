//! `find`, held to a search that tries every shape at every cell.

use std::collections::HashSet;

use proptest::{prelude::*, sample::select};
use sparselife::{Cell, CellSet, Engine, ErrorKind, Match, Result, Symmetry, Universe};

use super::{ENGINES, pattern, seeded, universe, wrapped};

/// Needles with their periods in Life: still, oscillating, moving, not periodic, in pieces, and larger than a leaf.
const NEEDLES: [(&str, u64); 10] = [
    ("o!", 1),
    ("2o$2o!", 1),
    ("3o!", 2),
    ("bo$2bo$3o!", 4),
    ("b2o$2o$bo!", 1),
    ("o3bo!", 1),
    ("2o26b2o$2o26b2o!", 1),
    ("2o27b2o$2o27b2o!", 1),
    ("bo$2bo$3o33$40bo$41bo$39b3o!", 4),
    ("69bo70$o!", 1),
];

fn shape(needle: &CellSet, phase: u64, symmetry: Symmetry) -> CellSet {
    let mut cells = needle.clone();
    (0..phase).for_each(|_| cells.step());
    cells.transformed(symmetry).unwrap().normalized().unwrap()
}

/// The cells of each match. `fold` takes a place to the cell of the board that it stands for.
fn naive(haystack: &CellSet, needle: &CellSet, period: u64, fold: impl Fn(Cell) -> Cell) -> HashSet<CellSet> {
    let mut found = HashSet::new();
    for shape in (0..period).flat_map(|phase| Symmetry::ALL.map(|symmetry| shape(needle, phase, symmetry))) {
        let first = shape.iter().next().unwrap();
        for (x, y) in haystack {
            let place = |cell: Cell| fold((x + cell.0 - first.0, y + cell.1 - first.1));
            let mut near =
                shape.iter().flat_map(|(x, y)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1)));
            if near.all(|cell| haystack.contains(place(cell)) == shape.contains(cell)) {
                found.extend(
                    Some(shape.iter().map(place).collect::<CellSet>())
                        .filter(|cells| cells.len() == shape.len()),
                );
            }
        }
    }
    found
}

fn cells_of(found: &Match, needle: &CellSet) -> CellSet {
    let (x, y) = found.position();
    let cells = shape(needle, found.phase(), found.symmetry()).translated(x, y).unwrap();
    assert_eq!(cells.bounds(), Some(found.bounds()));
    cells
}

/// A needle, its period, and copies of it among stray cells.
fn scene() -> impl Strategy<Value = (CellSet, u64, CellSet)> {
    let place = || (-70..70i64, -70..70i64);
    let copies = prop::collection::vec((place(), 0..4u64, select(&Symmetry::ALL[..])), 0..12);
    (select(&NEEDLES[..]), copies, prop::collection::vec(place(), 0..100)).prop_map(
        |((text, period), copies, strays)| {
            let (needle, mut haystack) = (text.parse().unwrap(), CellSet::from_iter(strays));
            for ((x, y), phase, symmetry) in copies {
                haystack |= shape(&needle, phase % period, symmetry).translated(x, y).unwrap();
            }
            (needle, period, haystack)
        },
    )
}

fn check(rule: &str, needle: &CellSet, period: u64, haystack: &CellSet, fold: impl Fn(Cell) -> Cell) {
    let expected = naive(haystack, needle, period, &fold);
    let lists = ENGINES.map(|engine| {
        let universe = universe(engine, rule, haystack);
        assert_eq!(universe.count_matches(needle).unwrap(), expected.len() as u64);
        universe.find(needle).unwrap()
    });
    assert!(lists.iter().all(|list| *list == lists[0]));
    assert!(lists[0].is_sorted_by_key(|found| (found.position().1, found.position().0)));
    let found = lists[0].iter().map(|found| cells_of(found, needle).iter().map(&fold).collect());
    assert_eq!((lists[0].len(), found.collect::<HashSet<CellSet>>()), (expected.len(), expected));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_copy_on_the_plane_is_found_once((needle, period, haystack) in scene(), shift in -(1i64 << 40)..1 << 40) {
        check("Life", &needle, period, &haystack.translated(shift, -shift / 3).unwrap(), |cell| cell);
    }

    #[test]
    fn every_copy_on_a_torus_is_found_once((needle, period, haystack) in scene(), size in (5..120i64, 5..120i64)) {
        let fold = |(x, y): Cell| wrapped((x.into(), y.into()), size);
        check(&format!("Life:T{},{}", size.0, size.1), &needle, period, &haystack.iter().map(fold).collect(), fold);
    }
}

#[test]
fn cells_that_match_from_both_sides_of_a_torus_are_one_match() -> Result<()> {
    let pair = CellSet::from([(-2, 0), (2, 0)]);
    assert_eq!(universe(Engine::Auto, "Life:T8,9", &pair).find(&pair)?.len(), 1);
    Ok(())
}

#[test]
fn the_gliders_of_a_huge_gun_are_counted_but_not_listed() -> Result<()> {
    let mut gun = Universe::builder().memory_limit(64 << 20).build_from(pattern("gosper-gun"))?;
    gun.advance(900)?;
    let (glider, block) = (pattern("glider"), pattern("block"));
    let convoy = gun.find(&glider)?[10..20].iter().flat_map(|found| cells_of(found, &glider)).collect();
    assert_eq!(gun.count_matches(&convoy)?, 21);

    gun.advance_to(&"3e13".parse()?)?;
    assert_eq!(gun.count_matches(&glider)?, 1_000_000_000_000);
    assert_eq!(gun.count_matches(&convoy)?, 1_000_000_000_000 - 9);
    assert_eq!(gun.find(&glider).unwrap_err().kind(), ErrorKind::MemoryLimit);
    gun.advance_to(&"3e41".parse()?)?;
    assert_eq!(gun.count_matches(&glider)?.to_string(), format!("1{}", "0".repeat(40)));
    assert_eq!(gun.find(&block)?.iter().map(Match::position).collect::<Vec<_>>(), [(34, 2), (0, 4)]);
    Ok(())
}

#[test]
fn a_match_at_the_end_of_i64_is_listed_and_one_beyond_is_counted() -> Result<()> {
    let (block, glider) = (pattern("block"), pattern("glider"));
    let corners = block.translated(i64::MIN, i64::MIN)? | block.translated(i64::MAX - 1, i64::MAX - 1)?;
    let found = Universe::from(corners).find(&block)?;
    assert_eq!(
        found.iter().map(Match::position).collect::<Vec<_>>(),
        [(i64::MIN, i64::MIN), (i64::MAX - 1, i64::MAX - 1)]
    );
    for generation in ["2^65", "2^67", "1e599"] {
        let mut far = Universe::from(&glider);
        far.advance_to(&generation.parse()?)?;
        assert_eq!(far.translated(1, 1)?.count_matches(&glider)?, 1);
        assert_eq!(far.find(&glider).unwrap_err().kind(), ErrorKind::OutOfRange);
    }
    Ok(())
}

#[test]
fn phases_are_those_of_the_haystacks_rule() -> Result<()> {
    let mut later = pattern("glider");
    later.step();
    assert_eq!(universe(Engine::Auto, "Life", &later).count_matches(&pattern("glider"))?, 1);
    assert_eq!(universe(Engine::Auto, "B3/S", &later).count_matches(&pattern("glider"))?, 0);
    Ok(())
}

#[test]
fn an_empty_or_boundless_needle_is_an_error() {
    let kind = |needle| Universe::new().find(&needle).unwrap_err().kind();
    assert_eq!(kind(CellSet::new()), ErrorKind::Invalid);
    assert_eq!(kind(CellSet::from([(i64::MIN, 0), (i64::MAX, 0)])), ErrorKind::TooLarge);
    let widest = CellSet::from([(1, 0), (1 << 62, 0)]);
    assert_eq!(Universe::from(&widest).find(&widest).unwrap()[0].position(), (1, 0));
}
