//! Proving that a board grows at an even rate for ever: guns, puffers, rakes and wickstretchers.
//!
//! Such a board is a few *regions*, each of which repeats at its own velocity, and *trails* between them,
//! which get longer by one unit in each period:
//!
//! ```text
//!  debris        a trail of blocks         engine        a trail of gliders       first glider
//!  #.#      #    #    #    #    #    #     ######     o     o     o     o     o        o
//!  at rest                                 c/12 ->                                  c/4 ->
//! ```
//!
//! A [`Model`] describes such a board for all periods to come. It is fitted to the real board at some moments
//! of one period, and is right for ever if no region comes near anything but its own trails. `docs/proofs.md`
//! gives the argument.
//!
//! ```text
//! shifts       guess how far each region moves in a period
//! model        fit a model to the board
//! separation   check that the regions of a model stay apart
//! trails       say what objects the trails are made of
//! ```

mod model;
mod separation;
mod shifts;
mod trails;

use model::Model;
use separation::Layout;

use super::{
    allowance::{Attempt, Halt, require},
    board,
    cells::CONTACT,
    front::Front,
    lifespan::Moment,
    orbit::common_period,
    report::Analysis,
    stepper::Stepper,
};
use crate::{budget::MemoryLimit, count::gcd, geometry::Cell, universe::Universe};

/// A model is fitted to this many boards, a period apart. With two, chance often looks like a trail.
const ROUNDS: usize = 3;

/// The sorted cells of one board at [`ROUNDS`] moments that are a period apart.
type Rounds = [Vec<Cell>; ROUNDS];

/// What the lists of one fit take for each of their cells: the cell, its place in two models and in a layout.
const BYTES_PER_CELL: usize = 5 * size_of::<Cell>();

/// Proves that the board grows for ever with a period that divides `period`. The copies of the board that this
/// takes may hold `memory` together.
pub(super) fn prove(
    stepper: &mut Stepper,
    now: &Moment,
    period: u64,
    memory: MemoryLimit,
) -> Attempt<Analysis> {
    // A whole number of periods from the input, so that the growth does not depend on when the proof was tried.
    let wait = now.generation.next_multiple_of(period) - now.generation;
    let mut boards = Boards::new(stepper, &now.universe, wait, period, memory)?;
    let odd = board::is_odd(&boards.0[0]);
    let rounds = boards.read(stepper)?;
    let shifts = shifts::guess(stepper, &rounds, period)?;
    let model = Model::fit(stepper, &shifts, &rounds)?;
    drop(rounds);
    require(model.growth() > 0)?;
    let own_periods = check_one_period(stepper, &mut boards, &model, period)?;
    drop(boards);
    Ok(describe(stepper.unbounded(), &model, period, &own_periods, odd)?.after(now.generation))
}

/// Copies of the board that are a period apart, and advance together.
struct Boards(Vec<Universe>);

impl Boards {
    fn new(
        stepper: &mut Stepper,
        now: &Universe,
        wait: u64,
        period: u64,
        memory: MemoryLimit,
    ) -> Attempt<Self> {
        stepper.allowance.afford(board::population(now) as usize, 2 * ROUNDS as u64)?;
        let mut boards = vec![now.copy_within(MemoryLimit(memory.0 / ROUNDS))?];
        advance(stepper, &mut boards[0], wait)?;
        for round in 1..ROUNDS {
            boards.push(boards[round - 1].clone());
            advance(stepper, &mut boards[round], period)?;
        }
        Ok(Self(boards))
    }

    fn advance(&mut self, stepper: &mut Stepper, generations: u64) -> Attempt<()> {
        self.0.iter_mut().try_for_each(|board| advance(stepper, board, generations))
    }

    fn read(&self, stepper: &mut Stepper) -> Attempt<Rounds> {
        let cells =
            self.0.iter().map(|board| board::population(board) as usize).fold(0, usize::saturating_add);
        stepper.allowance.spend(cells)?;
        stepper.allowance.fit(cells.saturating_mul(BYTES_PER_CELL))?;
        let read = |round: usize| board::read(&self.0[round]);
        Ok([read(0)?, read(1)?, read(2)?])
    }
}

fn advance(stepper: &mut Stepper, board: &mut Universe, generations: u64) -> Attempt<()> {
    let before = board.work();
    board.advance(generations)?;
    stepper.allowance.record(board.work() - before);
    Ok(())
}

