//! The threads that a piece of work may use. Nothing else in the library starts one.
//!
//! The calling thread always takes part, and the others come from a rayon pool: the caller's own if it runs in
//! one or has set no count, and otherwise one of just the size that was asked for. A pool starts when it is
//! first needed. If the system refuses its threads, the caller works alone.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

/// A thread that waits for another yields this often before it sleeps, since waking it again costs more than the
/// last pieces of a job take.
const YIELDS_BEFORE_SLEEP: usize = 200;

/// Tells a long part of some shared work whether to go on.
pub(crate) type GoOn<'a> = &'a mut dyn FnMut() -> bool;

/// A bound on threads, the calling one included. 0 stands for all cores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Threads(pub(crate) usize);

impl Threads {
    pub(crate) const ONE: Self = Self(1);

    /// How many threads there are for work that could keep `wanted` busy. Wanting one starts none.
    pub(crate) fn available(self, wanted: usize) -> usize {
        let wanted = if self.0 == 0 { wanted } else { wanted.min(self.0) };
        if wanted < 2 { 1 } else { wanted.min(pool::size(self.0)) }
    }

    /// Runs `lead` on this thread and `help(1)` to `help(count - 1)` on others, and waits for them all. `count`
    /// is at most what is [`available`](Self::available).
    ///
    /// In a busy pool a helper may start late or never, so `lead` must be able to do all the work.
    pub(crate) fn run<T>(self, count: usize, lead: impl FnOnce() -> T, help: impl Fn(usize) + Sync) -> T {
        if count < 2 { lead() } else { pool::run(self.0, count, lead, &help) }
    }

    /// Does `work` on each of `items`, which `count` threads take in turn.
    pub(crate) fn for_each<I: Iterator + Send>(self, count: usize, items: I, work: impl Fn(I::Item) + Sync) {
        let items = Mutex::new(items);
        let take_part = || std::iter::from_fn(|| lock(&items).next()).for_each(&work);
        self.run(count, take_part, |_| take_part());
    }

