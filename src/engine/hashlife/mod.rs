//! Gosper's HashLife: the engine for regular patterns and astronomical times.
//!
//! The centre of a square of side 2^k is decided for the next 2^(k-2) generations by the square alone. That
//! *future* is put together from the futures of smaller squares, and remembered. Since the quadtree stores
//! equal squares once, whatever repeats in space or time is worked out once.
//!
//! ```text
//! +---+---+---+---+
//! |   |   |   |   |      +--+--+--+
//! +---+---+---+---+      |  |  |  |      +---+---+
//! |   |   |   |   |  ->  +--+--+--+  ->  |   |   |    nine overlapping squares go half the way,
//! +---+---+---+---+      |  |  |  |      +---+---+    and four made of their futures go the rest
//! |   |   |   |   |      +--+--+--+      |   |   |
//! +---+---+---+---+      |  |  |  |      +---+---+
//! |   |   |   |   |      +--+--+--+
//! +---+---+---+---+
//! ```
//!
//! The recursion ends at four leaves, which the kernel takes 16 generations on.
//!
//! A step is a power of two, and at most twice the longest before it. That costs next to nothing, since the
//! futures of small squares stay valid, and it leaves real progress behind when a run is stopped. A count is
//! best taken from its lowest bit up: a short step goes through every level of the tree, so it should come
//! while the tree is still shallow.
//!
//! A step can be abandoned anywhere and begun again at little cost, because finished futures are remembered
//! and unfinished ones never are. That is how garbage is collected in the middle of a step.

mod base;
mod edges;
mod future;

use future::{Halt, Recursion, Workspace};

use super::Cells;
use crate::{
    budget::Meter,
    error::{Error, ErrorKind, Result},
    geometry::Cell,
    kernel::Kernel,
    quadtree::{Full, Id, Keep, LEAF_LEVEL, MAX_LEVEL, Quadtree},
    rule::Rule,
    transfer::Source,
};

/// The exponent of the first step: as far as the kernel goes at once.
const FIRST_STEP: u32 = base::LONGEST_STEP;

#[derive(Clone)]
pub(crate) struct HashLife {
    tree: Quadtree,
    kernel: Kernel,
    space: Workspace,
    rule: Rule,
    /// The exponent of the longest step to take next.
    longest: u32,
}

impl HashLife {
    /// Takes over `tree`, whose memos must be of this rule.
    pub(crate) fn new(tree: Quadtree, rule: &Rule) -> Self {
        Self::with_kernel(tree, Kernel::new(rule), rule)
    }

    pub(crate) fn with_kernel(tree: Quadtree, kernel: Kernel, rule: &Rule) -> Self {
        Self { tree, kernel, space: Workspace::new(), rule: rule.clone(), longest: FIRST_STEP }
    }

    pub(crate) fn set_rule(&mut self, rule: &Rule) {
        self.tree.store.forget_memos();
        (self.kernel, self.rule) = (Kernel::new(rule), rule.clone());
        self.longest = FIRST_STEP;
    }

    /// Forgets the cells, and returns the store as an empty tree that still remembers every future.
    pub(crate) fn into_empty_tree(self) -> Quadtree {
        let mut tree = self.tree;
        (tree.root, tree.level) = ([Id::EMPTY; 4], LEAF_LEVEL + 1);
        tree
    }

    /// Gives back all memory but that of the pattern itself.
    pub(crate) fn shed_memos(&mut self) {
        self.tree.shed();
    }

