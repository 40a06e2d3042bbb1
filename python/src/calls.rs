//! Calling the library from Python: the interpreter's lock is released, Ctrl-C stops the work, and errors become
//! exceptions.

use std::{
    cell::{Cell, RefCell},
    io,
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use pyo3::{
    exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};
use sparselife::{Builder, Error, ErrorKind, Progress};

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
    // A signal handler or a callback runs while the monitor is locked, so a call from there could deadlock.
    if LAST_CHECK.get().is_some() {
        return Err(PyRuntimeError::new_err("sparselife was called again from within one of its own calls"));
    }
    LAST_CHECK.set(Some(Instant::now()));
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    LAST_CHECK.set(None);
    match (EXCEPTION.take(), outcome) {
        (Some(exception), _) => Err(exception),
        (None, Ok(result)) => result.map_err(exception),
        (None, Err(_)) => Err(internal_error()),
    }
}

/// What a panic becomes.
pub fn internal_error() -> PyErr {
    PyRuntimeError::new_err("sparselife failed with an internal error, which is a bug")
}

/// The monitor of every universe. It runs Python's signal handlers, and stops the work if one raises.
pub fn monitor(_: &Progress<'_>) -> ControlFlow<()> {
    check_in(|_| Ok(()))
}

/// Now and then, and only on the thread that made the [`call`], runs Python's signal handlers and `report`.
pub fn check_in(report: impl FnOnce(Python<'_>) -> PyResult<()>) -> ControlFlow<()> {
    if LAST_CHECK.get().is_some_and(|last| last.elapsed() >= BETWEEN_SIGNAL_CHECKS) {
        // An exception is stored in `EXCEPTION`: it stops the work below, and `call` raises it.
        let _ = call_back(|py| py.check_signals().and_then(|()| report(py)));
        LAST_CHECK.set(Some(Instant::now()));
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
    exception_of(error.kind(), error.to_string())
}

pub fn exception_of(kind: ErrorKind, message: String) -> PyErr {
    match kind {
        ErrorKind::MemoryLimit => PyMemoryError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// A flag by which the calling thread stops the work that it has given to other threads.
#[derive(Clone, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn set(&self) {
        self.0.store(true, Relaxed);
    }

    pub fn flow(&self) -> ControlFlow<()> {
        if self.0.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// `builder`, with this flag for its monitor.
    pub fn over(&self, builder: Builder) -> Builder {
        let stop = self.clone();
        builder.monitor(move |_| stop.flow())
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
