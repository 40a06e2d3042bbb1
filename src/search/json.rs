//! A census of soups as JSON, which is both the report for programs and the saved form.

use std::{collections::BTreeMap, fmt, io, str::FromStr};

use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};

use super::{
    ranges::SoupId,
    results::SoupCensus,
    tally::{Finds, SAMPLES},
};
use crate::base::{Error, ErrorKind, Result, quoted};

const FORMAT: &str = "sparselife census";
/// It changes only if an earlier reader would misread a file. Adding a field does not change it.
const VERSION: u64 = 1;
/// The version for a hexagonal rule. In a file of version 1, such a rule has other soups and apgcodes.
const HEXAGONAL_VERSION: u64 = 2;

/// The fields of `docs/search.md` that are read back.
#[derive(Deserialize)]
struct Saved {
    version: u64,
    rule: String,
    symmetry: String,
    limit: Option<u64>,
    soups: u64,
    ranges: Vec<SavedRange>,
    census: Map<u64>,
    samples: Map<Vec<String>>,
    lifespans: Map<u64>,
    unsettled: Vec<String>,
    verdicts: Map<String>,
}

type Map<V> = BTreeMap<String, V>;

#[derive(Serialize, Deserialize)]
struct SavedRange {
    prefix: String,
    first: u64,
    soups: u64,
}

/// The fields that every version has.
#[derive(Deserialize)]
struct Heading {
    format: String,
    version: Option<u64>,
}

/// An array of the items, or an object of the pairs, that a function yields.
struct Array<F>(F);
struct Object<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Array<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

impl<F: Fn() -> I, I: Iterator<Item = (K, V)>, K: Serialize, V: Serialize> Serialize for Object<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0())
    }
}

/// Passes JSON on with every control character escaped. JSON itself asks that only of those in ASCII.
struct Escaping<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl io::Write for Escaping<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in str::from_utf8(bytes).map_err(io::Error::other)?.split_inclusive(char::is_control) {
            match piece.char_indices().next_back().filter(|(_, last)| last.is_control()) {
                Some((end, last)) => write!(self.0, "{}\\u{:04x}", &piece[..end], u32::from(last)),
                None => self.0.write_str(piece),
            }
            .map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Display for SoupCensus {
    /// Writes one line of JSON. The fields are in `docs/search.md`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_json(&mut serde_json::Serializer::new(Escaping(f))).map_err(|_| fmt::Error)
    }
}

impl FromStr for SoupCensus {
    type Err = Error;

    /// Reads the JSON that a census displays as. Fields that it does not know take no memory.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text) {
            Ok(Heading { format, version: Some(version) })
                if format == FORMAT && version > HEXAGONAL_VERSION =>
            {
                return Err(too_new(version));
            }
            Ok(Heading { format, .. }) if format == FORMAT => {}
            Err(error) if !error.is_data() => {
                return Err(Error::invalid(format!(
                    "this is no census of soups, or it is cut short: {error}"
                )));
            }
            _ => return Err(Error::invalid("this is JSON, but no census of soups")),
        }
        // The error may quote a string of any length.
        let saved: Saved = serde_json::from_str(text)
            .map_err(|error| Error::invalid(format!("the census is damaged: {:.200}", error.to_string())))?;
        let mut census =
            Self { limit: saved.limit, ..Self::new(saved.rule.parse()?, saved.symmetry.parse()?) };
        match (saved.version, census.rule.is_hexagonal()) {
            (VERSION, is_hexagonal) => census.is_old_hexagonal = is_hexagonal && saved.soups > 0,
            (HEXAGONAL_VERSION, true) => {}
            (version, _) => return Err(too_new(version)),
        }
        for SavedRange { prefix, first, soups } in saved.ranges {
            let numbers = first..first.checked_add(soups).ok_or_else(|| damaged("soups"))?;
            census.refuse_overlap(&prefix, &numbers)?;
            census.ranges.add(&prefix.into(), numbers);
        }
        if census.ranges.len() != Some(saved.soups) {
            return Err(damaged("soups"));
        }
        census.add_objects(saved.census, saved.samples)?;
        for (id, lifespan) in saved.lifespans {
            census.tally.record(census.soup(&id)?, lifespan);
        }
        for id in saved.unsettled {
            let verdict = saved.verdicts.get(&id).ok_or_else(|| damaged("verdicts"))?;
            census.tally.leave_unsettled(census.soup(&id)?, verdict);
        }
        if census.tally.unsettled.len() == saved.verdicts.len() {
            Ok(census)
        } else {
            Err(damaged("unsettled"))
        }
    }
}

impl SoupCensus {
    /// The long fields are written from iterators, since a copy would take several times the memory of the census.
    fn write_json<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (census, mut map) = (self.census(), serializer.serialize_map(None)?);
        let range = |(prefix, numbers): (&str, std::ops::Range<u64>)| SavedRange {
            prefix: prefix.into(),
            first: numbers.start,
            soups: numbers.end - numbers.start,
        };
        let is_hexagonal = self.rule.is_hexagonal() && !self.is_old_hexagonal;
        map.serialize_entry("format", FORMAT)?;
        map.serialize_entry("version", if is_hexagonal { &HEXAGONAL_VERSION } else { &VERSION })?;
        map.serialize_entry("rule", &self.rule.to_string())?;
        map.serialize_entry("symmetry", &self.symmetry.to_string())?;
        self.limit.map_or(Ok(()), |limit| map.serialize_entry("limit", &limit))?;
        map.serialize_entry("soups", &self.soups())?;
        map.serialize_entry("ranges", &Array(|| self.ranges().map(range)))?;
        map.serialize_entry("census", &Object(|| census.iter()))?;
        let names = || census.iter().filter_map(|(code, _)| Some((code, census.name(code)?)));
        map.serialize_entry("names", &Object(names))?;
        let samples = || census.iter().map(|(code, _)| (code, Array(move || self.samples(code))));
        map.serialize_entry("samples", &Object(samples))?;
        map.serialize_entry("lifespans", &Object(|| self.longest_lived()))?;
        map.serialize_entry("unsettled", &Array(|| self.unsettled().map(|(id, _)| id)))?;
        map.serialize_entry("verdicts", &Object(|| self.unsettled()))?;
        map.end()
    }

    fn add_objects(&mut self, counts: Map<u64>, mut samples: Map<Vec<String>>) -> Result<()> {
        let mut total: u64 = 0;
        for (apgcode, count) in counts {
            let is_code = apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            total =
                total.checked_add(count).filter(|_| count > 0 && is_code).ok_or_else(|| damaged("census"))?;
            let ids =
                samples.remove(&apgcode).filter(|ids| !ids.is_empty()).ok_or_else(|| damaged("samples"))?;
            let mut soups = ids.iter().map(|id| self.soup(id)).collect::<Result<Vec<_>>>()?;
            soups.sort();
            soups.dedup();
            let samples = soups[..soups.len().min(SAMPLES)].to_vec();
            self.tally.objects.insert(apgcode.into(), Finds { count, samples });
        }
        if samples.is_empty() { Ok(()) } else { Err(damaged("samples")) }
    }

    fn soup(&self, id: &str) -> Result<SoupId> {
        self.ranges.find(id).ok_or_else(|| {
            Error::invalid(format!("the census is damaged: the soup {} is in none of its ranges", quoted(id)))
        })
    }
}

fn too_new(version: u64) -> Error {
    let message = format!("the census has version {version} of the format, and needs a newer sparselife");
    Error::new(ErrorKind::Unsupported, message)
}

fn damaged(field: &str) -> Error {
    Error::invalid(format!("the census is damaged: its field \"{field}\" is wrong"))
}
