//! Run-length encoding: `x = 3, y = 3, rule = B3/S23` and then `bo$2bo$3o!`.

mod body;
mod head;
mod row;
mod write;

pub(super) use body::read_cells;
pub(super) use head::{is_header, read_header};
pub(crate) use write::RleWriter;
