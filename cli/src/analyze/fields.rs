//! An analysis as the fields of its JSON, which `docs/analysis.md` describes.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use sparselife::{Analysis, Census, Front, Object, PatternEntry, PatternKind};

use super::{Subject, text::top_left};

#[derive(Serialize)]
pub struct Fields<'a> {
    pattern: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dx: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dy: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lifespan: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_population: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Counts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fronts: Option<Vec<FrontFields>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leaves: Option<Counts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<Counts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_population: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_population: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heat: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    volatility: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotor: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stator: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generations: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trend: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<ObjectFields<'a>>>,
}

#[derive(Serialize)]
struct ObjectFields<'a> {
    apgcode: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    x: i64,
    y: i64,
    rle: String,
    period: u64,
    dx: i64,
    dy: i64,
}

#[derive(Serialize)]
struct FrontFields {
    period: u64,
    dx: i64,
    dy: i64,
    speed: String,
}

/// A census as an object, the commonest first.
struct Counts<'a>(&'a Census);

impl Serialize for Counts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter())
    }
}

impl<'a> Fields<'a> {
    pub fn new(subject: &'a Subject<'_>, analysis: &'a Analysis, objects: Option<&'a [Object]>) -> Self {
        let object = |object: &'a Object| {
            let ((x, y), (dx, dy)) = (top_left(object), object.displacement());
            let (apgcode, name, rle) = (object.apgcode(), object.name(), object.cells().to_rle());
            ObjectFields { apgcode, name, x, y, rle, period: object.period(), dx, dy }
        };
        let front = |front: &Front| {
            let (dx, dy) = front.displacement();
            FrontFields { period: front.period(), dx, dy, speed: front.speed() }
        };
        Self {
            pattern: subject.pattern.to_string_lossy(),
            line: subject.entry.as_ref().map(PatternEntry::line),
            label: subject.entry.as_ref().and_then(PatternEntry::label),
            kind: analysis.kind().to_string().replace(' ', "_"),
            period: analysis.period(),
            dx: analysis.displacement().map(|shift| shift.0),
            dy: analysis.displacement().map(|shift| shift.1),
            speed: analysis.speed(),
            apgcode: analysis.apgcode(),
            name: analysis.name(),
            lifespan: analysis.lifespan(),
            final_population: analysis.final_population(),
            census: analysis.census().map(Counts),
            growth: analysis.growth(),
            fronts: analysis.growth().map(|_| analysis.fronts().iter().map(front).collect()),
            leaves: analysis.leaves().map(Counts),
            emits: analysis.emits().map(Counts),
            min_population: analysis.population_range().map(|range| *range.start()),
            max_population: analysis.population_range().map(|range| *range.end()),
            heat: analysis.heat(),
            volatility: analysis.volatility(),
            rotor: analysis.rotor().map(|cells| cells.len()),
            stator: analysis.stator().map(|cells| cells.len()),
            min_rule: analysis.rule_range().map(|(least, _)| least.to_string()),
            max_rule: analysis.rule_range().map(|(_, greatest)| greatest.to_string()),
            generations: (analysis.kind() == PatternKind::Undecided).then(|| analysis.generations()),
            trend: analysis.trend().map(|trend| trend.to_string()),
            stopped: analysis.was_stopped().then_some(true),
            objects: objects.map(|objects| objects.iter().map(object).collect()),
        }
    }
}
