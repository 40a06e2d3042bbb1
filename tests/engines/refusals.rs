//! A system that has no more memory to give, at each step in the growth of every engine.

#![expect(unsafe_code, reason = "only a global allocator can refuse an allocation")]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use sparselife::{Combine, Engine, ErrorKind, Result, Universe};

use crate::{cells, on, soup};

/// Buffers of a bounded size are smaller than this, and live in the memory that growth keeps spare.
const LEAST_REFUSED: usize = 12 << 10;
/// HashLife's step has larger buffers for one batch of squares. Its tables are told from those by this alignment.
const TABLE_ALIGNMENT: usize = 64;

thread_local! {
    /// How many more large allocations this thread is given.
    static GRANTED: Cell<usize> = const { Cell::new(usize::MAX) };
    static REFUSALS: Cell<usize> = const { Cell::new(0) };
    static ONLY_TABLES: Cell<bool> = const { Cell::new(false) };
    /// Whether a refusal is followed by others.
    static LASTS: Cell<bool> = const { Cell::new(false) };
}

struct Stingy;

#[global_allocator]
static ALLOCATOR: Stingy = Stingy;

fn refuses(layout: Layout) -> bool {
    match GRANTED.get() {
        _ if layout.size() < LEAST_REFUSED || ONLY_TABLES.get() && layout.align() < TABLE_ALIGNMENT => {
            return false;
        }
        0 => GRANTED.set(if LASTS.get() { 0 } else { usize::MAX }),
        granted => {
            GRANTED.set(granted - 1);
            return false;
        }
    }
    REFUSALS.set(REFUSALS.get() + 1);
    true
}

// SAFETY: every call goes to the system's allocator, or else reports a failure.
unsafe impl GlobalAlloc for Stingy {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        if refuses(layout) { std::ptr::null_mut() } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the block came from `System`.
        unsafe { System.dealloc(start, layout) }
    }
}

/// Does `work` on a new `subject` again and again: with its first large allocation refused, then its second, and so
/// on, once and for good. An error must blame the system. `check` sees what is left, with memory to be had again.
fn at_each_refusal<S, T>(
    subject: impl Fn() -> S,
    work: impl Fn(&mut S) -> Result<T>,
    check: impl Fn(S, Option<T>),
) {
    for lasts in [false, true] {
        for granted in 0.. {
            let mut subject = subject();
            LASTS.set(lasts);
            GRANTED.set(granted);
            let result = work(&mut subject);
            GRANTED.set(usize::MAX);
            if let Err(error) = &result {
                assert_eq!(error.kind(), ErrorKind::MemoryLimit);
                assert_eq!(error.to_string(), "the system has no more memory to give", "after {granted}");
            }
            check(subject, result.ok());
            if REFUSALS.take() == 0 {
                assert!(granted > 1, "the work is too small to be refused");
                break;
            }
        }
    }
}

/// The cells fly apart at the speed of light, and are far enough apart to take many tiles.
fn sparks(engine: Engine, count: i64) -> Universe {
    let pairs = (0..count).flat_map(|i| [0, 1].map(|dx| (i * 300 + i * i % 97 + dx, i * i % 89)));
    on(engine, "B2/S").threads(1).build_from(pairs).unwrap()
}

#[test]
fn a_run_stops_at_a_right_generation_and_can_go_on() {
    for (engine, count, end) in [
        (Engine::Tiled, 200, 40),
        (Engine::Sparse, 20, 16),
        (Engine::HashLife, 20, 32),
        (Engine::Auto, 60, 40),
    ] {
        ONLY_TABLES.set(matches!(engine, Engine::HashLife | Engine::Auto));
        let mut reference = sparks(Engine::Tiled, count);
        let history: Vec<_> = (0..=end).map(|_| (cells(&reference), reference.step().unwrap()).0).collect();
        at_each_refusal(
            || sparks(engine, count),
            |universe| universe.advance(end),
            |mut universe, _| {
                let generation = universe.generation().to_u64().unwrap();
                assert!(cells(&universe) == history[generation as usize], "{engine} at {generation}");
                universe.advance_to(&end.into()).unwrap();
                assert!(cells(&universe) == history[end as usize], "{engine} from {generation}");
            },
        );
    }
}

#[test]
fn an_edit_is_made_or_changes_nothing() {
    let cell = |i: i64| (i * 61, i * i % 1009);
    for engine in [Engine::Tiled, Engine::Sparse, Engine::HashLife] {
        at_each_refusal(
            || (on(engine, "B3/S23").build().unwrap(), 0),
            |(universe, made)| (0..1000).try_for_each(|i| universe.set(cell(i), true).map(|()| *made += 1)),
            |(universe, made), _| assert!(cells(&universe) == (0..made).map(cell).collect(), "{engine}"),
        );
    }
}

#[test]
fn an_operation_gives_the_right_pattern_or_none() {
    let start =
        soup(20, 20, 1).iter().map(|(x, y)| (x * 70 + y, y * 70 + x * x)).collect::<sparselife::CellSet>();
    let right: sparselife::CellSet = start.iter().flat_map(|(x, y)| [(x, y), (x + 1, y + 33)]).collect();
    for engine in [Engine::Tiled, Engine::HashLife] {
        at_each_refusal(
            || on(engine, "B3/S23").build_from(start.iter()).unwrap(),
            |universe| universe.combined(&universe.translated(1, 33)?, Combine::Or),
            |universe, result| {
                assert!(cells(&universe) == start && result.is_none_or(|result| cells(&result) == right));
            },
        );
    }
}

#[test]
fn new_limits_and_threads_copy_no_cells() {
    for engine in [Engine::Tiled, Engine::Sparse, Engine::HashLife] {
        let (mut universe, mut same) = (sparks(engine, 600), sparks(Engine::Tiled, 600));
        GRANTED.set(0);
        let changed = universe.set_threads(2).and_then(|()| universe.set_memory_limit(64 << 20));
        GRANTED.set(usize::MAX);
        assert!(changed.is_ok() && REFUSALS.take() == 0, "{engine}");
        for _ in 0..2 {
            universe.advance(3).and_then(|()| same.advance(3)).unwrap();
            let before = universe.memory();
            universe.shrink_to_fit();
            assert!(universe.memory() <= before && cells(&universe) == cells(&same), "{engine}");
        }
        universe.set_memory_limit(universe.memory()).unwrap();
        assert_eq!(universe.advance(1000).unwrap_err().kind(), ErrorKind::MemoryLimit, "{engine}");
    }
}
