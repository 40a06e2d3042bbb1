//! Reading a macrocell file into a quadtree.

use super::{EIGHT_LEVEL, Eight};
use crate::{
    base::{Error, ErrorKind, Grow, MemoryLimit, Result, quoted},
    format::{
        Header,
        canvas::Canvas,
        losses::{MARKS, TIMELINE},
        states::States,
        text::{Input, after},
    },
    tree::{Id, LEAF_LEVEL, Leaf, MAX_LEVEL, ORIGIN, Quadtree},
};

/// Whether `line` announces the format, as Golly does with `[M2]` and hlife with `[M1]`.
pub(in crate::format) fn is_start(line: &str) -> bool {
    after(line, "[M2]").or(after(line, "[M1]")).is_some()
}

/// Whether `line` is `#FRAMES` or `#FRAME`, with which Golly saves a recording of earlier generations.
fn is_timeline(line: &str) -> bool {
    let numbers = after(line, "#FRAMES ").or(after(line, "#FRAME "));
    numbers.is_some_and(|numbers| numbers.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

/// Reads up to the first node.
pub(in crate::format) fn read_header(input: &mut Input<'_>, header: &mut Header) -> Result<()> {
    input.take_lines(|number, line| {
        let line = line.trim();
        if is_timeline(line) {
            header.original.drops(TIMELINE);
        } else if line.starts_with('#') {
            return header.take_hash_line(number, line).map(|()| true);
        }
        header.count_line(line)?;
        Ok(line.is_empty() || is_timeline(line) || is_start(line))
    })
}

pub(in crate::format) fn read_cells(
    input: &mut Input<'_>,
    states: States,
    header: &mut Header,
    canvas: &mut Canvas<'_>,
) -> Result<()> {
    let mut nodes = Nodes::new(states, canvas.meter.limit());
    let mut last_line = input.line_number();
    input.for_each_line(|number, line| {
        let line = line.trim_ascii();
        match line.as_bytes().first() {
            None => return Ok(()),
            Some(b'#') if is_timeline(line) => {
                header.original.drops(TIMELINE);
                nodes.mark_frame(line);
                return header.count_line(line);
            }
            Some(b'#') => return header.take_hash_line(number, line),
            Some(b'.' | b'*' | b'$') => nodes.push_eight(EIGHT_LEVEL, parse_leaf(line)?),
            Some(_) => nodes.push_parent(parse_parent(line)?)?,
        }
        last_line = number;
        nodes.check_memory()
    })?;
    if nodes.list.iter().skip(1).rev().skip(1).any(|node| !node.has_parent) {
        let message = "some nodes of the macrocell file are not part of its last one, so it is cut short";
        return Err(Error::invalid(message).at(last_line, None));
    }
    if nodes.has_marks {
        header.original.drops(MARKS);
    }
    nodes.pour(canvas).map_err(|error| error.at(last_line, None))
}

/// Reads a line such as `.*$..*$***$`.
fn parse_leaf(line: &str) -> Result<Eight> {
    /// The low bit of each byte, and the factor that gathers those bits in the top byte.
    const LOW: u64 = 0x0101_0101_0101_0101;
    const GATHER: u64 = 0x0102_0408_1020_4080;
    // The cells cannot be predicted, so each row is taken whole and without a branch, from a padded copy.
    // Of the three symbols only `$` lacks bit 3, and only `*` lacks bit 2.
    let mut padded = [b'$'; 80];
    let length = line.len().min(padded.len());
    padded[..length].copy_from_slice(&line.as_bytes()[..length]);
    let mut wrong =
        padded.iter().fold(false, |wrong, &byte| wrong | (byte != b'$') & (byte != b'*') & (byte != b'.'));
    let (mut cells, mut at) = (0, 0);
    for y in 0..8 {
        let missing = !u64::from_le_bytes(std::array::from_fn(|x| padded[at + x]));
        let width = (missing >> 3 & LOW).trailing_zeros() as usize / 8;
        cells |= ((missing >> 2 & LOW).wrapping_mul(GATHER) >> 56 & ((1 << width) - 1)) << (8 * y);
        wrong |= padded[at + width] != b'$';
        at += width + 1;
    }
    if wrong || at < line.len() {
        return Err(Error::invalid(format!(
            "{} is not a leaf: 8 rows of up to 8 of . and *, each ended by $",
            quoted(line)
        )));
    }
    Ok(cells)
}

/// Reads a line such as `4 0 1 0 0`. A number that overflows is past every limit, and stays so.
fn parse_parent(line: &str) -> Result<[u64; 5]> {
    let malformed = || {
        Error::invalid(format!("{} is not a node: a level and the numbers of four children", quoted(line)))
    };
    let (mut numbers, mut rest) = ([0u64; 5], line.as_bytes());
    for number in &mut numbers {
        rest = rest.trim_ascii_start();
        let before = rest.len();
        while let [digit @ b'0'..=b'9', tail @ ..] = rest {
            (*number, rest) = (10 * (*number).min(1 << 60) + u64::from(digit - b'0'), tail);
        }
        if rest.len() == before {
            return Err(malformed());
        }
    }
    if rest.is_empty() { Ok(numbers) } else { Err(malformed()) }
}

#[derive(Clone, Copy)]
struct Node {
    level: u16,
    has_parent: bool,
    /// By its level: a position in [`Nodes::eights`] or in [`Nodes::sixteens`], or an [`Id`]. In each, 0 is the empty square.
    square: u32,
}

/// The nodes so far, by their numbers.
struct Nodes {
    list: Vec<Node>,
    eights: Vec<Eight>,
    /// The quarters of each square of level 4, as positions in `eights`.
    sixteens: Vec<[u32; 4]>,
    tree: Quadtree,
    states: States,
    /// Whether a cell has been in a state above 1.
    has_marks: bool,
    limit: MemoryLimit,
}

impl Nodes {
    fn new(states: States, limit: MemoryLimit) -> Self {
        let list = vec![Node { level: 0, has_parent: true, square: 0 }];
        let (eights, sixteens) = (vec![0], vec![[0; 4]]);
        Self { list, eights, sixteens, tree: Quadtree::new(limit), states, has_marks: false, limit }
    }

    /// Checks the memory limit, and lowers the store's by what the lists take. Makes room for one more node.
    fn check_memory(&mut self) -> Result<()> {
        self.list.make_room(1).and(self.eights.make_room(1)).and(self.sixteens.make_room(1))?;
        let lists =
            size_of_val(&self.list[..]) + size_of_val(&self.eights[..]) + size_of_val(&self.sixteens[..]);
        self.tree.store.limit = self.limit.beside(lists);
        if self.list.len() >= u32::MAX as usize {
            return Err(Error::new(ErrorKind::TooLarge, "the file is past the limit of 2^32 nodes"));
        }
        // Even an empty store must fail once the lists have left it nothing.
        let store = &self.tree.store;
        store.limit.check(store.memory().max(1)).map_err(|error| self.limit.restate(error))
    }

    /// Takes a line such as `#FRAME 2 57`, which says that node 57 is a root of its own.
    fn mark_frame(&mut self, line: &str) {
        let root = after(line, "#FRAME ").and_then(|numbers| numbers.split_whitespace().nth(1)?.parse().ok());
        if let Some(node) = root.and_then(|root: usize| self.list.get_mut(root)) {
            node.has_parent = true;
        }
    }

    fn push(&mut self, level: u32, square: u32) {
        self.list.push(Node { level: level as u16, has_parent: false, square });
    }

    fn push_eight(&mut self, level: u32, cells: Eight) {
        self.push(level, self.eights.len() as u32);
        self.eights.push(cells);
    }

    fn push_parent(&mut self, [level, children @ ..]: [u64; 5]) -> Result<()> {
        let level = match u32::try_from(level) {
            Ok(0) => return Err(Error::invalid("a node has level 0, but the lowest is 1")),
            Ok(level @ ..=MAX_LEVEL) => level,
            _ => {
                let message =
                    format!("a node's level is past the limit of {MAX_LEVEL} on the depth of a tree");
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
        };
        if level <= EIGHT_LEVEL {
            return self.push_small(level, children);
        }
        let mut quarters = [0; 4];
        for (quarter, number) in quarters.iter_mut().zip(children) {
            *quarter = self.child(number, level)?;
        }
        let stored = match level {
            ..LEAF_LEVEL => {
                self.push(level, self.sixteens.len() as u32);
                self.sixteens.push(quarters);
                return Ok(());
            }
            LEAF_LEVEL => self.tree.store.leaf(&self.leaf(quarters)),
            _ => self.tree.store.join(quarters.map(Id)),
        };
        let stored = stored.map_err(|_| self.limit.restate(self.tree.store.out_of_room()))?;
        self.push(level, stored.0);
        Ok(())
    }

    /// A file for a rule with more states has no leaves: its tree goes down to nodes of four states.
    fn push_small(&mut self, level: u32, children: [u64; 4]) -> Result<()> {
        let mut cells = 0;
        for (i, child) in (0..).zip(children) {
            let quarter = match level {
                1 => {
                    self.has_marks |= child > 1;
                    self.states.is_alive(child)?.into()
                }
                _ => self.child(child, level).map(|square| self.eights[square as usize])?,
            };
            cells |= quarter << ((i % 2 + i / 2 * 8) << (level - 1));
        }
        self.push_eight(level, cells);
        Ok(())
    }

    #[inline]
    fn child(&mut self, number: u64, parent_level: u32) -> Result<u32> {
        let own = self.list.len();
        let Some(child) = usize::try_from(number).ok().and_then(|number| self.list.get_mut(number)) else {
            return Err(Error::invalid(format!(
                "node {own} has the child {number}, which is not an earlier node"
            )));
        };
        if (number != 0) & (u32::from(child.level) != parent_level - 1) {
            return Err(Error::invalid(format!(
                "node {own} of level {parent_level} has the child {number} of level {}, not of level {}",
                child.level,
                parent_level - 1
            )));
        }
        child.has_parent = true;
        Ok(child.square)
    }

    /// The cells of four squares of level 4.
    fn leaf(&self, quarters: [u32; 4]) -> Leaf {
        let mut leaf = [0; 32];
        for (i, quarter) in quarters.into_iter().enumerate() {
            for (j, eight) in self.sixteens[quarter as usize].into_iter().enumerate() {
                let (x, y) = (i % 2 * 16 + j % 2 * 8, i / 2 * 16 + j / 2 * 8);
                for (row, cells) in leaf[y..y + 8].iter_mut().zip(self.eights[eight as usize].to_le_bytes()) {
                    *row |= u32::from(cells) << x;
                }
            }
        }
        leaf
    }

    /// Hands on the last node, centred on the origin.
    fn pour(self, canvas: &mut Canvas<'_>) -> Result<()> {
        let root = self.list[self.list.len() - 1];
        let level = u32::from(root.level);
        let rows = match level {
            0 => return Ok(()),
            1..=EIGHT_LEVEL => self.eights[root.square as usize].to_le_bytes().map(u32::from).to_vec(),
            LEAF_LEVEL => self.tree.store.cells(Id(root.square)).to_vec(),
            _ if level < LEAF_LEVEL => self.leaf([root.square, 0, 0, 0]).to_vec(),
            _ => {
                let Self { mut tree, limit, .. } = self;
                drop((self.list, self.eights, self.sixteens));
                (tree.root, tree.level, tree.store.limit) =
                    (tree.store.quarters(Id(root.square)), level, limit);
                tree.trim();
                return canvas.tree(tree);
            }
        };
        let corner = |origin: i64| i128::from(origin) - (1 << (level - 1));
        (corner(ORIGIN.1)..).zip(rows).try_for_each(|(y, row)| canvas.word((corner(ORIGIN.0), y), row.into()))
    }
}
