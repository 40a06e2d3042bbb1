//! The quick way to settle a small pattern on the plane, which is all that nearly every soup needs.
//!
//! The pattern runs on a bitmap of fixed size, with nothing to allocate or look up. Spaceships are taken off it as
//! they leave, so the bitmap falls asleep once the ash is still. The ash is then cut into groups, each of which is
//! nearly always a shape that has been seen before. The result is the ash that a run on the engines would find,
//! and the same test for a later collision makes it a proof. Whatever does not end so is left to the engines.
//!
//! ```text
//! settler             run one pattern after another, and find their lifespans
//! departures, ships   recognise spaceships; fly them by formula
//! still, shapes       cut up the ash; remember what a shape is
//! active, bitmap      step eight generations at a time; hold the cells
//! ```

mod active;
mod bitmap;
mod departures;
mod settler;
mod shapes;
mod ships;
mod still;
#[cfg(test)]
mod tests;

#[cfg(feature = "search")]
pub(crate) use settler::Fate;
pub(crate) use settler::Settler;

use crate::{
    analysis::{
        lists::{is_soup_sized, proven},
        report::Analysis,
    },
    base::{Budget, Rect, Result, Share},
    engine::Core,
};

/// The most that a thread remembers from one analysis to the next.
const REMEMBERED_BYTES: usize = 4 << 20;

thread_local! {
    /// Making a settler, and teaching it the common shapes, takes far longer than most small patterns do.
    static SETTLER: std::cell::Cell<Option<Box<Settler>>> = const { std::cell::Cell::new(None) };
}

/// Works out the `verdict` on `input`, whose box is `area`, if it is small and settles within `limit` generations.
pub(super) fn analyze(
    input: &Core,
    area: Rect,
    limit: u64,
    budget: &Budget,
    verdict: &mut Analysis,
) -> Result<bool> {
    let memory = budget.memory;
    if !is_soup_sized(area)
        || !Settler::suits(input.rule())
        || memory.share(Share::SETTLER).0 < Settler::BYTES
    {
        return Ok(false);
    }
    let kept =
        SETTLER.try_with(|settler| settler.take()).ok().flatten().filter(|kept| kept.rule == *input.rule());
    let mut settler = kept.unwrap_or_else(|| Box::new(Settler::new(input.rule(), 0)));
    settler.most_remembered = REMEMBERED_BYTES.min(memory.share(Share::SHAPES).0);
    let outcome = proven(settler.analyze(input, limit, budget, verdict));
    // This fails only on a thread that is ending.
    let _ = SETTLER.try_with(|kept| kept.set(Some(settler)));
    Ok(outcome?.is_some())
}
