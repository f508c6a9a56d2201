//! The stored games that count, from one run's folder or from those of its shards.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::num::NonZeroU32;

use anyhow::{Context, ensure};

use super::merge::{Run, with_kind};
use super::openings::Openings;
use super::stored::journal::ValidPart;
use super::{GameRecord, Schedule, ScheduledGame, Settings, Termination, Warning};
use crate::text::count;

/// Checking a start means making all those before it. A round beyond both this and the run's end counts as foreign.
const ROUNDS_ALWAYS_CHECKED: u64 = 1_000_000;

/// What was found while reading the games.
#[derive(Default)]
pub(crate) struct Findings {
    pub warnings: Vec<Warning>,
    /// Where the whole games end in the last folder's journal.
    pub end: ValidPart,
    /// The games whose moves are not legal or do not end them, by id. They have no result, and were not visited.
    pub unsound: BTreeMap<u64, GameRecord>,
}

/// A hash of each game read so far. Neighbouring ids share an entry, which keeps a million games in 10 MB.
#[derive(Default)]
struct Seen(HashMap<u64, [Option<NonZeroU32>; 16]>);

impl Seen {
    fn has(&self, id: u64) -> bool {
        self.0.get(&(id / 16)).is_some_and(|hashes| hashes[id as usize % 16].is_some())
    }

    /// Notes the first game with this id. For a later one, says whether it is the same game.
    fn repeats(&mut self, id: u64, game: &GameRecord) -> Option<bool> {
        let content = (game.moves_hash(), game.winner());
        let hash = NonZeroU32::MIN | BuildHasherDefault::<DefaultHasher>::new().hash_one(content) as u32;
        let first = &mut self.0.entry(id / 16).or_default()[id as usize % 16];
        let is_same = first.map(|first| first == hash);
        first.get_or_insert(hash);
        is_same
    }
}

/// Whether a game was played in a run with these settings. Format 1 stored no seed, so such a game's start is
/// compared instead. With a book the start proves nothing, and the game is accepted.
fn belongs(settings: &Settings, openings: &mut Openings, round: u64, game: &GameRecord) -> anyhow::Result<bool> {
    let terms = &settings.terms;
    if (game.game, game.move_limit) != (terms.game, terms.move_limit) {
        return Ok(false);
    } else if game.seed.is_some() || terms.book.is_some() {
        return Ok(game.seed.is_none_or(|seed| seed == terms.seed));
    } else if round >= settings.pairs.unwrap_or(0).max(ROUNDS_ALWAYS_CHECKED) {
        return Ok(false);
    }
    let mut start = openings.of_round(round, || false)?;
    let same_fen = start.first_fen() == game.fen;
    // Trek has few first positions, so the tiles that were drawn must agree too.
    let mut same_deal =
        || game.plies.iter().all(|ply| start.play_word(&ply.mv).is_ok()) && game.moves().eq(start.move_list());
    Ok(same_fen && (!terms.game.is_trek() || same_deal()))
}

impl Run {
    /// Visits each game that counts, once, in the order stored, and returns warnings.
    ///
    /// Second copies and the games of dropped engines do not count. Nor, with a warning, do games from another run, games
    /// whose moves are not legal or do not end them, or a last line that was cut short. Where the moves deny the stored
    /// result, the game has theirs. Any other damage is an error that names the line.
    pub fn read_games(&self, mut visit: impl FnMut(GameRecord)) -> io::Result<Vec<String>> {
        let visit = |_, game| {
            visit(game);
            Ok(())
        };
        self.games(visit).map(|findings| findings.warnings.iter().map(Warning::to_string).collect()).map_err(with_kind)
    }

    /// As `read_games`, with each game's place in the schedule. The games are numbered as `settings` has them.
    pub(crate) fn games(
        &self,
        mut visit: impl FnMut(ScheduledGame, GameRecord) -> anyhow::Result<()>,
    ) -> anyhow::Result<Findings> {
        let whole = &self.settings;
        let (schedule, mut openings) = (Schedule::new(whole), Openings::new(&whole.terms, Vec::new(), usize::MAX));
        let counted = whole.engines.iter().zip(0..).filter(|(engine, _)| !whole.dropped.contains(&engine.name));
        let places: HashMap<&String, usize> = counted.map(|(engine, place)| (&engine.name, place)).collect();
        let (mut seen, mut findings) =
            (Seen::default(), Findings { warnings: self.warnings.clone(), ..Findings::default() });
        let mut unsound = Vec::new();
        for (folder, part) in &self.parts {
            let (own_schedule, mut foreign, mut differing) = (Schedule::new(part), Vec::new(), Vec::new());
            let mut overruled = Vec::new();
            findings.end = folder.games(|mut game| {
                let own = own_schedule
                    .game_with_id(game.id)
                    .context("a game's id counts from 1, and stays within its run")?;
                if !belongs(part, &mut openings, own.round, &game)? {
                    foreign.push(game.id);
                    return Ok(());
                }
                let names = own.players.map(|engine| &part.engines[engine].name);
                ensure!(names == [&game.x, &game.o], "game {} is between other engines than match.json says", game.id);
                let forfeiter =
                    if let Termination::Forfeit(it) = &mut game.termination { Some(&mut it.engine) } else { None };
                for name in [&mut game.x, &mut game.o].into_iter().chain(forfeiter) {
                    self.aliases.get(name).into_iter().for_each(|alias| name.clone_from(alias));
                }
                let players = places.get(&game.x).zip(places.get(&game.o));
                let Some(scheduled) = players.and_then(|(&x, &o)| schedule.game_between([x, o], own.round)) else {
                    return Ok(());
                };
                let Some(is_overruled) = game.end().ok().and_then(|end| game.settle(&end)) else {
                    let (result, termination) = (None, Termination::Unfinished);
                    unsound.push(GameRecord { id: scheduled.id, result, termination, ..game });
                    return Ok(());
                };
                if let Some(is_same) = seen.repeats(scheduled.id, &game) {
                    differing.extend((!is_same).then_some(game.id));
                    return Ok(());
                }
                overruled.extend(is_overruled.then_some(game.id));
                visit(scheduled, GameRecord { id: scheduled.id, ..game })
            })?;

            let journal = folder.journal().display().to_string();
            let about = |ids: &[u64], what: &str, why: &str| {
                let games = count(ids.len() as u64, "game");
                Some(Warning::at(&journal, format!("{games} {what}, beginning with game {}: {why}", ids.first()?)))
            };
            let torn = "the last line is torn; its game is played again when the run goes on";
            let warnings = [
                findings.end.torn_line.map(|line| Warning::at(format!("{journal}:{line}"), torn)),
                about(&foreign, "left out", "they are from a run with another seed or other rules"),
                about(&differing, "left out", "they differ from games with the same ids that were read first"),
                about(&overruled, "scored anew", "the moves deny the stored result, and they decide"),
            ];
            findings.warnings.extend(warnings.into_iter().flatten());
        }
        // An unsound game is not reported if it has been played again since.
        findings.unsound.extend(unsound.into_iter().filter(|game| !seen.has(game.id)).map(|game| (game.id, game)));
        if let Some(first) = findings.unsound.keys().next() {
            let games = count(findings.unsound.len() as u64, "game");
            let why = "the moves are not legal or do not end the game, so resuming plays it again";
            findings.warnings.push(format!("no result counts for {games}, beginning with game {first}: {why}").into());
        }
        Ok(findings)
    }
}
