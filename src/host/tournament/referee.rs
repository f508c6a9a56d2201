//! Plays one game: deals, keeps the clocks and checks every move.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use super::clocks::{Clocks, duration};
use super::entrant::Entrant;
use super::pool::Pool;
use super::record::{Forfeit, GameRecord, GameResult, Score};
use super::schedule::Fixture;
use super::settings::Settings;
use crate::game::text::quote;
use crate::game::{Game, Side};
use crate::host::client::{Deadline, Diagnostics, Engine, Failure};
use crate::host::suspension::Moment;
use crate::host::{console, interrupt};
use crate::protocol::InfoScore;

/// How much later than its engines this process may get a signal that was sent to them all.
const SIGNAL_DELAY: Duration = Duration::from_millis(50);
/// On a machine that stalls all the time, a game must still come to an end.
const MOST_REPLAYS: u32 = 10;

/// Why a game ends early.
enum Violation {
    Failed(Failure),
    Late { taken: Duration, allowed: Duration },
    Illegal(String),
}

struct Referee<'a> {
    game: Game,
    players: [&'a Entrant; 2],
    clocks: Clocks<'a>,
    timeout: Duration,
    /// The `position` command, which grows with the game.
    position: String,
    has_resigned: bool,
    record: GameRecord,
}

/// `None` if the game was interrupted. A forfeit comes with the offender's conversation.
pub(super) fn play(
    settings: &Settings,
    pool: &Pool,
    fixture: Fixture,
    game: Game,
) -> anyhow::Result<Option<(GameRecord, Option<Diagnostics>)>> {
    let seat = pool.take_seat()?;
    let seat = seat.as_ref().map(|seat| seat.number);
    let mut replays = 0;
    loop {
        let start = Moment::now();
        let mut referee = Referee::new(settings, fixture, game.clone());
        let [(x, x_ready), (o, o_ready)] = [pool.take(fixture.players[0], seat)?, pool.take(fixture.players[1], seat)?];
        let mut engines = [x, o];
        let readiness = [(Side::X, x_ready), (Side::O, o_ready)];
        let mut violation = readiness.iter().find_map(|&(side, ready)| Some((side, Violation::Failed(ready.err()?))));

        let was_suspended = || replays < MOST_REPLAYS && start.suspended_since();
        let is_timed = referee.players.iter().any(|player| player.is_timed());
        while violation.is_none() && referee.ending().is_none() && !(is_timed && was_suspended()) {
            let side = referee.game.turn();
            violation = referee.take_turn(&mut engines[side.index()]).err().map(|violation| (side, violation));
            // An engine may also take memory on its opponent's time.
            let greed = |side: Side| Some((side, Violation::Failed(engines[side.index()].check_memory().err()?)));
            violation = greed(side).or(violation).or_else(|| greed(!side));
        }

        let is_late = matches!(violation, Some((_, Violation::Failed(Failure::Timeout(_)) | Violation::Late { .. })));
        let is_killed =
            matches!(violation, Some((_, Violation::Failed(Failure::Gone(Some(status))))) if status.code().is_none());
        if is_late || is_killed {
            // A cluster's scheduler ends or suspends a job by signalling all its processes. Wait for our signal, or
            // what it did to the engine would count as a forfeit.
            std::thread::sleep(SIGNAL_DELAY);
        }
        if violation.is_some() && interrupt::requested() {
            return Ok(None);
        }
        let is_void = (is_late || is_timed && violation.is_none()) && was_suspended();
        let offender = violation.as_ref().map(|&(side, _)| side);
        let diagnostics = offender.map(|side| engines[side.index()].diagnostics(usize::MAX));
        let hint = match violation {
            Some((side, Violation::Failed(failure))) if !referee.has_moved(side) => {
                engines[side.index()].flush_hint(failure)
            }
            _ => "",
        };
        for (engine, (side, ready)) in engines.into_iter().zip(readiness) {
            // An offender is never used again, so a late move cannot reach its next game.
            if offender != Some(side) && ready.is_ok() && engine.check_memory().is_ok() {
                pool.give_back(fixture.players[side.index()], seat, engine);
            } else if offender == Some(side) && is_late && !is_void {
                // It may be searching still, and would slow the games that follow.
                engine.kill();
            }
        }
        if !is_void {
            return Ok(Some((referee.into_record(violation, hint), diagnostics)));
        }
        console::notice(format!("The run was suspended during game {}, which is played again", fixture.id));
        replays += 1;
    }
}

