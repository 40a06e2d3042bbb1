//! A seamless loop of a gun.
//!
//! A gun as a whole never repeats, since its stream grows. But any fixed window repeats once the head of the
//! stream has left it.

use super::{camera::Camera, subject};
use crate::{
    base::{Count, Rect, Result},
    universe::Universe,
};

/// The least length of stream to show, which is enough for two gliders of the densest streams.
const SHORTEST_STREAM: u64 = 12;
/// The generations in which a glider moves by one cell.
const GLIDER_PACE: u64 = 4;
/// The wait for the stream to leave the window doubles at most this often.
const MOST_DOUBLINGS: u32 = 12;

/// Whether the pattern is already a gun of this `period`: most of its cells are alive again a period later.
///
/// One that only turns into a gun is not drawn as a loop, which would skip how it does so.
pub(super) fn is_at_work(universe: &Universe, period: u64) -> Result<bool> {
    let mut later = universe.clone();
    later.advance(period)?;
    let cells = universe.to_cell_set()?;
    Ok(2 * cells.iter().filter(|&cell| later.get(cell)).count() > cells.len())
}

/// `body`, which holds the gun in every phase, with room on the sides where its streams leave.
pub(super) fn with_streams(body: Rect, universe: &Universe, period: u64) -> Result<Rect> {
    let (length, mut later) = (SHORTEST_STREAM.max((body.longer_side() / 3) as u64), universe.clone());
    later.advance(GLIDER_PACE.saturating_mul(length).saturating_add(period))?;
    let streams =
        subject::live_cells(&later)?.cells.and_then(|all| all.intersection(body.grown(length as i64)));
    Ok(streams.map_or(body, |streams| streams.union(body)))
}

/// The generations to wait until `camera` sees the same again `span` generations later, or 0 if no wait is found.
pub(super) fn warm_up(mut start: Universe, period: u64, span: &Count, camera: &Camera) -> Result<u64> {
    for doublings in 0..=MOST_DOUBLINGS {
        let mut end = start.clone();
        end.advance_to(&(&start.generation() + span))?;
        if camera.expose(&start)? == camera.expose(&end)? {
            return Ok((period << doublings) - period);
        }
        start.advance(period << doublings)?;
    }
    Ok(0)
}
