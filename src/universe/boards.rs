//! Stepping many arrays of one size: in place, into the frames of a run, or for their populations.
//!
//! A universe for each board costs more to set up than a few generations take, so a short run goes to a [`Batch`].

use std::{cmp::Reverse, ops::Range};

use super::Builder;
use crate::{
    array::{CellValue, check_boards, check_row},
    base::{Error, ErrorKind, Rect, Result},
    engine::Batch,
    rule::Edges,
};

/// From here a universe is faster, since it takes four generations at a time and skips what has settled.
const LONG_RUN: u64 = 100;

/// Advances Life on an m×n array by `generations`, in place and in the array's own coordinates.
///
/// The cells are `bool`, or integers that are 0 or 1. `rows` borrows the array: pass `&mut board`, or for a flat one
/// `cells.chunks_mut(width)`. With [`Edges::Open`] the array is a window on the plane, which cells may leave and come
/// back to. For other rules, and for many boards at once, see [`Builder::step_boards`].
///
/// ```
/// use sparselife::{Edges, advance_grid};
///
/// let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
/// advance_grid(&mut board, Edges::Dead, 2)?;
/// assert_eq!(board, [[0, 0, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1]]);
///
/// let mut torus = [false; 25];
/// torus[1..4].fill(true);
/// advance_grid(torus.chunks_mut(5), Edges::Wrap, 1_000_001)?;
/// assert!(torus[22] && torus[2] && torus[7]);
/// # Ok::<(), sparselife::Error>(())
/// ```
///
/// # Errors
/// If the array is a copy, the rows differ in length, a cell is neither 0 nor 1, the edges are
/// [twisted](Edges::Twisted), memory runs out, or a live cell ends outside open edges. The array is then as it was.
pub fn advance_grid<T: CellValue>(
    rows: impl IntoIterator<Item = impl AsMut<[T]>>,
    edges: Edges,
    generations: u64,
) -> Result<()> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    let (width, height) = (rows.first_mut().map_or(0, |row| row.as_mut().len()), rows.len());
    // An array of arrays is copied if the caller forgets to borrow it, and the result would be lost with the copy.
    if width > 0 && std::ptr::addr_eq(rows[0].as_mut(), &rows[0]) {
        return Err(Error::invalid(
            "the array was passed by value, so it could not change: pass `&mut` of it",
        ));
    }
    let mut cells: Vec<u8> = Vec::new();
    for (y, row) in rows.iter_mut().enumerate() {
        check_row(row.as_mut(), y, width)?;
        cells.extend(row.as_mut().iter().map(|cell| cell.to_bits()));
    }
    if Builder::default().edges(edges).step_boards(&mut cells, width, height, generations)? > 0 {
        let message = format!(
            "after {generations} generations a live cell lies outside the array of {height} rows and {width} columns: \
             use a larger array, or a Universe"
        );
        return Err(Error::new(ErrorKind::OutOfRange, message));
    }
    for (row, cells) in rows.iter_mut().zip(cells.chunks(width.max(1))) {
        row.as_mut().iter_mut().zip(cells).for_each(|(cell, &bits)| *cell = T::from_bits(bits));
    }
    Ok(())
}

impl Builder {
    /// Advances each of any number of boards by `generations`, in place.
    ///
    /// `boards` holds board after board, and each board row after row. The rule and the edges are as for
    /// [`build_from_flat`](Self::build_from_flat). With open edges a board is a window on the plane: cells that
    /// leave it live on until the last generation. The result is the number of boards that then have cells outside,
    /// which with any other edges is 0.
    ///
    /// ```
    /// use sparselife::{Edges, Universe};
    ///
    /// let mut boards = [0, 1, 0, 0, 1, 0, 0, 1, 0].repeat(1000);
    /// Universe::builder().edges(Edges::Dead).step_boards(&mut boards, 3, 3, 1)?;
    /// assert_eq!(boards, [0, 0, 0, 1, 1, 1, 0, 0, 0].repeat(1000));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`build_from_flat`](Self::build_from_flat), and nothing has then changed. If memory runs out or the monitor
    /// stops the work, some boards may be finished while the others are as they were.
    pub fn step_boards<T: CellValue>(
        &self,
        boards: &mut [T],
        width: usize,
        height: usize,
        generations: u64,
    ) -> Result<usize> {
        let count = check_boards(boards, width, height)?;
        self.run_boards(boards, &mut [], [count, height, width], 0..1, &|_| generations)
    }

    /// As [`step_boards`](Self::step_boards), with a number of `generations` for each board.
    ///
    /// # Errors
    /// As [`step_boards`](Self::step_boards), and if there are not as many numbers as boards.
    pub fn step_each_board<T: CellValue>(
        &self,
        boards: &mut [T],
        width: usize,
        height: usize,
        generations: &[u64],
    ) -> Result<usize> {
        let (count, given) = (check_boards(boards, width, height)?, generations.len());
        if count != given && width != 0 && height != 0 {
            return Err(Error::invalid(format!("{count} boards cannot have {given} numbers of generations")));
        }
        self.run_boards(boards, &mut [], [count, height, width], 0..1, &|board| generations[board])
    }

