//! Analyzing the universes of a Python iterator on all cores.
//!
//! The library works on other threads. The calling thread runs all the Python code: it feeds them from the iterator,
//! hands their verdicts on, and sees signals. It is in no [`call`](crate::calls::call) meanwhile, so the iterator and
//! the callback may use the package.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Duration,
};

use pyo3::{prelude::*, types::PyIterator};

use crate::{
    calls::{BETWEEN_SIGNAL_CHECKS, Stop, exception, exception_of, internal_error},
    options::Options,
    universe::{Analysis, Universe},
};

/// How many small universes may wait in the queue. That is enough to keep many cores busy during a [`PAUSE`].
const WAITING: usize = 256;

/// About how much the waiting universes may hold, since no memory limit counts them.
const WAITING_BYTES: usize = 8 << 20;

/// The longest that the calling thread sleeps while the queue is full.
const PAUSE: Duration = Duration::from_millis(2);

type Verdict = sparselife::Result<Analysis>;

/// Calls `receive` with list after list of the verdicts on `universes`, in their order.
#[pyfunction]
pub fn analyze_each(
    py: Python<'_>,
    universes: Bound<'_, PyIterator>,
    limit: Option<u64>,
    options: &Options,
    receive: Bound<'_, PyAny>,
) -> PyResult<()> {
    let ((inputs, queue), (outputs, verdicts)) = (mpsc::channel::<Universe>(), mpsc::channel());
    let (stop, waiting) = (Stop::default(), Arc::new(AtomicUsize::new(0)));
    let countdown = Arc::clone(&waiting);
    let queue = queue.into_iter().inspect(move |_| _ = countdown.fetch_sub(1, Relaxed));
    let (builder, stopped) = (stop.over(options.builder()), stop.clone());
    let work = thread::Builder::new().spawn(move || {
        builder.analyze_each(
            queue,
            limit,
            |input, _| Ok(input.cells().clone()),
            |input, analysis| {
                // The verdicts are dropped only when the work is being stopped.
                let _ = outputs.send(analysis.map(|analysis| input.verdict(analysis)));
                stopped.flow()
            },
        )
    })?;
    let fed = feed(universes, inputs, &waiting, Delivery { verdicts, receive, delivered: 0 });
    if fed.is_err() {
        stop.set();
    }
    let worked = py.detach(|| work.join());
    fed?;
    worked.map_err(|_| internal_error())?.map_err(exception)
}

/// Sends copies of the universes to `inputs`, and delivers verdicts until the work ends.
fn feed(
    universes: Bound<'_, PyIterator>,
    inputs: Sender<Universe>,
    waiting: &AtomicUsize,
    mut delivery: Delivery<'_>,
) -> PyResult<()> {
    let py = universes.py();
    for universe in universes {
        let input = universe?.cast::<Universe>()?.try_borrow()?.copy(py)?;
        let most = (WAITING_BYTES / input.cells().memory().max(1)).clamp(1, WAITING);
        waiting.fetch_add(1, Relaxed);
        // Work that has ended early has an error of its own.
        if inputs.send(input).is_err() || !delivery.run(Duration::ZERO)? {
            return Ok(());
        }
        while waiting.load(Relaxed) > most && delivery.run(PAUSE)? {}
    }
    drop(inputs);
    while delivery.run(BETWEEN_SIGNAL_CHECKS)? {}
    Ok(())
}

/// The way of the verdicts back to Python.
struct Delivery<'py> {
    verdicts: Receiver<Verdict>,
    receive: Bound<'py, PyAny>,
    delivered: usize,
}

impl Delivery<'_> {
    /// Hands on the verdicts that are in, or that come within `patience`, and says whether more may follow.
    fn run(&mut self, patience: Duration) -> PyResult<bool> {
        let (py, verdicts) = (self.receive.py(), &mut self.verdicts);
        py.check_signals()?;
        let first = match patience {
            Duration::ZERO => verdicts.recv_timeout(patience),
            _ => py.detach(move || verdicts.recv_timeout(patience)),
        };
        let first = match first {
            Ok(verdict) => verdict,
            Err(error) => return Ok(error == RecvTimeoutError::Timeout),
        };
        let mut batch = Vec::new();
        for verdict in std::iter::once(first).chain(self.verdicts.try_iter()) {
            let index = self.delivered + batch.len();
            batch.push(
                verdict.map_err(|error| exception_of(error.kind(), format!("pattern {index}: {error}")))?,
            );
        }
        self.delivered += batch.len();
        self.receive.call1((batch,))?;
        Ok(true)
    }
}
