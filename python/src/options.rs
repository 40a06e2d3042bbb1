//! The library's `Builder`, from Python's keyword arguments.

use pyo3::prelude::*;
use sparselife::{Builder, Engine, Rule};

use crate::{calls, convert::parse};

/// The choices that a universe is made with.
#[pyclass(frozen, module = "sparselife._native")]
pub struct Options {
    builder: Builder,
    pub resources: Resources,
}

/// The choices that change no result, which a universe hands on to those that are made from its cells.
#[derive(Clone, Copy, Default)]
pub struct Resources {
    engine: Option<Engine>,
    threads: Option<usize>,
    memory_limit: Option<usize>,
}

impl Resources {
    pub fn builder(self) -> Builder {
        sparselife::Universe::builder()
            .monitor(calls::monitor)
            .engine(self.engine.unwrap_or(Engine::Auto))
            .memory_limit(self.memory_limit())
            .threads(if calls::is_forked() { 1 } else { self.threads.unwrap_or(0) })
    }

    fn memory_limit(self) -> usize {
        self.memory_limit.unwrap_or_else(Builder::default_memory_limit)
    }
}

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
        let resources = Resources { engine: engine.map(parse).transpose()?, threads, memory_limit };
        let mut builder = resources.builder();
        if let Some(rule) = rule {
            builder = builder.rule(parse(rule)?);
        }
        if let Some(edges) = edges {
            builder = builder.edges(parse(edges)?);
        }
        if let Some(format) = format {
            builder = builder.format(parse(format)?);
        }
        Ok(Self { builder, resources })
    }

    fn memory_limit(&self) -> usize {
        self.resources.memory_limit()
    }
}

impl Options {
    pub fn builder(&self) -> Builder {
        self.builder.clone()
    }
}

/// Whether a rule names a bounded grid.
#[pyfunction]
pub fn has_grid(rule: &str) -> PyResult<bool> {
    Ok(parse::<Rule>(rule)?.area().is_some())
}
