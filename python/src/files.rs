//! Saving to a path, by the library's one way to save.

use std::{
    error::Error as _,
    io::{self, Write},
    path::{Path, PathBuf},
};

use pyo3::{
    exceptions::{PyOSError, PyValueError},
    prelude::*,
};
use sparselife::{Error, Format};

use crate::calls::exception;

/// The library's `OutputFile`. It is written from within other calls, so it makes no [`call`](crate::calls::call).
#[pyclass(module = "sparselife._native")]
pub struct OutputFile {
    path: PathBuf,
    /// There is none once it is committed or discarded.
    file: Option<sparselife::OutputFile>,
}

#[pymethods]
impl OutputFile {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        match py.detach(|| sparselife::OutputFile::create(&path)) {
            Ok(file) => Ok(Self { path, file: Some(file) }),
            Err(error) => Err(os_error(py, error, &path)),
        }
    }

    fn write(&mut self, py: Python<'_>, bytes: &[u8]) -> PyResult<usize> {
        let file = self.file.as_mut().ok_or_else(closed)?;
        py.detach(|| file.write_all(bytes)).map_err(|error| os_error(py, error.into(), &self.path))?;
        Ok(bytes.len())
    }

    fn commit(&mut self, py: Python<'_>) -> PyResult<()> {
        let file = self.file.take().ok_or_else(closed)?;
        py.detach(|| file.commit()).map_err(|error| os_error(py, error, &self.path))
    }

    fn discard(&mut self, py: Python<'_>) {
        py.detach(|| self.file = None);
    }
}

fn closed() -> PyErr {
    PyValueError::new_err("the file is closed")
}

/// The exception that Python's own `open` would raise, with its class, `errno` and `filename`.
fn os_error(py: Python<'_>, error: Error, path: &Path) -> PyErr {
    let Some(cause) = error.source().and_then(|cause| cause.downcast_ref::<io::Error>()) else {
        return exception(error);
    };
    // The numbers of Windows are not those of `errno`.
    let Some(number) = cause.raw_os_error().filter(|_| cfg!(unix)) else {
        return io::Error::new(cause.kind(), format!("{}: {cause}", path.display())).into();
    };
    match py.import("os").and_then(|os| os.call_method1("strerror", (number,))) {
        Ok(words) => PyOSError::new_err((number, words.unbind(), path.as_os_str().to_owned())),
        Err(failure) => failure,
    }
}

/// The format that a file's extension names. Without an extension it is RLE.
#[pyfunction]
pub fn format_of_path(path: PathBuf) -> PyResult<String> {
    match Format::from_path(path) {
        Ok(format) => Ok(format.unwrap_or(Format::Rle).to_string()),
        Err(error) => Err(PyValueError::new_err(format!("{error}, or give format="))),
    }
}
