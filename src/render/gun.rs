//! A seamless loop of a gun.
//!
//! A gun as a whole never repeats, since its stream grows. But any fixed window repeats once the head of the
//! stream has left it.

use super::{camera::Camera, region::Region, subject};
use crate::{
    base::{Count, Result},
    universe::Universe,
};

/// The least length of stream to show, which is enough for two gliders of the densest streams.
const SHORTEST_STREAM: i128 = 12;
/// The generations in which a glider moves by one cell.
const GLIDER_PACE: i128 = 4;
/// The wait for the stream to leave the window doubles at most this often.
const MOST_DOUBLINGS: u32 = 12;

/// Whether the gun of this `period` is already at work, so that its loop skips nothing worth seeing.
///
/// A pattern that only turns into a gun has few of the same cells alive a period later.
pub(super) fn is_at_work(universe: &Universe, period: u64) -> Result<bool> {
    let mut later = universe.clone();
    later.advance(period)?;
    let cells = universe.to_cell_set()?;
    Ok(2 * cells.iter().filter(|&cell| later.get(cell)).count() > cells.len())
}

/// `body`, which holds the gun in every phase, with room on the sides where its streams leave.
pub(super) fn with_streams(body: Region, universe: &Universe, period: u64) -> Result<Region> {
    let length = SHORTEST_STREAM.max(body.longer_side() / 3);
    let mut later = universe.clone();
    later.advance(u64::try_from(GLIDER_PACE * length).unwrap_or(u64::MAX).saturating_add(period))?;
    let reached = subject::live_cells(&later)?.cells;
    Ok(reached
        .and_then(|cells| cells.intersection(body.grown(length)))
        .map_or(body, |cells| cells.union(body)))
}

/// Advances the gun to a generation from which `camera` sees the same again after `span`, and tells whether it found one.
pub(super) fn warm_up(start: &mut Universe, period: u64, span: &Count, camera: &Camera) -> Result<bool> {
    for doublings in 0..=MOST_DOUBLINGS {
        let mut end = start.clone();
        end.advance_to(&(&start.generation() + span))?;
        if camera.expose(start)? == camera.expose(&end)? {
            return Ok(true);
        }
        start.advance(period << doublings)?;
    }
    Ok(false)
}
