//! The end of the recursion: four leaves go through the kernel, and their centre comes out.

use fearless_simd::dispatch;

use crate::{
    kernel::{Kernel, Window},
    quadtree::{Full, Id, Leaf, Quarters, Store},
};

/// The exponent of the generations that four leaves decide for their centre.
pub(super) const LONGEST_STEP: u32 = 4;

/// The squares that fit in a window.
const STACK: usize = Window::HEIGHT / 64;

/// The work of gathering four leaves and storing a fifth.
const WORK_A_LEAF: u64 = 60;

/// Appends the centre of each of `squares` after at most 16 `generations`, and returns the work done.
pub(super) fn centres(
    store: &mut Store,
    kernel: &Kernel,
    window: &mut Window,
    squares: &[Quarters],
    generations: usize,
    centres: &mut Vec<Id>,
) -> Result<u64, Full> {
    let mut work = WORK_A_LEAF * squares.len() as u64;
    for stack in squares.chunks(kernel.lanes()) {
        let mut cells: [(Leaf, u64); STACK] = [([0; 32], 0); STACK];
        let cells = &mut cells[..stack.len()];
        work += dispatch!(kernel.level(), _ => advance(store, kernel, window, stack, generations, cells));
        store.leaves(cells, centres)?;
    }
    Ok(work)
}

#[inline(always)]
fn advance(
    store: &Store,
    kernel: &Kernel,
    window: &mut Window,
    stack: &[Quarters],
    generations: usize,
    centres: &mut [(Leaf, u64)],
) -> u64 {
    // Only the rows within reach of a centre are gathered.
    let height = 32 + 2 * generations;
    for (rows, &[nw, ne, sw, se]) in window.rows.chunks_exact_mut(height).zip(stack) {
        let (upper, lower) = rows.split_at_mut(height / 2);
        side_by_side(upper, &store.cells(nw)[16 - generations..], &store.cells(ne)[16 - generations..]);
        side_by_side(lower, store.cells(sw), store.cells(se));
    }
    if generations > 0 {
        kernel.advance_stack(window, stack.len(), height, generations as u32);
    }
    for ((centre, _), rows) in centres.iter_mut().zip(window.rows.chunks_exact(height)) {
        centre.iter_mut().zip(&rows[..32]).for_each(|(cells, row)| *cells = (row >> 16) as u32);
    }
    kernel.work((stack.len() * (32 + generations) * generations) as u64)
}

#[inline(always)]
fn side_by_side(rows: &mut [u64], west: &[u32], east: &[u32]) {
    for ((row, &west), &east) in rows.iter_mut().zip(west).zip(east) {
        *row = u64::from(west) | u64::from(east) << 32;
    }
}
