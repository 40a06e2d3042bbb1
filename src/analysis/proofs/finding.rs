//! From what a run has proven to the whole verdict.
//!
//! The verdict is filled in piece by piece, the kind first, so that a stop keeps what is known by then.

use std::rc::Rc;

use super::{
    ash::{Ash, END_OF_TIME, fleet_period},
    lifespan::lifespan_on_the_engines,
    moment::Moment,
};
use crate::{
    analysis::{
        lists::{
            Attempt, Orbit, Stepper, Velocity, is_odd, live_cells, longer_side, moved, population, proven,
            require, shifted,
        },
        report::{Analysis, Catalogue, Census, Measures, PatternKind, canonical, name_in_rule},
    },
    base::{Cell, MemoryLimit, Result, Share},
    engine::Core,
    rule::Grid,
};

/// An apgcode spells out the empty space, so there is none for a pattern that is wider or taller than this.
const WIDEST_CODE: u128 = 10_000;

/// The most cells, over all phases, from which the details of a cycle are worked out. That takes some seconds.
const MOST_CELLS: u64 = 10_000_000;

pub(crate) enum Finding {
    /// The input first comes back after `period` generations, moved by `shift`. The least and the greatest of the
    /// `populations` are known if every generation was seen.
    Return { period: u64, shift: Cell, populations: Option<(u64, u64)> },
    /// A finite board has entered a cycle of `period` by generation `within`.
    Cycle { within: u64, period: u64 },
    /// The board is `ash` for ever from generation `now`. It was not yet at the `earlier` moment, if one is given.
    Ash { ash: Ash, now: u64, earlier: Option<Rc<Moment>> },
    /// The board grows evenly for ever.
    Growth(Box<Analysis>),
}

impl Finding {
    /// Works out the `verdict` on `input` within `memory`.
    pub(crate) fn conclude(self, input: &Moment, memory: MemoryLimit, verdict: &mut Analysis) -> Result<()> {
        let budget = input.budget.within(memory);
        let (stepper, catalogue) = (&mut Stepper::new(&input.core, &budget), &mut Catalogue::default());
        let mut details = Details { stepper, catalogue, verdict };
        let outcome = match self {
            Self::Return { period, shift, populations } => {
                details.verdict.populations = populations.filter(|_| (period, shift) != (1, (0, 0)));
                details.of_return(&input.core, period, shift, None)
            }
            Self::Cycle { within, period } => details.of_cycle(input, within, period),
            Self::Ash { ash, now, earlier } => {
                lifespan_on_the_engines(details.stepper, &ash, now, earlier.as_deref().unwrap_or(input))
                    .and_then(|lifespan| details.of_ash(&input.core, &ash, now, lifespan))
            }
            Self::Growth(growth) => {
                *verdict = *growth;
                Ok(())
            }
        };
        proven(outcome).map(drop)
    }
}

/// Fills in a verdict. Where a detail is unproven, because the pattern is too large, the rest is left out.
pub(crate) struct Details<'a, 'b> {
    pub(crate) stepper: &'a mut Stepper<'b>,
    pub(crate) catalogue: &'a mut Catalogue,
    pub(crate) verdict: &'a mut Analysis,
}

impl Details<'_, '_> {
    /// For an `input` that is `ash` from its `lifespan` on. Time 0 of the ash is generation `now`.
    pub(crate) fn of_ash(&mut self, input: &Core, ash: &Ash, now: u64, lifespan: u64) -> Attempt<()> {
        let time = lifespan as i64 - now as i64;
        let on_plane = input.rule().grid() == Grid::PLANE;
        let velocity = ash.groups.first().map_or(Velocity::new((0, 0), 1), |group| group.orbit.velocity);
        // With one velocity the whole board has a cycle, even if it is too long to have been seen.
        let period = fleet_period(&ash.groups)
            .filter(|&period| ash.fleets().count() <= 1 && period <= END_OF_TIME as u64);
        if let (0, Some(period)) = (lifespan, period) {
            let shift = moved((0, 0), velocity.shift, period as i64 / velocity.time);
            return self.of_return(input, period, shift, on_plane.then_some((ash, time)));
        }
        // Even an empty board takes two generations to come back if its background alternates.
        let least = 1 + u64::from(input.rule().alternates());
        let period = period.filter(|_| !on_plane && velocity.shift == (0, 0)).map(|period| period.max(least));
        self.verdict.settle(lifespan, ash.population_at(time), period);
        if on_plane {
            self.count(ash, time)?;
        }
        // How far the proof ran depends on how the pattern lay on the board, and the verdict must not.
        let longest = self.verdict.objects.kinds.iter().map(|&(_, _, period, _)| period).max();
        self.verdict.generations = lifespan + longest.or(period).unwrap_or(1);
        Ok(())
    }

