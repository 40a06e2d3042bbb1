//! A round's visits, shared among threads.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{
    alarm::Alarm,
    visit::{Round, Share},
};
use crate::kernel::Window;

/// How many threads are worth waking for `work`, up to `allowed`, where 0 allows all cores.
pub(super) fn worthwhile(work: u64, allowed: usize) -> usize {
    const WORK_A_THREAD: u64 = 60_000;
    let wanted = ((work / WORK_A_THREAD) as usize).min(if allowed == 0 { usize::MAX } else { allowed });
    // Asking rayon starts its threads, which a small run must not pay for.
    if wanted < 2 { 1 } else { wanted.min(rayon::current_num_threads()) }
}

/// The threads take small shares in turn, so that one that wakes late delays nobody.
pub(super) fn visit(
    round: &Round<'_>,
    all: Share<'_>,
    alarm: &mut Alarm,
    window: &mut Window,
    threads: usize,
) {
    const VISITS_A_SHARE: usize = 96;
    /// Putting this thread to sleep and waking it costs more than the last shares take.
    const YIELDS_BEFORE_SLEEP: usize = 200;
    let Share { visits, mut sheets, mut first_tile } = all;
    let shares = Mutex::new(visits.chunks_mut(VISITS_A_SHARE).filter_map(move |visits| {
        let end = visits.last()?.tile as usize + 1;
        let sheets = sheets.split_off_mut(..end - first_tile)?;
        Some(Share { visits, sheets, first_tile: std::mem::replace(&mut first_tile, end) })
    }));
    let (alarm, working) = (Mutex::new(alarm), AtomicUsize::new(threads));
    let next = || shares.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |window: &mut Window| {
        while let Some(mut share) = next() {
            round.visit(&mut share, window);
            round.ring(share.visits, &mut alarm.lock().unwrap_or_else(PoisonError::into_inner));
        }
        working.fetch_sub(1, Relaxed);
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work(&mut Window::new())));
        work(window);
        for _ in (0..YIELDS_BEFORE_SLEEP).take_while(|_| working.load(Relaxed) > 0) {
            std::thread::yield_now();
        }
    });
}
