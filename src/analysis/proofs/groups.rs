//! Cutting a board into groups that stay out of contact for a while, and that each recur when run alone.

use std::rc::Rc;

use crate::{
    analysis::{
        lists::{
            Attempt, CONTACT, Group, Halt, Orbit, Stepper, WORK_PER_STEP, along_open_axes, clusters,
            first_proven, present, proven, require, shifted, sorted,
        },
        report::BYTES_BESIDE_A_LIST,
    },
    base::{Cell, FastMap, Rect, UnionFind},
    rule::Grid,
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

/// What a cell takes in a table that doubles as it grows, and in the list of its piece.
const BYTES_PER_CELL: usize = 160;

/// The groups that go through `orbit`, which lies on a bounded `grid`. The `stepper` is one for the plane.
///
/// Apgcodes describe objects of the plane. So the cycle is cut into pieces that lie apart, each piece is joined up across
/// the seams, and it is run alone on the plane. The pieces have a census if together they do just what the board does.
pub(super) fn unrolled(stepper: &mut Stepper, grid: Grid, orbit: &Orbit) -> Attempt<Vec<Group>> {
    // A chain of objects in contact may reach round the board. They can still be counted if each lives by itself.
    let reaches = if grid.wraps() { &[CONTACT, 1][..] } else { &[CONTACT] };
    let cut = first_proven(reaches.iter().map(|&reach| pieces(stepper, grid, orbit, reach)))?;
    let mut groups = Vec::new();
    for piece in cut {
        groups.extend(periodic_groups(stepper, &piece, orbit.period())?);
    }
    require(groups.iter().all(|group| group.orbit.velocity == orbit.velocity))?;
    let phases = orbit.phases.iter().map(|phase| (phase, (0, 0))).chain([(&orbit.phases[0], orbit.shift)]);
    for (time, (phase, shift)) in (0..).zip(phases) {
        stepper.spend(phase.len())?;
        let cells = groups.iter().flat_map(|group| group.cells_at(time));
        let folded: Option<Vec<Cell>> = cells.map(|cell| grid.fold(cell)).collect();
        require(folded.is_some_and(|cells| sorted(cells).into_iter().eq(shifted(phase, shift))))?;
    }
    Ok(groups)
}

/// The first phase of `orbit` in pieces, each in one part on the plane. Cells of any phases that are at most `reach`
/// apart belong to one piece. It fails if a piece reaches round the board and meets itself.
fn pieces(stepper: &Stepper, grid: Grid, orbit: &Orbit, reach: i64) -> Attempt<Vec<Vec<Cell>>> {
    // For each cell of the board that is ever alive, its place on the plane once it has been reached.
    let mut places: FastMap<Cell, Option<Cell>> = FastMap::default();
    for phase in &orbit.phases {
        stepper.meter.fit((places.len() + phase.len()) * BYTES_PER_CELL)?;
        places.extend(phase.iter().map(|&cell| (cell, None)));
    }
    let (first_phase, mut pieces) = (&orbit.phases[0], Vec::new());
    for &seed in first_phase {
        if places[&seed].is_some() {
            continue;
        }
        places.insert(seed, Some(seed));
        let (mut piece, mut waiting) = (Vec::new(), vec![(seed, seed)]);
        while let Some((on_board, (x, y))) = waiting.pop() {
            stepper.spend(8)?;
            piece.extend(first_phase.binary_search(&on_board).ok().map(|_| (x, y)));
            for near in (x - reach..=x + reach).flat_map(|x| (y - reach..=y + reach).map(move |y| (x, y))) {
                let Some(on_board) = grid.fold(near) else { continue };
                let Some(place) = places.get_mut(&on_board) else { continue };
                waiting.extend(place.is_none().then_some((on_board, near)));
                require(*place.get_or_insert(near) == near)?;
            }
        }
        pieces.push(sorted(piece));
    }
    Ok(pieces)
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
