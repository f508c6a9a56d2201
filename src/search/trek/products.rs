//! The network's two kinds of product. The compiler finds the vector instructions for them, except in WebAssembly.

#[cfg(not(target_feature = "simd128"))]
pub(super) use self::portable::{add_share, dot};
#[cfg(target_feature = "simd128")]
pub(super) use self::simd128::{add_share, dot};

type Row = [i16; super::network::WIDTH];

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

    /// The only short multiplication here rounds, so its result is one too large where the first bit dropped is set.
    #[inline(always)]
    pub(crate) fn add_share(sums: &mut Row, weights: &Row, chance: i16) {
        let (mut all, chance) = (vectors(sums), i16x8_splat(chance));
        for (sum, weight) in all.iter_mut().zip(vectors(weights)) {
            let doubled = i16x8_add(weight, weight);
            let excess = u16x8_shr(i16x8_shl(i16x8_mul(doubled, chance), 1), 15);
            *sum = i16x8_add(*sum, i16x8_sub(i16x8_q15mulr_sat(doubled, chance), excess));
        }
        *sums = bytemuck::cast(all);
    }

    #[inline(always)]
    pub(crate) fn dot(inputs: &Row, weights: &Row) -> i32 {
        let mut sum = i32x4_splat(0);
        for (input, weight) in vectors(inputs).into_iter().zip(vectors(weights)) {
            sum = i32x4_add(sum, i32x4_dot_i16x8(input, weight));
        }
        bytemuck::cast::<_, [i32; 4]>(sum).into_iter().fold(0, i32::wrapping_add)
    }
}
