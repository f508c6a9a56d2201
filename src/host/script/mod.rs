//! `tictac test`: finds scripts, checks them all, and then runs them side by side against any engine.

mod pattern;
mod record;
mod report;
mod rewrite;
mod run;
pub(crate) mod syntax;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{anyhow, bail};

use self::record::record;
pub(crate) use self::report::Results;
use self::report::{TestResult, TestStatus};
use self::rewrite::{rewrite, warnings};
use self::run::{Mismatch, run};
use self::syntax::{LARGEST_SCRIPT_MIB, Script, unless_comment};
use crate::host::client::{Diagnostics, Fault, FaultKind, Identity, Player, PlayerConfig, Process};
use crate::host::files::{self, LineErrors};
use crate::host::{console, jobs};
use crate::text::file::{NOT_TEXT, TextFile};

pub(crate) struct ScriptRunner {
    /// Its options are set before each script begins.
    pub player: PlayerConfig,
    pub update: bool,
    pub jobs: usize,
}

/// The result of talking to an engine that did start: a value, or where it went wrong.
type Attempt<T> = Result<T, (Mismatch, Diagnostics)>;

struct Case {
    path: PathBuf,
    file: TextFile,
    script: Script,
}

pub(crate) fn find_scripts(roots: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for root in roots {
        let before = paths.len();
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            let entry = entry.map_err(|error| match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) => anyhow!("cannot read {}: {cause}", path.display()),
                _ => anyhow!("{error}"),
            })?;
            let is_script = entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ugi"));
            if (is_script || entry.depth() == 0) && !entry.path().is_dir() {
                paths.push(entry.into_path());
            }
        }
        if paths.len() == before {
            bail!("there are no .ugi scripts in {}", root.display());
        }
    }
    Ok(files::distinct(paths).collect())
}

impl ScriptRunner {
    pub(crate) fn run(&self, paths: Vec<PathBuf>) -> anyhow::Result<Results> {
        let start = Instant::now();
        let cases = self.load(paths)?;
        let identity =
            if cases.iter().any(|case| case.script.game.is_some()) { self.identity()? } else { Identity::default() };
        let results = jobs::map(self.jobs, &cases, || Ok(()), |(), case| self.run_case(case, &identity))?;
        Ok(Results::new(results, start.elapsed()))
    }

    /// If the handshake fails, no script is skipped, and each one reports that failure itself.
    fn identity(&self) -> Result<Identity, Fault> {
        let mut player = Player::start(&self.player)?;
        player.set_up(None).ok();
        player.process.kill();
        Ok(player.identity.clone())
    }

    fn load(&self, paths: Vec<PathBuf>) -> anyhow::Result<Vec<Case>> {
        let (mut cases, mut errors) = (Vec::new(), LineErrors::default());
        for path in paths {
            let (file, earlier) = (TextFile::read(&path, LARGEST_SCRIPT_MIB, unless_comment)?, errors.count());
            let script = Script::parse(&path, &file, &mut errors)?;
            match (script.expects_anything(), &script.known_failure) {
                _ if errors.count() > earlier => {}
                _ if script.steps.is_empty() => errors.add(&path, 1, "the script is empty")?,
                (false, Some(_)) => {
                    errors.add(&path, 1, "the script expects nothing, so @xfail has nothing to fail")?
                }
                (false, None) if !self.update => {
                    errors.add(&path, 1, "the script expects nothing; add a < line, or let --update write them")?
                }
                _ => {}
            }
            cases.push(Case { path, file, script });
        }
        errors.finish().map(|()| cases)
    }

