//! Runs a tournament: resumes its folder, and plays its games side by side.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Context, ensure};

use super::journal_writer::JournalWriter;
use super::plan::Plan;
use super::{Request, order};
use crate::game::Game;
use crate::host::client::Fault;
use crate::host::output_folder::{OutputFolder, Work};
use crate::host::referee::{Played, Pool};
use crate::host::report::{self, Scoreboard, Summary, headline};
use crate::host::stats::{LEAST_REPEATS, SprtState};
use crate::host::{console, interrupt, jobs};
use crate::lock;
use crate::run::openings::Openings;
use crate::run::{Absence, Findings, GameRecord, Run, ScheduledGame, Settings, Termination};
use crate::text::{self, count, one_line, quote};

/// What the threads that play games share, behind one lock.
struct Results {
    /// Its list of those who sit out grows during the run.
    settings: Settings,
    scoreboard: Scoreboard,
    journal: Option<JournalWriter>,
    shown: console::Headline,
}

struct League<'a> {
    request: &'a Request,
    out: Option<&'a OutputFolder>,
    /// After this many repeated pairs in a row, an SPRT assumes that only repeats are left.
    most_repeats: u64,
    pool: Pool,
    results: Mutex<Results>,
}

/// Fails if the folder's SPRT has a verdict. The engines may have changed since, so it must not be shown as new.
fn refuse_if_decided(out: &OutputFolder) -> anyhow::Result<()> {
    let settings = out.settings()?;
    if settings.sprt.is_some() && settings.shard.is_none() {
        let verdict = read_back(&settings, &[], Some(out))?.0.sprt_state.and_then(|test| test.verdict);
        let path = console::typed(&out.path().to_string_lossy());
        ensure!(
            verdict.is_none(),
            "the SPRT in {path} has ended, and nothing was played. To see its verdict, run: tictac report {path}\n\
             To test the engines as they are now, give another --out"
        );
    }
    Ok(())
}

/// Reads the stored games that still count into a new scoreboard.
fn read_back(
    settings: &Settings,
    replaced: &[String],
    out: Option<&OutputFolder>,
) -> anyhow::Result<(Scoreboard, Findings)> {
    let mut scoreboard = Scoreboard::new(settings, vec![settings.shard]);
    let Some(out) = out else { return Ok((scoreboard, Findings::default())) };
    let findings = Run::of_run(out, settings).games(|scheduled, game| {
        if !replaced.contains(&game.x) && !replaced.contains(&game.o) {
            scoreboard.add(scheduled, &game);
        }
        Ok(())
    })?;
    Ok((scoreboard, findings))
}

/// Starts each engine once, so that every engine that cannot play is reported before the first game.
fn try_engines(settings: &mut Settings, pool: &Pool, request: &Request) -> anyhow::Result<()> {
    let faults = Mutex::new(BTreeMap::new());
    let check = |job: &mut Option<usize>, engine| {
        let fault = pool.check(engine, settings.terms.setup(), *job).err();
        lock(&faults).extend(fault.map(|fault| (engine, fault)));
        Ok(())
    };
    if request.is_class() {
        console::notice(format!("Starting each bot once, which may take {} s if one hangs", settings.timeout));
    }
    jobs::run(pool.seating.concurrency, Vec::from_iter(pool.engines()).into_iter(), |job| pool.bind(job), check)?;
    ensure!(!interrupt::requested(), "interrupted");

    let (faults, line) = (lock(&faults), |it: &Absence| one_line(&format!("engine {} {}", quote(&it.name), it.why)));
    let in_full = settings.sat_out.iter().map(line).chain(faults.values().map(Fault::to_string)).collect::<Vec<_>>();
    ensure!(request.keep_going || in_full.is_empty(), in_full.join("\n"));
    faults.iter().for_each(|(&engine, fault)| settings.sit_out(engine, fault.as_unfit()));
    if !settings.sat_out.is_empty() {
        console::notice(format!(
            "Of the {}, {} cannot play. Each loses its games unless it is mended, and the command is given again:\n  {}",
            count(settings.counted_engines().count() as u64, "engine"),
            settings.sat_out.len(),
            text::join(settings.sat_out.iter().map(line), "\n  ")
        ));
    }
    Ok(())
}

