//! Asking the monitor whether to go on, from deep inside a reader.

use std::{cell::RefCell, fmt, rc::Rc};

use crate::{
    budget::{Meter, Work},
    count::Count,
    error::Result,
    geometry::Rect,
    quadtree::Quadtree,
    transfer::{Block, Source},
};

/// The work of decoding a byte of text and placing its cells.
pub(super) const WORK_PER_BYTE: u64 = 4;

/// The work of moving one row of a block into an engine or out of it.
pub(super) const WORK_PER_WORD: u64 = 30;

/// A [`Meter`] that the parts of one read share. The default asks nobody.
#[derive(Clone, Default)]
pub(crate) struct Poller(Option<Rc<RefCell<Shared>>>);

struct Shared {
    work: Work,
    poll: Box<dyn Fn() -> Result<()>>,
}

impl Poller {
    /// `poll` stops the work by returning an error.
    pub(crate) fn new(poll: impl Fn() -> Result<()> + 'static) -> Self {
        Self(Some(Rc::new(RefCell::new(Shared { work: Work::default(), poll: Box::new(poll) }))))
    }

    /// Records `work`, and polls if it is time to.
    #[inline]
    pub(crate) fn spend(&self, work: u64) -> Result<()> {
        let Some(shared) = &self.0 else { return Ok(()) };
        let Shared { work: spent, poll } = &mut *shared.borrow_mut();
        Meter::new(spent, &mut |_| poll()).spend(work, 0)
    }
}

impl fmt::Debug for Poller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Poller")
    }
}

/// A source that polls as its blocks are visited.
pub(super) struct Polled<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) poller: &'a Poller,
}

impl Source for Polled<'_> {
    fn population(&self) -> Count {
        self.source.population()
    }

    fn bounds(&self) -> Result<Option<Rect>> {
        self.source.bounds()
    }

    fn blocks(&self, area: Rect, visit: &mut dyn FnMut(Block<'_>) -> Result<()>) -> Result<()> {
        self.source.blocks(area, &mut |block| {
            self.poller.spend(WORK_PER_WORD * block.rows.len() as u64)?;
            visit(block)
        })
    }

    fn as_tree(&self) -> Option<&Quadtree> {
        self.source.as_tree()
    }
}
