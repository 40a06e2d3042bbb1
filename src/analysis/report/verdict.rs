//! The verdict, and the words for it.

use std::{fmt, ops::RangeInclusive};

use super::{
    census::Census,
    objects::{Object, Places},
};
use crate::{analysis::lists::Velocity, cell_set::CellSet, rule::Rule};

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
    /// Nothing was proven within the limit. Breeders and sawtooths always end here.
    Undecided,
    /// It is, or turns into, periodic fronts that travel for ever and leave periodic trails, as puffers, rakes
    /// and wickstretchers do.
    LinearGrowth,
}

impl fmt::Display for PatternKind {
    /// Writes `still life`, `oscillator`, `spaceship`, `gun`, `settles`, `undecided` or `linear growth`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Gun => "gun",
            Self::Settles => "settles",
            Self::Undecided => "undecided",
            Self::LinearGrowth => "linear growth",
        })
    }
}

/// How the population of an undecided pattern went in the last fifteen sixteenths of the run.
///
/// This is an observation and no proof: the pattern may do anything later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// It did not rise much above what it had been before, for longer than it had ever paused between two rises.
    Bounded,
    /// It rose in proportion to the time.
    Linear,
    /// It rose with the square of the time, as a breeder's does.
    Quadratic,
    /// It did something else, as a sawtooth's does, or the run was too short to tell.
    Other,
}

impl fmt::Display for Trend {
    /// Writes `bounded`, `linear`, `quadratic` or `other`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bounded => "bounded",
            Self::Linear => "linear",
            Self::Quadratic => "quadratic",
            Self::Other => "other",
        })
    }
}

/// A part of a growing pattern that travels, and makes or uses up a trail: a puffer's engine, or the burning
/// end of a fuse. Everything that travels at the same velocity is one front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Front {
    pub(crate) displacement: (i64, i64),
    pub(crate) period: u64,
}

impl Front {
    /// The least period of the front, with the trails that it leaves.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// How far that period moves it, to the right and down.
    pub fn displacement(&self) -> (i64, i64) {
        self.displacement
    }

    /// The speed, written as [`Analysis::speed`] writes it.
    pub fn speed(&self) -> String {
        Velocity::new(self.displacement, self.period).to_string()
    }
}

/// What [`Universe::analyze`](crate::Universe::analyze) has proven. It displays as one line.
///
/// Generations count from the universe that was analyzed, whatever its own generation. Two verdicts are equal
/// if they differ only in where their [objects](Self::objects) lie.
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
    pub(crate) kind: PatternKind,
    pub(crate) generations: u64,
    pub(crate) period: Option<u64>,
    pub(crate) displacement: Option<(i64, i64)>,
    pub(crate) apgcode: Option<String>,
    pub(crate) name: Option<&'static str>,
    pub(crate) lifespan: Option<u64>,
    pub(crate) final_population: Option<u64>,
    pub(crate) census: Option<Census>,
    pub(crate) places: Places,
    pub(crate) emits: Option<Census>,
    pub(crate) leaves: Option<Census>,
    pub(crate) growth: Option<u64>,
    pub(crate) fronts: Vec<Front>,
    pub(crate) populations: Option<(u64, u64)>,
    /// The births and deaths of one period.
    pub(crate) changes: Option<u64>,
    pub(crate) rules: Option<Box<(Rule, Rule)>>,
    pub(crate) trend: Option<Trend>,
    pub(crate) was_stopped: bool,
    /// Whether details were left out that more memory would give.
    pub(crate) lacked_memory: bool,
}

impl Analysis {
    /// A limit for [`Universe::analyze_within`](crate::Universe::analyze_within) that suits soups and most
    /// known patterns. Higher ones allow work in proportion.
    pub const DEFAULT_LIMIT: u64 = 100_000;

    /// What the pattern is.
    pub fn kind(&self) -> PatternKind {
        self.kind
    }

