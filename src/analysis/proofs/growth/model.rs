//! Copies of a growing board that are a period apart, and a formula for it at that moment of each period to come.

use crate::{
    analysis::{
        lists::{Attempt, Halt, Stepper, distance, holds, live_cells, moved, population, present, require},
        proofs::moment::Moment,
    },
    base::{Cell, Result, Share},
    engine::Core,
    tree::ones,
};

/// A model is fitted to this many boards. With only two, cells often line up like a trail by chance.
pub(super) const LAPS: usize = 3;

/// The sorted cells of each board.
pub(super) type Laps = [Vec<Cell>; LAPS];

/// What the lists of one fit take for each of their cells: the cell, its place in two models and in a layout.
const BYTES_PER_CELL: usize = 5 * size_of::<Cell>();

pub(super) struct Boards(Vec<Moment>);

impl Boards {
    /// Boards from `wait` generations after `now`. Together they may hold as much memory as the stepper's lists.
    pub(super) fn new(stepper: &Stepper, now: &Moment, wait: u64, period: u64) -> Attempt<Self> {
        stepper.afford(population(&now.core) as usize, 2 * LAPS as u64)?;
        let mut boards = vec![now.copy_within(stepper.meter.limit().share(Share::COMPARED_BOARD))?];
        stepper.meter.charge(boards[0].advance(wait)?);
        for lap in 1..LAPS {
            boards.push(boards[lap - 1].clone());
            stepper.meter.charge(boards[lap].advance(period)?);
        }
        Ok(Self(boards))
    }

    pub(super) fn first(&self) -> &Core {
        &self.0[0].core
    }

    /// The cells that the last board has more than the one before.
    pub(super) fn gain(&self) -> u64 {
        population(&self.0[LAPS - 1].core).saturating_sub(population(&self.0[LAPS - 2].core))
    }

    pub(super) fn advance(&mut self, stepper: &Stepper, generations: u64) -> Result<()> {
        self.0
            .iter_mut()
            .try_for_each(|board| board.advance(generations).map(|work| stepper.meter.charge(work)))
    }

    pub(super) fn read(&self, stepper: &Stepper) -> Attempt<Laps> {
        let cells =
            self.0.iter().map(|board| population(&board.core) as usize).fold(0, usize::saturating_add);
        stepper.spend(cells)?;
        stepper.meter.fit(cells.saturating_mul(BYTES_PER_CELL))?;
        let read = |lap: usize| live_cells(&self.0[lap].core, stepper.budget);
        Ok([read(0)?, read(1)?, read(2)?])
    }
}

/// Fewer evenly spaced cells than this are often there by chance.
const SHORTEST_TRACK: i64 = 3;

/// A cell that moves with a region, which is given by its number.
pub(super) type Member = (Cell, usize);

/// A row of evenly spaced cells. Its two ends move with different regions, so it gains a cell in each period.
#[derive(Clone, Copy)]
pub(super) struct Track {
    pub(super) ends: [Member; 2],
    /// From one cell to the next: the shift of the second end less that of the first.
    pub(super) spacing: Cell,
}

impl Track {
    /// The cells of the present lap.
    fn cells(self) -> impl Iterator<Item = Cell> {
        let [(first, _), (last, _)] = self.ends;
        (0..=distance(first, last) / distance(self.spacing, (0, 0)))
            .map(move |n| moved(first, self.spacing, n))
    }
}

/// Every live cell, as a member of a region or as part of a track. *Lap* k is k periods later.
#[derive(Clone)]
pub(super) struct Model {
    /// How far each region moves in a period.
    pub(super) shifts: Vec<Cell>,
    /// The cells outside the tracks, and the ends of the tracks.
    pub(super) members: Vec<Member>,
    /// Sorted by the regions at their ends.
    pub(super) tracks: Vec<Track>,
}

impl Model {
    /// The model with these `shifts` that gives exactly the cells of `laps`.
    pub(super) fn fit(stepper: &mut Stepper, shifts: &[Cell], laps: &Laps) -> Attempt<Self> {
        let cells = &laps[0];
        // For each cell, a bit for each region with which it could be moving.
        let mut options = vec![0u32; cells.len()];
        for (region, &shift) in shifts.iter().enumerate() {
            stepper.spend(cells.len() / 4)?;
            let (mut next, mut last) = (present(&laps[1]), present(&laps[2]));
            for (bits, &cell) in options.iter_mut().zip(cells) {
                *bits |= u32::from(next(moved(cell, shift, 1)) && last(moved(cell, shift, 2))) << region;
            }
        }

        let (mut tracks, mut in_track) = (Vec::new(), vec![false; cells.len()]);
        let all = u64::from(options.iter().fold(0, |all, bits| all | bits));
        for pair in ones(all).flat_map(|a| ones(all).filter(move |&b| a < b).map(move |b| [a, b])) {
            stepper.spend(cells.len() / 32)?;
            let both = 1 << pair[0] | 1 << pair[1];
            for start in (0..cells.len()).filter(|&index| options[index] & both == both) {
                stepper.spend(2)?;
                let fits = |index: usize| options[index] & both == both;
                if let Some((track, indices)) = track_from(start, pair, shifts, laps, fits) {
                    indices.into_iter().for_each(|index| in_track[index] = true);
                    tracks.push(track);
                }
            }
        }

        let others =
            (0..cells.len()).filter(|&index| !in_track[index]).map(|index| (cells[index], options[index]));
        let members = members(stepper, &tracks, others)?;
        let model = Self { shifts: shifts.to_vec(), members, tracks };
        require(model.describes(stepper, laps)?)?;
        Ok(model)
    }

