//! Reading a rule from any of its spellings, and refusing by name what is not run.

use std::str::FromStr;

use super::{CENTRE, Edges, Grid, Neighbourhood, Rule, hensel, names};
use crate::error::{Error, ErrorKind, Result, quoted};

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (transitions, grid) = Self::split_notation(text);
        Ok(Self::parse_transitions(transitions)?.on(Self::parse_grid(grid)?))
    }
}

impl Rule {
    /// The births and survivals, and the grid with its colon. Either may be empty.
    pub(crate) fn split_notation(text: &str) -> (&str, &str) {
        let (transitions, grid) = text.split_at(text.find(':').unwrap_or(text.len()));
        (transitions.trim(), grid.trim())
    }

    /// Reads births and survivals, or a name, as a rule on the plane.
    pub(crate) fn parse_transitions(text: &str) -> Result<Self> {
        let refusal = |why: &str| {
            let supported = "only two-state rules on the eight-cell neighbourhood, without B0, are supported";
            Error::new(ErrorKind::Unsupported, format!("the rule {} {why}; {supported}", quoted(text)))
        };
        let malformed =
            |why: String| Error::invalid(format!("the rule {} is not valid: {why}", quoted(text)));
        let lower = squeezed(text);
        let notation = names::notation_of(&lower).unwrap_or(&lower);
        if let Some(why) = names::foreign_family(notation) {
            return Err(refusal(why));
        }
        let two_states = without_state_count(notation).filter(|_| !ends_in_state_count(text));
        let notation = two_states.ok_or_else(|| refusal(names::GENERATIONS))?;
        let Some((births, survivals)) = halves(notation) else {
            let is_name = lower.chars().take(3).filter(char::is_ascii_alphabetic).count() == 3;
            return Err(if is_name {
                refusal("is not a known name, so write it in a form such as B3/S23")
            } else {
                malformed("write births and survivals as in B3/S23".into())
            });
        };
        let mut rule = Self { table: [0; 8], grid: Grid::PLANE };
        rule.add_conditions(births, 0).map_err(malformed)?;
        rule.add_conditions(survivals, CENTRE).map_err(malformed)?;
        if rule.lives(0) {
            return Err(refusal("has B0, which brings all of empty space to life"));
        }
        Ok(rule)
    }

    /// Makes a cell live under conditions such as `2-a34q`. The error is a reason.
    fn add_conditions(&mut self, mut conditions: &str, centre: Neighbourhood) -> Result<(), String> {
        let mut seen = [false; 9];
        while let Some(digit) = conditions.chars().next() {
            let Some(count) = digit.to_digit(9).map(|count| count as usize) else {
                return Err(format!("{digit:?} is not a count of neighbours, which runs from 0 to 8"));
            };
            if std::mem::replace(&mut seen[count], true) {
                return Err(format!("the count {count} comes twice"));
            }
            let rest = &conditions[1..];
            let listed;
            (listed, conditions) =
                rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
            let (negated, listed) = match listed.strip_prefix('-') {
                Some("") => return Err(format!("the minus after {count} has no letters")),
                Some(listed) => (true, listed),
                None => (listed.is_empty(), listed),
            };
            let letters = hensel::letters(count);
            if let Some(stray) = listed.chars().find(|&letter| !letters.contains(letter)) {
                let allowed = if letters.is_empty() { "no letter" } else { letters };
                return Err(format!("{stray:?} cannot follow {count}, which takes {allowed}"));
            }
            let is_listed = |shape: usize| letters.chars().nth(shape).is_some_and(|c| listed.contains(c));
            for shape in (0..hensel::shapes(count)).filter(|&shape| is_listed(shape) != negated) {
                for cells in hensel::images(count, shape).map(|cells| usize::from(cells | centre)) {
                    self.table[cells / 64] |= 1 << (cells % 64);
                }
            }
        }
        Ok(())
    }

    /// Reads a grid such as `:T40,30`. No text is the plane.
    pub(crate) fn parse_grid(text: &str) -> Result<Grid> {
        let lower = squeezed(text);
        let Some(shape) = lower.strip_prefix(':') else { return Ok(Grid::PLANE) };
        let refusal = |surface: &str| {
            let supported = "only :P (dead edges) and :T (a plain torus) are supported";
            let message = format!("the rule's grid {} is {surface}; {supported}", quoted(text));
            Err(Error::new(ErrorKind::Unsupported, message))
        };
        let malformed = || {
            let help = "write :P40,30 for dead edges or :T40,30 for a torus";
            Error::invalid(format!("the rule's grid {} is not valid: {help}", quoted(text)))
        };
        let (edges, size) = match shape.split_at_checked(1) {
            Some(("k", _)) => return refusal("a Klein bottle"),
            Some(("c", _)) => return refusal("a cross-surface"),
            Some(("s", _)) => return refusal("a sphere"),
            Some(("t", size)) if size.get(1..).is_some_and(|rest| rest.contains(['+', '-'])) => {
                return refusal("a shifted torus");
            }
            Some(("t", size)) => (Edges::Wrap, size),
            Some(("p", size)) => (Edges::Dead, size),
            _ => return Err(malformed()),
        };
        // Digits that overflow are past the limit of `Grid::new`, which says so.
        let side = |digits: &str| is_number(digits).then(|| digits.parse().unwrap_or(u64::MAX));
        let (width, height) = size.split_once(',').unwrap_or((size, size));
        Grid::new(side(width).ok_or_else(malformed)?, side(height).ok_or_else(malformed)?, edges)
    }
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase()).collect()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Drops a third part that says there are two states, as in `23/3/2`. More states give `None`.
fn without_state_count(notation: &str) -> Option<&str> {
    let Some((rest, last)) = notation.rsplit_once('/') else { return Some(notation) };
    let states = last.trim_start_matches(['c', 'g']);
    let is_third = rest.contains('/') || rest.contains('b') && rest.contains('s');
    if is_third && is_number(states) { (states == "2").then_some(rest) } else { Some(notation) }
}

/// Whether the text ends like `B2S345C6`, which is a Generations rule and not the Hensel class `5c`.
fn ends_in_state_count(text: &str) -> bool {
    text.trim().rsplit_once(['C', 'G']).is_some_and(|(rest, states)| {
        is_number(states) && !rest.ends_with('/') && rest.chars().all(|c| "BSbs/012345678".contains(c))
    })
}

/// The conditions of birth and those of survival. Without `b` or `s`, survival comes first.
fn halves(notation: &str) -> Option<(&str, &str)> {
    let (first, second) = notation.split_once(['/', '_']).or_else(|| {
        let rest = notation.strip_prefix(['b', 's'])?;
        Some(notation.split_at(1 + rest.find(['b', 's']).unwrap_or(rest.len())))
    })?;
    let births_first = first.starts_with('b') || second.starts_with('s');
    let (births, survivals) = if births_first { (first, second) } else { (second, first) };
    let halves =
        (births.strip_prefix('b').unwrap_or(births), survivals.strip_prefix('s').unwrap_or(survivals));
    let opens_well = |half: &str| half.chars().next().is_none_or(|c| c.is_ascii_digit());
    (opens_well(halves.0) && opens_well(halves.1) && notation.len() > 1).then_some(halves)
}
