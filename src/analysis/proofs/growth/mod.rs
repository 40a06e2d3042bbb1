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

mod model;
mod periods;
mod separation;
mod shifts;
mod trails;

use model::{Boards, LAPS, Model};
use periods::makers;
use separation::Layout;
use shifts::guess_shifts;
use trails::{gains, trails_of};

use super::moment::Moment;
use crate::{
    analysis::{
        lists::{Attempt, CONTACT, Halt, Stepper, is_odd, population, proven, require},
        report::{Analysis, Front, PatternKind},
    },
    base::{common_period, gcd},
};

/// The verdict on a board that grows for ever, with a period that divides `period`.
pub(crate) fn prove_growth(stepper: &mut Stepper, now: &Moment, period: u64) -> Attempt<Analysis> {
    // A whole number of periods from the input, so that the growth does not depend on when the proof was tried.
    let wait = now.generation.next_multiple_of(period) - now.generation;
    let mut boards = Boards::new(stepper, now, wait, period)?;
    let growth = boards.gain();
    // Lists of cells are stepped from an even generation.
    boards.advance(stepper, is_odd(boards.first()).into())?;
    let laps = boards.read(stepper)?;
    let shifts = guess_shifts(stepper, &laps, period)?;
    let model = Model::fit(stepper, &shifts, &laps)?;
    drop(laps);
    require(!model.tracks.is_empty())?;
    let model = check_one_period(stepper, &mut boards, model, period)?;

    // The growth is proven, so its details are worked out in full.
    let trails = trails_of(stepper.allow(u64::MAX), &model, period)?;
    let makers = makers(stepper, &mut boards, &model, &trails, period)?;
    let mut verdict = Analysis { generations: now.generation, ..Analysis::undecided() };
    let moving = makers.iter().filter(|maker| maker.shift != (0, 0));
    verdict.fronts = moving.map(|maker| Front { displacement: maker.shift, period: maker.period }).collect();
    verdict.fronts.sort_by_key(|front| (front.displacement, front.period));
    let shared = common_period(makers.iter().map(|maker| maker.period)).ok_or(Halt::Unproven)?;
    if verdict.fronts.is_empty() {
        verdict.decide(PatternKind::Gun, Some(shared));
        verdict.emits = proven(gains(stepper, &trails, period / shared))?.map(|(_, ships)| ships);
    } else {
        // Where ships swell and shrink, the period may have to be longer for the growth to be a whole number.
        let parts = gcd(period / shared, growth);
        verdict.decide(PatternKind::LinearGrowth, Some(period / parts));
        verdict.growth = Some(growth / parts);
        (verdict.leaves, verdict.emits) = proven(gains(stepper, &trails, parts))?.unzip();
    }
    Ok(verdict)
}

/// Takes `boards` through one period, checks that their `first` model holds for ever, and returns it as it is then.
///
/// A model is fitted after every *hop* of some generations. The further apart the regions are, the longer a hop may
/// be, since nothing travels faster than one cell a generation.
fn check_one_period(stepper: &mut Stepper, boards: &mut Boards, first: Model, period: u64) -> Attempt<Model> {
    let (mut left, mut hop, mut before) = (period, period, first.clone());
    while left > 0 {
        hop = safe_hop(stepper, &before, (2 * hop).min(period))?;
        stepper.afford(LAPS * population(boards.first()) as usize, left / hop)?;
        hop = hop.min(left);
        left -= hop;
        boards.advance(stepper, hop)?;
        let laps = boards.read(stepper)?;
        let after = if left > 0 { Model::fit(stepper, &first.shifts, &laps)? } else { first.next_lap() };
        require(left > 0 || after.describes(stepper, &laps)?)?;
        drop(laps);
        require(
            Layout::of(stepper.rule.grid(), &[&before, &after]).is_apart(stepper, CONTACT * hop as i64)?,
        )?;
        before = after;
    }
    Ok(before)
}

/// The generations, up to `most`, after which the regions of `model` should still be far enough apart.
fn safe_hop(stepper: &mut Stepper, model: &Model, most: u64) -> Attempt<u64> {
    let mut layout = Layout::of(stepper.rule.grid(), &[model]);
    let mut hop = most;
    // The proof needs `CONTACT * hop`, and during the hop two regions may grow towards each other by as much again.
    while hop > 1 && !layout.is_apart(stepper, 2 * CONTACT * hop as i64)? {
        hop /= 2;
    }
    require(hop > 1 || layout.is_apart(stepper, CONTACT)?)?;
    Ok(hop)
}
