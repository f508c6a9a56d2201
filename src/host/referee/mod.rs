//! One game between two players: deals, keeps the clocks and checks every move.

mod clocks;

use std::fmt::Write;
use std::time::SystemTime;

pub(crate) use self::clocks::{Clocks, duration};
use crate::game::{Game, Side};
use crate::host::client::{Failure, Fault, FaultKind, Player};
use crate::run::{Forfeit, GameRecord, GameResult, ScheduledGame, Settings};

pub(crate) struct Referee<'a> {
    settings: &'a Settings,
    game: Game,
    clocks: Clocks<'a>,
    /// What follows `position`, which grows with the game.
    history: String,
    has_resigned: bool,
    record: GameRecord,
}

impl<'a> Referee<'a> {
    pub(crate) fn new(settings: &'a Settings, scheduled: ScheduledGame, game: Game) -> Self {
        let engines = scheduled.players.map(|engine| &settings.engines[engine]);
        let record = GameRecord {
            id: scheduled.id,
            pair: scheduled.pair + 1,
            game: settings.game,
            move_limit: settings.move_limit,
            seed: Some(settings.seed),
            x: engines[0].name.clone(),
            o: engines[1].name.clone(),
            fen: game.first_fen(),
            moves: game.move_list(),
            result: GameResult::Draw,
            reason: String::new(),
            times: vec![None; game.plies()],
            depths: vec![None; game.plies()],
            scores: vec![None; game.plies()],
            date: humantime::format_rfc3339_seconds(SystemTime::now()).to_string().split('T').next().map(str::to_owned),
            forfeit: None,
            unstored: None,
        };
        Self { settings, clocks: Clocks::new(engines), history: game.history(), game, has_resigned: false, record }
    }

    /// Plays until the game ends, `is_void` holds, or a side is at fault.
    pub(crate) fn play(&mut self, players: &mut [Player; 2], is_void: impl Fn() -> bool) -> Result<(), (Side, Fault)> {
        for side in Side::BOTH {
            players[side.index()].new_game(self.settings.setup()).map_err(|fault| (side, fault))?;
        }
        while self.ending().is_none() && !is_void() {
            let side = self.game.turn();
            let player = &mut players[side.index()];
            let moved = self.take_turn(player);
            player.check_memory().and(moved).map_err(|fault| (side, fault))?;
            // An engine may also take memory on its opponent's time.
            players[(!side).index()].check_memory().map_err(|fault| (!side, fault))?;
        }
        Ok(())
    }

    /// The winner and the reason, once the game is over without a forfeit.
    fn ending(&self) -> Option<(Option<Side>, &'static str)> {
        let resignation = self.has_resigned.then(|| (Some(!self.game.turn()), "resign"));
        resignation.or(self.game.outcome().map(|outcome| (outcome.winner(), outcome.reason().name())))
    }

    fn take_turn(&mut self, player: &mut Player) -> Result<(), Fault> {
        let mover = self.game.turn();
        let (go, allowed) = self.clocks.request(mover, duration(self.settings.timeout));
        let choice = player.choose(&self.game, &self.history, go, allowed)?;
        let Some(mv) = choice.mv.filter(|&mv| self.game.play(mv).is_ok()) else {
            self.has_resigned = true;
            return Ok(());
        };
        self.clocks.spend(mover, choice.taken);

        let draw = self.game.trek().and_then(|position| position.hand()).map(|hand| hand.as_draw());
        for word in [mv.to_string()].into_iter().chain(draw) {
            let _ = write!(self.history, "{} {word}", if self.record.moves.is_empty() { " moves" } else { "" });
            self.record.moves.push(word);
        }
        self.record.times.push(Some(choice.taken.as_micros() as f64 / 1000.0));
        self.record.depths.push(choice.info.depth);
        self.record.scores.push(choice.info.score);
        Ok(())
    }

    pub(crate) fn into_record(self, forfeit: Option<&(Side, Fault)>) -> GameRecord {
        let Some(&(side, ref fault)) = forfeit else {
            let (winner, reason) = self.ending().unwrap_or_default();
            return GameRecord { result: GameResult::won_by(winner), reason: reason.into(), ..self.record };
        };
        let reason = match fault.kind {
            FaultKind::Failed(Failure::Timeout(_)) => "time",
            FaultKind::Failed(Failure::Memory(_)) => "memory",
            FaultKind::IllegalMove => "illegal-move",
            _ => "crash",
        };
        let forfeit = Some(Forfeit { engine: self.record.player(side).clone(), cause: fault.cause.clone(), log: None });
        GameRecord { result: GameResult::won_by(Some(!side)), reason: reason.into(), forfeit, ..self.record }
    }
}
