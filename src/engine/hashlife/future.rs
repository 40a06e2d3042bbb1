//! The recursion that works out the futures of squares.
//!
//! Nearly every look-up misses the cache, and one square at a time would wait for each miss in turn. So the
//! recursion takes a batch of squares of one level through each stage together, and their misses overlap.
//!
//! Every thread runs this same recursion. One that needs a square which another has claimed helps with squares of
//! that level or below until it is done. It never takes a larger one, which might need a square that it has
//! claimed itself. So a thread waits only for smaller squares than those it holds, and no ring of waits can form.

use std::{sync::Mutex, time::Duration};

use super::{
    base,
    step::{Halt, Leg, Step},
    team::Team,
    workspace::{Frame, Scratch, Workspace},
};
use crate::{
    base::{Finally, Meter, Threads},
    engine::Kernel,
    tree::{Full, Id, LEAF_LEVEL, Quarters, Reader, Store, Topic, Writer},
};

/// The most squares in a batch: enough for their cache misses to overlap, and few enough for their parts to stay cached.
const BATCH: usize = 96;

/// Fewer squares than this are not worth handing to another thread.
const LEAST_SHARE: usize = 8;

/// The work of a square, apart from the kernel's.
const WORK_PER_NODE: u64 = 200;

/// A helper reports its work in pieces of this size, which is small beside the work between two polls.
const WORK_PER_REPORT: u64 = 100_000;

impl Step {
    /// Works out the future on `count` of `threads`. After a halt, `unfinished` has the squares that were in hand.
    pub(super) fn run(
        self,
        store: &Store,
        kernel: &Kernel,
        (threads, count): (Threads, usize),
        space: &mut Workspace,
        meter: &Meter<'_>,
        unfinished: &mut Vec<Id>,
    ) -> Result<Id, Halt> {
        let team = (count > 1).then(|| Team::new(count));
        let team = team.as_ref();
        let left_by_helpers = Mutex::new(Vec::new());
        let lead = || {
            let _end = Finally(|| team.into_iter().for_each(Team::end));
            let mut recursion = Recursion::new(self, kernel, store, space, team, Role::Lead(meter));
            recursion.spend(WORK_PER_NODE)?;
            let (mut root, leg) =
                ([self.root], if self.uneven.is_some() { Leg::Remainder } else { Leg::Even });
            recursion.learn(&mut root, leg, self.level).map(|()| recursion.store.reader().remembered(root[0]))
        };
        let result = threads.run(count, lead, |thread| {
            let _end = Finally(|| team.into_iter().for_each(Team::end));
            let mut space = Workspace::default();
            let role = Role::Helper { thread, unreported: 0 };
            // A helper always leaves with an error, when the team's work ends. The lead reports the real outcome.
            _ = Recursion::new(self, kernel, store, &mut space, team, role).help_until(u32::MAX, |_| false);
            left_by_helpers.lock().into_iter().for_each(|mut left| left.extend(space.unfinished()));
        });
        meter.charge(team.map_or(0, Team::take_work));
        if result.is_err() {
            *unfinished =
                space.unfinished().chain(left_by_helpers.into_inner().unwrap_or_default()).collect();
        }
        result
    }
}

enum Role<'a> {
    /// The calling thread, which alone polls the monitor.
    Lead(&'a Meter<'a>),
    Helper {
        thread: usize,
        unreported: u64,
    },
}

struct Recursion<'a> {
    step: Step,
    kernel: &'a Kernel,
    whole_store: &'a Store,
    store: Writer<'a>,
    scratch: &'a mut Scratch,
    depth: usize,
    team: Option<&'a Team>,
    role: Role<'a>,
    /// Work that has not been passed on yet.
    work: u64,
}

impl<'a> Recursion<'a> {
    fn new(
        step: Step,
        kernel: &'a Kernel,
        store: &'a Store,
        space: &'a mut Workspace,
        team: Option<&'a Team>,
        role: Role<'a>,
    ) -> Self {
        let Workspace { store: buffers, scratch } = space;
        for frame in &mut scratch.frames {
            frame.batch.clear();
            frame.parts.clear();
        }
        let writer = Writer::new(store, buffers, team.is_some());
        Self { step, kernel, whole_store: store, store: writer, scratch, depth: 0, team, role, work: 0 }
    }

    fn thread(&self) -> usize {
        if let Role::Helper { thread, .. } = self.role { thread } else { 0 }
    }

    fn topic(&self, level: u32) -> Topic {
        self.step.topic(level, self.kernel.is_in_odd_phase())
    }

