//! The built-in patterns do what their descriptions say.

use sparselife::{CellSet, Pattern, Universe};

use crate::shifted;

fn after(name: &str, generations: u64) -> CellSet {
    let mut universe = Universe::from(Pattern::named(name).unwrap().cells());
    universe.advance(generations).unwrap();
    universe.to_cell_set().unwrap()
}

#[test]
fn every_pattern_is_found_by_its_name_and_starts_at_the_origin() {
    for pattern in Pattern::all() {
        assert_eq!(Pattern::named(&pattern.name().to_uppercase().replace('-', "_")).unwrap(), pattern);
        let area = pattern.cells().bounds().unwrap();
        assert_eq!((area.left(), area.top()), (0, 0), "{}", pattern.name());
    }
}

#[test]
fn every_name_that_the_analysis_gives_is_the_name_of_that_pattern() {
    let is_object =
        |pattern: &&Pattern| !["gun", "methuselah"].iter().any(|kind| pattern.description().contains(kind));
    let objects: Vec<_> = Pattern::all().iter().filter(is_object).collect();
    assert_eq!(objects.len(), 88);
    for pattern in objects {
        let name = Universe::from(pattern.cells())
            .analyze()
            .unwrap()
            .name()
            .unwrap_or_else(|| panic!("{}", pattern.name()));
        for spelling in [name.into(), name.to_uppercase(), name.replace(' ', "-"), name.replace('-', " ")] {
            assert_eq!(Pattern::named(&spelling).unwrap(), pattern);
        }
    }
    assert!(Pattern::named("").is_err() && Pattern::named("-").is_err());
}

#[test]
fn periodic_patterns_come_back() {
    for (names, period, shift) in [
        ("block beehive loaf boat eater", 1, (0, 0)),
        ("blinker toad beacon", 2, (0, 0)),
        ("pulsar", 3, (0, 0)),
        ("pentadecathlon", 15, (0, 0)),
        ("glider", 4, (1, 1)),
        ("lwss mwss hwss", 4, (-2, 0)),
        ("copperhead", 10, (0, -1)),
    ] {
        for name in names.split(' ') {
            assert_eq!(after(name, period), shifted(after(name, 0), shift), "{name}");
        }
    }
}

#[test]
fn guns_add_a_glider_each_period() {
    for (name, period) in [("gosper-gun", 30), ("simkin-gun", 120)] {
        assert_eq!(after(name, 4 * period).len(), after(name, 2 * period).len() + 10, "{name}");
    }
}

#[test]
fn methuselahs_end_with_their_known_populations() {
    assert!(!after("diehard", 129).is_empty());
    for (name, lifespan, population) in [
        ("diehard", 130, 0),
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("rabbits", 17_331, 1744),
        ("lidka", 29_055, 1625),
        ("herschel", 128, 24),
        ("b-heptomino", 148, 28),
        ("Pi", 173, 55),
    ] {
        assert_eq!(after(name, lifespan).len(), population, "{name}");
    }
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    for (typed, advice) in [
        ("glidr", "did you mean glider?"),
        ("gosper", "did you mean gosper-gun?"),
        ("Gosper glider gun", "did you mean gosper-gun?"),
        ("pentomino", "did you mean r-pentomino?"),
        ("\u{1b}[2J", "the names include block, beehive"),
    ] {
        let message = Pattern::named(typed).unwrap_err().to_string();
        assert!(message.contains(advice) && !message.contains('\u{1b}'), "{message}");
    }
}
