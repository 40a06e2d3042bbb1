//! NumPy's arrays as the library's flat slices.

use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1};
use pyo3::prelude::*;
use sparselife::Cell;

use crate::{calls::call, options::Options};

/// Declares [`Flat`] for every type of integer. Booleans come as `u8`.
macro_rules! flat {
    ($($Variant:ident($integer:ty)),*) => {
        /// A contiguous array of cells: one that the package has made, or that the caller has given as `out`.
        #[derive(FromPyObject)]
        pub enum Flat<'py> {
            $($Variant(PyReadwriteArray1<'py, $integer>)),*
        }

        impl Flat<'_> {
            fn step(&mut self, options: &Options, width: usize, height: usize, generations: &Generations<'_>) -> PyResult<usize> {
                match self {
                    $(Self::$Variant(array) => {
                        let (py, cells) = (array.py(), array.as_slice_mut()?);
                        match generations {
                            &Generations::All(count) => call(py, || options.builder().step_boards(cells, width, height, count)),
                            Generations::Each(counts) => {
                                let counts = counts.as_slice()?;
                                call(py, || options.builder().step_each_board(cells, width, height, counts))
                            }
                        }
                    })*
                }
            }

            /// Fills this array with the frames of `boards`, which have the same type.
            fn record(&mut self, options: &Options, boards: &Bound<'_, PyAny>, width: usize, height: usize, every: u64) -> PyResult<usize> {
                match self {
                    $(Self::$Variant(array) => {
                        let boards: PyReadonlyArray1<'_, $integer> = boards.extract()?;
                        let (py, boards, frames) = (array.py(), boards.as_slice()?, array.as_slice_mut()?);
                        call(py, || options.builder().record_boards(boards, width, height, every, frames))
                    })*
                }
            }

            /// Advances the boards in this array, and fills `counts` with their populations.
            fn count(&mut self, options: &Options, width: usize, height: usize, every: u64, counts: &mut [u64]) -> PyResult<usize> {
                match self {
                    $(Self::$Variant(array) => {
                        let (py, boards) = (array.py(), array.as_slice_mut()?);
                        call(py, || options.builder().record_populations(boards, width, height, every, counts))
                    })*
                }
            }

            pub fn to_universe(&self, options: &Options, width: usize) -> PyResult<sparselife::Universe> {
                match self {
                    $(Self::$Variant(array) => {
                        let cells = array.as_slice()?;
                        call(array.py(), || options.builder().build_from_flat(cells, width))
                    })*
                }
            }
        }
    };
}

flat!(U8(u8), I64(i64), I8(i8), U16(u16), I16(i16), U32(u32), I32(i32), U64(u64));

/// How far to advance the boards of a batch.
#[derive(FromPyObject)]
pub enum Generations<'py> {
    All(u64),
    Each(PyReadonlyArray1<'py, u64>),
}

/// Advances the boards in place, and returns how many have live cells outside their open edges.
#[pyfunction]
pub fn step_boards(
    mut boards: Flat<'_>,
    width: usize,
    height: usize,
    generations: Generations<'_>,
    options: &Options,
) -> PyResult<usize> {
    boards.step(options, width, height, &generations)
}

/// Fills `frames`, and returns how many boards have live cells outside their open edges in any of them.
#[pyfunction]
pub fn record_boards(
    boards: &Bound<'_, PyAny>,
    width: usize,
    height: usize,
    every: u64,
    mut frames: Flat<'_>,
    options: &Options,
) -> PyResult<usize> {
    frames.record(options, boards, width, height, every)
}

/// As [`record_boards`], with a population in place of each board of each frame.
#[pyfunction]
pub fn record_populations(
    mut boards: Flat<'_>,
    width: usize,
    height: usize,
    every: u64,
    mut counts: PyReadwriteArray1<'_, u64>,
    options: &Options,
) -> PyResult<usize> {
    boards.count(options, width, height, every, counts.as_slice_mut()?)
}

/// The rows of a contiguous array of shape (n, 2).
pub fn cells<'a>(array: &'a PyReadonlyArray2<'_, i64>) -> PyResult<impl Iterator<Item = Cell> + Send + 'a> {
    Ok(array.as_slice()?.as_chunks().0.iter().map(|&[x, y]| (x, y)))
}
