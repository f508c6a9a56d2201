//! One game between two players: deals, keeps the clocks and checks every move.

use std::fmt::Write;
use std::time::SystemTime;

use super::Clocks;
use crate::game::{Game, Side};
use crate::host::client::{Failure, Fault, FaultKind, Player};
use crate::run::{Forfeit, ForfeitReason, GameRecord, GameResult, Ply, Termination};

pub(super) struct Referee {
    game: Game,
    clocks: Clocks,
    /// The argument of `position`, to which each move is added.
    history: String,
    pub record: GameRecord,
}

impl Referee {
    pub(super) fn new(id: u64, names: [String; 2], players: &[Player; 2], game: Game) -> Self {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let date = now.split('T').next().map(str::to_owned);
        let record = GameRecord { date, ..GameRecord::new(id, names, &game) };
        let clocks = Clocks::new(players.each_ref().map(|player| player.config.engine.limits));
        Self { clocks, history: game.history(), game, record }
    }

    /// Plays until the game ends or `is_void` holds. Returns the fault of a side that forfeits.
    pub(super) fn play(&mut self, players: &mut [Player; 2], is_void: impl Fn() -> bool) -> Option<(Side, Fault)> {
        let played = self.play_on(players, is_void);
        // However the game ended, it does not count if an engine's data files changed meanwhile.
        let verify = |side: Side| players[side.index()].config.verify_files(true).map_err(|fault| (side, fault));
        let (side, fault) = Side::BOTH.into_iter().try_for_each(verify).and(played).err()?;
        let reason = match fault.kind {
            FaultKind::Failed(Failure::Timeout(_)) => ForfeitReason::Time,
            FaultKind::Failed(Failure::Memory(_)) => ForfeitReason::Memory,
            FaultKind::IllegalMove => ForfeitReason::IllegalMove,
            _ => ForfeitReason::Crash,
        };
        let forfeit =
            Forfeit { reason, engine: self.record.player(side).clone(), cause: fault.cause.clone(), log: None };
        self.end(Some(!side), Termination::Forfeit(forfeit));
        Some((side, fault))
    }

    fn end(&mut self, winner: Option<Side>, termination: Termination) {
        (self.record.result, self.record.termination) = (Some(GameResult::won_by(winner)), termination);
    }

    fn play_on(&mut self, players: &mut [Player; 2], is_void: impl Fn() -> bool) -> Result<(), (Side, Fault)> {
        // In a sandbox, only the one who is being asked gets any processor time.
        for side in Side::BOTH {
            players[(!side).index()].process.pause();
            players[side.index()].new_game(self.game.rules()).map_err(|fault| (side, fault))?;
        }
        while self.record.result.is_none() && !is_void() {
            let side = self.game.turn();
            players[(!side).index()].process.pause();
            self.take_turn(&mut players[side.index()]).map_err(|fault| (side, fault))?;
            // An engine may also take memory on its opponent's time.
            players[(!side).index()].check_memory().map_err(|fault| (!side, fault))?;
        }
        Ok(())
    }

    fn take_turn(&mut self, player: &mut Player) -> Result<(), Fault> {
        let mover = self.game.turn();
        let (go, allowed) = self.clocks.request(mover, player.config.timeout);
        let has_spent = player.config.engine.limits.tc.is_some_and(|clock| allowed.as_secs_f64() < clock.base);
        let choice = player.choose(&self.game, &self.history, go, allowed).map_err(|mut fault| {
            if fault.is_timeout() && has_spent {
                fault.cause += "; its earlier moves had used up part of its clock";
            }
            fault
        })?;
        let Some(mv) = choice.mv.filter(|&mv| self.game.play(mv).is_ok()) else {
            self.end(Some(!mover), Termination::Resignation);
            return Ok(());
        };
        self.clocks.spend(mover, choice.taken);

        let ply = Ply {
            mv: mv.to_string(),
            draw: self.game.trek().and_then(|position| position.hand()).map(|hand| hand.as_draw()),
            is_book: false,
            time: Some(choice.taken.as_micros() as f64 / 1000.0),
            depth: choice.info.depth,
            score: choice.info.score,
        };
        let _ = write!(self.history, "{} {ply}", if self.record.plies.is_empty() { " moves" } else { "" });
        self.record.plies.push(ply);
        if let Some(outcome) = self.game.outcome() {
            self.end(outcome.winner(), Termination::Rules(outcome.reason()));
        }
        Ok(())
    }
}
