//! Running a small pattern of the plane on a bitmap, which is all that nearly every soup needs.
//!
//! The bitmap has a fixed size, so there is nothing to allocate or look up. Spaceships are taken off it as they leave,
//! so it falls asleep once the ash is still. The ash is then cut into groups, and nearly every group is a shape that
//! has been seen before.
//!
//! ```text
//! run                 run a pattern until it repeats, and keep boards to go back to
//! departures, aside   recognise spaceships; hold them and still lifes off the bitmap
//! still, shapes       cut up the ash; remember what a shape is
//! active, bitmap      step eight generations at a time; hold the cells
//! ```

mod active;
mod aside;
mod bitmap;
mod departures;
mod run;
mod shapes;
mod still;

pub(super) use run::{Kept, SmallRun};
