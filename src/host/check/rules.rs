//! Checks of an engine's rules: its moves and its results, in thousands of positions.

use std::sync::OnceLock;
use std::time::Duration;

use super::Check;
use super::positions::{OTHER_BOARDS, USUAL_BOARD, empty_board, histories};
use super::question::Question;
use super::repeats::with_move_barred;
use super::report::NeededFor;
use super::under_test::{Checked, EngineUnderTest, Problem};
use crate::game::{Game, RuleSet, Setup};
use crate::protocol::Query;

/// The longest that one comparison takes. Several rule sets share it, down to a quarter each.
const TIME: Duration = Duration::from_secs(10);
/// An engine that can list its moves, or is told them, is asked to choose a move only this often.
const FEW_CHOICES: usize = 150;
const REPEATED_CHOICES: usize = 20;
pub(super) const RESULTS: [Question; 3] =
    [Question::Query(Query::Result), Question::Query(Query::GameOver), Question::Query(Query::P1Turn)];

/// A rule set's positions, which are made when they are first needed.
pub(super) struct Corpus {
    pub rule_set: RuleSet,
    pub time: Duration,
    boards: &'static [(u8, u8)],
    histories: OnceLock<Vec<String>>,
}

impl Corpus {
    pub(super) fn new(rule_set: RuleSet, rule_sets: usize) -> Self {
        Self { rule_set, time: TIME / rule_sets.min(4) as u32, boards: &USUAL_BOARD, histories: OnceLock::new() }
    }

    pub(super) fn games(&self) -> impl Iterator<Item = Game> {
        let histories = self.histories.get_or_init(|| histories(self.rule_set, self.boards));
        histories.iter().flat_map(|history| Game::from_history(Setup::new(self.rule_set), history))
    }

    /// A match never asks for a move in a finished game.
    pub(super) fn unfinished(&self) -> impl Iterator<Item = Game> {
        self.games().filter(|game| game.outcome().is_none())
    }
}

/// The question that makes the engine list its moves, if there is one.
fn lister(tested: &mut EngineUnderTest) -> Checked<Option<Question>> {
    for question in [Question::Query(Query::Moves), Question::Perft(1)] {
        if tested.offers(question)? {
            return Ok(Some(question));
        }
    }
    Ok(None)
}

fn moves(tested: &mut EngineUnderTest, corpus: &Corpus) -> Checked {
    let (lister, is_told) = (lister(tested)?, tested.is_told());
    lister.map_or(Ok(()), |lister| tested.compare(corpus.unfinished(), &[lister], corpus.time))?;
    let is_only_sign = lister.is_none() && !is_told;
    let can_force = is_only_sign && tested.offers(Question::Forced)?;
    let questions = if can_force { &[Question::Choice, Question::Forced][..] } else { &[Question::Choice] };
    let games = corpus.unfinished().take(if is_only_sign { usize::MAX } else { FEW_CHOICES });
    tested.compare(games, questions, corpus.time)?;

    // An engine that forgets repetition shows it only if the move that it likes is the barred one.
    let mut barred = Vec::new();
    let bars = |game: &Game| !is_told && game.two().is_some_and(|it| it.rules().bars_repetition && !it.in_opening());
    for game in corpus.unfinished().filter(bars).filter(|game| game.plies() == 0).take(REPEATED_CHOICES) {
        barred.extend(with_move_barred(&game, tested.quick_move(&game, &game.history())?));
    }
    tested.compare(barred.into_iter(), &[Question::Choice], corpus.time)
}

fn results(tested: &mut EngineUnderTest, corpus: &Corpus) -> Checked {
    let offered = tested.offered(&RESULTS)?;
    tested.compare(corpus.games(), &offered, corpus.time)?;
    if offered.len() == RESULTS.len() { Ok(()) } else { Err(Problem::Absent) }
}

/// Other boards count as absent if the engine cannot even begin a game on each of them.
fn other_boards(tested: &mut EngineUnderTest, usual: &Corpus) -> Checked {
    let corpus = Corpus { boards: &OTHER_BOARDS, time: usual.time / 4, histories: OnceLock::new(), ..*usual };
    let questions = [lister(tested)?.ok_or(Problem::Absent)?];
    for board in OTHER_BOARDS {
        let history = format!("{} moves a1", empty_board(board, "b2"));
        let game = Game::from_history(Setup::new(corpus.rule_set), &history).map_err(|_| Problem::Absent)?;
        if tested.difference(&game, &questions).is_some() {
            return Err(Problem::Absent);
        }
    }
    let questions = [&tested.offered(&RESULTS[..1])?[..], &questions].concat();
    tested.compare(corpus.games(), &questions, corpus.time)
}

pub(super) fn checks(corpus: &Corpus) -> Vec<Check<'_>> {
    let check = |name: &str, need, run: fn(&mut EngineUnderTest, &Corpus) -> Checked| {
        let name = format!("{}: {name}", corpus.rule_set);
        Check::of_rules(&name, need, corpus.rule_set, Box::new(move |tested| run(tested, corpus)))
    };
    let mut checks = vec![
        check("legal moves", NeededFor::Match, moves),
        check("query p1turn, gameover and result", NeededFor::Host, results),
    ];
    checks.extend((!corpus.rule_set.is_trek()).then(|| check("other boards", NeededFor::Addition, other_boards)));
    checks
}
