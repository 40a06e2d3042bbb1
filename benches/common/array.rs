//! The other baseline: Life on a plain m×n array with a byte for each cell, stepped from one copy into another.

use sparselife::{CellSet, Rect};

#[derive(Clone)]
pub struct Array {
    /// The rows, inside a border of cells that stay dead.
    cells: Vec<u8>,
    next: Vec<u8>,
    stride: usize,
}

impl Array {
    /// An array that covers `area`, which holds all of `live`.
    pub fn new(live: &CellSet, area: Rect) -> Self {
        let (stride, rows) = (area.width() as usize + 2, area.height() as usize + 2);
        let mut cells = vec![0; stride * rows];
        for (x, y) in live.iter() {
            cells[(y - area.top() + 1) as usize * stride + (x - area.left() + 1) as usize] = 1;
        }
        Self { next: cells.clone(), cells, stride }
    }

    /// The loop over a row has no branch, so the compiler vectorises it.
    pub fn step(&mut self) {
        let stride = self.stride;
        for y in 1..self.cells.len() / stride - 1 {
            let [above, row, below] = [y - 1, y, y + 1].map(|y| &self.cells[y * stride..][..stride]);
            let next = &mut self.next[y * stride..][..stride];
            for x in 1..stride - 1 {
                let column = |x: usize| above[x] + row[x] + below[x];
                let neighbours = column(x - 1) + above[x] + below[x] + column(x + 1);
                next[x] = u8::from((neighbours == 3) | (neighbours == 2) & (row[x] == 1));
            }
        }
        std::mem::swap(&mut self.cells, &mut self.next);
    }

    pub fn cells(&self) -> &[u8] {
        &self.cells
    }
}
