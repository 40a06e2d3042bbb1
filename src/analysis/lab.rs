//! Where parts of a board are run on their own, and what an attempt at a proof may cost.

use super::cells::{Site, for_each_site, grown, sorted};
use crate::{
    budget::{Meter, Work},
    error::{Error, Result},
    geometry::Cell,
    rule::{Edges, Grid, Neighbourhood, Rule},
    universe::Universe,
};

/// Why an attempt ended without its result.
pub(super) enum Halt {
    /// The claim is false, or too costly to check. A later attempt may succeed.
    Unproven,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Attempt<T> = Result<T, Halt>;

pub(super) fn require(claim: bool) -> Attempt<()> {
    if claim { Ok(()) } else { Err(Halt::Unproven) }
}

/// The result of an attempt, if it has one.
pub(super) fn proven<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Unproven) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The first result among several attempts.
pub(super) fn first_proven<T>(attempts: impl IntoIterator<Item = Attempt<T>>) -> Attempt<T> {
    let decisive = |attempt: &Attempt<T>| !matches!(attempt, Err(Halt::Unproven));
    attempts.into_iter().find(decisive).unwrap_or(Err(Halt::Unproven))
}

/// The work, in the units of the monitor, of stepping one cell of a list.
const WORK_A_CELL: u64 = 40;

pub(super) struct Lab<'a> {
    pub(super) rule: Rule,
    /// The steps of one cell that the present attempt has left.
    allowance: u64,
    /// The bytes that the present attempt holds.
    held: usize,
    work: Work,
    /// The universe whose memory limit and monitor apply.
    host: &'a Universe,
}

impl<'a> Lab<'a> {
    pub(super) fn new(host: &'a Universe) -> Self {
        Self { rule: host.rule().clone(), allowance: 0, held: 0, work: Work::default(), host }
    }

    /// Starts an attempt.
    pub(super) fn allow(&mut self, allowance: u64) -> &mut Self {
        (self.allowance, self.held) = (allowance, 0);
        self
    }

    /// Lets a verdict that is already proven be worked out in full, whatever that costs.
    pub(super) fn finish(&mut self) -> &mut Self {
        self.allowance = u64::MAX;
        self
    }

    /// Runs `part` of an attempt on no more than `allowance`.
    pub(super) fn within<T>(&mut self, allowance: u64, part: impl FnOnce(&mut Self) -> T) -> T {
        let reserved = self.allowance.saturating_sub(allowance);
        self.allowance -= reserved;
        let result = part(self);
        self.allowance += reserved;
        result
    }

    /// Refuses to start on `generations` of `cells` cells that could not be finished.
    pub(super) fn afford(&self, cells: usize, generations: u64) -> Attempt<()> {
        require((cells as u64).saturating_mul(generations) <= self.allowance)
    }

    /// Records as much work as stepping `cells` cells.
    pub(super) fn spend(&mut self, cells: usize) -> Attempt<()> {
        self.allowance = self.allowance.checked_sub(cells as u64 + 1).ok_or(Halt::Unproven)?;
        let mut poll = |memory| self.host.poll(memory);
        Ok(Meter::new(&mut self.work, &mut poll).spend(WORK_A_CELL * (cells as u64 + 1), self.held)?)
    }

    /// Records `bytes` that are kept until the attempt ends.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<()> {
        self.held = self.held.saturating_add(bytes);
        self.host.memory_limit().check(self.held)
    }

    /// Refuses `bytes` that would be needed for a moment.
    pub(super) fn borrow(&self, bytes: usize) -> Result<()> {
        self.host.memory_limit().check(self.held.saturating_add(bytes))
    }

    pub(super) fn step(&mut self, cells: &[Cell]) -> Attempt<Vec<Cell>> {
        self.spend(cells.len())?;
        let mut next = Vec::with_capacity(cells.len());
        self.for_each_neighbourhood(cells, |cell, around| {
            if self.rule.lives(around) {
                next.push(cell);
            }
        });
        Ok(next)
    }

    /// Visits, in order, each cell of the grid that is alive or has a live neighbour.
    pub(super) fn for_each_neighbourhood(&self, cells: &[Cell], mut visit: impl FnMut(Cell, Neighbourhood)) {
        let grid = self.rule.grid();
        let area = grid.area();
        let on_grid = |site: Site| {
            if area.contains(site.cell) {
                visit(site.cell, site.around);
            }
        };
        if grid.edges() == Edges::Wrap {
            for_each_site(&with_images(cells, grid), on_grid);
        } else {
            for_each_site(cells, on_grid);
        }
    }
}

/// The cells, and their images in the ring around a wrapping grid.
fn with_images(cells: &[Cell], grid: Grid) -> Vec<Cell> {
    let ring = grown(grid.area(), 1);
    let laps = |side: u64| [0, side as i64, -(side as i64)].into_iter().take(if side == 0 { 1 } else { 3 });
    let images = |&(x, y): &Cell| {
        laps(grid.width()).flat_map(move |dx| laps(grid.height()).map(move |dy| (x + dx, y + dy)))
    };
    sorted(cells.iter().flat_map(images).filter(|&cell| ring.contains(cell)))
}

/// The part of a position or a shift that lies along the unbounded axes. Only there can anything travel.
pub(super) fn along_open_axes(grid: Grid, (x, y): Cell) -> Cell {
    (if grid.width() == 0 { x } else { 0 }, if grid.height() == 0 { y } else { 0 })
}
