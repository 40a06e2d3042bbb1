//! Running a small part of a board on its own, as a sorted list of cells.
//!
//! The engines give only the next generation. Proofs also need each cell's neighbourhood, to see which live
//! cells a birth comes from and whether two objects affect each other. They run thousands of parts of a few
//! cells each, for which setting up an engine would cost more than the run.
//!
//! Under a rule with B0, the stored cells may follow one rule in even generations and another in odd ones.
//! Time 0 of a list must then be an even generation.

use super::cells::sorted;
use crate::{
    base::{Budget, Cell, Error, Meter, Result},
    engine::Core,
    rule::{Neighbourhood, Piece, Rule},
};

/// Why an attempt ended without its result.
pub(crate) enum Halt {
    /// The claim is false, or too costly to check. A later attempt may succeed.
    Unproven,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Attempt<T> = Result<T, Halt>;

pub(crate) fn require(claim: bool) -> Attempt<()> {
    if claim { Ok(()) } else { Err(Halt::Unproven) }
}

/// The result of an attempt, if it has one.
pub(crate) fn proven<T>(attempt: Attempt<T>) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Unproven) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
    }
}

/// The first result among several attempts.
pub(crate) fn first_proven<T>(attempts: impl IntoIterator<Item = Attempt<T>>) -> Attempt<T> {
    let decisive = |attempt: &Attempt<T>| !matches!(attempt, Err(Halt::Unproven));
    attempts.into_iter().find(decisive).unwrap_or(Err(Halt::Unproven))
}

/// The bit that marks a neighbourhood as one of an odd generation. It lies above the nine cells.
const ODD: Neighbourhood = 1 << 9;

/// A pass over this many cells takes some milliseconds.
const LONG_LIST: usize = 1 << 16;

/// The work, in the units of a [`Meter`], of stepping one cell of a list. Allowances are counted in such *steps*.
pub(crate) const WORK_PER_STEP: u64 = 40;

/// Steps lists of cells under a rule, for an attempt that may take only so much work.
pub(crate) struct Stepper<'a> {
    pub(crate) rule: Rule,
    pub(crate) budget: &'a Budget,
    pub(crate) meter: Meter<'a>,
    /// The work on the meter at which the attempt ends unproven.
    deadline: u64,
    /// The rules of the even and of the odd generations.
    phases: [Rule; 2],
    seams: Vec<Piece>,
}

impl<'a> Stepper<'a> {
    /// A stepper with the rule of `host`, whose lists may take the memory of `budget`. Its work is not yet bounded.
    pub(crate) fn new(host: &'a Core, budget: &'a Budget) -> Self {
        let rule = host.rule().clone();
        let (phases, seams) = ([rule.phase(false), rule.phase(true)], rule.grid().seams(1));
        Self { rule, budget, meter: host.meter(budget), deadline: u64::MAX, phases, seams }
    }

    /// Starts an attempt that may take `steps`, and holds no memory yet.
    pub(crate) fn allow(&mut self, steps: u64) -> &mut Self {
        self.meter.release();
        self.deadline = self.work_after(steps);
        self
    }

    /// Runs `part` of an attempt on no more than `steps`.
    pub(crate) fn within<T>(&mut self, steps: u64, part: impl FnOnce(&mut Self) -> T) -> T {
        let deadline = self.deadline;
        self.deadline = deadline.min(self.work_after(steps));
        let result = part(self);
        self.deadline = deadline;
        result
    }

    fn work_after(&self, steps: u64) -> u64 {
        steps.saturating_mul(WORK_PER_STEP).saturating_add(self.meter.spent())
    }

    /// Refuses to start on `generations` of `cells` cells that could not be finished.
    pub(crate) fn afford(&self, cells: usize, generations: u64) -> Attempt<()> {
        require(self.work_after((cells as u64).saturating_mul(generations)) <= self.deadline)
    }

    /// Records as much work as stepping `cells` cells.
    pub(crate) fn spend(&self, cells: usize) -> Attempt<()> {
        self.afford(cells + 1, 1)?;
        Ok(self.meter.spend(WORK_PER_STEP * (cells as u64 + 1), 0)?)
    }

    /// What to add to a neighbourhood at `time` before asking whether it [`lives`](Self::lives).
    pub(crate) fn parity(&self, time: i64) -> Neighbourhood {
        if time & 1 == 1 && self.rule.alternates() { ODD } else { 0 }
    }

    /// Whether the centre of `around` is alive one generation later.
    #[inline]
    pub(crate) fn lives(&self, around: Neighbourhood) -> bool {
        self.phases[usize::from(around & ODD != 0)].lives(around & !ODD)
    }

    /// The generation after `cells`, which are those of `time`.
    pub(crate) fn step(&mut self, cells: &[Cell], time: i64) -> Attempt<Vec<Cell>> {
        self.spend(cells.len())?;
        let rule = &self.phases[(time & 1) as usize];
        let mut next = Vec::with_capacity(cells.len());
        self.for_each_neighbourhood(cells, |cell, around| {
            if rule.lives(around) {
                next.push(cell);
            }
        })?;
        Ok(next)
    }

