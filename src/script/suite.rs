//! Finds scripts, checks them all, and then runs them side by side.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use rayon::prelude::*;

use super::record::record;
use super::report::{Outcome, Results, Verdict};
use super::rewrite::rewrite;
use super::run::{Mismatch, run};
use super::syntax::{Patterns, Script};
use crate::client::{Engine, Evidence, Launch};
use crate::files::{self, TextFile};
use crate::{console, interrupt};

const LINES_OF_EVIDENCE: usize = 12;
const MOST_ERRORS_SHOWN: usize = 20;

pub struct Suite {
    pub launch: Launch,
    pub timeout: Duration,
    pub update: bool,
    pub jobs: usize,
}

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
            let entry =
                entry.map_err(std::io::Error::from).with_context(|| format!("cannot read {}", root.display()))?;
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

fn parse(path: &Path, file: &TextFile, patterns: &mut Patterns) -> Result<Script, Vec<String>> {
    let located = |(line, cause)| format!("{}:{line}: {cause}", path.display());
    Script::parse(file, patterns).map_err(|errors| errors.into_iter().map(located).collect())
}

impl Suite {
    pub fn run(&self, roots: &[PathBuf]) -> anyhow::Result<Results> {
        let start = Instant::now();
        let cases = self.load(roots)?;
        let bar = console::progress(Some(cases.len() as u64));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.min(cases.len())).build()?;
        let outcomes = pool.install(|| {
            let cases = cases.into_par_iter().with_max_len(1).filter(|_| !interrupt::requested());
            cases.map(|case| self.run_case(case).inspect(|_| bar.inc(1))).collect::<anyhow::Result<_>>()
        });
        bar.finish_and_clear();
        Ok(Results::new(outcomes?, start.elapsed()))
    }

    fn load(&self, roots: &[PathBuf]) -> anyhow::Result<Vec<Case>> {
        let (mut cases, mut errors, mut patterns) = (Vec::new(), Vec::new(), Patterns::new());
        for path in find_scripts(roots)? {
            let file = TextFile::read(&path)?;
            match parse(&path, &file, &mut patterns) {
                Ok(script) if script.steps.is_empty() => {
                    errors.push(format!("{}:1: the script is empty", path.display()))
                }
                Ok(script) if script.expectations().next().is_none() && !self.update => errors.push(format!(
                    "{}:1: the script expects nothing; add a < line, or let --update write them",
                    path.display()
                )),
                Ok(script) => cases.push(Case { path, file, script }),
                Err(found) => errors.extend(found),
            }
        }
        if errors.len() > MOST_ERRORS_SHOWN {
            let more = errors.split_off(MOST_ERRORS_SHOWN).len();
            errors.push(format!("and {more} more"));
        }
        if errors.is_empty() { Ok(cases) } else { bail!("{}", errors.join("\n")) }
    }

    /// Has a fresh engine do something.
    fn converse<T>(
        &self,
        talk: impl FnOnce(&mut Engine) -> Result<T, Mismatch>,
    ) -> anyhow::Result<Result<T, (Mismatch, Evidence)>> {
        let mut engine = Engine::start(&self.launch)?;
        Ok(talk(&mut engine).map_err(|mismatch| (mismatch, engine.evidence(LINES_OF_EVIDENCE))))
    }

    fn run_case(&self, mut case: Case) -> anyhow::Result<Outcome> {
        let start = Instant::now();
        // A script that is known to fail says what should happen, which an update would lose.
        let updated =
            if self.update && case.script.known_failure.is_none() { self.update_case(&mut case)? } else { Ok(false) };
        let result = match &updated {
            Ok(_) => self.converse(|engine| run(&case.script, engine, self.timeout))?,
            Err(failure) => Err(failure.clone()),
        };
        let verdict = match (&result, &case.script.known_failure) {
            (Ok(()), None) => Verdict::Passed,
            (Ok(()), Some(_)) => Verdict::Xpassed,
            (Err(_), None) => Verdict::Failed,
            (Err(_), Some(_)) => Verdict::Xfailed,
        };
        let (mismatch, evidence) = result.err().unzip();
        Ok(Outcome {
            path: case.path.display().to_string(),
            status: verdict,
            updated: updated.unwrap_or(false),
            seconds: start.elapsed().as_secs_f64(),
            xfail: case.script.known_failure,
            mismatch,
            evidence,
        })
    }

    /// Rewrites the script, and says whether that changed it.
    fn update_case(&self, case: &mut Case) -> anyhow::Result<Result<bool, (Mismatch, Evidence)>> {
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
        match recorded {
            Ok(text) if text != case.file.text => {
                let bytes = case.file.encode(&text);
                case.file.text = text;
                case.script = parse(&case.path, &case.file, &mut Patterns::new())
                    .map_err(|errors| anyhow::anyhow!(errors.join("\n")))?;
                files::write_bytes(&case.path, &bytes)?;
                Ok(Ok(true))
            }
            unchanged => Ok(unchanged.map(|_| false)),
        }
    }
}
