//! The library's `Universe`, and its verdict on one.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    pybacked::PyBackedBytes,
    types::{PyDict, PyInt},
};
use sparselife::{Builder, Cell, CellSet, Combine, Format, Pattern, Result, SoupSymmetry};

use crate::{
    arrays::{self, Flat},
    calls::{self, call, exception},
    convert::{Corners, Ends, corners, count, int, parse, rect, sliced},
    options::{Options, Resources},
    pictures, reports,
    shapes::{self, Setting},
    streams,
};

/// The library's `Universe`.
#[pyclass(module = "sparselife._native")]
pub struct Universe {
    cells: sparselife::Universe,
    resources: Resources,
    /// Whether it was made in a forked child, and so uses no other thread.
    works_alone: bool,
}

impl Universe {
    /// Gives `cells` a new monitor. Clones share theirs behind a lock, and would make each other's threads wait.
    fn new(mut cells: sparselife::Universe, resources: Resources) -> Self {
        cells.set_monitor(calls::monitor);
        Self { cells, resources, works_alone: calls::is_forked() }
    }

    fn make(
        py: Python<'_>,
        options: &Options,
        work: impl FnOnce(Builder) -> Result<sparselife::Universe> + Send,
    ) -> PyResult<Self> {
        Ok(Self::new(call(py, || work(options.builder()))?, options.resources))
    }

    /// A universe of each of the `sets`, within a [`call`]. Ctrl-C ends the list early, and the call then raises.
    fn all_of<'a>(setting: &Setting, sets: impl IntoIterator<Item = &'a CellSet>) -> Result<Vec<Self>> {
        let wanted = sets.into_iter().take_while(|_| calls::check_in(|_| Ok(())).is_continue());
        wanted.map(|cells| Ok(Self::new(setting.with(cells)?, setting.resources))).collect()
    }

    pub fn cells(&self) -> &sparselife::Universe {
        &self.cells
    }

    /// Wraps an `analysis` of this universe with the rule and the generation that its objects need.
    pub fn verdict(&self, analysis: sparselife::Analysis) -> Analysis {
        let mut setting = Setting::of(&self.cells, self.resources);
        setting.generation = setting.generation.plus(&analysis.lifespan().unwrap_or(0).into());
        Analysis { analysis, setting }
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&sparselife::Universe) -> Result<T> + Send,
    ) -> PyResult<T> {
        call(py, || {
            if self.works_alone || !calls::is_forked() {
                return work(&self.cells);
            }
            let mut alone = self.cells.clone();
            alone.set_threads(1)?;
            work(&alone)
        })
    }

    fn change(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut sparselife::Universe) -> Result<()> + Send,
    ) -> PyResult<()> {
        call(py, || {
            if !self.works_alone && calls::is_forked() {
                self.cells.set_threads(1)?;
                self.works_alone = true;
            }
            work(&mut self.cells)
        })
    }

    fn derive(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&sparselife::Universe) -> Result<sparselife::Universe> + Send,
    ) -> PyResult<Self> {
        Ok(Self::new(self.ask(py, work)?, self.resources))
    }
}