    /// For an `input` that is periodic. If it is known as ash on the plane, that comes with the input's time.
    fn of_return(&mut self, input: &Core, period: u64, shift: Cell, ash: Option<(&Ash, i64)>) -> Attempt<()> {
        let kind = match (period, shift) {
            (1, (0, 0)) => PatternKind::StillLife,
            (_, (0, 0)) => PatternKind::Oscillator,
            _ => PatternKind::Spaceship,
        };
        self.verdict.decide(kind, Some(period));
        (self.verdict.displacement, self.verdict.generations) = (Some(shift), period);
        if let Some((ash, time)) = ash {
            self.count(ash, time)?;
        }
        // One still life has no figures, and the census has its apgcode.
        let mut orbit = None;
        if kind != PatternKind::StillLife || self.verdict.objects.kinds.len() != 1 {
            let orbit = orbit.insert(self.orbit_of(input, period)?);
            if kind != PatternKind::StillLife {
                let sizes = || orbit.phases.iter().map(|phase| phase.len() as u64);
                self.verdict.populations = sizes().min().zip(sizes().max());
                self.verdict.measures = proven(Measures::of(self.stepper, orbit))?.map(Box::new);
            }
            self.move_to_the_plane(orbit)?;
        }
        if input.bounds()?.is_some_and(|area| longer_side(area) <= WIDEST_CODE) {
            let code = match &orbit {
                Some(orbit) => canonical(self.stepper, orbit)?.code,
                None => String::from(&*self.verdict.objects.kinds[0].0),
            };
            (self.verdict.name, self.verdict.apgcode) = (name_in_rule(&code, input.rule()), Some(code));
        }
        orbit.filter(|_| ash.is_none()).map_or(Ok(()), |orbit| self.count_orbit(orbit, input))
    }

    /// For a finite board that has entered a cycle of `period` by generation `within`.
    fn of_cycle(&mut self, input: &Moment, within: u64, period: u64) -> Attempt<()> {
        // The bisection keeps a board, tries a later one, and compares that with a third.
        let mut moment = input.copy_within(self.stepper.meter.free().share(Share::CYCLE_COPY))?;
        let lifespan = moment.bisect(within, |moment| {
            let mut later = moment.clone();
            later.advance(period)?;
            later.core.same_cells(&moment.core, &moment.budget)
        })?;
        moment.advance(lifespan - moment.generation)?;
        self.verdict.settle(lifespan, population(&moment.core), Some(period));
        self.verdict.generations = lifespan + period;
        if population(&moment.core) == 0 {
            return self.count(&Ash::new(Vec::new()), 0);
        }
        self.stepper.meter.set_limit(self.stepper.meter.free().less(moment.core.memory()));
        let orbit = self.orbit_of(&moment.core, period)?;
        self.move_to_the_plane(&orbit)?;
        self.count_orbit(orbit, &moment.core)
    }

    /// The orbit of a `board` that has this `period`, from an even generation, unless it has too many cells.
    fn orbit_of(&mut self, board: &Core, period: u64) -> Attempt<Orbit> {
        require(population(board).saturating_mul(period) <= MOST_CELLS)?;
        self.stepper.meter.fit(2 * population(board) as usize * size_of::<Cell>())?;
        let mut cells = live_cells(board, self.stepper.budget)?;
        if is_odd(board) {
            cells = self.stepper.step(&cells, 1)?;
        }
        self.stepper.within(3 * MOST_CELLS, |stepper| Orbit::find(stepper, cells, period))
    }

    /// Takes the edges off the stepper's grid. Apgcodes name objects of the plane, so that must make no difference.
    fn move_to_the_plane(&mut self, orbit: &Orbit) -> Attempt<()> {
        if self.stepper.rule.grid() == Grid::PLANE {
            return Ok(());
        }
        self.stepper.rule = self.stepper.rule.on(Grid::PLANE);
        for (time, phase) in orbit.phases.iter().enumerate() {
            let (next, shift) =
                orbit.phases.get(time + 1).map_or((&orbit.phases[0], orbit.shift), |next| (next, (0, 0)));
            require(self.stepper.step(phase, time as i64)?.into_iter().eq(shifted(next, shift)))?;
        }
        Ok(())
    }

    /// Takes the census of a `board` from its orbit.
    fn count_orbit(&mut self, orbit: Orbit, board: &Core) -> Attempt<()> {
        let (period, cells) = (orbit.period(), orbit.phases.into_iter().next().unwrap_or_default());
        let ash = Ash::separate(self.stepper.allow(u64::MAX), &cells, period)?;
        self.count(&ash, -i64::from(is_odd(board)))
    }

    /// Takes the census of `ash`, with its objects where they are at `time`.
    fn count(&mut self, ash: &Ash, time: i64) -> Attempt<()> {
        let parts = self.catalogue.parts(self.stepper, &ash.groups)?;
        self.verdict.census = Some(Census::of(&self.stepper.rule, &parts));
        self.verdict.objects.record(parts, time);
        Ok(())
    }
}
