//! Walking the set bits of a word.

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(word: u64) -> Ones {
    Ones(word)
}

pub(crate) struct Ones(u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