/// Takes `boards` through one period, from the moment of `first`, and checks that the model holds for ever.
///
/// A model is fitted at every stop. The further apart the regions are, the fewer stops are needed, since nothing
/// travels faster than one cell a generation. Returns the least period of each region.
fn check_one_period(
    stepper: &mut Stepper,
    boards: &mut Boards,
    first: &Model,
    period: u64,
) -> Attempt<Vec<u64>> {
    let mut own_periods = vec![period; first.shifts.len()];
    let mut divisors = (1..period).filter(|&time| period.is_multiple_of(time)).peekable();
    let (mut time, mut stride, mut before) = (0, period, first.clone());
    while time < period {
        stride = safe_stride(stepper, &before, (2 * stride).min(period))?;
        stepper.allowance.afford(ROUNDS * first.population(), (period - time) / stride)?;
        let (from, mut to) = (time, (time + stride).min(period));

        // A region can have a shorter period only if it looks the same after a divisor of the whole one.
        let mut repeating = Vec::new();
        while let Some(divisor) = divisors.next_if(|&divisor| divisor <= to) {
            boards.advance(stepper, divisor - time)?;
            time = divisor;
            let open = |&region: &usize| own_periods[region] == period && stepper.parity(divisor as i64) == 0;
            repeating.extend((0..first.shifts.len()).filter(open).filter_map(|region| {
                let shift = part_of(first.shifts[region], divisor, period)?;
                first.seems_to_recur(region, shift, &boards.0[0]).then_some((region, shift))
            }));
            if !repeating.is_empty() {
                to = divisor;
            }
        }
        boards.advance(stepper, to - time)?;
        time = to;

        let rounds = boards.read(stepper)?;
        let after =
            if time < period { Model::fit(stepper, &first.shifts, &rounds)? } else { first.next_round() };
        require(time < period || after.describes(stepper, &rounds)?)?;
        drop(rounds);
        let grid = stepper.rule.grid();
        require(Layout::of(grid, &[&before, &after]).is_apart(stepper, CONTACT * (to - from) as i64)?)?;
        for (region, shift) in repeating {
            if first.outline(region, shift) == after.outline(region, (0, 0)) {
                own_periods[region] = time;
            }
        }
        before = after;
    }
    Ok(own_periods)
}

/// The generations, up to `most`, after which the regions of `model` should still be far enough apart.
fn safe_stride(stepper: &mut Stepper, model: &Model, most: u64) -> Attempt<u64> {
    let mut layout = Layout::of(stepper.rule.grid(), &[model]);
    let mut stride = most;
    // Half of the distance is what the proof needs, and half is what two regions may grow towards each other.
    while stride > 1 && !layout.is_apart(stepper, 2 * CONTACT * stride as i64)? {
        stride /= 2;
    }
    require(stride > 1 || layout.is_apart(stepper, CONTACT)?)?;
    Ok(stride)
}

/// What is covered in `time` of a `shift` that takes `period`, if that is a whole number of cells.
fn part_of((dx, dy): Cell, time: u64, period: u64) -> Option<Cell> {
    let parts = (period / gcd(period, time)) as i64;
    let times = (time / gcd(period, time)) as i64;
    (dx % parts == 0 && dy % parts == 0).then(|| (dx / parts * times, dy / parts * times))
}

/// The verdict on a proven `model`, whose moment is an `odd` generation or an even one.
fn describe(
    stepper: &mut Stepper,
    model: &Model,
    period: u64,
    own_periods: &[u64],
    odd: bool,
) -> Attempt<Analysis> {
    let trails = trails::of(stepper, model, period, odd)?;
    let regions = || 0..model.shifts.len();

    // The first ship of a stream only leads it. A front is where a trail is made or used up.
    let works = |&region: &usize| {
        trails.iter().any(|trail| trail.ends.contains(&region) && !trail.moves_with(region))
    };
    let front = |region: usize| {
        let shift =
            part_of(model.shifts[region], own_periods[region], period).filter(|&shift| shift != (0, 0))?;
        Some(Front::new(shift, own_periods[region]))
    };
    let mut fronts: Vec<Front> = regions().filter(works).filter_map(front).collect();
    fronts.sort_by_key(|front| (front.displacement(), front.period()));

    // Debris and ships that have left keep their own time. Only where the ships swell and shrink may the period
    // have to be longer, for the growth to be a whole number.
    let own =
        common_period(regions().filter(works).map(|region| own_periods[region])).ok_or(Halt::Unproven)?;
    let least = if fronts.is_empty() { own } else { period / gcd(period / own, model.growth()) };
    let (leaves, emits) = trails::census(stepper, &trails, period / least)?.unzip();
    Ok(if fronts.is_empty() {
        Analysis::gun(least, emits)
    } else {
        Analysis::linear_growth(least, model.growth() / (period / least), fronts, leaves, emits)
    })
}
