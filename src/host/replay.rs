//! A stored game, move by move: for a person, or as a regression script.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::game::{Game, Side};
use crate::host::client::with_legal_moves;
use crate::host::referee::{Clocks, duration};
use crate::host::source::{Pass, Source};
use crate::host::{console, names};
use crate::protocol::{Command, Go};
use crate::run::settings::USUAL_TIMEOUT_SECONDS;
use crate::run::{Confinement, EngineSpec, Folder, GameRecord, Ply, Run, Schedule};
use crate::text::{self, excerpt, one_line};

/// Each question repeats the game so far, so a very long game is asked about only at its end.
const LAST_PLIES_ASKED: usize = 200;
const FIRST_PLIES_PINNED: usize = 2000;
/// A pinned move may come this many seconds late, so that a busy machine fails no script.
const GRACE_SECONDS: u64 = 10;
const QUOTED_MOVE_CHARS: usize = 40;

pub(crate) struct Replay {
    pub record: GameRecord,
    players: [EngineSpec; 2],
    /// The time allowed for a move that no clock bounds.
    timeout: Duration,
    /// A PGN file lacks the players' options, and may lack their limits.
    is_from_pgn: bool,
    /// Whether the loser is known to print no `info string`. If so, the script can use `~`, which does not skip those.
    is_terse: bool,
}

fn begin_game(script: &mut String, player: &EngineSpec) -> std::fmt::Result {
    for (name, value) in player.options.values() {
        writeln!(script, "> {}", one_line(&Command::SetOption(name.clone(), value.clone()).to_string()))?;
    }
    writeln!(script, "> uginewgame\n> isready\n* readyok")
}

impl Replay {
    pub(crate) fn find(source: &Source, id: u64) -> anyhow::Result<Self> {
        let (mut found, run) = (None, source.run());
        let Pass { last, skipped } = source.games(
            |other| other == id,
            |game, pgn| {
                let (pgn, first_to_move) = (pgn(), game.start()?.turn());
                let player = |side| match run.and_then(|run| run.settings.engine(game.player(side))) {
                    Some(entrant) => entrant.engine.clone(),
                    None => EngineSpec { limits: game.limits_in(&pgn, side, first_to_move), ..EngineSpec::default() },
                };
                found = Some((game.clone(), Side::BOTH.map(player)));
                Ok(())
            },
        )?;
        ensure!(skipped == 0, "game {id} cannot be replayed");
        let (record, players) = found.with_context(|| {
            let Some(Run { settings, .. }) = run else {
                return format!("{} has no game {id}; it holds {}", source.path.display(), text::count(last, "game"));
            };
            let players = Schedule::new(settings).game_with_id(id).into_iter().flat_map(|scheduled| scheduled.players);
            let mut names = players.map(|engine| &settings.engines[engine].name);
            match names.find(|name| settings.dropped.contains(name)) {
                Some(name) => format!("game {id} does not count, as {} has been dropped", text::quote(name)),
                None => format!("{} has no game with id {id}", Folder::new(&source.path).journal().display()),
            }
        })?;
        let is_terse = Folder::new(&source.path).forfeit_log(id).is_some_and(|log| !log.contains("< info string"));
        let timeout = duration(run.map_or(USUAL_TIMEOUT_SECONDS, |run| run.settings.timeout));
        Ok(Self { record, players, timeout, is_from_pgn: run.is_none(), is_terse })
    }

    /// Whether the game stops before a tile is drawn, so that the tile in hand in `end` was never really dealt.
    fn awaits_draw(&self, end: &Game) -> bool {
        end.trek().is_some_and(|it| it.hand().is_some()) && self.record.plies.last().is_some_and(|it| it.draw.is_none())
    }

    pub(crate) fn as_text(&self) -> anyhow::Result<String> {
        let mut text = self.record.title();
        self.record.walk(|game, ply| {
            match ply.is_none() && self.awaits_draw(game) {
                true => text += "\nThe next tile has not been drawn.",
                false => write!(text, "\n{game}")?,
            }
            if let Some(ply) = ply {
                let said = Some(ply.annotation()).filter(|said| !said.is_empty());
                let said = said.map(|said| format!(" ({said})")).unwrap_or_default();
                let words = excerpt(&ply.to_string(), QUOTED_MOVE_CHARS);
                write!(text, "\n\nPly {}: {} plays {words}{said}", game.plies() + 1, game.turn().capital())?;
            }
            Ok(())
        })?;
        Ok(format!("{text}\n\n{}", self.record.ending()))
    }

    /// The script pins the moves of `player`. With none, it asks a loser that forfeited or knows no rules for legal
    /// moves, and otherwise pins the rules.
    pub(crate) fn as_script(&self, player: Option<&str>) -> anyhow::Result<String> {
        let record = &self.record;
        let loser = record.winner().map(|side| !side);
        if self.is_from_pgn && (player.is_some() || record.forfeit().is_some()) {
            console::warn("a PGN file does not hold an engine's options, or all its limits; add those to the script");
        }

        let mut script = format!("# {}\n# {}\n> ugi\n* ugiok\n", record.title(), record.ending());
        writeln!(script, "> setoption name Game value {}", record.game)?;
        if !record.game.is_trek() {
            writeln!(script, "> setoption name MoveLimit value {}", record.move_limit)?;
        }
        match (player, loser.filter(|loser| record.forfeit().is_some() || self.players[loser.index()].lists_moves)) {
            (Some(name), _) => self.pin_moves(&mut script, name)?,
            (None, Some(loser)) => self.ask_for_moves(&mut script, loser)?,
            (None, None) => self.pin_the_rules(&mut script)?,
        }
        Ok(script.trim_end().to_owned())
    }