    /// Takes one step of at most 2^`most` generations, and returns its exponent.
    ///
    /// `allowance` gives the work that a step of some exponent may take. If that runs out, the result is `None`
    /// and the cells are unchanged, as they are after an error.
    pub(crate) fn step(
        &mut self,
        most: u32,
        allowance: impl Fn(u32) -> u64,
        meter: &mut Meter<'_>,
    ) -> Result<Option<u32>> {
        /// A step that needs more collections than this is forgetting what it learns.
        const PATIENCE: u32 = 12;
        let start = meter.spent();
        let (mut collections, mut shortened) = (0, false);
        loop {
            let plan = edges::plan(&self.tree, &self.rule, most.min(self.longest))?;
            let before = (self.tree.root, self.tree.level);
            let deadline = start.saturating_add(allowance(plan.exponent));
            let Err(halt) = self.attempt(plan, deadline, meter) else {
                // Steps grow for as long as memory is not what limits them.
                if plan.exponent == self.longest && collections <= 1 && !shortened {
                    self.longest += 1;
                }
                self.kernel.pass((plan.exponent == 0).into());
                return Ok(Some(plan.exponent));
            };
            (self.tree.root, self.tree.level) = before;
            let unfinished = self.space.take_unfinished();
            match halt {
                Halt::Failed(error) => return Err(error),
                Halt::Overdue => return Ok(None),
                Halt::Full => collections += 1,
            }
            if collections <= PATIENCE && self.make_room(&unfinished, meter)? {
                continue;
            }
            // Collecting is not enough: start afresh with a quarter of the step, down to one generation.
            if shortened && plan.exponent == 0 {
                return Err(self.tree.store.limit.exceeded());
            }
            self.shed_memos();
            (self.longest, collections, shortened) = (plan.exponent.saturating_sub(2), 0, true);
        }
    }

    fn attempt(&mut self, plan: edges::Plan, deadline: u64, meter: &mut Meter<'_>) -> Result<(), Halt> {
        plan.prepare(&mut self.tree, meter)?;
        self.tree.trim();
        // The future is half as wide as the root, and must hold the pattern with all that it can grow into.
        let level = (self.tree.level - 1).max(plan.exponent) + 3;
        if level > MAX_LEVEL {
            let message = format!("the pattern has outgrown the limit of 2^{MAX_LEVEL} cells on a side");
            return Err(Error::new(ErrorKind::TooLarge, message).into());
        }
        while self.tree.level < level {
            self.tree.expand()?;
        }
        let root = self.tree.store.join(self.tree.root)?;
        let (store, kernel, space) = (&mut self.tree.store, &self.kernel, &mut self.space);
        let future =
            Recursion { store, kernel, space, exponent: plan.exponent, deadline, meter }.run(root, level)?;
        (self.tree.root, self.tree.level) = (self.tree.store.quarters(future), level - 1);
        plan.finish(&mut self.tree, meter)
    }

    /// Collects garbage, keeping as much as leaves room to work. Tells whether that was possible.
    fn make_room(&mut self, unfinished: &[Id], meter: &mut Meter<'_>) -> Result<bool> {
        const WORK_OF_MARKING: u64 = 50;
        let (memory, limit) = (self.memory(), self.tree.store.limit.0);
        for (keep, eighths) in [(Keep::Recalled, 4), (Keep::Memos, 5)] {
            let survivors = self.tree.survivors(unfinished, keep, || meter.spend(WORK_OF_MARKING, memory))?;
            if survivors.memory <= limit.min(memory) / 8 * eighths {
                meter.charge(memory as u64 / 8);
                self.tree.collect(&survivors);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Cells for HashLife {
    fn source(&self) -> &dyn Source {
        &self.tree
    }

    fn get(&self, cell: Cell) -> bool {
        self.tree.get(cell)
    }

    fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        self.tree.set(cell, alive).or_else(|Full| {
            self.shed_memos();
            self.tree.set(cell, alive).map_err(|Full| self.tree.store.limit.exceeded())
        })
    }

    fn set_parity(&mut self, odd: bool) {
        self.kernel.set_parity(odd);
    }

    fn memory(&self) -> usize {
        self.tree.store.memory()
    }

    fn fingerprint(&self) -> u64 {
        super::hash((self.tree.trimmed(), self.kernel.is_in_odd_phase()))
    }
}
