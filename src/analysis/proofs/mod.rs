//! The proofs. Each is given a board and an allowance, and knows nothing of when it is tried.
//!
//! ```text
//! moment               a copy of the input at some generation
//! snapshot             a board that comes back as a whole
//! groups, lanes, ash   a board of periodic groups, and their next collision
//! lifespan             the generation at which such ash took shape
//! growth               guns, puffers, rakes and wickstretchers
//! unroll               the objects of a bounded grid, laid out on the plane
//! finding              from what was proven to the whole verdict
//! ```

mod ash;
mod finding;
mod groups;
mod growth;
mod lanes;
mod lifespan;
mod moment;
mod snapshot;
mod unroll;

pub(super) use {ash::*, finding::*, groups::*, growth::*, lanes::*, lifespan::*, moment::*, snapshot::*};
