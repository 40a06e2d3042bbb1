//! Counts, rectangles and names between Python and the library.

use std::{ops, str::FromStr};

use pyo3::{exceptions::PyValueError, prelude::*, types::PyInt};
use sparselife::{Count, Error, Rect, Universe};

use crate::calls::exception;

/// The left, top, right and bottom of a rectangle, all included.
pub type Corners = (i64, i64, i64, i64);

/// As [`Corners`], but a side may be open.
pub type Ends = (Option<i64>, Option<i64>, Option<i64>, Option<i64>);

pub fn sliced(cells: &Universe, (left, top, right, bottom): Ends) -> sparselife::Result<Universe> {
    let bound = |end: Option<i64>| end.map_or(ops::Bound::Unbounded, ops::Bound::Included);
    cells.sliced((bound(left), bound(right)), (bound(top), bound(bottom)))
}

pub fn rect((left, top, right, bottom): Corners) -> Rect {
    Rect::new((left, top), (right, bottom))
}

pub fn corners(area: Rect) -> Corners {
    (area.left(), area.top(), area.right(), area.bottom())
}

pub fn parse<T: FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(exception)
}

pub fn count(number: &Bound<'_, PyInt>) -> PyResult<Count> {
    match number.extract::<u64>() {
        Ok(small) => Ok(small.into()),
        Err(_) if number.lt(0)? => Err(PyValueError::new_err("a number of generations cannot be negative")),
        Err(_) => parse(&number.str()?.to_cow()?),
    }
}

pub fn int<'py>(py: Python<'py>, count: &Count) -> PyResult<Bound<'py, PyAny>> {
    match count.to_u64() {
        Some(small) => Ok(small.into_pyobject(py)?.into_any()),
        None => py.get_type::<PyInt>().call1((count.to_string(),)),
    }
}
