//! From what a run has proven to the whole verdict.
//!
//! The verdict is filled in piece by piece, the kind first, so that a stop keeps what is known by then.

use std::rc::Rc;

use super::{
    ash::{Ash, END_OF_TIME, fleet_period},
    lifespan::lifespan_on_the_engines,
    moment::Moment,
    unroll::unrolled,
};
use crate::{
    analysis::{
        lists::{
            Attempt, Group, Orbit, Stepper, Velocity, is_odd, live_cells, moved, population, proven, require,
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
            self.detail(|this| this.count(&ash.groups, time, Grid::PLANE))?;
        }
        // How far the proof ran depends on how the pattern lay on the board, and the verdict must not.
        let longest = self.verdict.places.kinds.iter().map(|&(_, _, period, _)| period).max();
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
            self.detail(|this| this.count(&ash.groups, time, Grid::PLANE))?;
        }
        let has_code = input.bounds()?.is_some_and(|area| area.longer_side() <= WIDEST_CODE);
        // One still life has no figures, and the census has its apgcode.
        if let ([(code, ..)], PatternKind::StillLife) = (self.verdict.places.kinds.as_slice(), kind) {
            self.name(has_code.then(|| code.to_string()));
            return Ok(());
        }
        let Some(orbit) = self.detail(|this| this.orbit_of(input, period))? else { return Ok(()) };
        if kind != PatternKind::StillLife {
            let sizes = || orbit.phases.iter().map(|phase| phase.len() as u64);
            self.verdict.populations = sizes().min().zip(sizes().max());
            let measures =
                self.detail(|this| Measures::of(this.stepper, &orbit, &mut this.verdict.places))?;
            self.verdict.measures = measures.map(Box::new);
        }
        let grid = input.rule().grid();
        if ash.is_none()
            && self.detail(|this| this.count_orbit(&orbit, input))?.is_none()
            && grid != Grid::PLANE
        {
            return Ok(());
        }
        // How several objects lie against each other on the plane would depend on where a torus is cut open.
        let code = match (self.verdict.places.kinds.as_slice(), grid.wraps()) {
            ([(code, ..)], true) => Some(code.to_string()),
            (_, false) if has_code => {
                self.detail(|this| canonical(this.stepper, &orbit))?.map(|best| best.code)
            }
            _ => None,
        };
        self.name(code);
        Ok(())
    }

    fn name(&mut self, apgcode: Option<String>) {
        self.verdict.name = apgcode.as_ref().and_then(|code| name_in_rule(code, &self.stepper.rule));
        self.verdict.apgcode = apgcode;
    }

    /// The result of the `work` on one detail, unless it is too large to be proven or to fit in the memory.
    fn detail<T>(&mut self, work: impl FnOnce(&mut Self) -> Attempt<T>) -> Result<Option<T>> {
        match proven(work(self)) {
            Err(error) if error.is_at_limit() => {
                self.verdict.lacked_memory = true;
                Ok(None)
            }
            outcome => outcome,
        }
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
            return self.count(&[], 0, Grid::PLANE);
        }
        self.stepper.meter.set_limit(self.stepper.meter.free().less(moment.core.memory()));
        let board = &moment.core;
        self.detail(|this| this.orbit_of(board, period).and_then(|orbit| this.count_orbit(&orbit, board)))?;
        Ok(())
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

    /// Takes the census of a `board` from its orbit. From here on, the stepper is one for the plane.
    fn count_orbit(&mut self, orbit: &Orbit, board: &Core) -> Attempt<()> {
        let grid = board.rule().grid();
        self.stepper.rule = board.rule().on(Grid::PLANE);
        let groups = match grid {
            Grid::PLANE => Ash::separate(self.stepper, &orbit.phases[0], orbit.period())?.groups,
            _ => unrolled(self.stepper, grid, orbit)?,
        };
        self.count(&groups, -i64::from(is_odd(board)), grid)
    }

    /// Takes the census of `groups`, with their objects where they are on `grid` at `time`.
    fn count(&mut self, groups: &[Group], time: i64, grid: Grid) -> Attempt<()> {
        let objects = self.catalogue.objects(self.stepper, groups)?;
        let cells: usize = groups.iter().map(|group| group.population_at(time)).sum();
        self.stepper.meter.hold(2 * size_of_val(objects.as_slice()) + cells * size_of::<Cell>())?;
        self.verdict.census = Some(Census::of(&self.stepper.rule, &objects));
        self.verdict.places.record(objects, time, grid);
        Ok(())
    }
}
