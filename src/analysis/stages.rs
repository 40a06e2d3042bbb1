//! Running a pattern on the plane or in a tube, in growing stages, until a proof succeeds.
//!
//! Everything here is about cost. Proofs are tried when they are likely to succeed, with an allowance in
//! proportion to the run so far, so that failed attempts cannot outweigh the run by much.

use std::ops::RangeInclusive;

use super::{
    allowance::{Attempt, first_proven, proven},
    ash::{Ash, END_OF_TIME, fleet_period},
    board::{self, Snapshot, population},
    census::Census,
    cycle, gun,
    lifespan::{self, Moment},
    report::Analysis,
    rhythm,
    stepper::Stepper,
};
use crate::{error::Result, rule::Grid, universe::Universe};

/// The length of the first stages. Later ones add a quarter to the run.
const FIRST_STAGE: u64 = 32;

/// Single steps in one stage: generations times population, for each generation of the limit. A large input
/// may be a machine with a long period, and gets more.
const WATCHED_CELLS: RangeInclusive<u64> = 500..=3000;

/// The single steps that even the largest pattern gets in a stage.
const LEAST_WATCHED: u64 = 256;

/// Before this generation, ash is looked for only when the population repeats.
const FIRST_BLIND_ATTEMPT: u64 = 2048;

/// A pattern that has doubled is given up once it has cost as much as this many cells run to the limit.
const GROWN_CELLS: u64 = 50_000;

/// Copies of the last few stages shorten the search for the lifespan, and are kept of boards this small.
const LANDMARKS: usize = 4;
const LANDMARK_CELLS: u64 = 5000;

struct Stages<'a> {
    start: &'a Universe,
    now: Moment,
    stepper: Stepper<'a>,
    limit: u64,
    /// The generations that were run, not skipped.
    counted: u64,
    /// The populations of the latest unbroken series of single steps.
    populations: Vec<u64>,
    /// The input, while every generation so far has been compared with it.
    input: Option<Snapshot>,
    /// Earlier moments, in order.
    landmarks: Vec<Moment>,
}

pub(super) fn run(start: &Universe, limit: u64) -> Result<Analysis> {
    let mut run = Stages {
        start,
        now: Moment::first(start),
        stepper: Stepper::new(start),
        limit,
        counted: 0,
        populations: vec![population(start)],
        input: Some(Snapshot::of(start)?),
        landmarks: Vec::new(),
    };
    // The run and the population at the end of each stage.
    let mut stages = vec![(0, population(start))];
    let mut cost: u64 = 0;
    // Costly attempts wait for the run to double.
    let mut next_thorough = 2 * FIRST_STAGE;
    loop {
        if let Some(analysis) = run.stage()? {
            return Ok(analysis);
        }
        let (counted, cells) = (run.counted, population(&run.now.universe));
        cost = cost.saturating_add(cells.saturating_mul(counted - stages[stages.len() - 1].0));
        stages.push((counted, cells));

        let last = counted == limit || cells / 2 > stages[0].1 && cost > run.scaled(GROWN_CELLS);
        let thorough = last || counted >= next_thorough;
        if thorough {
            next_thorough = counted.saturating_add(counted - counted / 8);
        }
        let (_, halfway) = stages[stages.partition_point(|stage| stage.0 <= counted / 2) - 1];
        let growing = cells.saturating_sub(halfway) > halfway / 4 + counted / 64;
        let blind = thorough && !growing && (last || counted >= FIRST_BLIND_ATTEMPT);
        if let Some(Some(analysis)) = proven(run.attempt(thorough, blind))? {
            return Ok(analysis);
        }
        if last {
            return Ok(Analysis::undecided(run.now.generation));
        }
    }
}

