//! Writing the canonical apgcode of an orbit.

use crate::{
    analysis::lists::{Attempt, Halt, Orbit, Stepper},
    base::{Cell, Meter, Rect, Result},
    rule::Orientation,
};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The rows of one strip.
const STRIP: u64 = 5;

/// What spelling takes for each cell of a phase: two turned copies, and the cell's place in its strip.
const BYTES_PER_CELL: usize = 4 * size_of::<Cell>();

pub(crate) struct Canonical {
    pub(crate) code: String,
    /// The cells that the code spells: the phase of `time`, laid in `orientation`.
    pub(crate) cells: Vec<Cell>,
    pub(crate) time: i64,
    pub(crate) orientation: Orientation,
}

/// The shortest code over all phases and the orientations of the rule, and of those the first in ASCII order.
pub(crate) fn canonical(stepper: &mut Stepper, orbit: &Orbit) -> Attempt<Canonical> {
    let mut best: Option<Canonical> = None;
    let orientations = stepper.rule.orientations();
    // A code is read as an even generation.
    for (time, phase) in (0..).zip(&orbit.phases).step_by(1 + usize::from(stepper.rule.alternates())) {
        stepper.meter.fit(phase.len() * BYTES_PER_CELL)?;
        for &orientation in &orientations {
            stepper.spend(phase.len())?;
            let cells: Vec<Cell> = phase.iter().filter_map(|&cell| orientation.apply(cell)).collect();
            let code = spell(&cells, &stepper.meter)?;
            if best.as_ref().is_none_or(|best| (code.len(), &code) < (best.code.len(), &best.code)) {
                best = Some(Canonical { code, cells, time, orientation });
            }
        }
    }
    let mut best = best.ok_or(Halt::Unproven)?;
    stepper.meter.sort(&mut best.cells)?;
    best.code = match orbit.period() {
        period if orbit.moves() => format!("xq{period}_{}", best.code),
        1 => format!("xs{}_{}", best.cells.len(), best.code),
        period => format!("xp{period}_{}", best.code),
    };
    Ok(best)
}

/// The part of a code after the underscore, for cells in any order.
fn spell(cells: &[Cell], meter: &Meter) -> Result<String> {
    let Some(area) = Rect::around(cells.iter().copied()) else { return Ok(String::new()) };
    let place = |&(x, y): &Cell| {
        let row = y.abs_diff(area.top());
        ((row / STRIP, x.abs_diff(area.left())), 1 << (row % STRIP))
    };
    let mut bits: Vec<((u64, u64), usize)> = cells.iter().map(place).collect();
    meter.sort(&mut bits)?;

    let mut text = String::new();
    let (mut strip, mut column) = (0, 0);
    for bits in bits.chunk_by(|a, b| a.0 == b.0) {
        let (next_strip, next_column) = bits[0].0;
        while strip < next_strip {
            text.push('z');
            (strip, column) = (strip + 1, 0);
        }
        push_gap(&mut text, next_column - column);
        text.push(DIGITS[bits.iter().map(|&(_, bit)| bit).sum::<usize>()].into());
        column = next_column + 1;
    }
    Ok(text)
}

fn push_gap(text: &mut String, mut columns: u64) {
    while columns >= 4 {
        let more = (columns - 4).min(DIGITS.len() as u64 - 1);
        text.extend(['y', DIGITS[more as usize].into()]);
        columns -= 4 + more;
    }
    text.push_str(["", "0", "w", "x"][columns as usize]);
}

#[test]
fn gaps_of_every_length_have_their_spelling() {
    for (gap, text) in
        [(1, "101"), (2, "1w1"), (3, "1x1"), (4, "1y01"), (39, "1yz1"), (40, "1yz01"), (82, "1yzyzy01")]
    {
        assert_eq!(spell(&[(-5, 3), (gap - 4, 3)], &Meter::default()).unwrap(), text);
    }
    assert_eq!(spell(&[(0, 0), (1, 16)], &Meter::default()).unwrap(), "1zzz02");
}
