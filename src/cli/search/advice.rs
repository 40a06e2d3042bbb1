//! Telling someone who waits for undecided soups that `--limit` ends them sooner.

use sparselife::{PatternKind, SoupCensus};

use crate::cli::report;

/// An undecided soup takes about as long as this many that settle.
const SOUPS_PER_UNDECIDED: u64 = 20_000;

pub struct LimitAdvice {
    /// The number of unsettled soups at which to look next, or `None` if there is nothing more to say.
    next_look: Option<usize>,
}

impl LimitAdvice {
    pub fn for_search_of(census: &SoupCensus) -> Self {
        Self { next_look: census.limit().is_none().then_some(1) }
    }

    /// Gives the advice, once, if undecided soups have taken most of the time.
    pub fn consider(&mut self, census: &SoupCensus) {
        let unsettled = census.unsettled();
        if self.next_look.is_none_or(|count| unsettled.len() < count) {
            return;
        }
        self.next_look = Some(2 * unsettled.len());
        let verdict = PatternKind::Undecided.to_string();
        let undecided = unsettled.filter(|soup| soup.1 == verdict).count() as u64;
        if undecided.saturating_mul(SOUPS_PER_UNDECIDED) > census.soups() {
            self.next_look = None;
            report::note("Undecided soups are taking most of the time; --limit 20000 gives them up sooner.");
        }
    }
}
