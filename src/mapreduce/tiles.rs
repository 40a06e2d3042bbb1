//! The cells of one record, in memory and as text.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use crate::{
    base::{Cell, FastMap, Rect, Result},
    tree::{Block, ones},
};

/// Cells in aligned 64×64 squares, so that equal cells give equal text whichever engine they came from.
///
/// A key is the row and the column of a square, and no square is empty.
#[derive(Default)]
pub(super) struct Tiles(FastMap<(i64, i64), Box<[u64; 64]>>);

impl Tiles {
    /// A little more than a square takes in memory.
    pub(super) const BYTES_EACH: usize = 576;

    /// A little more than the map takes, with its place in a row of blocks, before its squares are counted.
    pub(super) const BYTES_EMPTY: usize = 384;

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `rows`, with their top-left cell at `(x, y)`.
    #[inline]
    pub(super) fn add(&mut self, (x, y): Cell, rows: &[u64]) {
        let (right, down) = ((x & 63) as u32, (y & 63) as usize);
        let (upper, lower) = rows.split_at(rows.len().min(64 - down));
        for (row, first, rows) in [(y >> 6, down, upper), ((y >> 6) + 1, 0, lower)] {
            self.merge((row, x >> 6), first, rows.iter().map(|bits| bits << right));
            self.merge((row, (x >> 6) + 1), first, rows.iter().map(|bits| bits.unbounded_shr(64 - right)));
        }
    }

    #[inline]
    fn merge(&mut self, key: (i64, i64), first: usize, rows: impl Iterator<Item = u64> + Clone) {
        if rows.clone().any(|bits| bits != 0) {
            let tile = self.0.entry(key).or_insert_with(|| Box::new([0; 64]));
            tile[first..].iter_mut().zip(rows).for_each(|(kept, bits)| *kept |= bits);
        }
    }

    /// The squares in no particular order.
    pub(super) fn iter(&self) -> impl Iterator<Item = Block<'_>> {
        self.0.iter().map(|(&(row, column), rows)| Block { x: column << 6, y: row << 6, rows: &rows[..] })
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        self.iter().filter_map(|tile| tile.bounds()).reduce(Rect::union)
    }

    /// The cells that lie in `area` once they are moved by `(dx, dy)`.
    pub(super) fn moved_into(&self, (dx, dy): Cell, area: Rect) -> Result<Self> {
        let mut moved = Self::default();
        for tile in self.iter() {
            let corner = ((tile.x + dx).into(), (tile.y + dy).into());
            Block::visit_clipped(corner, tile.rows, area, &mut |part| {
                moved.add((part.x, part.y), part.rows);
                Ok(())
            })?;
        }
        Ok(moved)
    }

    /// Appends the cells to `text` as base64. Only the bytes that are not zero are written: a square opens with
    /// a bit for each of its eight bands of eight rows, and each band that has cells with a bit for each byte.
    pub(super) fn encode(&self, text: &mut Vec<u8>) {
        let mut squares: Vec<_> = self.0.iter().collect();
        squares.sort_unstable_by_key(|square| square.0);
        let mut bytes = Vec::new();
        for (&(row, column), rows) in squares {
            bytes.extend((row as i16).to_le_bytes());
            bytes.extend((column as i16).to_le_bytes());
            let present_at = bytes.len();
            bytes.push(0);
            for (n, band) in rows.as_chunks::<8>().0.iter().enumerate() {
                let mask = u64::from_le_bytes(band.map(nonzero_bytes));
                if mask != 0 {
                    let plain = band.map(u64::to_le_bytes);
                    bytes[present_at] |= 1 << n;
                    bytes.extend(mask.to_le_bytes());
                    bytes.extend(ones(mask).map(|i| plain.as_flattened()[i]));
                }
            }
        }
        text.extend_from_slice(STANDARD_NO_PAD.encode(bytes).as_bytes());
    }

    /// The inverse of [`encode`](Self::encode), or `None` if `text` is malformed.
    pub(super) fn decode(text: &[u8]) -> Option<Self> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        let bytes = STANDARD_NO_PAD.decode(text).ok()?;
        let (bytes, mut tiles) = (&mut &bytes[..], Self::default());
        while !bytes.is_empty() {
            let key = (i16::from_le_bytes(take(bytes)?).into(), i16::from_le_bytes(take(bytes)?).into());
            let mut plain = [[0; 8]; 64];
            for n in ones(u8::from_le_bytes(take(bytes)?).into()) {
                let (mask, band) = (u64::from_le_bytes(take(bytes)?), plain[8 * n..][..8].as_flattened_mut());
                for (i, &byte) in ones(mask).zip(bytes.split_off(..mask.count_ones() as usize)?) {
                    band[i] = byte;
                }
            }
            tiles.merge(key, 0, plain.iter().map(|&row| u64::from_le_bytes(row)));
        }
        Some(tiles)
    }
}

/// Bit i tells whether byte i of `row` is not zero.
fn nonzero_bytes(row: u64) -> u8 {
    const LOW: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    // The sum carries into the top bit of each byte that has a lower one, and the product gathers the top
    // bits.
    let tops = (((row & LOW) + LOW) | row) & !LOW;
    (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}
