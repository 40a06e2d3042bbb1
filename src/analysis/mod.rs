//! What a pattern is, how long it lives and what it leaves.
//!
//! The pattern is run, and the run suggests when a proof is worth trying. The suggestion decides nothing: every verdict
//! is checked on the cells. `docs/proofs.md` gives the arguments.
//!
//! Each folder imports only from those above it:
//!
//! ```text
//! lists      parts of a board as sorted lists of cells, and how to step them
//! report     the verdict, its figures and its objects
//! proofs     that a board has come back, is ash, or grows evenly
//! small      a bitmap on which a small pattern, such as a soup, runs fastest
//! schedule   the loop that runs a pattern, tries the proofs and gives up
//! ```

mod lists;
mod proofs;
mod report;
mod schedule;
mod small;

pub use report::{Analysis, Census, Front, Object, PatternKind, Trend};

use std::{borrow::Cow, rc::Rc};

use lists::proven;
use proofs::{Moment, Snapshot};
use report::Catalogue;
use schedule::{Limit, Schedule};
use small::SmallRun;

use crate::{
    base::{Budget, ErrorKind, MemoryLimit, Result, Share},
    engine::Core,
    rule::Rule,
};

/// The most that a thread remembers from one call of [`analyze`] to the next.
const REMEMBERED_BYTES: usize = 4 << 20;

thread_local! {
    /// Making an analyzer, and teaching it the common shapes, takes far longer than most small patterns do.
    static ANALYZER: std::cell::Cell<Option<Box<Analyzer>>> = const { std::cell::Cell::new(None) };
}

/// The verdict on `input`, given up after `limit` generations. It is worked out in the memory that `input` leaves.
pub(crate) fn analyze(input: &Core, limit: Option<u64>, budget: &Budget) -> Result<Analysis> {
    let (left, mut verdict) = (budget.memory.less(input.memory()), Analysis::undecided());
    let memory = MemoryLimit(left.0.max(budget.memory.share(Share::HEADROOM).0));
    // A lack of memory names the whole limit, and not the share of it that ran out.
    let outcome = decide(Cow::Borrowed(input), limit, &budget.within(memory), &mut verdict);
    outcome.map(|()| verdict).map_err(|error| budget.memory.restate(error))
}

/// As [`analyze`], with the memory of `input` too. If the monitor stops the work, the verdict says what is known by then.
pub(crate) fn analyze_owned(input: Core, limit: Option<u64>, budget: &Budget) -> Result<Analysis> {
    let mut verdict = Analysis::undecided();
    match decide(Cow::Owned(input), limit, budget, &mut verdict) {
        Err(error) if error.kind() == ErrorKind::Cancelled => Ok(Analysis { was_stopped: true, ..verdict }),
        outcome => outcome.map(|()| verdict).map_err(|error| budget.memory.restate(error)),
    }
}

/// Works out the `verdict` with this thread's analyzer.
fn decide(input: Cow<Core>, limit: Option<u64>, budget: &Budget, verdict: &mut Analysis) -> Result<()> {
    let kept = ANALYZER.try_with(|kept| kept.take()).ok().flatten().filter(|kept| kept.rule == *input.rule());
    let mut analyzer = kept.unwrap_or_else(|| Box::new(Analyzer::new(input.rule())));
    let outcome = analyzer.decide(input, limit, budget, verdict);
    analyzer.forget_beyond(REMEMBERED_BYTES.min(budget.memory.share(Share::SHAPES).0));
    // This fails only on a thread that is ending.
    let _ = ANALYZER.try_with(|kept| kept.set(Some(analyzer)));
    outcome
}

/// Analyzes one pattern of a rule after another, and remembers the shapes that it has seen. No verdict depends on them.
pub(crate) struct Analyzer {
    rule: Rule,
    /// There is none if the rule does not suit a bitmap.
    small: Option<SmallRun>,
    catalogue: Catalogue,
}

