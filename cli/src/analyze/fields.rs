//! An analysis as the fields of its JSON, which `docs/analysis.md` describes.

use serde::{Serialize, Serializer, ser::SerializeMap};
use sparselife::{Analysis, Census, Front, Object, PatternEntry, PatternKind};

use super::{Subject, text::top_left};

/// A subject, its verdict, and its objects if they were asked for.
pub struct Fields<'a>(pub &'a Subject<'a>, pub &'a Analysis, pub Option<&'a [Object]>);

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

/// Writes a field, unless it has no value.
fn entry<M: SerializeMap>(map: &mut M, key: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}

impl<'a> Serialize for Fields<'a> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (&Self(subject, analysis, objects), mut map) = (self, serializer.serialize_map(None)?);
        let object = |object: &'a Object| {
            let ((x, y), (dx, dy)) = (top_left(object), object.displacement());
            let (apgcode, name, rle) = (object.apgcode(), object.name(), object.cells().to_rle());
            ObjectFields { apgcode, name, x, y, rle, period: object.period(), dx, dy }
        };
        let front = |front: &Front| {
            let (dx, dy) = front.displacement();
            FrontFields { period: front.period(), dx, dy, speed: front.speed() }
        };
        entry(&mut map, "pattern", Some(subject.pattern.to_string_lossy()))?;
        entry(&mut map, "line", subject.entry.as_ref().map(PatternEntry::line))?;
        entry(&mut map, "label", subject.entry.as_ref().and_then(PatternEntry::label))?;
        entry(&mut map, "kind", Some(analysis.kind().to_string().replace(' ', "_")))?;
        entry(&mut map, "period", analysis.period())?;
        entry(&mut map, "dx", analysis.displacement().map(|shift| shift.0))?;
        entry(&mut map, "dy", analysis.displacement().map(|shift| shift.1))?;
        entry(&mut map, "speed", analysis.speed())?;
        entry(&mut map, "apgcode", analysis.apgcode())?;
        entry(&mut map, "name", analysis.name())?;
        entry(&mut map, "lifespan", analysis.lifespan())?;
        entry(&mut map, "final_population", analysis.final_population())?;
        entry(&mut map, "census", analysis.census().map(Counts))?;
        entry(&mut map, "growth", analysis.growth())?;
        entry(
            &mut map,
            "fronts",
            analysis.growth().map(|_| analysis.fronts().iter().map(front).collect::<Vec<_>>()),
        )?;
        entry(&mut map, "leaves", analysis.leaves().map(Counts))?;
        entry(&mut map, "emits", analysis.emits().map(Counts))?;
        entry(&mut map, "min_population", analysis.population_range().map(|range| *range.start()))?;
        entry(&mut map, "max_population", analysis.population_range().map(|range| *range.end()))?;
        entry(&mut map, "heat", analysis.heat())?;
        entry(&mut map, "volatility", analysis.volatility())?;
        entry(&mut map, "rotor", analysis.rotor().map(|cells| cells.len()))?;
        entry(&mut map, "stator", analysis.stator().map(|cells| cells.len()))?;
        entry(&mut map, "min_rule", analysis.rule_range().map(|(least, _)| least.to_string()))?;
        entry(&mut map, "max_rule", analysis.rule_range().map(|(_, greatest)| greatest.to_string()))?;
        entry(
            &mut map,
            "generations",
            (analysis.kind() == PatternKind::Undecided).then(|| analysis.generations()),
        )?;
        entry(&mut map, "trend", analysis.trend().map(|trend| trend.to_string()))?;
        entry(&mut map, "stopped", analysis.was_stopped().then_some(true))?;
        entry(&mut map, "objects", objects.map(|objects| objects.iter().map(object).collect::<Vec<_>>()))?;
        map.end()
    }
}