impl Stages<'_> {
    /// `amount` for each generation of the limit. A limit below the default shortens the run and nothing else.
    fn scaled(&self, amount: u64) -> u64 {
        self.limit.max(Analysis::DEFAULT_LIMIT).saturating_mul(amount)
    }

    /// Runs one stage, and ends early if the input itself comes back.
    fn stage(&mut self) -> Result<Option<Analysis>> {
        let length = (self.counted / 4).max(FIRST_STAGE).min(self.limit - self.counted);
        let cells = population(&self.now.universe);
        if cells <= LANDMARK_CELLS {
            self.leave_landmark();
        }
        let share = (population(self.start) / 8).clamp(*WATCHED_CELLS.start(), *WATCHED_CELLS.end());
        let affordable = self.scaled(share) / cells.max(1);
        let watched = affordable.max(LEAST_WATCHED).min(length);
        if watched < length {
            self.now.advance(length - watched)?;
            self.lose_track();
        }
        self.counted += length;
        self.stepper
            .allow(0)
            .allowance
            .fit((self.populations.len() + watched as usize) * 4 * size_of::<u64>())?;
        for _ in 0..watched {
            self.now.advance(1)?;
            let cells = population(&self.now.universe);
            self.populations.push(cells);
            if let Some(input) = &mut self.input
                && let Some(shift) = input.shift_in(&self.now.universe, cells)?
            {
                return cycle::describe(self.start, self.now.generation, shift, self.limit).map(Some);
            }
        }
        Ok(None)
    }

    fn leave_landmark(&mut self) {
        if self.landmarks.len() == LANDMARKS {
            // The first stays: it may lie just past a skip, which is not to be run again.
            self.landmarks.remove(1);
        }
        self.landmarks.push(self.now.clone());
    }

    /// Notes that generations went by unseen.
    fn lose_track(&mut self) {
        self.populations.clear();
        self.input = None;
    }

    /// Tries the proofs that look promising. `blind` also looks for ash that the population does not betray.
    fn attempt(&mut self, thorough: bool, blind: bool) -> Attempt<Option<Analysis>> {
        let cells = population(&self.now.universe);
        let allowance = (self.counted + FIRST_STAGE).saturating_mul(400 + cells / 16);
        // The true period may be a multiple of the population's: a phase can be the mirror image of another.
        if thorough
            && self.stepper.rule.grid() == Grid::PLANE
            && let Some(period) = rhythm::growing(&self.populations)
        {
            let (stepper, for_heads) =
                (self.stepper.allow(allowance), 50_000 + 16 * self.counted + 128 * population(self.start));
            let periods = [1, 2, 4, 12]
                .map(|times| times * period)
                .into_iter()
                .filter(|&period| period <= self.counted);
            let attempts = periods.map(|period| gun::prove(stepper, &self.now.universe, period, for_heads));
            if let Some(gun) = proven(first_proven(attempts))? {
                return Ok(Some(Analysis::gun(gun.period, gun.emits, self.now.generation)));
            }
        }
        let mut horizons = Vec::new();
        if let Some(period) = rhythm::steady(&self.populations) {
            horizons.extend([period.max(4), 4 * period.max(4)]);
        }
        if blind {
            // A long horizon covers long periods, but joins ships that fly in one lane.
            let longest = (allowance / 40 / cells.max(1)).clamp(4, 4 + self.counted / 2);
            horizons.extend([longest / 16, longest / 4, longest].into_iter().filter(|&horizon| horizon >= 4));
        }
        if horizons.is_empty() {
            return Ok(None);
        }
        let cells = board::read(&self.now.universe)?;
        let ash = first_proven(
            horizons.into_iter().map(|horizon| Ash::separate(self.stepper.allow(allowance), &cells, horizon)),
        )?;
        match ash.next_clash(&mut self.stepper)? {
            None => self.settled(&ash).map(Some),
            Some(time) => {
                // A short wait is run, which keeps the populations whole in case it is part of a longer cycle.
                let short = (self.limit.min(Analysis::DEFAULT_LIMIT) / 4).max(4 * self.counted);
                if time as u64 > short && self.now.generation + time as u64 <= END_OF_TIME as u64 {
                    let universe = &mut self.now.universe;
                    board::replace(universe, &cells, ash.cells_at(time))?;
                    universe.set_generation(&(&universe.generation() + &(time as u64).into()))?;
                    self.now.generation += time as u64;
                    self.landmarks = vec![self.now.clone()];
                    self.lose_track();
                }
                Ok(None)
            }
        }
    }

    /// The verdict on a board that is `ash` from now on.
    fn settled(&mut self, ash: &Ash) -> Attempt<Analysis> {
        let (stepper, now) = (self.stepper.unbounded(), self.now.generation);
        let lifespan = lifespan::of(stepper, ash, now, self.start, std::mem::take(&mut self.landmarks))?;
        let on_plane = stepper.rule.grid() == Grid::PLANE;
        let census = if on_plane { Some(Census::of(stepper, &ash.objects)?) } else { None };

        // With one velocity the whole board has a cycle, even if it is too long to have been seen.
        let velocity = ash.objects.first().map(|object| object.orbit.velocity);
        let period = fleet_period(&ash.objects)
            .filter(|&period| ash.fleets().count() <= 1 && period <= END_OF_TIME as u64);
        if let (0, Some(period), Some(velocity)) = (lifespan, period, velocity) {
            let laps = period as i64 / velocity.time;
            let shift = (velocity.shift.0 * laps, velocity.shift.1 * laps);
            return Ok(cycle::describe(self.start, period, shift, self.limit)?
                .with_census(census)
                .after(now));
        }
        let cycle = period.filter(|_| !on_plane && velocity.is_none_or(|velocity| velocity.shift == (0, 0)));
        let population = ash.population_at(lifespan as i64 - now as i64);
        Ok(Analysis::settles(lifespan, population, cycle).with_census(census).after(now))
    }
}
