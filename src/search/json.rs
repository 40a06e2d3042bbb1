//! A census of soups as JSON, which is both the report for programs and the saved form.

use std::{fmt, str::FromStr};

use serde_json::{Map, Value};

use super::{ranges::SoupId, results::SoupCensus, tally::SAMPLES};
use crate::error::{Error, ErrorKind, Result, quoted};

const FORMAT: &str = "sparselife census";
/// It changes only if an earlier reader would misread a file. Adding a field does not change it.
const VERSION: u64 = 1;

impl fmt::Display for SoupCensus {
    /// Writes one line of JSON. The fields are in `docs/search.md`.
    ///
    /// They are written one by one, since a tree of values would take many times the memory of the census.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |text: &str| Value::from(text);
        let (rule, census) = (text(&self.rule.to_string()), self.census());
        write!(
            f,
            r#"{{"format":"{FORMAT}","version":{VERSION},"rule":{rule},"symmetry":"{}""#,
            self.symmetry
        )?;
        if let Some(limit) = self.limit {
            write!(f, r#","limit":{limit}"#)?;
        }
        write!(f, r#","soups":{}"#, self.soups())?;
        let ranges = self.ranges().map(|(prefix, numbers)| {
            let (prefix, soups) = (text(prefix), numbers.end - numbers.start);
            format!(r#"{{"prefix":{prefix},"first":{},"soups":{soups}}}"#, numbers.start)
        });
        field(f, "ranges", ARRAY, ranges)?;
        field(f, "census", OBJECT, census.iter().map(|(code, count)| entry(code, count)))?;
        field(
            f,
            "names",
            OBJECT,
            census.iter().filter_map(|(code, _)| Some(entry(code, census.name(code)?))),
        )?;
        let samples = census.iter().map(|(code, _)| entry(code, self.samples(code).collect::<Value>()));
        field(f, "samples", OBJECT, samples)?;
        field(f, "lifespans", OBJECT, self.longest_lived().map(|(id, lifespan)| entry(&id, lifespan)))?;
        field(f, "unsettled", ARRAY, self.unsettled().map(|(id, _)| text(&id).to_string()))?;
        field(f, "verdicts", OBJECT, self.unsettled().map(|(id, verdict)| entry(&id, verdict)))?;
        f.write_str("}")
    }
}

const ARRAY: [char; 2] = ['[', ']'];
const OBJECT: [char; 2] = ['{', '}'];

fn field(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    [open, close]: [char; 2],
    items: impl Iterator<Item = String>,
) -> fmt::Result {
    write!(f, r#","{name}":{open}"#)?;
    for (index, item) in items.enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { "," })?;
    }
    write!(f, "{close}")
}

fn entry(key: &str, value: impl Into<Value>) -> String {
    format!("{}:{}", Value::from(key), value.into())
}

impl FromStr for SoupCensus {
    type Err = Error;

    /// Reads the JSON that a census displays as.
    fn from_str(text: &str) -> Result<Self> {
        let json: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::invalid(format!("this is no census of soups, or it is cut short: {error}"))
        })?;
        if json["format"] != FORMAT {
            return Err(Error::invalid("this is JSON, but no census of soups"));
        }
        let version = read(&json, "version", Value::as_u64)?;
        if version != VERSION {
            let message =
                format!("the census has version {version} of the format, and needs a newer sparselife");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let rule = read(&json, "rule", Value::as_str)?.parse()?;
        let mut census = Self::new(rule, read(&json, "symmetry", Value::as_str)?.parse()?);
        census.limit = json.get("limit").map(|_| read(&json, "limit", Value::as_u64)).transpose()?;
        census.read_ranges(&json)?;
        census.read_objects(&json)?;
        for (id, lifespan) in read(&json, "lifespans", Value::as_object)? {
            let soup = census.soup(id)?;
            census.tally.record(soup, lifespan.as_u64().ok_or_else(|| damaged("lifespans"))?);
        }
        let verdicts: &Map<_, _> = read(&json, "verdicts", Value::as_object)?;
        for id in read(&json, "unsettled", Value::as_array)? {
            let id = id.as_str().ok_or_else(|| damaged("unsettled"))?;
            let verdict = verdicts.get(id).and_then(Value::as_str).ok_or_else(|| damaged("verdicts"))?;
            let soup = census.soup(id)?;
            census.tally.leave_unsettled(soup, verdict);
        }
        if census.tally.unsettled.len() != verdicts.len() {
            return Err(damaged("unsettled"));
        }
        Ok(census)
    }
}

impl SoupCensus {
    fn read_ranges(&mut self, json: &Value) -> Result<()> {
        for range in read(json, "ranges", Value::as_array)? {
            let (prefix, first) =
                (read(range, "prefix", Value::as_str)?, read(range, "first", Value::as_u64)?);
            let numbers = first..read(range, "soups", |soups| first.checked_add(soups.as_u64()?))?;
            self.refuse_overlap(prefix, &numbers)?;
            self.ranges.add(&prefix.into(), numbers);
        }
        read(json, "soups", |soups| soups.as_u64().filter(|&soups| self.ranges.len() == Some(soups)))
            .map(drop)
    }

    fn read_objects(&mut self, json: &Value) -> Result<()> {
        let samples = read(json, "samples", Value::as_object)?;
        let mut total: u64 = 0;
        for (apgcode, count) in read(json, "census", Value::as_object)? {
            let is_code = apgcode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            let count =
                count.as_u64().filter(|&count| count > 0 && is_code).ok_or_else(|| damaged("census"))?;
            total = total.checked_add(count).ok_or_else(|| damaged("census"))?;
            let ids = samples.get(apgcode).and_then(Value::as_array).filter(|ids| !ids.is_empty());
            let soup = |id: &Value| self.soup(id.as_str().ok_or_else(|| damaged("samples"))?);
            let mut soups =
                ids.ok_or_else(|| damaged("samples"))?.iter().map(soup).collect::<Result<Vec<_>>>()?;
            soups.sort();
            soups.dedup();
            soups.truncate(SAMPLES);
            let finds = self.tally.objects.entry(apgcode.as_str().into()).or_default();
            (finds.count, finds.samples) = (count, soups);
        }
        if samples.len() == self.tally.objects.len() { Ok(()) } else { Err(damaged("samples")) }
    }

    fn soup(&self, id: &str) -> Result<SoupId> {
        self.ranges.find(id).ok_or_else(|| {
            Error::invalid(format!("the census is damaged: the soup {} is in none of its ranges", quoted(id)))
        })
    }
}

fn read<'a, T>(object: &'a Value, name: &str, convert: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
    object.get(name).and_then(convert).ok_or_else(|| damaged(name))
}

fn damaged(field: &str) -> Error {
    Error::invalid(format!("the census is damaged: its field \"{field}\" is missing or wrong"))
}
