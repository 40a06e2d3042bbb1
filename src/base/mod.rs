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
pub(crate) use geometry::{Point, moved_too_far};
pub(crate) use raw::{Grow, HUGE_PAGE, Pages, Refused, Vectors, prefetch, set_aside};
pub(crate) use threads::{Apart, Finally, GoOn, Threads, lock};
pub(crate) use union_find::UnionFind;

/// Hash tables with a fast hash function. Those of `hashbrown` can also tell how much memory they hold.
pub(crate) type FastMap<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
pub(crate) type FastSet<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}
