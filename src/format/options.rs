//! The caller's choices about reading, and the rule that results from them and from the file.

use super::{Format, Header, states::States};
use crate::{
    base::{Error, Meter, Result, quoted},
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

impl Options<'_> {
    /// The rule to run, and the states that the file's cells may be in. `drawn` is the size of a board or a picture.
    ///
    /// A part of the file's rule that the caller replaces is never parsed, so it need not be supported.
    pub(super) fn rule_for(&self, file: &Header, drawn: Option<Size>) -> Result<(Rule, States)> {
        let (text, line) = file.spelling().map_or(("", 1), |rule| (&*rule.text, rule.line));
        let (transitions, grid) = Rule::split_notation(text);
        let (transitions, states) = States::split(transitions);
        let rule = match (&self.rule, transitions, &file.mentioned_rule) {
            (Some(rule), ..) => rule.clone(),
            (None, "", None) => Rule::LIFE,
            (None, "", Some(mentioned)) => {
                let rule = quoted(&mentioned.text);
                let message =
                    format!("{rule} may or may not be the pattern's rule: name the rule with --rule");
                return Err(Error::invalid(message).at(mentioned.line, None));
            }
            (None, text, _) => Rule::parse_transitions(text).map_err(|error| error.at(line, None))?,
        };
        let grid = match rule.grid() == Grid::PLANE && self.edges != Some(Edges::Open) {
            true => Rule::parse_grid(grid).map_err(|error| error.at(line, None))?,
            false => rule.grid(),
        };
        let edges = self.edges.or((file.wraps && rule.grid() == Grid::PLANE).then_some(Edges::Wrap));
        let rule = match (edges.or(file.is_board.then_some(Edges::Dead)), drawn) {
            _ if grid != Grid::PLANE => rule.on(edges.map_or(Ok(grid), |edges| grid.with_edges(edges))?),
            (None | Some(Edges::Open), _) => rule,
            (Some(edges), Some((width, height))) => rule.with_grid(width, height, edges)?,
            (Some(edges), None) => {
                return Err(Error::invalid(format!(
                    "the pattern has no grid to put edges on: give a rule with a size, such as {}",
                    rule.with_grid(40, 30, edges)?
                )));
            }
        };
        Ok((rule, states))
    }
}
