//! The verdict, and the words for it.

use std::fmt;

use super::{census::Census, names, orbit::Velocity};
use crate::rule::Rule;

/// What a pattern turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PatternKind {
    /// It does not change.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// It is, or turns into, something that repeats in place and sends out spaceships for ever.
    Gun,
    /// It is none of these, but ends as still lifes, oscillators and spaceships that never interact again, or
    /// as nothing. On a finite board, it enters a cycle.
    Settles,
    /// Nothing was proven within the limit. Puffers, rakes and breeders always end here.
    Undecided,
}

impl fmt::Display for PatternKind {
    /// Writes `still life`, `oscillator`, `spaceship`, `gun`, `settles` or `undecided`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Settles => "settles",
            Self::Undecided => "undecided",
        })
    }
}

/// What [`Universe::analyze`](crate::Universe::analyze) has proven. It displays as one line.
///
/// Generations count from the universe that was analyzed, whatever its own generation.
///
/// ```
/// use sparselife::{CellSet, Universe};
///
/// let glider = Universe::from(CellSet::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])).analyze()?;
/// assert_eq!(glider.period(), Some(4));
/// assert_eq!(glider.displacement(), Some((1, 1)));
/// assert_eq!(glider.to_string(), "spaceship, period 4, c/4 diagonal: glider (xq4_153)");
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Analysis {
    kind: PatternKind,
    generations: u64,
    period: Option<u64>,
    displacement: Option<(i64, i64)>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    lifespan: Option<u64>,
    final_population: Option<u64>,
    census: Option<Census>,
    emits: Option<Census>,
}

impl Analysis {
    /// The generations after which [`Universe::analyze`](crate::Universe::analyze) gives up.
    pub const DEFAULT_LIMIT: u64 = 100_000;

    /// What the pattern is.
    pub fn kind(&self) -> PatternKind {
        self.kind
    }

    /// The generation at which the analysis stopped.
    ///
    /// For an undecided pattern this is the limit; less if it grew too large to run so far; more if quiet
    /// stretches were skipped.
    pub fn generations(&self) -> u64 {
        self.generations
    }

    /// The least period of a still life, oscillator, spaceship or gun, or of the cycle that a bounded board
    /// settles into.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// How far one period moves a spaceship, to the right and down. It is `(0, 0)` for a still life or an
    /// oscillator.
    pub fn displacement(&self) -> Option<(i64, i64)> {
        self.displacement
    }

    /// The speed of a spaceship in lowest terms, as people write it: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let displacement = self.displacement.filter(|&shift| shift != (0, 0))?;
        let Velocity { shift: (dx, dy), time } = Velocity::new(displacement, self.period?);
        let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
        let per = if time == 1 { String::new() } else { format!("/{time}") };
        let cells = if long == 1 { String::new() } else { long.to_string() };
        Some(match short {
            0 => format!("{cells}c{per} orthogonal"),
            _ if short == long => format!("{cells}c{per} diagonal"),
            _ => format!("({long},{short})c{per}"),
        })
    }

    /// The canonical apgcode of a still life, oscillator or spaceship.
    ///
    /// There is none if the pattern depends on the edges of its grid, is more than 10,000 cells across, or has
    /// more than about ten million cells over all its phases.
    pub fn apgcode(&self) -> Option<&str> {
        self.apgcode.as_deref()
    }

    /// The usual name of a well-known still life, oscillator or spaceship of Life, in any rule in which it goes
    /// through the same phases.
    pub fn name(&self) -> Option<&'static str> {
        self.name
    }

    /// For a pattern that settles, the first generation at which the board is only still lifes, oscillators
    /// and spaceships that never interact again. On a finite board, the first generation of its cycle.
    pub fn lifespan(&self) -> Option<u64> {
        self.lifespan
    }

    /// The population at the [`lifespan`](Self::lifespan), escaping spaceships included.
    pub fn final_population(&self) -> Option<u64> {
        self.final_population
    }

    /// The objects that a pattern settles into, or that a periodic pattern is made of.
    ///
    /// On a bounded grid there is a census only of a cycle that does not depend on the edges.
    pub fn census(&self) -> Option<&Census> {
        self.census.as_ref()
    }

    /// The spaceships that a gun sends out in one period.
    pub fn emits(&self) -> Option<&Census> {
        self.emits.as_ref()
    }

    pub(super) fn undecided(generations: u64) -> Self {
        Self {
            kind: PatternKind::Undecided,
            generations,
            period: None,
            displacement: None,
            apgcode: None,
            name: None,
            lifespan: None,
            final_population: None,
            census: None,
            emits: None,
        }
    }

    pub(super) fn periodic(period: u64, shift: (i64, i64), apgcode: Option<String>, rule: &Rule) -> Self {
        let kind = match (period, shift) {
            (1, (0, 0)) => PatternKind::StillLife,
            (_, (0, 0)) => PatternKind::Oscillator,
            _ => PatternKind::Spaceship,
        };
        let name = apgcode.as_deref().and_then(|apgcode| names::in_rule(apgcode, rule));
        Self { kind, period: Some(period), displacement: Some(shift), apgcode, name, ..Self::undecided(0) }
    }

    pub(super) fn gun(period: u64, emits: Census, generations: u64) -> Self {
        Self {
            kind: PatternKind::Gun,
            period: Some(period),
            emits: Some(emits),
            ..Self::undecided(generations)
        }
    }

    pub(super) fn settles(lifespan: u64, population: u64, period: Option<u64>) -> Self {
        let (lifespan, final_population) = (Some(lifespan), Some(population));
        Self { kind: PatternKind::Settles, lifespan, final_population, period, ..Self::undecided(0) }
    }

    /// The verdict on a board with no cells.
    pub(super) fn empty(rule: &Rule) -> Self {
        Self::settles(0, 0, rule.area().map(|_| 1)).with_census(Some(Census::empty(rule)))
    }

    pub(super) fn with_census(self, census: Option<Census>) -> Self {
        Self { census: census.or(self.census), ..self }
    }

    pub(super) fn after(self, generations: u64) -> Self {
        Self { generations, ..self }
    }
}

impl fmt::Display for Analysis {
    /// Writes the verdict without the census. The words are for people, and may change.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if let (Some(lifespan), Some(population)) = (self.lifespan, self.final_population) {
            write!(f, " at generation {lifespan}, population {population}")?;
        }
        match (self.kind, self.period) {
            (PatternKind::Undecided, _) => {
                write!(
                    f,
                    " after {} generation{}",
                    self.generations,
                    if self.generations == 1 { "" } else { "s" }
                )?;
            }
            (PatternKind::StillLife, _) | (_, None) => {}
            (_, Some(period)) => write!(f, ", period {period}")?,
        }
        if let Some(speed) = self.speed() {
            write!(f, ", {speed}")?;
        }
        match (&self.emits, self.name, &self.apgcode) {
            (Some(emits), ..) => write!(f, ", emits {emits}"),
            (_, Some(name), Some(apgcode)) => write!(f, ": {name} ({apgcode})"),
            (_, None, Some(apgcode)) => write!(f, ": {apgcode}"),
            (_, _, None) => Ok(()),
        }
    }
}
