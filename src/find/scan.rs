//! The matches in a tree, as if it lay on the plane.
//!
//! A match belongs to the square that holds the top left corner of its border. If that square is at least as
//! large as the needle, the match lies within it and its neighbours to the east, south and south-east. These four
//! are a *quad*. Equal quads have equal matches, so each distinct one is counted once, and a list of the
//! matches opens only the quads that have some.

use super::{
    Match,
    shapes::{NeedleShapes, Shape},
    stencil::{Bitmap, Places},
};
use crate::{
    base::{Cell, Count, Error, Meter, Point, Result},
    cell_set::{Key, KeyMap},
    tree::{
        ADDRESSED_LEVEL, Id, LEAF_LEVEL, ORIGIN, Quadtree,
        rebuild::{Answers, Padded, two_by_two},
    },
};

/// The work of trying one section of a stencil on a bitmap.
const WORK_PER_SECTION: u64 = 150;

type Quad = [Padded; 4];

/// Takes a shape, and the column and row within the quad at which its border starts.
type Found<'a> = &'a mut dyn FnMut(&Shape, Point) -> Result<()>;

pub(super) struct Scan<'a> {
    tree: &'a Quadtree,
    shapes: &'a NeedleShapes,
    /// The level of the smallest quads whose squares are as large as any shape with its border.
    base_level: u32,
    counts: Answers<'a, Quad, Count>,
    meter: &'a Meter<'a>,
}

impl<'a> Scan<'a> {
    pub(super) fn new(tree: &'a Quadtree, shapes: &'a NeedleShapes, meter: &'a Meter<'a>) -> Self {
        let base_level = (shapes.longest_side + 2).next_power_of_two().ilog2().max(LEAF_LEVEL);
        Self { tree, shapes, base_level, counts: Answers::new(meter), meter }
    }

    /// The number of matches.
    pub(super) fn count(&mut self) -> Result<Count> {
        let (sixteen, level) = self.around_origin(u32::MAX);
        let mut total = Count::default();
        for i in 0..9 {
            total.0 += self.count_in(two_by_two(&sixteen, i % 3, i / 3), level)?.0;
        }
        Ok(total)
    }

    /// Adds the matches within `i64` to `matches`. One just beyond `i64` is an error, and those further out are skipped.
    pub(super) fn list_near_origin(&mut self, matches: &mut Vec<Match>) -> Result<()> {
        self.meter.hold(matches.capacity() * size_of::<Match>())?;
        self.meter.fit(self.counts.memory())?;
        let (sixteen, level) = self.around_origin(ADDRESSED_LEVEL);
        for i in 0..9 {
            let start = |origin: i64, square: usize| i128::from(origin) + ((square as i128 - 2) << level);
            let corner = (start(ORIGIN.0, i % 3), start(ORIGIN.1, i / 3));
            self.list_in(two_by_two(&sixteen, i % 3, i / 3), level, corner, matches)?;
        }
        Ok(())
    }

    /// Four by four squares around the origin, and their level. Unless that would be above `highest`, every live
    /// cell is in the middle four.
    fn around_origin(&self, highest: u32) -> ([[Padded; 4]; 4], u32) {
        let quarters = |squares: [Padded; 4]| squares.map(|square| square.quarters(&self.tree.store));
        let level = (self.tree.level - 1).max(self.base_level);
        let mut sixteen = quarters(Padded::roots(self.tree, level + 1));
        for _ in highest..level {
            sixteen = quarters(two_by_two(&sixteen, 1, 1));
        }
        (sixteen, level.min(highest))
    }

    /// The quads of the four quarters of a quad's first square.
    #[inline(never)]
    fn split(&self, quad: Quad) -> [Quad; 4] {
        let sixteen = quad.map(|square| square.quarters(&self.tree.store));
        std::array::from_fn(|i| two_by_two(&sixteen, i % 2, i / 2))
    }

    fn count_in(&mut self, quad: Quad, level: u32) -> Result<Count> {
        let mut count = Count::default();
        if quad.iter().all(Padded::is_empty) {
            return Ok(count);
        } else if let Some(known) = self.counts.get(&quad) {
            return Ok(known.clone());
        } else if level == self.base_level {
            self.search(quad, &mut |_, _| {
                count.0 += 1u8;
                Ok(())
            })?;
        } else {
            for part in &self.split(quad) {
                count.0 += self.count_in(*part, level - 1)?.0;
            }
        }
        self.counts.insert(quad, count.clone(), 0)?;
        Ok(count)
    }

