//! Sorting that can be stopped.

use crate::error::Result;

/// Calls `visit` with all of `items` in order, a stretch at a time.
///
/// Sorting gigabytes takes seconds in which no monitor is polled. So a long list is only split at its median,
/// and each half is sorted when its turn comes.
pub(crate) fn in_order<T: Ord>(items: &mut [T], visit: &mut impl FnMut(&[T]) -> Result<()>) -> Result<()> {
    /// This many are sorted in some milliseconds.
    const STRETCH: usize = 1 << 16;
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