impl<'a> Referee<'a> {
    fn new(settings: &'a Settings, fixture: Fixture, game: Game) -> Self {
        let players = fixture.players.map(|entrant| &settings.engines[entrant]);
        let record = GameRecord {
            id: fixture.id,
            pair: fixture.pair + 1,
            game: settings.game,
            move_limit: settings.move_limit,
            seed: Some(settings.seed),
            x: players[0].name.clone(),
            o: players[1].name.clone(),
            fen: game.first_fen(),
            moves: game.move_list(),
            result: GameResult::Draw,
            reason: String::new(),
            times: vec![None; game.plies()],
            depths: vec![None; game.plies()],
            scores: vec![None; game.plies()],
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string().split('T').next().map(str::to_owned),
            forfeit: None,
        };
        let clocks = Clocks::new(players);
        let (timeout, position) = (duration(settings.timeout), format!("position {}", game.history()));
        Self { game, players, clocks, timeout, position, has_resigned: false, record }
    }

    /// The winner and the reason, once the game is over without a forfeit.
    fn ending(&self) -> Option<(Option<Side>, &'static str)> {
        let resignation = self.has_resigned.then(|| (Some(!self.game.turn()), "resign"));
        resignation.or(self.game.outcome().map(|outcome| (outcome.winner(), outcome.reason().name())))
    }

    fn has_moved(&self, side: Side) -> bool {
        self.clocks.moves_made(side) > 0
    }

    fn take_turn(&mut self, engine: &mut Engine) -> Result<(), Violation> {
        let mover = self.game.turn();
        let (go, allowed) = self.clocks.request(&self.game, self.timeout);
        let lines = format!("{}\n{go}", self.position);
        let deadline = Deadline::after(allowed);
        let (word, info) =
            engine.send(&lines, deadline).and_then(|()| engine.best_move(deadline)).map_err(Violation::Failed)?;
        let taken = deadline.elapsed();
        if taken > allowed {
            return Err(Violation::Late { taken, allowed });
        }
        if word.eq_ignore_ascii_case("resign") {
            self.has_resigned = true;
            return Ok(());
        }
        let played = self.game.parse_move(&word).and_then(|mv| self.game.play(mv).map(|()| mv));
        let mv = played.map_err(|why| Violation::Illegal(format!("played {}: {why}", quote(&word))))?;
        self.clocks.spend(mover, taken);

        let draw = self.game.trek().and_then(|position| position.hand()).map(|hand| hand.as_draw());
        for word in [mv.to_string()].into_iter().chain(draw) {
            let _ = write!(self.position, "{} {word}", if self.record.moves.is_empty() { " moves" } else { "" });
            self.record.moves.push(word);
        }
        self.record.times.push(Some(taken.as_micros() as f64 / 1000.0));
        self.record.depths.push(info.depth);
        self.record.scores.push(info.score.map(|score| match score {
            InfoScore::Centipawns(value) => Score::Cp(value),
            InfoScore::Mate(moves) => Score::Mate(moves),
        }));
        Ok(())
    }

    fn into_record(self, violation: Option<(Side, Violation)>, hint: &str) -> GameRecord {
        let Some((side, violation)) = violation else {
            let (winner, reason) = self.ending().unwrap_or_default();
            return GameRecord { result: GameResult::won_by(winner), reason: reason.into(), ..self.record };
        };
        let (reason, cause) = match violation {
            Violation::Failed(failure @ Failure::Timeout(_)) => ("time", format!("{failure}{hint}")),
            Violation::Failed(failure @ Failure::Memory(_)) => ("memory", failure.to_string()),
            Violation::Failed(failure) => ("crash", failure.to_string()),
            Violation::Late { taken, allowed } => {
                ("time", format!("took {} ms of {} allowed", taken.as_millis(), allowed.as_millis()))
            }
            Violation::Illegal(cause) => ("illegal-move", cause),
        };
        let forfeit = Some(Forfeit { engine: self.players[side.index()].name.clone(), cause, log: None });
        GameRecord { result: GameResult::won_by(Some(!side)), reason: reason.into(), forfeit, ..self.record }
    }
}
