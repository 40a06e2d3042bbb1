//! A change to a universe that can be taken back.

use sparselife::{Cell, Combine, Result, Rule, Universe};

pub enum Change {
    /// Each of these cells is toggled.
    Cells(Vec<Cell>),
    /// Each live cell of this universe is toggled. It is what a paste adds or a deletion removes, and for a huge
    /// regular pattern it stays a tree.
    Pattern(Box<Universe>),
    Rule(Box<Rule>),
}

impl Change {
    /// After an error nothing has changed.
    pub fn apply(&self, universe: &mut Universe) -> Result<()> {
        match self {
            Self::Cells(cells) => toggle(universe, cells),
            Self::Pattern(cells) => universe.combined(cells, Combine::Xor).map(|changed| *universe = changed),
            Self::Rule(rule) => universe.set_rule(Rule::clone(rule)),
        }
    }

    /// Whether applying it again takes it back.
    pub fn is_toggle(&self) -> bool {
        !matches!(self, Self::Rule(_))
    }
}

fn toggle(universe: &mut Universe, cells: &[Cell]) -> Result<()> {
    let mut toggle_one = |cell: &Cell| universe.set(*cell, !universe.get(*cell));
    for (done, cell) in cells.iter().enumerate() {
        if let Err(error) = toggle_one(cell) {
            cells[..done].iter().try_for_each(&mut toggle_one)?;
            return Err(error);
        }
    }
    Ok(())
}
