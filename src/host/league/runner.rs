//! Runs a tournament: settles its settings, resumes its folder, and plays its games side by side.

use std::sync::Mutex;
use std::thread;

use anyhow::{Context, ensure};

use super::absences::Absences;
use super::affinity::Cores;
use super::journal_writer::JournalWriter;
use super::plan::Plan;
use super::pool::{Played, Pool};
use super::{Request, order};
use crate::game::Game;
use crate::host::client::Fault;
use crate::host::report::{self, Scoreboard, Summary, headline};
use crate::host::stats::SprtState;
use crate::host::{console, interrupt, jobs};
use crate::lock;
use crate::run::openings::Openings;
use crate::run::{Folder, GameRecord, Run, ScheduledGame, Settings};
use crate::text::count;

/// What the threads that play games share, behind one lock.
struct Results {
    scoreboard: Scoreboard,
    journal: Option<JournalWriter>,
    absences: Absences,
    shown: console::Headline,
}

struct League<'a> {
    settings: &'a Settings,
    folder: Option<&'a Folder>,
    keep_going: bool,
    pool: Pool<'a>,
    results: Mutex<Results>,
}

pub(crate) fn run(request: Request) -> anyhow::Result<Summary> {
    let (folder, keep_going, binds) = (request.out.as_deref().map(Folder::new), request.keep_going, request.affinity);
    // A new folder is made only once the request has proved sound.
    let early_lock = folder.as_ref().filter(|folder| folder.path().is_dir()).map(Folder::lock).transpose()?;
    let stored = folder.as_ref().filter(|folder| folder.has_run()).map(Folder::settings).transpose()?;
    let Plan { settings, players, book, replaced, mut absences } =
        Plan::new(&request, folder.as_ref().zip(stored.as_ref()))?;
    let _lock = folder.as_ref().map(|folder| early_lock.map_or_else(|| folder.lock(), Ok)).transpose()?;
    ensure!(stored.is_some() == folder.as_ref().is_some_and(Folder::has_run), "another run has just used this --out");

    // Only the whole of a sharded run can be tested, which `report` does.
    let sprt_state = settings.sprt.filter(|_| settings.shard.is_none()).map(SprtState::new);
    let mut scoreboard = Scoreboard::new(&settings, sprt_state, vec![settings.shard]);
    let stored_run = folder.as_ref().map(|folder| Run::of_run(folder, &settings));
    let mut count_kept = |scheduled, game: GameRecord| {
        if !replaced.contains(&game.x) && !replaced.contains(&game.o) {
            scoreboard.add(scheduled, &game);
        }
        Ok(())
    };
    let findings =
        stored_run.as_ref().map(|stored_run| stored_run.games(&mut count_kept)).transpose()?.unwrap_or_default();
    findings.warnings.iter().for_each(console::warn);

    let pool = Pool::new(&settings, players);
    // Each engine is started once, so that one that cannot play is found before any game.
    for (number, engine) in settings.engines.iter().enumerate() {
        if !absences.holds(number) && !settings.dropped.contains(&engine.name) {
            // This process is bound to no cores, so with `--affinity` no game could use it.
            let Err(fault) = pool.check(number, !binds) else { continue };
            ensure!(keep_going && !interrupt::requested(), fault);
            absences.add(number, format!("it cannot start: it {}", fault.cause));
            console::warn(fault);
        }
    }
    let open_journal = |folder: &Folder| {
        let end = if replaced.is_empty() { findings.end } else { folder.set_aside(&replaced)? };
        folder.store(&absences.noted_in(&settings)).and_then(|()| JournalWriter::open(folder.journal(), end))
    };
    let journal = folder.as_ref().map(open_journal).transpose()?;
    let planned = settings.pairs.map(|rounds| scoreboard.planned_games(settings.shard, rounds));
    announce(&settings, planned, scoreboard.games, folder.as_ref());

    let shown = console::Headline::new(planned, scoreboard.games);
    let schedule = scoreboard.schedule.clone();
    let mut games = order::games(&schedule, scoreboard.scheduled.clone(), settings.pairs.unwrap_or(u64::MAX))
        .filter(|game| schedule.is_in(settings.shard, game.pairing, game.round));
    let mut openings = Openings::new(&settings, book, order::ROUNDS_A_VISIT as usize);
    let results = Mutex::new(Results { scoreboard, journal, absences, shown });
    let league = League { settings: &settings, folder: folder.as_ref(), keep_going, pool, results };
    let cores = binds.then(|| Cores::claim(&settings)).transpose()?;
    let next = || league.next_game(&mut games).map(|game| (game, openings.of_round(game.round, interrupt::requested)));
    let played = jobs::run(
        settings.concurrency,
        std::iter::from_fn(next),
        |job| cores.as_ref().map(|cores| cores.bind(job).map(|()| job)).transpose(),
        |job, (scheduled, start)| league.play(scheduled, &start?, *job),
    );
    lock(&league.results).shown.clear();
    drop(league.pool);
    let Results { scoreboard, journal, absences, .. } = &mut *lock(&league.results);
    let synced = journal.as_mut().map_or(Ok(()), JournalWriter::sync);
    let goes_on = if folder.is_some() { ", and its folder can be resumed" } else { "" };
    played.and(synced).with_context(|| format!("the run stopped early{goes_on}"))?;

    let summary = Summary::new(&absences.noted_in(&settings), scoreboard);
    if let Some((folder, stored_run)) = folder.as_ref().zip(stored_run) {
        report::write_html(&folder.page(), &settings, scoreboard, &summary)?;
        report::write_pgn(&folder.pgn(), &stored_run)?;
        console::notice(format!("The report is {}", folder.page().display()));
    }
    Ok(summary)
}

