//! `sparselife._native`: the library's calls, with Python's types in and out. The package around it is the API.

mod calls;

mod convert;
mod files;
mod streams;

mod options;

mod analyses;
mod arrays;
mod pictures;
mod reports;
mod search;
mod shapes;
mod universe;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        analyses::analyze_each,
        arrays::{record_boards, record_populations, step_boards},
        calls::after_fork,
        files::{OutputFile, format_of_path},
        options::{Options, has_grid},
        search::SoupCensus,
        universe::{Analysis, Universe, patterns},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