    /// Fills `frames` with a run: `boards`, then all of them `every` generations later, and so on.
    ///
    /// The result is the number of boards that have cells outside their open edges in any frame.
    ///
    /// # Errors
    /// As [`step_boards`](Self::step_boards), or if `frames` is not whole frames. It may then be partly filled.
    pub fn record_boards<T: CellValue>(
        &self,
        boards: &[T],
        width: usize,
        height: usize,
        every: u64,
        frames: &mut [T],
    ) -> Result<usize> {
        let (count, length) =
            (check_boards(boards, width, height)?, frame_count(frames.len(), boards.len())?);
        frames[..boards.len()].copy_from_slice(boards);
        self.run_boards(frames, &mut [], [count, height, width], 1..length, &|_| every)
    }

    /// As [`record_boards`](Self::record_boards), but writes only the population of each board in each frame.
    /// The boards advance in place, as far as the last frame.
    ///
    /// # Errors
    /// As [`record_boards`](Self::record_boards).
    pub fn record_populations<T: CellValue>(
        &self,
        boards: &mut [T],
        width: usize,
        height: usize,
        every: u64,
        populations: &mut [u64],
    ) -> Result<usize> {
        let count = check_boards(boards, width, height)?;
        let length = frame_count(populations.len(), count)?;
        let sum = |board: &[T]| board.iter().map(|cell| u64::from(cell.to_bits())).sum();
        let first = boards.chunks(width.saturating_mul(height).max(1)).map(sum);
        populations.iter_mut().zip(first).for_each(|(population, sum)| *population = sum);
        self.run_boards(boards, populations, [count, height, width], 1..length, &|_| every)
    }

    /// Advances each board in the first frame of `cells` by its `generations`, once for each of `frames`, and writes it
    /// to that frame. If there are `populations`, they are written instead, and the last frame replaces the first.
    fn run_boards<T: CellValue>(
        &self,
        cells: &mut [T],
        populations: &mut [u64],
        [count, height, width]: [usize; 3],
        frames: Range<usize>,
        generations: &dyn Fn(usize) -> u64,
    ) -> Result<usize> {
        let (rule, size) = (self.rule_for_board(width, height)?, width.saturating_mul(height));
        if count == 0 {
            return Ok(0);
        }
        let place = |frame, board| (frame * count + board) * size..(frame * count + board + 1) * size;
        let is_counted = !populations.is_empty();
        let target =
            |frame: usize| if is_counted { (frame + 1 == frames.end).then_some(0) } else { Some(frame) };
        let area = rule.area().unwrap_or(Rect::new((0, 0), (width as i64 - 1, height as i64 - 1)));
        let is_inside = |live| area.covers(live);
        let is_plain = matches!(rule.edges(), Edges::Dead | Edges::Wrap) && !rule.background_is_alive(true);
        let (meter, mut batch, mut overflowed) = (self.budget.meter(), Batch::new(&rule, width, height), 0);
        for first in (0..count).step_by(batch.boards) {
            let runs = (first..count.min(first + batch.boards)).map(|board| (board, generations(board)));
            let (mut short, long): (Vec<_>, Vec<_>) =
                runs.partition(|&(_, length)| is_plain && length < LONG_RUN);
            // The boards that finish first come last, where they can be left out.
            short.sort_by_key(|&(_, length)| Reverse(length));
            if let Some(&(_, longest)) = short.first() {
                meter.fit(batch.memory())?;
                batch.load(short.iter().map(|&(board, _)| &cells[place(0, board)]));
                for frame in frames.clone() {
                    for done in 0..longest {
                        batch.step(short.partition_point(|&(_, length)| length > done), &meter)?;
                    }
                    for (i, &(board, _)) in short.iter().enumerate() {
                        if is_counted {
                            populations[frame * count + board] = batch.population(i);
                        }
                        target(frame).inspect(|&frame| batch.store(i, &mut cells[place(frame, board)]));
                    }
                }
            }
            for (board, length) in long {
                let mut universe = self.clone().build_from_flat(&cells[place(0, board)], width)?;
                let mut has_left = false;
                universe.plan_until(&length.saturating_mul(frames.len() as u64).into());
                for frame in frames.clone() {
                    meter.poll(0)?;
                    universe.advance(length)?;
                    has_left |= rule.area().is_none()
                        && !universe.bounds().is_ok_and(|live| live.is_none_or(is_inside));
                    if is_counted {
                        let inside = has_left.then(|| universe.cropped(area)).transpose()?;
                        let stored = inside.as_ref().unwrap_or(&universe).population().to_u64().unwrap_or(0);
                        let is_inverted = universe.background_is_alive();
                        populations[frame * count + board] =
                            if is_inverted { size as u64 - stored } else { stored };
                    }
                    if let Some(frame) = target(frame) {
                        cells[place(frame, board)].copy_from_slice(&universe.to_flat(area)?);
                    }
                }
                overflowed += usize::from(has_left);
            }
        }
        Ok(overflowed)
    }
}

/// How many frames of `one` value each there are in `all`.
fn frame_count(all: usize, one: usize) -> Result<usize> {
    if all < one || !all.is_multiple_of(one) {
        return Err(Error::invalid(format!("{all} values are not one or more frames of {one}")));
    }
    Ok(all / one.max(1))
}
