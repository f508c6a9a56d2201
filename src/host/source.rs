//! Where `review` and `replay` find their games: in a run's folder, or in a PGN file.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::{console, interrupt};
use crate::game::RuleSet;
use crate::pgn::{self, Pgn};
use crate::run::{Folder, GameRecord, Run};
use crate::text::file::{NOT_TEXT, TextFile};

const LARGEST_PGN_MIB: u64 = 1024;

pub(crate) struct Source {
    pub path: PathBuf,
    games: Games,
}

enum Games {
    Run(Box<Run>),
    /// With the rule set of the games that name none.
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
        Ok(Self { path: path.into(), games })
    }

    pub(crate) fn run(&self) -> Option<&Run> {
        if let Games::Run(run) = &self.games { Some(run) } else { None }
    }

    /// Fails if a copy of the games would have damaged comments.
    pub(crate) fn check_copyable(&self) -> anyhow::Result<()> {
        if let Games::Pgn(file, _) = &self.games
            && let Some(line) = file.first_garbled_line(|line| line)
        {
            bail!("{}:{line}: {NOT_TEXT}", self.path.display());
        }
        Ok(())
    }

    /// Visits each game whose id is wanted, with what gives it as PGN. Returns the last id of all, or 0.
    pub(crate) fn games(
        &self,
        is_wanted: impl Fn(u64) -> bool,
        mut visit: impl FnMut(&GameRecord, &dyn Fn() -> Pgn) -> anyhow::Result<()>,
    ) -> anyhow::Result<u64> {
        let (mut last, name) = (0, self.path.display());
        let mut takes = |id| {
            last = last.max(id);
            if interrupt::requested() { Err(anyhow!("interrupted")) } else { Ok(is_wanted(id)) }
        };
        let located = |error: pgn::Error| {
            anyhow!("{name}:{error}{}", if error.lacks_variant { "; --game gives the rule set" } else { "" })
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
                    let draft = draft.map_err(located)?;
                    if takes(draft.number())? {
                        let (pgn, end) = draft.play(*rule_set).map_err(located)?;
                        let game = GameRecord::of_pgn(draft.number(), &pgn, &end);
                        pgn.doubts().iter().for_each(|doubt| console::warn_once(format!("{name}: {doubt}")));
                        visit(&game, &|| pgn.clone())?;
                    }
                }
            }
        }
        Ok(last)
    }
}
