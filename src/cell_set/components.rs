//! The connected parts of a set.
//!
//! The plane is cut into square buckets, so small that the cells of one are all connected, and so large that only
//! buckets which touch can be. Then each cell is looked at a few times, whatever the distance.

use super::{CellSet, Key, KeyMap};
use crate::base::Cell;

impl CellSet {
    /// The parts that stay together when any two cells at most `distance` king's moves apart do, in the reading order of
    /// their first cells.
    ///
    /// With a distance of 1 those are the cells that touch, and with 2 those that share a neighbour.
    ///
    /// ```
    /// let cells: sparselife::CellSet = "2ob2o4b3o$2ob2o!".parse()?;
    /// assert_eq!(cells.components(1).len(), 3);
    /// assert_eq!(cells.components(2).iter().map(|part| part.len()).collect::<Vec<_>>(), [8, 3]);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn components(&self, distance: u64) -> Vec<Self> {
        let index = |coordinate: i64| i128::from(coordinate).div_euclid(i128::from(distance) + 1) as i64;
        let mut cells: Vec<(Cell, Cell)> = self.iter().map(|(x, y)| ((index(x), index(y)), (x, y))).collect();
        cells.sort_unstable();
        let buckets = cells.chunk_by(|a, b| a.0 == b.0);
        let mut unvisited: KeyMap<Bucket<'_>> =
            buckets.clone().map(|cells| (Key(cells[0].0), cells)).collect();

        let mut components = Vec::new();
        for first in buckets {
            let (mut reached, mut component) =
                (Vec::from_iter(unvisited.remove(&Key(first[0].0))), Self::new());
            while let Some(bucket) = reached.pop() {
                component.extend(bucket.iter().map(|&(_, cell)| cell));
                let (x, y) = bucket[0].0;
                for (dx, dy) in super::NEIGHBOURS {
                    let place = Key((x.saturating_add(dx), y.saturating_add(dy)));
                    if unvisited.get(&place).is_some_and(|other| are_connected(bucket, other, distance)) {
                        reached.extend(unvisited.remove(&place));
                    }
                }
            }
            components.extend((!component.is_empty()).then_some(component));
        }
        components.sort_by_cached_key(|part| part.iter().map(|(x, y)| (y, x)).min());
        components
    }
}

/// The cells of one bucket from left to right, each after the bucket's place.
type Bucket<'a> = &'a [(Cell, Cell)];

/// Whether two buckets that touch have cells at most `distance` apart.
fn are_connected(one: Bucket<'_>, other: Bucket<'_>, distance: u64) -> bool {
    let (left, right) = if one[0].0 < other[0].0 { (one, other) } else { (other, one) };
    let is_within = |from: i64, to: i64| i128::from(to) - i128::from(from) <= distance.into();
    // Going leftwards through the right bucket, more and more of the left one is near enough across.
    let mut waiting = left.iter().rev().map(|&(_, cell)| cell).peekable();
    let mut rows: Option<(i64, i64)> = None;
    right.iter().rev().any(|&(_, (x, y))| {
        while let Some((_, row)) = waiting.next_if(|&(column, _)| is_within(column, x)) {
            rows = Some(rows.map_or((row, row), |(top, bottom)| (top.min(row), bottom.max(row))));
        }
        rows.is_some_and(|(top, bottom)| is_within(y, top) && is_within(bottom, y))
    })
}
