//! One shape with its border, tried at 32×32 places at once.
//!
//! A place is where the top left corner of the *border's* box would be. Shifting a row of the board by a cell's
//! column lines that cell up with all 32 places of a row, so each cell of the shape costs one shift and one AND.

use std::collections::BTreeMap;

use crate::{
    base::{Cell, set_bits},
    tree::Leaf,
};

/// The cells of two by two leaves.
pub(super) struct Bitmap {
    rows: [u64; 64],
    /// A bit for each row that has a live cell.
    occupied: u64,
}

impl Bitmap {
    pub(super) fn new(leaves: [Leaf; 4]) -> Self {
        let rows: [u64; 64] = std::array::from_fn(|y| {
            let (west, y) = (y / 32 * 2, y % 32);
            u64::from(leaves[west][y]) | u64::from(leaves[west + 1][y]) << 32
        });
        Self {
            rows,
            occupied: rows.iter().rev().fold(0, |occupied, &row| occupied << 1 | u64::from(row != 0)),
        }
    }
}

/// The places that may still hold a match: bit x of row y.
pub(super) struct Places {
    rows: Leaf,
    /// A bit for each row that has any. The other rows mean nothing.
    open: u32,
}

impl Places {
    pub(super) const ALL: Self = Self { rows: [u32::MAX; 32], open: u32::MAX };

    pub(super) fn is_empty(&self) -> bool {
        self.open == 0
    }

    /// The column and row of each place.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        set_bits(self.open.into())
            .flat_map(|y| set_bits(self.rows[y].into()).map(move |x| (x as u32, y as u32)))
    }
}

/// The part of a stencil that lies in one square of 32×32 cells.
#[derive(Default)]
pub(super) struct Section {
    /// Where the square is in the stencil, counted in leaves.
    pub(super) offset: Cell,
    /// The column and row of each cell that must be alive, and of each that must be dead.
    alive: Vec<(u8, u8)>,
    dead: Vec<(u8, u8)>,
}

impl Section {
    /// Drops the `places` at which this section does not match. The bitmap starts at the first place.
    #[inline]
    pub(super) fn narrow(&self, places: &mut Places, bitmap: &Bitmap) {
        let possible =
            self.alive.iter().fold(places.open, |rows, &(_, y)| rows & (bitmap.occupied >> y) as u32);
        places.open = 0;
        for top in set_bits(possible.into()) {
            let cell = |&(x, y): &(u8, u8)| (bitmap.rows[(top + usize::from(y)) % 64] >> x) as u32;
            let mut tests = self.alive.iter().map(cell).chain(self.dead.iter().map(|dead| !cell(dead)));
            let passed =
                tests.try_fold(places.rows[top], |row, test| Some(row & test).filter(|&row| row != 0));
            if let Some(row) = passed {
                places.rows[top] = row;
                places.open |= 1 << top;
            }
        }
    }
}

/// Cuts a shape and its border into sections, of which the first has a live cell.
///
/// The cells are counted from the corner of the shape's box, so the border starts at -1.
pub(super) fn stencil(alive: &[Cell], border: &[Cell]) -> Vec<Section> {
    let mut sections: BTreeMap<Cell, Section> = BTreeMap::new();
    for (cells, must_live) in [(alive, true), (border, false)] {
        for (x, y) in cells.iter().map(|&(x, y)| (x + 1, y + 1)) {
            let offset = (x / 32, y / 32);
            let section = sections.entry(offset).or_insert_with(|| Section { offset, ..Section::default() });
            let list = if must_live { &mut section.alive } else { &mut section.dead };
            list.push(((x % 32) as u8, (y % 32) as u8));
        }
    }
    // The section with the most live cells rules out the most places.
    let mut sections: Vec<Section> = sections.into_values().collect();
    sections.sort_by_key(|section| std::cmp::Reverse(section.alive.len()));
    sections
}
