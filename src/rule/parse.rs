//! Reading a rule from any of its spellings, and refusing by name what is not run.

use std::str::FromStr;

use super::{
    CENTRE, Neighbourhood, Rule, hensel, map, names,
    neighbours::Neighbours,
    table::{FULL, Table},
};
use crate::base::{Error, ErrorKind, Result, quoted};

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

    /// Whether `text` is meant as a rule, though it may be mistyped or not supported.
    pub(crate) fn looks_like_notation(text: &str) -> bool {
        let (transitions, _) = Self::split_notation(text);
        let lower = squeezed(transitions);
        let opens_with_counts = |word: &str| {
            let rest = word.strip_prefix(['b', 's']).unwrap_or(word);
            rest.starts_with(|c: char| c == '/' || c.is_ascii_digit()) && (rest != word || word.contains('/'))
        };
        table_of(transitions).is_ok() || names::foreign_family(&lower).is_some() || opens_with_counts(&lower)
    }

    /// Reads a rule's notation or name, without a grid, as a rule on the plane.
    pub(crate) fn parse_transitions(text: &str) -> Result<Self> {
        table_of(text).map(Self::from_table)
    }
}

fn table_of(text: &str) -> Result<Table> {
    let invalid = |why: &str| Error::invalid(format!("the rule {} is not valid: {why}", quoted(text)));
    let unsupported = |why: &str| {
        let supported = "only two-state rules on the 3×3 neighbourhood are supported";
        Error::new(ErrorKind::Unsupported, format!("the rule {} {why}; {supported}", quoted(text)))
    };
    let lower = squeezed(text);
    if lower.starts_with("map") {
        // Letter case matters in base64, and it has `/`, so nothing else may look at a whole map.
        let base64: String = text.chars().filter(|c| !c.is_whitespace()).skip("map".len()).collect();
        if let Some(table) = map::decode(&base64) {
            return Ok(table);
        }
        let ends_in_states = base64
            .rsplit_once('/')
            .is_some_and(|(map, states)| is_number(states) && map::decode(map).is_some());
        return Err(match names::foreign_family(&lower) {
            _ if ends_in_states => unsupported(names::GENERATIONS),
            Some(why) => unsupported(why),
            None => invalid("MAP must be followed by 86, 22 or 6 characters of base64"),
        });
    }
    if let Some(digits) = lower.strip_prefix('w').filter(|digits| is_number(digits)) {
        return match digits.parse() {
            Ok(number) if number % 2 == 0 => Ok(map::wolfram(number)),
            Ok(_) => Err(unsupported("is an odd one of Wolfram's rules, which fills whole rows at once")),
            Err(_) => Err(invalid("Wolfram's rules run from W0 to W254")),
        };
    }
    let notation = names::notation_of(&lower).unwrap_or(&lower);
    if let Some(why) = names::foreign_family(notation) {
        return Err(unsupported(why));
    }
    let (notation, suffix) = without_suffix(notation);
    let two_states = without_state_count(notation).filter(|_| !ends_in_state_count(text));
    // The suffix may stand on either side of a count of states.
    let (notation, inner_suffix) = without_suffix(two_states.ok_or_else(|| unsupported(names::GENERATIONS))?);
    let Some((births, survivals)) = halves(notation).filter(|_| suffix.and(inner_suffix).is_none()) else {
        let is_name = lower.chars().take(3).filter(char::is_ascii_alphabetic).count() == 3;
        return Err(if is_name {
            unsupported("is not a known name, so write it in a form such as B3/S23")
        } else {
            invalid("write births and survivals as in B3/S23")
        });
    };
    let neighbours = suffix.or(inner_suffix).unwrap_or(Neighbours::Moore);
    let meeting = |conditions| neighbourhoods_meeting(conditions, neighbours).map_err(|why| invalid(&why));
    let (born, survives) = (meeting(births)?, meeting(survivals)?);
    Ok(Table::from_fn(|cells| if cells & CENTRE == 0 { &born } else { &survives }.lives(cells & !CENTRE)))
}

/// Takes a final `v` or `h` off a rule in lower case.
fn without_suffix(notation: &str) -> (&str, Option<Neighbours>) {
    match (notation.strip_suffix('v'), notation.strip_suffix('h')) {
        (Some(rest), _) => (rest, Some(Neighbours::VonNeumann)),
        (_, Some(rest)) => (rest, Some(Neighbours::Hexagonal)),
        _ => (notation, None),
    }
}

/// One count with its letters, such as `2-a`. A bare count is one that leaves out no letter.
struct Condition<'a> {
    count: usize,
    negated: bool,
    letters: &'a str,
}

/// The arrangements of neighbours that meet conditions such as `2-a34q`. The error is a reason.
fn neighbourhoods_meeting(mut text: &str, neighbours: Neighbours) -> Result<Table, String> {
    let most = neighbours.count(FULL);
    let mut conditions: Vec<Condition<'_>> = Vec::new();
    while let Some(digit) = text.chars().next() {
        let Some(count) = digit.to_digit(most as u32 + 1).map(|count| count as usize) else {
            return Err(format!("{digit:?} is not a count of neighbours, which runs from 0 to {most}"));
        };
        let (rest, listed) = (&text[1..], text[1..].find(|c: char| c.is_ascii_digit()));
        let letters;
        (letters, text) = rest.split_at(listed.unwrap_or(rest.len()));
        let (negated, letters) = match letters.strip_prefix('-') {
            Some("") => return Err(format!("the minus after {count} has no letters")),
            Some(letters) => (true, letters),
            None => (letters.is_empty(), letters),
        };
        let allowed = match neighbours {
            Neighbours::Moore => hensel::letters(count),
            Neighbours::Hexagonal if (2..=4).contains(&count) => "omp",
            _ => "",
        };
        if let Some(stray) = letters.chars().find(|&letter| !allowed.contains(letter)) {
            let allowed = if allowed.is_empty() { "no letter" } else { allowed };
            return Err(format!("{stray:?} cannot follow {count}, which takes {allowed}"));
        }
        // `2a2c` is `2ac` to everyone, but programs disagree about `2-a2c` and `22a`.
        let clashes = |other: &Condition<'_>| {
            other.count == count
                && (negated || other.negated)
                && (other.negated, other.letters) != (negated, letters)
        };
        if conditions.iter().any(clashes) {
            return Err(format!("the count {count} comes twice, in ways that may contradict each other"));
        }
        conditions.push(Condition { count, negated, letters });
    }
    let meets = |cells: Neighbourhood, condition: &Condition<'_>| {
        let is_listed = |letter: char| match neighbours {
            Neighbours::Moore => hensel::letters(condition.count)
                .find(letter)
                .is_some_and(|shape| hensel::images(condition.count, shape).contains(&cells)),
            _ => hensel::hexagonal_letter(cells) == Some(letter),
        };
        neighbours.count(cells) == condition.count
            && condition.letters.chars().any(is_listed) != condition.negated
    };
    Ok(Table::from_fn(|cells| conditions.iter().any(|condition| meets(cells, condition))))
}

/// The text in lower case and without spaces.
pub(super) fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase()).collect()
}

pub(super) fn is_number(text: &str) -> bool {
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
