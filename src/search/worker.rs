//! One thread's part in a search: it makes a soup, analyzes it and adds it to a tally.

use std::fmt::Write;

use super::{ranges::SoupId, results::SoupCensus, soup::SoupSymmetry, tally::Tally};
use crate::{
    analysis::{self, Fate, PatternKind, Settler},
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
    /// What is tried before a whole analysis.
    settler: Option<Settler>,
    /// The longest lifespans among the earlier soups that this worker knows of.
    records: Tally,
    // The id and the cells of the present soup. Their allocations are reused.
    id: String,
    cells: Vec<Cell>,
}

impl<'a> Worker<'a> {
    /// A worker that adds to `census`, and tries `settler` before a whole analysis.
    pub(super) fn new(
        census: &SoupCensus,
        (empty, budget): (&'a Core, &'a Budget),
        settler: Option<Settler>,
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
            settler,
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
        let (limit, long_lived) = (self.limit.unwrap_or(u64::MAX), self.records.shortest_record());
        let fate = match &mut self.settler {
            Some(settler) => settler.fate((self.empty, self.budget), &self.cells, limit, long_lived)?,
            None => None,
        };
        let lifespan = match fate {
            Some(Fate::Settles(parts, lifespan)) => {
                parts.iter().for_each(|part| tally.count(soup, &part.apgcode, 1));
                lifespan
            }
            Some(Fate::Outlives) => {
                tally.leave_unsettled(soup.clone(), &PatternKind::Undecided.to_string());
                0
            }
            None => self.analyze(soup, tally)?,
        };
        if lifespan > 0 {
            tally.record(soup.clone(), lifespan);
            self.records.record(soup.clone(), lifespan);
        }
        Ok(())
    }

    /// Adds the objects or the verdict of a whole analysis, and returns the lifespan if there is a census.
    fn analyze(&self, soup: &SoupId, tally: &mut Tally) -> Result<u64> {
        let start = Core::from_cells(self.empty.rule().clone(), self.budget, self.cells.iter().copied())?;
        let analysis = analysis::analyze(&start, self.limit, self.budget)?;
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
