//! An analysis and a census as dictionaries.

use std::ops::RangeInclusive;

use pyo3::{
    prelude::*,
    types::{IntoPyDict, PyDict},
};
use sparselife::{Analysis, Census};

/// Each apgcode with its count, the commonest first.
pub fn counts<'py>(py: Python<'py>, census: &Census) -> PyResult<Bound<'py, PyDict>> {
    census.iter().into_py_dict(py)
}

/// The fields of the package's `Analysis`.
pub fn fields<'py>(py: Python<'py>, analysis: &Analysis) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("kind", analysis.kind().to_string().replace(' ', "_"))?;
    fields.set_item("summary", analysis.to_string())?;
    fields.set_item("generations", analysis.generations())?;
    fields.set_item("period", analysis.period())?;
    fields.set_item("displacement", analysis.displacement())?;
    fields.set_item("speed", analysis.speed())?;
    fields.set_item("apgcode", analysis.apgcode())?;
    fields.set_item("name", analysis.name())?;
    fields.set_item("lifespan", analysis.lifespan())?;
    fields.set_item("final_population", analysis.final_population())?;
    fields.set_item("census", analysis.census().map(|census| counts(py, census)).transpose()?)?;
    fields.set_item("emits", analysis.emits().map(|census| counts(py, census)).transpose()?)?;
    fields.set_item("leaves", analysis.leaves().map(|census| counts(py, census)).transpose()?)?;
    fields.set_item("growth", analysis.growth())?;
    let fronts = analysis.fronts().iter().map(|front| (front.period(), front.displacement(), front.speed()));
    fields.set_item("fronts", fronts.collect::<Vec<_>>())?;
    fields.set_item("population_range", analysis.population_range().map(RangeInclusive::into_inner))?;
    fields.set_item("heat", analysis.heat())?;
    fields.set_item("volatility", analysis.volatility())?;
    let rules = analysis.rule_range().map(|(least, greatest)| (least.to_string(), greatest.to_string()));
    fields.set_item("rule_range", rules)?;
    fields.set_item("trend", analysis.trend().map(|trend| trend.to_string()))?;
    Ok(fields)
}
