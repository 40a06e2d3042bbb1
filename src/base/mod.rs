//! The vocabulary of every other module: errors, counts, geometry, the budget of memory and work, and threads.

mod budget;
mod count;
mod error;
mod geometry;
mod raw;
mod threads;

pub use count::Count;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Cell, Rect};

pub(crate) use budget::{MemoryLimit, Meter, Stopwatch, Watcher, Work, in_order};
pub(crate) use count::gcd;
pub(crate) use error::{by_name, quoted};
pub(crate) use geometry::moved_too_far;
pub(crate) use raw::{Grow, HUGE_PAGE, Pages, Refused, Vectors, prefetch, set_aside};
pub(crate) use threads::{Finally, Threads};
