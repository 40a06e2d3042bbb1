//! Hensel's letters: the names of the 51 ways in which neighbours can lie, up to rotation and reflection.

use super::Neighbourhood;

/// The eight neighbours as bits, clockwise from north. Rotating the byte by two turns the shape.
type Ring = u8;

const N: Ring = 1;
const NE: Ring = 2;
const E: Ring = 4;
const SE: Ring = 8;
const S: Ring = 16;
const SW: Ring = 32;
const W: Ring = 64;
const NW: Ring = 128;

/// The letters of 0 to 4 neighbours, in alphabetical order. Those of 5 to 8 name the dead neighbours instead.
const LETTERS: [&str; 5] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];

/// A shape for each of the [`LETTERS`], in their order.
#[rustfmt::skip]
pub(crate) const SHAPES: [Ring; 31] = [
    NE, N,
    N | NE, NE | SE, N | E, N | S, N | SE, NE | SW,
    N | NE | E, NE | SE | SW, N | E | S, NW | N | NE, N | NE | W,
    N | E | SW, N | NE | SE, N | NE | SW, N | NE | S, N | SE | SW,
    N | NE | E | SE, NE | SE | SW | NW, N | E | S | W, N | NE | SE | S, N | NE | S | W,
    N | NE | SE | W, N | NE | SE | NW, N | NE | E | SW, N | NE | E | S, N | SE | S | SW,
    N | NE | SW | W, N | NE | SE | SW, N | NE | S | SW,
];

/// A ring in one of its eight orientations.
pub(crate) const fn oriented(ring: Ring, orientation: usize) -> Ring {
    let mirrored = if orientation < 4 { ring } else { ring.reverse_bits().rotate_left(1) };
    mirrored.rotate_left(2 * orientation as u32)
}

/// The cells of `ring` around a dead one.
pub(crate) fn neighbourhood(ring: Ring) -> Neighbourhood {
    /// The bit of a [`Neighbourhood`] for each bit of a [`Ring`].
    const BITS: [u8; 8] = [1, 2, 5, 8, 7, 6, 3, 0];
    (0..8).map(|i| Neighbourhood::from(ring >> i & 1) << BITS[i]).sum()
}

/// The letters that may follow a count of neighbours.
pub(super) fn letters(count: usize) -> &'static str {
    LETTERS[count.min(8 - count)]
}

/// The number of shapes that `count` neighbours can take. 0 and 8 have one, without a letter.
pub(super) fn shapes(count: usize) -> usize {
    letters(count).len().max(1)
}

/// Every turn and mirror image of the `shape`th shape of `count` neighbours, around a dead cell.
pub(super) fn images(count: usize, shape: usize) -> [Neighbourhood; 8] {
    let first: usize = LETTERS[..count.min(8 - count)].iter().map(|letters| letters.len()).sum();
    let named = if letters(count).is_empty() { 0 } else { SHAPES[first + shape] };
    let ring = if count <= 4 { named } else { !named };
    std::array::from_fn(|orientation| neighbourhood(oriented(ring, orientation)))
}

/// The letter of 2 to 4 live neighbours among the six of a hexagon: `o` if they are all adjacent, `p` if they
/// look the same after a third or a half of a turn, and `m` for the rest.
pub(super) fn hexagonal_letter(cells: Neighbourhood) -> Option<char> {
    /// The bits of a [`Neighbourhood`] that are hexagonal neighbours, clockwise from north.
    const BITS: [u8; 6] = [1, 5, 8, 7, 3, 0];
    let ring: u8 = (0..6).map(|i| ((cells >> BITS[i] & 1) as u8) << i).sum();
    let turned = |sixths: u8| (ring << sixths | ring >> (6 - sixths)) & 0b11_1111;
    (2..=4).contains(&ring.count_ones()).then(|| match ring {
        _ if (ring & !turned(1)).count_ones() == 1 => 'o',
        _ if ring == turned(2) || ring == turned(3) => 'p',
        _ => 'm',
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::CENTRE;

    #[test]
    fn each_arrangement_of_neighbours_has_exactly_one_name() {
        let names = || (0..=8).flat_map(|count| (0..shapes(count)).map(move |shape| (count, shape)));
        assert_eq!(names().count(), 51);
        for cells in (0..512).filter(|cells| cells & CENTRE == 0) {
            let counts: Vec<_> = names()
                .filter(|&(count, shape)| images(count, shape).contains(&cells))
                .map(|n| n.0)
                .collect();
            assert_eq!(counts, [cells.count_ones() as usize], "{cells:09b}");
        }
    }
}
