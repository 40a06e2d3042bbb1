//! Reading an apgcode such as `xq4_153`: a kind, and cells in strips of five rows.

use super::{
    Header, drawing::Drawing, header::Spelling, labelled::Labelled, options::Declared, signs::apgcode_parts,
    text::Input,
};
use crate::base::{Error, ErrorKind, Result, quoted};

/// Reads one code. As in an address of Catagolue, a slash and a rule may follow it, and so may a label.
pub(super) fn read<'a>(
    input: &mut Input<'_>,
    header: &mut Header,
    file: &mut Declared,
    mut drawing: Drawing<'a>,
) -> Result<Drawing<'a>> {
    let mut is_read = false;
    input.for_each_line(|number, line| match line.trim() {
        "" => Ok(()),
        line if line.starts_with(['#', '!']) => header.take_comment(line.trim_start_matches('!')),
        line if is_read => {
            Err(Error::invalid(format!("{} follows the apgcode, but a file holds one pattern", quoted(line))))
        }
        line => {
            is_read = true;
            let labelled = Labelled::find(line);
            let code = labelled.as_ref().map_or(line, Labelled::pattern);
            let (code, rule) = code.split_once('/').unwrap_or((code, ""));
            file.rule = Some(Spelling { text: rule.into(), line: number });
            labelled.map_or(Ok(()), |labelled| labelled.take_label(number, header, file))?;
            draw(&code.to_ascii_lowercase(), number, &mut drawing)
        }
    })?;
    Ok(drawing)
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
