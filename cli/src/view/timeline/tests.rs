//! Journeys through time and edits, against the plain set.

use proptest::{prelude::*, test_runner::RngSeed};
use sparselife::{CellSet, Pattern, Rect};

use super::*;
use crate::watch::Options;

fn start() -> CellSet {
    Pattern::named("acorn").unwrap().cells()
}

fn acorn(checkpoint_bytes: usize) -> Timeline {
    let watch = Watch::new(Options { quiet: true, ..Default::default() });
    let universe = watch.attach(Universe::builder()).build_from(start()).unwrap();
    Timeline::new(universe, watch, || true, checkpoint_bytes)
}

/// Works until it arrives, stopped at every poll and leaving a checkpoint at every stop.
fn arrive(timeline: &mut Timeline) {
    while timeline.target().is_some() {
        timeline.checkpoint_due = Duration::ZERO;
        timeline.work(Duration::ZERO).unwrap();
    }
}

#[derive(Clone, Debug)]
enum Move {
    Go(u64),
    Toggle(Cell),
    Stroke(Cell, Cell),
    Delete(Rect),
    Undo,
    Redo,
}

fn moves() -> impl Strategy<Value = Move> {
    let cell = || (-4..8i64, -4..8i64);
    prop_oneof![
        (0..100u64).prop_map(Move::Go),
        cell().prop_map(Move::Toggle),
        (cell(), cell()).prop_map(|(first, second)| Move::Stroke(first, second)),
        (cell(), cell()).prop_map(|(corner, opposite)| Move::Delete(Rect::new(corner, opposite))),
        Just(Move::Undo),
        Just(Move::Redo),
    ]
}

/// The same history, which is run from its start whenever the cells are wanted.
#[derive(Default)]
struct Model {
    generation: u64,
    /// The generation of each edit, and the cells that it toggled.
    made: Vec<(u64, Vec<Cell>)>,
    undone: Vec<(u64, Vec<Cell>)>,
}

impl Model {
    fn cells(&self) -> CellSet {
        let mut cells = start();
        for generation in 0..=self.generation {
            if generation > 0 {
                cells.step();
            }
            for &cell in self.made.iter().filter(|edit| edit.0 == generation).flat_map(|edit| &edit.1) {
                if !cells.remove(cell) {
                    cells.insert(cell);
                }
            }
        }
        cells
    }

    fn follow(&mut self, step: &Move) {
        let toggled = match *step {
            Move::Toggle(cell) => vec![cell],
            Move::Stroke(first, second) => vec![first, second],
            Move::Delete(area) => self.cells().iter().filter(|&cell| area.contains(cell)).collect(),
            Move::Go(generation) => {
                let kept = self.made.iter().filter(|edit| edit.0 <= generation).count();
                self.undone.extend(self.made.drain(kept..).rev());
                self.generation = generation;
                return;
            }
            Move::Undo | Move::Redo => {
                let (from, to) = match step {
                    Move::Undo => (&mut self.made, &mut self.undone),
                    _ => (&mut self.undone, &mut self.made),
                };
                to.extend(from.pop().inspect(|edit| self.generation = edit.0));
                return;
            }
        };
        self.made.push((self.generation, toggled));
        self.undone.clear();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_journey_with_edits_and_undos_agrees_with_a_run_from_the_start(
        journey in prop::collection::vec((moves(), any::<bool>()), 1..16),
        checkpoint_bytes in prop::sample::select(vec![0, 40_000, usize::MAX]),
    ) {
        let (mut timeline, mut model) = (acorn(checkpoint_bytes), Model::default());
        for (step, waits) in journey {
            if !matches!(step, Move::Go(_) | Move::Undo | Move::Redo) {
                arrive(&mut timeline);
            }
            match step {
                Move::Go(generation) => timeline.seek(generation.into()),
                Move::Undo => prop_assert_eq!(timeline.undo(), !model.made.is_empty()),
                Move::Redo => prop_assert_eq!(timeline.redo(), !model.undone.is_empty()),
                Move::Toggle(cell) => timeline.edit(Change::Cells(vec![cell])).unwrap(),
                Move::Stroke(first, second) => {
                    timeline.edit(Change::Cells(vec![first])).unwrap();
                    timeline.checkpoint();
                    timeline.extend_stroke(vec![second]).unwrap();
                }
                Move::Delete(area) => {
                    let deleted = timeline.universe().cropped(area).unwrap();
                    timeline.edit(Change::Pattern(deleted.into())).unwrap();
                }
            }
            model.follow(&step);
            // Otherwise the next move comes before this one is done, as fast keys do.
            if waits {
                arrive(&mut timeline);
                let expected = model.cells();
                prop_assert_eq!(timeline.universe().generation(), model.generation);
                prop_assert_eq!(timeline.population(), &Count::from(expected.len() as u64));
                prop_assert_eq!(timeline.universe().to_cell_set().unwrap(), expected);
            }
        }
    }
}

#[test]
fn checkpoints_are_thinned_and_the_start_is_kept() {
    let mut timeline = acorn(usize::MAX);
    for generation in 1..=300 {
        timeline.seek(generation.into());
        arrive(&mut timeline);
    }
    assert!((MOST_CHECKPOINTS / 2..=MOST_CHECKPOINTS).contains(&timeline.checkpoints.len()));
    assert_eq!(timeline.start(), 0);
}
