//! The search's entry point: its settings, and the choice between the two games.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::control::Control;
use super::deepen::{FULL_SKILL, Task};
use super::limits::TimeBudget;
use super::transpositions::Transpositions;
use super::{Clock, Limits, Listener, Report, SystemClock, trek, two};
use crate::game::random::Random;
use crate::game::{AnyGame, Game, Move};
use crate::solve::Tables;

pub(crate) const USUAL_HASH_MIB: u32 = 16;

/// Searches positions of either game, and remembers what it learns from one search to the next. The
/// [module](super) has an example.
pub struct Searcher {
    clock: Arc<dyn Clock>,
    transpositions: Transpositions,
    has_table: bool,
    tables: Tables,
    tuning: Tuning,
}

/// All that decides what a searcher does, apart from what its tables hold.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tuning {
    hash_mib: usize,
    /// How often the hash table has been emptied.
    fresh_starts: u64,
    threads: usize,
    lines: usize,
    skill: u8,
    overhead: Duration,
    /// The seed of the next search's random choices.
    seed: u64,
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Searcher {
    /// Full skill, one thread, one line, no solved tables, and a hash table of 16 MiB.
    pub fn new() -> Self {
        Self::with_clock(SystemClock)
    }

    /// As `new`, with the caller's clock.
    pub fn with_clock(clock: impl Clock + 'static) -> Self {
        let transpositions = Transpositions::new(USUAL_HASH_MIB as usize).unwrap_or_default();
        Self { transpositions, has_table: true, ..Self::without_table(clock) }
    }

    /// A searcher with no hash table. It suits very short searches, and an engine that hands its searches to another.
    pub(crate) fn without_table(clock: impl Clock + 'static) -> Self {
        Self {
            clock: Arc::new(clock),
            transpositions: Transpositions::default(),
            has_table: false,
            tables: Tables::default(),
            tuning: Tuning {
                hash_mib: USUAL_HASH_MIB as usize,
                fresh_starts: 0,
                threads: 1,
                lines: 1,
                skill: FULL_SKILL,
                overhead: Duration::ZERO,
                seed: 0,
            },
        }
    }

    /// Replaces the hash table. If the memory cannot be had, the old size stays.
    pub fn set_hash(&mut self, mebibytes: usize) -> io::Result<()> {
        let table = &mut self.transpositions;
        let fits = if self.has_table { table.resize(mebibytes) } else { table.could_become(mebibytes) };
        if !fits {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        (self.tuning.hash_mib, self.tuning.fresh_starts) = (mebibytes, self.tuning.fresh_starts + 1);
        Ok(())
    }

    /// Plays Tic Tac Two from the tables that `tictac solve` put in this folder, at full skill.
    pub fn set_tables(&mut self, folder: Option<PathBuf>) {
        self.tables = Tables::new(folder);
    }

    /// Searches with this many threads, up to two for each core: more would only cost memory.
    pub fn set_threads(&mut self, threads: usize) {
        self.tuning.threads = threads.clamp(1, 2 * std::thread::available_parallelism().map_or(1, usize::from));
    }

    /// Reports this many of the best moves.
    pub fn set_multipv(&mut self, lines: usize) {
        self.tuning.lines = lines.max(1);
    }

    /// From 0, which moves at random, to 20, which is full strength.
    pub fn set_skill(&mut self, skill: u8) {
        self.tuning.skill = skill.min(FULL_SKILL);
    }

    /// Sets aside this much of each move's time for the delay in sending it to the host.
    pub fn set_overhead(&mut self, overhead: Duration) {
        self.tuning.overhead = overhead.min(Duration::from_secs(3600));
    }

    /// Restarts the random choices of a skill below full.
    pub fn set_seed(&mut self, seed: u64) {
        self.tuning.seed = seed;
    }

    /// Forgets what earlier searches learned.
    pub fn clear(&mut self) {
        self.transpositions.clear();
        self.tuning.fresh_starts += 1;
    }

    /// The best move, or `None` if there is no legal one. Setting `stop` ends the search early.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        mut report: impl FnMut(Report),
    ) -> Option<Move> {
        self.search_since(self.now(), game, limits, stop, &mut |event| event.into_iter().for_each(&mut report))
    }

    pub(crate) fn now(&self) -> Duration {
        self.clock.now()
    }

    /// The tuning for one search. The next search gets another seed.
    pub(crate) fn lend_tuning(&mut self) -> Tuning {
        let (lent, mut random) = (self.tuning, Random::new(self.tuning.seed));
        random.word();
        self.tuning.seed = random.state();
        lent
    }

    /// Takes on another searcher's tuning, so that the next search runs as it would have there.
    pub(crate) fn retune(&mut self, tuning: Tuning) {
        if tuning.hash_mib != self.tuning.hash_mib && self.set_hash(tuning.hash_mib).is_err() {
            log::warn!("the hash table keeps its size, as {} MiB cannot be had", tuning.hash_mib);
        }
        if tuning.fresh_starts != self.tuning.fresh_starts {
            self.clear();
        }
        self.tuning = tuning;
        self.set_threads(tuning.threads);
        self.set_multipv(tuning.lines);
        self.set_skill(tuning.skill);
        self.set_overhead(tuning.overhead);
    }

    /// Whether a search only picks a random move, and so returns at once.
    pub(crate) fn is_instant(&self) -> bool {
        self.tuning.skill == 0
    }

    fn budget(&self, game: &Game, limits: &Limits) -> TimeBudget {
        let expected_moves = match game.by_kind() {
            AnyGame::Two(record) => two::expected_moves(record),
            AnyGame::Trek(record) => trek::expected_moves(record.position()),
        };
        limits.budget(expected_moves, self.tuning.overhead)
    }

    /// The moves that a search would choose among, and the time that it would aim to take.
    pub(crate) fn allowance(&self, game: &Game, limits: &Limits) -> (Vec<Move>, Option<Duration>) {
        let TimeBudget { target, most } = self.budget(game, limits);
        (limits.allowed(game.legal_moves()), target.into_iter().chain(most).min())
    }

    pub(crate) fn search_since(
        &mut self,
        start: Duration,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        listener: &mut Listener,
    ) -> Option<Move> {
        let mut random = Random::new(self.lend_tuning().seed);
        let moves = limits.allowed(game.unsorted_moves());
        if moves.is_empty() || self.is_instant() {
            return random.pick(&moves);
        }
        let budget = self.budget(game, limits);
        log::debug!("searching {} with {budget:?}", game.fen());
        self.transpositions.begin_search();
        let task = Task {
            control: &Control::new(stop, &*self.clock, start, budget, limits.nodes),
            transpositions: &self.transpositions,
            exact_lines: self.tuning.lines,
            shown_lines: self.tuning.lines,
            most_depth: limits.depth.unwrap_or(u32::MAX),
            threads: self.tuning.threads,
            skill: self.tuning.skill,
            seed: random.word(),
        };
        Some(match game.by_kind() {
            AnyGame::Two(record) => {
                let moves = moves.iter().filter_map(|&mv| if let Move::Two(mv) = mv { Some(mv) } else { None });
                Move::Two(two::choose(task, &mut self.tables, game.rule_set(), record, moves.collect(), listener))
            }
            // The search gets only the position, because the record's seed would give away the coming tiles.
            AnyGame::Trek(record) => {
                Move::Trek(trek::search(task, record.position(), |mv| moves.contains(&Move::Trek(mv)), listener)?)
            }
        })
    }
}
