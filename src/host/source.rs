//! Where `review` and `replay` find their games: in a run's folder, or in a PGN file.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::{console, interrupt};
use crate::game::RuleSet;
use crate::pgn::{self, Draft, Pgn};
use crate::run::{Folder, GameRecord, Run};
use crate::text::file::TextFile;

const LARGEST_PGN_MIB: u64 = 1024;

pub(crate) struct Source {
    pub path: PathBuf,
    /// Whether the games will be written out again. If so, a game with a damaged comment is skipped.
    pub is_copied: bool,
    games: Games,
}

/// What a pass over the games found.
#[derive(Default)]
pub(crate) struct Pass {
    /// The last id of all, or 0.
    pub last: u64,
    /// How many of the wanted games could not be read. Each has been reported.
    pub skipped: u64,
}

enum Games {
    Run(Box<Run>),
    /// The file, and the rule set for those of its games that name none.
    Pgn(TextFile, Option<RuleSet>),
}

impl Source {
    pub(crate) fn open(path: &Path, rule_set: Option<RuleSet>) -> anyhow::Result<Self> {
        let games = if path.is_dir() || !path.exists() && path.extension().is_none_or(|end| end != "pgn") {
            Games::Run(Run::open(&[path])?.into())
        } else {
            let is_record = Folder::is_record(&path.file_name().unwrap_or_default().to_string_lossy());
            ensure!(!is_record, "{} is not PGN; name the run's folder instead", path.display());
            // Only the reader of PGN can tell what is a comment.
            Games::Pgn(TextFile::read(path, LARGEST_PGN_MIB, |_| "")?, rule_set)
        };
        Ok(Self { path: path.into(), is_copied: false, games })
    }

    pub(crate) fn run(&self) -> Option<&Run> {
        if let Games::Run(run) = &self.games { Some(run) } else { None }
    }

    /// Visits each readable game whose id is wanted. The visitor also gets a function that gives the game as PGN.
    pub(crate) fn games(
        &self,
        mut is_wanted: impl FnMut(u64) -> bool,
        mut visit: impl FnMut(&GameRecord, &dyn Fn() -> Pgn) -> anyhow::Result<()>,
    ) -> anyhow::Result<Pass> {
        let mut pass = Pass::default();
        let mut takes = |id| {
            pass.last = pass.last.max(id);
            if interrupt::requested() { Err(anyhow!("interrupted")) } else { Ok(is_wanted(id)) }
        };
        match &self.games {
            Games::Run(run) => {
                let mut visit = |game: GameRecord| {
                    if takes(game.id)? { visit(&game, &|| game.as_pgn(&run.settings)) } else { Ok(()) }
                };
                let findings = run.games(|_, game| visit(game))?;
                findings.warnings.iter().for_each(|warning| console::warn_once(warning.to_string()));
                findings.unsound.into_values().try_for_each(visit)?;
            }
            Games::Pgn(file, rule_set) => {
                for draft in pgn::drafts(&file.text, file.is_damaged) {
                    if !takes(draft.number())? {
                        continue;
                    }
                    match self.read(&draft, *rule_set) {
                        Ok((game, pgn)) => visit(&game, &|| pgn.clone())?,
                        Err(error) => {
                            let hint = if error.lacks_rule_set() { "; --game gives the rule set" } else { "" };
                            console::notice(format!("{}:{error}{hint}", self.path.display()));
                            pass.skipped += 1;
                        }
                    }
                }
            }
        }
        Ok(pass)
    }

    fn read(&self, draft: &Draft, rule_set: Option<RuleSet>) -> Result<(GameRecord, Pgn), pgn::Error> {
        let (pgn, end) = draft.play(rule_set)?;
        if self.is_copied {
            draft.check_comments()?;
        }
        Ok((GameRecord::of_pgn(draft.number(), &pgn, &end), pgn))
    }
}
