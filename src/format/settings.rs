//! Recognising a setting such as `Rule: B36/S23` or `wrap = true` in the text beside a pattern's cells.

use super::{states::States, text::after, tokens::number};
use crate::rule::Rule;

/// What stands between the words of a title or a label.
pub(super) const SEPARATORS: [char; 9] = [' ', '\t', ',', ';', ':', '=', '|', '"', '\''];

/// What a key says about a pattern.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Rule,
    /// Part of the rule or of the edges, in some program's own terms.
    Behaviour,
    /// The width or the height of the board, or both.
    Side,
    Harmless,
    Unknown,
}

const KEYS: [(Meaning, &str); 4] = [
    (Meaning::Rule, "rule"),
    (
        Meaning::Behaviour,
        "wrap torus toroidal periodic edge edges boundary topology birth surviv neighbo states",
    ),
    (Meaning::Side, "width height rows cols columns size shape dimension x y w h m n"),
    (
        Meaning::Harmless,
        "name title label id author description comment note remark tags category source url date created version score \
         generation gen step time t population period dtype sep",
    ),
];

impl Meaning {
    /// A known word of four letters or more also counts at either end of a key, as in `createdAt` and `num_rows`.
    pub(super) fn of(key: &str) -> Self {
        let key = key.to_ascii_lowercase();
        let fits =
            |word: &str| key == word || word.len() > 3 && (key.starts_with(word) || key.ends_with(word));
        KEYS.iter().find(|(_, words)| words.split(' ').any(fits)).map_or(Self::Unknown, |known| known.0)
    }
}

/// Whether `text` is meant as a rule, though it may be mistyped or not supported.
pub(super) fn is_rule(text: &str) -> bool {
    Rule::looks_like_notation(States::split(text.trim()).0)
}

/// Whether `word` can be nothing but a rule, as `B36/S23` and `HighLife` can. `23/3` may be a date.
pub(super) fn is_surely_rule(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let has_counts = word.starts_with(['b', 's']) && word[1..].starts_with(|c: char| c.is_ascii_digit());
    let has_halves = has_counts && word.contains('b') && word.contains('s') && !word.contains(' ');
    has_halves && word.contains('/') || (has_halves || word.ends_with("life")) && word.parse::<Rule>().is_ok()
}

/// The key and the value, if all of `text` is a setting that would change the result. A rule needs no key.
pub(super) fn setting(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_matches(SEPARATORS);
    if text.contains(|c: char| c.is_ascii_digit()) && is_surely_rule(text) {
        return Some(("rule", text));
    }
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic() && c != '_')?);
    let has_sign = rest.trim_start_matches([' ', '"']).starts_with([':', '=']);
    // A remark may follow, as in `Rule: B36/S23 (HighLife)`.
    let value = rest.strip_prefix(SEPARATORS)?.trim_start_matches(SEPARATORS).split(" (").next()?;
    let is_brief = value.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).count() <= 2;
    let is_setting = match Meaning::of(key) {
        Meaning::Rule => has_sign && key.len() == "rule".len() || is_rule(value),
        Meaning::Behaviour => has_sign && is_brief || number(value).is_some(),
        Meaning::Side => value.starts_with(|c: char| c.is_ascii_digit()),
        Meaning::Harmless | Meaning::Unknown => false,
    };
    is_setting.then_some((key, value))
}

/// Each [`setting`] in `text`, which may be a list such as `Name: Bomber, Rule: 23/36`.
pub(super) fn settings(text: &str) -> Vec<(&str, &str)> {
    let has_key = |part: &str| part.contains([':', '=']) || after(part, "rule ").is_some();
    let parts = if text.split(", ").skip(1).all(has_key) { usize::MAX } else { 1 };
    text.splitn(parts, ", ").filter_map(setting).collect()
}

/// The parts of `key = value, key = value`. A value runs up to the next key, so it may hold commas.
pub(super) fn assignments(text: &str) -> impl Iterator<Item = (&str, &str)> {
    fn split_key(part: &str) -> (&str, &str) {
        let part = part.trim_end();
        part.split_at(part.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len())
    }
    // The `==` that may pad a `MAP` rule is part of its value.
    let is_sign = move |&at: &usize| !text[..at].ends_with('=') && !text[at + 1..].starts_with('=');
    let ends = text.match_indices('=').map(|(at, _)| at).filter(is_sign).chain([text.len()]);
    let mut parts = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end])).peekable();
    let mut key = parts.next().map_or("", |first| split_key(first).1);
    std::iter::from_fn(move || {
        let part = parts.next()?;
        let (value, next) = if parts.peek().is_some() { split_key(part) } else { (part, "") };
        Some((std::mem::replace(&mut key, next), value.trim_matches(SEPARATORS)))
    })
}
