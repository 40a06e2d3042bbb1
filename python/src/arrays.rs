//! NumPy's arrays as the library's flat slices.

use numpy::{PyReadonlyArray2, PyReadwriteArray1};
use pyo3::prelude::*;
use sparselife::Cell;

use crate::{calls::call, options::Options};

/// Declares [`Flat`] for every type of integer. Booleans come as `u8`.
macro_rules! flat {
    ($($Variant:ident($integer:ty)),*) => {
        /// A contiguous array of cells that the package has made, so that no other code holds it.
        #[derive(FromPyObject)]
        pub enum Flat<'py> {
            $($Variant(PyReadwriteArray1<'py, $integer>)),*
        }

        impl Flat<'_> {
            fn step(&mut self, options: &Options, width: usize, height: usize, generations: u64) -> PyResult<usize> {
                match self {
                    $(Self::$Variant(array) => {
                        let (py, cells) = (array.py(), array.as_slice_mut()?);
                        call(py, || options.builder().step_boards(cells, width, height, generations))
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

/// Advances the boards in place, and returns how many have live cells outside their open edges.
#[pyfunction]
pub fn step_boards(
    mut boards: Flat<'_>,
    width: usize,
    height: usize,
    generations: u64,
    options: &Options,
) -> PyResult<usize> {
    boards.step(options, width, height, generations)
}

/// The rows of a contiguous array of shape (n, 2).
pub fn cells<'a>(array: &'a PyReadonlyArray2<'_, i64>) -> PyResult<impl Iterator<Item = Cell> + Send + 'a> {
    Ok(array.as_slice()?.as_chunks().0.iter().map(|&[x, y]| (x, y)))
}