/// Fails unless some pairing has two engines that can play.
fn check_playable(settings: &Settings, scoreboard: &Scoreboard) -> anyhow::Result<()> {
    let is_fit = |engine: &usize| settings.absence(&scoreboard.names[*engine]).is_none();
    let has_pairing = scoreboard.pairings.iter().any(|pairing| pairing.iter().all(is_fit));
    ensure!(has_pairing, "fewer than two engines that are to meet are fit to play");
    Ok(())
}

/// How many games will have been played in the end, if that is known.
fn length(settings: &Settings, scoreboard: &Scoreboard) -> Option<u64> {
    let walkovers: u64 = scoreboard.walkovers(settings).map(|walkovers| walkovers.games).sum();
    Some(scoreboard.planned_games(settings.shard, settings.pairs?) - walkovers)
}

pub(crate) fn run(request: &Request) -> anyhow::Result<Summary> {
    let mut out = request.play.open_outputs(Work::Match)?;
    out.iter().filter(|out| out.is_begun).try_for_each(refuse_if_decided)?;
    let Plan { mut settings, pool, book, replaced } = Plan::new(request, out.as_ref())?;
    let (scoreboard, Findings { warnings, end, .. }) = read_back(&settings, &replaced, out.as_ref())?;
    warnings.iter().for_each(console::warn);
    try_engines(&mut settings, &pool, request)?;
    check_playable(&settings, &scoreboard)?;

    out.as_mut().map(OutputFolder::claim).transpose()?;
    let out = out.as_ref();
    let open_journal = |out: &OutputFolder| {
        let end = if replaced.is_empty() { end } else { out.set_aside(&replaced)? };
        out.store(settings.to_json()?)?;
        JournalWriter::open(out.journal(), end)
    };
    let journal = out.map(open_journal).transpose()?;
    let planned = length(&settings, &scoreboard);
    let length = planned.map_or("until the SPRT ends".into(), |games| count(games, "game"));
    console::notice(format!("Playing {}, {length}, with seed {}", settings.terms.game, settings.terms.seed));
    request.play.announce(scoreboard.games, "game", pool.seating);

    // An SPRT goes through the whole book once more before it gives up.
    let most_repeats = (book.len() as u64).max(LEAST_REPEATS);
    let shown = console::Headline::new(planned, scoreboard.games, "game");
    let openings = Openings::new(&settings.terms, book, order::ROUNDS_A_VISIT as usize);
    let results = Mutex::new(Results { settings: settings.clone(), scoreboard, journal, shown });
    let league = League { request, out, most_repeats, pool, results };
    let played = league.play_all(&settings, openings);
    lock(&league.results).shown.clear();
    drop(league.pool);
    let Results { settings, scoreboard, journal, .. } = &mut *lock(&league.results);
    let synced = journal.as_mut().map_or(Ok(()), JournalWriter::sync);
    let goes_on = if out.is_some() { ", and its folder can be resumed" } else { "" };
    let playable = check_playable(settings, scoreboard).with_context(|| text::join(&settings.sat_out, "; "));
    played.and(synced).and(playable).with_context(|| format!("the run stopped early{goes_on}"))?;

    if scoreboard.sprt_state.as_ref().is_some_and(|test| test.repeats_in_a_row >= most_repeats) {
        console::notice("The test has ended with no verdict, as only repeats are left");
    }
    let summary = Summary::new(settings, scoreboard, None);
    if let Some(out) = out {
        report::write_html(&out.page(), settings, scoreboard, &summary)?;
        report::write_pgn(&out.pgn(), &Run::of_run(out, settings))?;
        console::notice(format!("The report is {}", out.page().display()));
    }
    Ok(summary)
}

