//! What a pattern is, how long it lives and what it leaves.
//!
//! The pattern is run, and its population suggests when a proof is worth trying. The suggestion decides nothing:
//! every verdict is checked on the cells. `docs/proofs.md` gives the arguments.
//!
//! Each folder imports only from those above it:
//!
//! ```text
//! lists      parts of a board as sorted lists of cells, and how to step them
//! report     the verdict, its figures and its objects
//! proofs     that a board has come back, is ash, or grows evenly
//! quick      the fast path, which settles a small pattern such as a soup on a bitmap
//! schedule   the loop that runs any other pattern, tries the proofs and gives up
//! ```

mod lists;
mod proofs;
mod quick;
mod report;
mod schedule;

#[cfg(feature = "search")]
pub(crate) use quick::{Fate, Settler};
pub use report::{Analysis, Census, Front, Object, PatternKind, Trend};

use std::borrow::Cow;

use crate::{
    base::{Budget, ErrorKind, MemoryLimit, Result, Share},
    engine::Core,
};

/// The verdict on `input`, given up after `limit` generations. It is worked out in the memory that `input` leaves.
pub(crate) fn analyze(input: &Core, limit: Option<u64>, budget: &Budget) -> Result<Analysis> {
    let (left, mut verdict) = (budget.memory.less(input.memory()), Analysis::undecided());
    let memory = MemoryLimit(left.0.max(budget.memory.share(Share::HEADROOM).0));
    decide(Cow::Borrowed(input), limit, budget, memory, &mut verdict).map(|()| verdict)
}

/// As [`analyze`], with the memory of `input` too. If the monitor stops the work, the verdict says what is known by then.
pub(crate) fn analyze_owned(input: Core, limit: Option<u64>, budget: &Budget) -> Result<Analysis> {
    let mut verdict = Analysis::undecided();
    match decide(Cow::Owned(input), limit, budget, budget.memory, &mut verdict) {
        Err(error) if error.kind() == ErrorKind::Cancelled => Ok(Analysis { was_stopped: true, ..verdict }),
        outcome => outcome.map(|()| verdict),
    }
}

/// Works out the `verdict` on `input`, within `memory` for everything. After an error it has what is known by then.
fn decide(
    input: Cow<Core>,
    limit: Option<u64>,
    budget: &Budget,
    memory: MemoryLimit,
    verdict: &mut Analysis,
) -> Result<()> {
    let Some(area) = input.bounds()? else {
        let rule = input.rule();
        verdict.settle(0, 0, rule.area().map(|_| 1 + u64::from(rule.alternates())));
        verdict.census = Some(Census::of(rule, &[]));
        return Ok(());
    };
    let outcome = lists::centred(input, area, budget).and_then(|(input, offset)| {
        verdict.places.offset = offset;
        if !quick::analyze(&input, area, limit.unwrap_or(u64::MAX), budget, verdict)? {
            schedule::analyze(input, limit, &budget.within(memory), verdict)?;
        }
        Ok(())
    });
    // A lack of memory names the whole limit, and not the share of it that ran out.
    outcome.map_err(|error| budget.memory.restate(error))
}
