//! The work that a `go` asks for, from its limits to its last line.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::output::Output;
use crate::game::{Game, Move, Side};
use crate::lock;
use crate::protocol::{Command, Error, ErrorCode, Go, Info, InfoScore, Limit, REPETITION_SCORE, Reply};
use crate::search::{Limits, Progress, Report, Score, Searcher};
use crate::text::quote;

const TIME_WITHOUT_LIMITS: Duration = Duration::from_secs(1);
/// More illegal `searchmoves` than this are skipped in silence.
const MOST_REPORTED: usize = 16;
/// A larger depth or number of moves is reduced to this.
const LARGEST_COUNT: u64 = 1 << 30;
const PERFT_TOTAL: &str = "Nodes searched: ";

pub(super) enum Work {
    Move(Limits),
    Perft(u8),
}

/// A `go` that has been accepted. Any thread may run it.
pub(super) struct Search {
    pub command: Command,
    pub work: Work,
    pub game: Arc<Game>,
    pub searcher: Arc<Mutex<Searcher>>,
    pub start: Duration,
    pub stop: AtomicBool,
}

/// Reports the words that it skips, and fails if no move is left to choose from.
fn limits(go: &Go, game: &Game, output: &mut Output) -> Result<Limits, Error> {
    let mut limits = if go.is_infinite() { Limits::new() } else { bounds(go, game.turn()) };
    let mut illegal = Vec::new();
    if let Some(words) = go.search_moves() {
        let mut moves = Vec::new();
        for (index, word) in words.iter().enumerate() {
            match game.parse_move(word) {
                Ok(mv) if !moves.contains(&mv) => moves.push(mv),
                Err(why) if illegal.len() < MOST_REPORTED => {
                    let message = format!("{} (move {} of searchmoves): {why}", quote(word), index + 1);
                    illegal.push(Error::new(ErrorCode::IllegalMove, message));
                }
                _ => {}
            }
        }
        if moves.is_empty() {
            return Err(illegal
                .first()
                .cloned()
                .unwrap_or(Error::bad_argument("searchmoves needs a legal move after it")));
        }
        limits = limits.search_moves(moves);
    }
    for error in go.skipped().iter().cloned().chain(illegal) {
        output.say(Reply::Error(error));
    }
    Ok(limits)
}

fn bounds(go: &Go, turn: Side) -> Limits {
    let amount = |limit| go.limit(limit).map(|value| value.max(0).unsigned_abs());
    let time = |limit| amount(limit).map(Duration::from_millis);
    let small = |value: u64| value.min(LARGEST_COUNT) as u32;
    let (clock, increment) =
        if turn == Side::X { (Limit::P1Time, Limit::P1Inc) } else { (Limit::P2Time, Limit::P2Inc) };
    let mut limits = Limits::new();
    if let Some(left) = time(clock) {
        let moves_to_go = amount(Limit::MovesToGo).filter(|&moves| moves > 0).map(small);
        limits = limits.clock(left, time(increment).unwrap_or_default(), moves_to_go);
    }
    if let Some(depth) = amount(Limit::Depth) {
        limits = limits.depth(small(depth));
    }
    if let Some(nodes) = amount(Limit::Nodes) {
        limits = limits.nodes(nodes);
    }
    let unlimited = [clock, Limit::Depth, Limit::Nodes].iter().all(|&limit| go.limit(limit).is_none());
    match time(Limit::MoveTime).or(unlimited.then_some(TIME_WITHOUT_LIMITS)) {
        Some(time) => limits.move_time(time),
        None => limits,
    }
}

pub(super) fn best_move_reply(mv: Option<Move>) -> Reply {
    Reply::BestMove(mv.map_or("none".into(), |mv| mv.to_string()))
}

pub(super) fn perft_reply(total: Option<u64>) -> Reply {
    Reply::Text(format!("{PERFT_TOTAL}{}", total.map_or("none".into(), |total| total.to_string())))
}

pub(super) fn is_last_line(reply: &Reply) -> bool {
    matches!(reply, Reply::BestMove(_)) || matches!(reply, Reply::Text(text) if text.starts_with(PERFT_TOTAL))
}

impl Search {
    pub(super) fn new(
        command: Command,
        game: Arc<Game>,
        searcher: &Arc<Mutex<Searcher>>,
        output: &mut Output,
    ) -> Result<Self, Error> {
        let work = match &command {
            Command::Go(go) => Work::Move(limits(go, &game, output)?),
            Command::Perft(depth) => Work::Perft(*depth),
            _ => return Err(Error::bad_argument("only go asks for a search")),
        };
        let start = lock(searcher).now();
        Ok(Self { command, work, game, start, searcher: Arc::clone(searcher), stop: false.into() })
    }

    pub(super) fn is_infinite(&self) -> bool {
        matches!(&self.command, Command::Go(go) if go.is_infinite())
    }

    /// Whether it takes less time than handing it to another thread would.
    pub(super) fn is_instant(&self) -> bool {
        matches!(self.work, Work::Move(_)) && !self.is_infinite() && lock(&self.searcher).is_instant()
    }

    /// Does the work, and gives `on_event` each reply, or `None` whenever there is a chance to look for new lines.
    /// The searcher is unlocked before the last line is given, as the commands that wait for that line may need it.
    pub(super) fn run(&self, on_event: &mut dyn FnMut(Option<Reply>)) {
        let last_line = match &self.work {
            Work::Move(limits) => {
                let listener = &mut |report: Option<Report>| on_event(report.map(reply_to));
                best_move_reply(lock(&self.searcher).search_since(self.start, &self.game, limits, &self.stop, listener))
            }
            Work::Perft(depth) => perft_reply(self.perft(*depth, on_event)),
        };
        on_event(Some(last_line));
    }

    fn perft(&self, depth: u8, on_event: &mut dyn FnMut(Option<Reply>)) -> Option<u64> {
        if depth == 0 {
            return Some(self.game.outcome().is_none().into());
        }
        let on_event = RefCell::new(on_event);
        let stopped = || {
            on_event.borrow_mut()(None);
            self.stop.load(Relaxed)
        };
        self.game.legal_moves().into_iter().try_fold(0, |total, mv| {
            let count = self.game.perft(mv, depth, &stopped)?;
            on_event.borrow_mut()(Some(Reply::Text(format!("{mv}: {count}"))));
            Some(total + count)
        })
    }
}

fn reply_to(report: Report) -> Reply {
    let work = |progress: Progress| Info {
        nodes: Some(progress.nodes()),
        nps: Some((u128::from(progress.nodes()) * 1_000_000 / progress.time().as_micros().max(1)) as u64),
        time: Some(progress.time().as_millis() as u64),
        ..Info::default()
    };
    match report {
        Report::BadTable(message) => Reply::Error(Error::new(ErrorCode::BadTable, message)),
        Report::Working(progress) => Reply::Info(work(progress)),
        Report::Line(line) => Reply::Info(Info {
            depth: Some(line.depth().into()),
            multipv: Some(line.rank() as u64),
            score: Some(match line.score() {
                Score::Centipawns(value) => InfoScore::Centipawns(value.into()),
                Score::Forced(plies) => InfoScore::Mate(((plies + plies.signum()) / 2).into()),
                Score::Repetition(plies) => {
                    InfoScore::Centipawns(i64::from(plies.signum()) * REPETITION_SCORE - i64::from(plies))
                }
            }),
            repetition: matches!(line.score(), Score::Repetition(_)),
            wdl: Some(line.wdl().map(u64::from)),
            proven: line.is_proven(),
            table: line.is_table(),
            pv: line.moves().to_vec(),
            ..work(line.progress())
        }),
    }
}
