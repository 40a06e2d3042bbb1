//! Sharing a range of soups among threads, so that the census is always that of the first ones.
//!
//! Each thread takes the next batch of numbers and hands in its tally. A tally joins the census once all earlier
//! soups have. Until then it waits, joined to those next to it, so no more wait than there are threads.

use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{ranges::SoupId, results::SoupCensus, tally::Tally, worker::Worker};
use crate::{
    analysis::Settler,
    budget::MemoryLimit,
    error::{Error, ErrorKind, Result},
    threads::Threads,
    universe::Builder,
};

/// How long a batch should take: long beside handing it in, and short beside a person's patience.
const BATCH_TIME: Duration = Duration::from_millis(8);

/// The least memory for a thread: its quarter for settling soups must hold a [`Settler`].
const LEAST_BYTES_PER_THREAD: usize = 4 * Settler::BYTES;

pub(super) type Observer<'a> = &'a mut (dyn FnMut(&SoupCensus) -> ControlFlow<()> + Send);

struct State<'a> {
    census: &'a mut SoupCensus,
    observer: Observer<'a>,
    /// The first soup that is not in the census, and those that no thread has taken.
    counted: u64,
    untaken: Range<u64>,
    /// The tallies that wait for earlier soups, by their first number, each with the number after its last.
    waiting: BTreeMap<u64, (u64, Tally)>,
    /// The first error. Those that follow it are only the other threads being stopped.
    error: Option<Error>,
}

struct Batches<'a> {
    prefix: &'a Arc<str>,
    /// Makes the universes of one thread.
    builder: Builder,
    /// What each thread may remember from soup to soup, and what the census may take.
    remembered_bytes: usize,
    census_limit: MemoryLimit,
    /// The memory limit of the whole search.
    limit: MemoryLimit,
    stopped: Arc<AtomicBool>,
    state: Mutex<State<'a>>,
}

/// Adds soups to `census` on up to `threads` threads, and takes those that were added off the start of `numbers`.
pub(super) fn run(
    census: &mut SoupCensus,
    prefix: &Arc<str>,
    numbers: &mut Range<u64>,
    (builder, threads): (&Builder, Threads),
    observer: Observer<'_>,
) -> Result<()> {
    // A quarter of the memory is for the census. A thread settles soups in a quarter of its share of the rest.
    let limit = builder.limits().1;
    let census_limit = MemoryLimit(limit.0 / 4);
    let for_threads = limit.0 - census_limit.0;
    let soups = usize::try_from(numbers.end - numbers.start).unwrap_or(usize::MAX);
    let count = threads.available(soups.min(for_threads / LEAST_BYTES_PER_THREAD));
    let (share, stopped) = (for_threads / count, Arc::new(AtomicBool::new(false)));
    if share < LEAST_BYTES_PER_THREAD {
        let least = MemoryLimit((LEAST_BYTES_PER_THREAD / 3 * 4).next_multiple_of(1 << 20));
        let message = format!("a search needs a memory limit of at least {least}, not {limit}");
        return Err(Error::new(ErrorKind::MemoryLimit, message));
    }

    let (counted, untaken, flag) = (numbers.start, numbers.clone(), Arc::clone(&stopped));
    let batches = Batches {
        prefix,
        builder: builder
            .clone()
            .threads(1)
            .memory_limit(share - share / 4)
            .also_stopped_by(move || flag.load(Relaxed)),
        remembered_bytes: (share / 4).saturating_sub(Settler::BYTES),
        census_limit,
        limit,
        stopped,
        state: Mutex::new(State {
            census,
            observer,
            counted,
            untaken,
            waiting: BTreeMap::new(),
            error: None,
        }),
    };
    threads.run(count, || batches.take_part(), |_| batches.take_part());
    let mut state = batches.state();
    numbers.start = state.counted;
    state.error.take().map_or(Ok(()), Err)
}

impl<'a> Batches<'a> {
    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take_part(&self) {
        if let Err(error) = self.work() {
            self.state().error.get_or_insert(error);
            self.stopped.store(true, Relaxed);
        }
    }

    fn work(&self) -> Result<()> {
        let host = self.builder.clone().build()?;
        let settler = Settler::suits(host.rule()).then(|| Settler::new(&host, self.remembered_bytes));
        let mut worker = Worker::new(self.state().census, &self.builder, settler);
        // Its own copy of the prefix keeps this thread off the reference count of the others.
        let mut soup = SoupId { prefix: Arc::from(&**self.prefix), number: 0 };
        let mut size = 1;
        while let Some(numbers) = self.take(size) {
            let (started, mut tally, mut outcome) = (Instant::now(), Tally::default(), Ok(()));
            soup.number = numbers.start;
            while soup.number < numbers.end && outcome.is_ok() {
                outcome = worker.count(&soup, &mut tally).map(|()| soup.number += 1);
            }
            let handed_in = self.hand_in(numbers.start..soup.number, tally);
            outcome.map_err(|error| self.blaming(&soup, error)).and(handed_in)?;
            size = if started.elapsed() < BATCH_TIME { 2 * size } else { size.div_ceil(2) };
        }
        Ok(())
    }

    /// Makes a lack of memory name the soup and the whole limit, and not the share of it that ran out.
    fn blaming(&self, soup: &SoupId, error: Error) -> Error {
        if error.kind() != ErrorKind::MemoryLimit {
            return error;
        }
        Error::new(
            error.kind(),
            format!("the soup {soup} does not fit in the memory limit of {}", self.limit),
        )
    }

    fn take(&self, size: u64) -> Option<Range<u64>> {
        let untaken = &mut self.state().untaken;
        let batch = untaken.start..untaken.end.min(untaken.start.saturating_add(size));
        untaken.start = batch.end;
        (!batch.is_empty() && !self.stopped.load(Relaxed)).then_some(batch)
    }

    fn hand_in(&self, numbers: Range<u64>, mut tally: Tally) -> Result<()> {
        let state = &mut *self.state();
        let mut end = numbers.end;
        if let Some((later_end, mut later)) = state.waiting.remove(&end) {
            later.add(tally);
            (end, tally) = (later_end, later);
        }
        if numbers.start == state.counted {
            state.census.ranges.add(self.prefix, numbers.start..end);
            state.census.tally.add(tally);
            state.counted = end;
        } else if let Some((earlier_end, earlier)) =
            state.waiting.values_mut().find(|(end, _)| *end == numbers.start)
        {
            earlier.add(tally);
            *earlier_end = end;
        } else {
            state.waiting.insert(numbers.start, (end, tally));
        }
        let waiting: usize = state.waiting.values().map(|(_, tally)| tally.bytes()).sum();
        if self.census_limit.check(state.census.tally.bytes() + waiting).is_err() {
            let message =
                format!("the census has outgrown its quarter of the memory limit, {}", self.census_limit);
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        if !self.stopped.load(Relaxed) && (state.observer)(state.census).is_break() {
            self.stopped.store(true, Relaxed);
            return Err(Error::new(ErrorKind::Cancelled, "the observer stopped the search"));
        }
        Ok(())
    }
}
