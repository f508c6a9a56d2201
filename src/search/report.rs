//! What a search tells its caller while it works.

use std::time::Duration;

/// News from a search.
///
/// ```
/// # use tictac::search::*;
/// fn listen(report: Report) {
///     if let Report::Line(line) = report {
///         let nodes = line.progress().nodes();
///         println!("depth {}, {nodes} nodes: {:?} for {}", line.depth(), line.score(), line.moves().join(" "));
///     }
/// }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Report {
    /// What a move is worth.
    Line(Line),
    /// The search is still working, though it has had no line to report for a while.
    Working(Progress),
    /// A table file is damaged, and the search takes over. The text names the file and the damage.
    BadTable(String),
}

/// The work done so far.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub(super) nodes: u64,
    pub(super) time: Duration,
}

impl Progress {
    /// The positions visited, by all threads.
    pub fn nodes(self) -> u64 {
        self.nodes
    }

    /// The time since the search began.
    pub fn time(self) -> Duration {
        self.time
    }
}

/// The value of a move for the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate, where 0 is even and 100 a clear edge.
    Centipawns(i32),
    /// A forced result in this many plies: a win if positive, else a loss.
    Forced(i32),
    /// A result that the repetition rule forces: a win if positive, else a loss. After this many plies the loser is
    /// barred from every move that draws on the board. Grid moves that are taken back are not counted.
    Repetition(i32),
}

/// The part of a [`Line`] that each game's search works out for itself.
#[derive(Clone, Debug)]
pub(super) struct Evaluation {
    pub score: Score,
    pub wdl: [u16; 3],
    pub proven: bool,
    pub table: bool,
    pub moves: Vec<String>,
}

impl Evaluation {
    /// A win in `plies`, or a loss if that is negative.
    pub(super) fn forced(plies: i32, proven: bool, moves: Vec<String>) -> Self {
        let wdl = if plies > 0 { [1000, 0, 0] } else { [0, 0, 1000] };
        Self { score: Score::Forced(plies), wdl, proven, table: false, moves }
    }

    pub(super) fn by_repetition(plies: i32, proven: bool, moves: Vec<String>) -> Self {
        Self { score: Score::Repetition(plies), ..Self::forced(plies, proven, moves) }
    }

    pub(super) fn draw(moves: Vec<String>) -> Self {
        Self { score: Score::Centipawns(0), wdl: [0, 1000, 0], proven: true, table: false, moves }
    }

    /// An estimate in Tic Tac Two, where most games are drawn. Every result keeps a chance above zero.
    pub(super) fn estimate(centipawns: i32, moves: Vec<String>) -> Self {
        let [win, loss] = [centipawns, -centipawns].map(|edge| (2 * edge).clamp(1, 900) as u16);
        let wdl = [win, 1000 - win - loss, loss];
        Self { score: Score::Centipawns(centipawns), wdl, proven: false, table: false, moves }
    }
}

/// A move, its value, and the play expected after it.
#[derive(Clone, Debug)]
pub struct Line {
    pub(super) depth: u32,
    pub(super) rank: usize,
    pub(super) evaluation: Evaluation,
    pub(super) progress: Progress,
}

impl Line {
    /// The plies looked ahead.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// 1 for the best move, 2 for the next, and so on.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The value for the side to move.
    pub fn score(&self) -> Score {
        self.evaluation.score
    }

    /// The chances to win, draw and lose, in thousandths.
    pub fn wdl(&self) -> [u16; 3] {
        self.evaluation.wdl
    }

    /// Whether the value is exact.
    pub fn is_proven(&self) -> bool {
        self.evaluation.proven
    }

    /// Whether the value is a solved table's draw that is not proven, as repetition may still decide the game.
    pub fn is_table(&self) -> bool {
        self.evaluation.table
    }

    /// The move and what follows, as words of a move list.
    pub fn moves(&self) -> &[String] {
        &self.evaluation.moves
    }

    /// The work done when it was found.
    pub fn progress(&self) -> Progress {
        self.progress
    }
}
