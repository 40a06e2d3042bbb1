//! PNG pictures and GIF animations of a universe, at any scale.
//!
//! [`Universe::to_png`](crate::Universe::to_png) and [`to_gif`](crate::Universe::to_gif) need no choices. A
//! [`Picture`] sets the window, the size, the colours and the frames.
//!
//! ```
//! use sparselife::{Pattern, Universe, render::{Picture, Theme}};
//!
//! let gun = Universe::from(Pattern::named("gosper-gun")?.cells());
//! assert!(gun.to_png()?.starts_with(b"\x89PNG"));
//!
//! let mut gif = Vec::new();
//! let drawing = Picture::new().theme(Theme::Dark).cell_size(8)?.write_gif(&gun, &mut gif)?;
//! assert_eq!(drawing.frames(), 30); // one period, which loops without a jump
//! # Ok::<(), sparselife::Error>(())
//! ```
//!
//! A program that draws on a screen of its own uses a [`Camera`], as the pictures and the terminal viewer do.

mod animation;
mod camera;
mod encode;
mod framing;
mod leavers;
mod paint;
mod picture;
mod region;
mod scale;

pub use camera::{Camera, Exposure};
pub use framing::{default_window, whole_window};
pub use paint::Theme;
pub use picture::{Drawing, Picture};
