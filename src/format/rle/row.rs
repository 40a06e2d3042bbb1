//! A stretch of a row as bits, and the inner loop that fills it from RLE.
//!
//! In a soup the next run cannot be predicted, so a branch on its kind or length would cost more than all the
//! rest. But nearly every count is one digit, and then the cells that two bytes stand for depend only on those
//! bytes and the one before. A table of all such triples turns eight bytes into bits with a single branch.

/// The cells that a [`Row`] holds.
pub(super) const CAPACITY: usize = 1 << 14;

/// The bytes that the inner loop takes at once, or not at all.
pub(super) const GROUP: usize = 8;

/// The most cells that a group stands for, as in `9` and then `o9b9o9bo`.
const GROUP_CELLS: usize = 37;

/// What a byte is to the inner loop. The digits 1 to 9 are their own classes.
pub(super) type Class = u8;

pub(super) const BLANK: Class = 0;
pub(super) const DEAD: Class = 10;
pub(super) const LIVE: Class = 11;
/// Whatever the inner loop does not take.
pub(super) const OTHER: Class = 15;

/// For three classes as hexadecimal digits, the cells of the last two, shifted past six bits for their number.
/// That number is 63 if they are not short runs.
static TRIPLES: [u16; 1 << 12] = {
    let mut table = [0; 1 << 12];
    let mut triple = 0;
    while triple < table.len() {
        let (mut cells, mut length, mut position) = (0, 0, 0);
        while position < 2 && length < 63 {
            let pair = (triple >> (4 - 4 * position)) as u8;
            match (count_of(pair >> 4), pair & 15) {
                (count, class @ (DEAD | LIVE)) => {
                    let run = if count == 0 { 1 } else { count as u16 };
                    cells |= (((class == LIVE) as u16) * ((1 << run) - 1)) << length;
                    length += run;
                }
                (0, BLANK..=9) => {}
                _ => length = 63,
            }
            position += 1;
        }
        table[triple] = cells << 6 | length;
        triple += 1;
    }
    table
};

/// The count that is open after a byte of this class, or 0.
const fn count_of(class: Class) -> u8 {
    if class <= 9 { class } else { 0 }
}

pub(super) struct Row {
    /// The word that holds the end is 0 past the end. Later words are stale.
    words: [u64; CAPACITY / 64 + 2],
    pub(super) length: usize,
}

impl Row {
    pub(super) fn new() -> Self {
        Self { words: [0; _], length: 0 }
    }

    pub(super) fn clear(&mut self) {
        (self.words[0], self.length) = (0, 0);
    }

    /// The cells up to the last word with a live one.
    pub(super) fn words(&self) -> &[u64] {
        let last = self.words[..=self.length / 64].iter().rposition(|&word| word != 0);
        &self.words[..last.map_or(0, |last| last + 1)]
    }

    /// Adds up to 64 cells.
    #[inline(always)]
    fn push(&mut self, cells: u64, length: usize) {
        let (word, shift) = (self.length / 64, self.length % 64);
        self.words[word] |= cells << shift;
        self.words[word + 1] = cells >> 1 >> (63 - shift);
        self.length += length;
    }

    #[inline]
    pub(super) fn push_run(&mut self, alive: bool, mut length: usize) {
        let cells = u64::from(alive).wrapping_neg();
        while length >= 64 {
            self.push(cells, 64);
            length -= 64;
        }
        self.push(cells & !(u64::MAX << length), length);
    }

    /// Adds the short runs at the start of `bytes` while the row stays within `room` cells.
    ///
    /// `count` is the count that is open, before and after. Returns the number of bytes taken.
    pub(super) fn push_short_runs(
        &mut self,
        bytes: &[u8],
        classes: &[Class; 256],
        count: &mut u64,
        room: usize,
    ) -> usize {
        if *count > 9 {
            return 0;
        }
        let (mut before, mut taken) = (*count as usize, 0);
        for group in bytes.as_chunks::<GROUP>().0 {
            let (mut cells, mut length, mut last) = (0u64, 0, before);
            for pair in group.as_chunks::<2>().0 {
                let [first, second] = pair.map(|byte| usize::from(classes[usize::from(byte)]));
                let entry = TRIPLES[(last << 8 | first << 4 | second) % TRIPLES.len()];
                cells |= u64::from(entry >> 6).wrapping_shl(length as u32);
                (length, last) = (length + usize::from(entry & 63), second);
            }
            if length > GROUP_CELLS || self.length + length > room {
                break;
            }
            self.push(cells, length);
            (before, taken) = (last, taken + GROUP);
        }
        *count = count_of(before as Class).into();
        taken
    }
}