    /// Records `work`, and halts if it is time to.
    #[inline]
    fn spend(&mut self, work: u64) -> Result<(), Halt> {
        let work = work + std::mem::take(&mut self.work);
        match &mut self.role {
            Role::Lead(meter) => {
                meter.charge(work + self.team.map_or(0, Team::take_work));
                if meter.is_due() {
                    meter.spend(0, self.whole_store.memory())?;
                }
                if meter.spent() > self.step.deadline {
                    return Err(Halt::Overdue);
                }
            }
            Role::Helper { unreported, .. } => {
                *unreported += work;
                if let (WORK_PER_REPORT.., Some(team)) = (*unreported, self.team) {
                    team.report_work(std::mem::take(unreported));
                }
            }
        }
        // A helper ends the team's work only when it finds the store full.
        if self.team.is_some_and(Team::has_ended) { Err(Halt::Full) } else { Ok(()) }
    }

    /// Makes the memo of each of `squares` its future after `leg`. If the leg needs tickets, they replace the squares.
    fn learn(&mut self, squares: &mut [Id], leg: Leg, level: u32) -> Result<(), Halt> {
        if let Some(label) = self.step.label(leg, level) {
            self.store.issue_tickets(squares, label)?;
        }
        self.with_unknown(squares, level, |this, frame| {
            this.work_through(frame, level)?;
            if this.team.is_none() {
                return Ok(());
            }
            let (topic, mut awaited) = (this.topic(level), frame.unknown.as_slice());
            this.help_until(level, |store| {
                awaited =
                    &awaited[awaited.iter().take_while(|&&square| store.knows(square, topic)).count()..];
                awaited.is_empty()
            })
        })
    }

    /// Calls `work` with a frame for those of `squares` whose futures are not known, if there are any.
    #[inline(always)]
    fn with_unknown(
        &mut self,
        squares: &[Id],
        level: u32,
        work: impl FnOnce(&mut Self, &mut Frame) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if self.scratch.frames.len() == self.depth {
            self.scratch.frames.push(Frame::default());
        }
        let topic = self.topic(level);
        let frame = &mut self.scratch.frames[self.depth];
        self.store.find_unknown(squares, topic, &mut frame.unknown);
        if frame.unknown.is_empty() {
            return Ok(());
        }
        let mut frame = std::mem::take(frame);
        self.depth += 1;
        let result = work(self, &mut frame);
        self.depth -= 1;
        self.scratch.frames[self.depth] = frame;
        result
    }

    /// Works out those of the frame's squares that no other thread claims first.
    fn work_through(&mut self, frame: &mut Frame, level: u32) -> Result<(), Halt> {
        let (mut waiting, mut offered) = (frame.unknown.as_slice(), false);
        while !waiting.is_empty() {
            // An idle thread gets half of a list that is too short to leave it a batch.
            let halves = waiting.len() >= 2 * LEAST_SHARE && self.team.is_some_and(Team::has_idle);
            let most = if halves { waiting.len().div_ceil(2).min(BATCH) } else { BATCH };
            self.store.claim(&mut waiting, self.topic(level), &mut frame.batch, most);
            if let Some(team) = self.team {
                if offered && (halves || waiting.is_empty()) {
                    team.withdraw(self.thread(), level);
                    offered = false;
                }
                if !offered && waiting.len() >= LEAST_SHARE {
                    team.offer(self.thread(), level, waiting);
                    offered = true;
                }
            }
            if !frame.batch.is_empty() {
                self.learn_batch(&mut frame.batch, &mut frame.parts, level)?;
            }
        }
        Ok(())
    }

