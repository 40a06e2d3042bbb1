//! One thread's part in a search: it makes a soup, analyzes it and adds it to a tally.

use std::fmt::Write;

use super::{ranges::SoupId, results::SoupCensus, soup::SoupSymmetry, tally::Tally};
use crate::{
    analysis::{Analysis, Analyzer, Fate, PatternKind},
    base::{Budget, Cell, Result},
    engine::Core,
};

pub(super) struct Worker<'a> {
    /// An empty board with the rule of the search.
    empty: &'a Core,
    budget: &'a Budget,
    symmetry: SoupSymmetry,
    is_hexagonal: bool,
    limit: Option<u64>,
    analyzer: Analyzer,
    /// The most that the analyzer may remember from one soup to the next.
    remembered_bytes: usize,
    /// The longest lifespans among the earlier soups that this worker knows of.
    records: Tally,
    // The id and the cells of the present soup. Their allocations are reused.
    id: String,
    cells: Vec<Cell>,
}

impl<'a> Worker<'a> {
    /// A worker that adds to `census`.
    pub(super) fn new(
        census: &SoupCensus,
        (empty, budget): (&'a Core, &'a Budget),
        remembered_bytes: usize,
    ) -> Self {
        let mut records = Tally::default();
        records.records.clone_from(&census.tally.records);
        let (symmetry, is_hexagonal, limit) = (census.symmetry, census.rule.is_hexagonal(), census.limit);
        Self {
            empty,
            budget,
            symmetry,
            is_hexagonal,
            limit,
            analyzer: Analyzer::new(&census.rule),
            remembered_bytes,
            records,
            id: String::new(),
            cells: Vec::new(),
        }
    }

    /// Adds `soup` to `tally`, or after an error adds nothing. Each soup comes after the one before.
    pub(super) fn count(&mut self, soup: &SoupId, tally: &mut Tally) -> Result<()> {
        self.id.clear();
        write!(self.id, "{soup}").expect("a string takes any text");
        self.symmetry.draw(&self.id, self.is_hexagonal, &mut self.cells);
        self.analyzer.forget_beyond(self.remembered_bytes);
        let long_lived = self.records.shortest_record();
        let lifespan =
            match self.analyzer.fate((self.empty, self.budget), &self.cells, self.limit, long_lived)? {
                Fate::Settles(objects, lifespan) => {
                    objects.iter().for_each(|object| tally.count(soup, &object.apgcode, 1));
                    lifespan
                }
                Fate::Other(analysis) => self.add(soup, &analysis, tally)?,
            };
        if lifespan > 0 {
            tally.record(soup.clone(), lifespan);
            self.records.record(soup.clone(), lifespan);
        }
        Ok(())
    }

    /// Adds the objects or the verdict of a whole analysis, and returns the lifespan if there is a census.
    fn add(&self, soup: &SoupId, analysis: &Analysis, tally: &mut Tally) -> Result<u64> {
        let Some(census) = analysis.census() else {
            if analysis.lacked_memory {
                return Err(self.budget.memory.exceeded());
            }
            // How far an undecided soup got depends on the memory limit, and a census must not.
            let is_undecided = analysis.kind() == PatternKind::Undecided;
            let verdict = if is_undecided { analysis.kind().to_string() } else { analysis.to_string() };
            tally.leave_unsettled(soup.clone(), &verdict);
            return Ok(0);
        };
        census.iter().for_each(|(apgcode, count)| tally.count(soup, apgcode, count));
        Ok(analysis.lifespan().unwrap_or(0))
    }
}
