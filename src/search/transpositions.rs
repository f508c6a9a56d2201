//! The transposition table, shared by a search's threads without locks.
//!
//! An entry is two words, `key ^ data` and `data`, so one torn by two writers matches no key.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::memory;

const WORDS_A_BUCKET: usize = 8;
const STAMPS: u64 = 1 << 13;

/// Values lie in `-MAX_VALUE..MAX_VALUE`.
pub(super) const MAX_VALUE: i32 = 1 << 27;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
    Exact,
}

impl Bound {
    /// What a fail-soft search within `alpha..beta` knows of a value that it returned.
    #[inline(always)]
    pub(super) fn of<T: Ord>(value: T, alpha: T, beta: T) -> Self {
        match value {
            value if value >= beta => Bound::Lower,
            value if value <= alpha => Bound::Upper,
            _ => Bound::Exact,
        }
    }

    /// Whether a value with this bound answers a search within `alpha..beta`.
    #[inline(always)]
    pub(super) fn settles<T: Ord>(self, value: T, alpha: T, beta: T) -> bool {
        self == Bound::Exact || self == Bound::of(value, alpha, beta)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub value: i32,
    /// 14 bits, in the game's own code.
    pub mv: u16,
    /// Below 128.
    pub depth: u8,
    pub bound: Bound,
}

impl Entry {
    #[inline(always)]
    fn pack(self, stamp: u64) -> u64 {
        let small = (u64::from(self.mv) << 22) | ((self.bound as u64) << 20) | (u64::from(self.depth) << 13);
        ((self.value as u64) << 36) | small | stamp
    }

    #[inline(always)]
    fn unpack(data: u64) -> Self {
        let bound = [Bound::Lower, Bound::Upper, Bound::Exact, Bound::Exact][(data >> 20) as usize & 3];
        Self {
            value: (data as i64 >> 36) as i32,
            mv: (data >> 22) as u16 & 0x3fff,
            depth: (data >> 13) as u8 & 127,
            bound,
        }
    }
}

#[derive(Default)]
pub(super) struct Transpositions {
    words: Box<[AtomicU64]>,
    /// The first word that begins a cache line.
    offset: usize,
    buckets: usize,
    /// The number of the search under way.
    stamp: u64,
    /// Entries stamped up to here count as empty, so that forgetting takes no time.
    forgotten: u64,
}

impl Transpositions {
    /// `None` if the memory cannot be had.
    pub(super) fn new(mebibytes: usize) -> Option<Self> {
        let buckets = mebibytes.checked_mul(1 << 20)? / (8 * WORDS_A_BUCKET);
        let words: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box((buckets + 1) * WORDS_A_BUCKET).ok()?;
        let offset = words.as_ptr().addr().wrapping_neg() % 64 / 8;
        Some(Self { words, offset, buckets, stamp: 0, forgotten: 0 })
    }

    /// Starts afresh at another size. If the memory cannot be had, the size stays, and it returns `false`.
    pub(super) fn resize(&mut self, mebibytes: usize) -> bool {
        let (held, wanted) = (self.buckets * 8 * WORDS_A_BUCKET, mebibytes.saturating_mul(1 << 20));
        if wanted > held && !(memory::has_room(wanted - held) && memory::fits_container(wanted)) {
            return false;
        }
        // The old table goes first, as there may not be room for both.
        *self = Self::default();
        let new = Self::new(mebibytes);
        let resized = new.is_some();
        *self = new.or_else(|| Self::new(held >> 20)).unwrap_or_default();
        resized
    }

    pub(super) fn forget(&mut self) {
        self.forgotten = self.stamp;
    }

    pub(super) fn begin_search(&mut self) {
        // Wiping early, when all is forgotten anyway, keeps it from falling in the middle of a game.
        if self.stamp + 1 == STAMPS || (self.forgotten == self.stamp && self.stamp > STAMPS / 2) {
            self.words.iter_mut().map(AtomicU64::get_mut).filter(|word| **word != 0).for_each(|word| *word = 0);
            (self.stamp, self.forgotten) = (0, 0);
        }
        self.stamp += 1;
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]] {
        let first = self.offset + ((u128::from(key) * self.buckets as u128) >> 64) as usize * WORDS_A_BUCKET;
        self.words.get(first..first + WORDS_A_BUCKET).unwrap_or_default().as_chunks().0
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key && data % STAMPS > self.forgotten).then(|| Entry::unpack(data))
        })
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, entry: Entry) {
        let worth_keeping = |[check, data]: &&[AtomicU64; 2]| {
            let data = data.load(Relaxed);
            match data % STAMPS {
                stamp if stamp <= self.forgotten => -1 - STAMPS as i64 * 2,
                _ if check.load(Relaxed) ^ data == key => i64::MIN,
                stamp => i64::from(Entry::unpack(data).depth) - 2 * (self.stamp - stamp) as i64,
            }
        };
        if let Some([check, data]) = self.bucket(key).iter().min_by_key(worth_keeping) {
            let packed = entry.pack(self.stamp);
            check.store(key ^ packed, Relaxed);
            data.store(packed, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_last_until_they_are_forgotten_however_many_searches_pass() {
        let mut table = Transpositions::new(1).unwrap();
        for game in 0..STAMPS + 10 {
            let key = crate::random::mix(game + 1);
            let entry = Entry { value: game as i32 - MAX_VALUE, mv: 0x3fff, depth: 127, bound: Bound::Upper };
            table.begin_search();
            table.store(key, entry);
            table.begin_search();
            assert_eq!(table.probe(key), Some(entry));
            table.forget();
            assert_eq!(table.probe(key), None);
        }
    }
}
