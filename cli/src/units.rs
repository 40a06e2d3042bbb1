//! Numbers, sizes, times and rectangles, as they are written in flags and in messages.

use std::time::Duration;

use anyhow::Context;
use sparselife::{Count, Rect};

/// Parses a count that fits in 64 bits, such as `1e9`.
pub fn number(text: &str) -> anyhow::Result<u64> {
    text.parse::<Count>()?.to_u64().context("the number must be below 2^64")
}

/// Splits `1.5G` into 1.5 and `g`.
fn quantity(text: &str) -> Option<(f64, String)> {
    let number = text.trim().trim_end_matches(char::is_alphabetic);
    let unit = text.trim()[number.len()..].to_lowercase();
    let number = number.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0)?;
    Some((number, unit))
}

/// Parses `512M`, `1.5GiB` or a bare number of bytes. Every unit is a power of 1024.
pub fn bytes(text: &str) -> Result<usize, &'static str> {
    const EXPECTED: &str = "write a size above zero, such as 512M or 4G";
    let (number, unit) = quantity(text).ok_or(EXPECTED)?;
    let shift = match unit.as_str() {
        "" | "b" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        _ => return Err(EXPECTED),
    };
    Ok((number * 2f64.powi(shift)).ceil() as usize)
}

/// The shortest text that [`bytes`] reads as exactly `size`.
pub fn exact_bytes(size: usize) -> String {
    let power = (size.trailing_zeros() / 10).min(3);
    format!("{}{}", size >> (10 * power), ["", "K", "M", "G"][power as usize])
}

/// Parses `30s`, `250ms`, `1.5h` or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "write a time above zero, such as 500ms, 30s, 10m or 1.5h";
    let (number, unit) = quantity(text).ok_or(EXPECTED)?;
    let seconds = match unit.as_str() {
        "ms" => 0.001,
        "" | "s" | "sec" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        "d" => 86400.0,
        _ => return Err(EXPECTED),
    };
    Ok(Duration::try_from_secs_f64(number * seconds).unwrap_or(Duration::MAX))
}

/// Parses `DX,DY`.
pub fn offset(text: &str) -> Result<(i64, i64), &'static str> {
    let pair =
        text.split_once(',').and_then(|(dx, dy)| Some((dx.trim().parse().ok()?, dy.trim().parse().ok()?)));
    pair.ok_or("write two 64-bit integers with a comma between them, such as 10,-3")
}

/// Parses `X,Y,WIDTH,HEIGHT`, where the first two name the top-left cell.
pub fn rectangle(text: &str) -> Result<Rect, &'static str> {
    const EXPECTED: &str =
        "write four whole numbers: the top-left cell, a width and a height, as in -20,-10,40,20";
    let numbers: Result<Vec<i128>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    let Ok(&[x, y, width, height]) = numbers.as_deref() else { return Err(EXPECTED) };
    if width.min(height) < 1 {
        return Err("the width and the height, which come last, must be above zero");
    }
    let cell = |x: i128, y: i128| Some((x.try_into().ok()?, y.try_into().ok()?));
    let corners = cell(x, y).zip(cell(x.saturating_add(width - 1), y.saturating_add(height - 1)));
    let (corner, opposite) = corners.ok_or("the rectangle reaches beyond 64-bit coordinates")?;
    Ok(Rect::new(corner, opposite))
}

/// The text that [`rectangle`] reads as `area`.
pub fn exact_rectangle(area: Rect) -> String {
    format!("{},{},{},{}", area.left(), area.top(), area.width(), area.height())
}

/// A number that is read at a glance: whole below ten million, and in scientific notation from there.
pub fn rounded(number: f64) -> String {
    match number {
        ..10.0 if number.fract() != 0.0 => format!("{number:.1}"),
        ..1e7 => format!("{number:.0}"),
        _ => format!("{number:.2e}"),
    }
}

/// `digits` with the thousands marked.
pub fn with_commas(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// A size that is read at a glance.
pub fn rounded_bytes(size: usize) -> String {
    let power = (size.max(1).ilog2() / 10).min(3);
    let number = size as f64 / f64::from(1 << (10 * power));
    format!("{} {}", rounded(number), ["B", "KiB", "MiB", "GiB"][power as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_in_powers_of_1024() {
        for text in ["1536M", "1.5g", "1.5 GiB", "1572864KB", "1610612736"] {
            assert_eq!(bytes(text), Ok(1536 << 20), "{text}");
        }
        for size in [1, 1000, 3 << 10, 64 << 20, 1 << 30] {
            assert_eq!(bytes(&exact_bytes(size)), Ok(size));
        }
    }

    #[test]
    fn times_take_a_unit_or_are_seconds() {
        for text in ["90", "90s", "1.5m", "90000ms", "0.025h"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
    }

    #[test]
    fn nonsense_is_neither_a_size_nor_a_time() {
        for text in ["", "0", "-1", "inf", "nan", "M", "5 parsecs", "1,5m", "5é"] {
            assert!(bytes(text).is_err() && duration(text).is_err(), "{text}");
        }
    }
}
