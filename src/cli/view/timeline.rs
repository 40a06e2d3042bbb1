//! The viewer's universe, which moves both ways in time.
//!
//! Life cannot be run backwards. To go back, the timeline runs forwards again from a checkpoint, and repeats
//! the edits on the way. The first checkpoint is the pattern as it was loaded; the others only save time.

use std::{
    cell::OnceCell,
    time::{Duration, Instant},
};

use sparselife::{Cell, Count, ErrorKind, Result, Universe};

use crate::cli::watch::Watch;

/// The least work between two checkpoints, and so about what a step back costs.
const CHECKPOINT_GAP: Duration = Duration::from_millis(50);
const MOST_CHECKPOINTS: usize = 64;

struct Edit {
    generation: Count,
    cell: Cell,
    alive: bool,
}

/// A universe, and how many of the edits it has had.
#[derive(Clone)]
struct Moment {
    universe: Universe,
    edits: usize,
}

impl Moment {
    fn run_to(&mut self, target: &Count, edits: &[Edit]) -> Result<()> {
        for edit in edits[self.edits..].iter().take_while(|edit| edit.generation <= *target) {
            self.universe.advance_to(&edit.generation)?;
            self.universe.set(edit.cell, edit.alive)?;
            self.edits += 1;
        }
        self.universe.advance_to(target)
    }
}

struct Checkpoint {
    moment: Moment,
    bytes: usize,
}

pub struct Timeline {
    now: Moment,
    /// The population of `now`, which is costly to count in a large tree.
    population: OnceCell<Count>,
    /// Changes whenever `now` does.
    revision: u64,
    target: Option<Count>,
    /// The run towards an earlier target, which stays out of sight until it arrives.
    replay: Option<Moment>,
    edits: Vec<Edit>,
    /// In order of generation, and never empty.
    checkpoints: Vec<Checkpoint>,
    checkpoint_bytes: usize,
    /// The work left to do before the next checkpoint is worth its cost.
    checkpoint_due: Duration,
    watch: Watch,
    /// Whether the user has done something, for which work should pause.
    input_waits: fn() -> bool,
}

impl Timeline {
    /// `watch` is attached to `universe`. Checkpoints after the first hold at most `checkpoint_bytes` in all.
    pub fn new(universe: Universe, watch: Watch, input_waits: fn() -> bool, checkpoint_bytes: usize) -> Self {
        let now = Moment { universe, edits: 0 };
        Self {
            checkpoints: vec![Checkpoint { moment: now.clone(), bytes: 0 }],
            now,
            population: OnceCell::new(),
            revision: 0,
            target: None,
            replay: None,
            edits: Vec::new(),
            checkpoint_bytes,
            checkpoint_due: CHECKPOINT_GAP,
            watch,
            input_waits,
        }
    }

    pub fn universe(&self) -> &Universe {
        &self.now.universe
    }

    pub fn population(&self) -> &Count {
        self.population.get_or_init(|| self.universe().population())
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The generation that the pattern was loaded at.
    pub fn start(&self) -> Count {
        self.checkpoints[0].moment.universe.generation()
    }

    /// The generation that [`work`](Self::work) is heading for, if it has not arrived.
    pub fn target(&self) -> Option<&Count> {
        self.target.as_ref()
    }

    /// The target, or else the present.
    pub fn destination(&self) -> Count {
        self.target.clone().unwrap_or_else(|| self.universe().generation())
    }

    /// Heads for `generation`, or for the start if that is later. Edits made after it are undone on arrival.
    pub fn seek(&mut self, generation: Count) {
        let generation = generation.max(self.start());
        self.stop();
        if generation < self.universe().generation() {
            self.checkpoints.retain(|checkpoint| checkpoint.moment.universe.generation() <= generation);
        }
        self.target = Some(generation);
    }

    /// Gives up the target, and stays where the universe is.
    pub fn stop(&mut self) {
        (self.target, self.replay) = (None, None);
    }

    pub fn toggle(&mut self, cell: Cell) -> Result<()> {
        self.stop();
        let alive = !self.universe().get(cell);
        self.now.universe.set(cell, alive)?;
        self.edits.push(Edit { generation: self.universe().generation(), cell, alive });
        self.now.edits += 1;
        self.changed();
        Ok(())
    }

    /// Works towards the target for `slice` at most, or less if input waits. An error ends the attempt.
    pub fn work(&mut self, slice: Duration) -> Result<()> {
        let Some(target) = self.target.clone() else { return Ok(()) };
        let before = self.universe().generation();
        if target < before && self.replay.is_none() {
            self.replay = self.checkpoints.last().map(|checkpoint| checkpoint.moment.clone());
        }
        let started = Instant::now();
        let moment = self.replay.as_mut().unwrap_or(&mut self.now);
        let outcome =
            self.watch.slice(started + slice, self.input_waits, || moment.run_to(&target, &self.edits));
        self.checkpoint_due = self.checkpoint_due.saturating_sub(started.elapsed());
        if self.checkpoint_due.is_zero() {
            self.checkpoint();
        }
        if let Some(arrived) = self.replay.take_if(|_| outcome.is_ok()) {
            self.edits.truncate(arrived.edits);
            self.now = arrived;
        }
        if self.universe().generation() != before {
            self.changed();
        }
        if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
            return Ok(());
        }
        self.stop();
        outcome
    }

