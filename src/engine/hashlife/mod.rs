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
//! A step is at most twice the longest before it. That costs next to nothing, since the futures of small squares
//! stay valid, and it leaves real progress behind when a run is stopped. A longer count is taken in powers of two
//! from its lowest bit up: a short step goes through every level of the tree, so it should come while the tree is
//! still shallow.
//!
//! A count that is within reach is one step, whatever its bits. In a step of 1,000, a square of side 2,048 could go
//! 512 generations, so it is asked either for those or for the remaining 488. It remembers the first future itself,
//! and the second on a *ticket*, a node that pairs the square with the step's length. So in a series of such steps
//! no future evicts another.
//!
//! A step can be abandoned anywhere and begun again at little cost, because finished futures are remembered
//! and unfinished ones never are. That is how the store grows or is collected in the middle of a step, and
//! how a step that proves long calls more threads.

mod base;
mod edges;
mod future;
mod step;
mod team;
mod workspace;

use num_bigint::BigUint;

use step::{Halt, Step, Uneven};
use workspace::Workspace;

use super::Cells;
use crate::{
    base::{Budget, Cell, Count, Error, ErrorKind, Meter, Result, Threads},
    engine::Kernel,
    rule::Rule,
    tree::{Full, Id, LEAF_LEVEL, MAX_LEVEL, Quadtree, Source, Upkeep},
};

/// The exponent of the first step: as far as the kernel goes at once.
const FIRST_STEP: u32 = base::LONGEST_STEP;

/// A step begins on one thread, and calls the others after this much work: several times what waking them costs.
const WORK_BEFORE_HELP: u64 = 300_000;

/// A universe that has done less work than this in all starts no thread.
const WORK_BEFORE_THREADS: u64 = 5_000_000;

/// A thread's buffers and the vacancies that it holds are small beside this much of the memory limit.
const MEMORY_PER_THREAD: usize = 2 << 20;

#[derive(Clone)]
pub(crate) struct HashLife {
    tree: Quadtree,
    pub(super) kernel: Kernel,
    space: Workspace,
    threads: Threads,
    rule: Rule,
    /// The exponent of the longest step to take next.
    longest: u32,
}

impl HashLife {
    /// Takes over `tree`, whose memos must be of this rule.
    pub(crate) fn new(tree: Quadtree, rule: &Rule) -> Self {
        Self {
            tree,
            kernel: Kernel::new(rule),
            space: Workspace::default(),
            threads: Threads::ONE,
            rule: rule.clone(),
            longest: FIRST_STEP,
        }
    }