    /// Works on other threads' squares of at most `level` until `done`.
    #[inline(always)]
    fn help_until(&mut self, level: u32, mut done: impl FnMut(&Writer<'_>) -> bool) -> Result<(), Halt> {
        let Some(team) = self.team else { return Ok(()) };
        while !done(&self.store) {
            team.set_idle(true);
            let mut looks = 0;
            let taken = loop {
                if let Some(taken) = team.take(self.thread(), level, BATCH) {
                    break Some(taken);
                }
                self.spend(0)?;
                if done(&self.store) {
                    break None;
                }
                looks += 1;
                pause(team, looks);
            };
            team.set_idle(false);
            if let Some((level, squares)) = taken {
                self.with_unknown(&squares, level, |this, frame| this.work_through(frame, level))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn learn_batch(&mut self, batch: &mut Vec<Id>, parts: &mut Vec<Id>, level: u32) -> Result<(), Halt> {
        let count = batch.len();
        // A list is all squares or all tickets.
        let tickets = self.store.reader().holder(batch[0]).is_some();
        self.gather(batch, tickets, level);
        if level == LEAF_LEVEL + 1 {
            let Scratch { squares, results, pad, .. } = self.scratch;
            let generations = self.step.base_generations(tickets) as usize;
            results.clear();
            self.work += base::centres(&mut self.store, self.kernel, pad, squares, generations, results)?;
        } else {
            let (first, second) = self.step.legs(level, tickets);
            self.split_in_nine(parts)?;
            self.learn(parts, first, level - 1)?;
            self.regroup_in_four(count, parts, second.is_some(), level)?;
            if let Some(second) = second {
                self.learn(&mut parts[9 * count..], second, level - 1)?;
            }
            self.join_results(&parts[9 * count..], second.is_some())?;
        }
        self.store.remember(batch, self.topic(level), &self.scratch.results);
        batch.clear();
        parts.clear();
        self.spend(WORK_PER_NODE * count as u64)
    }

    /// Lists the quarters of the batch, or of the holders of its tickets, and starts to fetch them.
    #[inline(never)]
    fn gather(&mut self, batch: &[Id], are_tickets: bool, level: u32) {
        let squares = &mut self.scratch.squares;
        let store = self.store.reader();
        squares.clear();
        if are_tickets {
            squares
                .extend(batch.iter().filter_map(|&id| store.holder(id)).map(|square| store.quarters(square)));
        } else {
            squares.extend(batch.iter().map(|&square| store.quarters(square)));
        }
        self.store.prefetch(squares.as_flattened(), level - 1);
    }

    #[inline(never)]
    fn split_in_nine(&mut self, parts: &mut Vec<Id>) -> Result<(), Full> {
        parts.extend_from_slice(self.scratch.squares.as_flattened());
        parts.extend(self.store.join_each(self.scratch.squares.iter(), |store, &[nw, ne, sw, se]| {
            let [a, b, c, d] =
                [store.quarters(nw), store.quarters(ne), store.quarters(sw), store.quarters(se)];
            [
                [a[1], b[0], a[3], b[2]],
                [a[2], a[3], c[0], c[1]],
                [a[3], b[2], c[1], d[0]],
                [b[2], b[3], d[0], d[1]],
                [c[1], d[0], c[3], d[2]],
            ]
        })?);
        Ok(())
    }

    /// Groups the futures of each nine into four squares. Unless the step `goes_on`, their centres
    /// take their place.
    #[inline(never)]
    fn regroup_in_four(
        &mut self,
        count: usize,
        parts: &mut Vec<Id>,
        goes_on: bool,
        level: u32,
    ) -> Result<(), Full> {
        let (store, Scratch { squares, results, pad, .. }) = (&mut self.store, &mut *self.scratch);
        let (corners, overlaps) = parts.split_at(4 * count);
        let nines = corners.as_chunks::<4>().0.iter().zip(overlaps.as_chunks::<5>().0);
        results.clear();
        if goes_on {
            results.extend(store.join_each(nines, four_of_futures)?);
        } else {
            let reader = store.reader();
            squares.clear();
            nines.for_each(|nine| squares.extend(four_of_futures(reader, nine)));
            store.prefetch(squares.as_flattened(), level - 2);
            if level - 2 == LEAF_LEVEL {
                self.work += base::centres(store, self.kernel, pad, squares, 0, results)?;
            } else {
                results.extend(store.join_each(squares.iter(), |store, &quarters| [store.centre(quarters)])?);
            }
        }
        parts.extend_from_slice(results);
        Ok(())
    }

    #[inline(never)]
    fn join_results(&mut self, fours: &[Id], advanced: bool) -> Result<(), Full> {
        self.scratch.results.clear();
        self.scratch.results.extend(self.store.join_each(
            fours.as_chunks().0.iter(),
            |store, &[nw, ne, sw, se]| {
                let quarter = |square| if advanced { store.remembered(square) } else { square };
                [[quarter(nw), quarter(ne), quarter(sw), quarter(se)]]
            },
        )?);
        Ok(())
    }
}

/// Waits a little after `looks` for work that found none: the longer, the more there have been.
fn pause(team: &Team, looks: u32) {
    /// Most waits end within some microseconds.
    const SPINS: u32 = 256;
    /// The thread that is waited for may need this one's core.
    const YIELDS: u32 = 1024;
    match looks {
        ..SPINS => std::hint::spin_loop(),
        SPINS..YIELDS => std::thread::yield_now(),
        _ => team.sleep(Duration::from_micros(100)),
    }
}

/// The four overlapping squares that the futures of nine make up.
#[inline(always)]
fn four_of_futures(
    store: Reader<'_>,
    (&[nw, ne, sw, se], &[n, w, middle, e, s]): (&[Id; 4], &[Id; 5]),
) -> [Quarters; 4] {
    let memo = |square| store.remembered(square);
    let (n, w, middle, e, s) = (memo(n), memo(w), memo(middle), memo(e), memo(s));
    [[memo(nw), n, w, middle], [n, memo(ne), middle, e], [w, middle, memo(sw), s], [middle, e, s, memo(se)]]
}
