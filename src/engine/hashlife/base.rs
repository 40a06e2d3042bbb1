//! The end of the recursion: four leaves go through the kernel, and their centre comes out.

use crate::{
    engine::{Kernel, Pad},
    tree::{Full, Id, PackedLeaf, Quarters, Writer},
};

/// The exponent of the generations that four leaves decide for their centre.
pub(super) const LONGEST_STEP: u32 = 4;

/// The work of gathering four leaves and storing a fifth.
const WORK_PER_LEAF: u64 = 60;

const LOW_HALF: u64 = u32::MAX as u64;

/// Appends the centre of each of `squares` after at most 16 `generations`, and returns the work done.
#[inline(never)]
pub(super) fn centres(
    store: &mut Writer<'_>,
    kernel: &Kernel,
    pad: &mut Pad,
    squares: &[Quarters],
    generations: usize,
    centres: &mut Vec<Id>,
) -> Result<u64, Full> {
    // Only the rows within reach of a centre are gathered, in pairs.
    let margin = generations.next_multiple_of(2);
    let height = 32 + 2 * margin;
    for stack in squares.chunks(kernel.lanes()) {
        for (rows, &[nw, ne, sw, se]) in pad.rows.chunks_exact_mut(height).zip(stack) {
            let (upper, lower) = rows.split_at_mut(height / 2);
            side_by_side(upper, &store.cells(nw)[8 - margin / 2..], &store.cells(ne)[8 - margin / 2..]);
            side_by_side(lower, &store.cells(sw), &store.cells(se));
        }
        if generations > 0 {
            kernel.advance_stack(pad, stack.len(), height, generations as u32);
        }
        for rows in pad.rows.chunks_exact(height).take(stack.len()) {
            store.request_leaf(middle(&rows[margin - generations..][..32]));
        }
    }
    store.resolve_leaves(centres)?;
    Ok(squares.len() as u64 * (WORK_PER_LEAF + kernel.work(((32 + generations) * generations) as u64)))
}

#[inline(always)]
fn side_by_side(rows: &mut [u64], west: &[u64], east: &[u64]) {
    for ((pair, &west), &east) in rows.as_chunks_mut().0.iter_mut().zip(west).zip(east) {
        *pair = [west & LOW_HALF | east << 32, west >> 32 | east & !LOW_HALF];
    }
}

/// The middle 32 columns of 32 rows.
#[inline(always)]
fn middle(rows: &[u64]) -> PackedLeaf {
    std::array::from_fn(|i| rows[2 * i] >> 16 & LOW_HALF | rows[2 * i + 1] << 16 & !LOW_HALF)
}
