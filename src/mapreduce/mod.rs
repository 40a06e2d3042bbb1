//! Life as a MapReduce job, for boards that outgrow one machine's memory.
//!
//! Four stateless filters speak lines of `key<TAB>value`, as Hadoop Streaming and Spark's `pipe` do:
//!
//! ```text
//! pattern -> split -> map -> sort -> reduce -> join -> pattern
//!                      ^-----------------'  a round of K generations
//! ```
//!
//! The sort, and any spreading over machines, is the caller's. Each filter buffers its own input and output.
//!
//! ```
//! use std::io::Cursor;
//! use sparselife::{Format, Universe, mapreduce};
//!
//! let (mut blocks, mut pieces, mut next, mut rle) = (vec![], vec![], vec![], vec![]);
//! mapreduce::split("bo$2bo$3o!".as_bytes(), &mut blocks, 64, Universe::builder())?;
//! mapreduce::map(&blocks[..], &mut pieces, 40)?;
//! let mut lines: Vec<&[u8]> = pieces.split_inclusive(|&byte| byte == b'\n').collect();
//! lines.sort();
//! mapreduce::reduce(&lines.concat()[..], &mut next, 40, Universe::builder())?;
//! mapreduce::join(Cursor::new(next), &mut rle, Format::Rle, Universe::builder())?;
//!
//! let glider = Universe::read(&rle[..])?;
//! assert_eq!(glider.generation(), 40);
//! assert!(glider.get((11, 10)));
//! # Ok::<(), sparselife::Error>(())
//! ```

mod layout;
mod tiles;

mod record;

mod join;
mod round;
mod split;

pub use join::join;
pub use round::{map, reduce};
pub use split::split;

/// The longest side of a block. A full one is then a line of some 800 MB.
const MAX_BLOCK: u32 = 1 << 16;
