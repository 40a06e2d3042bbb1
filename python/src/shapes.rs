//! What the library does with a `CellSet`, as universes.

use sparselife::{CellSet, Count, Edges, Result, Rule, Symmetry, Universe};

use crate::options::Resources;

/// The rule, the generation and the resources with which to make a universe of some cells.
#[derive(Clone)]
pub struct Setting {
    pub rule: Rule,
    pub generation: Count,
    pub resources: Resources,
}

impl Setting {
    pub fn of(universe: &Universe, resources: Resources) -> Self {
        Self { rule: universe.rule().clone(), generation: universe.generation(), resources }
    }

    pub fn with(&self, cells: &CellSet) -> Result<Universe> {
        let mut universe = self.resources.builder().rule(self.rule.clone()).build_from(cells)?;
        universe.set_generation(&self.generation)?;
        Ok(universe)
    }

    fn on_the_plane(self) -> Result<Self> {
        Ok(Self { rule: self.rule.with_grid(0, 0, Edges::Open)?, ..self })
    }
}

/// A pattern on the plane is moved as it is, so that a huge one is never listed.
pub fn normalized(universe: &Universe, resources: Resources) -> Result<Universe> {
    let back =
        universe.bounds()?.and_then(|bounds| bounds.left().checked_neg().zip(bounds.top().checked_neg()));
    match back.filter(|_| universe.rule().area().is_none()) {
        Some((dx, dy)) => universe.translated(dx, dy),
        None => Setting::of(universe, resources).on_the_plane()?.with(&universe.to_cell_set()?.normalized()?),
    }
}

pub fn canonical(universe: &Universe, resources: Resources) -> Result<Universe> {
    let (setting, cells) =
        (Setting::of(universe, resources).on_the_plane()?, universe.to_cell_set()?.normalized()?);
    let canonical = cells.canonical()?;
    for symmetry in Symmetry::ALL {
        if cells.transformed(symmetry)?.normalized()? == canonical {
            // Turning the universe turns a rule that lacks the symmetry.
            return normalized(&setting.with(&cells)?.transformed(symmetry)?, resources);
        }
    }
    unreachable!("the canonical form is one of the eight orientations")
}
