//! Moving, turning and combining sets.

use proptest::prelude::*;
use sparselife::{CellSet, ErrorKind, Symmetry};

use crate::{seeded, soups::soup};

#[test]
fn symmetries_are_named_for_the_board_as_drawn() {
    let images = Symmetry::ALL.map(|symmetry| CellSet::from([(2, 1)]).transformed(symmetry).unwrap());
    let expected = [(2, 1), (-1, 2), (-2, -1), (1, -2), (-2, 1), (2, -1), (1, 2), (-1, -2)];
    assert_eq!(images, expected.map(|cell| CellSet::from([cell])));
}

#[test]
fn nothing_wraps() {
    let far = CellSet::from([(i64::MIN, 0), (0, i64::MAX)]);
    for refused in [far.translated(-1, 0), far.translated(0, 1), far.transformed(Symmetry::FlipLeftRight)] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::OutOfRange);
    }
    assert_eq!(
        far.transformed(Symmetry::FlipTopBottom).unwrap(),
        CellSet::from([(i64::MIN, 0), (0, -i64::MAX)])
    );
    assert_eq!(far.translated(i64::MAX, i64::MIN).unwrap(), CellSet::from([(-1, i64::MIN), (i64::MAX, -1)]));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn operators_work_cell_by_cell_owned_or_borrowed(a in soup(4), b in soup(4)) {
        macro_rules! check {
            ($operator:tt, $keeps:expr) => {
                let kept = a.iter().chain(&b).filter(|&cell| $keeps(a.contains(cell), b.contains(cell)));
                let expected: CellSet = kept.collect();
                for result in [&a $operator &b, a.clone() $operator &b, &a $operator b.clone(), a.clone() $operator b.clone()] {
                    prop_assert_eq!(&result, &expected);
                }
            };
        }
        check!(|, |a, b| a || b);
        check!(&, |a, b| a && b);
        check!(-, |a, b: bool| a && !b);
        check!(^, |a, b| a != b);
    }

    #[test]
    fn stepping_commutes_with_every_symmetry_and_translation(cells in soup(6), (dx, dy) in any::<(i32, i32)>()) {
        for symmetry in Symmetry::ALL {
            let moved = |cells: &CellSet| cells.transformed(symmetry)?.translated(dx.into(), dy.into());
            let (mut first, mut second) = (cells.clone(), moved(&cells).unwrap());
            first.step();
            second.step();
            prop_assert_eq!(moved(&first).unwrap(), second);
        }
    }
}
