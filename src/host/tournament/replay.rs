//! A stored game, move by move: for a person, or as a regression script.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::archive::Archive;
use super::clocks::{Clocks, duration};
use super::entrant::Entrant;
use super::folder::Folder;
use super::record::{GameRecord, GameResult};
use super::schedule::Schedule;
use super::settings::Settings;
use crate::game::Side;
use crate::game::text::{self, excerpt};
use crate::host::console;
use crate::protocol::Command;

/// Each question repeats the game so far, so a very long game is asked about only at its end.
const LAST_PLIES_ASKED: usize = 200;
const FIRST_PLIES_PINNED: usize = 2000;
/// A pinned move may come this many seconds late, so that a busy machine fails no script.
const GRACE_SECONDS: u64 = 10;
const QUOTED_MOVE_CHARS: usize = 40;

pub(crate) struct Replay {
    pub record: GameRecord,
    settings: Settings,
    /// Whether the loser is known to print no `info string`, which only a `*` line would skip.
    is_terse: bool,
}

fn begin_game(script: &mut String, player: &Entrant) -> std::fmt::Result {
    for (name, value) in player.options.values() {
        writeln!(script, "> {}", excerpt(&Command::SetOption(name.clone(), value.clone()).to_string(), usize::MAX))?;
    }
    writeln!(script, "> uginewgame\n> isready\n* readyok")
}

impl Replay {
    pub(crate) fn find(folder: &Folder, id: u64) -> anyhow::Result<Self> {
        let (archive, mut found) = (Archive::open(std::slice::from_ref(folder))?, None);
        let findings = archive.games(|_, game| {
            found = found.take().or((game.id == id).then_some(game));
            Ok(())
        })?;
        findings.warnings.iter().for_each(console::warn);
        let settings = archive.settings;
        let record: GameRecord = found.with_context(|| {
            let players = Schedule::new(&settings).fixture_of(id).into_iter().flat_map(|fixture| fixture.players);
            let mut names = players.map(|entrant| &settings.engines[entrant].name);
            match names.find(|name| settings.dropped.contains(name)) {
                Some(name) => format!("game {id} does not count, as {} has been dropped", text::quote(name)),
                None => format!("{} has no game with id {id}", folder.journal().display()),
            }
        })?;
        let is_terse = folder.forfeit_log(id).is_some_and(|log| !log.contains("< info string"));
        Ok(Self { record, settings, is_terse })
    }

    pub(crate) fn as_text(&self) -> anyhow::Result<String> {
        let mut text = self.record.title();
        self.record.walk(|game, words| {
            if let (Some(words), Some(ply)) = (words, game.plies().checked_sub(1)) {
                write!(
                    text,
                    "\n\nPly {}: {} plays {words} ({})",
                    ply + 1,
                    (!game.turn()).capital(),
                    self.record.annotation(ply)
                )?;
            }
            write!(text, "\n{game}")
        })?;
        Ok(format!("{text}\n\n{}", self.record.ending()))
    }

    /// The script pins the moves of `player`. With none, it asks a loser that forfeited or knows no rules for legal
    /// moves, and otherwise pins the rules.
    pub(crate) fn as_script(&self, player: Option<&str>) -> anyhow::Result<String> {
        let record = &self.record;
        let entrant = |name: &String| self.settings.engines.iter().find(|engine| engine.name == *name);
        let (x, o) = entrant(&record.x).zip(entrant(&record.o)).context("match.json lacks the game's engines")?;
        let loser = match record.result {
            GameResult::P1Win => Some(Side::O),
            GameResult::P2Win => Some(Side::X),
            GameResult::Draw => None,
        };

        let mut script = format!("# {}\n# {}\n> ugi\n* ugiok\n", record.title(), record.ending());
        writeln!(script, "> setoption name Game value {}", record.game)?;
        if !record.game.is_trek() {
            writeln!(script, "> setoption name MoveLimit value {}", record.move_limit)?;
        }
        match (player, loser.filter(|loser| record.forfeit.is_some() || [x, o][loser.index()].lists_moves())) {
            (Some(name), _) => self.pin_moves(&mut script, [x, o], name)?,
            (None, Some(loser)) => self.ask_for_moves(&mut script, [x, o], loser)?,
            (None, None) => self.pin_the_rules(&mut script)?,
        }
        Ok(script.trim_end().to_owned())
    }