    /// Adopts `budget`. Racing threads count different work from run to run, so a repeatable budget gets one thread.
    pub(crate) fn keep_to(&mut self, budget: &Budget) -> &mut Self {
        self.tree.store.limit = budget.memory;
        self.threads = if budget.is_repeatable { Threads::ONE } else { budget.threads };
        self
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

    /// Takes one step of at most `most` generations, and at most 2^`longest`. Returns its length.
    ///
    /// `allowance` gives the work that a step of some exponent may take. If that runs out, the result is 0
    /// and the cells are unchanged, as they are after an error.
    pub(crate) fn step(
        &mut self,
        most: &Count,
        longest: u32,
        allowance: impl Fn(u32) -> u64,
        meter: &Meter<'_>,
    ) -> Result<Count> {
        /// After this many collections in one step, they are dropping futures as fast as the step works them out.
        const PATIENCE: u32 = 32;
        let start = meter.spent();
        let (mut collections, mut shortened) = (0, false);
        loop {
            let (plan, uneven) = self.plan(most, longest.min(self.longest))?;
            let before = (self.tree.root, self.tree.level);
            let deadline = start.saturating_add(allowance(plan.exponent));
            let mut in_hand = Vec::new();
            let Err(halt) = self.attempt(plan, uneven, deadline, &mut in_hand, meter) else {
                // Steps grow for as long as memory is not what limits them.
                if plan.exponent == self.longest && collections <= 1 && !shortened {
                    self.longest += 1;
                }
                self.kernel.pass(uneven.unwrap_or((plan.exponent == 0).into()));
                return Ok(uneven.map_or_else(|| Count(BigUint::ONE << plan.exponent), Count::from));
            };
            (self.tree.root, self.tree.level) = before;
            match halt {
                Halt::Failed(error) => return Err(error),
                Halt::Overdue => return Ok(0.into()),
                // A collection keeps nothing of the work at the edges, so few are worth trying there.
                Halt::Full if in_hand.is_empty() => collections += PATIENCE / 2,
                Halt::Full => collections += 1,
            }
            let upkeep = self.upkeep(meter);
            if collections <= PATIENCE && self.tree.collect(&in_hand, upkeep)? {
                continue;
            }
            // Collecting is not enough: start afresh with a quarter of the step, down to one generation.
            if shortened && plan.exponent == 0 {
                return Err(self.tree.store.out_of_room());
            }
            self.tree.shed_with(upkeep)?;
            (self.longest, collections, shortened) = (plan.exponent.saturating_sub(2), 0, true);
        }
    }

    /// The next step towards `most` generations, and its length if that is less than the plan's power of two.
    fn plan(&self, most: &Count, longest: u32) -> Result<(edges::Plan, Option<u64>)> {
        let enough = most.0.bits() as u32;
        if let Some(uneven) = most.to_u64().filter(|most| !most.is_power_of_two() && enough <= longest) {
            let plan = edges::plan(&self.tree, &self.rule, enough)?;
            if plan.exponent == enough {
                return Ok((plan, Some(uneven)));
            }
        }
        let lowest_bit = most.0.trailing_zeros().unwrap_or(0) as u32;
        Ok((edges::plan(&self.tree, &self.rule, lowest_bit.min(longest))?, None))
    }

    fn attempt(
        &mut self,
        plan: edges::Plan,
        uneven: Option<u64>,
        deadline: u64,
        in_hand: &mut Vec<Id>,
        meter: &Meter<'_>,
    ) -> Result<(), Halt> {
        self.prepare_store(meter)?;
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
        let uneven = uneven.map(|generations| Uneven::new(generations, &mut self.tree.store)).transpose()?;
        let step = Step { root, level, exponent: plan.exponent, uneven, deadline };
        let future = self.future(step, in_hand, meter)?;
        (self.tree.root, self.tree.level) = (self.tree.store.quarters(future), level - 1);
        plan.finish(&mut self.tree, meter)
    }

    fn prepare_store(&mut self, meter: &Meter<'_>) -> Result<(), Halt> {
        let upkeep = self.upkeep(meter);
        self.tree.store.make_room()?;
        Ok(self.tree.store.fill_indexes(upkeep)?)
    }

    fn upkeep<'a>(&self, meter: &'a Meter<'a>) -> Upkeep<'a> {
        Upkeep { threads: self.threads, meter: Some(meter), memory: self.memory() }
    }

    /// Does `step`, and begins it again whenever the store must grow or it is time for more threads.
    fn future(&mut self, step: Step, in_hand: &mut Vec<Id>, meter: &Meter<'_>) -> Result<Id, Halt> {
        let alone_until = (meter.spent() + WORK_BEFORE_HELP).max(WORK_BEFORE_THREADS);
        loop {
            self.prepare_store(meter)?;
            let (count, deadline) = if self.threads.0 != 1 && meter.spent() <= alone_until {
                (1, step.deadline.min(alone_until))
            } else {
                (self.threads.available(self.tree.store.limit.room_for(MEMORY_PER_THREAD)), step.deadline)
            };
            let Self { tree, kernel, space, threads, .. } = self;
            let step_now = Step { deadline, ..step };
            let run = |store: &_| step_now.run(store, kernel, (*threads, count), space, meter, in_hand);
            match tree.store.share(run) {
                Err(Halt::Overdue) if meter.spent() <= step.deadline => {}
                Err(Halt::Full) if tree.store.grow() => {}
                result => return result,
            }
        }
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
            self.tree.set(cell, alive).map_err(|Full| self.tree.store.out_of_room())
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
