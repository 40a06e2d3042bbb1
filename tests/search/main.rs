//! Catagolue's soups and searches of them.

#![cfg(feature = "search")]

mod census;
mod saved;
mod soups;

use std::ops::Range;

use sparselife::{Rule, SoupCensus, SoupSymmetry};

/// The census of some soups of Life with no symmetry.
fn searched(prefix: &str, numbers: Range<u64>) -> SoupCensus {
    let mut census = SoupCensus::new(Rule::LIFE, SoupSymmetry::C1);
    census.search(prefix, numbers).unwrap();
    census
}
