//! Splitting an orbit into the objects that people count: the bi-block is two, the aircraft carrier one.
//!
//! Live cells that touch, or that a birth comes from, belong to one *island* through all phases. Islands then
//! affect each other only at *gaps*: cells that stay dead between them. A set of islands can live alone
//! exactly if it gives birth in no gap. The objects are the partition into the most such sets.

use std::collections::BTreeSet;

use crate::{
    analysis::lists::{Attempt, Orbit, Stepper},
    base::{Cell, UnionFind},
    rule::{CENTRE, Neighbourhood, Neighbours},
};

/// The search for the best partition can take exponential time, so it keeps the best that it has after this many
/// tries.
const MOST_TRIES: u32 = 1 << 20;

/// The islands around a gap, in order, each with its share of the gap's neighbourhood.
type Gap = Vec<(usize, Neighbourhood)>;

/// The cells of each object in the first phase of an orbit of the plane.
pub(crate) fn finest_partition(stepper: &mut Stepper, orbit: &Orbit) -> Attempt<Vec<Vec<Cell>>> {
    // The cells of all phases are numbered in order. `starts` has the first number of each phase.
    let mut starts = vec![0];
    orbit.phases.iter().for_each(|phase| starts.push(starts[starts.len() - 1] + phase.len()));
    let total = starts.pop().unwrap_or(0);
    stepper.meter.fit(2 * total * size_of::<usize>())?;

    let neighbours = if stepper.rule.is_hexagonal() { Neighbours::Hexagonal } else { Neighbours::Moore };
    let (mut islands, touching) = (UnionFind::new(total), neighbours.mask() | CENTRE);
    join_into_islands(stepper, orbit, &starts, touching, &mut islands)?;
    let gaps = gaps_between(stepper, orbit, &starts, touching, &mut islands)?;
    let gaps = join_the_inseparable(stepper, &mut islands, gaps);

    // Islands that no chain of gaps connects do not limit each other's choices, and are partitioned apart.
    let mut connected = UnionFind::new(if gaps.is_empty() { 0 } else { total });
    gaps.iter().for_each(|gap| gap.iter().for_each(|&(island, _)| connected.join(gap[0].0, island)));
    for gaps in connected.group(gaps.into_iter().map(|gap| (gap[0].0, gap))) {
        join_the_best_partition(stepper, &mut islands, &gaps)?;
    }
    Ok(islands.group(orbit.phases[0].iter().copied().enumerate()))
}

/// Joins each live cell to its live neighbours, and each cell of the next phase to the cells that it comes from.
fn join_into_islands(
    stepper: &mut Stepper,
    orbit: &Orbit,
    starts: &[usize],
    touching: Neighbourhood,
    islands: &mut UnionFind,
) -> Attempt<()> {
    for (time, phase) in orbit.phases.iter().enumerate() {
        stepper.spend(phase.len())?;
        // Sites are visited in the order of the next phase's list, so its cells are met one after another.
        let mut successor = starts[(time + 1) % starts.len()];
        stepper.for_each_site(phase, |site| {
            let lives = stepper.lives(site.around | stepper.parity(time as i64));
            if lives || site.around & CENTRE != 0 {
                let mut members = site
                    .live(touching)
                    .map(|(_, index)| starts[time] + index)
                    .chain(lives.then_some(successor));
                if let Some(first) = members.next() {
                    members.for_each(|member| islands.join(first, member));
                }
                successor += usize::from(lives);
            }
        })?;
    }
    Ok(())
}