    /// Visits, in order, each cell of the grid that is alive or has a live neighbour.
    pub(crate) fn for_each_neighbourhood(
        &self,
        cells: &[Cell],
        mut visit: impl FnMut(Cell, Neighbourhood),
    ) -> Result<()> {
        let area = self.rule.grid().area();
        let on_grid = |site: Site| {
            if area.contains(site.cell) {
                visit(site.cell, site.around);
            }
        };
        if self.rule.grid().wraps() {
            self.for_each_site(&self.with_images(cells), on_grid)
        } else {
            self.for_each_site(cells, on_grid)
        }
    }

    /// Visits, in order, each cell of the plane that is alive or has a live neighbour.
    pub(crate) fn for_each_site(&self, cells: &[Cell], mut visit: impl FnMut(Site)) -> Result<()> {
        slide_over(cells, |site| {
            visit(site);
            // One generation of a long list takes seconds, so the monitor is polled within it.
            if cells.len() > LONG_LIST { self.meter.spend(1, 0) } else { Ok(()) }
        })
    }

    /// The cells, and their images just across the seams of the grid.
    fn with_images(&self, cells: &[Cell]) -> Vec<Cell> {
        let images = self.seams.iter().flat_map(|seam| {
            cells.iter().filter(|&&cell| seam.source.contains(cell)).map(|&cell| seam.image_of(cell))
        });
        sorted(images.chain(cells.iter().copied()))
    }
}

/// A cell that is alive or has a live neighbour.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) cell: Cell,
    pub(crate) around: Neighbourhood,
    /// For each of the three columns, the index after that of its last live cell in `around`.
    ends: [usize; 3],
}

impl Site {
    /// The bit and the index in the list of each live cell of the neighbourhood that lies in `mask`.
    pub(crate) fn live(self, mask: Neighbourhood) -> impl Iterator<Item = (Neighbourhood, usize)> {
        (0..9).filter(move |bit| (self.around & mask) >> bit & 1 == 1).map(move |bit| {
            let from_here_down = (self.around >> bit & 0b001_001_001).count_ones();
            (1 << bit, self.ends[bit % 3] - from_here_down as usize)
        })
    }
}

/// Visits every site in order, by sliding a neighbourhood down three columns at a time.
fn slide_over(cells: &[Cell], mut visit: impl FnMut(Site) -> Result<()>) -> Result<()> {
    // The three columns are the ranges between these four indices.
    let mut cuts = [0; 4];
    let mut x = 0;
    loop {
        cuts = [cuts[1], cuts[2], cuts[3], cuts[3]];
        x += 1;
        if cuts[0] == cuts[2] {
            let Some(next) = cells.get(cuts[2]) else { return Ok(()) };
            x = next.0 - 1;
        }
        cuts[3] += cells[cuts[2]..].iter().take_while(|cell| cell.0 == x + 1).count();

        let mut ends = [cuts[0], cuts[1], cuts[2]];
        let row_at = |column: usize, end: usize| if end < cuts[column + 1] { cells[end].1 } else { i64::MAX };
        let mut rows = [0, 1, 2].map(|column| row_at(column, ends[column]));
        let (mut around, mut y) = (0, 0);
        loop {
            around >>= 3;
            y += 1;
            if around == 0 {
                match rows[0].min(rows[1]).min(rows[2]) {
                    i64::MAX => break,
                    next => y = next - 1,
                }
            }
            for column in 0..3 {
                if rows[column] == y + 1 {
                    around |= 1 << (6 + column);
                    ends[column] += 1;
                    rows[column] = row_at(column, ends[column]);
                }
            }
            visit(Site { cell: (x, y), around, ends })?;
        }
    }
}

/// A stepper for Life, which nothing bounds or stops.
#[cfg(test)]
pub(crate) fn for_life() -> Stepper<'static> {
    let budget = Box::leak(Box::default());
    Stepper::new(Box::leak(Box::new(Core::from_cells(Rule::LIFE, budget, []).unwrap())), budget)
}

#[test]
fn a_pass_over_a_long_list_can_be_stopped_within_one_column() {
    let budget = Budget {
        monitor: Some(crate::base::Monitor::new(|_| std::ops::ControlFlow::Break(()))),
        ..Budget::default()
    };
    let host = Core::from_cells(Rule::LIFE, &budget, []).unwrap();
    let (stepper, mut visited) = (Stepper::new(&host, &budget), 0);
    let column: Vec<Cell> = (0..2_000_000).map(|y| (0, y)).collect();
    assert!(stepper.for_each_site(&column, |_| visited += 1).is_err() && visited < column.len());
    assert!(super::cells::clusters(&column, &stepper.meter).is_err());
}
