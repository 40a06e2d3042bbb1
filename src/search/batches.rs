//! Running a range of soups on the queue, in batches, so that the census is always that of the first ones.

use std::{
    fmt::Write,
    iter,
    ops::{ControlFlow, Range},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::{ranges::SoupId, results::SoupCensus, tally::Tally};
use crate::{
    analysis::{Analysis, Analyzer, Fate, PatternKind},
    base::{
        Budget, Cell, Error, ErrorKind, MemoryLimit, Result, Share, Threads,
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
        let mut worker = Worker::new(settings.clone(), share)?;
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
        let stopped = || Error::new(ErrorKind::Cancelled, "the observer stopped the search");
        observer(census).continue_value().ok_or_else(stopped)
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

/// One thread's part in a search: it makes a soup, analyzes it and adds it to a tally.
struct Worker {
    /// The rule, the symmetry and the limit, with the longest lifespans among the earlier soups that this worker knows of.
    search: SoupCensus,
    is_hexagonal: bool,
    /// An empty board with the rule of the search.
    empty: Core,
    budget: Budget,
    analyzer: Analyzer,
    /// The most that the analyzer may remember from one soup to the next.
    remembered_bytes: usize,
    // The id and the cells of the present soup. Their allocations are reused.
    id: String,
    cells: Vec<Cell>,
}

impl Worker {
    /// A worker that keeps within `share`.
    fn new(search: SoupCensus, share: &Budget) -> Result<Self> {
        let remembered_bytes = share.memory.share(Share::SHAPES).0.min(MOST_REMEMBERED_BYTES);
        let memory = share.memory.less(Analyzer::BYTES + remembered_bytes);
        let budget = Budget { threads: Threads::ONE, ..share.within(memory) };
        let empty = Core::from_cells(search.rule.clone(), &budget, [])?;
        let (is_hexagonal, analyzer) = (search.rule.is_hexagonal(), Analyzer::new(&search.rule));
        let (id, cells) = Default::default();
        Ok(Self { search, is_hexagonal, empty, budget, analyzer, remembered_bytes, id, cells })
    }

    /// Adds `soup` to `tally`, or after an error adds nothing. Each soup comes after the one before.
    fn count(&mut self, soup: &SoupId, tally: &mut Tally) -> Result<()> {
        self.id.clear();
        write!(self.id, "{soup}").expect("a string takes any text");
        self.search.symmetry.draw(&self.id, self.is_hexagonal, &mut self.cells);
        self.analyzer.forget_beyond(self.remembered_bytes);
        let (limit, long_lived) = (self.search.limit, self.search.tally.shortest_record());
        let lifespan =
            match self.analyzer.fate((&self.empty, &self.budget), &self.cells, limit, long_lived)? {
                Fate::Settles(objects, lifespan) => {
                    objects.iter().for_each(|object| tally.count(soup, &object.apgcode, 1));
                    lifespan
                }
                Fate::Other(analysis) => self.add(soup, &analysis, tally)?,
            };
        if lifespan > 0 {
            tally.record(soup.clone(), lifespan);
            self.search.tally.record(soup.clone(), lifespan);
        }
        Ok(())
    }

    /// Adds the objects or the verdict of a whole analysis, and returns the lifespan if there is a census.
    fn add(&self, soup: &SoupId, analysis: &Analysis, tally: &mut Tally) -> Result<u64> {
        let Some(census) = analysis.census() else {
            if analysis.lacked_memory {
                return Err(self.budget.memory.exceeded());
            }
            // How far an undecided soup got depends on the memory limit, and a census must not.
            let is_undecided = analysis.kind() == PatternKind::Undecided;
            let verdict = if is_undecided { analysis.kind().to_string() } else { analysis.to_string() };
            tally.leave_unsettled(soup.clone(), &verdict);
            return Ok(0);
        };
        census.iter().for_each(|(apgcode, count)| tally.count(soup, apgcode, count));
        Ok(analysis.lifespan().unwrap_or(0))
    }
}
