//! `sparselife._native`: the library's calls, with Python's types in and out. The package around it is the API.

mod calls;

mod convert;
mod streams;

mod options;

mod arrays;
mod pictures;
mod reports;
mod search;
mod universe;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        arrays::step_boards,
        calls::after_fork,
        options::Options,
        search::SoupCensus,
        universe::{Universe, format_of_extension, patterns},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
