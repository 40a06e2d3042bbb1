//! Sorted lists of cells, the form in which proofs handle them: equal boards are equal lists.
//!
//! The order is that of the tuple, column by column. Coordinates stay near [`REACH`], so that sums and
//! differences of two of them fit in `i64`.

use super::union_find::UnionFind;
use crate::{
    geometry::{Cell, Rect},
    rule::Neighbourhood,
};

/// The largest coordinate that is read from a board. The largest grid just fits.
pub(super) const REACH: i64 = 1 << 61;

/// Live cells further apart than this, in rows or in columns, share no neighbour.
pub(super) const CONTACT: i64 = 2;

pub(super) fn shifted(cells: &[Cell], (dx, dy): Cell) -> impl Iterator<Item = Cell> {
    cells.iter().map(move |&(x, y)| (x + dx, y + dy))
}

pub(super) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<Cell> = cells.into_iter().collect();
    cells.sort_unstable();
    cells
}

pub(super) fn holds(cells: &[Cell], cell: Cell) -> bool {
    cells.binary_search(&cell).is_ok()
}

pub(super) fn bounds(cells: impl IntoIterator<Item = Cell>) -> Option<Rect> {
    cells.into_iter().map(|cell| Rect::new(cell, cell)).reduce(Rect::union)
}

/// `area` with `margin` more cells on every side.
pub(super) fn grown(area: Rect, margin: i64) -> Rect {
    Rect::new(
        (area.left().saturating_sub(margin), area.top().saturating_sub(margin)),
        (area.right().saturating_add(margin), area.bottom().saturating_add(margin)),
    )
}

/// The classes of the cells' indices under chains of contact.
pub(super) fn clusters(cells: &[Cell]) -> UnionFind {
    let mut clusters = UnionFind::new(cells.len());
    for dx in 0..=CONTACT {
        let mut first = 0;
        for (i, &(x, y)) in cells.iter().enumerate() {
            while cells.get(first).is_some_and(|&cell| cell < (x + dx, y - CONTACT)) {
                first += 1;
            }
            let near = cells[first..].iter().take_while(|&&cell| cell <= (x + dx, y + CONTACT));
            (first..).zip(near).for_each(|(j, _)| clusters.join(i, j));
        }
    }
    clusters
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
