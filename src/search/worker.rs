//! One thread's part in a search: it makes a soup, analyzes it and adds it to a tally.

use std::{fmt::Write, rc::Rc};

use super::{ranges::SoupId, results::SoupCensus, soup::SoupSymmetry, tally::Tally};
use crate::{
    analysis::{PatternKind, Settler},
    error::Result,
    geometry::Cell,
    universe::{Builder, Universe},
};

pub(super) struct Worker<'a> {
    builder: &'a Builder,
    symmetry: SoupSymmetry,
    limit: Option<u64>,
    settler: Option<Settler<'a>>,
    /// The longest lifespans among the earlier soups that this worker knows of.
    records: Tally,
    // The id, the cells and the objects of the present soup. Their allocations are reused.
    id: String,
    cells: Vec<Cell>,
    apgcodes: Vec<Rc<str>>,
}

impl<'a> Worker<'a> {
    /// A worker that adds to `census`, makes universes with `builder`, and tries `settler` before them.
    pub(super) fn new(census: &SoupCensus, builder: &'a Builder, settler: Option<Settler<'a>>) -> Self {
        let mut records = Tally::default();
        records.records.clone_from(&census.tally.records);
        let (symmetry, limit) = (census.symmetry, census.limit);
        Self {
            builder,
            symmetry,
            limit,
            settler,
            records,
            id: String::new(),
            cells: Vec::new(),
            apgcodes: Vec::new(),
        }
    }

    /// Adds `soup` to `tally`, or after an error adds nothing. Each soup comes after the one before.
    pub(super) fn count(&mut self, soup: &SoupId, tally: &mut Tally) -> Result<()> {
        self.id.clear();
        write!(self.id, "{soup}").expect("a string takes any text");
        self.symmetry.draw(&self.id, &mut self.cells);
        let lifespan = match self.settle_quickly()? {
            Some(lifespan) => {
                self.apgcodes.iter().for_each(|apgcode| tally.count(soup, apgcode, 1));
                lifespan
            }
            None => self.analyze(soup, tally)?,
        };
        if lifespan > 0 {
            tally.record(soup.clone(), lifespan);
            self.records.record(soup.clone(), lifespan);
        }
        Ok(())
    }

    /// Does what an analysis does first, and lists the objects if that is enough.
    ///
    /// The lifespan takes more work, so it is given as 0 if it cannot be a record.
    fn settle_quickly(&mut self) -> Result<Option<u64>> {
        let Some(settler) = &mut self.settler else { return Ok(None) };
        let (limit, long_lived) = (self.limit.unwrap_or(u64::MAX), self.records.shortest_record());
        let Some(settled) = settler.settle(&self.cells, limit, long_lived)? else { return Ok(None) };
        self.apgcodes.clear();
        if settler.list(&settled, &mut self.apgcodes)?.is_none() {
            return Ok(None);
        }
        if settled.generation < long_lived {
            return Ok(Some(0));
        }
        settler.lifespan(&universe(self.builder, &self.cells)?, &self.cells, &settled)
    }

    /// Adds the objects or the verdict of a whole analysis, and returns the lifespan if there is a census.
    fn analyze(&self, soup: &SoupId, tally: &mut Tally) -> Result<u64> {
        let universe = universe(self.builder, &self.cells)?;
        let analysis =
            self.limit.map_or_else(|| universe.analyze(), |limit| universe.analyze_within(limit))?;
        let Some(census) = analysis.census() else {
            // How far an undecided soup got depends on the machine, and a census must not.
            let is_undecided = analysis.kind() == PatternKind::Undecided;
            let verdict = if is_undecided { analysis.kind().to_string() } else { analysis.to_string() };
            tally.leave_unsettled(soup.clone(), &verdict);
            return Ok(0);
        };
        census.iter().for_each(|(apgcode, count)| tally.count(soup, apgcode, count));
        Ok(analysis.lifespan().unwrap_or(0))
    }
}

fn universe(builder: &Builder, cells: &[Cell]) -> Result<Universe> {
    builder.clone().build_from(cells.iter().copied())
}
