//! `Builder::analyze_each`: many patterns side by side, on more threads than the machine may have cores.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use sparselife::{Builder, ErrorKind, Result, Universe};

use crate::{BLOCK, R_PENTOMINO};

const THREADS: usize = 5;

/// A builder that sets no count takes its threads from the pool that it runs in.
#[cfg(feature = "threads")]
fn on_many_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon_core::ThreadPoolBuilder::new().num_threads(THREADS).build().unwrap().install(work)
}

#[cfg(not(feature = "threads"))]
fn on_many_threads<T>(work: impl FnOnce() -> T) -> T {
    work()
}

fn builder() -> Builder {
    Universe::builder().memory_limit(THREADS * (32 << 20))
}

fn read(text: &mut &str, builder: Builder) -> Result<Universe> {
    builder.read(text.as_bytes())
}

#[test]
fn verdicts_and_errors_come_in_order_and_are_those_of_analyze() {
    let soup = |&mut seed: &mut u64, builder: Builder| {
        builder.soup(8, 8, if seed % 7 == 3 { 2.0 } else { 0.5 }, seed)
    };
    let mut reported = Vec::new();
    on_many_threads(|| {
        builder().analyze_each(0..200, Some(5000), soup, |seed, verdict| {
            reported.push((seed, verdict.ok()));
            ControlFlow::Continue(())
        })
    })
    .unwrap();
    let alone = |mut seed| (seed, soup(&mut seed, builder()).and_then(|soup| soup.analyze_within(5000)).ok());
    assert_eq!(reported, (0..200).map(alone).collect::<Vec<_>>());
    assert!(reported[2].1.is_some() && reported[3].1.is_none());
}

#[cfg(feature = "threads")]
#[test]
fn every_thread_takes_part_and_a_pattern_that_is_too_large_for_a_share_is_made_again_alone() {
    let (together, making) = (std::sync::Barrier::new(THREADS), AtomicUsize::new(0));
    let make = |(number, tries): &mut (usize, u32), builder: Builder| {
        *tries += 1;
        let others = making.fetch_add(1, SeqCst);
        assert!(*tries == 1 || others == 0);
        if *number < THREADS && *tries == 1 {
            together.wait();
        }
        let is_too_large = *number % 10 == 2 && *tries == 1;
        let made = if is_too_large {
            builder.soup(1 << 16, 1 << 16, 0.5, 1)
        } else {
            read(&mut { crate::GLIDER }, builder)
        };
        making.fetch_sub(1, SeqCst);
        made
    };
    let mut reported = Vec::new();
    on_many_threads(|| {
        builder().analyze_each((0..20).map(|number| (number, 0)), None, make, |input, verdict| {
            reported.push((input, verdict.unwrap().period()));
            ControlFlow::Continue(())
        })
    })
    .unwrap();
    let expected = (0..20).map(|number| ((number, if number % 10 == 2 { 2 } else { 1 }), Some(4)));
    assert_eq!(reported, expected.collect::<Vec<_>>());
}

#[test]
fn an_endless_stream_is_not_read_far_ahead_of_a_slow_pattern() {
    let taken = AtomicUsize::new(0);
    let inputs = std::iter::repeat_with(|| taken.fetch_add(1, SeqCst));
    // The first pattern is held up for as long as others are taken.
    let make = |&mut number: &mut usize, builder: Builder| {
        let mut seen = 0;
        while number == 0 && std::mem::replace(&mut seen, taken.load(SeqCst)) != seen && seen < 100_000 {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        read(&mut { BLOCK }, builder)
    };
    let mut next = 0;
    let outcome = on_many_threads(|| {
        builder().analyze_each(inputs, None, make, |number, _| {
            assert!(number == next && taken.load(SeqCst) < number + 11_000);
            next += 1;
            if next < 12_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    assert_eq!((outcome.unwrap_err().kind(), next), (ErrorKind::Cancelled, 12_000));
}

#[test]
fn one_break_of_the_monitor_ends_all_the_work_however_small_the_patterns() {
    let wanted = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&wanted);
    let watched = builder().monitor(move |_| match seen.swap(false, SeqCst) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    });
    let mut reported = 0;
    let outcome = on_many_threads(|| {
        watched.analyze_each(std::iter::repeat(BLOCK), None, read, |_, _| {
            reported += 1;
            wanted.fetch_or(reported == 50, SeqCst);
            ControlFlow::Continue(())
        })
    });
    assert!(outcome.unwrap_err().kind() == ErrorKind::Cancelled && reported >= 50);
}

#[test]
fn the_monitor_of_one_universe_stops_that_one_alone() {
    let make = |&mut is_stopped: &mut bool, builder: Builder| {
        let mut universe = read(&mut { R_PENTOMINO }, builder.rule("B3/S23:T400,400".parse()?))?;
        if is_stopped {
            universe.set_monitor(|_| ControlFlow::Break(()));
        }
        Ok(universe)
    };
    on_many_threads(|| {
        builder().analyze_each([false, true, false], Some(3000), make, |is_stopped, verdict| {
            assert_eq!(verdict.unwrap().was_stopped(), is_stopped);
            ControlFlow::Continue(())
        })
    })
    .unwrap();
}
