//! Moves between engines at moments that the pilot would never choose.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;
use crate::Universe;

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn forced_switches_change_no_cell(
        rule in select(vec!["B3/S23", "B36/S23:T61,70", "B3/S2-i34q:P64,57", "B3/S23:T0,50"]),
        cells in vec((-24..24i64, -24..24i64), 0..1200),
        legs in vec((select(vec![Engine::Sparse, Engine::Tiled, Engine::HashLife]), 0..40u64), 1..8),
    ) {
        let build = |engine| Universe::builder().rule(rule.parse().unwrap()).engine(engine).build_from(cells.clone()).unwrap();
        let (mut expected, mut switched) = (build(Engine::Sparse), build(Engine::Sparse));
        for (engine, generations) in legs {
            let Universe { board, rule, settings, work, .. } = &mut switched;
            board.held.move_to(engine, rule, settings, &mut Meter::new(work, &mut |_| Ok(()))).unwrap();
            switched.advance(generations).unwrap();
            expected.advance(generations).unwrap();
            prop_assert_eq!(switched.engine(), engine);
            prop_assert_eq!(switched.to_cell_set().unwrap(), expected.to_cell_set().unwrap());
        }
    }
}
