//! The vocabulary of every other module: errors, counts, geometry, the budget of memory and work, threads and their queue.

mod budget;
mod count;
mod divisors;
mod error;
mod geometry;
pub(crate) mod queue;
mod raw;
mod threads;
mod union_find;

pub use budget::{Engine, Progress};
pub use count::Count;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{Cell, Rect};

pub(crate) use budget::{Budget, MemoryLimit, Meter, Monitor, Share, Stopwatch, Work, in_order};
pub(crate) use divisors::{common_period, gcd, prime_factors};
pub(crate) use error::{by_name, quoted};
pub(crate) use geometry::moved_too_far;
pub(crate) use raw::{Grow, HUGE_PAGE, Pages, Refused, Vectors, prefetch, set_aside};
pub(crate) use threads::{Finally, Threads};
pub(crate) use union_find::UnionFind;
