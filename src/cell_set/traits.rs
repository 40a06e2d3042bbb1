//! The standard traits of a collection, for [`CellSet`].

use std::{
    collections::HashSet,
    fmt,
    hash::{Hash, Hasher},
    iter::FusedIterator,
};

use hashbrown::hash_set;

use super::{CellSet, Key, KeyMap};
use crate::base::{Cell, Grow, Refused};

impl Clone for CellSet {
    fn clone(&self) -> Self {
        Self { live: self.live.clone(), tally: KeyMap::default() }
    }
}

impl PartialEq for CellSet {
    fn eq(&self, other: &Self) -> bool {
        self.live == other.live
    }
}

impl Eq for CellSet {}

/// Equal sets hash alike, in whatever order their cells were added.
impl Hash for CellSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        state.write_u64(self.live.iter().map(Key::scrambled).fold(0, u64::wrapping_add));
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.sorted()).finish()
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        self.live.extend(cells.into_iter().map(Key));
    }
}

impl Grow for CellSet {
    fn make_room(&mut self, more: usize) -> Result<(), Refused> {
        self.live.make_room(more)
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::new();
        set.extend(cells);
        set
    }
}

impl<const N: usize> From<[Cell; N]> for CellSet {
    fn from(cells: [Cell; N]) -> Self {
        Self::from_iter(cells)
    }
}

impl<S> From<HashSet<Cell, S>> for CellSet {
    fn from(cells: HashSet<Cell, S>) -> Self {
        Self::from_iter(cells)
    }
}

impl From<CellSet> for HashSet<Cell> {
    fn from(cells: CellSet) -> Self {
        Self::from_iter(cells)
    }
}

/// The live cells of a borrowed [`CellSet`], in no particular order.
#[derive(Clone, Debug)]
pub struct Iter<'a>(hash_set::Iter<'a, Key>);

/// The live cells of an owned [`CellSet`], in no particular order.
#[derive(Debug)]
pub struct IntoIter(hash_set::IntoIter<Key>);

macro_rules! iterate_cells {
    ($iterator:ty) => {
        impl Iterator for $iterator {
            type Item = Cell;

            #[inline]
            fn next(&mut self) -> Option<Cell> {
                self.0.next().map(|key| key.0)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.0.size_hint()
            }

            #[inline]
            fn fold<B, F: FnMut(B, Cell) -> B>(self, start: B, mut combine: F) -> B {
                self.0.fold(start, |so_far, key| combine(so_far, key.0))
            }
        }

        impl ExactSizeIterator for $iterator {}

        impl FusedIterator for $iterator {}
    };
}

iterate_cells!(Iter<'_>);
iterate_cells!(IntoIter);

impl<'a> IntoIterator for &'a CellSet {
    type Item = Cell;
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        Iter(self.live.iter())
    }
}

impl IntoIterator for CellSet {
    type Item = Cell;
    type IntoIter = IntoIter;

    fn into_iter(self) -> IntoIter {
        IntoIter(self.live.into_iter())
    }
}