impl Analyzer {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self { rule: rule.clone(), small: SmallRun::new(rule), catalogue: Catalogue::default() }
    }

    /// Forgets all shapes if they take more than `bytes`. The common ones are soon learned again.
    pub(crate) fn forget_beyond(&mut self, bytes: usize) {
        if self.small.as_ref().map_or(0, SmallRun::remembered_bytes) + self.catalogue.bytes > bytes {
            *self = Self::new(&self.rule);
        }
    }

    /// Works out the `verdict` on `input`, within `budget` for everything. After an error it has what is known by then.
    fn decide(
        &mut self,
        input: Cow<Core>,
        limit: Option<u64>,
        budget: &Budget,
        verdict: &mut Analysis,
    ) -> Result<()> {
        let Some(area) = input.bounds()? else {
            verdict.settle(0, 0, self.rule.area().map(|_| 1 + u64::from(self.rule.alternates())));
            verdict.census = Some(Census::of(&self.rule, &[]));
            return Ok(());
        };
        let (given, offset) = lists::centred(input, area, budget)?;
        verdict.places.offset = offset;
        let limit = Limit::new(limit, lists::population(&given));
        let copy;
        let (input, finding, held) = if let Some(small) = &mut self.small
            && proven(small.start(&given, budget))?.is_some()
        {
            (&*given, Schedule::on_bitmap(small, &given, limit, budget).find(verdict)?, 0)
        } else {
            copy = Rc::new(Snapshot::new(Moment::of(&given, &budget.share(Share::RUN))?)?);
            drop(given);
            let finding = Schedule::on_engines(&copy, limit, budget).find(verdict)?;
            (&copy.moment.core, finding, copy.moment.core.memory())
        };
        let budget = budget.within(budget.memory.less(held));
        finding.map_or(Ok(()), |finding| finding.conclude(input, &budget, &mut self.catalogue, verdict))
    }
}

/// What a search learns of a soup.
#[cfg(feature = "search")]
pub(crate) enum Fate {
    /// It leaves these objects. The lifespan is given as 0 if it is too short to be asked for.
    Settles(Vec<report::PlacedObject>, u64),
    Other(Box<Analysis>),
}

#[cfg(feature = "search")]
impl Analyzer {
    /// The memory that one needs, apart from what it remembers.
    pub(crate) const BYTES: usize = SmallRun::BYTES;

    /// What becomes of `soup` under the rule of `empty`. Its lifespan is worked out only if it may be `long_lived` or more.
    ///
    /// This is [`decide`](Self::decide), except that a soup that settles on the plane gets neither a core nor a verdict.
    pub(crate) fn fate(
        &mut self,
        (empty, budget): (&Core, &Budget),
        soup: &[crate::base::Cell],
        limit: Option<u64>,
        long_lived: u64,
    ) -> Result<Fate> {
        let input = || Core::from_cells(empty.rule().clone(), budget, soup.iter().copied());
        let mut verdict = Analysis::undecided();
        if let Some(small) = &mut self.small
            && proven(small.start_with_soup(soup))?.is_some()
        {
            let limit = Limit { long_lived, ..Limit::new(limit, soup.len() as u64) };
            match Schedule::on_bitmap(small, empty, limit, budget).find(&mut verdict)? {
                Some(proofs::Finding::Ash { ash, lifespan, .. }) => {
                    let objects =
                        self.catalogue.objects(&mut lists::Stepper::new(empty, budget), &ash.groups);
                    if let Some(objects) = proven(objects)? {
                        return Ok(Fate::Settles(objects, lifespan));
                    }
                }
                Some(finding) => finding.conclude(&input()?, budget, &mut self.catalogue, &mut verdict)?,
                None => {}
            }
        } else {
            self.decide(Cow::Owned(input()?), limit, budget, &mut verdict)?;
        }
        Ok(Fate::Other(verdict.into()))
    }
}
