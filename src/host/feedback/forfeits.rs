//! A bot's forfeits, grouped by their cause, in words that its author may read.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use regex::Regex;
use serde::Serialize;

use crate::host::client::Diagnostics;
use crate::host::report::Scrubber;
use crate::run::{Forfeit, ForfeitReason, Run};
use crate::text;

/// Forfeits that differ only in their figures and moves. The cause and the traceback are those of the first.
#[derive(Serialize)]
pub(super) struct Group {
    cause: String,
    traceback: String,
    games: Vec<u64>,
}

/// A shard numbers its games in its own way, so a log is known by its first line.
fn diagnostics(run: &Run, forfeit: &Forfeit) -> Option<Diagnostics> {
    let id = forfeit.log.as_ref()?.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    let mut logs = run.parts.iter().flat_map(|(folder, _)| folder.forfeit_log(id));
    logs.find(|log| log.starts_with(&forfeit.heading(id))).map(|log| Diagnostics::errors_in(&log))
}

impl Group {
    /// For each engine, the largest group first.
    pub(super) fn all(run: &Run, scrubber: &Scrubber) -> anyhow::Result<BTreeMap<String, Vec<Self>>> {
        let (particulars, mut groups) = (Regex::new(r"\B'[^']*'|\S*\d\S*")?, BTreeMap::new());
        run.games(|_, game| {
            let Some(forfeit) = game.forfeit() else { return Ok(()) };
            let said = diagnostics(run, forfeit).unwrap_or_default();
            let error = text::error_line(&said.stderr).filter(|_| forfeit.reason == ForfeitReason::Crash);
            let kind = particulars.replace_all(&format!("{} {error:?}", forfeit.cause), "").into_owned();
            let first = || Self {
                cause: scrubber.line(&forfeit.cause),
                traceback: scrubber.lines(said.last_errors()),
                games: Vec::new(),
            };
            groups.entry((forfeit.engine.clone(), kind)).or_insert_with(first).games.push(game.id);
            Ok(())
        })?;
        let (mut groups, mut by_engine) = (Vec::from_iter(groups), BTreeMap::<_, Vec<_>>::new());
        groups.sort_by_key(|(_, group)| Reverse(group.games.len()));
        groups.into_iter().for_each(|((engine, _), group)| by_engine.entry(engine).or_default().push(group));
        Ok(by_engine)
    }
}
