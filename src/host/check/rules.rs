//! Checks of an engine's rules: its moves and its results, in thousands of positions.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::Check;
use super::positions::{OTHER_BOARDS, USUAL_BOARD, histories};
use super::question::Question;
use super::repeats::with_move_barred;
use super::report::NeededFor;
use super::under_test::{Checked, EngineUnderTest, Problem};
use crate::game::{Game, RuleSet, Setup};
use crate::protocol::Query;

/// The longest that one comparison takes. Several rule sets share it, down to a quarter each.
const TIME: Duration = Duration::from_secs(10);
/// For an engine whose choices are not the only sign of its rules, or which is told the moves.
const FEW_CHOICES: usize = 150;
const REPEATED_CHOICES: usize = 20;
pub(super) const RESULTS: [Question; 3] =
    [Question::Query(Query::Result), Question::Query(Query::GameOver), Question::Query(Query::P1Turn)];

type Histories = LazyLock<Vec<String>, Box<dyn FnOnce() -> Vec<String> + Send>>;

/// A rule set's positions, which are made when they are first needed.
#[derive(Clone)]
pub(super) struct Corpus {
    pub rule_set: RuleSet,
    pub time: Duration,
    histories: Arc<Histories>,
}

impl Corpus {
    pub(super) fn new(rule_set: RuleSet, rule_sets: usize) -> Self {
        Self::on(&USUAL_BOARD, rule_set, TIME / rule_sets.min(4) as u32)
    }

    fn on(boards: &'static [(u8, u8)], rule_set: RuleSet, time: Duration) -> Self {
        Self { rule_set, time, histories: Arc::new(LazyLock::new(Box::new(move || histories(rule_set, boards)))) }
    }

    pub(super) fn games(&self) -> impl Iterator<Item = Game> {
        self.histories.iter().flat_map(|history| Game::from_history(Setup::new(self.rule_set), history))
    }

    /// A match asks about no other.
    pub(super) fn unfinished(&self) -> impl Iterator<Item = Game> {
        self.games().filter(|game| game.outcome().is_none())
    }
}

impl EngineUnderTest {
    /// The question that makes it list its moves, if one does.
    pub(super) fn lister(&mut self) -> Checked<Option<Question>> {
        for question in [Question::Query(Query::Moves), Question::Perft(1)] {
            if self.offers(question)? {
                return Ok(Some(question));
            }
        }
        Ok(None)
    }
}

fn moves(tested: &mut EngineUnderTest, corpus: &Corpus) -> Checked {
    let (lister, is_told) = (tested.lister()?, tested.is_told());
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

/// It is absent if the engine cannot even begin a game on each of them.
fn other_boards(tested: &mut EngineUnderTest, usual: &Corpus) -> Checked {
    let corpus = Corpus::on(&OTHER_BOARDS, usual.rule_set, usual.time / 4);
    let questions = [tested.lister()?.ok_or(Problem::Absent)?];
    for (size, owned) in OTHER_BOARDS {
        let fen = format!("{} b2 x {owned} {owned} 0 moves a1", vec![size.to_string(); size.into()].join("/"));
        let game = Game::from_history(Setup::new(corpus.rule_set), &fen).map_err(|_| Problem::Absent)?;
        tested
            .difference(&game, &format!("position {}", game.history()), &questions)
            .map_or(Ok(()), |_| Err(Problem::Absent))?;
    }
    let questions = [&tested.offered(&RESULTS[..1])?[..], &questions].concat();
    tested.compare(corpus.games(), &questions, corpus.time)
}

pub(super) fn checks(corpus: &Corpus) -> Vec<Check> {
    let check = |name: &str, need, run: fn(&mut EngineUnderTest, &Corpus) -> Checked| {
        let (rule_set, corpus) = (corpus.rule_set, corpus.clone());
        Check::new(format!("{rule_set}: {name}"), need, rule_set, move |tested| run(tested, &corpus)).of_rules()
    };
    let mut checks = vec![
        check("legal moves", NeededFor::Match, moves),
        check("query p1turn, gameover and result", NeededFor::Host, results),
    ];
    checks.extend((!corpus.rule_set.is_trek()).then(|| check("other boards", NeededFor::Addition, other_boards)));
    checks
}
