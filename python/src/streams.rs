//! Python's files as the library's readers and writers.

use std::io;

use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};

use crate::calls::call_back;

/// Each piece takes the interpreter's lock once, so pieces are large.
const PIECE: usize = 1 << 20;

/// A function that gives or takes `bytes`, as a file's `read` or `write` does.
struct Callback(Py<PyAny>);

pub fn reader(read: Py<PyAny>) -> impl io::Read + Send {
    io::BufReader::with_capacity(PIECE, Callback(read))
}

pub fn writer(write: Py<PyAny>) -> impl io::Write + Send {
    io::BufWriter::with_capacity(PIECE, Callback(write))
}

impl io::Read for Callback {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        call_back(|py| {
            py.check_signals()?;
            let piece = self.0.bind(py).call1((buffer.len(),))?;
            let bytes = piece.cast::<PyBytes>()?.as_bytes();
            let too_long = || PyValueError::new_err("the file gave more bytes than were asked for");
            buffer.get_mut(..bytes.len()).ok_or_else(too_long)?.copy_from_slice(bytes);
            Ok(bytes.len())
        })
    }
}

impl io::Write for Callback {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        call_back(|py| {
            py.check_signals()?;
            // A raw file may take only a part, and says so. Other objects may return nothing.
            let taken = self.0.bind(py).call1((PyBytes::new(py, bytes),))?;
            Ok(taken.extract::<Option<usize>>()?.map_or(bytes.len(), |taken| taken.min(bytes.len())))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