    /// Visits each position that an engine was asked about: with the `go` and the time that the referee gave it, and
    /// the move that it played, if it played one.
    fn each_turn(
        &self,
        mut visit: impl FnMut(&Game, Go, Duration, Option<&String>) -> std::fmt::Result,
    ) -> anyhow::Result<()> {
        let mut clocks = Clocks::new(self.players.each_ref().map(|player| player.limits));
        let turn = |game: &Game, ply: Option<&Ply>| {
            if ply.is_some_and(|ply| ply.is_book) {
                return Ok(());
            }
            let (go, allowed) = clocks.request(game.turn(), self.timeout);
            clocks.spend(game.turn(), duration(ply.and_then(|ply| ply.time).unwrap_or(0.0) / 1000.0));
            let lists_moves = self.players[game.turn().index()].lists_moves || self.is_from_pgn;
            let go = if lists_moves { with_legal_moves(go, game) } else { go };
            Ok(visit(game, go, allowed, ply.map(|ply| &ply.mv))?)
        };
        self.record.walk(turn).map(drop)
    }

    /// Asks for every move in turn, since what an engine has searched may decide its later moves.
    fn pin_moves(&self, script: &mut String, name: &str) -> anyhow::Result<()> {
        let (id, [x, o]) = (self.record.id, Side::BOTH.map(|side| text::quote(self.record.player(side))));
        let side = Side::BOTH.into_iter().find(|&side| names::are_same(self.record.player(side), name));
        let name = text::quote(name);
        let side = side.with_context(|| format!("{name} did not play game {id}; its players are {x} and {o}"))?;
        begin_game(script, &self.players[side.index()])?;
        let mut longest_wait = 0;
        self.each_turn(|game, go, allowed, word| {
            let is_pinned = game.turn() == side && game.plies() < FIRST_PLIES_PINNED;
            let Some(mv) = word.and_then(|word| game.parse_move(word).ok()).filter(|_| is_pinned) else {
                return Ok(());
            };
            if allowed.as_secs() + GRACE_SECONDS > longest_wait {
                longest_wait = allowed.as_secs() + GRACE_SECONDS;
                writeln!(script, "@timeout {longest_wait}")?;
            }
            writeln!(script, "\n# Ply {}\n> position {}\n> {go}", game.plies() + 1, game.history())?;
            writeln!(script, "* (?i)bestmove +{mv}( .*)?")
        })?;
        ensure!(longest_wait > 0, "{name} made no move in game {id}; without --player, a script tests a forfeit");
        if self.players[side.index()].limits.is_timed() {
            console::warn(format!("{name} played on a clock; if time decides its moves, play with depth= or nodes="));
        }
        Ok(writeln!(script, "\n> isready\n* readyok\n> quit")?)
    }

    /// Asks as the referee did: at the forfeit, or else at each of the loser's turns.
    fn ask_for_moves(&self, script: &mut String, loser: Side) -> anyhow::Result<()> {
        let Confinement { sandbox, memory, .. } = self.players[loser.index()].confinement;
        if sandbox || memory.is_some() {
            let sandbox = if sandbox { " --sandbox" } else { "" };
            let memory = memory.map(|most| format!(" --memory {most}")).unwrap_or_default();
            writeln!(script, "# For the conditions of the match, give tictac test{sandbox}{memory}")?;
        }
        begin_game(script, &self.players[loser.index()])?;
        let (plies, has_forfeited) = (self.record.plies.len(), self.record.forfeit().is_some());
        // What a bot has kept from its earlier moves may be what made it fail.
        let asks_earlier = !has_forfeited || self.players[loser.index()].lists_moves;
        self.each_turn(|game, go, allowed, word| {
            let is_asked = asks_earlier && game.turn() == loser && game.plies() + LAST_PLIES_ASKED >= plies;
            match word {
                None if has_forfeited => {}
                Some(word) if is_asked => writeln!(script, "\n# It played {}.", excerpt(word, QUOTED_MOVE_CHARS))?,
                _ => return Ok(()),
            }
            writeln!(script, "@timeout {}\n> position {}", allowed.as_secs_f64().max(0.001), game.history())?;
            // A `~` fails at once on a wrong move, where a `*` must wait for its time-out.
            let mark = if self.is_terse { '~' } else { '*' };
            writeln!(script, "> {go}\n{mark} bestmove ({})( .*)?", text::join(game.legal_moves(), "|"))
        })?;
        Ok(writeln!(script, "@timeout 10")?)
    }

    fn pin_the_rules(&self, script: &mut String) -> anyhow::Result<()> {
        script.push_str(
            "# This pins the rules, so the engine needs the commands play and query fen.\n\
             # To pin one player's moves instead, give replay --player NAME.\n",
        );
        let game = self.record.walk(|game, ply| {
            match game.plies() {
                _ if ply.is_none() && self.awaits_draw(game) => {}
                0 => writeln!(script, "> position fen {}", game.fen())?,
                _ => writeln!(script, "> query fen\n< response {}", game.fen())?,
            }
            Ok(ply.map_or(Ok(()), |ply| writeln!(script, "> play {}", one_line(&ply.to_string())))?)
        })?;
        Ok(writeln!(script, "> query result\n< response {}", game.result())?)
    }
}
