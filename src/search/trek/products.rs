//! The network's two kinds of product. The compiler finds the vector instructions for them, except in WebAssembly.

#[cfg(not(target_feature = "simd128"))]
pub(super) use self::portable::{add_share, dot};
#[cfg(target_feature = "simd128")]
pub(super) use self::simd128::{add_share, dot};

/// The units of the first layer, and so the length of every row of weights.
pub(super) const WIDTH: usize = 64;

type Row = [i16; WIDTH];

#[cfg(not(target_feature = "simd128"))]
mod portable {
    use super::Row;

    /// Adds each weight times a chance out of 2^14.
    #[inline(always)]
    pub(crate) fn add_share(sums: &mut Row, weights: &Row, chance: i16) {
        for (sum, &weight) in sums.iter_mut().zip(weights) {
            *sum = sum.wrapping_add(((i32::from(weight.wrapping_mul(4)) * i32::from(chance)) >> 16) as i16);
        }
    }

    #[inline(always)]
    pub(crate) fn dot(inputs: &Row, weights: &Row) -> i32 {
        let mut sum = 0i32;
        for (&input, &weight) in inputs.iter().zip(weights) {
            sum = sum.wrapping_add(i32::from(input).wrapping_mul(weight.into()));
        }
        sum
    }
}

#[cfg(target_feature = "simd128")]
mod simd128 {
    use std::arch::wasm32::*;

    use super::Row;

    #[inline(always)]
    fn vectors(row: &Row) -> [v128; 8] {
        bytemuck::cast(*row)
    }

    /// No instruction gives a product's high half, so the even and the odd lanes are multiplied apart, at full width.
    #[inline(always)]
    pub(crate) fn add_share(sums: &mut Row, weights: &Row, chance: i16) {
        let (mut all, chance) = (vectors(sums), i32::from(chance));
        for (sum, weight) in all.iter_mut().zip(vectors(weights)) {
            let even = i32x4_shr(i32x4_dot_i16x8(weight, i32x4_splat(chance)), 14);
            let odd = i32x4_shl(i32x4_dot_i16x8(weight, i32x4_splat(chance << 16)), 2);
            *sum = i16x8_add(*sum, i16x8_shuffle::<0, 9, 2, 11, 4, 13, 6, 15>(even, odd));
        }
        *sums = bytemuck::cast(all);
    }

    #[inline(always)]
    pub(crate) fn dot(inputs: &Row, weights: &Row) -> i32 {
        let mut sum = i32x4_splat(0);
        for (input, weight) in vectors(inputs).into_iter().zip(vectors(weights)) {
            sum = i32x4_add(sum, i32x4_dot_i16x8(input, weight));
        }
        sum = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
        i32x4_extract_lane::<0>(i32x4_add(sum, i32x4_shuffle::<1, 0, 3, 2>(sum, sum)))
    }
}
