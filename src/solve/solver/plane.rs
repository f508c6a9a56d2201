//! A *plane* has one bit for every position. It has a row for each set of the mover's pieces, and the columns of the
//! layout. The columns are cut into *bands* of 512, so that one row of a band fills one cache line.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use anyhow::anyhow;
use rayon::prelude::*;

use crate::game::bit_set::BitSet;

pub(super) const BAND_WIDTH: usize = 512;

/// One row of a band: a bit for each of its columns.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct RowBits([u64; 8]);

/// The rows of one band.
pub(super) type BandBits = Vec<RowBits>;

/// Zeros, or an error if there is no memory for them.
pub(super) fn zeros<T: Clone + Default>(length: usize) -> anyhow::Result<Vec<T>> {
    let mut zeros = Vec::new();
    zeros
        .try_reserve_exact(length)
        .map_err(|_| anyhow!("there is not enough memory; solving 5x5 takes about 450 MB"))?;
    zeros.resize(length, T::default());
    Ok(zeros)
}

pub(super) fn empty_like(plane: &[BandBits]) -> anyhow::Result<Vec<BandBits>> {
    plane.iter().map(|bits| zeros(bits.len())).collect()
}

/// Replaces each line of a plane with `operation` of it and the same line of another.
pub(super) fn combine(
    plane: &mut [BandBits],
    other: &[BandBits],
    operation: impl Fn(RowBits, RowBits) -> RowBits + Sync,
) {
    plane.par_iter_mut().zip(other).for_each(|(bits, other)| {
        bits.iter_mut().zip(other).for_each(|(row_bits, &other)| *row_bits = operation(*row_bits, other))
    });
}

impl RowBits {
    pub(super) const EMPTY: RowBits = RowBits([0; 8]);

    pub(super) fn of(columns: impl Iterator<Item = bool>) -> Self {
        let mut row_bits = RowBits::EMPTY;
        columns.enumerate().for_each(|(at, set)| row_bits.0[at / 64] |= u64::from(set) << (at % 64));
        row_bits
    }

    #[inline(always)]
    pub(super) fn set(&mut self, column: usize) {
        self.0[column / 64] |= 1 << (column % 64);
    }

    #[inline(always)]
    pub(super) fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    pub(super) fn for_each_column(self, mut visit: impl FnMut(usize)) {
        for (word, bits) in self.0.into_iter().enumerate() {
            for bit in BitSet::<usize>::new(bits).iter() {
                visit(64 * word + bit);
            }
        }
    }

    #[inline(always)]
    fn combine(mut self, other: RowBits, operation: impl Fn(u64, u64) -> u64) -> RowBits {
        for word in 0..8 {
            self.0[word] = operation(self.0[word], other.0[word]);
        }
        self
    }
}

impl BitAnd for RowBits {
    type Output = RowBits;

    #[inline(always)]
    fn bitand(self, other: RowBits) -> RowBits {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for RowBits {
    type Output = RowBits;

    #[inline(always)]
    fn bitor(self, other: RowBits) -> RowBits {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for RowBits {
    #[inline(always)]
    fn bitor_assign(&mut self, other: RowBits) {
        *self = *self | other;
    }
}

impl Not for RowBits {
    type Output = RowBits;

    #[inline(always)]
    fn not(self) -> RowBits {
        self.combine(self, |a, _| !a)
    }
}

/// 512 by 512 bits, to be read by column.
pub(super) struct Block(pub [RowBits; BAND_WIDTH]);

impl Block {
    /// Transposes each 64 by 64 square in place, eight side by side, by swapping ever smaller corners.
    #[inline(always)]
    pub(super) fn transpose_squares(&mut self) {
        #[inline(always)]
        fn swap_corners<const WIDTH: usize>(rows: &mut [RowBits]) {
            let mask = u64::MAX / ((1 << WIDTH) + 1);
            for band in rows.chunks_exact_mut(2 * WIDTH) {
                let (upper, lower) = band.split_at_mut(WIDTH);
                for (upper, lower) in upper.iter_mut().zip(lower) {
                    let change = upper.combine(*lower, |upper, lower| ((upper >> WIDTH) ^ lower) & mask);
                    *upper = upper.combine(change, |upper, change| upper ^ (change << WIDTH));
                    *lower = lower.combine(change, |lower, change| lower ^ change);
                }
            }
        }

        for rows in self.0.chunks_exact_mut(64) {
            swap_corners::<32>(rows);
            swap_corners::<16>(rows);
            swap_corners::<8>(rows);
            swap_corners::<4>(rows);
            swap_corners::<2>(rows);
            swap_corners::<1>(rows);
        }
    }

    /// A column of the block as it was before `transpose_squares`.
    #[inline(always)]
    pub(super) fn column(&self, column: usize) -> RowBits {
        let mut row_bits = RowBits::EMPTY;
        for word in 0..8 {
            row_bits.0[word] = self.0[64 * word + column % 64].0[column / 64 % 8];
        }
        row_bits
    }
}
