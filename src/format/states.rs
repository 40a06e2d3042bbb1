//! Files with more than two states, of which the extra ones only mark cells.

use super::text::after;
use crate::base::{Error, ErrorKind, Result};

/// The states that a file's cells may be in.
///
/// A rule that ends in `History` or `Super` has marks that do not change how a cell behaves: odd states are
/// alive and even ones dead. Only state 6 acts, by killing its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum States {
    Two,
    History,
    Super,
}

impl States {
    /// A rule's notation without `History` or `Super`, and the states that the suffix allows.
    pub(super) fn split(notation: &str) -> (&str, Self) {
        let split = |(suffix, states): (&str, Self)| {
            let (stem, end) = notation.split_at_checked(notation.len().checked_sub(suffix.len())?)?;
            (!stem.is_empty() && after(end, suffix).is_some()).then_some((stem, states))
        };
        [("history", Self::History), ("super", Self::Super)]
            .into_iter()
            .find_map(split)
            .unwrap_or((notation, Self::Two))
    }

    /// Whether a cell in `state` is alive.
    pub(super) fn is_alive(self, state: u64) -> Result<bool> {
        let why = match (self, state) {
            (_, 0 | 1) | (Self::History, ..=5) | (Self::Super, ..=5 | 7..=25) => return Ok(state % 2 == 1),
            (Self::Two, _) => "but the rule has only the states 0 and 1",
            (_, 6) => "which in a History or Super rule kills its neighbours, and is not supported",
            _ => "which the rule does not have",
        };
        Err(Error::new(ErrorKind::Unsupported, format!("a cell is in state {state}, {why}")))
    }
}
