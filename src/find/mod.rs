//! Finding every copy of a small pattern, the needle, among the cells of a core.
//!
//! ```text
//! shapes   the needle and its dead border, in each phase and orientation
//! stencil  one shape, tried at 32×32 places at once
//! scan     the matches on the plane, at the cost of a tree's distinct squares
//! seams    the matches that reach across the joined edges of a grid
//! object   whether one object stands at its own place
//! ```

mod object;
mod scan;
mod seams;
mod shapes;
mod stencil;

pub(crate) use object::has_object;

use scan::Scan;
use seams::Corrections;
use shapes::NeedleShapes;

use crate::{
    base::{Budget, Cell, Count, Error, Rect, Result},
    cell_set::{CellSet, Symmetry},
    engine::Core,
};

/// One copy of a needle, as [`Universe::find`](crate::Universe::find) reports it.
///
/// Its cells are those of the needle after [`phase`](Self::phase) generations, turned by
/// [`symmetry`](Self::symmetry), with the top left corner of their box at [`position`](Self::position).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    bounds: Rect,
    symmetry: Symmetry,
    phase: u32,
}

impl Match {
    /// The top left corner of the [`bounds`](Self::bounds).
    pub fn position(&self) -> Cell {
        (self.bounds.left(), self.bounds.top())
    }

    /// The box of the live cells. That of a match across a seam reaches over the edge of the grid.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// How the needle is turned. Where several turns give the same cells, it is the first of [`Symmetry::ALL`].
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The generations by which the needle is advanced. It is the least that gives these cells after some turn.
    pub fn phase(&self) -> u64 {
        self.phase.into()
    }
}

/// Every copy of `needle` in `haystack`, in reading order.
pub(crate) fn all(haystack: &Core, needle: &CellSet, budget: &Budget) -> Result<Vec<Match>> {
    let shapes = NeedleShapes::of(needle, haystack, budget)?;
    let mut matches = scan(haystack, budget, &shapes, |scan| {
        let count = scan.count()?;
        let mut matches = budget.memory.list_for(&count, "matches")?;
        scan.list_near_origin(&mut matches)?;
        if count == matches.len() as u64 { Ok(matches) } else { Err(Error::beyond_i64()) }
    })?;
    let Corrections { missed, mistaken } = Corrections::on(haystack, &shapes, budget)?;
    matches.retain(|found| !mistaken.contains(found));
    matches.extend(missed);
    matches.sort_unstable_by_key(|found| {
        (found.bounds.top(), found.bounds.left(), found.phase, found.symmetry as u8)
    });
    Ok(matches)
}

/// The number of matches that [`all`] gives, without a list of them.
pub(crate) fn count(haystack: &Core, needle: &CellSet, budget: &Budget) -> Result<Count> {
    let shapes = NeedleShapes::of(needle, haystack, budget)?;
    let on_the_plane = scan(haystack, budget, &shapes, |scan| scan.count())?;
    let Corrections { missed, mistaken } = Corrections::on(haystack, &shapes, budget)?;
    Ok(Count(on_the_plane.0 + missed.len() - mistaken.len()))
}

fn scan<T>(
    haystack: &Core,
    budget: &Budget,
    shapes: &NeedleShapes,
    work: impl FnOnce(&mut Scan<'_>) -> Result<T>,
) -> Result<T> {
    let (tree, mut meter) = (haystack.tree(budget)?, haystack.meter(budget));
    meter.set_limit(budget.memory.beside(haystack.memory()));
    let held = meter.hold(if haystack.is_tree() { 0 } else { tree.store.memory() });
    held.and_then(|()| work(&mut Scan::new(&tree, shapes, &meter)))
        .map_err(|error| budget.memory.restate(error))
}
