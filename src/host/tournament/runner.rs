//! Runs a tournament: settles its settings, resumes its folder, and plays its games side by side.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use indicatif::ProgressBar;

use super::archive::Archive;
use super::config::Request;
use super::folder::Folder;
use super::journal::Writer;
use super::order;
use super::plan::Plan;
use super::pool::{Pool, Unfit};
use super::record::GameRecord;
use super::report::{self, Summary};
use super::schedule::Fixture;
use super::settings::Settings;
use super::sidelines::Sidelines;
use super::starts::Starts;
use super::statistics::SprtState;
use super::tally::Tally;
use super::{referee, report::headline};
use crate::game::Game;
use crate::game::text::{self, quote};
use crate::host::console::{self, count};
use crate::host::interrupt;

const BAR_EVERY: Duration = Duration::from_millis(200);
/// Where there is no terminal for a bar, a line is logged this often.
const LOG_EVERY: Duration = Duration::from_secs(10);
/// Rating hundreds of engines takes a while, so the games get at least this many times as long as the progress line.
const PLAY_PER_PROGRESS: u32 = 50;
/// glibc reserves 64 MiB of address space for a new thread, and a game needs some more.
const THREAD_HEADROOM: usize = 80 << 20;

/// What the threads that play games share, behind one lock.
struct SharedState<'a> {
    fixtures: Box<dyn Iterator<Item = Fixture> + Send + 'a>,
    starts: Starts,
    tally: Tally,
    journal: Option<Writer>,
    sidelines: Sidelines,
    next_progress: Instant,
    error: Option<anyhow::Error>,
}

struct Run<'a> {
    settings: &'a Settings,
    folder: Option<&'a Folder>,
    keep_going: bool,
    pool: Pool<'a>,
    shared: Mutex<SharedState<'a>>,
    bar: ProgressBar,
}

pub(crate) fn run(request: Request) -> anyhow::Result<Summary> {
    let (folder, keep_going) = (request.out.as_deref().map(Folder::new), request.keep_going);
    let (affinity, log) = (request.affinity, request.log.clone());
    // A new folder is made only once the request has proved sound.
    let early_lock = folder.as_ref().filter(|folder| folder.path().is_dir()).map(Folder::lock).transpose()?;
    let stored = folder.as_ref().filter(|folder| folder.has_run()).map(Folder::settings).transpose()?;
    let Plan { settings, launches, fingerprints, book, replaced, mut sidelines } =
        Plan::new(request, folder.as_ref().zip(stored.as_ref()))?;
    let _lock = folder.as_ref().map(|folder| early_lock.map_or_else(|| folder.lock(), Ok)).transpose()?;
    ensure!(stored.is_some() == folder.as_ref().is_some_and(Folder::has_run), "another run has just used this --out");

    // Only the whole of a sharded run can be tested, which `report` does.
    let sprt_state = settings.sprt.filter(|_| settings.shard.is_none()).map(SprtState::new);
    let mut tally = Tally::new(&settings, sprt_state, vec![settings.shard]);
    let archive = folder.as_ref().map(|folder| Archive::of_run(folder, &settings));
    let mut count_kept = |fixture, game: GameRecord| {
        if !replaced.contains(&game.x) && !replaced.contains(&game.o) {
            tally.add(fixture, &game);
        }
        Ok(())
    };
    let findings = archive.as_ref().map(|archive| archive.games(&mut count_kept)).transpose()?.unwrap_or_default();
    findings.warnings.iter().for_each(console::warn);

    let pool = Pool::new(&settings, launches, fingerprints).with_affinity(affinity)?.with_log(log.as_deref())?;
    start_engines(&settings, &pool, &mut sidelines, keep_going)?;
    let open_journal = |folder: &Folder| {
        let end = if replaced.is_empty() { findings.end } else { folder.set_aside(&replaced)? };
        folder.store(&settings).and_then(|()| Writer::open(folder.journal(), end))
    };
    let journal = folder.as_ref().map(open_journal).transpose()?;
    let planned = settings.pairs.map(|rounds| tally.planned_games(settings.shard, rounds));
    announce(&settings, planned, tally.games, folder.as_ref());

    let bar = console::progress(planned).with_position(tally.games);
    bar.reset_eta();
    let schedule = tally.schedule.clone();
    let fixtures = order::fixtures(&schedule, tally.scheduled.clone(), settings.pairs.unwrap_or(u64::MAX))
        .filter(|fixture| schedule.is_in(settings.shard, fixture.pairing, fixture.round));
    let shared = Mutex::new(SharedState {
        fixtures: Box::new(fixtures),
        starts: Starts::new(&settings, book, order::ROUNDS_A_VISIT as usize),
        tally,
        sidelines,
        journal,
        next_progress: Instant::now() + if bar.is_hidden() { LOG_EVERY } else { BAR_EVERY },
        error: None,
    });
    let run = Run { settings: &settings, folder: folder.as_ref(), keep_going, pool, shared, bar };
    let (tally, sidelines) = run.play_all()?;

    let mut summary = Summary::new(&settings, &tally);
    summary.note_absences(sidelines.absences(&settings));
    if let Some((folder, archive)) = folder.as_ref().zip(archive) {
        report::write_html(&folder.path().join("report.html"), &settings, &tally, &summary)?;
        report::write_pgn(&folder.path().join("games.pgn"), &archive)?;
        console::notice(format!("The report is {}", folder.path().join("report.html").display()));
    }
    Ok(summary)
}