    /// Does `work` on each of the parts `0..parts`, which the threads take in order.
    ///
    /// This thread calls `poll` after each of its parts and while it waits for the others. An error lets no other
    /// part begin, and a long one learns of it from its [`GoOn`]. The result says how many parts were begun, which are
    /// always the first ones.
    pub(crate) fn share<E>(
        self,
        parts: usize,
        work: impl Fn(usize, GoOn<'_>) + Sync,
        poll: &mut impl FnMut() -> Result<(), E>,
    ) -> (usize, Result<(), E>) {
        let (next, helping, stopped) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        let take = || (!stopped.load(SeqCst)).then(|| next.fetch_add(1, SeqCst)).filter(|&part| part < parts);
        let mut result = Ok(());
        let mut go_on = || {
            if result.is_ok() {
                result = poll().inspect_err(|_| stopped.store(true, SeqCst));
            }
            result.is_ok()
        };
        let lead = || {
            while let Some(part) = take() {
                work(part, &mut go_on);
                go_on();
            }
            for waited in (0..).take_while(|_| helping.load(SeqCst) > 0) {
                if waited < YIELDS_BEFORE_SLEEP {
                    thread::yield_now();
                } else if go_on() {
                    thread::sleep(Duration::from_micros(100));
                } else {
                    break;
                }
            }
        };
        self.run(self.available(parts), lead, |_| {
            helping.fetch_add(1, SeqCst);
            let _leave = Finally(|| _ = helping.fetch_sub(1, SeqCst));
            std::iter::from_fn(take).for_each(|part| work(part, &mut || !stopped.load(SeqCst)));
        });
        (next.into_inner().min(parts), result)
    }
}

/// Locks `mutex`, even if a thread has panicked while holding it.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value on cache lines of its own, so that writing it does not slow the threads that read its neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Apart<T>(pub(crate) T);

/// Calls a function when it is dropped, so that a thread that panics leaves no other waiting for it.
pub(crate) struct Finally<F: FnMut()>(pub(crate) F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

#[cfg(feature = "threads")]
mod pool {
    use std::{
        collections::BTreeMap,
        error::Error,
        sync::{
            Arc, Mutex, OnceLock,
            atomic::{AtomicUsize, Ordering::Relaxed},
        },
    };

    use rayon_core::{Scope, ThreadPool, ThreadPoolBuilder};

    use super::{Finally, YIELDS_BEFORE_SLEEP, lock};

    /// For each bound, the threads of its pool that are lent to callers from outside it.
    static LENT: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

    fn uses_callers_pool(bound: usize) -> bool {
        bound == 0 || rayon_core::current_thread_index().is_some()
    }

    /// The threads that can work together under `bound`, the caller included.
    pub(super) fn size(bound: usize) -> usize {
        if !uses_callers_pool(bound) {
            own(bound).map_or(1, |pool| pool.current_num_threads() + 1)
        } else if rayon_core::current_thread_index().is_some() || global_pool_works() {
            rayon_core::current_num_threads()
        } else {
            1
        }
    }

    /// Left to start by itself, rayon's global pool panics if it gets no threads. Starting it fails with a cause
    /// in that case, and without one if the pool is there already.
    fn global_pool_works() -> bool {
        static WORKS: OnceLock<bool> = OnceLock::new();
        *WORKS.get_or_init(|| {
            ThreadPoolBuilder::new().build_global().err().is_none_or(|error| error.source().is_none())
        })
    }

    /// The pool for the helpers under `bound`. Universes with the same bound share it.
    fn own(bound: usize) -> Option<Arc<ThreadPool>> {
        static POOLS: Mutex<BTreeMap<usize, Option<Arc<ThreadPool>>>> = Mutex::new(BTreeMap::new());
        let start = || {
            let helpers = bound.min(std::thread::available_parallelism().map_or(1, usize::from)) - 1;
            (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build().ok().map(Arc::new))?
        };
        lock(&POOLS).entry(bound).or_insert_with(start).clone()
    }

    pub(super) fn run<T>(
        bound: usize,
        count: usize,
        lead: impl FnOnce() -> T,
        help: &(dyn Fn(usize) + Sync),
    ) -> T {
        // A caller from outside the pool waits at the end until each of its helpers has started. So it takes only
        // threads that are free, or it could wait for the whole of another universe's step.
        let is_outside = rayon_core::current_thread_index().is_none();
        let (all, mut helpers) = (size(bound) - 1, count - 1);
        if is_outside {
            let mut pools = lock(&LENT);
            let lent = pools.entry(bound).or_default();
            helpers = helpers.min(all.saturating_sub(*lent));
            *lent += helpers;
        }
        let _give_back = is_outside.then(|| Finally(|| *lock(&LENT).entry(bound).or_default() -= helpers));
        let (count, working) = (helpers + 1, AtomicUsize::new(helpers));
        let help = |number| {
            help(number);
            working.fetch_sub(1, Relaxed);
        };
        match (!uses_callers_pool(bound)).then(|| own(bound)).flatten() {
            Some(pool) => pool.in_place_scope(|scope| in_scope(scope, count, lead, &help, &working)),
            None => rayon_core::in_place_scope(|scope| in_scope(scope, count, lead, &help, &working)),
        }
    }

    fn in_scope<'a, T>(
        scope: &Scope<'a>,
        count: usize,
        lead: impl FnOnce() -> T,
        help: &'a (dyn Fn(usize) + Sync),
        working: &AtomicUsize,
    ) -> T {
        (1..count).for_each(|number| scope.spawn(move |_| help(number)));
        let result = lead();
        for _ in (0..YIELDS_BEFORE_SLEEP).take_while(|_| working.load(Relaxed) > 0) {
            std::thread::yield_now();
        }
        result
    }
}

#[cfg(not(feature = "threads"))]
mod pool {
    pub(super) fn size(_: usize) -> usize {
        1
    }

    pub(super) fn run<T>(_: usize, _: usize, lead: impl FnOnce() -> T, _: &(dyn Fn(usize) + Sync)) -> T {
        lead()
    }
}

#[cfg(all(test, feature = "threads"))]
#[test]
fn a_caller_does_not_wait_for_a_pool_that_another_holds() {
    // No other test has this bound, so the pool is this one's alone.
    let threads = Threads(37);
    let (count, ended, waited) = (threads.available(37), AtomicBool::new(false), AtomicBool::new(false));
    let hold = |_| {
        let start = std::time::Instant::now();
        while !ended.load(SeqCst) && !waited.fetch_or(start.elapsed().as_secs() > 20, SeqCst) {
            thread::yield_now();
        }
    };
    let second_caller = || {
        threads.run(count, || (), |_| ());
        ended.store(true, SeqCst);
    };
    threads.run(count, second_caller, hold);
    assert!(!waited.into_inner());
}
