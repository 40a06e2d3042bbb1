//! The baseline: Life on a set as it is usually first written, with the standard library's collections.

use std::collections::{HashMap, HashSet};

use sparselife::Cell;

pub fn step(live: &HashSet<Cell>) -> HashSet<Cell> {
    let mut neighbours: HashMap<Cell, u8> = HashMap::new();
    for &(x, y) in live {
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            *neighbours.entry((x + dx, y + dy)).or_insert(0) += 1;
        }
    }
    let lives = |(cell, count): &(Cell, u8)| *count == 3 || *count == 2 && live.contains(cell);
    neighbours.into_iter().filter(lives).map(|(cell, _)| cell).collect()
}
