//! The cells of one record, in memory and as text.

use std::collections::BTreeMap;

use super::base64;
use crate::{
    error::Result,
    geometry::{Cell, Rect},
    transfer::Block,
};

/// Cells in aligned 64×64 squares, so that equal cells give equal text whichever engine they came from.
///
/// A key is the row and the column of a square, and no square is empty.
#[derive(Default)]
pub(super) struct Tiles(BTreeMap<(i64, i64), Box<[u64; 64]>>);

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
    pub(super) fn add(&mut self, (x, y): Cell, rows: &[u64]) {
        let (right, down) = ((x & 63) as u32, (y & 63) as usize);
        let (upper, lower) = rows.split_at(rows.len().min(64 - down));
        for (row, first, rows) in [(y >> 6, down, upper), ((y >> 6) + 1, 0, lower)] {
            self.merge((row, x >> 6), first, rows.iter().map(|bits| bits << right));
            self.merge((row, (x >> 6) + 1), first, rows.iter().map(|bits| bits.unbounded_shr(64 - right)));
        }
    }

    fn merge(&mut self, key: (i64, i64), first: usize, rows: impl Iterator<Item = u64> + Clone) {
        if rows.clone().any(|bits| bits != 0) {
            let tile = self.0.entry(key).or_insert_with(|| Box::new([0; 64]));
            tile[first..].iter_mut().zip(rows).for_each(|(kept, bits)| *kept |= bits);
        }
    }

    /// The squares in reading order.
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
            Block::visit_clipped(
                ((tile.x + dx).into(), (tile.y + dy).into()),
                tile.rows,
                area,
                &mut |part| {
                    moved.add((part.x, part.y), part.rows);
                    Ok(())
                },
            )?;
        }
        Ok(moved)
    }

    /// Appends the cells to `text`. Masks say which rows of a square, and which bytes of a row, are not zero.
    pub(super) fn encode(&self, text: &mut Vec<u8>) {
        let mut bytes = Vec::new();
        for (&(row, column), rows) in &self.0 {
            bytes.extend((row as i16).to_le_bytes());
            bytes.extend((column as i16).to_le_bytes());
            bytes.extend(rows.iter().rfold(0, |mask, &bits| mask << 1 | u64::from(bits != 0)).to_le_bytes());
            for bits in rows.iter().filter(|&&bits| bits != 0) {
                // Without a branch, which on ash would be a coin toss: a zero byte is overwritten by the next.
                let (mut packed, mut length) = ([0; 9], 1);
                for (i, byte) in bits.to_le_bytes().into_iter().enumerate() {
                    packed[length] = byte;
                    packed[0] |= u8::from(byte != 0) << i;
                    length += usize::from(byte != 0);
                }
                bytes.extend(packed);
                bytes.truncate(bytes.len() - packed.len() + length);
            }
        }
        base64::encode(&bytes, text);
    }

    /// The inverse of [`encode`](Self::encode), or `None` if `text` is malformed.
    pub(super) fn decode(text: &[u8]) -> Option<Self> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            let (first, rest) = bytes.split_first_chunk()?;
            *bytes = rest;
            Some(*first)
        }
        let bytes = base64::decode(text)?;
        let (bytes, mut tiles) = (&mut &bytes[..], Self::default());
        while !bytes.is_empty() {
            let key = (i16::from_le_bytes(take(bytes)?).into(), i16::from_le_bytes(take(bytes)?).into());
            let mask = u64::from_le_bytes(take(bytes)?);
            let mut rows = [0; 64];
            for (_, bits) in rows.iter_mut().enumerate().filter(|(j, _)| mask >> j & 1 == 1) {
                let ([present], mut used) = (take(bytes)?, 0);
                for i in 0..8 {
                    let is_present = present >> i & 1;
                    *bits |= u64::from(bytes.get(used).unwrap_or(&0) * is_present) << (8 * i);
                    used += usize::from(is_present);
                }
                *bytes = bytes.get(used..)?;
            }
            tiles.merge(key, 0, rows.into_iter());
        }
        Some(tiles)
    }
}
