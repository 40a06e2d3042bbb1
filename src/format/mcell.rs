//! Reading the two-state files of Mirek's Cellebration, MCell: a keyword on each line, and RLE after each `#L`.

use super::{
    Header,
    drawing::{Drawing, Runs},
    header::{Spelling, second_pattern},
    options::Size,
    states::States,
    text::{Input, after},
};
use crate::base::{Error, ErrorKind, Result, quoted};

/// The keywords that set only how MCell shows the pattern.
const DISPLAY: [&str; 5] = ["MCELL", "SPEED", "CCOLORS", "COLORING", "PALETTE"];

pub(super) fn is_start(line: &str) -> bool {
    after(line, "#MCell")
        .is_some_and(|version| version.chars().all(|c| c.is_ascii_digit() || " .".contains(c)))
}

pub(super) fn read(input: &mut Input<'_>, header: &mut Header, drawing: &mut Drawing<'_>) -> Result<()> {
    let (mut runs, mut has_cells) = (Runs::default(), false);
    let (mut rule, mut board, mut wraps) = (None, None, false);
    input.for_each_line(|number, line| {
        let line = line.trim();
        let Some(text) = line.strip_prefix('#') else {
            let message =
                || format!("{} has no keyword: MCell's cells follow #L, and its comments #D", quoted(line));
            return if line.is_empty() { Ok(()) } else { Err(Error::invalid(message())) };
        };
        let (keyword, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (keyword, value) = (keyword.to_ascii_uppercase(), value.trim_start());
        // Cells that have lost the space after `#L` must not pass for a comment.
        if keyword.starts_with('L') && !keyword.contains(|c: char| c.is_alphabetic() && !"LA".contains(c)) {
            has_cells = true;
            return draw(&text[1..], number, &mut runs, drawing);
        }
        match keyword.as_str() {
            "MCELL" if has_cells => return Err(second_pattern()),
            "GAME" => expect_life(value)?,
            // Golly's own keyword is for a rule that MCell has no notation for.
            "RULE" if rule.is_some() => {}
            "RULE" | "GOLLY" => rule = Some(Spelling { text: value.into(), line: number }),
            "BOARD" => board = Some(size(value)?),
            "WRAP" if matches!(value, "0" | "1") => wraps = value == "1",
            "WRAP" => return Err(Error::invalid(format!("#WRAP is 0 or 1, not {}", quoted(value)))),
            "DIV" if value.replace(' ', "").to_ascii_lowercase().contains("act=1") => {
                let message =
                    "the file turns on one of MCell's diversities, which change cells outside the rule";
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            "N" => header.notes.add_name(value),
            "D" => header.notes.add_labelled(value),
            other if other == "DIV" || DISPLAY.contains(&other) => {}
            _ => return header.take_comment(line),
        }
        header.count_line(line)
    })?;
    runs.expect_no_count()?;
    if !has_cells {
        return Err(Error::invalid("the MCell file has no line of cells (#L), so it may be cut short"));
    }
    if let Some((width, height)) = board {
        let spelling = rule.get_or_insert(Spelling { text: String::new(), line: 1 });
        if !spelling.text.contains(':') {
            spelling.text += &format!(":{}{width},{height}", if wraps { 'T' } else { 'P' });
        }
    }
    (drawing.board, header.wraps) = (board, wraps && board.is_none());
    header.stated_rule = rule;
    header.original.drops("MCell's settings");
    Ok(())
}

/// Generations rules are let through, since their notation says whether they have more than two states.
fn expect_life(game: &str) -> Result<()> {
    if ["life", "generations"].iter().any(|known| game.eq_ignore_ascii_case(known)) {
        return Ok(());
    }
    let message =
        format!("the rule is of MCell's game {}, and only its game Life is supported", quoted(game));
    Err(Error::new(ErrorKind::Unsupported, message))
}

fn size(text: &str) -> Result<Size> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| Error::invalid(format!("{} is not the size of a board, as 9x9 is", quoted(text))))
}

fn draw(cells: &str, line: u64, runs: &mut Runs, drawing: &mut Drawing<'_>) -> Result<()> {
    // MCell writes the states from 25 on as `aA`, so `a` is a cell only in text that has lost its capitals.
    let is_lower_case = !cells.contains(|symbol: char| symbol.is_ascii_uppercase());
    let stray =
        |symbol| format!("{symbol:?} has no place among the cells of MCell, which are counts, ., A and $");
    runs.draw(drawing, &cells.replace(char::is_whitespace, ""), line, |symbol| match symbol {
        '.' => Ok(false),
        'a' if is_lower_case => Ok(true),
        'A'..='X' => States::Two.is_alive(u64::from(symbol) - u64::from('A') + 1),
        _ => Err(Error::invalid(stray(symbol))),
    })
}
