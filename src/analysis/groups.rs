//! Cutting a board into groups that stay out of contact for a while, and that each recur when run alone.

use std::rc::Rc;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::{
    allowance::{Attempt, Halt, proven},
    cells::{along_open_axes, bounds, clusters, grown, present, shifted, sorted},
    orbit::{Object, Orbit},
    stepper::Stepper,
    union_find::UnionFind,
};
use crate::geometry::{Cell, Rect};

/// A ship may trail sparks that die without touching it again, or debris that it will reach only later. It
/// does not recur without them, so a group that fails is tried again with what lies around it. Each retry has
/// the gap that is bridged, and whether groups that did recur are taken in too.
const RETRIES: [(i64, bool); 5] = [(8, false), (64, false), (16, true), (64, true), (i64::MAX, true)];

/// What cutting takes for each cell, beside its envelope: the list, two later generations, its group and its object.
pub(super) const BYTES_PER_CELL: usize = 5 * size_of::<Cell>();

/// What an envelope takes for each cell: the cell, and a list of as many that wait to join it and doubles as it grows.
const BYTES_PER_ENVELOPE_CELL: usize = 3 * size_of::<Cell>();

/// Cuts `cells` into groups that stay out of contact for `horizon` generations, and recur within them.
pub(super) fn periodic(stepper: &mut Stepper, cells: &[Cell], horizon: u64) -> Attempt<Vec<Object>> {
    stepper.allowance.afford(cells.len(), horizon)?;
    stepper.allowance.hold(cells.len() * BYTES_PER_CELL)?;
    let mut known: HashMap<Vec<Cell>, Option<Rc<Orbit>>, FxBuildHasher> = HashMap::default();
    let mut objects: Vec<Object> = Vec::new();
    let mut groups = by_envelope(stepper, cells, 0, horizon)?;
    let mut retries = RETRIES.into_iter();
    loop {
        let mut failures = Vec::new();
        for group in groups {
            stepper.allowance.spend(group.len() / 4)?;
            let origin = along_open_axes(stepper.rule.grid(), group[0]);
            let shape: Vec<Cell> = shifted(&group, (-origin.0, -origin.1)).collect();
            if !known.contains_key(&shape) {
                let orbit = proven(Orbit::find(stepper, shape.clone(), horizon))?;
                known.insert(shape.clone(), orbit.map(Rc::new));
            }
            match &known[&shape] {
                Some(orbit) => objects.push(Object { orbit: Rc::clone(orbit), origin }),
                None => failures.push(group),
            }
        }
        if failures.is_empty() {
            return Ok(objects);
        }
        let (gap, takes_objects) = retries.next().ok_or(Halt::Unproven)?;
        if takes_objects {
            let reach: Vec<Rect> = boxes(&failures).map(|area| grown(area, gap)).collect();
            stepper.allowance.spend(reach.len().saturating_mul(objects.len()) / 4)?;
            let near =
                |object: &mut Object| reach.iter().any(|area| area.intersection(object.hull()).is_some());
            failures.extend(objects.extract_if(.., near).map(|object| object.cells_at(0).collect()));
        }
        groups = joined(stepper, failures, gap)?;
    }
}

/// Groups `cells`, which are those of time `start`, by the clusters of their envelope: all the cells that live
/// within `horizon` generations.
///
/// A tube is cut only across, so that a group need not know about the seam.
pub(super) fn by_envelope(
    stepper: &mut Stepper,
    cells: &[Cell],
    start: i64,
    horizon: u64,
) -> Attempt<Vec<Vec<Cell>>> {
    let grid = stepper.rule.grid();
    let project = |&cell: &Cell| along_open_axes(grid, cell);
    let (mut envelope, mut now) = (Vec::new(), cells.to_vec());
    let mut waiting: Vec<Cell> = cells.iter().map(project).collect();
    for time in start..start + horizon as i64 {
        // A merge passes over the whole envelope, which ships make far larger than one generation.
        if waiting.len() >= envelope.len() {
            merge(stepper, &mut envelope, &mut waiting)?;
        }
        now = stepper.step(&now, time)?;
        if now == cells && stepper.parity(time + 1) == stepper.parity(start) {
            break;
        }
        waiting.extend(now.iter().map(project));
    }
    drop(now);
    merge(stepper, &mut envelope, &mut waiting)?;
    drop(waiting);
    let mut tick = stepper.allowance.ticker();
    let place = |cell: &Cell| envelope.partition_point(|&other| other < project(cell));
    Ok(clusters(&envelope, &mut tick)?
        .try_group(cells.iter().map(|cell| tick().map(|()| (place(cell), *cell))))?)
}

/// Moves those of `more` that are new into the sorted list `envelope`, and leaves `more` empty.
fn merge(stepper: &Stepper, envelope: &mut Vec<Cell>, more: &mut Vec<Cell>) -> Attempt<()> {
    stepper.allowance.sort(more)?;
    more.dedup();
    {
        let mut is_known = present(envelope);
        more.retain(|&cell| !is_known(cell));
    }
    stepper.allowance.fit((envelope.len() + more.len()) * BYTES_PER_ENVELOPE_CELL)?;
    envelope.reserve_exact(more.len());
    envelope.append(more);
    // The stable sort finds the two sorted runs, and merges them in one pass.
    envelope.sort();
    Ok(())
}

fn boxes(groups: &[Vec<Cell>]) -> impl Iterator<Item = Rect> {
    groups.iter().filter_map(|group| bounds(group.iter().copied()))
}

/// Joins the groups whose boxes are at most `gap` apart.
fn joined(stepper: &mut Stepper, groups: Vec<Vec<Cell>>, gap: i64) -> Attempt<Vec<Vec<Cell>>> {
    let boxes: Vec<Rect> = boxes(&groups).collect();
    let mut classes = UnionFind::new(boxes.len());
    for (a, &area) in boxes.iter().enumerate() {
        stepper.allowance.spend(a / 4)?;
        let area = grown(area, gap);
        (0..a).filter(|&b| area.intersection(boxes[b]).is_some()).for_each(|b| classes.join(a, b));
    }
    let classes = classes.group(groups.into_iter().enumerate());
    Ok(classes.into_iter().map(|class| sorted(class.into_iter().flatten())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{cell_set::CellSet, universe::Universe};

    #[test]
    fn cells_that_come_into_contact_in_a_later_phase_are_one_group() {
        let universe = Universe::new();
        let mut stepper = Stepper::new(&universe);
        // The blinker reaches out in its second phase, and the pentadecathlon only after some generations.
        for (oscillator, horizon) in [("o$o$o!", 1), ("2bo4bo$2ob4ob2o$2bo4bo!", 15)] {
            let mut alone: CellSet = oscillator.parse().unwrap();
            let (cells, mut right) = (alone.clone(), 0);
            for _ in 0..horizon {
                alone.step();
                right = right.max(alone.bounds().unwrap().right());
            }
            let groups = [right + 2, right + 3].map(|x| {
                let block = [(x, 1), (x, 2), (x + 1, 1), (x + 1, 2)];
                let board = sorted(cells.iter().chain(block));
                proven(by_envelope(stepper.unbounded(), &board, 0, horizon)).unwrap().unwrap().len()
            });
            assert_eq!(groups, [1, 2], "{oscillator}");
        }
    }
}
