//! The caller's choices about reading, and the rule that results from them and from the file.

use super::{Format, header::Spelling, text::after};
use crate::{
    budget::MemoryLimit,
    error::{Error, Result},
    rule::{Edges, Grid, Rule},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Takes the place of detection.
    pub(crate) format: Option<Format>,
    /// Replaces the file's births and survivals, and its grid if this has one.
    pub(crate) rule: Option<Rule>,
    /// Replaces the edges of the grid.
    pub(crate) edges: Option<Edges>,
    pub(crate) memory: MemoryLimit,
}

/// The width and height that a file draws.
pub(super) type Size = (u64, u64);

/// What a file offers towards its rule.
#[derive(Default)]
pub(super) struct Declared {
    pub(super) rule: Option<Spelling>,
    /// The size of the grid if the rule has none but edges are asked for.
    pub(super) drawn: Option<Size>,
    /// The edges if none are asked for.
    pub(super) edges: Option<Edges>,
}

impl Declared {
    /// The notation of the births and survivals, and whether `History` followed it.
    fn transitions(&self) -> Option<(&str, bool)> {
        let text = Rule::split_notation(&self.rule.as_ref()?.text).0;
        let stem = text.split_at_checked(text.len().saturating_sub("history".len()));
        Some(match stem {
            Some((stem, suffix)) if !stem.is_empty() && after(suffix, "history").is_some() => (stem, true),
            _ => (text, false),
        })
    }

    pub(super) fn states(&self) -> States {
        if self.transitions().is_some_and(|(_, history)| history) { States::History } else { States::Two }
    }
}

impl Options {
    /// A part of the file's rule that the caller replaces is never parsed, so it need not be supported.
    pub(super) fn rule_for(&self, file: &Declared) -> Result<Rule> {
        let located = |error: Error| match &file.rule {
            Some(spelling) => error.at(spelling.line, None),
            None => error,
        };
        let rule = match (&self.rule, file.transitions()) {
            (Some(rule), _) => rule.clone(),
            (None, Some((text, _))) if !text.is_empty() => Rule::parse_transitions(text).map_err(located)?,
            (None, _) => Rule::LIFE,
        };
        let grid = match &file.rule {
            Some(spelling) if rule.grid() == Grid::PLANE && self.edges != Some(Edges::Open) => {
                Rule::parse_grid(Rule::split_notation(&spelling.text).1).map_err(located)?
            }
            _ => rule.grid(),
        };
        if grid != Grid::PLANE {
            return Ok(rule.on(self.edges.map_or(Ok(grid), |edges| grid.with_edges(edges))?));
        }
        match (self.edges.or(file.edges), file.drawn) {
            (None | Some(Edges::Open), _) => Ok(rule),
            (Some(edges), Some((width, height))) => rule.with_grid(width, height, edges),
            (Some(edges), None) => Err(Error::invalid(format!(
                "the pattern has no grid to put edges on: give a rule with a size, such as {}",
                rule.with_grid(40, 30, edges)?
            ))),
        }
    }
}

/// The states that a file's cells may be in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum States {
    Two,
    /// Those of LifeHistory, which marks cells without changing how they behave, except in state 6.
    History,
}

impl States {
    pub(super) fn is_alive(self, state: u64) -> Option<bool> {
        (state <= if self == Self::History { 5 } else { 1 }).then_some(state % 2 == 1)
    }

    /// The refusal of a state for which [`is_alive`](Self::is_alive) has no answer.
    pub(super) fn refusal(self, state: u64) -> Error {
        let why = match (self, state) {
            (Self::History, 6) => "which in a History rule kills its neighbours, and is not supported",
            (Self::History, _) => "which a History rule does not have",
            (Self::Two, _) => "but the rule has only the states 0 and 1",
        };
        Error::new(crate::error::ErrorKind::Unsupported, format!("a cell is in state {state}, {why}"))
    }
}
