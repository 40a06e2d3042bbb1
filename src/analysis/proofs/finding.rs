//! From what a run has proven to the whole verdict.
//!
//! The verdict is filled in piece by piece, the kind first, so that a stop keeps what is known by then.

use super::{
    ash::{Ash, END_OF_TIME, fleet_period},
    groups::unrolled,
    moment::Moment,
};
use crate::{
    analysis::{
        lists::{
            Attempt, Group, Orbit, Stepper, Velocity, is_odd, live_cells, moved, population, present, proven,
            require, shifted,
        },
        report::{Analysis, Catalogue, Census, PatternKind, canonical, name_in_rule},
    },
    base::{Budget, Cell, Result},
    engine::Core,
    rule::Grid,
    tree::SetSink,
};

/// An apgcode spells out the empty space, so there is none for a pattern that is wider or taller than this.
const WIDEST_CODE: u128 = 10_000;

/// The most cells, over all phases, from which the details of a cycle are worked out. That takes some seconds.
const MOST_CELLS: u64 = 10_000_000;

pub(crate) enum Finding {
    /// The input first comes back after `period` generations, moved by `shift`. The least and the greatest of the
    /// `populations` are known if every generation was seen.
    Return { period: u64, shift: Cell, populations: Option<(u64, u64)> },
    /// On a finite grid, `first` is the first board of a cycle of `period`.
    Cycle { first: Box<Moment>, period: u64 },
    /// The board is `ash` for ever from its `lifespan` on. Time 0 of the ash is generation `now`.
    Ash { ash: Ash, now: u64, lifespan: u64 },
    /// The board grows evenly for ever.
    Growth(Box<Analysis>),
}

impl Finding {
    /// Works out the `verdict` on `input`.
    pub(crate) fn conclude(
        self,
        input: &Core,
        budget: &Budget,
        catalogue: &mut Catalogue,
        verdict: &mut Analysis,
    ) -> Result<()> {
        let mut details = Details { stepper: &mut Stepper::new(input, budget), catalogue, verdict };
        match self {
            Self::Return { period, shift, populations } => {
                details.verdict.populations = populations.filter(|_| (period, shift) != (1, (0, 0)));
                details.of_return(input, period, shift, None)
            }
            Self::Cycle { first, period } => details.of_cycle(&first, period),
            Self::Ash { ash, now, lifespan } => details.of_ash(input, &ash, now, lifespan),
            Self::Growth(growth) => {
                *verdict = *growth;
                Ok(())
            }
        }
    }
}

/// Fills in a verdict. A detail that is too large to prove, or to fit in the memory, is left out.
struct Details<'a, 'b> {
    stepper: &'a mut Stepper<'b>,
    catalogue: &'a mut Catalogue,
    verdict: &'a mut Analysis,
}

impl Details<'_, '_> {
    fn of_ash(&mut self, input: &Core, ash: &Ash, now: u64, lifespan: u64) -> Result<()> {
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
        // When the proof succeeded depends on where the pattern lay, so the lifespan plus a period is reported instead.
        let longest = self.verdict.places.kinds.iter().map(|&(_, _, period, _)| period).max();
        self.verdict.generations = lifespan + longest.or(period).unwrap_or(1);
        Ok(())
    }

    /// For an `input` that is periodic. If it is known as ash on the plane, that comes with the input's time.
    fn of_return(&mut self, input: &Core, period: u64, shift: Cell, ash: Option<(&Ash, i64)>) -> Result<()> {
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
        let Some(orbit) = self.detail(|this| this.orbit_of(input, period))? else { return Ok(()) };
        if kind != PatternKind::StillLife {
            let sizes = || orbit.phases.iter().map(|phase| phase.len() as u64);
            self.verdict.populations = sizes().min().zip(sizes().max());
            self.detail(|this| measure(this.stepper, &orbit, this.verdict))?;
        }
        let (grid, mut code) = (input.rule().grid(), None);
        if !grid.wraps() && input.bounds()?.is_some_and(|area| area.longer_side() <= WIDEST_CODE) {
            code = self.detail(|this| canonical(this.stepper, &orbit))?.map(|best| best.code);
        }
        if ash.is_none() {
            self.detail(|this| this.count_orbit(&orbit, input))?;
        }
        self.verdict.apgcode = match self.verdict.places.kinds.as_slice() {
            // How several objects lie against each other would depend on where a torus is cut open.
            [(only, ..)] if grid.wraps() => Some(only.to_string()),
            // Only the census shows that the edges of a grid make no difference.
            [] if grid != Grid::PLANE => None,
            _ => code,
        };
        self.verdict.name = self.verdict.apgcode.as_ref().and_then(|code| name_in_rule(code, input.rule()));
        Ok(())
    }

    /// The result of the `work` on one detail, unless that must be left out.
    fn detail<T>(&mut self, work: impl FnOnce(&mut Self) -> Attempt<T>) -> Result<Option<T>> {
        match proven(work(self)) {
            Err(error) if error.is_at_limit() => {
                self.verdict.lacked_memory = true;
                Ok(None)
            }
            outcome => outcome,
        }
    }

    fn of_cycle(&mut self, first: &Moment, period: u64) -> Result<()> {
        let board = &first.core;
        self.verdict.settle(first.generation, population(board), Some(period));
        self.verdict.generations = first.generation + period;
        self.detail(|this| {
            if population(board) == 0 {
                return this.count(&[], 0, Grid::PLANE);
            }
            this.stepper.meter.hold(board.memory())?;
            this.orbit_of(board, period).and_then(|orbit| this.count_orbit(&orbit, board))
        })?;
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

/// Gives the `verdict` the heat and the range of rules of `orbit`, and its rotor and stator if it stays in place.
fn measure(stepper: &mut Stepper, orbit: &Orbit, verdict: &mut Analysis) -> Attempt<()> {
    stepper.meter.fit(orbit.bytes())?;
    let (mut changes, mut used) = (0, [[false; 512]; 2]);
    for (time, phase) in orbit.phases.iter().enumerate() {
        stepper.spend(2 * phase.len())?;
        let odd = usize::from(stepper.parity(time as i64) != 0);
        stepper.for_each_neighbourhood(phase, |_, around| used[odd][usize::from(around)] = true)?;
        let (next, shift) =
            orbit.phases.get(time + 1).map_or((&orbit.phases[0], orbit.shift), |next| (next, (0, 0)));
        let mut was_alive = present(phase);
        changes +=
            phase.len() + next.len() - 2 * shifted(next, shift).filter(|&cell| was_alive(cell)).count();
    }
    if !orbit.moves() {
        // Among the cells of all phases, one of the stator comes once for each phase.
        let mut all = orbit.phases.concat();
        stepper.meter.sort(&mut all)?;
        let cells = |in_stator: bool| {
            let runs =
                all.chunk_by(Cell::eq).filter(move |run| (run.len() == orbit.phases.len()) == in_stator);
            runs.map(|run| run[0])
        };
        // The caller will want them as sets.
        let for_sets = all.chunk_by(Cell::eq).count() * SetSink::BYTES_PER_CELL;
        stepper.meter.fit(for_sets.max(3 * size_of_val(all.as_slice())))?;
        let places = &mut verdict.places;
        (places.rotor, places.stator) = (cells(false).collect(), cells(true).collect());
        stepper.meter.hold((places.rotor.capacity() + places.stator.capacity()) * size_of::<Cell>())?;
    }
    let rules = stepper.rule.isotropic_range(|around, odd| used[usize::from(odd)][usize::from(around)]);
    (verdict.changes, verdict.rules) = (Some(changes as u64), rules.map(Box::new));
    Ok(())
}
