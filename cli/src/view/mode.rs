//! What the arrows and the mouse move: the view, a cursor, a corner of the selection, or a floating pattern.

use sparselife::{Cell, Rect, Result, Rule, Symmetry, Universe};

use super::cells::{self, Offset};

pub enum Mode {
    Look,
    /// The cell under the cursor.
    Draw(Cell),
    /// The rectangle around a corner that stays and one that moves. From afar, a corner is all the cells of a character.
    Select(Rect, Rect),
    Float(Box<Floating>),
}

impl Mode {
    /// The cell that the arrows move, unless they move the view.
    pub fn handle(&self) -> Option<Cell> {
        match self {
            Self::Look => None,
            Self::Draw(cursor) => Some(*cursor),
            Self::Select(_, head) => Some(cells::centre(*head)),
            Self::Float(floating) => Some(floating.centre),
        }
    }

    pub fn move_handle(&mut self, by: Offset) {
        match self {
            Self::Look => {}
            Self::Draw(cursor) => *cursor = cells::moved(*cursor, by),
            Self::Select(_, head) => *head = cells::area_moved(*head, by),
            Self::Float(floating) => floating.centre = cells::moved(floating.centre, by),
        }
    }

    /// The selected cells, if there is a selection.
    pub fn selected(&self) -> Option<Rect> {
        match self {
            Self::Select(anchor, head) => Some(anchor.union(*head)),
            _ => None,
        }
    }
}

/// A pattern that has been pasted, and not yet placed.
///
/// Moving a huge pattern takes time, so its cells keep their own coordinates until then.
pub struct Floating {
    pub cells: Universe,
    bounds: Rect,
    /// The rule that it came with.
    pub rule: Rule,
    /// Where the middle of its box is on the board.
    pub centre: Cell,
}

impl Floating {
    /// `cells` where they are, unless none is alive.
    pub fn new(mut cells: Universe) -> Result<Option<Self>> {
        let Some(bounds) = cells.bounds()? else { return Ok(None) };
        let rule = cells.rule().clone();
        // Without its grid, it can be moved and turned freely.
        cells.set_rule(Rule::LIFE)?;
        Ok(Some(Self { cells, bounds, rule, centre: cells::centre(bounds) }))
    }

    /// How far it is from its own coordinates to those of the board.
    pub fn offset(&self) -> Offset {
        cells::offset(cells::centre(self.bounds), self.centre)
    }

    /// Its box on the board.
    pub fn area(&self) -> Rect {
        cells::area_moved(self.bounds, self.offset())
    }

    /// Turns or mirrors it about its middle.
    pub fn turn(&mut self, symmetry: Symmetry) -> Result<()> {
        let turned = self.cells.reoriented(symmetry)?;
        self.bounds = turned.bounds()?.unwrap_or(self.bounds);
        self.cells = turned;
        Ok(())
    }

    /// The cells where they float, on the grid of `rule`.
    pub fn placed(&self, rule: &Rule) -> anyhow::Result<Universe> {
        let [Ok(dx), Ok(dy)] = self.offset().map(i64::try_from) else {
            anyhow::bail!("that place is more than 2^63 cells from where the pattern came from");
        };
        let mut placed = self.cells.translated(dx, dy)?;
        placed.set_rule(rule.clone())?;
        Ok(placed)
    }
}
