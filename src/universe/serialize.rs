//! The forms in which `serde` saves the crate's types. They are permanent, and `tests/values/saved` has a sample.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{
    base::{Cell, Count, Rect},
    cell_set::CellSet,
    format::Format,
    rule::Rule,
    universe::Universe,
};

/// Up to this population a universe is saved as RLE, which people can read. Macrocell stays small for any number of
/// cells, as long as they are regular.
const MOST_CELLS_AS_RLE: u64 = 10_000;

/// The last line of a universe that came from an m×n board. A new field would break the formats that do not name fields.
const BOARD_MARK: &str = "\n#board\n";

/// A list of `[x, y]`, in reading order.
impl Serialize for CellSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sorted().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CellSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Cell>::deserialize(deserializer).map(Self::from_iter)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rect")]
struct Sides {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
}

/// `{"left": 0, "top": 0, "right": 2, "bottom": 3}`, all four included.
impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Sides { left: self.left(), top: self.top(), right: self.right(), bottom: self.bottom() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Sides { left, top, right, bottom } = Sides::deserialize(deserializer)?;
        if left > right || top > bottom {
            return Err(de::Error::custom(format!(
                "the rectangle from ({left}, {top}) to ({right}, {bottom}) is inside out"
            )));
        }
        Ok(Self::new((left, top), (right, bottom)))
    }
}

/// Its notation, such as `"B36/S23:T40,30"`.
impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// Its digits as a string, since many readers of JSON round large numbers. There a plain number is read too.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.clone().within_limit().map_err(ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a whole number, or its digits as a string")]
        enum Written {
            Text(String),
            Natural(u64),
            Negative(i64),
        }
        let text = match deserializer.is_human_readable() {
            false => String::deserialize(deserializer)?,
            true => match Written::deserialize(deserializer)? {
                Written::Text(text) => text,
                Written::Natural(number) => number.to_string(),
                Written::Negative(number) => number.to_string(),
            },
        };
        text.parse().map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Universe")]
struct SavedUniverse {
    /// Text that is cut short may still be a pattern, but not one with this many cells.
    population: Count,
    pattern: String,
}

/// `{"population": "5", "pattern": "…"}`. The pattern is a file with the cells, the rule, the generation and the notes:
/// RLE, or above 10,000 cells macrocell. The [`Builder`](crate::Builder)'s choices are not saved.
impl Serialize for Universe {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (population, mut file) = (self.population(), Vec::new());
        let is_small = population <= MOST_CELLS_AS_RLE && self.bounds().is_ok();
        self.write(&mut file, if is_small { Format::Rle } else { Format::Macrocell })
            .map_err(ser::Error::custom)?;
        file.extend(if self.provenance.is_board { BOARD_MARK.as_bytes() } else { &[] });
        SavedUniverse { population, pattern: String::from_utf8(file).map_err(ser::Error::custom)? }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Universe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedUniverse { population, pattern } = SavedUniverse::deserialize(deserializer)?;
        let board = pattern.strip_suffix(BOARD_MARK);
        let mut universe: Self = board.unwrap_or(&pattern).parse().map_err(de::Error::custom)?;
        universe.provenance.is_board = board.is_some();
        match universe.population() {
            found if found == population => Ok(universe),
            found => Err(de::Error::custom(format!(
                "the pattern has {found} cells, but was saved with {population}"
            ))),
        }
    }
}
