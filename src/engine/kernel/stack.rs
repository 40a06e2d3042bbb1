//! A stack of rows of any height that stays cut into strips, so that a step moves no row.

use super::{Kernel, Sweep};

/// Rows of 64 cells with a kernel to step them. They form a ring: the first row lies below the last.
#[derive(Clone)]
pub(crate) struct Stack {
    pub(crate) kernel: Kernel,
    lanes: usize,
    /// The rows of one strip.
    strip: usize,
    /// Row `i` of strip `lane` is `words[i * lanes + lane]`. The kernel's spare pair of vectors follows.
    words: Vec<u64>,
}

impl Stack {
    /// A stack of no rows.
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self { lanes: kernel.lanes(), kernel, strip: 0, words: Vec::new() }
    }

    pub(crate) fn height(&self) -> usize {
        self.strip * self.lanes
    }

    pub(crate) fn memory(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }

    /// Replaces the rows by `rows`, and by as many empty ones after them as fill the last strip.
    pub(crate) fn fill(&mut self, rows: &[u64]) {
        self.strip = 2 * ((rows.len().max(1) - 1) >> (2 * self.lanes).ilog2()) + 2;
        self.words.clear();
        self.words.reserve_exact((self.strip + 2) * self.lanes);
        self.words.resize((self.strip + 2) * self.lanes, 0);
        for (lane, rows) in rows.chunks(self.strip).enumerate() {
            rows.iter().enumerate().for_each(|(i, &row)| self.words[i * self.lanes + lane] = row);
        }
    }

    /// Fills `rows` with the first rows of the stack.
    pub(crate) fn copy_to(&self, rows: &mut [u64]) {
        for (lane, rows) in rows.chunks_mut(self.strip).enumerate() {
            rows.iter_mut().enumerate().for_each(|(i, row)| *row = self.words[i * self.lanes + lane]);
        }
    }

    /// Where row `y` is in `words`.
    #[inline]
    fn position(&self, y: usize) -> usize {
        let (y, strip) = (y as u32, self.strip as u32);
        (y % strip) as usize * self.lanes + (y / strip) as usize
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut u64 {
        let position = self.position(y);
        &mut self.words[position]
    }

    /// The rows from row `first` on. The caller stops at the last.
    #[inline]
    pub(crate) fn rows_from(&self, first: usize) -> impl Iterator<Item = u64> {
        let (mut position, height) = (self.position(first), self.height());
        std::iter::repeat_with(move || {
            let row = self.words[position];
            position += self.lanes;
            position -= if position >= height { height - 1 } else { 0 };
            row
        })
    }

    /// Advances by `generations`, and returns the work. Each moves the rows up by one, as in [`Kernel::advance`].
    ///
    /// The cells beside the rows count as dead, unless the rule alternates. Then each generation spoils a bit at either end.
    #[inline]
    pub(crate) fn advance(&mut self, generations: u32) -> u64 {
        let sweep = Sweep { height: self.height(), generations, separate_strips: false };
        self.invert_in_odd_phase();
        self.kernel.run_circuit(None, &mut self.words, sweep);
        self.kernel.pass(generations.into());
        self.invert_in_odd_phase();
        self.kernel.work(sweep.height as u64 * u64::from(generations))
    }

    #[inline]
    fn invert_in_odd_phase(&mut self) {
        if self.kernel.is_in_odd_phase() {
            self.words.iter_mut().for_each(|row| *row = !*row);
        }
    }
}