    /// The generation at which the analysis stopped.
    ///
    /// For an undecided pattern with a limit this is the limit. It is less if the work ran out first, and more if
    /// long waits were skipped. It does not depend on the engine or on the number of threads.
    pub fn generations(&self) -> u64 {
        self.generations
    }

    /// The least period of a still life, oscillator, spaceship or gun, of the fronts of linear growth together,
    /// or of the cycle that a bounded board settles into.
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
        Some(Velocity::new(displacement, self.period?).to_string())
    }

    /// The canonical apgcode of a still life, oscillator or spaceship.
    ///
    /// There is none if the pattern depends on the edges of its grid, is several objects on a grid with joined edges, is more than
    /// 10,000 cells across, or has more than about ten million cells over all its phases.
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
    /// On a bounded grid there is a census only of a cycle whose objects would do the same on the plane. There is none
    /// if it does not fit in the memory limit.
    pub fn census(&self) -> Option<&Census> {
        self.census.as_ref()
    }

    /// The objects of the [`census`](Self::census), in reading order of their first cells. Each is where it is at the
    /// [`lifespan`](Self::lifespan), or in the input if that is periodic, so together they are that board.
    ///
    /// The list is made on each call. There is none without a census, or if a cell lies beyond `i64`.
    ///
    /// ```
    /// let r_pentomino: sparselife::CellSet = "b2o$2o$bo!".parse()?;
    /// let objects = r_pentomino.analyze()?.objects().unwrap();
    /// let gliders = objects.iter().filter(|object| object.name() == Some("glider"));
    /// assert_eq!(gliders.filter(|glider| glider.displacement() == (1, 1)).count(), 3);
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn objects(&self) -> Option<Vec<Object>> {
        self.places.list(self.census.as_ref()?)
    }

    /// The spaceships that a gun or linear growth sends out in one period.
    ///
    /// There is no such count on a bounded grid, or if some trail is not made of separate objects.
    pub fn emits(&self) -> Option<&Census> {
        self.emits.as_ref()
    }

    /// The still lifes and oscillators that linear growth leaves in one period, where [`emits`](Self::emits) is known.
    pub fn leaves(&self) -> Option<&Census> {
        self.leaves.as_ref()
    }

    /// The cells that the trails of linear growth gain in one period, counted at whole periods from the input.
    ///
    /// ```
    /// use sparselife::{PatternKind, Universe};
    ///
    /// let switch_engine = "6bo$4bob2o$4bobo$4bo$2bo$obo!".parse::<Universe>()?.analyze()?;
    /// assert_eq!(switch_engine.kind(), PatternKind::LinearGrowth);
    /// assert_eq!((switch_engine.growth(), switch_engine.period()), (Some(32), Some(288)));
    /// assert_eq!(switch_engine.fronts()[0].speed(), "c/12 diagonal");
    /// assert_eq!(switch_engine.leaves().unwrap().to_string(), "8 × block");
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn growth(&self) -> Option<u64> {
        self.growth
    }

    /// The fronts of linear growth, in the order of their displacements. Other kinds have none.
    pub fn fronts(&self) -> &[Front] {
        &self.fronts
    }

    /// The least and the greatest population of an oscillator or a spaceship.
    pub fn population_range(&self) -> Option<RangeInclusive<u64>> {
        self.populations.map(|(least, most)| least..=most)
    }

    /// The births and deaths in an average generation of an oscillator or a spaceship.
    ///
    /// It is not worked out for more than ten million cells over all phases, or if those do not fit in the memory
    /// limit. Nor are the volatility, the rotor, the stator and the range of rules.
    pub fn heat(&self) -> Option<f64> {
        Some(self.changes? as f64 / self.period? as f64)
    }

    /// Of the cells of an oscillator that are ever alive, the share that are not always. For a spaceship it is 1.
    pub fn volatility(&self) -> Option<f64> {
        let (rotor, stator) = (self.places.rotor.len() as f64, self.places.stator.len() as f64);
        self.changes.map(|_| if stator == 0.0 { 1.0 } else { rotor / (rotor + stator) })
    }

    /// The cells of an oscillator that are alive at some times and dead at others. The set is made on each call.
    ///
    /// ```
    /// use sparselife::CellSet;
    ///
    /// let blinker = CellSet::from([(0, 1), (1, 1), (2, 1)]).analyze()?;
    /// assert_eq!(blinker.rotor(), Some(CellSet::from([(1, 0), (0, 1), (2, 1), (1, 2)])));
    /// assert_eq!(blinker.stator(), Some(CellSet::from([(1, 1)])));
    /// # Ok::<(), sparselife::Error>(())
    /// ```
    pub fn rotor(&self) -> Option<CellSet> {
        self.changes.filter(|_| self.kind == PatternKind::Oscillator)?;
        self.places.placed(&self.places.rotor)
    }

    /// The cells of an oscillator that are always alive. The set is made on each call.
    pub fn stator(&self) -> Option<CellSet> {
        self.changes.filter(|_| self.kind == PatternKind::Oscillator)?;
        self.places.placed(&self.places.stator)
    }

    /// The least and the greatest isotropic rule in which an oscillator or a spaceship goes through the same phases.
    ///
    /// It does so in every rule between them too. There is no range if its own rule is not isotropic.
    pub fn rule_range(&self) -> Option<(&Rule, &Rule)> {
        self.rules.as_deref().map(|(least, greatest)| (least, greatest))
    }

    /// What the population of an undecided pattern was seen to do. Unlike everything else here, it is not proven.
    pub fn trend(&self) -> Option<Trend> {
        self.trend
    }

    /// Whether the monitor stopped [`Universe::into_analysis`](crate::Universe::into_analysis). The pattern is
    /// then undecided, or details of its verdict are missing.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// The verdict that every analysis starts from, and fills in as it learns more.
    pub(crate) fn undecided() -> Self {
        Self {
            kind: PatternKind::Undecided,
            generations: 0,
            period: None,
            displacement: None,
            apgcode: None,
            name: None,
            lifespan: None,
            final_population: None,
            census: None,
            places: Places::default(),
            emits: None,
            leaves: None,
            growth: None,
            fronts: Vec::new(),
            populations: None,
            changes: None,
            rules: None,
            trend: Some(Trend::Other),
            was_stopped: false,
            lacked_memory: false,
        }
    }

    /// Records that the pattern is proven to be of this `kind`.
    pub(crate) fn decide(&mut self, kind: PatternKind, period: Option<u64>) {
        (self.kind, self.period, self.trend) = (kind, period, None);
    }

    /// Records that the pattern settles.
    pub(crate) fn settle(&mut self, lifespan: u64, population: u64, period: Option<u64>) {
        self.decide(PatternKind::Settles, period);
        (self.lifespan, self.final_population) = (Some(lifespan), Some(population));
    }
}

