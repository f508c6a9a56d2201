//! `tictac suite`: scores an engine on positions with known answers, using only the commands that a match uses.

mod answer;
mod baseline;
pub(crate) mod epd;
mod growing;
mod load;
mod report;

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::bail;

use self::answer::Answer;
pub(crate) use self::baseline::Baseline;
pub(crate) use self::growing::GrowingSuite;
use self::load::Entry;
pub(crate) use self::load::load;
pub(crate) use self::report::Score;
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
    baseline: Option<Baseline>,
) -> anyhow::Result<Score> {
    let (start, name) = (Instant::now(), OnceLock::new());
    // An engine is started afresh whenever the rules change, so positions with the same rules are asked together.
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
    let positions: Vec<Answer> = answers.into_iter().map(|(_, answer)| answer).collect();
    let (solved, total) = (positions.iter().filter(|answer| answer.solved).count(), positions.len());
    let (engine, seconds) = (name.into_inner().flatten(), start.elapsed().as_secs_f64());
    let changes = baseline.map(|baseline| baseline.compare(&positions));
    Ok(Score { engine, go: go.to_string(), solved, total, seconds, positions, changes })
}
