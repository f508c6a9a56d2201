//! Finds scripts, checks them all, and then runs them side by side.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use rayon::prelude::*;

use super::record::record;
use super::report::{Results, TestResult, TestStatus};
use super::rewrite::{rewrite, warnings};
use super::run::{Mismatch, run};
use super::syntax::{LARGEST_SCRIPT_MIB, MOST_ERRORS, Script};
use crate::host::client::{Deadline, Diagnostics, Engine, Failure, Launch};
use crate::host::files::{self, TextFile};
use crate::host::text::excerpt;
use crate::host::{console, interrupt};
use crate::protocol::{Command, Error};

const DIAGNOSTIC_LINES: usize = 12;
const QUOTED_ERROR_CHARS: usize = 300;

pub(crate) struct Suite {
    pub launch: Launch,
    /// Set before each script begins.
    pub options: Vec<(String, String)>,
    pub timeout: Duration,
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

fn find_scripts(roots: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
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
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok(paths)
}

fn parse(path: &Path, file: &TextFile) -> Result<Script, Vec<String>> {
    let located = |(line, cause)| format!("{}:{line}: {cause}", path.display());
    Script::parse(file).map_err(|errors| errors.into_iter().map(located).collect())
}

impl Suite {
    pub(crate) fn run(&self, roots: &[PathBuf]) -> anyhow::Result<Results> {
        let start = Instant::now();
        let cases = self.load(roots)?;
        let bar = console::progress(Some(cases.len() as u64));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.min(cases.len())).build();
        let pool = pool.map_err(|error| anyhow!("cannot start a thread; lower --jobs: {error}"))?;
        let results = pool.install(|| {
            let cases = cases.into_par_iter().with_max_len(1).filter(|_| !interrupt::requested());
            cases.map(|case| self.run_case(case).inspect(|_| bar.inc(1))).collect::<anyhow::Result<_>>()
        });
        bar.finish_and_clear();
        Ok(Results::new(results?, start.elapsed()))
    }

    fn load(&self, roots: &[PathBuf]) -> anyhow::Result<Vec<Case>> {
        let (mut cases, mut errors) = (Vec::new(), Vec::new());
        for path in find_scripts(roots)? {
            let file = TextFile::read(&path, LARGEST_SCRIPT_MIB)?;
            match parse(&path, &file) {
                Ok(script) if script.steps.is_empty() => {
                    errors.push(format!("{}:1: the script is empty", path.display()))
                }
                Ok(script) if script.expectations().next().is_none() && script.known_failure.is_some() => errors
                    .push(format!("{}:1: the script expects nothing, so @xfail has nothing to fail", path.display())),
                Ok(script) if script.expectations().next().is_none() && !self.update => errors.push(format!(
                    "{}:1: the script expects nothing; add a < line, or let --update write them",
                    path.display()
                )),
                Ok(script) => cases.push(Case { path, file, script }),
                Err(found) => errors.extend(found),
            }
        }
        if errors.len() >= MOST_ERRORS {
            errors.truncate(MOST_ERRORS);
            errors.push(format!("only the first {MOST_ERRORS} errors are shown"));
        }
        if errors.is_empty() { Ok(cases) } else { bail!("{}", errors.join("\n")) }
    }

    /// Returns the first error that the engine reports. With no options, the script has the first word.
    fn set_options(&self, engine: &mut Engine) -> Result<Option<Error>, Failure> {
        if self.options.is_empty() {
            return Ok(None);
        }
        let identity = engine.handshake(Deadline::after(self.timeout))?;
        let commands: Vec<Command> =
            self.options.iter().map(|(name, value)| identity.set_option(name, value)).collect();
        Ok(engine.synchronise(&commands, Deadline::after(self.timeout))?.error)
    }

    /// Starts a new engine, and runs `talk` with it.
    fn converse<T>(&self, talk: impl FnOnce(&mut Engine) -> Result<T, Mismatch>) -> anyhow::Result<Attempt<T>> {
        let mut engine = Engine::start(&self.launch)?;
        let result = match self.set_options(&mut engine) {
            Ok(None) => talk(&mut engine),
            Ok(Some(error)) => {
                bail!("the engine refused an option: {}", excerpt(&error.to_string(), QUOTED_ERROR_CHARS))
            }
            Err(failure) => Err(Mismatch::of_failure(1, "ugiok and readyok, as --option was given", failure)),
        };
        Ok(result.map_err(|mismatch| (mismatch, engine.diagnostics(DIAGNOSTIC_LINES))))
    }

    fn try_script(&self, script: &Script) -> anyhow::Result<Attempt<()>> {
        self.converse(|engine| run(script, engine, self.timeout))
    }

    fn run_case(&self, case: Case) -> anyhow::Result<TestResult> {
        let start = Instant::now();
        let as_it_is = case.script.expectations().next().map(|_| self.try_script(&case.script)).transpose()?;
        // A script that is known to fail says what should happen, which an update would lose.
        let (result, updated) = match as_it_is {
            Some(result) if result.is_ok() || !self.update || case.script.known_failure.is_some() => (result, false),
            _ => self.update_case(&case)?,
        };
        let status = match (&result, &case.script.known_failure) {
            (Ok(()), None) => TestStatus::Passed,
            (Ok(()), Some(_)) => TestStatus::Xpassed,
            (Err(_), None) => TestStatus::Failed,
            (Err(_), Some(_)) => TestStatus::Xfailed,
        };
        let (mismatch, diagnostics) = result.err().unzip();
        Ok(TestResult {
            path: case.path.display().to_string(),
            status,
            updated,
            seconds: start.elapsed().as_secs_f64(),
            xfail: case.script.known_failure,
            mismatch,
            diagnostics,
        })
    }

    /// Rewrites the script, tries the result, and says whether the file was changed.
    fn update_case(&self, case: &Case) -> anyhow::Result<(Attempt<()>, bool)> {
        let recorded = self.converse(|engine| {
            let said = record(&case.script, engine, self.timeout)?;
            if said.is_empty() {
                return Err(Mismatch::of_line(
                    1,
                    "the engine said nothing, so there is nothing to expect",
                    "an answer",
                    "none",
                ));
            }
            rewrite(&case.file.text, &case.script, &said)
        })?;
        let mut file = case.file.clone();
        file.text = match recorded {
            Ok(text) => text,
            Err(failure) => return Ok((Err(failure), false)),
        };
        let script = parse(&case.path, &file).map_err(|errors| anyhow!(errors.join("\n")))?;
        let result = self.try_script(&script)?;
        let engine_failed = result.as_ref().is_err_and(|(mismatch, _)| mismatch.actual.is_none());
        let changes = !engine_failed && file.text != case.file.text;
        if changes {
            if !files::replace_unless_edited(&case.path, &file.encode(&case.file.text), &file.encode(&file.text))? {
                let message = "the script was changed during the run, so it is left as it is; run --update again";
                let edit = Mismatch::of_line(1, message, "the file as it was read", "an edited file");
                return Ok((Err((edit, Diagnostics::default())), false));
            }
            for warning in warnings(&case.file.text, &file.text) {
                console::warn(format!("{}: {warning}", case.path.display()));
            }
        }
        Ok((result, changes))
    }
}
