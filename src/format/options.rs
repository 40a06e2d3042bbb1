//! The caller's choices about reading, and the rule that results from them and from the file.

use super::{Format, header::Spelling, states::States};
use crate::{
    base::{Error, Meter, Result},
    rule::{Edges, Grid, Rule},
};

#[derive(Clone, Default)]
pub(crate) struct Options<'a> {
    /// Takes the place of detection.
    pub(crate) format: Option<Format>,
    /// Replaces the file's births and survivals, and its grid if this has one.
    pub(crate) rule: Option<Rule>,
    /// Replaces the edges of the grid.
    pub(crate) edges: Option<Edges>,
    pub(crate) meter: Meter<'a>,
    /// Whether the sink cannot keep a tree, and takes its cells block by block.
    pub(crate) flattens_trees: bool,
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
    /// The notation of the births and survivals, and the states that the cells may be in.
    fn transitions(&self) -> (&str, States) {
        States::split(self.rule.as_ref().map_or("", |rule| Rule::split_notation(&rule.text).0))
    }

    pub(super) fn states(&self) -> States {
        self.transitions().1
    }
}

impl Options<'_> {
    /// A part of the file's rule that the caller replaces is never parsed, so it need not be supported.
    pub(super) fn rule_for(&self, file: &Declared) -> Result<Rule> {
        let located = |error: Error| match &file.rule {
            Some(spelling) => error.at(spelling.line, None),
            None => error,
        };
        let rule = match (&self.rule, file.transitions().0) {
            (Some(rule), _) => rule.clone(),
            (None, "") => Rule::LIFE,
            (None, text) => Rule::parse_transitions(text).map_err(located)?,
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
