//! Searches of soups.

use std::{
    collections::BTreeMap,
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use pyo3::{prelude::*, types::PyDict};

use crate::{
    calls::{BETWEEN_SIGNAL_CHECKS, Stop, call, check_in},
    convert::parse,
    options::Options,
    reports::counts,
};

/// The library's `SoupCensus`.
#[pyclass(module = "sparselife._native")]
pub struct SoupCensus(sparselife::SoupCensus);

#[pymethods]
impl SoupCensus {
    #[new]
    fn new(rule: &str, symmetry: &str, limit: Option<u64>) -> PyResult<Self> {
        let (rule, symmetry) = (parse(rule)?, parse(symmetry)?);
        Ok(Self(match limit {
            Some(generations) => sparselife::SoupCensus::with_limit(rule, symmetry, generations),
            None => sparselife::SoupCensus::new(rule, symmetry),
        }))
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        parse(text).map(Self)
    }

    fn to_json(&self) -> String {
        self.0.to_string()
    }

    /// Only the main thread sees signals, and within a search it may wait long for another. So it only watches,
    /// and tells `report` how many soups the census has.
    fn search(
        &mut self,
        py: Python<'_>,
        prefix: &str,
        first: u64,
        end: u64,
        options: &Options,
        report: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let (stop, soups) = (Stop::default(), AtomicU64::new(0));
        let builder = stop.over(options.builder());
        let observer = |census: &sparselife::SoupCensus| {
            soups.store(census.soups(), Relaxed);
            stop.flow()
        };
        let tell = |py: Python<'_>| {
            report.iter().try_for_each(|report| report.call1(py, (soups.load(Relaxed),)).map(drop))
        };
        call(py, || {
            thread::scope(|scope| {
                let (working, finished) = mpsc::channel::<()>();
                let search = thread::Builder::new().spawn_scoped(scope, || {
                    let _working = working;
                    self.0.search_with(prefix, first..end, builder, observer)
                })?;
                while finished.recv_timeout(BETWEEN_SIGNAL_CHECKS) == Err(mpsc::RecvTimeoutError::Timeout) {
                    if check_in(tell).is_break() {
                        stop.set();
                    }
                }
                search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn soups(&self) -> u64 {
        self.0.soups()
    }

    fn ranges(&self) -> Vec<(&str, u64, u64)> {
        self.0.ranges().map(|(prefix, numbers)| (prefix, numbers.start, numbers.end)).collect()
    }

    fn census<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        counts(py, &self.0.census())
    }

    fn names(&self) -> BTreeMap<String, &'static str> {
        let census = self.0.census();
        census.iter().filter_map(|(apgcode, _)| Some((apgcode.into(), census.name(apgcode)?))).collect()
    }

    fn samples(&self, apgcode: &str) -> Vec<String> {
        self.0.samples(apgcode).collect()
    }

    fn unsettled(&self) -> Vec<String> {
        self.0.unsettled().map(|(id, _)| id).collect()
    }

    fn longest_lived(&self) -> Vec<(String, u64)> {
        self.0.longest_lived().collect()
    }

    fn merge(&mut self, py: Python<'_>, other: &Self) -> PyResult<()> {
        call(py, || self.0.merge(other.0.clone()))
    }
}
