//! A set of up to 64 squares in one machine word.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

/// Something that has a bit of its own in a [`BitSet`].
pub(crate) trait Member: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// A plain number below 64, such as one of Trek's slots.
impl Member for usize {
    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index
    }

    #[inline(always)]
    fn index(self) -> usize {
        self
    }
}

/// Sets are ordered as their bits are, read as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct BitSet<T>(u64, PhantomData<T>);

impl<T: Member> BitSet<T> {
    pub(crate) const EMPTY: Self = Self::new(0);
    pub(crate) const FULL: Self = Self::new(u64::MAX);

    #[inline(always)]
    pub(crate) const fn new(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn single(member: T) -> Self {
        Self::new(1 << member.index())
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn contains(self, member: T) -> bool {
        self.intersects(Self::single(member))
    }

    #[inline(always)]
    pub(crate) fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub(crate) fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// How many members have a lower bit than `member`.
    #[inline(always)]
    pub(crate) fn count_below(self, member: T) -> u32 {
        (self.0 & ((1 << member.index()) - 1)).count_ones()
    }

    /// The members, lowest bit first.
    #[inline(always)]
    pub(crate) fn iter(self) -> Members<T> {
        Members(self)
    }
}

#[derive(Clone)]
pub(crate) struct Members<T>(BitSet<T>);

impl<T: Member> Iterator for Members<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let BitSet(bits, _) = &mut self.0;
        if *bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        Some(T::from_index(lowest))
    }
}

macro_rules! set_operation {
    ($trait:ident, $method:ident, $assign_trait:ident, $assign_method:ident) => {
        impl<T: Member> $trait for BitSet<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.0.$method(other.0))
            }
        }

        impl<T: Member> $assign_trait for BitSet<T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

set_operation!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operation!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operation!(BitXor, bitxor, BitXorAssign, bitxor_assign);

impl<T: Member> Not for BitSet<T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::new(!self.0)
    }
}

impl<T: Member> Shl<u8> for BitSet<T> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u8) -> Self {
        Self::new(self.0 << bits)
    }
}

impl<T: Member> Shr<u8> for BitSet<T> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u8) -> Self {
        Self::new(self.0 >> bits)
    }
}
