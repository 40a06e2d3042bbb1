//! Cutting a board into groups that stay out of contact for a while, and that each recur when run alone.

use std::rc::Rc;

use crate::{
    analysis::lists::{
        Attempt, Group, Halt, Orbit, Stepper, WORK_PER_STEP, along_open_axes, clusters, present, proven,
        shifted, sorted,
    },
    analysis::report::BYTES_BESIDE_A_LIST,
    base::{Cell, FastMap, Rect, UnionFind},
};

/// A ship may trail sparks that die without touching it again, or debris that it will reach only later. It
/// does not recur without them, so a group that fails is tried again with what lies around it. Each retry has
/// the gap that is bridged, and whether groups that did recur are taken in too.
const RETRIES: [(i64, bool); 5] = [(8, false), (64, false), (16, true), (64, true), (i64::MAX, true)];

/// What cutting takes for each cell, beside its envelope: the list, two later generations, its group and its orbit.
pub(crate) const CUTTING_BYTES_PER_CELL: usize = 5 * size_of::<Cell>();

/// What an envelope takes for each cell: the cell, and a list of as many that wait to join it and doubles as it grows.
const BYTES_PER_ENVELOPE_CELL: usize = 3 * size_of::<Cell>();

/// Cuts `cells` into groups that stay out of contact for `horizon` generations, and recur within them.
pub(crate) fn periodic_groups(stepper: &mut Stepper, cells: &[Cell], horizon: u64) -> Attempt<Vec<Group>> {
    stepper.afford(cells.len(), horizon)?;
    stepper.meter.hold(cells.len() * CUTTING_BYTES_PER_CELL)?;
    let mut known: FastMap<Vec<Cell>, Option<Rc<Orbit>>> = FastMap::default();
    let mut periodic: Vec<Group> = Vec::new();
    let mut groups = by_envelope(stepper, cells, horizon)?;
    let mut retries = RETRIES.into_iter();
    loop {
        let mut failures = Vec::new();
        for group in groups {
            stepper.spend(group.len() / 4)?;
            let origin = along_open_axes(stepper.rule.grid(), group[0]);
            let shape: Vec<Cell> = shifted(&group, (-origin.0, -origin.1)).collect();
            if !known.contains_key(&shape) {
                let orbit = proven(Orbit::find(stepper, shape.clone(), horizon))?;
                known.insert(shape.clone(), orbit.map(Rc::new));
            }
            match &known[&shape] {
                Some(orbit) => periodic.push(Group::new(Rc::clone(orbit), origin)),
                None => failures.push(group),
            }
        }
        if failures.is_empty() {
            return Ok(periodic);
        }
        let (gap, takes_periodic) = retries.next().ok_or(Halt::Unproven)?;
        if takes_periodic {
            let reach: Vec<Rect> = boxes(&failures).map(|area| area.grown(gap)).collect();
            stepper.spend(reach.len().saturating_mul(periodic.len()) / 4)?;
            let near = |group: &mut Group| reach.iter().any(|area| area.intersection(group.hull()).is_some());
            failures.extend(periodic.extract_if(.., near).map(|group| group.cells_at(0).collect()));
        }
        groups = joined(stepper, failures, gap)?;
    }
}

/// Groups `cells` by the clusters of their envelope: all the cells that live within `horizon` generations.
///
/// A tube is cut only across, so that a group need not know about the seam.
pub(crate) fn by_envelope(stepper: &mut Stepper, cells: &[Cell], horizon: u64) -> Attempt<Vec<Vec<Cell>>> {
    let grid = stepper.rule.grid();
    let project = |&cell: &Cell| along_open_axes(grid, cell);
    let (mut envelope, mut now) = (Vec::new(), cells.to_vec());
    let mut waiting: Vec<Cell> = cells.iter().map(project).collect();
    for time in 0..horizon as i64 {
        // A merge passes over the whole envelope, which ships make far larger than one generation.
        if waiting.len() >= envelope.len() {
            merge(stepper, &mut envelope, &mut waiting)?;
        }
        now = stepper.step(&now, time)?;
        if now == cells && stepper.parity(time + 1) == 0 {
            break;
        }
        waiting.extend(now.iter().map(project));
    }
    drop(now);
    merge(stepper, &mut envelope, &mut waiting)?;
    drop(waiting);
    let mut places = Vec::with_capacity(cells.len());
    for cell in cells {
        stepper.meter.spend(WORK_PER_STEP / 4, 0)?;
        places.push(envelope.partition_point(|&other| other < project(cell)));
    }
    let mut clusters = clusters(&envelope, &stepper.meter)?;
    let groups = (0..envelope.len()).filter(|&index| clusters.root(index) == index).count();
    stepper.meter.fit(envelope.len() * BYTES_PER_ENVELOPE_CELL + groups * BYTES_BESIDE_A_LIST)?;
    Ok(clusters.group(places.into_iter().zip(cells.iter().copied())))
}

/// Moves those of `more` that are new into the sorted list `envelope`, and leaves `more` empty.
fn merge(stepper: &Stepper, envelope: &mut Vec<Cell>, more: &mut Vec<Cell>) -> Attempt<()> {
    stepper.meter.sort(more)?;
    more.dedup();
    {
        let mut is_known = present(envelope);
        more.retain(|&cell| !is_known(cell));
    }
    stepper.meter.fit((envelope.len() + more.len()) * BYTES_PER_ENVELOPE_CELL)?;
    envelope.reserve_exact(more.len());
    envelope.append(more);
    // The stable sort finds the two sorted runs, and merges them in one pass.
    envelope.sort();
    Ok(())
}

fn boxes(groups: &[Vec<Cell>]) -> impl Iterator<Item = Rect> {
    groups.iter().filter_map(|group| Rect::around(group.iter().copied()))
}

/// Joins the groups whose boxes are at most `gap` apart.
fn joined(stepper: &mut Stepper, groups: Vec<Vec<Cell>>, gap: i64) -> Attempt<Vec<Vec<Cell>>> {
    let boxes: Vec<Rect> = boxes(&groups).collect();
    let mut classes = UnionFind::new(boxes.len());
    for (a, &area) in boxes.iter().enumerate() {
        stepper.spend(a / 4)?;
        let area = area.grown(gap);
        (0..a).filter(|&b| area.intersection(boxes[b]).is_some()).for_each(|b| classes.join(a, b));
    }
    let classes = classes.group(groups.into_iter().enumerate());
    Ok(classes.into_iter().map(|class| sorted(class.into_iter().flatten())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{analysis::lists::for_life, cell_set::CellSet};

    #[test]
    fn cells_that_come_into_contact_in_a_later_phase_are_one_group() {
        let stepper = &mut for_life();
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
                proven(by_envelope(stepper, &board, horizon)).unwrap().unwrap().len()
            });
            assert_eq!(groups, [1, 2], "{oscillator}");
        }
    }
}
