//! The viewer's universe, which moves both ways in time.
//!
//! Life cannot be run backwards. To go back, the timeline runs forwards again from a checkpoint, and repeats
//! the edits on the way. The first checkpoint is the pattern as it was loaded; the others only save time.
//!
//! An undo goes back in the same way, to the moment before an edit. An edit that has been undone, also by
//! going back in time, can be redone until a new one is made.

use std::{
    cell::OnceCell,
    rc::Rc,
    time::{Duration, Instant},
};

use sparselife::{Cell, Combine, Count, ErrorKind, Result, Rule, Universe};

use crate::watch::Watch;

/// A change to a universe that can be taken back.
pub enum Change {
    /// Each of these cells is toggled.
    Cells(Vec<Cell>),
    /// Each live cell of this universe is toggled. It is what a paste adds or a deletion removes, and for a huge
    /// regular pattern it stays a tree.
    Pattern(Box<Universe>),
    Rule(Box<Rule>),
}

impl Change {
    /// After an error nothing has changed.
    pub fn apply(&self, universe: &mut Universe) -> Result<()> {
        match self {
            Self::Cells(cells) => toggle(universe, cells),
            Self::Pattern(cells) => universe.combined(cells, Combine::Xor).map(|changed| *universe = changed),
            Self::Rule(rule) => universe.set_rule(Rule::clone(rule)),
        }
    }
}

fn toggle(universe: &mut Universe, cells: &[Cell]) -> Result<()> {
    let mut toggle_one = |cell: &Cell| universe.set(*cell, !universe.get(*cell));
    for (done, cell) in cells.iter().enumerate() {
        if let Err(error) = toggle_one(cell) {
            cells[..done].iter().try_for_each(&mut toggle_one)?;
            return Err(error);
        }
    }
    Ok(())
}

/// The least work between two checkpoints, and so about what a step back costs.
const CHECKPOINT_GAP: Duration = Duration::from_millis(50);
const MOST_CHECKPOINTS: usize = 64;
/// The work between two checkpoints is at least this many times that of making one.
const WORK_PER_COPY: u32 = 10;

struct Edit {
    generation: Count,
    change: Change,
}

/// A generation, and how many of the edits have been made by then.
#[derive(Clone, PartialEq)]
struct Target {
    generation: Count,
    edits: usize,
}

/// A universe, and how many of the edits it has had.
#[derive(Clone)]
struct Moment {
    universe: Universe,
    edits: usize,
}

impl Moment {
    fn place(&self) -> Target {
        Target { generation: self.universe.generation(), edits: self.edits }
    }

    /// Whether running on, and making edits on the way, leads to `target`.
    fn precedes(&self, target: &Target, edits: &[Edit]) -> bool {
        let generation = self.universe.generation();
        let to_make = edits.get(self.edits..target.edits);
        to_make.is_some_and(|to_make| {
            generation <= *to_make.first().map_or(&target.generation, |edit| &edit.generation)
        })
    }

    /// Whether taking back edits of the present generation leads to `target`.
    fn reverts_to(&self, target: &Target, edits: &[Edit]) -> bool {
        let generation = self.universe.generation();
        // A toggle is taken back by applying it again.
        let is_revertible =
            |edit: &Edit| edit.generation == generation && !matches!(edit.change, Change::Rule(_));
        let to_revert = edits.get(target.edits..self.edits);
        target.generation == generation && to_revert.is_some_and(|edits| edits.iter().all(is_revertible))
    }

    /// Goes to a `target` that it precedes or reverts to. After an error it is still a moment on the way.
    fn go_to(&mut self, target: &Target, edits: &[Edit]) -> Result<()> {
        while self.edits > target.edits {
            edits[self.edits - 1].change.apply(&mut self.universe)?;
            self.edits -= 1;
        }
        for edit in &edits[self.edits..target.edits] {
            self.universe.advance_to(&edit.generation)?;
            edit.change.apply(&mut self.universe)?;
            self.edits += 1;
        }
        self.universe.advance_to(&target.generation)
    }
}

pub struct Timeline {
    now: Moment,
    /// The population of `now`, which is costly to count in a large tree.
    population: OnceCell<Count>,
    /// Changes whenever `now` does.
    pub revision: u64,
    target: Option<Target>,
    /// The run towards an earlier target, which stays out of sight until it arrives.
    replay: Option<Moment>,
    /// In order of generation. Those that `now` has not had can be redone.
    edits: Vec<Edit>,
    /// Oldest first, and never empty.
    checkpoints: Vec<Moment>,
    checkpoint_bytes: usize,
    /// The work left to do before the next checkpoint is worth its cost.
    checkpoint_due: Duration,
    pub watch: Rc<Watch>,
    /// Whether the user has done something, for which work should pause.
    input_waits: fn() -> bool,
}

impl Timeline {
    /// `watch` is attached to `universe`. Checkpoints after the first hold at most `checkpoint_bytes` in all.
    pub fn new(universe: Universe, watch: Watch, input_waits: fn() -> bool, checkpoint_bytes: usize) -> Self {
        let now = Moment { universe, edits: 0 };
        Self {
            checkpoints: vec![now.clone()],
            now,
            population: OnceCell::new(),
            revision: 0,
            target: None,
            replay: None,
            edits: Vec::new(),
            checkpoint_bytes,
            checkpoint_due: CHECKPOINT_GAP,
            watch: Rc::new(watch),
            input_waits,
        }
    }

