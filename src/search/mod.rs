//! Running many random soups, and counting what they leave.
//!
//! Each soup goes through the same analysis as any other pattern. A search is faster than separate analyses in two ways:
//! it remembers more shapes from one soup to the next, and it works out only the lifespans that may be records.

mod batches;
mod json;
mod ranges;
mod results;
mod soup;
mod tally;

pub use results::SoupCensus;
pub use soup::SoupSymmetry;

use std::ops::{ControlFlow, Range};

use crate::{
    base::{Budget, Error, ErrorKind, Result, quoted},
    engine::Core,
    universe::Builder,
};

/// A rule is taken to explode if three quarters of this many soups pass this population within this many
/// generations. Few soups of Life ever have a fifth of it.
const PROBED_SOUPS: u64 = 32;
const EXPLODED_CELLS: u64 = 10_000;
const PROBED_GENERATIONS: u64 = 8192;
const FIRST_PROBE_STAGE: u64 = 64;

/// A search of up to this many soups is never refused. Even if they all explode, it takes less than a minute.
const FEW_SOUPS: u64 = 4;

impl SoupCensus {
    /// Analyzes the soups whose ids are `prefix` followed by each of `numbers`, on all cores, and adds them.
    ///
    /// ```
    /// use sparselife::{Rule, SoupCensus, SoupSymmetry};
    ///
    /// let mut found = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
    /// found.search("k_example", 0..100)?;
    /// let census = found.census();
    /// let (rarest, _) = census.iter().last().unwrap();
    /// let id = found.samples(rarest).next().unwrap();
    /// println!("{rarest} comes from\n{}", SoupSymmetry::C1.soup(&id));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the census has one of these soups already, the prefix has a space or a control character in it, a soup
    /// does not fit on the rule's grid, or memory runs out. After an error the census is exact for the
    /// [`ranges`](Self::ranges) that it reports, which have gained the first few of `numbers`.
    ///
    /// A rule in which most of the first soups explode is refused with [`ErrorKind::Unsupported`], unless the census has a
    /// [limit](Self::with_limit).
    pub fn search(&mut self, prefix: &str, numbers: Range<u64>) -> Result<()> {
        self.search_with(prefix, numbers, Builder::default(), |_| ControlFlow::Continue(()))
    }

    /// As [`search`](Self::search), with the threads, the memory limit and the monitor of `builder`, for the search
    /// as a whole. The rule is that of the census.
    ///
    /// `observer` sees the census so far about every 10 ms, or after each soup that takes longer. It is called on
    /// any of the threads, and the others soon wait for it.
    ///
    /// # Errors
    /// As [`search`](Self::search), and [`ErrorKind::Cancelled`] if the monitor or the observer breaks.
    pub fn search_with(
        &mut self,
        prefix: &str,
        numbers: Range<u64>,
        builder: Builder,
        observer: impl FnMut(&Self) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        if prefix.contains(|letter: char| letter.is_whitespace() || letter.is_control()) {
            let message = format!("the prefix {} has a space or a control character in it", quoted(prefix));
            return Err(Error::invalid(message));
        }
        if self.is_old_hexagonal {
            return Err(results::old_hexagonal());
        }
        self.refuse_overlap(prefix, &numbers)?;
        if numbers.is_empty() {
            return Ok(());
        }
        self.refuse_explosions(prefix, &numbers, &builder.budget)?;
        batches::run(self, prefix, numbers, &builder.budget, observer)
    }

    /// Refuses a rule in which most soups explode. Each takes seconds to be called undecided, so the search would seem to hang.
    fn refuse_explosions(&self, prefix: &str, numbers: &Range<u64>, budget: &Budget) -> Result<()> {
        let has_settled_soups = self.soups() > self.tally.unsettled.len() as u64;
        if self.limit.is_some() || has_settled_soups || numbers.end.saturating_sub(numbers.start) <= FEW_SOUPS
        {
            return Ok(());
        }
        let probed = PROBED_SOUPS.min(numbers.end - numbers.start);
        let mut calm = 0;
        for number in numbers.start..numbers.start + probed {
            let soup = Core::from_cells(
                self.rule.clone(),
                budget,
                self.symmetry.soup_in(&self.rule, &format!("{prefix}{number}")),
            )?;
            calm += u64::from(!explodes(soup, budget)?);
            if calm > probed / 4 {
                return Ok(());
            }
        }
        let (rule, soups) = (&self.rule, probed - calm);
        let message = format!(
            "soups explode in {rule}: {soups} of the first {probed} grew past {EXPLODED_CELLS} cells"
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }
}

fn explodes(mut soup: Core, budget: &Budget) -> Result<bool> {
    let mut generation = 0;
    while generation < PROBED_GENERATIONS && soup.population() <= EXPLODED_CELLS {
        // Each stage adds half to the run, so an explosion is noticed before it has grown much larger.
        let stage = generation / 2 + FIRST_PROBE_STAGE;
        soup.advance(stage.into(), budget)?;
        generation += stage;
    }
    Ok(soup.population() > EXPLODED_CELLS)
}
