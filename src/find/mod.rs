//! Finding every copy of a small pattern, the needle, in a universe.
//!
//! ```text
//! shapes   the needle and its dead border, in each phase and orientation
//! stencil  one shape, tried at 32×32 places at once
//! scan     the matches on the plane, at the cost of a tree's distinct squares
//! seams    the matches that reach across the joined edges of a grid
//! ```

mod scan;
mod seams;
mod shapes;
mod stencil;

use scan::Scan;
use seams::Corrections;
use shapes::NeedleShapes;

use crate::{
    base::{Cell, Count, Error, Rect, Result},
    cell_set::{CellSet, Symmetry},
    universe::Universe,
};

/// One copy of a needle, as [`Universe::find`] reports it.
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

impl Universe {
    /// Every copy of `needle` whose cells are alive and whose bordering cells are dead, in reading order.
    ///
    /// The needle is sought in every orientation that the rule cannot tell apart, and if it is an oscillator or
    /// a spaceship under that rule, in every phase. One set of cells is one match.
    ///
    /// A needle counts as periodic if it comes back within 4,096 generations, without growing by more than 512
    /// cells in width or height on the way. Above 4,096 cells, it gets 2^24 generations divided by its population.
    ///
    /// ```
    /// use sparselife::{Pattern, Universe};
    ///
    /// let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
    /// gun.advance(90)?;
    /// let gliders = gun.find(&Pattern::named("glider")?.cells())?;
    /// assert_eq!(gliders.len(), 3);
    /// assert!(gun.cropped(gliders[2].bounds())?.population() == 5);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the needle is empty or more than 2^62 cells across, a match lies beyond `i64`, the matches do not fit in
    /// the memory limit, or the monitor stops the work. [`count_matches`](Self::count_matches) needs no list.
    pub fn find(&self, needle: &CellSet) -> Result<Vec<Match>> {
        let shapes = NeedleShapes::of(needle, self)?;
        let mut matches = self.scan(&shapes, |scan| {
            let count = scan.count()?;
            let mut matches = self.room_for(&count, "matches")?;
            scan.list_near_origin(&mut matches)?;
            if count == matches.len() as u64 { Ok(matches) } else { Err(Error::beyond_i64()) }
        })?;
        let Corrections { missed, mistaken } = Corrections::on(self, &shapes)?;
        matches.retain(|found| !mistaken.contains(found));
        matches.extend(missed);
        matches.sort_unstable_by_key(|found| {
            (found.bounds.top(), found.bounds.left(), found.phase, found.symmetry as u8)
        });
        Ok(matches)
    }

    /// The number of matches that [`find`](Self::find) gives. For a huge regular pattern it costs the distinct
    /// squares, not the matches.
    ///
    /// ```
    /// use sparselife::{Pattern, Universe};
    ///
    /// let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
    /// gun.advance(30_000_000_000)?;
    /// assert_eq!(gun.count_matches(&Pattern::named("glider")?.cells())?, 1_000_000_000);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the needle is empty or more than 2^62 cells across, memory runs out, or the monitor stops the work.
    pub fn count_matches(&self, needle: &CellSet) -> Result<Count> {
        let shapes = NeedleShapes::of(needle, self)?;
        let on_the_plane = self.scan(&shapes, |scan| scan.count())?;
        let Corrections { missed, mistaken } = Corrections::on(self, &shapes)?;
        Ok(Count(on_the_plane.0 + missed.len() - mistaken.len()))
    }

    fn scan<T>(&self, shapes: &NeedleShapes, work: impl FnOnce(&mut Scan<'_, '_>) -> Result<T>) -> Result<T> {
        let mut meter = self.meter();
        meter.set_limit(self.memory_beside());
        let scanned = self.with_tree_of(self, |tree| {
            meter.hold(if self.source().as_tree().is_some() { 0 } else { tree.store.memory() })?;
            work(&mut Scan::new(tree, shapes, &mut meter))
        });
        scanned.map_err(|error| self.memory_limit().restate(error))
    }
}
