//! The needle in each of its phases and orientations.

use super::{
    Match,
    stencil::{Section, stencil},
};
use crate::{
    base::{Budget, Cell, Engine, Error, ErrorKind, FastSet, Rect, Result},
    cell_set::{CellSet, Symmetry},
    engine::Core,
    tree::SetSink,
};

// A needle that never comes back is run until it passes one of these three limits. They keep that run to
// milliseconds in Life, and to about a second where the needle is huge or the rule explodes.
const LONGEST_PERIOD: usize = 4096;
const MOST_GROWTH: u128 = 512;
const MOST_CELLS_IN_ALL_PHASES: usize = 1 << 24;

/// The longest side of a needle. With its border, every offset within it fits in `i64`.
const LONGEST_SIDE: u128 = 1 << 62;

/// A live cell has up to eight bordering ones, and each is kept in a set and in a stencil.
const BYTES_PER_CELL: usize = 9 * (SetSink::BYTES_PER_CELL + 2);

/// One phase of the needle in one orientation, with the top left corner of its box at `(0, 0)`.
pub(super) struct Shape {
    pub(super) alive: Vec<Cell>,
    /// The dead cells that touch a live one, by a side or a corner.
    pub(super) border: Vec<Cell>,
    pub(super) stencil: Vec<Section>,
    bounds: Rect,
    symmetry: Symmetry,
    phase: u32,
}

impl Shape {
    fn new(cells: &CellSet, bounds: Rect, symmetry: Symmetry, phase: u32) -> Self {
        let around = |(x, y): Cell| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
        let border: CellSet = cells.iter().flat_map(around).filter(|&cell| !cells.contains(cell)).collect();
        let (alive, border) = (cells.sorted(), border.sorted());
        Self { stencil: stencil(&alive, &border), alive, border, bounds, symmetry, phase }
    }

    /// The match with this shape at `position`, or an error if it reaches beyond `i64`.
    pub(super) fn at(&self, position: Cell) -> Result<Match> {
        let bounds = self.bounds.translated(position.0, position.1)?;
        Ok(Match { bounds, symmetry: self.symmetry, phase: self.phase })
    }
}

/// The different shapes of a needle.
pub(super) struct NeedleShapes {
    pub(super) all: Vec<Shape>,
    /// The longest side of any shape, without its border.
    pub(super) longest_side: u64,
    known: FastSet<CellSet>,
}

impl NeedleShapes {
    /// The shapes that `needle` has under the rule of `haystack`, within `budget`.
    pub(super) fn of(needle: &CellSet, haystack: &Core, budget: &Budget) -> Result<Self> {
        let bounds = needle.bounds().ok_or_else(|| Error::invalid("the needle has no live cells"))?;
        if bounds.longer_side() > LONGEST_SIDE {
            let message = "the needle is past the limit of 2^62 cells on a side";
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let start = needle.normalized()?;
        let mut shapes = Self { all: Vec::new(), longest_side: 0, known: FastSet::default() };
        let budget = &Budget { engine: Engine::Auto, ..budget.clone() };
        let mut needle = haystack.on_the_plane_with(&start, budget)?;
        let period = period(needle.clone(), &start, budget)?.unwrap_or(1);
        let meter = haystack.meter(budget);
        for phase in 0..period {
            if phase > 0 {
                needle.advance(1.into(), budget)?;
            }
            if needle.background_is_alive() != haystack.background_is_alive() {
                continue;
            }
            let cells = needle.cells_in(Rect::ALL, budget.memory)?;
            for symmetry in haystack.rule().symmetries() {
                meter.fit(cells.len() * BYTES_PER_CELL)?;
                meter.hold(shapes.add(cells.normalized_after(symmetry)?, symmetry, phase))?;
                meter.poll(0)?;
            }
        }
        Ok(shapes)
    }

    /// Adds a shape unless it is known, and returns about how many bytes that took.
    fn add(&mut self, cells: CellSet, symmetry: Symmetry, phase: u32) -> usize {
        let Some(bounds) = cells.bounds().filter(|_| !self.known.contains(&cells)) else { return 0 };
        let shape = Shape::new(&cells, bounds, symmetry, phase);
        let memory = (shape.alive.len() + shape.border.len()) * SetSink::BYTES_PER_CELL;
        self.all.push(shape);
        self.longest_side = self.longest_side.max(bounds.longer_side() as u64);
        self.known.insert(cells);
        memory
    }

    /// Whether `cells`, wherever they lie, have one of the shapes.
    pub(super) fn include(&self, cells: &CellSet) -> bool {
        cells.normalized().is_ok_and(|cells| self.known.contains(&cells))
    }
}

/// The generations after which `needle`, whose cells are `start`, has that shape again.
fn period(mut needle: Core, start: &CellSet, budget: &Budget) -> Result<Option<u32>> {
    let size = |bounds: Option<Rect>| bounds.map_or((0, 0), |bounds| (bounds.width(), bounds.height()));
    let (first, background) = (size(start.bounds()), needle.background_is_alive());
    for period in 1..=LONGEST_PERIOD.min(MOST_CELLS_IN_ALL_PHASES / start.len()) {
        needle.advance(1.into(), budget)?;
        let now = size(needle.bounds()?);
        if now.0 > first.0 + MOST_GROWTH || now.1 > first.1 + MOST_GROWTH {
            break;
        }
        let looks_alike = now == first && needle.population() == start.len() as u64;
        if looks_alike
            && needle.background_is_alive() == background
            && needle.cells_in(Rect::ALL, budget.memory)?.normalized()? == *start
        {
            return Ok(Some(period as u32));
        }
    }
    Ok(None)
}
