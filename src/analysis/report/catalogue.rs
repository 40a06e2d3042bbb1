//! The objects that each group is made of, worked out once for each shape.

use std::{rc::Rc, sync::Arc};

use super::{
    names::{Canonical, canonical},
    split::finest_partition,
};
use crate::{
    analysis::lists::{Attempt, Group, Orbit, Stepper, shifted, sorted},
    base::{Cell, FastMap},
};

/// What a remembered list costs beyond its items: the allocator's header, and its share of a table that has grown.
pub(crate) const BYTES_BESIDE_A_LIST: usize = 128;

/// One object of a census, at its place.
#[derive(Clone)]
pub(crate) struct PlacedObject {
    pub(crate) apgcode: Arc<str>,
    pub(crate) group: Group,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    /// The parts of each orbit that has been asked about, by the cells of its first phase.
    known: FastMap<Vec<Cell>, Vec<PlacedObject>>,
    /// About how much memory that takes.
    pub(crate) bytes: usize,
}

impl Catalogue {
    /// The objects of `groups`, which lie on the plane.
    pub(crate) fn objects(&mut self, stepper: &mut Stepper, groups: &[Group]) -> Attempt<Vec<PlacedObject>> {
        stepper.meter.fit(groups.len() * size_of::<PlacedObject>())?;
        let (mut parts, known_bytes) = (Vec::with_capacity(groups.len()), self.bytes);
        for whole in groups {
            let cells = &whole.orbit.phases[0];
            let known = match self.known.get(cells) {
                Some(known) => known,
                None => {
                    let parts = self.split(stepper, &whole.orbit)?;
                    self.bytes += whole.orbit.bytes() + (2 + parts.len()) * BYTES_BESIDE_A_LIST;
                    self.known.entry(cells.clone()).or_insert(parts)
                }
            };
            stepper.meter.fit(self.bytes - known_bytes + 2 * size_of_val(parts.as_slice()))?;
            parts.extend(known.iter().cloned().map(|part| PlacedObject {
                group: part.group.later(whole.phase).moved(whole.origin),
                ..part
            }));
        }
        Ok(parts)
    }

    /// Splits an orbit in the phase and orientation of its apgcode, so that a choice between equally good
    /// partitions does not depend on how it lay on the board.
    fn split(&self, stepper: &mut Stepper, orbit: &Rc<Orbit>) -> Attempt<Vec<PlacedObject>> {
        let Canonical { code, cells, time, orientation } = canonical(stepper, orbit)?;
        let turned = Orbit::find(stepper, cells, orbit.period())?;
        let pieces = finest_partition(stepper, &turned)?;
        drop(turned);
        if pieces.len() == 1 {
            return Ok(vec![PlacedObject {
                apgcode: code.into(),
                group: Group::new(Rc::clone(orbit), (0, 0)),
            }]);
        }
        let part = |piece: Vec<Cell>| {
            let cells = sorted(piece.into_iter().filter_map(|cell| orientation.undo(cell)));
            let shape = shifted(&cells, (-cells[0].0, -cells[0].1)).collect();
            let orbit = Orbit::find(stepper, shape, orbit.period())?;
            let apgcode = match self.known.get(&orbit.phases[0]).map(Vec::as_slice) {
                Some([known]) => Arc::clone(&known.apgcode),
                _ => canonical(stepper, &orbit)?.code.into(),
            };
            Ok(PlacedObject { apgcode, group: Group::new(orbit.into(), cells[0]).later(-time) })
        };
        pieces.into_iter().map(part).collect()
    }
}
