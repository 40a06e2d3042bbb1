//! Whether an object stands whole at its place.

use crate::{base::Rect, cell_set::CellSet, engine::Core};

pub(crate) fn has_object(core: &Core, object: &CellSet) -> bool {
    let Some(bounds) = object.bounds() else { return true };
    let board = core.rule().grid().area();
    let frame = bounds.expanded(1).ok().filter(|&frame| frame.width() <= 64 && board.covers(frame));
    match frame.map(|frame| (frame, frame.height())) {
        Some((frame, ..=16)) => has_object_in::<16>(core, object, frame),
        Some((frame, ..=64)) => has_object_in::<64>(core, object, frame),
        _ => has_object_cell_by_cell(core, object),
    }
}

/// Compares bitmaps of `frame`, which holds the object and its border in at most `ROWS` rows.
#[inline]
fn has_object_in<const ROWS: usize>(core: &Core, object: &CellSet, frame: Rect) -> bool {
    let (mut wanted, mut found) = ([0u64; ROWS], [0u64; ROWS]);
    object.iter().for_each(|(x, y)| wanted[(y - frame.top()) as usize % ROWS] |= 1 << (x - frame.left()));
    let found = &mut found[..frame.height() as usize];
    core.cells().read(frame, found);
    let differences = found.iter().enumerate().fold(0, |differences, (y, row)| {
        // The first and the last row of `wanted` are empty, so it does no harm to wrap around.
        let near = wanted[y.wrapping_sub(1) % ROWS] | wanted[y % ROWS] | wanted[(y + 1) % ROWS];
        differences | (row ^ wanted[y % ROWS]) & (near << 1 | near | near >> 1)
    });
    differences == 0
}

fn has_object_cell_by_cell(core: &Core, object: &CellSet) -> bool {
    let (grid, tree) = (core.rule().grid(), core.source().as_tree());
    let agrees = |point| match grid.fold_wide(point) {
        Some(cell) => core.get(cell) == object.contains(cell),
        // Past a dead edge nothing lives, and past `i64` only what a tree holds.
        None => !tree.is_some_and(|tree| tree.get_wide(point)),
    };
    object.iter().all(|(x, y)| {
        core.get((x, y)) && (0..9).all(|i| agrees((i128::from(x) + i % 3 - 1, i128::from(y) + i / 3 - 1)))
    })
}
