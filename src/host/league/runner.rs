//! Runs a tournament: resumes its folder, and plays its games side by side.

use std::sync::Mutex;

use anyhow::{Context, ensure};

use super::absences::{self, Absences, Streaks};
use super::affinity::Cores;
use super::journal_writer::JournalWriter;
use super::plan::Plan;
use super::{Request, order};
use crate::game::Game;
use crate::host::client::Fault;
use crate::host::output_folder::{OutputFolder, Work};
use crate::host::referee::{Played, Pool};
use crate::host::report::{self, Scoreboard, Summary, headline};
use crate::host::stats::SprtState;
use crate::host::{console, interrupt, jobs};
use crate::lock;
use crate::run::openings::Openings;
use crate::run::{Findings, GameRecord, Run, ScheduledGame, Settings, Termination, Unfit};
use crate::text::count;

/// An SPRT goes through the whole book once more, and through at least so many pairs, in search of a new one.
const LEAST_REPEATS: u64 = 100;

/// What the threads that play games share, behind one lock.
struct Results {
    scoreboard: Scoreboard,
    journal: Option<JournalWriter>,
    absences: Absences,
    streaks: Streaks,
    shown: console::Headline,
}

struct League<'a> {
    settings: &'a Settings,
    out: Option<&'a OutputFolder>,
    keep_going: bool,
    /// After so many repeated pairs in a row, an SPRT takes it that only repeats are left.
    most_repeats: u64,
    pool: Pool,
    results: Mutex<Results>,
}

/// A verdict is about the engines that earned it, so repeating the command must not pass it off as a new one.
fn refuse_if_decided(out: &OutputFolder) -> anyhow::Result<()> {
    let settings = out.settings()?;
    if settings.sprt.is_some() && settings.shard.is_none() {
        let verdict = read_back(&settings, &[], Some(out))?.0.sprt_state.and_then(|test| test.verdict());
        let path = console::typed(&out.path().to_string_lossy());
        ensure!(
            verdict.is_none(),
            "the SPRT in {path} has ended, and nothing was played. To see its verdict, run: tictac report {path}\n\
             To test the engines as they are now, give another --out"
        );
    }
    Ok(())
}

/// The scoreboard of the stored games that still count, and what reading them brought to light.
fn read_back(
    settings: &Settings,
    replaced: &[String],
    out: Option<&OutputFolder>,
) -> anyhow::Result<(Scoreboard, Findings)> {
    // Only the whole of a sharded run can be tested, which `report` does.
    let sprt_state = settings.sprt.filter(|_| settings.shard.is_none()).map(SprtState::new);
    let mut scoreboard = Scoreboard::new(settings, sprt_state, vec![settings.shard]);
    let Some(out) = out else { return Ok((scoreboard, Findings::default())) };
    let findings = Run::of_run(out, settings).games(|scheduled, game| {
        if !replaced.contains(&game.x) && !replaced.contains(&game.o) {
            scoreboard.add(scheduled, &game);
        }
        Ok(())
    })?;
    Ok((scoreboard, findings))
}

/// Starts each engine once, so that one that cannot play is found before any game.
fn try_engines(plan: &mut Plan, request: &Request) -> anyhow::Result<()> {
    for engine in plan.pool.engines() {
        // This process is bound to no cores, so with `--affinity` no game could use it.
        let Err(fault) = plan.pool.check(engine, plan.settings.terms.setup(), !request.affinity) else { continue };
        ensure!(request.keep_going && !interrupt::requested(), fault);
        plan.absences.insert(engine, fault.as_unfit());
        console::warn(fault);
    }
    Ok(())
}

pub(crate) fn run(request: &Request) -> anyhow::Result<Summary> {
    let mut out = request.play.open_outputs(Work::Match)?;
    out.iter().filter(|out| out.is_begun).try_for_each(refuse_if_decided)?;
    let mut plan = Plan::new(request, out.as_ref())?;
    out.as_mut().map(OutputFolder::claim).transpose()?;
    let out = out.as_ref();
    let (scoreboard, Findings { warnings, end, .. }) = read_back(&plan.settings, &plan.replaced, out)?;
    warnings.iter().for_each(console::warn);
    try_engines(&mut plan, request)?;

    let Plan { settings, pool, book, replaced, absences } = plan;
    let open_journal = |out: &OutputFolder| {
        let end = if replaced.is_empty() { end } else { out.set_aside(&replaced)? };
        out.store(absences::noted(&absences, &settings).to_json()?)?;
        JournalWriter::open(out.journal(), end)
    };
    let journal = out.map(open_journal).transpose()?;
    let planned = settings.pairs.map(|rounds| scoreboard.planned_games(settings.shard, rounds));
    let length = planned.map_or("until the SPRT ends".into(), |games| count(games, "game"));
    console::notice(format!("Playing {}, {length}, with seed {}", settings.terms.game, settings.terms.seed));
    request.play.announce(scoreboard.games, "game", settings.most_threads());

    let most_repeats = book.as_ref().map_or(0, |book| book.lines().len() as u64).max(LEAST_REPEATS);
    let shown = console::Headline::new(planned, scoreboard.games);
    let results = Mutex::new(Results { scoreboard, journal, absences, streaks: Streaks::default(), shown });
    let league = League { settings: &settings, out, keep_going: request.keep_going, most_repeats, pool, results };
    let played =
        league.play_all(Openings::new(&settings.terms, book, order::ROUNDS_A_VISIT as usize), request.affinity);
    lock(&league.results).shown.clear();
    drop(league.pool);
    let Results { scoreboard, journal, absences, .. } = &mut *lock(&league.results);
    let synced = journal.as_mut().map_or(Ok(()), JournalWriter::sync);
    let goes_on = if out.is_some() { ", and its folder can be resumed" } else { "" };
    played.and(synced).with_context(|| format!("the run stopped early{goes_on}"))?;

    if scoreboard.sprt_state.as_ref().is_some_and(|test| test.repeats_in_a_row >= most_repeats) {
        console::notice("The test has ended with no verdict, as only repeats are left");
    }
    let summary = Summary::new(&absences::noted(absences, &settings), scoreboard, None);
    if let Some(out) = out {
        report::write_html(&out.page(), &settings, scoreboard, &summary)?;
        report::write_pgn(&out.pgn(), &Run::of_run(out, &settings))?;
        console::notice(format!("The report is {}", out.page().display()));
    }
    Ok(summary)
}

