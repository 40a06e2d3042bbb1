//! Conway's Game of Life on a board with no edges.
//!
//! A [`CellSet`] stores only the coordinates of live cells, and steps by counting neighbours in a hash map.
//! Cells are `(x, y)`, with x to the right and y downwards.
//!
//! ```
//! use sparselife::CellSet;
//!
//! let start: CellSet = ".O.\n..O\nOOO".parse()?;
//! let mut glider = start.clone();
//! for _ in 0..4 {
//!     glider.step();
//! }
//! assert_eq!(glider, start.translated(1, 1)?);
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! # The m×n board
//!
//! [`game_of_life`] steps an array in place, and [`advance_grid`] takes it any number of generations with dead, wrapped or
//! open edges. An adapter takes the same array to a set and back, and never drops a cell silently.
//!
//! ```
//! use sparselife::{CellSet, Rect, game_of_life};
//!
//! let mut board = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]];
//! let mut cells = CellSet::from_grid(&board)?;
//!
//! game_of_life(&mut board)?;
//! cells.step_within(Rect::new((0, 0), (2, 3)));
//! assert_eq!(cells.to_grid::<i32>(4, 3)?, board);
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! # Long runs and huge patterns
//!
//! A [`Universe`] is the same board with a [`Rule`] and a generation. It moves its cells among the set, a
//! vectorised tile engine and HashLife as the pattern's behaviour changes.
//!
//! ```
//! use sparselife::{Pattern, Universe};
//!
//! let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
//! gun.advance(1_000_000_000)?;
//! assert_eq!(gun.population(), 166_666_713);
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! It also [reads](Universe::read) and [writes](Universe::write) pattern files, says
//! [what a pattern is](Universe::analyze), and gives [pictures](Universe::raster) at any scale.
//! At any size it can be [moved](Universe::translated), [cropped](Universe::cropped),
//! [combined](Universe::combined) with another and [searched](Universe::find).
//! [`Universe::builder`] sets a rule, a memory limit and a monitor that can stop a run.
//!
//! # Searches and games
//!
//! Build the start as a [`CellSet`], and step and look at it as a [`Universe`]. A small one takes under a kilobyte, and
//! steps about as fast as a bitboard that is written for the purpose. [`Universe::has_object`] is the usual look,
//! and [`Universe::advance_with_changes`] tells a game what to draw again.
//!
//! Unoptimised, the engines are hundreds of times slower. These lines in your `Cargo.toml` cure that for plain
//! `cargo run` and `cargo test`:
//!
//! ```toml
//! [profile.dev.package.sparselife]
//! opt-level = 3
//! ```
//!
//! # Features
//!
//! `gzip` and `threads` are on by default. The `sparselife` command is a crate of its own, `sparselife-cli`.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `gzip` | Reading compressed files |
//! | `save` | `Universe::save` and `OutputFile`, which replace a file whole or not at all |
//! | `search` | Catagolue's soups, and censuses of many of them |
//! | `render` | PNG pictures and GIF animations, in the module `render` |
//! | `threads` | Stepping large boards on all cores |
//! | `serde` | `Serialize` and `Deserialize` for `CellSet`, `Rect`, `Rule`, `Count` and `Universe` |

// The layers: a module imports only from the groups above it, and from those beside it without a cycle.
mod base;

mod cell_set;
mod rule;

mod array;
mod tree;

mod engine;
mod format;

mod analysis;
mod find;
mod patterns;

mod universe;

pub mod mapreduce;
#[cfg(feature = "render")]
pub mod render;
#[cfg(feature = "search")]
mod search;

pub use analysis::{Analysis, Census, Front, Object, PatternKind, Trend};
pub use array::{CellInteger, CellValue, game_of_life};
pub use base::{Cell, Count, Engine, Error, ErrorKind, Progress, Rect, Result};
pub use cell_set::{CellSet, Combine, IntoIter, Iter, Symmetry};
pub use engine::Changes;
pub use find::Match;
#[cfg(feature = "save")]
pub use format::OutputFile;
pub use format::{Format, PatternEntries, PatternEntry};
pub use patterns::Pattern;
pub use rule::{Edges, Rule};
#[cfg(feature = "search")]
pub use search::{SoupCensus, SoupSymmetry};
pub use tree::Raster;
pub use universe::{Builder, Universe, advance_grid};

/// The README's examples, which run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
