//! An analysis as text for people.

use sparselife::{Analysis, Cell, Census, Object, PatternKind, Trend};

use crate::input;

/// A longer apgcode is cut short in text. Those of all common objects, the pulsar's included, are shorter.
const LONGEST_CODE: usize = 60;

/// A pattern whose population is still irregular after this many generations is a machine and no methuselah.
const LONGEST_LIFE: u64 = 1 << 32;

/// `board` is the rows and columns of a board whose edges the user has not chosen.
pub fn report(
    name: &str,
    analysis: &Analysis,
    board: Option<(u128, u128)>,
    objects: Option<&[Object]>,
) -> String {
    let mut text = format!("{name}: {analysis}");
    if let Some((dx, dy)) = analysis.displacement().filter(|&shift| shift != (0, 0)) {
        text += &format!(", moves ({dx}, {dy})");
    }
    if let Some((rows, columns)) = board {
        text += &format!(", on a {rows}×{columns} board with dead edges; --edges open removes them");
    }
    if more_may_help(analysis) {
        text += &format!("; a --limit above {} looks further", analysis.generations());
    }
    text.push('\n');
    text += &measures(analysis);
    for front in analysis.fronts() {
        let (speed, period, (dx, dy)) = (front.speed(), front.period(), front.displacement());
        text += &format!("  front: {speed}, period {period}, moves ({dx}, {dy})\n");
    }
    for (heading, census) in [("leaves", analysis.leaves()), ("emits", analysis.emits())] {
        if let Some(census) = census.filter(|census| analysis.growth().is_some() && !census.is_empty()) {
            text += &format!("  {heading} in a period:\n{}", table(census));
        }
    }
    // One object is not listed a second time as its own census.
    let is_itself = |census: &&Census| analysis.apgcode().is_some_and(|code| census.count(code) == 1);
    text.extend(analysis.census().filter(|census| !is_itself(census)).map(table));
    if let Some(objects) = objects.filter(|objects| !objects.is_empty()) {
        text += "  objects:\n";
        text.extend(objects.iter().map(placed));
    }
    with_short_codes(&text)
}

/// The top left of the box of `object`.
pub fn top_left(object: &Object) -> Cell {
    object.cells().bounds().map(|area| (area.left(), area.top())).expect("an object has cells")
}

/// As in `glider at (5, -3), period 4, moves (1, 1)`.
fn placed(object: &Object) -> String {
    let (x, y) = top_left(object);
    let motion = match (object.period(), object.displacement()) {
        (1, (0, 0)) => String::new(),
        (period, (0, 0)) => format!(", period {period}"),
        (period, (dx, dy)) => format!(", period {period}, moves ({dx}, {dy})"),
    };
    format!("    {} at ({x}, {y}){motion}\n", object.name().unwrap_or(object.apgcode()))
}

/// Whether a longer run might decide the pattern. Only what stays bounded or grows evenly can be proven.
fn more_may_help(analysis: &Analysis) -> bool {
    !analysis.was_stopped()
        && match analysis.trend() {
            Some(Trend::Bounded | Trend::Linear) => true,
            Some(Trend::Other) => analysis.generations() < LONGEST_LIFE,
            _ => false,
        }
}

fn measures(analysis: &Analysis) -> String {
    let Some((least, most)) = analysis.population_range().map(|range| range.into_inner()) else {
        return String::new();
    };
    let mut text = if least == most {
        format!("  population {least}")
    } else {
        format!("  population {least} to {most}")
    };
    text.extend(analysis.heat().map(|heat| format!(", heat {}", rounded(heat))));
    let volatility = analysis.volatility().filter(|_| analysis.kind() == PatternKind::Oscillator);
    text.extend(volatility.map(|share| format!(", volatility {}", rounded(share))));
    if let Some((least, greatest)) = analysis.rule_range() {
        text += &format!("\n  works in rules from {least} to {greatest}");
    }
    text + "\n"
}

fn rounded(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}

fn table(census: &Census) -> String {
    let names = census.iter().filter_map(|(code, _)| census.name(code));
    let width = names.map(|name| name.chars().count() + 2).max().unwrap_or(0);
    let row = |(code, count)| format!("{count:>7}  {:width$}{code}\n", census.name(code).unwrap_or(""));
    census.iter().map(row).collect()
}

/// Cuts each long apgcode of `text` short, with an ellipsis.
fn with_short_codes(text: &str) -> String {
    let in_code = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let shorten = |word: &str| {
        let code = word.trim_end_matches(|character| !in_code(character));
        if code.len() > LONGEST_CODE && input::is_apgcode(code) {
            format!("{}…{}", &code[..LONGEST_CODE - 1], &word[code.len()..])
        } else {
            word.into()
        }
    };
    text.split_inclusive([' ', '\n']).map(shorten).collect()
}
