//! The types that an array may hold its cells in.

use std::fmt::Display;

/// A type that holds a cell of an array: `bool` or any primitive integer. It cannot be implemented elsewhere.
pub trait CellValue: sealed::TwoStates {}

/// A [`CellValue`] with a bit to spare: any primitive integer. It cannot be implemented elsewhere.
pub trait CellInteger: CellValue {}

mod sealed {
    pub trait TwoStates: Copy + PartialEq + super::Display {
        const DEAD: Self;
        const ALIVE: Self;

        fn to_bits(self) -> u8;
        fn from_bits(bits: u8) -> Self;
    }
}

impl CellValue for bool {}

impl sealed::TwoStates for bool {
    const DEAD: Self = false;
    const ALIVE: Self = true;

    #[inline]
    fn to_bits(self) -> u8 {
        self.into()
    }

    #[inline]
    fn from_bits(bits: u8) -> Self {
        bits & 1 == 1
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl CellValue for $integer {}

        impl CellInteger for $integer {}

        impl sealed::TwoStates for $integer {
            const DEAD: Self = 0;
            const ALIVE: Self = 1;

            #[inline]
            fn to_bits(self) -> u8 {
                self as u8
            }

            #[inline]
            fn from_bits(bits: u8) -> Self {
                bits as Self
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
