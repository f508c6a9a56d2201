//! Asks an engine for its move in each position, with only the commands that a match uses.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::bail;

use super::answer::Answer;
use super::load::Entry;
use super::report::Score;
use crate::host::client::{Player, PlayerConfig};
use crate::host::jobs;
use crate::protocol::Go;
use crate::text::one_line;

/// Each move is asked for with `go`, and must come within `allowed`.
pub(crate) fn run(
    entries: &[Entry],
    config: &PlayerConfig,
    go: &Go,
    allowed: Duration,
    jobs: usize,
) -> anyhow::Result<Score> {
    let (start, name) = (Instant::now(), OnceLock::new());
    // An engine is started afresh whenever the rules change.
    let mut order: Vec<(usize, &Entry)> = entries.iter().enumerate().collect();
    order.sort_by_key(|(_, entry)| (entry.problem.game.rule_set().name(), entry.problem.game.move_limit()));

    let start_player = || {
        let mut player = Player::start(config)?;
        let ready = player.set_up(Some(order[0].1.problem.game.rules()));
        if let Some(Entry { path, line, problem }) =
            entries.iter().find(|entry| !player.identity.plays(entry.problem.game.rule_set().name()))
        {
            let game = problem.game.rule_set();
            bail!("{}:{line}: the engine does not play {game}: its option Game lacks it", one_line(path));
        }
        name.get_or_init(|| player.identity.name.clone());
        Ok(ready.map(|()| player)?)
    };
    let mut answers = jobs::map(jobs, &order, start_player, |player, &(place, entry)| {
        let (asked, game) = (Instant::now(), &entry.problem.game);
        match player.new_game(game.rules()).and_then(|()| player.choose(game, &game.history(), go.clone(), allowed)) {
            Err(fault) if fault.is_unfit() => Err(fault.into()),
            choice => Ok((place, Answer::new(entry, choice.map(|choice| choice.mv), asked.elapsed()))),
        }
    })?;
    answers.sort_by_key(|&(place, _)| place);
    let answers = answers.into_iter().map(|(_, answer)| answer).collect();
    Ok(Score::new(name.into_inner().flatten(), go, answers, start.elapsed()))
}
