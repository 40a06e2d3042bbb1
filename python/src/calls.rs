//! Calling the library with Python's manners: without the interpreter's lock, open to Ctrl-C, and with its
//! errors as exceptions.

use std::{
    cell::{Cell, RefCell},
    io,
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use pyo3::{
    exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};
use sparselife::{Error, ErrorKind, Progress};

/// Looking for signals takes the interpreter's lock, which a busy Python thread gives up only after 5 ms.
pub const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(100);

thread_local! {
    /// When signals were last looked for, while this thread is in a call of the library.
    static LAST_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The exception for which the present call is being stopped.
    static EXCEPTION: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Runs `work` without the interpreter's lock.
pub fn call<T: Send>(py: Python<'_>, work: impl FnOnce() -> sparselife::Result<T> + Send) -> PyResult<T> {
    // The interrupted call holds its monitor's lock, which a second call could wait for for ever.
    if LAST_CHECK.get().is_some() {
        return Err(PyRuntimeError::new_err("sparselife was called again from within one of its own calls"));
    }
    LAST_CHECK.set(Some(Instant::now()));
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    LAST_CHECK.set(None);
    match (EXCEPTION.take(), outcome) {
        (Some(exception), _) => Err(exception),
        (None, Ok(result)) => result.map_err(exception),
        (None, Err(_)) => {
            Err(PyRuntimeError::new_err("sparselife failed with an internal error, which is a bug"))
        }
    }
}

/// The monitor of every universe. It runs Python's signal handlers, and stops the work if one raises.
pub fn monitor(_: &Progress<'_>) -> ControlFlow<()> {
    check_signals()
}

pub fn check_signals() -> ControlFlow<()> {
    if LAST_CHECK.get().is_some_and(|last| last.elapsed() >= BETWEEN_SIGNAL_CHECKS) {
        LAST_CHECK.set(Some(Instant::now()));
        // An exception is kept for `call`, and shows below.
        let _ = call_back(|py| py.check_signals());
    }
    if EXCEPTION.with_borrow(Option::is_some) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// Runs Python code from within a [`call`], which then raises any exception of that code.
pub fn call_back<T>(work: impl FnOnce(Python<'_>) -> PyResult<T>) -> io::Result<T> {
    let stopped = || io::Error::other("stopped by a Python exception");
    if EXCEPTION.with_borrow(Option::is_some) {
        return Err(stopped());
    }
    Python::attach(work).map_err(|exception| {
        EXCEPTION.set(Some(exception));
        stopped()
    })
}

pub fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::MemoryLimit => PyMemoryError::new_err(error.to_string()),
        ErrorKind::Io => PyOSError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

static FORKED: AtomicBool = AtomicBool::new(false);

/// Notes that this process is the child of a fork.
#[pyfunction]
pub fn after_fork() {
    FORKED.store(true, Relaxed);
}

/// A forked child has its parent's thread pools but none of their threads, so it must work alone.
pub fn is_forked() -> bool {
    FORKED.load(Relaxed)
}
