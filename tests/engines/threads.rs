//! Both fast engines on more threads than the machine has cores, against one thread.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use sparselife::{Engine, ErrorKind};

use crate::{on, saved, soup};

/// A rule under which a soup never settles, so that HashLife fills its memory.
const CHAOS: &str = "B34/S34";

/// A universe that sets no count takes its threads from the pool that it runs in.
fn on_many_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = 2 * std::thread::available_parallelism().unwrap().get() + 3;
    rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// A soup of this `side` after `generations` on one thread of the tiled engine.
fn expected(rule: &str, side: i64, generations: u64) -> Vec<u8> {
    let mut universe = on(Engine::Tiled, rule).threads(1).build_from(soup(side, side, 7)).unwrap();
    universe.advance(generations).unwrap();
    saved(&universe)
}

#[test]
fn hashlife_saves_the_same_bytes_on_any_number_of_threads() {
    for (rule, generations) in
        [("B3/S23", 1029), (CHAOS, 300), ("B36/S23:T640,600", 150), ("B013/S0123", 101)]
    {
        let mut universe = on(Engine::HashLife, rule).build_from(soup(600, 600, 7)).unwrap();
        on_many_threads(|| universe.advance(generations)).unwrap();
        assert!(saved(&universe) == expected(rule, 600, generations), "{rule}");
    }
}

#[test]
fn threads_share_uneven_steps() {
    for (rule, length, limit) in [("B3/S23", 100, 1 << 30), (CHAOS, 45, 6 << 20), ("B013/S0123", 27, 1 << 30)]
    {
        let mut universe =
            on(Engine::HashLife, rule).memory_limit(limit).build_from(soup(600, 600, 7)).unwrap();
        on_many_threads(|| (0..6).try_for_each(|_| universe.advance(length))).unwrap();
        assert!(saved(&universe) == expected(rule, 600, 6 * length), "{rule}");
    }
}

#[test]
fn hashlife_collects_garbage_in_the_middle_of_a_shared_step() {
    const LIMIT: usize = 8 << 20;
    let run = |limit| {
        let peak = Arc::new(AtomicUsize::new(0));
        let seen = peak.clone();
        let builder = on(Engine::HashLife, CHAOS).memory_limit(limit).monitor(move |progress| {
            seen.fetch_max(progress.memory(), Relaxed);
            ControlFlow::Continue(())
        });
        let mut universe = builder.build_from(soup(1000, 1000, 7)).unwrap();
        on_many_threads(|| universe.advance(1024)).unwrap();
        assert!(saved(&universe) == expected(CHAOS, 1000, 1024));
        peak.load(Relaxed)
    };
    assert!(run(1 << 30) > 2 * LIMIT);
    assert!(run(LIMIT) <= LIMIT);
}

#[test]
fn a_shared_step_can_be_stopped_anywhere_and_taken_up_again() {
    for limit in [8 << 20, 1 << 30] {
        let mut polls = 0;
        let builder = on(Engine::HashLife, CHAOS).memory_limit(limit).monitor(move |_| {
            polls += 1;
            if polls % 17 == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let mut universe = builder.build_from(soup(1000, 1000, 7)).unwrap();
        let mut stops = Vec::new();
        on_many_threads(|| {
            while let Err(error) = universe.advance_to(&1024.into()) {
                assert_eq!(error.kind(), ErrorKind::Cancelled);
                stops.push((universe.generation(), universe.population()));
            }
        });
        assert!(stops.len() >= 3, "{} stops", stops.len());
        let mut alone = on(Engine::Tiled, CHAOS).threads(1).build_from(soup(1000, 1000, 7)).unwrap();
        for (generation, population) in stops {
            alone.advance_to(&generation).unwrap();
            assert_eq!(alone.population(), population);
        }
        alone.advance_to(&1024.into()).unwrap();
        assert!(saved(&universe) == saved(&alone));
    }
}

#[test]
fn a_monitor_that_panics_in_a_shared_step_leaves_the_universe_right() {
    let mut polls = 0;
    let builder = on(Engine::HashLife, CHAOS).monitor(move |_| {
        polls += 1;
        assert_ne!(polls, 25, "this panic is meant");
        ControlFlow::Continue(())
    });
    let mut universe = builder.build_from(soup(600, 600, 7)).unwrap();
    on_many_threads(|| {
        let advance = std::panic::AssertUnwindSafe(|| universe.advance(1024));
        assert!(std::panic::catch_unwind(advance).is_err());
        universe.advance_to(&1024.into()).unwrap();
    });
    assert!(saved(&universe) == expected(CHAOS, 600, 1024));
}

#[test]
fn threaded_tiles_follow_a_pattern_that_grows_on_the_plane() {
    // Under Seeds every tile stays busy, and the pattern spreads at the speed of light.
    let mut universe = on(Engine::Tiled, "B2/S").build_from(soup(900, 900, 7)).unwrap();
    on_many_threads(|| universe.advance(301)).unwrap();
    assert!(universe.bounds().unwrap().unwrap().width() > 1400);
    assert!(saved(&universe) == expected("B2/S", 900, 301));
}
