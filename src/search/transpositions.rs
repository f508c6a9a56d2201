//! The transposition table, shared by a search's threads without locks.
//!
//! An entry is two words, `key ^ data` and `data`, so one torn by two writers matches no key.
//!
//! The table is never wiped whole, which would take time that grows with its size. Each small block records the era
//! that it was filled in. One from an earlier era counts as empty, and is wiped when something is stored in it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::memory;
use crate::has_room;

const WORDS_A_BUCKET: usize = 8;
const WORDS_A_BLOCK: usize = 16 * WORDS_A_BUCKET;
/// An entry's stamp tells its age, and 0 marks an empty one.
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
    /// The stamp of the search under way. Stamps come round again, which only makes a very old entry look young.
    stamp: u64,
    /// How often the table has been forgotten.
    era: u64,
    block_eras: Box<[AtomicU64]>,
    /// In plies, the longest result on the board that an entry of Tic Tac Two may rest on.
    longest_forced: AtomicU32,
}

impl Transpositions {
    /// `None` if the memory cannot be had.
    pub(super) fn new(mebibytes: usize) -> Option<Self> {
        let buckets = mebibytes.checked_mul(1 << 20)? / (8 * WORDS_A_BUCKET);
        let words: Box<[AtomicU64]> = bytemuck::try_zeroed_slice_box((buckets + 1) * WORDS_A_BUCKET).ok()?;
        let offset = words.as_ptr().addr().wrapping_neg() % 64 / 8;
        let block_eras = bytemuck::try_zeroed_slice_box(buckets * WORDS_A_BUCKET / WORDS_A_BLOCK).ok()?;
        Some(Self { words, offset, buckets, stamp: 0, era: 0, block_eras, longest_forced: 0.into() })
    }

    fn bytes(&self) -> usize {
        self.buckets * 8 * WORDS_A_BUCKET
    }

    pub(super) fn could_become(&self, mebibytes: usize) -> bool {
        let (held, wanted) = (self.bytes(), mebibytes.saturating_mul(1 << 20));
        let with_eras = |bytes: usize| bytes.saturating_add(bytes / WORDS_A_BLOCK);
        wanted <= held || has_room(with_eras(wanted - held)) && memory::fits_control_group(with_eras(wanted))
    }

    /// Starts afresh at another size. If the memory cannot be had, the size stays, and it returns `false`.
    pub(super) fn resize(&mut self, mebibytes: usize) -> bool {
        let held = self.bytes();
        if !self.could_become(mebibytes) {
            return false;
        }
        // The old table goes first, as there may not be room for both.
        *self = Self::default();
        let new = Self::new(mebibytes);
        let resized = new.is_some();
        *self = new.or_else(|| Self::new(held >> 20)).unwrap_or_default();
        resized
    }

    pub(super) fn clear(&mut self) {
        (self.era, self.stamp, self.longest_forced) = (self.era + 1, 0, 0.into());
    }

    pub(super) fn longest_forced(&self) -> u32 {
        self.longest_forced.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn note_forced_result(&self, plies: u32) {
        if plies > self.longest_forced() {
            self.longest_forced.fetch_max(plies, Relaxed);
        }
    }

    pub(super) fn begin_search(&mut self) {
        self.stamp = self.stamp % (STAMPS - 1) + 1;
    }

    /// Where a key's bucket begins, in words from `offset`.
    #[inline(always)]
    fn place(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets as u128) >> 64) as usize * WORDS_A_BUCKET
    }

    #[inline(always)]
    fn bucket(&self, place: usize) -> &[[AtomicU64; 2]] {
        let first = self.offset + place;
        self.words.get(first..first + WORDS_A_BUCKET).unwrap_or_default().as_chunks().0
    }

    #[inline(always)]
    fn is_forgotten(&self, block: usize) -> bool {
        self.block_eras.get(block).is_some_and(|era| era.load(Acquire) != self.era)
    }

    /// Two threads that do this at once can only lose each other's newest entries.
    #[cold]
    fn wipe(&self, block: usize) {
        let words = &self.words[self.offset + block * WORDS_A_BLOCK..][..WORDS_A_BLOCK];
        words.iter().for_each(|word| word.store(0, Relaxed));
        self.block_eras[block].store(self.era, Release);
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64) -> Option<Entry> {
        let place = self.place(key);
        if self.is_forgotten(place / WORDS_A_BLOCK) {
            return None;
        }
        self.bucket(place).iter().find_map(|[check, data]| {
            let data = data.load(Relaxed);
            (check.load(Relaxed) ^ data == key && !data.is_multiple_of(STAMPS)).then(|| Entry::unpack(data))
        })
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, entry: Entry) {
        let place = self.place(key);
        if self.is_forgotten(place / WORDS_A_BLOCK) {
            self.wipe(place / WORDS_A_BLOCK);
        }
        let worth_keeping = |[check, data]: &&[AtomicU64; 2]| {
            let data = data.load(Relaxed);
            match data % STAMPS {
                0 => -1 - STAMPS as i64 * 2,
                _ if check.load(Relaxed) ^ data == key => i64::MIN,
                stamp => i64::from(Entry::unpack(data).depth) - 2 * (self.stamp.wrapping_sub(stamp) % STAMPS) as i64,
            }
        };
        if let Some([check, data]) = self.bucket(place).iter().min_by_key(worth_keeping) {
            let packed = entry.pack(self.stamp);
            check.store(key ^ packed, Relaxed);
            data.store(packed, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::random::mix;

    fn entry(number: u64) -> Entry {
        Entry { value: number as i32 - MAX_VALUE, mv: 0x3fff, depth: (number % 128) as u8, bound: Bound::Upper }
    }

    /// Stores more than the table holds, over a few searches, and returns what it has kept.
    fn overfill(table: &mut Transpositions, numbers: std::ops::Range<u64>) -> Vec<Option<Entry>> {
        for number in numbers.clone() {
            if number % 10_000 == 0 {
                table.begin_search();
            }
            table.store(mix(number), entry(number));
        }
        numbers.map(|number| table.probe(mix(number))).collect()
    }

    #[test]
    fn entries_last_until_they_are_forgotten_however_many_searches_pass() {
        let mut table = Transpositions::new(1).unwrap();
        for (game, searches) in (0..STAMPS + 10).map(|game| (game, if game == 5 { 3 * STAMPS } else { 1 })) {
            table.begin_search();
            table.store(mix(game), entry(game));
            (0..searches).for_each(|_| table.begin_search());
            assert_eq!(table.probe(mix(game)), Some(entry(game)));
            table.clear();
            assert_eq!([table.probe(mix(game)), table.probe(mix(0))], [None; 2]);
        }
    }

    #[test]
    fn forgetting_and_beginning_a_search_never_touch_the_entries() {
        let mut table = Transpositions::new(1).unwrap();
        overfill(&mut table, 0..100_000);
        let words = |table: &Transpositions| table.words.iter().map(|word| word.load(Relaxed)).collect::<Vec<_>>();
        let before = words(&table);
        for search in 0..4 * STAMPS {
            if search > 2 * STAMPS {
                table.clear();
            }
            table.begin_search();
        }
        assert!(words(&table) == before);
    }

    #[test]
    fn a_forgotten_table_keeps_just_what_a_new_one_would() {
        let mut used = Transpositions::new(1).unwrap();
        overfill(&mut used, 50_000..200_000);
        used.clear();
        assert!(overfill(&mut used, 0..100_000) == overfill(&mut Transpositions::new(1).unwrap(), 0..100_000));
    }
}
