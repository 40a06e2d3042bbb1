//! Boards so busy that the tiled engine steps them as one bitmap, against the set.

use std::ops::ControlFlow;

use proptest::{collection::vec, prelude::*, sample::select};
use sparselife::{Engine, ErrorKind, Universe};

use crate::{cells, on, saved, seeded, soup};

/// One rule for each circuit, and one that alternates. None lets a soup settle soon.
const RULES: [&str; 7] =
    ["B3/S23", "B34/S34", "B3678/S0234678", "B2/S13H", "B34-i/S2-i34q", "B2ce3-a5y/S01e4tw6n8", "B034/S234"];

/// A side that leaves the last tile with a few cells, or with any number.
fn side() -> impl Strategy<Value = i64> {
    prop_oneof![111..118i64, 57..130i64]
}

proptest! {
    #![proptest_config(seeded(28))]

    #[test]
    fn a_busy_board_gives_the_cells_of_the_set(
        (rule, surface) in (select(&RULES[..]), select(vec!["P", "T", "T", "K"])),
        (width, height, seed) in (side(), side(), any::<u64>()),
        legs in vec((prop_oneof![13..80u64, 1..12u64], -28..28i64), 2..5),
    ) {
        let rule = format!("{rule}:{surface}{width}{},{height}", if surface == "K" { "*" } else { "" });
        let [mut set, mut tiles] =
            [Engine::Sparse, Engine::Tiled].map(|engine| on(engine, &rule).build_from(soup(width, height, seed)).unwrap());
        for (generations, x) in legs {
            for universe in [&mut set, &mut tiles] {
                universe.advance(generations).unwrap();
                universe.set((x, 3), true).unwrap();
            }
            prop_assert_eq!(cells(&tiles), cells(&set));
            prop_assert_eq!(tiles.population(), set.population());
        }
    }
}

/// Calls of a few generations are too short for a bitmap, so this is the engine that the other tests hold to the set.
fn by_visits(rule: &str, (width, height): (u64, u64), generations: u64) -> Universe {
    let mut universe = on(Engine::Tiled, rule).threads(1).soup(width, height, 0.5, 3).unwrap();
    (0..generations / 4).for_each(|_| universe.advance(4).unwrap());
    universe.advance(generations % 4).unwrap();
    universe
}

#[test]
fn a_busy_pattern_grows_into_the_room_around_it() {
    // Gnarl and the rule that alternates spread at the speed of light, until they meet an edge or themselves.
    for rule in [
        "B1/S1",
        "B034/S234",
        "B1/S1:T0,700",
        "B1/S1:T900,0",
        "B34/S34:P0,701",
        "B1/S1:T1000,1100",
        "B1/S1:K1100*,1000",
    ] {
        let mut universe = on(Engine::Tiled, rule).soup(900, 700, 0.5, 3).unwrap();
        universe.advance(231).unwrap();
        assert!(saved(&universe) == saved(&by_visits(rule, (900, 700), 231)), "{rule}");
    }
}

#[test]
fn a_busy_board_can_be_stopped_at_every_poll_on_any_number_of_threads() {
    for (rule, threads) in [("B34/S34:T1850,1500", 2), ("B034/S234:P1850,1500", 2), ("B3/S23:T1850,1500", 1)]
    {
        let builder = on(Engine::Tiled, rule).threads(threads).monitor(|progress| {
            if progress.generation() > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (mut universe, mut stops) = (builder.soup(1850, 1500, 0.5, 3).unwrap(), 0);
        while let Err(error) = universe.advance_to(&150.into()) {
            stops += 1;
            assert!(error.kind() == ErrorKind::Cancelled && stops < 150, "{rule}: {error}");
        }
        assert!(stops > 2, "{rule}");
        assert!(saved(&universe) == saved(&by_visits(rule, (1850, 1500), 150)), "{rule}");
    }
}

#[test]
fn the_cycle_of_a_board_that_stays_busy_is_found() {
    // Under Replicator a torus whose side is 2^k - 1 repeats after as many generations, and never settles.
    let mut far = on(Engine::Tiled, "B1357/S1357:T127,127").soup(127, 127, 0.5, 3).unwrap();
    far.advance(127 * 1_000_000_000 + 5).unwrap();
    assert_eq!(cells(&far), cells(&by_visits("B1357/S1357:T127,127", (127, 127), 127 + 5)));
}
