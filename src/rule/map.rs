//! The notations that spell out a table bit by bit: `MAP` and Wolfram's numbers.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use super::{
    CENTRE, Neighbourhood,
    neighbours::Neighbours,
    table::{FULL, Table},
};

/// The padding is optional, and the spare bits of the last character mean nothing.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The length of a map: a bit for each state of the cell and its `neighbours`.
fn bytes_for(neighbours: Neighbours) -> usize {
    (2 << neighbours.count(FULL)) / 8
}

/// The byte and the bit of a map that stand for `cells`. The cell and its `neighbours` are the digits of a binary
/// number, which counts bits from the highest of the first byte.
fn position(cells: Neighbourhood, neighbours: Neighbours) -> (usize, u8) {
    let digits: &[u8] = match neighbours {
        Neighbours::Moore => &[0, 1, 2, 3, 4, 5, 6, 7, 8],
        Neighbours::VonNeumann => &[1, 3, 4, 5, 7],
        // The others are in reading order, but Golly takes a hexagon's rows from the bottom up.
        Neighbours::Hexagonal => &[7, 8, 3, 4, 5, 0, 1],
    };
    let number = digits.iter().fold(0, |number, bit| 2 * number + usize::from(cells >> bit & 1));
    (number / 8, 0x80 >> (number % 8))
}

/// Reads what follows `MAP`.
pub(super) fn decode(base64: &str) -> Option<Table> {
    let bytes = BASE64.decode(base64).ok()?;
    let neighbours = Neighbours::ALL.into_iter().find(|&neighbours| bytes_for(neighbours) == bytes.len())?;
    Some(Table::from_fn(|cells| {
        let (byte, bit) = position(cells, neighbours);
        bytes[byte] & bit != 0
    }))
}

/// The shortest text that can follow `MAP`.
pub(super) fn encode(table: &Table) -> String {
    let fewest = Neighbours::ALL.into_iter().find(|neighbours| neighbours.suffice_for(table));
    let neighbours = fewest.unwrap_or(Neighbours::Moore);
    let mut bytes = vec![0; bytes_for(neighbours)];
    for cells in (0..=FULL).filter(|&cells| table.lives(cells)) {
        let (byte, bit) = position(cells, neighbours);
        bytes[byte] |= bit;
    }
    BASE64.encode(bytes)
}

/// The bit of a Wolfram number that the three cells above the centre pick. The westmost counts most.
fn wolfram_bit(cells: Neighbourhood) -> u8 {
    1 << (4 * (cells & 1) + (cells & 2) + (cells >> 2 & 1))
}

/// One of Wolfram's one-dimensional rules, drawn downwards: live cells stay, and the row above gives birth.
pub(super) fn wolfram(number: u8) -> Table {
    Table::from_fn(|cells| cells & CENTRE != 0 || number & wolfram_bit(cells) != 0)
}

/// The even number that gives `table`, if there is one.
pub(super) fn wolfram_number(table: &Table) -> Option<u8> {
    let number = (1..8).filter(|&above| table.lives(above)).map(wolfram_bit).sum();
    (wolfram(number) == *table).then_some(number)
}