fn announce(settings: &Settings, planned: Option<u64>, played: u64, folder: Option<&Folder>) {
    let length = planned.map_or("until the SPRT ends".into(), |games| count(games, "game"));
    console::notice(format!("Playing {}, {length}, with seed {}", settings.game, settings.seed));
    match folder {
        None => console::notice("The games are not kept; give --out DIR for that"),
        Some(_) if played > 0 => console::notice(format!("Resuming after {}", count(played, "game"))),
        Some(_) => {}
    }
    warn_of_crowding(settings);
}

pub(crate) fn warn_of_crowding(settings: &Settings) {
    // Only one engine of a game thinks at a time.
    let threads = settings.most_threads();
    let (games, cores) = (settings.concurrency, thread::available_parallelism().map_or(usize::MAX, usize::from));
    if games.saturating_mul(threads) > cores {
        console::warn(format!(
            "concurrency {games} times {} exceeds the {} here, so engines will slow each other and may lose on time",
            count(threads as u64, "thread"),
            count(cores as u64, "core")
        ));
    }
}

impl League<'_> {
    fn next_game(&self, games: &mut impl Iterator<Item = ScheduledGame>) -> Option<ScheduledGame> {
        let Results { scoreboard, absences, .. } = &*lock(&self.results);
        let is_settled =
            |test: &SprtState| test.verdict().is_some() || self.settings.pairs.is_none() && test.is_hopeless();
        let can_play = |players: [usize; 2]| !players.iter().any(|&engine| absences.holds(engine));
        // Or the search below would go through every round that is left, and an SPRT's never end.
        let has_pairing = scoreboard.scheduled.iter().any(|&pairing| can_play(scoreboard.schedule.pairings[pairing]));
        if !has_pairing || scoreboard.sprt_state.as_ref().is_some_and(is_settled) {
            return None;
        }
        games.find(|&game| can_play(game.players) && !scoreboard.has(game))
    }

    fn play(&self, scheduled: ScheduledGame, start: &Game, job: Option<usize>) -> anyhow::Result<()> {
        match self.pool.play(scheduled, start, job, &[]) {
            Played::Game(record, fault) => self.record(scheduled, start, *record, fault)?,
            Played::Unfit(engine, fault) if self.keep_going => {
                let absences = &mut lock(&self.results).absences;
                self.change(absences, |absences| absences.add(engine, format!("it {}", fault.cause)))?;
            }
            Played::Unfit(_, fault) => return Err(fault.into()),
            Played::Interrupted => {}
        }
        Ok(())
    }

    /// A new absence is stored at once, for those who watch the run, and in case it is killed.
    fn change(&self, absences: &mut Absences, change: impl FnOnce(&mut Absences)) -> anyhow::Result<()> {
        let before = absences.count();
        change(absences);
        let folder = self.folder.filter(|_| absences.count() > before);
        folder.map_or(Ok(()), |folder| folder.store(&absences.noted_in(self.settings)))
    }

    fn record(
        &self,
        scheduled: ScheduledGame,
        start: &Game,
        mut record: GameRecord,
        fault: Option<Fault>,
    ) -> anyhow::Result<()> {
        if let (Some(forfeit), Some(fault), Some(folder)) = (&mut record.forfeit, fault, self.folder) {
            let text = format!("Game {}: {} {}{}\n", record.id, forfeit.engine, forfeit.cause, fault.diagnostics);
            forfeit.log = Some(folder.keep_forfeit(record.id, &text)?);
        }
        let line = format!("{record}\n");

        let mut results = lock(&self.results);
        results.journal.as_mut().map(|journal| journal.append(line.as_bytes())).transpose()?;
        results.scoreboard.add(scheduled, &record);
        if self.keep_going {
            self.change(&mut results.absences, |absences| absences.note(scheduled, start.turn(), &record))?;
        }
        let Results { scoreboard, shown, .. } = &mut *results;
        shown.update(scoreboard.games, "game", || headline(self.settings, scoreboard));
        Ok(())
    }
}
