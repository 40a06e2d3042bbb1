//! Sorting that can be stopped.

use super::Meter;
use crate::base::Result;

/// This many items are sorted in some milliseconds.
const STRETCH: usize = 1 << 16;

impl Meter<'_> {
    /// Sorts a list that may be long, and polls on the way. That counts as no work.
    pub(crate) fn sort<T: Ord>(&self, items: &mut [T]) -> Result<()> {
        match items.len() {
            ..=STRETCH => in_order(items, &mut |_| Ok(())),
            _ if items.is_sorted() => self.poll(0),
            _ => in_order(items, &mut |_| self.poll(0)),
        }
    }
}

/// Calls `visit` with all of `items` in order, a stretch at a time.
///
/// Sorting gigabytes takes seconds in which no monitor is polled. So a long list is only split at its median,
/// and each half is sorted when its turn comes.
pub(crate) fn in_order<T: Ord>(items: &mut [T], visit: &mut impl FnMut(&[T]) -> Result<()>) -> Result<()> {
    if items.len() <= STRETCH {
        items.sort_unstable();
        return visit(items);
    }
    let middle = items.len() / 2;
    items.select_nth_unstable(middle);
    let (first, second) = items.split_at_mut(middle);
    in_order(first, visit)?;
    in_order(second, visit)
}

#[test]
fn a_long_list_comes_whole_and_in_order() {
    let (mut items, mut seen): (Vec<u64>, Vec<u64>) =
        ((0..300_007).map(|i| i * 7919 % 300_007).collect(), Vec::new());
    in_order(&mut items, &mut |stretch| {
        seen.extend(stretch);
        Ok(())
    })
    .unwrap();
    assert!(seen.into_iter().eq(0..300_007));
}
