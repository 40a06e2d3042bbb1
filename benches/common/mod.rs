//! Timing one run of a pattern in each way of holding a board, on one thread.
//!
//! | Name | Board |
//! | --- | --- |
//! | `textbook` | The standard library's hash set of live cells |
//! | `cell-set` | [`CellSet`], by [`CellSet::step`] |
//! | `array` | A plain m×n array, just large enough for the whole run |
//! | `universe` | [`Universe`], which chooses its engine |
//! | `tiled`, `hashlife` | [`Universe`], pinned to that engine |

mod array;
mod textbook;

use std::{collections::HashSet, fmt::Display, sync::LazyLock, time::Duration};

use array::Array;
use criterion::{BatchSize, BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, measurement::WallTime};
use sparselife::{Cell, CellSet, Engine, Pattern, Rect, Universe};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

// A way of holding the board is left out of a case that would take it seconds.
/// The most live cells, summed over the generations, for the two sets and the array.
const MOST_FOR_SETS: u64 = 4_000_000;
/// The most cells, times generations, for the array.
const MOST_FOR_ARRAY: u128 = 2_000_000_000;
/// The most generations for the tiles, which take them one by one.
const MOST_FOR_TILES: u64 = 100_000;

pub fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat).nresamples(10_000);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_millis(700));
    group
}

pub fn pattern(name: &str) -> CellSet {
    Pattern::named(name).expect("a built-in pattern").cells()
}

/// Times `generations` of `start`, each time from a cold start. Making the board is not timed.
pub fn compare(group: &mut Group<'_>, case: impl Display, start: &CellSet, generations: u64) {
    let id = |name: &str| BenchmarkId::new(name, &case);
    if let Some((end, area)) = course(start, generations) {
        let standard = |cells: &CellSet| cells.iter().collect::<HashSet<Cell>>();
        let step = |live: &mut HashSet<Cell>| *live = textbook::step(live);
        time_steps(group, id("textbook"), standard(start), step, generations, |live| *live == standard(&end));
        time_steps(group, id("cell-set"), start.clone(), CellSet::step, generations, |cells| *cells == end);
        if area.width() * area.height() * u128::from(generations) <= MOST_FOR_ARRAY {
            let is_right = |array: &Array| array.cells() == Array::new(&end, area).cells();
            time_steps(group, id("array"), Array::new(start, area), Array::step, generations, is_right);
        }
    }
    for (name, engine) in
        [("universe", Engine::Auto), ("tiled", Engine::Tiled), ("hashlife", Engine::HashLife)]
    {
        if engine != Engine::Tiled || generations <= MOST_FOR_TILES {
            let build = || Universe::builder().engine(engine).threads(1).build_from(start).expect("room");
            let run = |universe: &mut Universe| universe.advance(generations).expect("room");
            group.bench_function(id(name), |bencher| {
                bencher.iter_batched_ref(build, run, BatchSize::PerIteration)
            });
        }
    }
}

/// The cells after `generations`, and the smallest rectangle that holds every generation up to then.
///
/// It is `None` for a run that is too long for the sets.
fn course(start: &CellSet, generations: u64) -> Option<(CellSet, Rect)> {
    let mut left = Some(MOST_FOR_SETS).filter(|&most| start.len() as u64 * generations <= most)?;
    let (mut universe, mut corners) = (Universe::from(start.clone()), CellSet::new());
    for generation in 0..=generations {
        universe.advance_to(&generation.into()).expect("room");
        left = left.checked_sub(universe.population().to_u64()?)?;
        let area = universe.bounds().expect("coordinates").expect("live cells");
        corners.extend([(area.left(), area.top()), (area.right(), area.bottom())]);
    }
    Some((universe.to_cell_set().expect("room"), corners.bounds().expect("corners")))
}

/// Times a board that goes one generation at a time, once it has been seen to give the right cells.
fn time_steps<B: Clone>(
    group: &mut Group<'_>,
    id: BenchmarkId,
    start: B,
    step: impl Fn(&mut B),
    generations: u64,
    is_right: impl Fn(&B) -> bool,
) {
    let run = |board: &mut B| (0..generations).for_each(|_| step(board));
    let agrees = LazyLock::new(|| {
        let mut board = start.clone();
        run(&mut board);
        is_right(&board)
    });
    group.bench_function(id, |bencher| {
        assert!(*agrees, "the cells differ from those of a Universe");
        bencher.iter_batched_ref(|| start.clone(), run, BatchSize::PerIteration);
    });
}