/// Starts each engine once, so that one that cannot play is found before any game.
fn start_engines(settings: &Settings, pool: &Pool, sidelines: &mut Sidelines, keep_going: bool) -> anyhow::Result<()> {
    for (entrant, engine) in settings.engines.iter().enumerate() {
        if sidelines.holds(entrant) || settings.dropped.contains(&engine.name) {
            continue;
        }
        match pool.start_and_check(entrant).and_then(|()| pool.verify(entrant)) {
            Err(error) if keep_going && !interrupt::requested() => {
                // The lines after the first are the engine's last words, which are too long for the summary.
                let whole = format!("{error:#}");
                console::warn(&whole);
                let cause = whole.lines().next().unwrap_or_default();
                let cause = cause.replacen(&format!("engine {}", quote(&engine.name)), "it", 1).replacen("it: ", "", 1);
                sidelines.add(entrant, format!("it cannot start: {cause}"));
            }
            started => started?,
        }
    }
    Ok(())
}

fn announce(settings: &Settings, planned: Option<u64>, played: u64, folder: Option<&Folder>) {
    let length = planned.map_or("until the SPRT ends".into(), |games| count(games, "game"));
    console::notice(format!("Playing {}, {length}, with seed {}", settings.game, settings.seed));
    match folder {
        None => console::notice("The games are not kept; give --out DIR for that"),
        Some(_) if played > 0 => console::notice(format!("Resuming after {}", count(played, "game"))),
        Some(_) => {}
    }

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

/// A thread that starts with no memory left would end the process at its first allocation.
fn has_room_for_a_thread() -> bool {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(THREAD_HEADROOM).is_ok()
}

impl<'a> Run<'a> {
    fn shared(&self) -> MutexGuard<'_, SharedState<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn play_all(self) -> anyhow::Result<(Tally, Sidelines)> {
        let work = || {
            if let Err(error) = self.work() {
                self.shared().error.get_or_insert(error);
            }
        };
        thread::scope(|scope| {
            // No game begins until every thread is there.
            let mut shared = self.shared();
            let start = |_| has_room_for_a_thread() && thread::Builder::new().spawn_scoped(scope, work).is_ok();
            if !(0..self.settings.concurrency).all(start) {
                shared.error = Some(anyhow!("there is no room for so many threads; lower --concurrency"));
            }
        });
        self.bar.finish_and_clear();
        let SharedState { tally, sidelines, journal, error, .. } =
            self.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let synced = journal.map_or(Ok(()), |mut journal| journal.sync());
        let goes_on = if self.folder.is_some() { ", and its folder can be resumed" } else { "" };
        error.map_or(synced, Err).with_context(|| format!("the run stopped early{goes_on}"))?;
        Ok((tally, sidelines))
    }

    fn next_game(&self) -> anyhow::Result<Option<(Fixture, Game)>> {
        let shared = &mut *self.shared();
        let open_ended = self.settings.pairs.is_none();
        let settled = |sprt_state: &SprtState| sprt_state.verdict().is_some() || open_ended && sprt_state.is_hopeless();
        if interrupt::requested() || shared.error.is_some() || shared.tally.sprt_state.as_ref().is_some_and(settled) {
            return Ok(None);
        }
        let SharedState { fixtures, tally, sidelines, .. } = shared;
        let can_play = |players: [usize; 2]| !players.iter().any(|&entrant| sidelines.holds(entrant));
        // Or the search below would go through every round that is left, and an SPRT's never end.
        if !sidelines.is_empty() && !tally.scheduled.iter().any(|&pairing| can_play(tally.schedule.pairings[pairing])) {
            return Ok(None);
        }
        let fixture = fixtures.find(|&fixture| can_play(fixture.players) && !tally.has(fixture));
        fixture.map(|fixture| Ok((fixture, shared.starts.of_round(fixture.round)?))).transpose()
    }

    fn work(&self) -> anyhow::Result<()> {
        while let Some((fixture, game)) = self.next_game()? {
            let opener = game.turn();
            let (mut record, diagnostics) = match referee::play(self.settings, &self.pool, fixture, game) {
                Ok(Some(played)) => played,
                Ok(None) => break,
                Err(error) => {
                    let Some(unfit) = error.downcast_ref::<Unfit>().filter(|_| self.keep_going) else {
                        return Err(error);
                    };
                    self.shared().sidelines.add(unfit.entrant, text::join(error.chain().skip(1), ": "));
                    continue;
                }
            };
            if let (Some(forfeit), Some(diagnostics), Some(folder)) = (&mut record.forfeit, diagnostics, self.folder) {
                let text = format!("Game {}: {} {}{diagnostics}\n", record.id, forfeit.engine, forfeit.cause);
                forfeit.log = Some(folder.keep_forfeit(record.id, &text)?);
            }
            let mut line = serde_json::to_vec(&record)?;
            line.push(b'\n');

            let mut shared = self.shared();
            shared.journal.as_mut().map(|journal| journal.append(&line)).transpose()?;
            shared.tally.add(fixture, &record);
            if self.keep_going {
                shared.sidelines.note(fixture, opener, &record);
            }
            self.bar.inc(1);
            let now = Instant::now();
            if now >= shared.next_progress {
                let progress = headline(self.settings, &shared.tally);
                let every = if self.bar.is_hidden() { LOG_EVERY } else { BAR_EVERY };
                shared.next_progress = now + every.max(now.elapsed() * PLAY_PER_PROGRESS);
                match self.bar.is_hidden() {
                    true => console::notice(format!("{}: {progress}", count(shared.tally.games, "game"))),
                    false => self.bar.set_message(console::harmless(progress)),
                }
            }
        }
        Ok(())
    }
}