    fn time_of(&self, ply: usize) -> Option<Duration> {
        self.record.times.get(ply).copied().flatten().map(|ms| duration(ms / 1000.0))
    }

    /// Asks for every move in turn, since what an engine has searched may decide its later moves.
    fn pin_moves(&self, script: &mut String, players: [&Entrant; 2], name: &str) -> anyhow::Result<()> {
        let (id, [x, o]) = (self.record.id, players.map(|player| text::quote(&player.name)));
        let side = Side::BOTH.into_iter().find(|side| players[side.index()].name == name);
        let name = text::quote(name);
        let side = side.with_context(|| format!("{name} did not play game {id}; its players are {x} and {o}"))?;
        begin_game(script, players[side.index()])?;
        let played: Vec<&String> = self.record.plies().map(|words| &words[0]).take(FIRST_PLIES_PINNED).collect();
        let (mut clocks, mut longest_wait) = (Clocks::new(players), 0);
        self.record.walk(|game, _| {
            let ply = game.plies();
            let Some((word, taken)) = played.get(ply).zip(self.time_of(ply)) else { return Ok(()) };
            if let Some(mv) = game.parse_move(word).ok().filter(|_| game.turn() == side) {
                let (go, allowed) = clocks.request(game, duration(self.settings.timeout));
                if allowed.as_secs() + GRACE_SECONDS > longest_wait {
                    longest_wait = allowed.as_secs() + GRACE_SECONDS;
                    writeln!(script, "@timeout {longest_wait}")?;
                }
                writeln!(script, "\n# Ply {}\n> position {}\n> {go}", ply + 1, game.history())?;
                writeln!(script, "* (?i)bestmove +{mv}( .*)?")?;
            }
            clocks.spend(game.turn(), taken);
            Ok(())
        })?;
        ensure!(longest_wait > 0, "{name} made no move in game {id}; without --player, a script tests a forfeit");
        if players[side.index()].is_timed() {
            console::warn(format!("{name} played on a clock; if time decides its moves, play with depth= or nodes="));
        }
        Ok(writeln!(script, "\n> isready\n* readyok\n> quit")?)
    }

    /// Asks as the referee did: at the forfeit, or else at each of the loser's turns.
    fn ask_for_moves(&self, script: &mut String, players: [&Entrant; 2], loser: Side) -> anyhow::Result<()> {
        begin_game(script, players[loser.index()])?;
        let (record, mut clocks) = (&self.record, Clocks::new(players));
        let played: Vec<&String> = record.plies().map(|words| &words[0]).collect();
        let walked = record.walk(|game, _| {
            let ply = game.plies();
            let is_own_and_late = self.time_of(ply).is_some() && ply + LAST_PLIES_ASKED >= played.len();
            let is_asked = if record.forfeit.is_some() { ply == played.len() } else { is_own_and_late };
            if is_asked && (game.turn() == loser || record.forfeit.is_some()) {
                let (go, allowed) = clocks.request(game, duration(self.settings.timeout));
                if let Some(mv) = played.get(ply) {
                    writeln!(script, "\n# It played {}.", excerpt(mv, QUOTED_MOVE_CHARS))?;
                }
                writeln!(script, "@timeout {}\n> position {}", allowed.as_secs_f64().max(0.001), game.history())?;
                // A `~` fails at once on a wrong move, where a `*` must wait for its time-out.
                let mark = if self.is_terse { '~' } else { '*' };
                writeln!(script, "> {go}\n{mark} bestmove ({})( .*)?", text::join(game.legal_moves(), "|"))?;
            }
            self.time_of(ply).into_iter().for_each(|taken| clocks.spend(game.turn(), taken));
            Ok(())
        });
        script.push_str("@timeout 10\n");
        walked.map(drop)
    }

    fn pin_the_rules(&self, script: &mut String) -> anyhow::Result<()> {
        script.push_str(
            "# This pins the rules, so the engine needs the commands play and query fen.\n\
             # To pin one player's moves instead, give replay --player NAME.\n",
        );
        let game = self.record.walk(|game, words| match words {
            None => writeln!(script, "> position fen {}", game.fen()),
            Some(words) => writeln!(script, "> play {words}\n> query fen\n< response {}", game.fen()),
        })?;
        Ok(writeln!(script, "> query result\n< response {}", game.result())?)
    }
}
