//! What a run does to the cells: the births and deaths in a view, and the envelope of all that live.

use super::Core;
use crate::{
    base::{Budget, Cell, Count, Engine, Grow, Meter, Rect, Result, Share},
    cell_set::Combine,
    tree::{Quadtree, Sink, for_each_row, ones},
};

/// The work of reading a word of the view, and of comparing it.
const WORK_PER_WORD: u64 = 10;

/// The generations between two checks of whether the board repeats. Most periods divide this, and so are found soon.
const BETWEEN_CHECKS: u64 = 840;

/// How a view differs from what it was, as [`Universe::advance_with_changes`](crate::Universe::advance_with_changes)
/// reports it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    born: Vec<Cell>,
    died: Vec<Cell>,
}

impl Changes {
    /// The cells that were dead and are alive, in reading order.
    pub fn born(&self) -> &[Cell] {
        &self.born
    }

    /// The cells that were alive and are dead, in reading order.
    pub fn died(&self) -> &[Cell] {
        &self.died
    }
}

/// 64 cells of a row, with their place: `y`, and the first `x` divided by 64.
type PlacedWord = ((i64, i64), u64);

impl Core {
    /// Advances by `generations`, and compares `view` with what it was.
    pub(crate) fn advance_with_changes(
        &mut self,
        generations: Count,
        view: Rect,
        budget: &Budget,
    ) -> Result<Changes> {
        let before = self.words(view, &self.meter(budget))?;
        self.advance(generations, budget)?;
        let meter = self.meter(budget);
        meter.hold(size_of_val(before.as_slice()))?;
        let after = self.words(view, &meter)?;
        Ok(Changes { born: only_in(&after, &before, &meter)?, died: only_in(&before, &after, &meter)? })
    }

    /// The words of `view` that have live cells, in reading order. They are the same for every engine.
    fn words(&self, view: Rect, meter: &Meter<'_>) -> Result<Vec<PlacedWord>> {
        let mut words: Vec<PlacedWord> = Vec::new();
        for_each_row(self.source(), view, |y, row| {
            let before = words.len();
            words.make_room(2 * row.len())?;
            for word in row {
                let (column, both) = (word.x >> 6, u128::from(word.bits) << (word.x & 63));
                for (place, bits) in [((y, column), both as u64), ((y, column + 1), (both >> 64) as u64)] {
                    match words.last_mut() {
                        _ if bits == 0 => {}
                        Some(last) if last.0 == place => last.1 |= bits,
                        _ => words.push((place, bits)),
                    }
                }
            }
            meter.hold(size_of_val(&words[before..]))?;
            meter.spend(WORK_PER_WORD * row.len() as u64, 0)
        })?;
        Ok(words)
    }

    /// This generation, with every cell that is alive now or in the next `generations`.
    pub(crate) fn envelope(&self, generations: u64, budget: &Budget) -> Result<Self> {
        let part = budget.share(Share::ENVELOPE);
        // The generations at which the cells are a tree are gathered in a tree, so that they are never listed.
        let mut trees: Option<Quadtree> = None;
        let gather = |sink: &mut dyn Sink| {
            // Tiles know where they have changed, and the small bitmap does not.
            let is_small = self.engine() == Engine::Tiled && self.memory() < 1 << 16;
            let engine = if is_small { Engine::Tiled } else { part.engine };
            let (mut run, mut earlier) = (self.copy(&Budget { engine, ..part.clone() })?, None);
            for done in 0..=generations {
                match (run.source().as_tree(), &mut trees) {
                    (Some(tree), Some(all)) => *all = all.combined(tree, Combine::Or, &run.meter(&part))?,
                    (Some(tree), None) => trees = Some(tree.clone()),
                    _ if done == 0 => run.blocks(Rect::ALL, &part, &mut |block| sink.block(block))?,
                    _ => run.cells().new_blocks(&mut |block| sink.block(block))?,
                }
                // A board that repeats reaches no new cell. The board to compare with is renewed at powers of two.
                if done > 0 && done.is_multiple_of(BETWEEN_CHECKS) {
                    if run.same_cells(earlier.as_ref().unwrap_or(self), &part)? {
                        break;
                    } else if (done / BETWEEN_CHECKS).is_power_of_two() {
                        earlier = Some(run.copy(&part)?);
                    }
                }
                run.advance(u64::from(done < generations).into(), &part)?;
            }
            Ok(())
        };
        let flat = self.hand_on_to(Self::load(self.rule.clone(), &part, gather)?.0);
        let Some(trees) = trees else { return Ok(flat) };
        flat.combined(&self.with_tree(&self.rule, &part, trees)?, Combine::Or, &part)
    }
}

/// The cells that are alive in `words` and not in `others`.
fn only_in(words: &[PlacedWord], others: &[PlacedWord], meter: &Meter<'_>) -> Result<Vec<Cell>> {
    let (mut cells, mut others) = (Vec::new(), others.iter().peekable());
    for &(place @ (y, column), bits) in words {
        while others.next_if(|other| other.0 < place).is_some() {}
        let own = bits & !others.next_if(|other| other.0 == place).map_or(0, |other| other.1);
        if own != 0 {
            meter.hold(own.count_ones() as usize * size_of::<Cell>())?;
            cells.make_room(64)?;
            cells.extend(ones(own).map(|x| (64 * column + x as i64, y)));
        }
    }
    Ok(cells)
}