    fn changed(&mut self) {
        self.revision += 1;
        self.population.take();
    }

    /// Keeps a copy of the universe at work, if there is room for one.
    fn checkpoint(&mut self) {
        let (moment, bytes) = (self.replay.as_ref().unwrap_or(&self.now), self.watch.memory());
        let generation = moment.universe.generation();
        let known =
            self.checkpoints.last().is_some_and(|last| last.moment.universe.generation() == generation);
        if known || bytes > self.checkpoint_bytes {
            return;
        }
        // Every other one goes, which leaves the recent past covered most closely.
        while self.checkpoints.len() >= MOST_CHECKPOINTS
            || self.checkpoints.iter().map(|kept| kept.bytes).sum::<usize>() > self.checkpoint_bytes - bytes
        {
            let mut keep = false;
            self.checkpoints.retain(|_| {
                keep = !keep;
                keep
            });
        }
        let started = Instant::now();
        self.checkpoints.push(Checkpoint { moment: moment.clone(), bytes });
        self.checkpoint_due = CHECKPOINT_GAP.max(10 * started.elapsed());
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use sparselife::{CellSet, Pattern};

    use super::*;
    use crate::cli::watch::Options;

    fn acorn(checkpoint_bytes: usize) -> Timeline {
        let watch = Watch::new(Options { quiet: true, ..Default::default() });
        let builder = watch.attach(Universe::builder());
        Timeline::new(
            builder.build_from(Pattern::named("acorn").unwrap().cells()).unwrap(),
            watch,
            || true,
            checkpoint_bytes,
        )
    }

    /// Goes to `generation`, stopped at every poll and leaving a checkpoint at every stop.
    fn go(timeline: &mut Timeline, generation: usize) {
        timeline.seek((generation as u64).into());
        while timeline.target().is_some() {
            timeline.checkpoint_due = Duration::ZERO;
            timeline.work(Duration::ZERO).unwrap();
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_journey_with_edits_agrees_with_a_record_of_every_generation(
            moves in prop::collection::vec((0..200usize, prop::option::of((-4..8i64, -4..8i64))), 1..16),
            checkpoint_bytes in prop::sample::select(vec![0, 40_000, usize::MAX]),
        ) {
            let mut timeline = acorn(checkpoint_bytes);
            let mut record: Vec<CellSet> = vec![timeline.universe().to_cell_set().unwrap()];
            for (generation, edit) in moves {
                go(&mut timeline, generation);
                record.truncate(generation + 1);
                while record.len() <= generation {
                    record.push(record[record.len() - 1].clone());
                    record.last_mut().unwrap().step();
                }
                if let Some(cell) = edit {
                    timeline.toggle(cell).unwrap();
                    if !record[generation].remove(cell) {
                        record[generation].insert(cell);
                    }
                }
                prop_assert_eq!(&timeline.universe().to_cell_set().unwrap(), &record[generation]);
                prop_assert_eq!(timeline.population(), &Count::from(record[generation].len() as u64));
            }
        }
    }

    #[test]
    fn checkpoints_are_thinned_and_the_start_is_kept() {
        let mut timeline = acorn(usize::MAX);
        (1..=300).for_each(|generation| go(&mut timeline, generation));
        assert!((MOST_CHECKPOINTS / 2..=MOST_CHECKPOINTS).contains(&timeline.checkpoints.len()));
        assert_eq!(timeline.start(), 0);
    }
}
