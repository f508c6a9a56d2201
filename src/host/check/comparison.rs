//! Looks for a difference of rules, and for the shortest game that shows it.

use std::iter::successors;
use std::time::{Duration, Instant};

use super::difference::Difference;
use super::question::{Error, Question, position_command};
use super::under_test::{Checked, EngineUnderTest, Problem};
use crate::game::Game;

const TIME_TO_SHORTEN: Duration = Duration::from_secs(5);

impl EngineUnderTest<'_> {
    /// Gives the engine a game, and returns its first wrong answer.
    pub(super) fn difference(&mut self, game: &Game, questions: &[Question]) -> Option<Difference> {
        self.difference_after(&position_command(game), game, questions)
    }

    /// As `difference`, with other `commands` that lead to the game.
    pub(super) fn difference_after(&mut self, commands: &str, game: &Game, asked: &[Question]) -> Option<Difference> {
        let sent = self.player.process.send(commands, self.reply_deadline()).map_err(Error::from);
        asked.iter().find_map(|&question| {
            let deadline = self.reply_deadline();
            let error = sent.clone().and_then(|()| question.put(&mut self.player, game, deadline)).err()?;
            let command = question.command(game, self.is_told());
            Some(Difference { earlier: Vec::new(), game: game.clone(), question, command, error })
        })
    }

    /// Asks about each game until the time is up or an answer differs. No answer about the first game means `Absent`.
    pub(super) fn compare(
        &mut self,
        games: impl Iterator<Item = Game>,
        questions: &[Question],
        time: Duration,
    ) -> Checked {
        let (start, mut earlier) = (Instant::now(), Vec::new());
        for game in games.take_while(|_| !questions.is_empty() && start.elapsed() < time) {
            let command = position_command(&game);
            match self.difference_after(&command, &game, questions) {
                Some(Difference { error: Error::Unanswered, .. }) if earlier.is_empty() => return Err(Problem::Absent),
                Some(difference) => return Err(Problem::Differs(Box::new(self.reproduced(difference, &earlier)))),
                None => self.positions += 1,
            }
            earlier.push(command);
        }
        Ok(())
    }

    /// The shortest form of a difference that a new process shows too, so that a script can show it. Some of the
    /// `earlier` commands may have to come first.
    fn reproduced(&mut self, found: Difference, earlier: &[String]) -> Difference {
        let short = self.shortened(found.clone());
        // The engine may choose its move at random, so that need not recur.
        if found.question == Question::Choice || self.recurs(&short, &[]) {
            return short;
        }
        let counts = successors(Some(0), |&count| (count < earlier.len()).then(|| earlier.len().min(2 * count + 1)));
        let needed = counts.map(|count| &earlier[earlier.len() - count..]).find(|last| self.recurs(&found, last));
        needed.map_or(short, |needed| Difference { earlier: needed.to_vec(), ..found })
    }

    fn recurs(&mut self, Difference { game, question, .. }: &Difference, earlier: &[String]) -> bool {
        self.diagnostics.get_or_insert_with(|| self.player.process.diagnostics().brief());
        self.restart().and_then(|()| earlier.iter().try_for_each(|line| self.send(line))).is_ok()
            && self.difference(game, &[*question]).is_some()
    }

    fn shortened(&mut self, mut best: Difference) -> Difference {
        let start = Instant::now();
        // A crash is explained by its own conversation, and not by those that follow.
        self.diagnostics = matches!(best.error, Error::Fault(_)).then(|| self.player.process.diagnostics().brief());
        let (question, mut must_restart) = (best.question, self.diagnostics.is_some());
        let mut ask = |game: Game| {
            let is_ready = start.elapsed() < TIME_TO_SHORTEN && (!must_restart || self.restart().is_ok());
            let found = is_ready.then(|| self.difference(&game, &[question]))?;
            must_restart = matches!(found, Some(Difference { error: Error::Fault(_), .. }));
            found
        };
        // An engine that went wrong earlier in the game shows only the aftermath here.
        let earlier =
            (0..best.game.plies()).find_map(|plies| ask(excerpt_of(&best.game, 0, plies..best.game.plies())?));
        best = earlier.unwrap_or(best);
        while let Some(shorter) =
            shorter_games(&best.game).find_map(|game| ask(game).filter(|it| it.error == best.error))
        {
            best = shorter;
        }
        best
    }
}

/// The game from its position after `from` plies, and without the plies that are `left_out`.
fn excerpt_of(game: &Game, from: usize, left_out: std::ops::Range<usize>) -> Option<Game> {
    let mut start = game.clone();
    start.undo(game.plies() - from);
    let mut excerpt = Game::from_fen(game.rules(), &start.fen()).ok()?;
    for (_, (mv, drawn)) in (0..).zip(game.played()).skip(from).filter(|(ply, _)| !left_out.contains(ply)) {
        excerpt.play(mv).ok()?;
        drawn.map_or(Ok(()), |tile| excerpt.play_word(&tile.as_draw())).ok()?;
    }
    Some(excerpt)
}

/// Games that end in the same position: with a later start, or without a detour. A finished one keeps its last move.
fn shorter_games(game: &Game) -> impl Iterator<Item = Game> + use<> {
    let (game, plies) = (game.clone(), game.plies());
    let later = (1..=plies.saturating_sub(game.outcome().is_some().into())).rev().map(|from| (from, 0..0));
    let detours = (2..plies).rev().flat_map(move |length| (0..=plies - length).map(move |at| (0, at..at + length)));
    later.chain(detours).filter_map(move |(from, left_out)| {
        excerpt_of(&game, from, left_out).filter(|it| it.key() == game.key() && it.outcome() == game.outcome())
    })
}
