//! Running a small part of a board on its own, as a sorted list of cells.
//!
//! The engines give only the next generation. Proofs also need each cell's neighbourhood, to see which live
//! cells a birth comes from and whether two objects affect each other. They run thousands of parts of a few
//! cells each, for which setting up an engine would cost more than the run.

use super::{
    allowance::{Allowance, Attempt},
    cells::{grown, sorted},
};
use crate::{
    geometry::Cell,
    rule::{Edges, Grid, Neighbourhood, Rule},
    universe::Universe,
};

/// Steps lists of cells under a rule, and charges the work to an allowance.
pub(super) struct Stepper<'a> {
    pub(super) rule: Rule,
    pub(super) allowance: Allowance<'a>,
}

impl<'a> Stepper<'a> {
    /// A stepper with the rule, the memory limit and the monitor of `host`, and nothing to spend yet.
    pub(super) fn new(host: &'a Universe) -> Self {
        Self { rule: host.rule().clone(), allowance: Allowance::new(host) }
    }

    /// Starts an attempt that may take `steps` steps of one cell.
    pub(super) fn allow(&mut self, steps: u64) -> &mut Self {
        self.allowance.renew(steps);
        self
    }

    /// Goes on with the present attempt, whatever that costs.
    pub(super) fn unbounded(&mut self) -> &mut Self {
        self.allowance.lift();
        self
    }

    /// Runs `part` of an attempt on no more than `steps` of its allowance.
    pub(super) fn within<T>(&mut self, steps: u64, part: impl FnOnce(&mut Self) -> T) -> T {
        let rest = self.allowance.set_aside(steps);
        let result = part(self);
        self.allowance.add(rest);
        result
    }

    pub(super) fn step(&mut self, cells: &[Cell]) -> Attempt<Vec<Cell>> {
        self.allowance.spend(cells.len())?;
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

/// A cell that is alive or has a live neighbour.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) cell: Cell,
    pub(super) around: Neighbourhood,
    /// For each of the three columns, the index after that of its last live cell in `around`.
    ends: [usize; 3],
}

impl Site {
    /// The bit and the index in the list of each live cell of the neighbourhood.
    pub(super) fn live(self) -> impl Iterator<Item = (Neighbourhood, usize)> {
        (0..9).filter(move |bit| self.around >> bit & 1 == 1).map(move |bit| {
            let from_here_down = (self.around >> bit & 0b001_001_001).count_ones();
            (1 << bit, self.ends[bit % 3] - from_here_down as usize)
        })
    }
}

/// Visits every site in order, by sliding a 3×3 window down three columns at a time.
pub(super) fn for_each_site(cells: &[Cell], mut visit: impl FnMut(Site)) {
    // The three columns are the ranges between these four indices.
    let mut cuts = [0; 4];
    let mut x = 0;
    loop {
        cuts = [cuts[1], cuts[2], cuts[3], cuts[3]];
        x += 1;
        if cuts[0] == cuts[2] {
            let Some(next) = cells.get(cuts[2]) else { return };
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
            visit(Site { cell: (x, y), around, ends });
        }
    }
}