impl Results {
    fn is_due(&self, game: ScheduledGame) -> bool {
        let is_fit = |engine: &usize| self.settings.absence(&self.settings.engines[*engine].name).is_none();
        game.players.iter().all(is_fit) && !self.scoreboard.has(game)
    }
}

impl League<'_> {
    fn play_all(&self, settings: &Settings, mut openings: Openings) -> anyhow::Result<()> {
        let (schedule, pairings) = {
            let scoreboard = &lock(&self.results).scoreboard;
            (scoreboard.schedule.clone(), scoreboard.scheduled.clone())
        };
        // A pair's games have the same deal. In a class they are played in turn, so a bot cannot pass it between them.
        let games_a_task = if self.request.is_class() { 2 } else { 1 };
        let mut tasks = order::pairs(&schedule, pairings, settings.pairs.unwrap_or(u64::MAX))
            .filter(|[game, _]| schedule.is_in(settings.shard, game.pairing, game.round))
            .flat_map(|pair| Vec::from_iter(pair.chunks(games_a_task).map(<[_]>::to_vec)));
        let next = || {
            let games = self.next_task(&mut tasks)?;
            let seed = settings.pairing_seed(games[0].players);
            Some((openings.of_pairing(games[0].round, seed, interrupt::requested), games))
        };
        let play = |job: &mut Option<usize>, (start, games): (anyhow::Result<Game>, Vec<ScheduledGame>)| {
            let start = start?;
            let mut due = games.into_iter().filter(|&game| lock(&self.results).is_due(game) && !interrupt::requested());
            due.try_for_each(|game| self.play(game, &start, *job))
        };
        jobs::run(self.pool.seating.concurrency, std::iter::from_fn(next), |job| self.pool.bind(job), play)
    }

    fn next_task(&self, tasks: &mut impl Iterator<Item = Vec<ScheduledGame>>) -> Option<Vec<ScheduledGame>> {
        let results @ Results { settings, scoreboard, .. } = &*lock(&self.results);
        let is_settled = |test: &SprtState| test.has_ended(settings.pairs.is_some(), self.most_repeats);
        // If no one can play, the search below would go through every remaining round, and an SPRT has no last one.
        if check_playable(settings, scoreboard).is_err() || scoreboard.sprt_state.as_ref().is_some_and(is_settled) {
            return None;
        }
        tasks.find(|games| games.iter().any(|&game| results.is_due(game)))
    }

    fn play(&self, scheduled: ScheduledGame, start: &Game, job: Option<usize>) -> anyhow::Result<()> {
        match self.pool.play(scheduled.id, scheduled.players, start, job, &[]) {
            Played::Game(record, fault) => self.record(scheduled, *record, fault),
            Played::Unfit(engine, fault) if self.request.keep_going => {
                let Results { settings, scoreboard, shown, .. } = &mut *lock(&self.results);
                settings.sit_out(engine, fault.as_unfit());
                shown.planned = length(settings, scoreboard);
                // It is stored at once, for those who watch the run, and in case it is killed.
                self.out.map_or(Ok(()), |out| out.store(settings.to_json()?))
            }
            Played::Unfit(_, fault) => Err(fault.into()),
            Played::Interrupted => Ok(()),
        }
    }

    fn record(&self, scheduled: ScheduledGame, mut record: GameRecord, fault: Option<Fault>) -> anyhow::Result<()> {
        if let (Termination::Forfeit(forfeit), Some(fault), Some(out)) = (&mut record.termination, fault, self.out) {
            let text = format!("{}{}\n", forfeit.heading(record.id), fault.diagnostics);
            forfeit.log = Some(out.keep_forfeit(record.id, &text)?);
        }
        let Results { settings, scoreboard, journal, shown } = &mut *lock(&self.results);
        record.seed = Some(settings.terms.seed);
        journal.as_mut().map(|journal| journal.append(format!("{record}\n").as_bytes())).transpose()?;
        scoreboard.add(scheduled, &record);
        shown.update(scoreboard.games, || headline(settings, scoreboard));
        Ok(())
    }
}
