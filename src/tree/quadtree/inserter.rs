//! One thread's way of adding keys to a table that other threads are adding to.
//!
//! The thread takes groups of positions for itself, writes a new key to one of them, and then publishes the
//! position in the index by compare-and-swap. If another thread was first with the same key, the position is
//! simply used for the next key. A position is learned only through a load with `Acquire` of what was stored with
//! `Release`, so whoever has it also sees its key.

use std::{ops::Range, sync::atomic::Ordering::Relaxed};

use super::{
    table::{Full, GROUP, Table},
    view::{Entry, Home, View},
};
use crate::base::{HUGE_PAGE, prefetch};

/// The groups that a thread takes at once when there are several: a cache line of [`Table::used`].
const GROUPS_WHEN_RACING: usize = 8;

/// A key, and its home in the index.
pub(super) type Request<const KEY: usize> = ([u64; KEY], Home);

pub(super) struct Inserter<'a, const KEY: usize, const NOTES: usize> {
    table: &'a Table<KEY, NOTES>,
    pub(super) view: View<'a, KEY, NOTES>,
    /// Whether other threads are at work on the table.
    racing: bool,
    /// The groups that are this thread's. The first is being filled.
    groups: Range<usize>,
    vacancies: u64,
}

impl<'a, const KEY: usize, const NOTES: usize> Inserter<'a, KEY, NOTES> {
    /// The table's index must be complete.
    pub(super) fn new(table: &'a Table<KEY, NOTES>, racing: bool) -> Self {
        Self { table, view: table.view(), racing, groups: 0..0, vacancies: 0 }
    }

    /// Gives each of `found` the position of its request's key, which is added if it is new.
    ///
    /// The first pass guesses each position and fetches what is there, and the second lists the wrong guesses in
    /// `wrong`, which is as long. Neither takes a branch that could be mispredicted. The third does the rest.
    #[inline(never)]
    pub(super) fn intern_all(
        &mut self,
        requests: &[Request<KEY>],
        found: &mut [u32],
        wrong: &mut [u32],
    ) -> Result<(), Full> {
        let (view, mut count) = (self.view, 0);
        for (found, &(_, home)) in found.iter_mut().zip(requests) {
            *found = view.guess(home);
            prefetch(view.entries, *found as usize);
        }
        for (i, (&found, (key, _))) in found.iter().zip(requests).enumerate() {
            wrong[count] = i as u32;
            count += usize::from(!view.holds(found as usize, key));
        }
        for &i in &wrong[..count] {
            let (key, home) = &requests[i as usize];
            found[i as usize] = self.intern(view, key, *home)? as u32;
        }
        Ok(())
    }

    #[inline(always)]
    fn intern(&mut self, view: View<'_, KEY, NOTES>, key: &[u64; KEY], home: Home) -> Result<usize, Full> {
        loop {
            let slot = match view.find(key, home) {
                Ok(position) => return Ok(position),
                Err(slot) => slot,
            };
            if self.vacancies == 0 {
                self.next_group()?;
            }
            let position = self.groups.start * GROUP + self.vacancies.trailing_zeros() as usize;
            view.write(position, key, [0; NOTES]);
            if view.occupy(slot, home.tag | position as u32, self.racing) {
                self.vacancies &= self.vacancies - 1;
                return Ok(position);
            }
        }
    }

    #[cold]
    fn next_group(&mut self) -> Result<(), Full> {
        let used = &self.table.used;
        while self.vacancies == 0 {
            if let Some(filled) = self.groups.next() {
                used[filled].store(u64::MAX, Relaxed);
            }
            if self.groups.is_empty() {
                let count = if self.racing { GROUPS_WHEN_RACING } else { 1 };
                let first = self.table.next_group.0.fetch_add(count, Relaxed);
                self.groups = first..(first + count).min(used.len());
                if self.groups.is_empty() {
                    return Err(Full);
                }
                self.page_ahead();
            }
            self.vacancies = !used[self.groups.start].load(Relaxed);
        }
        Ok(())
    }

    /// Threads that reach a new huge page together would each wait for it to be cleared. So the one that takes
    /// the start of a page has the system clear the next.
    fn page_ahead(&self) {
        let size = size_of::<Entry<KEY, NOTES>>();
        let page = |group: usize| group * GROUP * size / HUGE_PAGE;
        if self.racing
            && page(self.groups.start) != page(self.groups.end)
            && let Some(entry) = self.view.entries.get((page(self.groups.end) + 1) * HUGE_PAGE / size + 1)
        {
            // The value stays the same, but the system sees a write and so provides the page.
            _ = entry.0[0].compare_exchange(0, 0, Relaxed, Relaxed);
        }
    }
}

impl<const KEY: usize, const NOTES: usize> Drop for Inserter<'_, KEY, NOTES> {
    fn drop(&mut self) {
        if !self.groups.is_empty() {
            self.table.used[self.groups.start].store(!self.vacancies, Relaxed);
            self.table.first_returned.fetch_min(self.groups.start, Relaxed);
        }
    }
}
