//! The queue that shares a stream of jobs among threads, within one memory limit, and delivers them in order.
//!
//! Each thread takes the next job, does it in its share of the memory, and hands it in. A job that ends early
//! waits until those before it are delivered. No thread ever waits for a job. Instead the queue *pauses*: it gives
//! out no more jobs, and the threads end. That happens if a job does not fit in a share, which is then done again
//! alone with all the memory, or if the waiting jobs hold too much. Then the threads start again.
//!
//! A search of soups runs on the queue, and so does [`Builder::analyze_each`].

use std::{
    collections::BTreeMap,
    mem,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use crate::{
    base::{Error, ErrorKind, Result},
    universe::Builder,
};

/// The jobs that wait for their turn may hold this fraction of the memory limit, beside what the threads hold.
const WAITING_SHARE: usize = 16;

/// What a thread may take that no limit counts: its stack, short lists, and the blocks that its allocator keeps.
/// The process has room for that of one thread, and that of the others comes out of the limit.
const UNCOUNTED_BYTES: usize = 8 << 20;

/// A piece of work, which also holds its own result.
pub(crate) trait Job: Send {
    /// About how much memory it holds once it is done.
    fn bytes(&self) -> usize;
}

/// Takes the function that does one job, and calls it on each job that falls to this thread.
pub(crate) type Jobs<'a, J> = &'a mut dyn FnMut(&mut dyn FnMut(&mut J) -> Result<()>);

/// Does `jobs` with the threads, the memory limit and the monitor of `builder`, and calls `deliver` on each in order.
///
/// `thread` is the body of each thread, and is given a builder with that thread's share. There are so few threads
/// that a share is at least `least_bytes`. An error of `deliver` stops all the work and is returned. A break of the
/// monitor stops all the work too, but the jobs that were begun are still delivered.
pub(crate) fn run<J: Job>(
    builder: Builder,
    least_bytes: usize,
    jobs: impl Iterator<Item = J> + Send,
    thread: impl Fn(Builder, Jobs<'_, J>) -> Result<()> + Sync,
    mut deliver: impl FnMut(J, Result<()>) -> Result<()> + Send,
) -> Result<()> {
    let (threads, memory) = builder.limits();
    let affordable = memory.0.saturating_add(UNCOUNTED_BYTES) / (least_bytes + UNCOUNTED_BYTES);
    let count = threads.available(jobs.size_hint().1.unwrap_or(usize::MAX).min(affordable));
    let share_bytes = (memory.0 - (count - 1) * UNCOUNTED_BYTES) / count;
    let stopped = Arc::new(AtomicBool::new(false));
    let whole = builder.stopping_together(Arc::clone(&stopped));
    let share = match count {
        1 => whole.clone(),
        _ => whole.clone().threads(threads.available(usize::MAX) / count).memory_limit(share_bytes),
    };
    let (untaken, paused, ended) =
        (Mutex::new(jobs.fuse().enumerate()), AtomicBool::new(false), AtomicBool::new(false));
    let is_open = || !paused.load(Relaxed) && !ended.load(Relaxed) && !stopped.load(Relaxed);
    let take = || {
        let mut untaken = lock(&untaken);
        let job = is_open().then(|| untaken.next())?;
        ended.store(job.is_none(), Relaxed);
        job
    };
    let too_large = Mutex::new(BTreeMap::new());
    let line =
        Mutex::new(Line { deliver: &mut deliver, next: 0, waiting: BTreeMap::new(), bytes: 0, error: None });
    let hand_in = |place, job, outcome| {
        let mut line = lock(&line);
        line.add(place, job, outcome);
        stopped.fetch_or(line.error.is_some(), Relaxed);
        paused.fetch_or(line.bytes > memory.0 / WAITING_SHARE, Relaxed);
    };
    let start = |builder: &Builder, jobs: Jobs<'_, J>| {
        if let Err(error) = thread(builder.clone(), jobs) {
            lock(&line).error.get_or_insert(error);
            stopped.store(true, Relaxed);
        }
    };
    let take_part = |_, go_on: &mut dyn FnMut() -> bool| {
        if !is_open() {
            return;
        }
        start(&share, &mut |work| {
            while go_on()
                && let Some((place, mut job)) = take()
            {
                match work(&mut job) {
                    Err(error) if error.kind() == ErrorKind::MemoryLimit && count > 1 => {
                        paused.store(true, Relaxed);
                        lock(&too_large).insert(place, job);
                    }
                    outcome => hand_in(place, job, outcome),
                }
            }
        });
    };
    while is_open() {
        // A break of the monitor is kept in `stopped`.
        let _ = threads.share(count, take_part, &mut || whole.poll());
        for (place, mut job) in mem::take(&mut *lock(&too_large)) {
            let mut outcome = Ok(());
            start(&whole, &mut |work| outcome = work(&mut job));
            hand_in(place, job, outcome);
        }
        paused.store(false, Relaxed);
    }
    let error = lock(&line).error.take();
    error.map_or_else(|| if stopped.load(Relaxed) { whole.poll() } else { Ok(()) }, Err)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The jobs that are done, on their way to being delivered.
struct Line<'a, J> {
    deliver: &'a mut (dyn FnMut(J, Result<()>) -> Result<()> + Send),
    /// The place of the job to deliver next.
    next: usize,
    /// The later jobs by their places, and the memory that they hold.
    waiting: BTreeMap<usize, (J, Result<()>)>,
    bytes: usize,
    /// Why nothing more is delivered.
    error: Option<Error>,
}

impl<J: Job> Line<'_, J> {
    fn add(&mut self, place: usize, job: J, outcome: Result<()>) {
        self.bytes += job.bytes();
        self.waiting.insert(place, (job, outcome));
        while self.error.is_none()
            && let Some((job, outcome)) = self.waiting.remove(&self.next)
        {
            self.bytes -= job.bytes();
            self.next += 1;
            self.error = (self.deliver)(job, outcome).err();
        }
    }
}
