//! Which bands of which tiles are awake.

use super::{
    Bands, Change,
    links::{Links, MISSING},
    sheet::ALL_BANDS,
};
use crate::base::{Grow, Refused};

/// Set beside a tile's awake bands if they are to be visited in the next two waves.
///
/// That follows an edit. After one wave the edited sheet is the other sheet, and it does not hold the future of
/// the new present one, as a sleeping row's must. The second visit overwrites it.
const TWICE: Bands = 1 << 15;

/// The tiles whose bands are tested at once.
const SCAN: usize = 32;

#[derive(Clone)]
pub(super) struct AwakeBands {
    /// Indexed by tile, and padded to a multiple of [`SCAN`].
    awake: Vec<Bands>,
    /// Changes that reach tiles which are missing or across a seam, for the tile map to pass on.
    pub(super) unlinked: Vec<(u32, Change)>,
}

impl AwakeBands {
    pub(super) fn new() -> Self {
        Self { awake: vec![0; SCAN], unlinked: Vec::new() }
    }

    /// Makes room for `tile` to be awake, and for every tile up to it to have an unlinked change.
    pub(super) fn make_room_for(&mut self, tile: usize) -> Result<(), Refused> {
        let len = (tile + 1).next_multiple_of(SCAN);
        self.awake.make_room(len - self.awake.len())?;
        self.awake.resize(len, 0);
        self.unlinked.make_room(tile.saturating_sub(self.unlinked.len()))
    }

    pub(super) fn clear(&mut self) {
        self.awake.fill(0);
        self.unlinked.clear();
    }

    /// The awake bands of a tile, with the flag [`TWICE`]. It is 0 if the tile is asleep.
    pub(super) fn of(&self, tile: usize) -> Bands {
        self.awake[tile]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.awake[1..].iter().all(|&bands| bands == 0)
    }

    pub(super) fn wake(&mut self, tile: u32, bands: Bands) {
        self.awake[tile as usize] |= bands;
    }

    /// Keeps the bands of `tile` that the next wave visits awake for one more.
    pub(super) fn repeat(&mut self, tile: u32) {
        self.wake(tile, TWICE);
    }

    /// Wakes what a `change` in `tile` can reach.
    #[inline(always)]
    pub(super) fn wake_neighbours(&mut self, tile: u32, links: &Links, change: Change) {
        let awake = self.awake.as_mut_slice();
        if change.stays_inside() && !links.is_edge {
            awake[tile as usize] |= change.reach()[4];
            return;
        }
        // Testing each neighbour for being missing would be nine unpredictable branches. So all nine are woken,
        // and if tile 0 is awake afterwards, the change reaches a tile that has yet to be made.
        awake[MISSING as usize] = 0;
        for (neighbour, bands) in links.around.into_iter().zip(change.reach()) {
            awake[neighbour as usize] |= bands;
        }
        if awake[MISSING as usize] != 0 || links.is_edge && change.anywhere != 0 {
            self.unlinked.push((tile, change));
        }
    }

    /// Lists the awake tiles in the order of memory, and puts them to sleep.
    #[inline(always)]
    pub(super) fn take(&mut self, mut list: impl FnMut(u32, Bands)) {
        self.awake[MISSING as usize] = 0;
        for (first, group) in (0..).step_by(SCAN).zip(self.awake.as_chunks_mut::<SCAN>().0) {
            if group.iter().fold(0, |any, bands| any | bands) == 0 {
                continue;
            }
            let mut awake =
                (0..).zip(&*group).fold(0u32, |awake, (i, &bands)| awake | u32::from(bands != 0) << i);
            while awake != 0 {
                let i = awake.trailing_zeros();
                let bands = &mut group[i as usize];
                list(first + i, *bands & ALL_BANDS);
                *bands = if *bands & TWICE == 0 { 0 } else { *bands & ALL_BANDS };
                awake &= awake - 1;
            }
        }
    }
}