impl League<'_> {
    fn play_all(&self, mut openings: Openings, binds_cores: bool) -> anyhow::Result<()> {
        let (schedule, pairings) = {
            let scoreboard = &lock(&self.results).scoreboard;
            (scoreboard.schedule.clone(), scoreboard.scheduled.clone())
        };
        let mut games = order::games(&schedule, pairings, self.settings.pairs.unwrap_or(u64::MAX))
            .filter(|game| schedule.is_in(self.settings.shard, game.pairing, game.round));
        let cores = binds_cores.then(|| Cores::claim(self.settings)).transpose()?;
        let next =
            || self.next_game(&mut games).map(|game| (game, openings.of_round(game.round, interrupt::requested)));
        jobs::run(
            self.settings.concurrency,
            std::iter::from_fn(next),
            |job| cores.as_ref().map(|cores| cores.bind(job).map(|()| job)).transpose(),
            |job, (scheduled, start)| self.play(scheduled, &start?, *job),
        )
    }

    fn next_game(&self, games: &mut impl Iterator<Item = ScheduledGame>) -> Option<ScheduledGame> {
        let Results { scoreboard, absences, .. } = &*lock(&self.results);
        let is_settled = |test: &SprtState| {
            test.verdict().is_some()
                || test.repeats_in_a_row >= self.most_repeats
                || self.settings.pairs.is_none() && test.is_hopeless()
        };
        let can_play = |players: [usize; 2]| !players.iter().any(|engine| absences.contains_key(engine));
        // Or the search below would go through every round that is left, and an SPRT's never end.
        let has_pairing = scoreboard.scheduled.iter().any(|&pairing| can_play(scoreboard.schedule.pairings[pairing]));
        if !has_pairing || scoreboard.sprt_state.as_ref().is_some_and(is_settled) {
            return None;
        }
        games.find(|&game| can_play(game.players) && !scoreboard.has(game))
    }

    fn play(&self, scheduled: ScheduledGame, start: &Game, job: Option<usize>) -> anyhow::Result<()> {
        match self.pool.play(scheduled.id, scheduled.players, start, job, &[]) {
            Played::Game(record, fault) => self.record(scheduled, start, *record, fault),
            Played::Unfit(engine, fault) if self.keep_going => {
                self.bench(&mut lock(&self.results).absences, engine, fault.as_unfit())
            }
            Played::Unfit(_, fault) => Err(fault.into()),
            Played::Interrupted => Ok(()),
        }
    }

    /// A new absence is stored at once, for those who watch the run, and in case it is killed.
    fn bench(&self, absences: &mut Absences, engine: usize, why: Unfit) -> anyhow::Result<()> {
        absences.entry(engine).or_insert(why);
        self.out.map_or(Ok(()), |out| out.store(absences::noted(absences, self.settings).to_json()?))
    }

    fn record(
        &self,
        scheduled: ScheduledGame,
        start: &Game,
        mut record: GameRecord,
        fault: Option<Fault>,
    ) -> anyhow::Result<()> {
        record.seed = Some(self.settings.terms.seed);
        if let (Termination::Forfeit(forfeit), Some(fault), Some(out)) = (&mut record.termination, fault, self.out) {
            let text = format!("Game {}: {} {}{}\n", record.id, forfeit.engine, forfeit.cause, fault.diagnostics);
            forfeit.log = Some(out.keep_forfeit(record.id, &text)?);
        }
        let line = format!("{record}\n");

        let Results { scoreboard, journal, absences, streaks, shown } = &mut *lock(&self.results);
        journal.as_mut().map(|journal| journal.append(line.as_bytes())).transpose()?;
        scoreboard.add(scheduled, &record);
        if let Some((engine, why)) = streaks.note(scheduled.players, start.turn(), &record).filter(|_| self.keep_going)
        {
            self.bench(absences, engine, why)?;
        }
        shown.update(scoreboard.games, "game", || headline(self.settings, scoreboard));
        Ok(())
    }
}
