//! Solves a board into a table's file, showing its progress.

use std::fs;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use tempfile::TempDir;

use super::outputs::Kind;
use super::{console, interrupt};
use crate::game::{Game, RuleSet, Rules, two};
use crate::solve::solver::{self, Counts, Stage};
use crate::solve::table::TableId;
use crate::solve::{folder_named, has_current_table, solve_command};

pub(crate) fn rules_of(rule_set: RuleSet) -> anyhow::Result<two::Rules> {
    let Rules::Two(rules) = rule_set.rules() else { bail!("only Tic Tac Two can be solved, and {rule_set} is Trek") };
    Ok(rules)
}

pub(crate) fn solve_into(folder: &Path, id: TableId) -> anyhow::Result<Counts> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let path = folder.join(id.file_name());
    Kind::Table.check(&path)?;
    let bar = console::progress(Some(1));
    let solved = solver::solve(id.size, rules_of(id.rule_set)?, |stage| {
        match stage {
            Stage::Board(ply, counts) => {
                bar.set_length(counts.positions);
                bar.set_position(counts.wins + counts.losses);
                bar.set_message(format!("decided within {ply} plies"));
            }
            Stage::Repetition => bar.set_message("decided on the board; now finding what repetition decides"),
        }
        ensure!(!interrupt::requested(), "interrupted");
        Ok(())
    });
    bar.finish_and_clear();
    let (values, counts) = solved?;
    Kind::Table.write(&path, |file| Ok(id.write(&values, file)?))?;
    Ok(counts)
}

/// Makes sure that our engine has a table for each board that can be solved. If the folder that its option
/// `Tables` names lacks one, all the boards are solved into a temporary folder, which is returned.
pub(crate) fn provide_tables(
    games: impl Iterator<Item = Game>,
    option: Option<&str>,
) -> anyhow::Result<Option<TempDir>> {
    let mut boards = Vec::new();
    for id in games.filter_map(|game| TableId::of(game.rule_set(), game.two()?)) {
        if !boards.contains(&id) {
            boards.push(id);
        }
    }
    let named = folder_named(option.unwrap_or("auto"));
    let is_off = named.is_none() && option.is_some_and(|value| !value.eq_ignore_ascii_case("auto"));
    let lacking = boards.iter().find(|&&id| !is_off && !has_current_table(named.as_deref(), id));
    let Some(&lacking) = lacking else { return Ok(None) };
    let command = named.map_or_else(|| lacking.solve_command(), |folder| solve_command(lacking, &folder));
    console::notice(format!("Solving first, as there is no current table of {lacking}. To keep one, run: {command}"));
    let folder =
        tempfile::Builder::new().prefix("tictac-tables-").tempdir().context("cannot make a temporary folder")?;
    for id in boards {
        solve_into(folder.path(), id)?;
    }
    Ok(Some(folder))
}
