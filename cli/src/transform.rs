//! The flags of `convert` that cut, move and turn a pattern.

use anyhow::{Context, Result};
use sparselife::{Cell, Rect, Symmetry, Universe};

use super::{input::named, report, room::Room, units};

const ROTATIONS: [Symmetry; 3] =
    [Symmetry::RotateClockwise, Symmetry::RotateCounterClockwise, Symmetry::Rotate180];

const FLIPS: [Symmetry; 4] =
    [Symmetry::FlipLeftRight, Symmetry::FlipTopBottom, Symmetry::FlipDiagonal, Symmetry::FlipAntiDiagonal];

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Keep only the cells of this rectangle, before any turn or move
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = units::rectangle)]
    crop: Option<Rect>,

    /// Turn a quarter clockwise or counter-clockwise, or a half; the top left corner stays where it is
    #[arg(long, value_name = "TURN", ignore_case = true, value_parser = named(&ROTATIONS, Symmetry::name))]
    rotate: Option<Symmetry>,

    /// Mirror, after any --rotate
    #[arg(long, value_name = "MIRROR", ignore_case = true, value_parser = named(&FLIPS, Symmetry::name))]
    flip: Option<Symmetry>,

    /// Move to the right and down, after any --rotate and --flip, as in 10,-3
    #[arg(long = "move", value_name = "DX,DY", allow_hyphen_values = true, value_parser = offset)]
    offset: Option<Cell>,
}

/// Parses `DX,DY`.
pub fn offset(text: &str) -> Result<Cell, &'static str> {
    let pair =
        text.split_once(',').and_then(|(dx, dy)| Some((dx.trim().parse().ok()?, dy.trim().parse().ok()?)));
    pair.ok_or("write two 64-bit integers with a comma between them, such as 10,-3")
}

impl Options {
    /// `universe` with the flags applied.
    pub fn apply(&self, mut universe: Universe, room: Room) -> Result<Universe> {
        if let Some(area) = self.crop {
            // A small part of a pattern that fills the memory can be cut out too, so the limit is not lowered.
            universe = universe.cropped(area).context("cannot crop the pattern")?;
        }
        for symmetry in self.rotate.into_iter().chain(self.flip) {
            let old = universe.rule().clone();
            universe =
                room.derive(universe, |old| old.reoriented(symmetry)).context("cannot turn the pattern")?;
            if !old.has_symmetry(symmetry) {
                let new = universe.rule();
                report::warning(format_args!(
                    "{old} is not symmetric that way, so the rule is turned too, to {new}"
                ));
            }
        }
        if let Some((dx, dy)) = self.offset {
            universe =
                room.derive(universe, |old| old.translated(dx, dy)).context("cannot move the pattern")?;
        }
        Ok(universe)
    }
}