    pub fn universe(&self) -> &Universe {
        &self.now.universe
    }

    pub fn population(&self) -> &Count {
        self.population.get_or_init(|| self.universe().population())
    }

    /// The generation that the pattern was loaded at.
    pub fn start(&self) -> Count {
        self.checkpoints[0].universe.generation()
    }

    /// The generation that [`work`](Self::work) is heading for, if it has not arrived.
    pub fn target(&self) -> Option<&Count> {
        self.target.as_ref().map(|target| &target.generation)
    }

    /// The target, or else the present.
    pub fn destination(&self) -> Count {
        self.heading().generation
    }

    fn heading(&self) -> Target {
        self.target.clone().unwrap_or_else(|| self.now.place())
    }

    /// Heads for `generation`, or for the start if that is later. Edits made after it are undone on arrival.
    pub fn seek(&mut self, generation: Count) {
        let generation = generation.max(self.start());
        let edits = self.edits[..self.heading().edits].partition_point(|edit| edit.generation <= generation);
        self.head_for(Target { generation, edits });
    }

    /// Heads for the moment before the last edit, and returns whether there is one.
    pub fn undo(&mut self) -> bool {
        let Some(edits) = self.heading().edits.checked_sub(1) else { return false };
        self.head_for(Target { generation: self.edits[edits].generation.clone(), edits });
        true
    }

    /// Heads for the moment after the edit that was last undone, and returns whether there is one.
    pub fn redo(&mut self) -> bool {
        let made = self.heading().edits;
        let Some(edit) = self.edits.get(made) else { return false };
        self.head_for(Target { generation: edit.generation.clone(), edits: made + 1 });
        true
    }

    fn head_for(&mut self, target: Target) {
        self.stop();
        self.checkpoints.retain(|checkpoint| checkpoint.precedes(&target, &self.edits));
        self.target = Some(target);
    }

    /// Gives up the target, and stays where the universe is.
    pub fn stop(&mut self) {
        (self.target, self.replay) = (None, None);
    }

    /// Makes an edit at the present generation. After an error nothing has changed.
    pub fn edit(&mut self, change: Change) -> Result<()> {
        self.stop();
        change.apply(&mut self.now.universe)?;
        let here = self.now.place();
        self.checkpoints.retain(|checkpoint| checkpoint.precedes(&here, &self.edits));
        self.edits.truncate(here.edits);
        self.edits.push(Edit { generation: here.generation, change });
        self.now.edits += 1;
        self.changed();
        Ok(())
    }

    /// Toggles `cells` as part of the last edit if that toggled cells too, so that one undo takes back both.
    pub fn extend_stroke(&mut self, cells: Vec<Cell>) -> Result<()> {
        self.edit(Change::Cells(cells))?;
        if let [.., earlier, later] = &mut self.edits[..]
            && let (Change::Cells(stroke), Change::Cells(more)) = (&mut earlier.change, &mut later.change)
            && earlier.generation == later.generation
        {
            stroke.append(more);
            self.edits.pop();
            self.now.edits -= 1;
            self.checkpoints.retain(|checkpoint| checkpoint.edits < self.now.edits);
        }
        Ok(())
    }

    /// Works towards the target for `slice` at most, or less if input waits. An error ends the attempt.
    pub fn work(&mut self, slice: Duration) -> Result<()> {
        let Some(target) = self.target.clone() else { return Ok(()) };
        let before = self.now.place();
        let is_direct = self.now.precedes(&target, &self.edits) || self.now.reverts_to(&target, &self.edits);
        if !is_direct && self.replay.is_none() {
            self.replay = self.checkpoints.last().cloned();
        }
        let started = Instant::now();
        let moment = self.replay.as_mut().unwrap_or(&mut self.now);
        let outcome =
            self.watch.slice(started + slice, self.input_waits, || moment.go_to(&target, &self.edits));
        self.checkpoint_due = self.checkpoint_due.saturating_sub(started.elapsed());
        if self.checkpoint_due.is_zero() {
            self.checkpoint();
        }
        if let Some(arrived) = self.replay.take_if(|_| outcome.is_ok()) {
            self.now = arrived;
        }
        if self.now.place() != before {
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
        let moment = self.replay.as_ref().unwrap_or(&self.now);
        let bytes = moment.universe.memory();
        let known = self.checkpoints.last().is_some_and(|last| last.place() == moment.place());
        if known || bytes > self.checkpoint_bytes {
            return;
        }
        // Dropping every second checkpoint, again and again, leaves the recent ones closest together.
        while self.checkpoints.len() >= MOST_CHECKPOINTS
            || self.checkpoints[1..].iter().map(|kept| kept.universe.memory()).sum::<usize>()
                > self.checkpoint_bytes - bytes
        {
            let mut keep = false;
            self.checkpoints.retain(|_| {
                keep = !keep;
                keep
            });
        }
        let started = Instant::now();
        self.checkpoints.push(moment.clone());
        self.checkpoint_due = CHECKPOINT_GAP.max(WORK_PER_COPY * started.elapsed());
    }
}

#[cfg(test)]
mod tests;
