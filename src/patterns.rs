//! Well-known patterns of Life, by name.

use crate::{
    base::{Error, Result, quoted},
    cell_set::CellSet,
};

/// A well-known pattern of Conway's Life that comes with the crate.
///
/// ```
/// use sparselife::{Pattern, Universe};
///
/// let mut gun = Universe::from(Pattern::named("gosper-gun")?.cells());
/// gun.advance(30)?;
/// assert_eq!(gun.population(), 36 + 5);
/// # Ok::<(), sparselife::Error>(())
/// ```
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    name: &'static str,
    description: &'static str,
    rle: &'static str,
}

const fn pattern(name: &'static str, description: &'static str, rle: &'static str) -> Pattern {
    Pattern { name, description, rle }
}

static PATTERNS: [Pattern; 25] = [
    pattern("block", "The commonest still life", "2o$2o!"),
    pattern("beehive", "The second commonest still life", "b2o$o2bo$b2o!"),
    pattern("loaf", "A still life of 7 cells", "b2o$o2bo$bobo$2bo!"),
    pattern("boat", "The only still life of 5 cells", "2o$obo$bo!"),
    pattern("eater", "A still life that destroys gliders and recovers", "2o$obo$2bo$2b2o!"),
    pattern("blinker", "The smallest oscillator, of period 2", "3o!"),
    pattern("toad", "An oscillator of period 2", "b3o$3o!"),
    pattern("beacon", "An oscillator of period 2", "2o$o$3bo$2b2o!"),
    pattern(
        "pulsar",
        "An oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    pattern("pentadecathlon", "An oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    pattern("glider", "The smallest spaceship, diagonal at c/4 (Richard K. Guy)", "bo$2bo$3o!"),
    pattern("lwss", "The lightweight spaceship, orthogonal at c/2", "bo2bo$o$o3bo$4o!"),
    pattern("mwss", "The middleweight spaceship, orthogonal at c/2", "3bo$bo3bo$o$o4bo$5o!"),
    pattern("hwss", "The heavyweight spaceship, orthogonal at c/2", "3b2o$bo4bo$o$o5bo$6o!"),
    pattern(
        "copperhead",
        "A spaceship, orthogonal at c/10",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    ),
    pattern(
        "gosper-gun",
        "The first gun: a glider every 30 generations (Bill Gosper, 1970)",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
    pattern(
        "simkin-gun",
        "A gun with a glider every 120 generations (Michael Simkin, 2015)",
        "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
    ),
    pattern("r-pentomino", "A methuselah of 5 cells that settles at generation 1,103", "b2o$2o$bo!"),
    pattern("diehard", "A methuselah of 7 cells that vanishes at generation 130", "6bo$2o$bo3b3o!"),
    pattern(
        "acorn",
        "A methuselah of 7 cells that settles at generation 5,206 (Charles Corderman)",
        "bo$3bo$2o2b3o!",
    ),
    pattern(
        "rabbits",
        "A methuselah of 9 cells that settles at generation 17,331 (Andrew Trevorrow)",
        "o3b3o$3o2bo$bo!",
    ),
    pattern(
        "lidka",
        "A methuselah of 13 cells that settles at generation 29,055 (Andrzej Okrasinski and David Bell)",
        "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!",
    ),
    pattern(
        "herschel",
        "A methuselah of 7 cells that settles at generation 128, and runs through conduits",
        "o$3o$obo$2bo!",
    ),
    pattern("b-heptomino", "A methuselah of 7 cells that settles at generation 148", "ob2o$3o$bo!"),
    pattern("pi-heptomino", "The pi, a methuselah of 7 cells that settles at generation 173", "3o$obo$obo!"),
];

impl Pattern {
    /// Every built-in pattern: still lifes, oscillators, spaceships, guns and methuselahs, in that order.
    pub fn all() -> &'static [Pattern] {
        &PATTERNS
    }

    /// The pattern with this name. Letter case, spaces, hyphens and underscores do not matter, and `pi` is
    /// short for `pi-heptomino`.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn named(name: &str) -> Result<&'static Pattern> {
        let wanted = letters(if name.trim().eq_ignore_ascii_case("pi") { "pi-heptomino" } else { name });
        if let Some(found) = PATTERNS.iter().find(|pattern| letters(pattern.name) == wanted) {
            return Ok(found);
        }
        let advice = match nearest(&wanted) {
            Some(pattern) => format!("did you mean {}?", pattern.name),
            None => format!("the names are {}", PATTERNS.each_ref().map(Self::name).join(", ")),
        };
        Err(Error::invalid(format!("no built-in pattern is named {}; {advice}", quoted(name))))
    }

    /// The name, in lower case with hyphens, such as `gosper-gun`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// One line on what the pattern is.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// The live cells, with the top left of their box at `(0, 0)`.
    pub fn cells(&self) -> CellSet {
        self.rle.parse().expect("every built-in pattern is valid RLE")
    }
}

/// The start of a name, without what may vary in spelling it.
fn letters(name: &str) -> Vec<char> {
    name.chars().filter(|c| !" -_".contains(*c)).map(|c| c.to_ascii_lowercase()).take(64).collect()
}

/// The pattern whose name has `wanted` in it, or else is the fewest slips away, if those are few.
fn nearest(wanted: &[char]) -> Option<&'static Pattern> {
    let scored = PATTERNS.iter().filter_map(|pattern| {
        let name = letters(pattern.name);
        let slips = edit_distance(wanted, &name);
        let is_part = wanted.len() >= 3 && name.windows(wanted.len()).any(|part| part == wanted);
        // Words may have been added, as in "Gosper glider gun".
        let is_within = name.len() + slips == wanted.len() && slips <= name.len();
        (is_part || is_within || 2 * slips <= wanted.len().min(name.len()))
            .then_some(((!is_part, slips), pattern))
    });
    scored.min_by_key(|&(score, _)| score).map(|(_, pattern)| pattern)
}

/// The fewest insertions, deletions and replacements that turn `from` into `to`.
fn edit_distance(from: &[char], to: &[char]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (i, a) in from.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, b) in to.iter().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[j] + 1).min(row[j + 1] + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    row[to.len()]
}
