//! Random soups.
//!
//! The cells for a seed are permanent. Each word of 64 cells has a SplitMix64 stream of its own, keyed by the
//! seed and the word's place in the soup, so a soup looks like the top-left corner of any larger one.

use super::{Builder, Universe};
use crate::base::{Error, ErrorKind, Rect, Result};

/// Time follows the area however thin the soup, and this much takes minutes.
const MAX_AREA: u64 = 1 << 40;

/// The words that go to the sink at a time, so that a very wide row needs no more memory than a short one.
const WORDS_AT_A_TIME: usize = 1024;

/// The work of drawing 64 cells and storing them.
const WORK_PER_WORD: u64 = 40;

impl Builder {
    /// A rectangle of random cells, each alive with probability `density`.
    ///
    /// The same arguments give the same cells on every platform and in every version. The soup is centred
    /// on the origin as a bounded grid is, and so fills a grid of its own size. With
    /// [`edges`](Self::edges) and no grid in the rule, it gets that grid.
    ///
    /// ```
    /// use sparselife::Universe;
    ///
    /// let mut soup = Universe::builder().soup(16, 16, 0.5, 42)?;
    /// soup.advance(100)?;
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the density is not from 0 to 1, or the soup is larger than the rule's grid, has an area above 2^40
    /// or does not fit in the memory limit, or the monitor stops the work.
    pub fn soup(mut self, width: u64, height: u64, density: f64, seed: u64) -> Result<Universe> {
        if !(0.0..=1.0).contains(&density) {
            return Err(Error::invalid(format!("the density must be from 0 to 1, not {density}")));
        }
        let area = width.checked_mul(height).filter(|&area| area <= MAX_AREA).ok_or_else(|| {
            Error::new(
                ErrorKind::TooLarge,
                format!("a {width}×{height} soup is past the limit of 2^40 cells"),
            )
        })?;
        if area == 0 {
            return self.build();
        }
        self = self.with_edges_applied(Some((width, height)))?;
        let (left, top) = (-(width as i64 / 2), -(height as i64 / 2));
        let place = Rect::new((left, top), (left + width as i64 - 1, top + height as i64 - 1));
        if self.rule.as_ref().and_then(|rule| rule.area()).is_some_and(|grid| !grid.covers(place)) {
            let message = format!("a {width}×{height} soup is larger than the rule's grid");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let budget = self.budget.clone();
        let meter = budget.meter();
        self.fill(|sink| {
            // This refuses at once a soup that cannot fit. One that is large enough for that to matter has at least
            // half of the cells, and of the occupied 64×64 squares, that its density leads one to expect.
            let (cells, squares) = (area as f64 * density, area as f64 * density.min(1.0 / 4096.0));
            sink.expect((cells / 2.0) as u64, (squares / 2.0) as u64)?;
            let mut words = Vec::with_capacity(WORDS_AT_A_TIME);
            for y in 0..height {
                let row = mix(mix(seed).wrapping_add(y));
                for start in (0..width).step_by(64 * WORDS_AT_A_TIME) {
                    words.clear();
                    words.extend((start..width).step_by(64).take(WORDS_AT_A_TIME).map(|x| {
                        let inside = u64::MAX >> 64u64.saturating_sub(width - x);
                        random_word(mix(row.wrapping_add(x / 64)), density) & inside
                    }));
                    sink.row((left + start as i64, top + y as i64), &words)?;
                    meter.spend(WORK_PER_WORD * words.len() as u64, 0)?;
                }
            }
            Ok(())
        })
    }
}

/// The step between the states of SplitMix64: 2^64 divided by the golden ratio.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output of SplitMix64 that follows `state`.
fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(GOLDEN_RATIO);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// Compares 64 random fractions with `density` at once, a binary digit of each at a time.
///
/// Each digit decides half of the cells that are left: a density of one half takes one draw, others about
/// seven.
fn random_word(mut state: u64, density: f64) -> u64 {
    if density == 1.0 {
        return u64::MAX;
    }
    let mut digits = (density * (1u128 << 64) as f64) as u64;
    let (mut alive, mut undecided) = (0, u64::MAX);
    while digits != 0 && undecided != 0 {
        let zeros = mix(state);
        if digits >> 63 == 1 {
            alive |= undecided & zeros;
            undecided &= !zeros;
        } else {
            undecided &= zeros;
        }
        (state, digits) = (state.wrapping_add(GOLDEN_RATIO), digits << 1);
    }
    alive
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::{Edges, Rule};

    fn soup(width: u64, height: u64, density: f64, seed: u64) -> Universe {
        Universe::builder().soup(width, height, density, seed).unwrap()
    }

    #[test]
    fn the_cells_for_a_seed_never_change() {
        let digest = |width: i64, height: i64, density, seed| {
            let cells = soup(width as u64, height as u64, density, seed).to_cell_set().unwrap();
            let from_corner = cells.iter().map(|(x, y)| (x + width / 2, y + height / 2));
            (cells.len(), from_corner.map(|(x, y)| (x + 1) * (y + 1) * (x + 3 * y)).sum::<i64>())
        };
        assert_eq!(digest(100, 70, 0.5, 0), (3473, 1_292_329_920));
        assert_eq!(digest(100, 70, 0.3, u64::MAX), (2037, 735_423_136));
        assert_eq!(digest(70_000, 2, 0.01, 42), (1494, 3_644_222_969_114));
    }

    #[test]
    fn the_share_of_live_cells_is_the_density() {
        for density in [0.0, 0.02, 0.37, 0.5, 0.9, 1.0] {
            let share = soup(300, 300, density, 7).population().to_f64() / 90_000.0;
            let deviation = (density * (1.0 - density) / 90_000.0).sqrt();
            assert!((share - density).abs() <= 4.0 * deviation, "{density}: {share}");
        }
    }

    #[test]
    fn a_soup_fills_a_grid_of_its_size_and_is_refused_on_a_smaller_one() {
        let torus = Universe::builder().rule(Rule::LIFE.with_grid(65, 4, Edges::Wrap).unwrap());
        let full = torus.clone().soup(65, 4, 1.0, 0).unwrap();
        assert_eq!(full.bounds().unwrap(), full.rule().area());
        assert_eq!(torus.soup(65, 5, 0.0, 0).unwrap_err().kind(), ErrorKind::OutOfRange);
    }

    #[test]
    fn the_monitor_stops_the_making_of_a_soup_however_thin() {
        for (width, height, density) in [(1 << 20, 1 << 20, 0.0), (1, 1 << 40, 1e-12), (4096, 4096, 0.5)] {
            let builder = Universe::builder().monitor(|_| std::ops::ControlFlow::Break(()));
            assert_eq!(builder.soup(width, height, density, 0).unwrap_err().kind(), ErrorKind::Cancelled);
        }
    }

    #[test]
    fn a_density_that_is_no_probability_is_refused() {
        for density in [-0.1, 1.1, f64::NAN] {
            assert_eq!(Universe::builder().soup(4, 4, density, 0).unwrap_err().kind(), ErrorKind::Invalid);
        }
    }
}
