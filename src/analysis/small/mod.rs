//! Running a small pattern of the plane on a bitmap, which is all that nearly every soup needs.
//!
//! The bitmap has a fixed size, so there is nothing to allocate or look up. Spaceships are taken off it as they leave,
//! so it falls asleep once the ash is still. The ash is then cut into groups, and nearly every group is a shape that
//! has been seen before.

mod active;
mod aside;
mod bitmap;
mod departures;
mod run;
mod shapes;

pub(super) use run::{Kept, SmallRun};
