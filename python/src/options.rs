//! The library's `Builder`, from Python's keyword arguments.

use pyo3::prelude::*;
use sparselife::Builder;

use crate::{calls, convert::parse};

/// The choices that a universe is made with.
#[pyclass(frozen, module = "sparselife._native")]
pub struct Options(Builder);

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (*, rule=None, edges=None, format=None, engine=None, threads=None, memory_limit=None))]
    fn new(
        rule: Option<&str>,
        edges: Option<&str>,
        format: Option<&str>,
        engine: Option<&str>,
        threads: Option<usize>,
        memory_limit: Option<usize>,
    ) -> PyResult<Self> {
        let mut builder = sparselife::Universe::builder().monitor(calls::monitor);
        if let Some(rule) = rule {
            builder = builder.rule(parse(rule)?);
        }
        if let Some(edges) = edges {
            builder = builder.edges(parse(edges)?);
        }
        if let Some(format) = format {
            builder = builder.format(parse(format)?);
        }
        if let Some(engine) = engine {
            builder = builder.engine(parse(engine)?);
        }
        if let Some(bytes) = memory_limit {
            builder = builder.memory_limit(bytes);
        }
        Ok(Self(builder.threads(if calls::is_forked() { 1 } else { threads.unwrap_or(0) })))
    }
}

impl Options {
    pub fn builder(&self) -> Builder {
        self.0.clone()
    }
}
