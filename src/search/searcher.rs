//! The face of the search: its settings, and the choice of a game's searcher.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::control::Control;
use super::deepen::Task;
use super::transpositions::Transpositions;
use super::{Limits, Report, trek, two};
use crate::game::random::Random;
use crate::game::{Game, Move, Play};
use crate::solve::Tables;

pub(crate) const FULL_SKILL: u8 = 20;
pub(crate) const USUAL_HASH_MIB: u32 = 16;

/// Searches positions of either game, and remembers what it learns from one search to the next.
pub struct Searcher {
    transpositions: Transpositions,
    tables: Tables,
    threads: usize,
    lines: usize,
    skill: u8,
    overhead: Duration,
    random: Random,
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

impl Searcher {
    /// Full skill, one thread, one line, no solved tables, and a hash table of 16 MiB.
    pub fn new() -> Self {
        Self {
            transpositions: Transpositions::new(USUAL_HASH_MIB as usize).unwrap_or_default(),
            tables: Tables::default(),
            threads: 1,
            lines: 1,
            skill: FULL_SKILL,
            overhead: Duration::ZERO,
            random: Random::new(0),
        }
    }

    /// Replaces the hash table. If the memory cannot be had, the old size stays.
    pub fn set_hash(&mut self, mebibytes: usize) -> io::Result<()> {
        if self.transpositions.resize(mebibytes) { Ok(()) } else { Err(io::ErrorKind::OutOfMemory.into()) }
    }

    /// Plays Tic Tac Two from the tables that `tictac solve` put in this folder, at full skill.
    pub fn set_tables(&mut self, folder: Option<PathBuf>) {
        self.tables = Tables::new(folder);
    }

    /// Searches with this many threads, up to two for each core: more would only cost memory.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, 2 * std::thread::available_parallelism().map_or(1, usize::from));
    }

    /// Reports this many of the best moves.
    pub fn set_lines(&mut self, lines: usize) {
        self.lines = lines.max(1);
    }

    /// From 0, which moves at random, to 20, which is full strength.
    pub fn set_skill(&mut self, skill: u8) {
        self.skill = skill.min(FULL_SKILL);
    }

    /// Sets aside this much of each move's time for its way to the host.
    pub fn set_overhead(&mut self, overhead: Duration) {
        self.overhead = overhead.min(Duration::from_secs(3600));
    }

    /// Restarts the random choices of a skill below full.
    pub fn set_luck(&mut self, seed: u64) {
        self.random = Random::new(seed);
    }

    /// Forgets what earlier searches learned.
    pub fn forget(&mut self) {
        self.transpositions.forget();
    }

    /// The best move, or `None` if there is no legal one. Setting `stop` ends the search early.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        mut report: impl FnMut(Report),
    ) -> Option<Move> {
        self.search_since(Instant::now(), game, limits, stop, &mut report)
    }

    /// Whether a search returns in no time at all.
    pub(crate) fn is_instant(&self) -> bool {
        self.skill == 0
    }

    pub(crate) fn search_since(
        &mut self,
        start: Instant,
        game: &Game,
        limits: &Limits,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Report),
    ) -> Option<Move> {
        let mut moves = game.unsorted_moves();
        moves.retain(|mv| limits.moves.as_ref().is_none_or(|among| among.contains(mv)));
        if moves.is_empty() || self.is_instant() {
            return self.random.pick(&moves);
        }
        let expected_moves = match game.in_play() {
            Play::Two(record) => two::expected_moves(record),
            Play::Trek(record) => trek::expected_moves(record.position()),
        };
        let budget = limits.budget(expected_moves, self.overhead);
        log::debug!("searching {} with {budget:?}", game.fen());
        self.transpositions.begin_search();
        let task = Task {
            control: &Control::new(stop, start, budget, limits.nodes),
            transpositions: &self.transpositions,
            exact_lines: self.lines,
            shown_lines: self.lines,
            most_depth: limits.depth.unwrap_or(u32::MAX),
            threads: self.threads,
            skill: self.skill,
            luck: self.random.word(),
        };
        Some(match game.in_play() {
            Play::Two(record) => {
                let moves = moves.iter().filter_map(|&mv| if let Move::Two(mv) = mv { Some(mv) } else { None });
                Move::Two(two::choose(task, &mut self.tables, game.rule_set(), record, moves.collect(), listener))
            }
            // Only the position goes in: the record holds the seed.
            Play::Trek(record) => {
                Move::Trek(trek::search(task, record.position(), |mv| moves.contains(&Move::Trek(mv)), listener)?)
            }
        })
    }
}