    fn list_in(&mut self, quad: Quad, level: u32, corner: Point, matches: &mut Vec<Match>) -> Result<()> {
        if self.count_in(quad, level)? == 0 {
            return Ok(());
        }
        let (left, top) = corner;
        if level == self.base_level {
            return self.search(quad, &mut |shape, (x, y)| {
                let position = i64::try_from(left + x + 1).ok().zip(i64::try_from(top + y + 1).ok());
                let found = position.and_then(|position| shape.at(position).ok());
                matches.push(found.ok_or_else(Error::beyond_i64)?);
                Ok(())
            });
        }
        for (i, part) in (0..).zip(self.split(quad)) {
            let corner = (left + ((i % 2) << (level - 1)), top + ((i / 2) << (level - 1)));
            self.list_in(part, level - 1, corner, matches)?;
        }
        Ok(())
    }

    /// Finds the matches of a quad of the base level.
    #[inline(never)]
    fn search(&mut self, quad: Quad, found: Found<'_>) -> Result<()> {
        if self.base_level > LEAF_LEVEL {
            return self.search_for_large_needle(quad, found);
        }
        let bitmap = Bitmap::new(quad.map(|leaf| self.tree.store.cells(leaf.id)));
        for shape in &self.shapes.all {
            let mut places = Places::ALL;
            shape.stencil[0].narrow(&mut places, &bitmap);
            places.iter().try_for_each(|(x, y)| found(shape, (x.into(), y.into())))?;
        }
        self.meter.spend(WORK_PER_SECTION * self.shapes.all.len() as u64, self.counts.memory())
    }

    /// Tries the first section of each stencil on every bitmap that has live cells, and then the other sections.
    fn search_for_large_needle(&mut self, quad: Quad, found: Found<'_>) -> Result<()> {
        let (store, side) = (&self.tree.store, 1i64 << (self.base_level - LEAF_LEVEL));
        let mut leaves = KeyMap::default();
        for (i, square) in (0..).zip(quad) {
            self.gather_leaves(square, side, (i % 2 * side, i / 2 * side), &mut leaves)?;
        }
        let two_by_two = |(x, y): Cell| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        let cells = |place: Cell| store.cells(leaves.get(&Key(place)).copied().unwrap_or(Id::EMPTY));
        let bitmap = |place: Cell| Bitmap::new(two_by_two(place).map(cells));
        let mut starts: Vec<Cell> =
            leaves.keys().flat_map(|&Key((x, y))| two_by_two((x - 1, y - 1))).collect();
        starts.sort_unstable();
        starts.dedup();
        for start in starts {
            let first_bitmap = bitmap(start);
            for shape in &self.shapes.all {
                let (first, others) = (&shape.stencil[0], &shape.stencil[1..]);
                let (x, y) = (start.0 - first.offset.0, start.1 - first.offset.1);
                if !(0..side).contains(&x) || !(0..side).contains(&y) {
                    continue;
                }
                let (mut places, mut tried) = (Places::ALL, 1);
                first.narrow(&mut places, &first_bitmap);
                for section in others {
                    if places.is_empty() {
                        break;
                    }
                    section.narrow(&mut places, &bitmap((x + section.offset.0, y + section.offset.1)));
                    tried += 1;
                }
                let cell = |leaf: i64, within: u32| (i128::from(leaf) << LEAF_LEVEL) + i128::from(within);
                places.iter().try_for_each(|(column, row)| found(shape, (cell(x, column), cell(y, row))))?;
                self.meter.spend(WORK_PER_SECTION * tried, self.counts.memory())?;
            }
        }
        Ok(())
    }

    /// Notes where the leaves with live cells are in `square`. Its `side` and its `corner` are counted in leaves.
    fn gather_leaves(
        &mut self,
        square: Padded,
        side: i64,
        corner: Cell,
        leaves: &mut KeyMap<Id>,
    ) -> Result<()> {
        /// A leaf's entry in a map that may be moving to a larger table, and the four bitmaps that it is in.
        const BYTES_PER_LEAF: usize = 3 * 32 + 4 * size_of::<Cell>();
        if square.is_empty() {
            return Ok(());
        }
        if side == 1 {
            leaves.insert(Key(corner), square.id);
            let memory = self.counts.memory() + leaves.len() * BYTES_PER_LEAF;
            self.meter.fit(memory)?;
            return self.meter.spend(WORK_PER_SECTION, memory);
        }
        let half = side / 2;
        (0..).zip(square.quarters(&self.tree.store)).try_for_each(|(i, quarter)| {
            self.gather_leaves(quarter, half, (corner.0 + i % 2 * half, corner.1 + i / 2 * half), leaves)
        })
    }
}