impl fmt::Display for Analysis {
    /// Writes the verdict without the census. The words are for people, and may change.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        if let (Some(lifespan), Some(population)) = (self.lifespan, self.final_population) {
            write!(f, " at generation {lifespan}, population {population}")?;
        }
        if let Some(trend) = self.trend {
            let plural = if self.generations == 1 { "" } else { "s" };
            write!(f, " after {} generation{plural}; observed trend: {trend}", self.generations)?;
        }
        if let Some(period) = self.period.filter(|_| self.kind != PatternKind::StillLife) {
            write!(f, ", period {period}")?;
        }
        if let Some(growth) = self.growth {
            write!(f, ", gains {growth} cell{} a period", if growth == 1 { "" } else { "s" })?;
        }
        for speed in self.speed().into_iter().chain(self.fronts.iter().map(Front::speed)) {
            write!(f, ", {speed}")?;
        }
        match (self.kind, &self.emits, self.name, &self.apgcode) {
            (PatternKind::Gun, Some(emits), ..) => write!(f, ", emits {emits}"),
            (_, _, Some(name), Some(apgcode)) => write!(f, ": {name} ({apgcode})"),
            (_, _, None, Some(apgcode)) => write!(f, ": {apgcode}"),
            (.., None) => Ok(()),
        }
    }
}