#[pymethods]
impl Universe {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, text: PyBackedBytes, options: &Options) -> PyResult<Self> {
        Self::make(py, options, |builder| builder.read(&text[..]))
    }

    #[staticmethod]
    fn read(py: Python<'_>, read: Py<PyAny>, options: &Options) -> PyResult<Self> {
        Self::make(py, options, |builder| builder.read(streams::reader(read)))
    }

    /// Reads the state of a pickle, which is the library's serde form as JSON.
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        let cells = call(py, || Ok(serde_json::from_str(text)))?;
        Ok(Self::new(cells.map_err(|error| PyValueError::new_err(error.to_string()))?, Resources::default()))
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        call(py, || Ok(serde_json::to_string(&self.cells)))?
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }

    /// A built-in pattern is read as a file without a position, so that a bounded grid centres it.
    #[staticmethod]
    fn named(py: Python<'_>, name: &str, options: &Options) -> PyResult<Self> {
        Self::make(py, options, |builder| builder.read(Pattern::named(name)?.cells().to_rle().as_bytes()))
    }

    #[staticmethod]
    fn from_flat(cells: Flat<'_>, width: usize, options: &Options) -> PyResult<Self> {
        Ok(Self::new(cells.to_universe(options, width)?, options.resources))
    }

    #[staticmethod]
    fn from_cells(py: Python<'_>, cells: PyReadonlyArray2<'_, i64>, options: &Options) -> PyResult<Self> {
        let cells = arrays::cells(&cells)?;
        Self::make(py, options, |builder| builder.build_from(cells))
    }

    #[staticmethod]
    fn from_sparse(
        py: Python<'_>,
        cells: PyReadonlyArray2<'_, i64>,
        width: usize,
        height: usize,
        options: &Options,
    ) -> PyResult<Self> {
        let cells = arrays::cells(&cells)?;
        let mut board = Self::make(py, options, |builder| builder.build_board(width, height))?;
        if board.background_is_alive() {
            let message =
                "under a rule with B0 and S8 it is the dead cells that are stored: give a dense array";
            return Err(PyValueError::new_err(message));
        }
        let (left, top, ..) = board.grid().unwrap_or_default();
        board.change(py, |board| board.paste(&cells.map(|(x, y)| (left + x, top + y)).collect()))?;
        Ok(board)
    }

    #[staticmethod]
    fn random(
        py: Python<'_>,
        width: u64,
        height: u64,
        density: f64,
        seed: u64,
        options: &Options,
    ) -> PyResult<Self> {
        Self::make(py, options, |builder| builder.soup(width, height, density, seed))
    }

    #[staticmethod]
    fn soup(py: Python<'_>, id: &str, symmetry: &str, options: &Options) -> PyResult<Self> {
        Self::make(py, options, |builder| {
            let cells = symmetry.parse::<SoupSymmetry>()?.soup_in(builder.clone().build()?.rule(), id);
            builder.build_from(cells)
        })
    }

    pub fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.derive(py, |cells| Ok(cells.clone()))
    }

    fn advance(&mut self, py: Python<'_>, generations: &Bound<'_, PyInt>) -> PyResult<()> {
        let generations = count(generations)?;
        self.change(py, |cells| cells.advance_to(&cells.generation().plus(&generations)))
    }

    /// Tells `report` now and then which generation has been reached.
    fn advance_to(
        &mut self,
        py: Python<'_>,
        generation: &Bound<'_, PyInt>,
        report: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let generation = count(generation)?;
        let Some(report) = report else { return self.change(py, |cells| cells.advance_to(&generation)) };
        self.cells.set_monitor(move |progress| {
            calls::check_in(|py| report.call1(py, (int(py, &progress.generation())?,)).map(drop))
        });
        let outcome = self.change(py, |cells| cells.advance_to(&generation));
        self.cells.set_monitor(calls::monitor);
        outcome
    }

    fn plan_until(&mut self, generation: &Bound<'_, PyInt>) -> PyResult<()> {
        count(generation).map(|generation| self.cells.plan_until(&generation))
    }

    fn envelope(&self, py: Python<'_>, generations: u64) -> PyResult<Self> {
        self.derive(py, |cells| cells.envelope(generations))
    }

    fn generation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &self.cells.generation())
    }

    fn set_generation(&mut self, generation: &Bound<'_, PyInt>) -> PyResult<()> {
        self.cells.set_generation(&count(generation)?).map_err(exception)
    }

    fn population<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        int(py, &call(py, || Ok(self.cells.population()))?)
    }

    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Corners>> {
        Ok(call(py, || self.cells.bounds())?.map(corners))
    }

    fn rule(&self) -> String {
        self.cells.rule().to_string()
    }

    fn set_rule(&mut self, py: Python<'_>, rule: &str) -> PyResult<()> {
        self.change(py, |cells| cells.set_rule(rule.parse()?))
    }

    fn grid(&self) -> Option<Corners> {
        self.cells.rule().area().map(corners)
    }

    fn background_is_alive(&self) -> bool {
        self.cells.background_is_alive()
    }

    fn notes(&self) -> (Option<&str>, Option<&str>, Vec<String>) {
        (self.cells.name(), self.cells.author(), self.cells.comments().into())
    }

    fn set_name(&mut self, name: &str) {
        self.cells.set_name(name);
    }

    fn set_author(&mut self, author: &str) {
        self.cells.set_author(author);
    }

    fn set_comments(&mut self, comments: Vec<String>) {
        self.cells.set_comments(comments);
    }

    fn warnings(&self) -> Vec<String> {
        self.cells.warnings().into()
    }

    fn get(&self, cell: Cell) -> bool {
        self.cells.get(cell)
    }

    fn set(&mut self, py: Python<'_>, cell: Cell, alive: bool) -> PyResult<()> {
        self.change(py, |cells| cells.set(cell, alive))
    }

    /// Replaces the cells between `ends` by those that `part` has there, or on an error changes nothing.
    fn replace(&mut self, py: Python<'_>, ends: Ends, part: &Self) -> PyResult<()> {
        self.change(py, |cells| {
            let (part, mut rest) = (&part.cells, cells.combined(&sliced(cells, ends)?, Combine::Minus)?);
            if part.rule() == rest.rule() && part.background_is_alive() == rest.background_is_alive() {
                rest = rest.combined(part, Combine::Or)?;
            } else {
                rest.paste(&part.to_cell_set()?)?;
            }
            *cells = rest;
            Ok(())
        })
    }

    fn translated(&self, py: Python<'_>, dx: i64, dy: i64) -> PyResult<Self> {
        self.derive(py, |cells| cells.translated(dx, dy))
    }

    fn transformed(&self, py: Python<'_>, symmetry: &str) -> PyResult<Self> {
        self.derive(py, |cells| cells.transformed(symmetry.parse()?))
    }

    fn reoriented(&self, py: Python<'_>, symmetry: &str) -> PyResult<Self> {
        self.derive(py, |cells| cells.reoriented(symmetry.parse()?))
    }

    fn sliced(&self, py: Python<'_>, ends: Ends) -> PyResult<Self> {
        self.derive(py, |cells| sliced(cells, ends))
    }

    fn normalized(&self, py: Python<'_>) -> PyResult<Self> {
        self.derive(py, |cells| shapes::normalized(cells, self.resources))
    }

    fn canonical(&self, py: Python<'_>) -> PyResult<Self> {
        self.derive(py, |cells| shapes::canonical(cells, self.resources))
    }

    fn components(&self, py: Python<'_>, distance: u64) -> PyResult<Vec<Self>> {
        self.ask(py, |cells| {
            let (setting, parts) =
                (Setting::of(cells, self.resources), cells.to_cell_set()?.components(distance));
            Self::all_of(&setting, &parts)
        })
    }

    fn has_object(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        call(py, || Ok(self.cells.has_object(&other.cells.to_cell_set()?)))
    }

    fn to_rle(&self, py: Python<'_>) -> PyResult<String> {
        call(py, || Ok(self.cells.to_cell_set()?.to_rle()))
    }

    fn combined(&self, py: Python<'_>, other: &Self, how: &str) -> PyResult<Self> {
        self.derive(py, |cells| cells.combined(&other.cells, how.parse()?))
    }

    fn same_cells(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.ask(py, |cells| cells.same_cells(&other.cells))
    }

    fn find(&self, py: Python<'_>, needle: &Self) -> PyResult<Vec<(Corners, &'static str, u64)>> {
        let needle: CellSet = needle.ask(py, |needle| needle.to_cell_set())?;
        let matches = self.ask(py, |cells| cells.find(&needle))?;
        Ok(matches
            .iter()
            .map(|found| (corners(found.bounds()), found.symmetry().name(), found.phase()))
            .collect())
    }

    fn count<'py>(&self, py: Python<'py>, needle: &Self) -> PyResult<Bound<'py, PyAny>> {
        let needle: CellSet = needle.ask(py, |needle| needle.to_cell_set())?;
        int(py, &self.ask(py, |cells| cells.count_matches(&needle))?)
    }

    fn analyze(&self, py: Python<'_>, limit: Option<u64>) -> PyResult<Analysis> {
        let analysis =
            self.ask(py, |cells| limit.map_or_else(|| cells.analyze(), |limit| cells.analyze_within(limit)))?;
        Ok(self.verdict(analysis))
    }

    fn densities<'py>(
        &self,
        py: Python<'py>,
        area: Corners,
        zoom: u32,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(self.ask(py, |cells| cells.to_densities(rect(area), zoom))?.into_pyarray(py))
    }

    fn to_flat<'py>(&self, py: Python<'py>, area: Corners) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(call(py, || self.cells.to_flat(rect(area)))?.into_pyarray(py))
    }

    /// The x and the y of each live cell in turn.
    fn coordinates<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let pairs: Vec<[i64; 2]> =
            call(py, || Ok(self.cells.to_vec()?.into_iter().map(Into::into).collect()))?;
        Ok(pairs.into_flattened().into_pyarray(py))
    }

    fn set_original(&mut self, path: PathBuf) {
        self.cells.set_original(path);
    }

    fn check_save(&self, py: Python<'_>, path: PathBuf, format: &str) -> PyResult<()> {
        let format = parse(format)?;
        call(py, || self.cells.check_save(path, format))
    }

    /// Writes a pattern file, and returns what its format could not keep, and any other warnings.
    fn write(&self, py: Python<'_>, write: Py<PyAny>, format: &str) -> PyResult<(Vec<String>, Vec<String>)> {
        let format: Format = parse(format)?;
        call(py, || {
            self.cells.write(streams::writer(write), format)?;
            Ok((self.cells.losses(format), self.cells.write_warnings(format)))
        })
    }

    /// Writes a PNG or a GIF, and returns the warnings.
    fn draw(
        &self,
        py: Python<'_>,
        write: Py<PyAny>,
        history: Option<&Self>,
        choices: &Bound<'_, PyDict>,
    ) -> PyResult<Vec<String>> {
        let ((mut picture, is_animated), file) = (pictures::picture(choices)?, streams::writer(write));
        if let Some(history) = history {
            picture = picture.history(history.copy(py)?.cells);
        }
        let drawing = self.ask(py, |cells| {
            if is_animated { picture.write_gif(cells, file) } else { picture.write_png(cells, file) }
        })?;
        Ok(drawing.warnings().into())
    }

    fn display(&self, py: Python<'_>) -> PyResult<String> {
        call(py, || Ok(self.cells.to_string()))
    }
}

