//! A cell as the key of a hash table.

use std::hash::{Hash, Hasher};

use crate::base::{Cell, FastMap};

/// 2^64 divided by the golden ratio: the multiplier that spreads neighbouring integers most evenly.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// A hash map from positions.
pub(crate) type KeyMap<V> = FastMap<Key, V>;

/// A position that hashes well at every spacing.
///
/// `rustc-hash` multiplies an integer, which carries its bits upwards only: cells 2^48 apart would crowd
/// into a few buckets. So high halves are folded onto low ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) Cell);

impl Key {
    /// A hash that is fit to be added up. A sum of linear hashes would know only the centre of the cells.
    pub(super) fn scrambled(&self) -> u64 {
        let scramble = |word: u64| {
            let word = (word ^ word >> 32).wrapping_mul(GOLDEN_RATIO);
            (word ^ word >> 29).wrapping_mul(GOLDEN_RATIO).rotate_left(32)
        };
        let (x, y) = self.0;
        scramble(scramble(x as u64 ^ GOLDEN_RATIO).wrapping_add(y as u64))
    }
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (x, y) = self.0;
        let product = u128::from(x as u64) * u128::from(GOLDEN_RATIO);
        let both = (product as u64 ^ (product >> 64) as u64).wrapping_add(y as u64);
        state.write_u64(both ^ both >> 32);
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, hash::BuildHasher};

    use rustc_hash::FxBuildHasher;

    use super::*;

    #[test]
    fn lattices_of_every_spacing_spread_over_the_buckets() {
        for shift in 0..=56 {
            let lattice = (0..4096i64).map(|i| Key(((i % 64) << shift, (i / 64) << shift)));
            let buckets: HashSet<u64> = lattice.map(|key| FxBuildHasher.hash_one(key) % 8192).collect();
            assert!(buckets.len() > 2048, "spacing 2^{shift} uses {} buckets", buckets.len());
        }
    }
}
