//! Reading an apgcode such as `xq4_153`: a kind, and cells in strips of five rows.

use super::{
    Header,
    drawing::Drawing,
    header::second_pattern,
    labelled::{Labelled, apgcode_parts},
    text::Input,
};
use crate::base::{Error, ErrorKind, Result, quoted};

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
                for y in (0..5).filter(|y| column >> y & 1 == 1) {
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
            ('z', _) => (x, top) = (0, top + 5),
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
