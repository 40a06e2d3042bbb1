//! Running a range of soups on the queue, in batches, so that the census is always that of the first ones.

use std::{
    iter,
    ops::{ControlFlow, Range},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{ranges::SoupId, results::SoupCensus, tally::Tally, worker::Worker};
use crate::{
    analysis::Analyzer,
    base::{
        Budget, Error, ErrorKind, MemoryLimit, Result, Share, Threads,
        queue::{self, Job, Jobs},
    },
    engine::Core,
};

/// How long a batch should take. Handing it in then costs little, and a stop or a progress report is still prompt.
const BATCH_TIME: Duration = Duration::from_millis(8);

/// The least memory for a thread: its analyzer, and three times as much for shapes and for large soups.
const LEAST_BYTES_PER_THREAD: usize = 4 * Analyzer::BYTES;

/// The most memory in which a thread remembers shapes.
const MOST_REMEMBERED_BYTES: usize = 64 << 20;

/// Some soups in a row, of which those before `next` are in the tally.
struct Batch {
    numbers: Range<u64>,
    next: u64,
    tally: Tally,
}

impl Job for Batch {
    fn bytes(&self) -> usize {
        self.tally.bytes()
    }
}

/// Adds soups to `census`, and shows it to `observer` after each batch.
pub(super) fn run(
    census: &mut SoupCensus,
    prefix: &str,
    mut numbers: Range<u64>,
    budget: &Budget,
    mut observer: impl FnMut(&SoupCensus) -> ControlFlow<()> + Send,
) -> Result<()> {
    let (limit, census_limit) = (budget.memory, budget.memory.share(Share::CENSUS));
    let for_threads = limit.less(census_limit.0);
    if for_threads.0 < LEAST_BYTES_PER_THREAD {
        let least = MemoryLimit((LEAST_BYTES_PER_THREAD / 3 * 4).next_multiple_of(1 << 20));
        let message = format!("a search needs a memory limit of at least {least}, not {limit}");
        return Err(Error::new(ErrorKind::MemoryLimit, message));
    }

    let (size, most_batches) = (AtomicU64::new(1), numbers.size_hint().0);
    let batches = iter::from_fn(|| {
        let next = numbers.start;
        numbers.start = numbers.end.min(next.saturating_add(size.load(Relaxed)));
        (next < numbers.end).then(|| Batch { numbers: next..numbers.start, next, tally: Tally::default() })
    });
    let mut settings = SoupCensus::new(census.rule.clone(), census.symmetry);
    (settings.limit, settings.tally.records) = (census.limit, census.tally.records.clone());
    let thread = |share: &Budget, batches: Jobs<'_, Batch>| {
        let for_shapes = share.memory.share(Share::SHAPES).0.min(MOST_REMEMBERED_BYTES);
        let budget =
            Budget { threads: Threads::ONE, ..share.within(share.memory.less(Analyzer::BYTES + for_shapes)) };
        let empty = Core::from_cells(settings.rule.clone(), &budget, [])?;
        let mut worker = Worker::new(&settings, (&empty, &budget), for_shapes);
        // Each thread has its own copy of the prefix, so that threads do not contend for one reference count.
        let mut soup = SoupId { prefix: prefix.into(), number: 0 };
        batches(&mut |batch| {
            let (started, soups) = (Instant::now(), batch.numbers.end - batch.numbers.start);
            while batch.next < batch.numbers.end {
                soup.number = batch.next;
                worker.count(&soup, &mut batch.tally).map_err(|error| blaming(&soup, limit, error))?;
                batch.next += 1;
            }
            size.store(if started.elapsed() < BATCH_TIME { 2 * soups } else { soups.div_ceil(2) }, Relaxed);
            Ok(())
        });
        Ok(())
    };
    let prefix = Arc::from(prefix);
    let add = |batch: Batch, outcome: Result<()>| {
        census.ranges.add(&prefix, batch.numbers.start..batch.next);
        census.tally.add(batch.tally);
        outcome?;
        if census_limit.check(census.tally.bytes()).is_err() {
            let message = format!("the census has outgrown its quarter of the memory limit, {census_limit}");
            return Err(Error::new(ErrorKind::MemoryLimit, message));
        }
        match observer(census) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => {
                Err(Error::new(ErrorKind::Cancelled, "the observer stopped the search"))
            }
        }
    };
    queue::run(budget.within(for_threads), LEAST_BYTES_PER_THREAD, batches.take(most_batches), thread, add)
}

/// Makes a lack of memory name the soup and the whole `limit`, and not the share of it that ran out.
fn blaming(soup: &SoupId, limit: MemoryLimit, error: Error) -> Error {
    if error.kind() != ErrorKind::MemoryLimit {
        return error;
    }
    Error::new(error.kind(), format!("the soup {soup} does not fit in the memory limit of {limit}"))
}
