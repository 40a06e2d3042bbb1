//! The proofs. Each is given a board and an allowance, and knows nothing of when it is tried.

mod ash;
mod finding;
mod groups;
mod growth;
mod lanes;
mod lifespan;
mod moment;

pub(super) use {ash::*, finding::*, groups::*, growth::*, lanes::*, lifespan::*, moment::*};