/// The distinct gaps of all phases: the cells that have neighbours in more than one island.
fn gaps_between(
    stepper: &mut Stepper,
    orbit: &Orbit,
    starts: &[usize],
    touching: Neighbourhood,
    islands: &mut UnionFind,
) -> Attempt<Vec<Gap>> {
    let mut gaps = BTreeSet::new();
    for (time, phase) in orbit.phases.iter().enumerate() {
        stepper.spend(phase.len())?;
        stepper.for_each_site(phase, |site| {
            let shares = || {
                site.live(touching)
                    .map(|(bit, index)| (starts[time] + index, bit | stepper.parity(time as i64)))
            };
            let mut roots = shares().map(|(item, _)| islands.root(item));
            if roots.next().is_some_and(|first| roots.any(|root| root != first)) {
                gaps.insert(regrouped(shares(), |item| islands.root(item)));
            }
        })?;
    }
    Ok(gaps.into_iter().collect())
}

/// The shares of a gap, with those that have the same `owner` put together.
fn regrouped(
    shares: impl Iterator<Item = (usize, Neighbourhood)>,
    mut owner: impl FnMut(usize) -> usize,
) -> Gap {
    let mut gap: Gap = shares.map(|(item, share)| (owner(item), share)).collect();
    gap.sort_unstable();
    gap.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        kept.1 |= if same { next.1 } else { 0 };
        same
    });
    gap
}

/// Joins the two islands of each gap in which one of them alone would give birth.
///
/// Returns the gaps that leave a choice: those among three or more islands, some of which would give birth there.
fn join_the_inseparable(stepper: &Stepper, islands: &mut UnionFind, mut gaps: Vec<Gap>) -> Vec<Gap> {
    loop {
        let before = gaps.len();
        gaps.retain_mut(|gap| {
            *gap = regrouped(gap.iter().copied(), |item| islands.root(item));
            let shares_of = |subset: u32| {
                (0..gap.len()).filter(|i| subset >> i & 1 == 1).fold(0, |all, i| all | gap[i].1)
            };
            let matters = (1..1 << gap.len()).any(|subset| stepper.lives(shares_of(subset)));
            if matters && gap.len() == 2 {
                islands.join(gap[0].0, gap[1].0);
            }
            matters && gap.len() > 2
        });
        if gaps.len() == before {
            return gaps;
        }
    }
}

/// Joins the islands around `gaps` into as many sets as can each live alone, by backtracking.
fn join_the_best_partition(stepper: &mut Stepper, islands: &mut UnionFind, gaps: &[Gap]) -> Attempt<()> {
    let members: Vec<usize> =
        gaps.iter().flatten().map(|share| share.0).collect::<BTreeSet<_>>().into_iter().collect();
    // A gap is checked as soon as the last of its islands has a set.
    let mut due: Vec<Vec<Gap>> = vec![Vec::new(); members.len()];
    for gap in gaps {
        let gap = regrouped(gap.iter().copied(), |island| members.partition_point(|&other| other < island));
        due[gap[gap.len() - 1].0].push(gap);
    }

    // The most sets so far, and the set of each member. All of them together can always live alone.
    let mut best = (1, vec![0; members.len()]);
    // The set of each member so far, and the number of sets in use before it. A new set is tried first.
    let mut path: Vec<(usize, usize)> = vec![(0, 0)];
    for _ in 0..MOST_TRIES {
        let Some(&(set, before)) = path.last() else { break };
        let (depth, sets) = (path.len(), before.max(set + 1));
        stepper.spend(due[depth - 1].len())?;
        let stays_dead = |gap: &Gap| {
            regrouped(gap.iter().copied(), |member| path[member].0)
                .iter()
                .all(|&(_, share)| !stepper.lives(share))
        };
        if sets + members.len() - depth > best.0 && due[depth - 1].iter().all(stays_dead) {
            if depth < members.len() {
                path.push((sets, sets));
                continue;
            }
            best = (sets, path.iter().map(|&(set, _)| set).collect());
        }
        // On to the next lower set, for the last member that has not tried them all.
        while path.pop_if(|(set, _)| *set == 0).is_some() {}
        if let Some((set, _)) = path.last_mut() {
            *set -= 1;
        }
    }

    let mut leaders = vec![None; best.0];
    for (&member, set) in members.iter().zip(best.1) {
        islands.join(*leaders[set].get_or_insert(member), member);
    }
    Ok(())
}