    /// Starts a new engine, and runs `talk` with it. It gets a handshake first only to set options or a rule set.
    fn converse<T>(
        &self,
        script: &Script,
        talk: impl FnOnce(&mut Process) -> Result<T, Mismatch>,
    ) -> anyhow::Result<Attempt<T>> {
        let mut player = Player::start(&self.player)?;
        let is_bare = self.player.engine.options.values().is_empty() && script.game.is_none();
        let ready = if is_bare { Ok(()) } else { player.set_up(None) };
        let result = match ready.and_then(|()| script.game.map_or(Ok(()), |game| player.set_game(game))) {
            Ok(()) => talk(&mut player.process),
            Err(Fault { kind: FaultKind::Failed(failure), .. }) => {
                Err(Mismatch::of_failure(1, "ugiok and readyok, as --option or @game was given", failure))
            }
            Err(fault) => return Err(fault.into()),
        };
        let result = result.map_err(|mismatch| (mismatch, player.process.diagnostics().brief()));
        player.process.kill();
        Ok(result)
    }

    fn try_script(&self, script: &Script) -> anyhow::Result<Attempt<()>> {
        self.converse(script, |engine| run(script, engine, self.player.timeout))
    }

    fn run_case(&self, case: &Case, identity: &Identity) -> anyhow::Result<TestResult> {
        let (start, script) = (Instant::now(), &case.script);
        let (path, xfail) = (case.path.display().to_string(), script.known_failure.clone());
        let skipped = TestResult { path, game: script.game, xfail, ..TestResult::default() };
        if script.game.is_some_and(|game| !identity.plays(game.name())) {
            return Ok(skipped);
        }
        let as_it_is = script.expects_anything().then(|| self.try_script(script)).transpose()?;
        // A script that is known to fail says what should happen, which an update would lose.
        let (result, updated) = match as_it_is {
            Some(result) if result.is_ok() || !self.update || script.known_failure.is_some() => (result, false),
            _ => self.update_case(case)?,
        };
        let status = match (&result, &script.known_failure) {
            (Ok(()), None) => TestStatus::Passed,
            (Ok(()), Some(_)) => TestStatus::Xpassed,
            (Err(_), None) => TestStatus::Failed,
            (Err(_), Some(_)) => TestStatus::Xfailed,
        };
        let (mismatch, diagnostics) = result.err().unzip();
        Ok(TestResult { status, updated, seconds: start.elapsed().as_secs_f64(), mismatch, diagnostics, ..skipped })
    }

    /// Rewrites the script, tries the result, and says whether the file was changed.
    fn update_case(&self, case: &Case) -> anyhow::Result<(Attempt<()>, bool)> {
        let refuse = |mismatch| Ok((Err((mismatch, Diagnostics::default())), false));
        if let Some(line) = case.file.first_garbled_line(|line| line) {
            let expected = "valid text, as an update writes the whole file";
            return refuse(Mismatch::of_line(line, NOT_TEXT, expected, "a byte that would be lost"));
        }
        let recorded = self.converse(&case.script, |engine| {
            let said = record(&case.script, engine, self.player.timeout)?;
            if said.is_empty() {
                let message = "the engine said nothing, so there is nothing to expect";
                return Err(Mismatch::of_line(1, message, "an answer", "none"));
            }
            rewrite(&case.file.text, &case.script, &said)
        })?;
        let mut file = case.file.clone();
        file.text = match recorded {
            Ok(text) => text,
            Err(failure) => return Ok((Err(failure), false)),
        };
        let mut errors = LineErrors::default();
        let script = Script::parse(&case.path, &file, &mut errors)?;
        errors.finish()?;
        let result = self.try_script(&script)?;
        let engine_failed = result.as_ref().is_err_and(|(mismatch, _)| mismatch.actual.is_none());
        let changes = !engine_failed && file.text != case.file.text;
        if changes {
            if !files::replace_unless_edited(&case.path, &file.encode(&case.file.text), &file.encode(&file.text))? {
                let message = "the script was changed during the run, so it is left as it is; run --update again";
                return refuse(Mismatch::of_line(1, message, "the file as it was read", "an edited file"));
            }
            for warning in warnings(&case.file.text, &file.text) {
                console::warn(format!("{}: {warning}", case.path.display()));
            }
        }
        Ok((result, changes))
    }
}
