//! A wave's visits, shared among threads.

use std::sync::Mutex;

use super::{
    awake::AwakeBands,
    visit::{Share, Wave},
};
use crate::base::{Threads, lock};

/// How many of `threads` are worth waking for `work`.
pub(super) fn worthwhile(work: u64, threads: Threads) -> usize {
    /// Waking a thread takes some tens of microseconds.
    const WORK_PER_THREAD: u64 = 60_000;
    threads.available((work / WORK_PER_THREAD) as usize)
}

/// The threads take small shares in turn, so that one that wakes late delays nobody.
pub(super) fn visit(wave: &Wave<'_>, all: Share<'_>, awake: &mut AwakeBands, threads: Threads, count: usize) {
    const VISITS_PER_SHARE: usize = 96;
    let Share { visits, mut sheets, mut first_tile } = all;
    let shares = visits.chunks_mut(VISITS_PER_SHARE).filter_map(move |visits| {
        let end = visits.last()?.tile as usize + 1;
        let sheets = sheets.split_off_mut(..end - first_tile)?;
        Some(Share { visits, sheets, first_tile: std::mem::replace(&mut first_tile, end) })
    });
    let awake = Mutex::new(awake);
    threads.for_each(count, shares, |mut share| {
        wave.visit(&mut share);
        wave.wake_neighbours(share.visits, &mut lock(&awake));
    });
}
