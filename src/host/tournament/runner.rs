//! Runs a tournament: settles its settings, resumes its folder, and plays its games side by side.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use indicatif::ProgressBar;

use super::config::Request;
use super::folder::Folder;
use super::journal::{ValidPart, Writer};
use super::plan::Plan;
use super::pool::Pool;
use super::report::{self, Summary};
use super::schedule::{Fixture, Schedule};
use super::settings::Settings;
use super::starts::Starts;
use super::statistics::SprtState;
use super::tally::Tally;
use super::{referee, report::headline};
use crate::game::Game;
use crate::host::console::{self, count};
use crate::host::interrupt;

const BAR_EVERY: Duration = Duration::from_millis(200);
/// Where there is no terminal for a bar, a line is logged this often.
const LOG_EVERY: Duration = Duration::from_secs(10);
/// glibc reserves 64 MiB of address space for a new thread, and a game needs some more.
const THREAD_HEADROOM: usize = 80 << 20;

/// What the threads that play games share, behind one lock.
struct SharedState<'a> {
    fixtures: Box<dyn Iterator<Item = Fixture> + Send + 'a>,
    starts: Starts,
    tally: Tally,
    journal: Option<Writer>,
    last_progress: Instant,
    error: Option<anyhow::Error>,
}

struct Run<'a> {
    settings: &'a Settings,
    folder: Option<&'a Folder>,
    pool: Pool<'a>,
    shared: Mutex<SharedState<'a>>,
    bar: ProgressBar,
}

pub(crate) fn run(request: Request) -> anyhow::Result<Summary> {
    let (folder, asked_seed) = (request.out.as_deref().map(Folder::new), request.seed);
    let (affinity, log) = (request.affinity, request.log.clone());
    let Plan { mut settings, launches, fingerprints, book } = Plan::new(request)?;
    let _lock = folder.as_ref().map(Folder::lock).transpose()?;

    // Only the whole of a sharded run can be tested, which `report` does.
    let sprt_state = settings.sprt.filter(|_| settings.shard.is_none()).map(SprtState::new);
    let mut tally = Tally::new(&settings, sprt_state, vec![settings.shard]);
    let mut end = ValidPart::default();
    if let Some(folder) = folder.as_ref().filter(|folder| folder.has_run()) {
        let stored = folder.settings()?;
        settings.seed = asked_seed.unwrap_or(stored.seed);
        if let Some(obstacle) = stored.obstacle_to_resuming(&settings) {
            bail!("{} holds a different run: {obstacle}. Give another --out for a new run", folder.path().display());
        }
        end = folder.load(|game| tally.add(&game))?;
    }

    let pool = Pool::new(&settings, launches, fingerprints).with_affinity(affinity)?.with_log(log.as_deref())?;
    (0..settings.engines.len()).try_for_each(|entrant| pool.start_and_check(entrant))?;
    let journal = folder
        .as_ref()
        .map(|folder| folder.store(&settings).and_then(|()| Writer::open(folder.journal(), end)))
        .transpose()?;
    announce(&settings, &tally, folder.as_ref());

    let schedule = tally.schedule.clone();
    let bar = console::progress(planned_games(&settings, &schedule)).with_position(tally.games);
    bar.reset_eta();
    let (fixtures, starts) = (Box::new(fixtures(&settings, &schedule)), Starts::new(&settings, book));
    let shared =
        Mutex::new(SharedState { fixtures, starts, tally, journal, last_progress: Instant::now(), error: None });
    let tally = Run { settings: &settings, folder: folder.as_ref(), pool, shared, bar }.play_all()?;

    let summary = Summary::new(&settings, &tally);
    if let Some(folder) = &folder {
        report::write_html(&folder.path().join("report.html"), &settings, &tally, &summary)?;
        report::write_pgn(&folder.path().join("games.pgn"), std::slice::from_ref(folder))?;
        console::notice(format!("The report is {}", folder.path().join("report.html").display()));
    }
    Ok(summary)
}

fn fixtures(settings: &Settings, schedule: &Schedule) -> impl Iterator<Item = Fixture> + Send {
    let pairs = 0..schedule.total_pairs(settings).unwrap_or(u64::MAX);
    let own = pairs.filter(|&pair| settings.shard.is_none_or(|shard| shard.holds(pair)));
    own.flat_map(|pair| [false, true].map(|swapped| schedule.fixture(pair, swapped)))
}

fn planned_games(settings: &Settings, schedule: &Schedule) -> Option<u64> {
    schedule.total_pairs(settings).map(|pairs| 2 * settings.shard.map_or(pairs, |shard| shard.share_of(pairs)))
}

fn announce(settings: &Settings, tally: &Tally, folder: Option<&Folder>) {
    let length =
        planned_games(settings, &tally.schedule).map_or("until the SPRT ends".into(), |games| count(games, "game"));
    console::notice(format!("Playing {}, {length}, with seed {}", settings.game, settings.seed));
    match folder {
        None => console::notice("The games are not kept; give --out DIR for that"),
        Some(_) if tally.games > 0 => console::notice(format!("Resuming after {}", count(tally.games, "game"))),
        Some(_) => {}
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

    fn play_all(self) -> anyhow::Result<Tally> {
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
        let SharedState { tally, journal, error, .. } =
            self.shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        let synced = journal.map_or(Ok(()), |mut journal| journal.sync());
        let goes_on = if self.folder.is_some() { ", and its folder can be resumed" } else { "" };
        error.map_or(synced, Err).with_context(|| format!("the run stopped early{goes_on}"))?;
        Ok(tally)
    }

    fn next_game(&self) -> anyhow::Result<Option<(Fixture, Game)>> {
        let shared = &mut *self.shared();
        let open_ended = self.settings.pairs.is_none();
        let settled = |sprt_state: &SprtState| sprt_state.verdict().is_some() || open_ended && sprt_state.is_hopeless();
        if interrupt::requested() || shared.error.is_some() || shared.tally.sprt_state.as_ref().is_some_and(settled) {
            return Ok(None);
        }
        let fixture = shared.fixtures.find(|&fixture| !shared.tally.has(fixture));
        fixture.map(|fixture| Ok((fixture, shared.starts.of_round(fixture.round)?))).transpose()
    }

    fn work(&self) -> anyhow::Result<()> {
        while let Some((fixture, game)) = self.next_game()? {
            let Some((mut record, diagnostics)) = referee::play(self.settings, &self.pool, fixture, game)? else {
                break;
            };
            if let (Some(forfeit), Some(diagnostics), Some(folder)) = (&mut record.forfeit, diagnostics, self.folder) {
                let text = format!("Game {}: {} {}{diagnostics}\n", record.id, forfeit.engine, forfeit.cause);
                forfeit.log = Some(folder.keep_forfeit(record.id, &text)?);
            }
            let mut line = serde_json::to_vec(&record)?;
            line.push(b'\n');

            let mut shared = self.shared();
            shared.journal.as_mut().map(|journal| journal.append(&line)).transpose()?;
            shared.tally.add(&record)?;
            self.bar.inc(1);
            if shared.last_progress.elapsed() >= if self.bar.is_hidden() { LOG_EVERY } else { BAR_EVERY } {
                shared.last_progress = Instant::now();
                let progress = headline(self.settings, &shared.tally);
                match self.bar.is_hidden() {
                    true => console::notice(format!("{}: {progress}", count(shared.tally.games, "game"))),
                    false => self.bar.set_message(progress),
                }
            }
        }
        Ok(())
    }
}
