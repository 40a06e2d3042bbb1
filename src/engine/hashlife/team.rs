//! What the threads of a step share, apart from the store.
//!
//! A thread that has more squares of one level than it takes at once *offers* the rest, and an idle thread copies
//! half of the offer. Nothing is handed back, since futures end up in the store's memos, and claims keep two
//! threads from working on one square.
//!
//! Work on a square takes no lock. Each thread's offers have one, which is taken to offer, withdraw or take a list.
//! The team has another, for a thread that has been idle for so long that it sleeps, and for waking it at the end.

use std::{
    sync::{
        Condvar, Mutex,
        atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::{
    base::{Apart, lock},
    tree::Id,
};

/// The squares that one thread offers.
#[derive(Default)]
struct Offers {
    /// The lowest level on offer, or 0. Idle threads watch it, and lock only when it is of use to them.
    lowest: AtomicU32,
    /// Lists of squares with their levels, the highest first.
    lists: Mutex<Vec<(u32, Vec<Id>)>>,
}

impl Offers {
    fn edit<T>(&self, edit: impl FnOnce(&mut Vec<(u32, Vec<Id>)>) -> T) -> T {
        let mut lists = lock(&self.lists);
        let result = edit(&mut lists);
        self.lowest.store(lists.last().map_or(0, |list| list.0), Relaxed);
        result
    }
}

#[derive(Default)]
pub(super) struct Team {
    /// Indexed by thread.
    offers: Vec<Apart<Offers>>,
    /// The threads that are looking for work.
    idle: Apart<AtomicUsize>,
    /// Work that the helpers have done, and that the calling thread has not yet put on the meter.
    unmetered: Apart<AtomicU64>,
    /// Set when the future is known, or any thread has had to give up.
    ended: Apart<AtomicBool>,
    /// Wakes the sleeping helpers at the end.
    end: (Mutex<()>, Condvar),
}

impl Team {
    pub(super) fn new(threads: usize) -> Self {
        Self { offers: (0..threads).map(|_| Apart::default()).collect(), ..Self::default() }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ended.0.load(Relaxed)
    }

    pub(super) fn end(&self) {
        let _guard = lock(&self.end.0);
        self.ended.0.store(true, Relaxed);
        self.end.1.notify_all();
    }

    /// Sleeps for `time`, or until the end.
    pub(super) fn sleep(&self, time: Duration) {
        drop(self.end.1.wait_timeout_while(lock(&self.end.0), time, |()| !self.has_ended()));
    }

    pub(super) fn report_work(&self, work: u64) {
        self.unmetered.0.fetch_add(work, Relaxed);
    }

    pub(super) fn take_work(&self) -> u64 {
        if self.unmetered.0.load(Relaxed) == 0 { 0 } else { self.unmetered.0.swap(0, Relaxed) }
    }

    pub(super) fn has_idle(&self) -> bool {
        self.idle.0.load(Relaxed) > 0
    }

    pub(super) fn set_idle(&self, idle: bool) {
        self.idle.0.fetch_add(if idle { 1 } else { usize::MAX }, Relaxed);
    }

    /// Offers `squares`, which are of a lower level than all else that `thread` offers.
    pub(super) fn offer(&self, thread: usize, level: u32, squares: &[Id]) {
        let squares = squares.to_vec();
        self.offers[thread].0.edit(|lists| lists.push((level, squares)));
    }

    pub(super) fn withdraw(&self, thread: usize, level: u32) {
        self.offers[thread].0.edit(|lists| lists.pop_if(|list| list.0 == level));
    }

    /// Takes squares of at most `level` from another's offers, and returns them with their level.
    ///
    /// The largest squares are the most work for one hand-over. A list of more than `batch` is halved, and its owner
    /// keeps the end at which it is working.
    pub(super) fn take(&self, thread: usize, level: u32, batch: usize) -> Option<(u32, Vec<Id>)> {
        let (before, after) = self.offers.split_at(thread);
        let others = after[1..].iter().chain(before).map(|offers| &offers.0);
        others.filter(|offers| (1..=level).contains(&offers.lowest.load(Relaxed))).find_map(|offers| {
            offers.edit(|lists| {
                let highest = lists.iter().position(|list| list.0 <= level)?;
                Some(match &mut lists[highest] {
                    (level, squares) if squares.len() > batch => {
                        (*level, squares.split_off(squares.len() / 2))
                    }
                    _ => lists.remove(highest),
                })
            })
        })
    }
}