    /// Whether the model's first laps are `laps`, cell for cell.
    pub(super) fn describes(&self, stepper: &mut Stepper, laps: &Laps) -> Attempt<bool> {
        let mut model = self.clone();
        for cells in laps {
            stepper.spend(cells.len())?;
            let mut own: Vec<Cell> = model.cells().collect();
            stepper.meter.sort(&mut own)?;
            own.dedup();
            if own != *cells {
                return Ok(false);
            }
            model = model.next_lap();
        }
        Ok(true)
    }

    /// The cells of the present lap, in no order. The ends of the tracks come twice.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.members.iter().map(|member| member.0).chain(self.tracks.iter().flat_map(|track| track.cells()))
    }

    /// Where `member` is in `lap`.
    pub(super) fn place(&self, (cell, region): Member, lap: i64) -> Cell {
        moved(cell, self.shifts[region], lap)
    }

    /// The same model, a period later.
    pub(super) fn next_lap(&self) -> Self {
        let next = |member: Member| (self.place(member, 1), member.1);
        Self {
            shifts: self.shifts.clone(),
            members: self.members.iter().copied().map(next).collect(),
            tracks: self.tracks.iter().map(|&track| Track { ends: track.ends.map(next), ..track }).collect(),
        }
    }

    /// All that defines `region` with its trails, however long they get, moved by `shift`: each member with
    /// `region`, and each end of a track with the region at its other end.
    pub(super) fn outline(&self, region: usize, shift: Cell) -> Vec<Member> {
        let ends = self.tracks.iter().flat_map(|&Track { ends: [a, b], .. }| [(a, b.1), (b, a.1)]);
        let all = self.members.iter().map(|&member| (member, region)).chain(ends);
        let own = all.filter(|(member, _)| member.1 == region);
        let mut outline: Vec<Member> =
            own.map(|((cell, _), towards)| (moved(cell, shift, 1), towards)).collect();
        outline.sort_unstable();
        outline
    }
}

/// The track between a `pair` of regions that begins with the cell at `start`, and the indices of its cells.
///
/// All its cells must be ones that `fit`, and in no lap may the row go on past its ends.
fn track_from(
    start: usize,
    pair: [usize; 2],
    shifts: &[Cell],
    laps: &Laps,
    fits: impl Fn(usize) -> bool,
) -> Option<(Track, Vec<usize>)> {
    let (cells, [from, to]) = (&laps[0], pair.map(|region| shifts[region]));
    let spacing = moved(to, from, -1);
    let goes_on = |cell: Cell, shift: Cell, way: i64| {
        (0..).zip(laps).any(|(lap, cells)| holds(cells, moved(moved(cell, shift, lap), spacing, way)))
    };
    let first = cells[start];
    if goes_on(first, from, -1) {
        return None;
    }
    let index_of = |n: i64| cells.binary_search(&moved(first, spacing, n)).ok().filter(|&index| fits(index));
    let indices: Vec<usize> = (0..).map_while(index_of).collect();
    let last = moved(first, spacing, indices.len() as i64 - 1);
    let track = Track { ends: [(first, pair[0]), (last, pair[1])], spacing };
    (indices.len() as i64 >= SHORTEST_TRACK && !goes_on(last, to, 1)).then_some((track, indices))
}

/// The ends of `tracks`, and the `others`, each given to one of the regions that it has a bit for.
///
/// Where there is a choice, a cell goes with the nearest one that had none.
fn members(
    stepper: &mut Stepper,
    tracks: &[Track],
    others: impl Iterator<Item = (Cell, u32)>,
) -> Attempt<Vec<Member>> {
    let mut certain: Vec<Member> = tracks.iter().flat_map(|track| track.ends).collect();
    let mut open = Vec::new();
    for (cell, options) in others {
        match options.count_ones() {
            0 => return Err(Halt::Unproven),
            1 => certain.push((cell, options.trailing_zeros() as usize)),
            _ => open.push((cell, options)),
        }
    }
    stepper.meter.sort(&mut certain)?;
    certain.dedup();

    let mut chosen = Vec::new();
    for (cell, options) in open {
        let (left, right) = certain.split_at(certain.partition_point(|member| member.0 < cell));
        let (mut nearest, mut looked_at) = ((i64::MAX, options.trailing_zeros() as usize), 0);
        let mut look_at = |&(other, region): &Member| {
            if options >> region & 1 == 1 {
                nearest = nearest.min((distance(cell, other), region));
            }
            looked_at += 1;
            (cell.0 - other.0).abs() < nearest.0
        };
        let _ = (right.iter().all(&mut look_at), left.iter().rev().all(&mut look_at));
        stepper.spend(looked_at / 16)?;
        chosen.push((cell, nearest.1));
    }
    certain.append(&mut chosen);
    Ok(certain)
}
