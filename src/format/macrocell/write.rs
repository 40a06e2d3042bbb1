//! Writing a quadtree as a macrocell file.
//!
//! The root is trimmed and nodes are numbered depth first, so equal patterns give equal bytes.

use std::{hash::Hash, io::Write};

use super::{EIGHT_LEVEL, Eight};
use crate::{
    base::{Error, ErrorKind, FastMap, Grow, Result},
    format::{Contents, notes::Marks},
    tree::{Id, LEAF_LEVEL, Leaf, Quadtree, Quarters, Store, TreeSink},
};

/// How many squares of each level below our leaves are remembered. Beyond it they are forgotten and written
/// again, which is valid, and keeps a chaotic pattern from needing several times the memory of its tree.
/// This many fill tables of 2^17 slots, which take 5 MiB together.
const REMEMBERED: usize = 114_000;

type Numbers<K> = FastMap<K, u32>;

pub(in crate::format) fn write(output: &mut impl Write, contents: &Contents<'_>) -> Result<()> {
    let notes = contents.notes.lines(&Marks::HASH)?;
    let built: Quadtree;
    let tree = match contents.source.as_tree() {
        Some(tree) => tree,
        None => {
            let mut sink = TreeSink::new(contents.memory);
            contents.source.pour(&mut sink)?;
            built = sink.finish()?;
            &built
        }
    };
    write!(output, "[M2] (sparselife)\n#R {}\n", contents.rule)?;
    if *contents.generation != 0 {
        writeln!(output, "#G {}", contents.generation)?;
    }
    output.write_all(notes.as_bytes())?;
    let (mut stored, sixteens, eights): (Vec<u32>, _, _) = Default::default();
    stored.make_room(tree.store.indexes())?;
    stored.resize(tree.store.indexes(), 0);
    let mut writer = Writer { output, store: &tree.store, stored, sixteens, eights, written: 0 };
    let (root, level) = tree.trimmed();
    writer.root(root, level)
}

struct Writer<'a, W> {
    output: &'a mut W,
    store: &'a Store,
    /// For each of the store's squares its number, or 0. A map would take as much memory as the tree itself.
    stored: Vec<u32>,
    sixteens: Numbers<[u32; 4]>,
    eights: Numbers<Eight>,
    written: u32,
}

impl<W: Write> Writer<'_, W> {
    /// Our smallest root is four leaves, but a file's is four of its own, so the trimming goes on here.
    fn root(&mut self, root: Quarters, level: u32) -> Result<()> {
        if level > LEAF_LEVEL + 1 {
            return self.join(root, level).map(drop);
        }
        let leaves = root.map(|id| self.store.cells(id));
        let eight_at = |x: usize, y: usize| eight(&leaves[x / 4 + y / 4 * 2], x % 4, y % 4);
        let fits = |level: &u32| {
            let half = 1 << (level - EIGHT_LEVEL - 1);
            let inside = |place: usize| (4 - half..4 + half).contains(&place);
            (0..64).all(|i| inside(i % 8) && inside(i / 8) || eight_at(i % 8, i / 8) == 0)
        };
        let level = (EIGHT_LEVEL + 1..level).find(fits).unwrap_or(level);
        let corner = 4 - (1 << (level - EIGHT_LEVEL - 1));
        if self.bitmap(&eight_at, corner, corner, level)? == 0 {
            self.node(level, [0; 4])?;
        }
        Ok(())
    }

    fn join(&mut self, quarters: Quarters, level: u32) -> Result<u32> {
        let mut children = [0; 4];
        for (child, id) in children.iter_mut().zip(quarters) {
            *child = self.square(id, level - 1)?;
        }
        self.node(level, children)
    }

    /// The number of a square, which is written if it is new.
    fn square(&mut self, id: Id, level: u32) -> Result<u32> {
        let (store, index) = (self.store, self.store.index(id));
        if id.is_empty() {
            return Ok(0);
        } else if self.stored[index] != 0 {
            return Ok(self.stored[index]);
        }
        let number = match level {
            LEAF_LEVEL => {
                let cells = store.cells(id);
                self.bitmap(&|x, y| eight(&cells, x, y), 0, 0, level)?
            }
            _ => self.join(store.quarters(id), level)?,
        };
        self.stored[index] = number;
        Ok(number)
    }

    /// The number of the square whose top left is `eight_at(x, y)`.
    fn bitmap(
        &mut self,
        eight_at: &impl Fn(usize, usize) -> Eight,
        x: usize,
        y: usize,
        level: u32,
    ) -> Result<u32> {
        if level == EIGHT_LEVEL {
            return self.leaf(eight_at(x, y));
        }
        let (half, mut children) = (1 << (level - EIGHT_LEVEL - 1), [0; 4]);
        for (i, child) in children.iter_mut().enumerate() {
            *child = self.bitmap(eight_at, x + i % 2 * half, y + i / 2 * half, level - 1)?;
        }
        if children == [0; 4] {
            Ok(0)
        } else if level > EIGHT_LEVEL + 1 {
            self.node(level, children)
        } else if let Some(&number) = self.sixteens.get(&children) {
            Ok(number)
        } else {
            let number = self.node(level, children)?;
            remember(&mut self.sixteens, children, number)
        }
    }

    fn leaf(&mut self, cells: Eight) -> Result<u32> {
        if cells == 0 {
            return Ok(0);
        } else if let Some(&number) = self.eights.get(&cells) {
            return Ok(number);
        }
        let (mut line, mut length) = ([b'\n'; 8 * 9 + 1], 0);
        for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            let drawn: [u8; 8] = std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
            line[length..length + 8].copy_from_slice(&drawn);
            length += 9 - row.leading_zeros() as usize;
            line[length - 1] = b'$';
        }
        line[length] = b'\n';
        let number = self.line(&line[..=length])?;
        remember(&mut self.eights, cells, number)
    }

    /// Not inlined, so that its buffer is not part of each frame of a deep recursion.
    #[inline(never)]
    fn node(&mut self, level: u32, [nw, ne, sw, se]: [u32; 4]) -> Result<u32> {
        let mut line = [b' '; 5 * 11];
        let mut start = line.len();
        line[start - 1] = b'\n';
        for mut number in [se, sw, ne, nw, level] {
            start -= 1;
            for _ in 0..=number.checked_ilog10().unwrap_or(0) {
                start -= 1;
                (line[start], number) = (b'0' + (number % 10) as u8, number / 10);
            }
        }
        self.line(&line[start..])
    }

    fn line(&mut self, line: &[u8]) -> Result<u32> {
        let too_many = || Error::new(ErrorKind::TooLarge, "the pattern is past the limit of 2^32 nodes");
        self.written = self.written.checked_add(1).ok_or_else(too_many)?;
        self.output.write_all(line)?;
        Ok(self.written)
    }
}

/// The square that is `x` from the left and `y` from the top, of the sixteen in a leaf.
fn eight(leaf: &Leaf, x: usize, y: usize) -> Eight {
    Eight::from_le_bytes(std::array::from_fn(|row| (leaf[8 * y + row] >> (8 * x)) as u8))
}

fn remember<K: Hash + Eq>(numbers: &mut Numbers<K>, key: K, number: u32) -> Result<u32> {
    if numbers.len() == REMEMBERED {
        numbers.clear();
    }
    numbers.make_room(1)?;
    numbers.insert(key, number);
    Ok(number)
}
