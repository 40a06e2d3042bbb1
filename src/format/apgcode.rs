//! Reading and spelling an apgcode such as `xq4_153`: a kind, and cells in strips of five rows.

use super::{
    Header,
    drawing::Drawing,
    header::second_pattern,
    labelled::{Labelled, apgcode_parts},
    text::Input,
};
use crate::base::{Cell, Error, ErrorKind, Meter, Rect, Result, quoted};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The rows of one strip.
const STRIP: u64 = 5;

/// Reads one code. As in an address of Catagolue, a slash and a rule may follow it, and so may a label.
pub(super) fn read(input: &mut Input<'_>, header: &mut Header, drawing: &mut Drawing<'_>) -> Result<()> {
    let first = header.first_line;
    input.for_each_line(|number, line| match Labelled::find(line.trim()) {
        _ if number < first || line.trim().is_empty() || line.trim().starts_with(['#', '!']) => {
            header.take_remark(number, line)
        }
        Some(labelled) if number == first => {
            let (code, rule) = labelled.pattern().split_once('/').unwrap_or((labelled.pattern(), ""));
            header.state_rule(number, rule)?;
            labelled.take_label(number, header)?;
            draw(&code.to_ascii_lowercase(), number, drawing)
        }
        _ => Err(second_pattern()),
    })
}

fn draw(code: &str, line: u64, drawing: &mut Drawing<'_>) -> Result<()> {
    let Some((kind, number, strips)) = apgcode_parts(code) else {
        let message =
            format!("the apgcode {} holds no cells: only those with xs, xp and xq do", quoted(code));
        return Err(Error::new(ErrorKind::Unsupported, message));
    };
    let malformed = |why: String| Error::invalid(format!("the apgcode {} {why}", quoted(code)));
    let (mut x, mut top, mut population) = (0, 0, 0u64);
    let mut symbols = strips.chars();
    while let Some(symbol) = symbols.next() {
        match (symbol, symbol.to_digit(32)) {
            (_, Some(column)) => {
                for y in (0..STRIP).filter(|y| column >> y & 1 == 1) {
                    drawing.put((x, top + y), true, line)?;
                    population += 1;
                }
                x += 1;
            }
            ('w', _) => x += 2,
            ('x', _) => x += 3,
            ('y', _) => {
                let more = symbols.next().and_then(|symbol| symbol.to_digit(36));
                x +=
                    4 + u64::from(more.ok_or_else(|| malformed("has a y without a length after it".into()))?);
            }
            ('z', _) => (x, top) = (0, top + STRIP),
            ('_', _) => {
                return Err(malformed("has a second layer, which is for rules with more states".into()));
            }
            _ => {
                return Err(malformed(format!(
                    "has {symbol:?}, but only digits and letters may follow its _"
                )));
            }
        }
    }
    if strips.is_empty() || kind == "xs" && number.parse() != Ok(population) {
        return Err(malformed(format!("draws {population} cells, so it is mistyped or cut short")));
    }
    Ok(())
}

/// The part of a code after the underscore, for cells in any order.
pub(crate) fn spell_apgcode(cells: &[Cell], meter: &Meter) -> Result<String> {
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
        assert_eq!(spell_apgcode(&[(-5, 3), (gap - 4, 3)], &Meter::default()).unwrap(), text);
    }
    assert_eq!(spell_apgcode(&[(0, 0), (1, 16)], &Meter::default()).unwrap(), "1zzz02");
}
