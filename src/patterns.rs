//! The one table of names: the built-in patterns, which include every object that the analysis names.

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
    /// The name as a census prints it, and the canonical apgcode. Both are empty for a gun or a methuselah.
    title: &'static str,
    apgcode: &'static str,
    description: &'static str,
    /// The cells, as RLE or as an apgcode.
    text: &'static str,
}

const fn pattern(name: &'static str, description: &'static str, text: &'static str) -> Pattern {
    Pattern { name, title: "", apgcode: "", description, text }
}

/// A still life, an oscillator or a spaceship, in the phase and the orientation of its apgcode.
const fn object(name: &'static str, title: &'static str, apgcode: &'static str) -> Pattern {
    let description = match apgcode.as_bytes()[1] {
        b's' => "A still life",
        b'p' => "An oscillator",
        _ => "A spaceship",
    };
    Pattern { name, title, apgcode, description, text: apgcode }
}

/// The titles are those of the Life Lexicon (Stephen Silver and others).
static PATTERNS: &[Pattern] = &[
    object("block", "block", "xs4_33").drawn("The commonest still life", "2o$2o!"),
    object("beehive", "beehive", "xs6_696").drawn("The second commonest still life", "b2o$o2bo$b2o!"),
    object("loaf", "loaf", "xs7_2596").drawn("A still life of 7 cells", "b2o$o2bo$bobo$2bo!"),
    object("boat", "boat", "xs5_253").drawn("The only still life of 5 cells", "2o$obo$bo!"),
    object("eater", "eater 1", "xs7_178c")
        .drawn("A still life that destroys gliders and recovers", "2o$obo$2bo$2b2o!"),
    object("ship", "ship", "xs6_356"),
    object("tub", "tub", "xs4_252"),
    object("pond", "pond", "xs8_6996"),
    object("long-boat", "long boat", "xs7_25ac"),
    object("ship-tie", "ship-tie", "xs12_g8o653z11"),
    object("barge", "barge", "xs6_25a4"),
    object("half-bakery", "half-bakery", "xs14_g88m952z121"),
    object("mango", "mango", "xs8_69ic"),
    object("long-barge", "long barge", "xs8_25ak8"),
    object("aircraft-carrier", "aircraft carrier", "xs6_39c"),
    object("paperclip", "paperclip", "xs14_69bqic"),
    object("long-ship", "long ship", "xs8_35ac"),
    object("integral-sign", "integral sign", "xs9_31ego"),
    object("shillelagh", "shillelagh", "xs8_3pm"),
    object("boat-tie", "boat-tie", "xs10_g8o652z01"),
    object("snake", "snake", "xs6_bd"),
    object("big-s", "big S", "xs14_g88b96z123"),
    object("bi-pond", "bi-pond", "xs16_g88m996z1221"),
    object("trans-boat-with-tail", "trans-boat with tail", "xs9_178ko"),
    object("cis-boat-with-tail", "cis-boat with tail", "xs9_178kc"),
    object("ship-tie-boat", "ship tie boat", "xs11_g8o652z11"),
    object("hat", "hat", "xs9_4aar"),
    object("long-long-ship", "long long ship", "xs10_35ako"),
    object("long-long-boat", "long long boat", "xs9_25ako"),
    object("long-long-barge", "long long barge", "xs10_g8ka52z01"),
    object("tub-with-tail", "tub with tail", "xs8_178k8"),
    object("table-on-table", "table on table", "xs12_raar"),
    object("dead-spark-coil", "dead spark coil", "xs18_rhe0ehr"),
    object("canoe", "canoe", "xs8_312ko"),
    object("long-snake", "long snake", "xs7_3lo"),
    object("hook-with-tail", "hook with tail", "xs8_32qk"),
    object("block-on-table", "block on table", "xs10_32qr"),
    object("block-and-dock", "block and dock", "xs14_j1u066z11"),
    object("beehive-and-dock", "beehive and dock", "xs16_j1u0696z11"),
    object("beehive-with-tail", "beehive with tail", "xs10_178kk8"),
    object("trans-loaf-with-tail", "trans-loaf with tail", "xs11_ggm952z1"),
    object("moose-antlers", "moose antlers", "xs15_354cgc453"),
    object("elevener", "elevener", "xs11_g0s453z11"),
    object("fourteener", "fourteener", "xs14_69bo8a6"),
    object("loop", "loop", "xs10_69ar"),
    object("bookends", "bookends", "xs14_39e0e93"),
    object("cis-mirrored-r-bee", "cis-mirrored R-bee", "xs14_6970796"),
    object("honeycomb", "honeycomb", "xs12_4alla4"),
    object("scorpion", "scorpion", "xs16_69egmiczx1"),
    object("twinhat", "twinhat", "xs17_2ege1ege2"),
    object("eater-2", "eater 2", "xs19_4aar0rbzx121"),
    object("blinker", "blinker", "xp2_7").drawn("The smallest oscillator, of period 2", "3o!"),
    object("toad", "toad", "xp2_7e").drawn("An oscillator of period 2", "b3o$3o!"),
    object("beacon", "beacon", "xp2_318c")
        .drawn("An oscillator of period 2, made of two blocks", "2o$o$3bo$2b2o!"),
    object("pulsar", "pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401").drawn(
        "An oscillator of period 3",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    ),
    object("pentadecathlon", "pentadecathlon", "xp15_4r4z4r4")
        .drawn("An oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    object("clock", "clock", "xp2_2a54"),
    object("bipole", "bipole", "xp2_31ago"),
    object("tripole", "tripole", "xp2_g0k053z11"),
    object("quadpole", "quadpole", "xp2_0g0k053z32"),
    object("spark-coil", "spark coil", "xp2_rhewehr"),
    object("great-on-off", "great on-off", "xp2_g8gid1e8z1226"),
    object("test-tube-baby", "test tube baby", "xp2_31egge13"),
    object("phoenix", "phoenix", "xp2_882030kgz010602"),
    object("jam", "jam", "xp3_695qc8zx33"),
    object("caterer", "caterer", "xp3_4hh186z07"),
    object("mold", "mold", "xp4_37bkic"),
    object("mazing", "mazing", "xp4_ssj3744zw3"),
    object("octagon-ii", "octagon II", "xp5_idiidiz01w1"),
    object("fumarole", "fumarole", "xp5_3pmwmp3zx11"),
    object("unix", "unix", "xp6_ccb7w66z066"),
    object("figure-eight", "figure eight", "xp8_gk2gb3z11"),
    object("koks-galaxy", "Kok's galaxy", "xp8_4b23021eaz57840c4d2"),
    object("blocker", "blocker", "xp8_g3jgz1ut"),
    object("tumbler", "tumbler", "xp14_j9d0d9j"),
    object("queen-bee-shuttle", "queen bee shuttle", "xp30_32aczw8kqrqk8zzzy033"),
    object("glider", "glider", "xq4_153")
        .drawn("The smallest spaceship, diagonal at c/4 (Richard K. Guy)", "bo$2bo$3o!"),
    object("lwss", "lightweight spaceship", "xq4_6frc")
        .drawn("The lightweight spaceship, orthogonal at c/2", "bo2bo$o$o3bo$4o!"),
    object("mwss", "middleweight spaceship", "xq4_27dee6")
        .drawn("The middleweight spaceship, orthogonal at c/2", "3bo$bo3bo$o$o4bo$5o!"),
    object("hwss", "heavyweight spaceship", "xq4_27deee6")
        .drawn("The heavyweight spaceship, orthogonal at c/2", "3b2o$bo4bo$o$o5bo$6o!"),
    object("copperhead", "copperhead", "xq10_o5995ozes88sezw33").drawn(
        "A spaceship, orthogonal at c/10",
        "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    ),
    object("sidecar", "sidecar", "xq4_027deee6z4eqscc6"),
    object("loafer", "loafer", "xq7_3nw17862z6952"),
    object("schick-engine", "Schick engine", "xq12_fh1i0i1hfzw8sms8zxfjf"),
    object("coe-ship", "Coe ship", "xq16_gcbgzvgg826frc"),
    object("dart", "dart", "xq3_mhqkzarahh0heezdhb5"),
    object("turtle", "turtle", "xq3_3u0228mc53bgzof0882d6koq1"),
    object("weekender", "weekender", "xq7_7dfxg88gxfd7zw123u2222u321"),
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
    /// The same object with a description of its own, and in the phase and orientation that it is known by.
    const fn drawn(self, description: &'static str, text: &'static str) -> Self {
        Self { description, text, ..self }
    }

    /// The apgcode and the printed name of each object.
    pub(crate) fn objects() -> impl Iterator<Item = (&'static str, &'static str)> {
        PATTERNS.iter().map(|each| (each.apgcode, each.title)).filter(|(code, _)| !code.is_empty())
    }

    /// Every built-in pattern: still lifes, oscillators, spaceships, guns and methuselahs, in that order.
    pub fn all() -> &'static [Pattern] {
        PATTERNS
    }

    /// The pattern with this name. Every name that an [`Analysis`](crate::Analysis) gives is one. Letter case, spaces,
    /// hyphens, underscores and apostrophes do not matter, and `pi` is short for `pi-heptomino`.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest name.
    pub fn named(name: &str) -> Result<&'static Pattern> {
        let wanted = letters(if name.trim().eq_ignore_ascii_case("pi") { "pi-heptomino" } else { name });
        let is_wanted = |name: &str| !name.is_empty() && letters(name) == wanted;
        if let Some(found) = PATTERNS.iter().find(|each| is_wanted(each.name) || is_wanted(each.title)) {
            return Ok(found);
        }
        let advice = match nearest(&wanted) {
            Some(pattern) => format!("did you mean {}?", pattern.name),
            None => "the names include block, beehive, blinker, pulsar, glider, gosper-gun and acorn".into(),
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
        self.text.parse().expect("every built-in pattern is valid")
    }
}

/// The first 64 letters and digits of a name, in lower case.
fn letters(name: &str) -> Vec<char> {
    name.chars().filter(|c| !" -_'’".contains(*c)).map(|c| c.to_ascii_lowercase()).take(64).collect()
}

/// The pattern whose name contains `wanted`, or else differs from it by the fewest typing slips, if those are few.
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
