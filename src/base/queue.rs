//! The queue that shares a stream of jobs among threads, within one memory limit, and delivers them in order.
//!
//! Each thread takes the next job, does it in its share of the memory, and hands it in. A job that ends early
//! waits until those before it are delivered. No thread ever waits for a job. Instead the queue *pauses*: it gives
//! out no more jobs, and the threads end. That happens if a job does not fit in a share, which is then done again
//! alone with all the memory, or if the waiting jobs hold too much. Then the threads start again.
//!
//! A search of soups runs on the queue, and so does `Builder::analyze_each`.

use std::{
    collections::BTreeMap,
    mem,
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use crate::base::{Budget, Error, ErrorKind, GoOn, Monitor, Result, Share, Threads, lock};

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

/// Does `jobs` within `budget`, and calls `deliver` on each in order.
///
/// `thread` is the body of each thread, and is given that thread's share of it. There are so few threads
/// that a share is at least `least_bytes`. An error of `deliver` stops all the work and is returned. A break of the
/// monitor stops all the work too, but the jobs that were begun are still delivered.
pub(crate) fn run<J: Job>(
    budget: Budget,
    least_bytes: usize,
    jobs: impl Iterator<Item = J> + Send,
    thread: impl Fn(&Budget, Jobs<'_, J>) -> Result<()> + Sync,
    mut deliver: impl FnMut(J, Result<()>) -> Result<()> + Send,
) -> Result<()> {
    let Budget { threads, memory, .. } = budget;
    let affordable = 1 + memory.less(least_bytes).room_for(least_bytes + UNCOUNTED_BYTES);
    let count = threads.available(jobs.size_hint().1.unwrap_or(usize::MAX).min(affordable));
    let stopped = Arc::new(AtomicBool::new(false));
    let whole = Budget { monitor: Some(stopping_together(budget.monitor.clone(), &stopped)), ..budget };
    let mut share = whole.within(memory.less((count - 1) * UNCOUNTED_BYTES).among(count));
    if count > 1 {
        share.threads = Threads(threads.available(usize::MAX) / count);
    }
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
        paused.fetch_or(line.bytes > memory.share(Share::WAITING_JOBS).0, Relaxed);
    };
    let start = |budget: &Budget, jobs: Jobs<'_, J>| {
        if let Err(error) = thread(budget, jobs) {
            lock(&line).error.get_or_insert(error);
            stopped.store(true, Relaxed);
        }
    };
    let take_part = |_, go_on: GoOn<'_>| {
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
        let _ = threads.share(count, take_part, &mut || whole.meter().poll(0));
        for (place, mut job) in mem::take(&mut *lock(&too_large)) {
            let mut outcome = Ok(());
            start(&whole, &mut |work| outcome = work(&mut job));
            hand_in(place, job, outcome);
        }
        paused.store(false, Relaxed);
    }
    let error = lock(&line).error.take();
    error.map_or_else(|| if stopped.load(Relaxed) { whole.meter().poll(0) } else { Ok(()) }, Err)
}

/// A monitor that stops all the threads once `stopped` is set, and sets it when the user's `monitor` breaks.
fn stopping_together(monitor: Option<Monitor>, stopped: &Arc<AtomicBool>) -> Monitor {
    let stopped = Arc::clone(stopped);
    Monitor::new(move |progress| {
        if stopped.load(Relaxed) || monitor.as_ref().is_some_and(|monitor| monitor.ask(progress).is_break()) {
            stopped.store(true, Relaxed);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })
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