/// The library's `Analysis`.
#[pyclass(frozen, module = "sparselife._native")]
pub struct Analysis {
    analysis: sparselife::Analysis,
    /// The setting of the analyzed universe, at the generation where it has settled.
    setting: Setting,
}

/// The apgcode, the name, the period, the displacement and the cells.
type Object = (String, Option<&'static str>, u64, (i64, i64), Universe);

#[pymethods]
impl Analysis {
    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        reports::fields(py, &self.analysis)
    }

    fn rotor(&self, py: Python<'_>) -> PyResult<Option<Universe>> {
        call(py, || Ok(Universe::all_of(&self.setting, &self.analysis.rotor())?.pop()))
    }

    fn stator(&self, py: Python<'_>) -> PyResult<Option<Universe>> {
        call(py, || Ok(Universe::all_of(&self.setting, &self.analysis.stator())?.pop()))
    }

    fn objects(&self, py: Python<'_>) -> PyResult<Option<Vec<Object>>> {
        call(py, || {
            let Some(objects) = self.analysis.objects() else { return Ok(None) };
            let universes = Universe::all_of(&self.setting, objects.iter().map(sparselife::Object::cells))?;
            let facts = objects.iter().zip(universes).map(|(object, cells)| {
                (object.apgcode().into(), object.name(), object.period(), object.displacement(), cells)
            });
            Ok(Some(facts.collect()))
        })
    }
}

/// The name and the description of each built-in pattern.
#[pyfunction]
pub fn patterns() -> Vec<(&'static str, &'static str)> {
    Pattern::all().iter().map(|pattern| (pattern.name(), pattern.description())).collect()
}
