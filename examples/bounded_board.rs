//! An m×n board with dead edges, stepped through the adapter.
//!
//! Run it with `cargo run --example bounded_board`.

use sparselife::{CellSet, Rect, Result, game_of_life};

fn main() -> Result<()> {
    let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
    let (rows, cols) = (board.len(), board[0].len());
    let area = Rect::new((0, 0), (cols as i64 - 1, rows as i64 - 1));

    let mut cells = CellSet::from_grid(&board)?;
    for generation in 1..=8 {
        cells.step_within(area);
        let grid = cells.to_grid::<i32>(rows, cols)?;
        println!("generation {generation}: {grid:?}");

        // The same step, on the array itself.
        game_of_life(&mut board)?;
        assert_eq!(grid, board);
    }
    Ok(())
}
