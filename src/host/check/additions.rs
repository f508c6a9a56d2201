//! Finds out which of our additions to UGI an engine has, and whether they are right.

use super::question::Question;
use super::report::NeededFor;
use super::rules::{Corpus, RESULTS};
use super::under_test::{Checked, EngineUnderTest, Problem};
use super::{Check, Run};
use crate::game::Game;
use crate::protocol::{Command, Query};

/// Each with the number of positions in which it is asked. A question gets more if it alone can show some rule.
const QUESTIONS: [(&str, Question, usize); 11] = [
    ("query moves", Question::Query(Query::Moves), 500),
    ("query fen", Question::Query(Query::Fen), 1000),
    ("query score", Question::Query(Query::Score), 1000),
    ("query bag", Question::Query(Query::Bag), 100),
    ("query history", Question::Query(Query::History), 100),
    ("query seed", Question::Query(Query::Seed), 1),
    ("query state", Question::Query(Query::State), 50),
    ("query pgn", Question::Query(Query::Pgn), 100),
    ("query legal", Question::Legal, 200),
    ("go searchmoves", Question::Forced, 50),
    ("go perft", Question::Perft(2), 100),
];
const STEPS: usize = 100;

pub(super) fn checks(corpora: &[Corpus]) -> Vec<Check<'_>> {
    let mut checks = Vec::new();
    for (name, question, positions) in QUESTIONS {
        let is_of_trek = matches!(question, Question::Query(Query::Score | Query::Bag));
        let corpora: Vec<&Corpus> = corpora.iter().filter(|it| it.rule_set.is_trek() || !is_of_trek).collect();
        let Some(first) = corpora.first().map(|corpus| corpus.rule_set) else { continue };
        let run: Run = Box::new(move |tested| corpora.iter().try_for_each(|it| ask(tested, it, question, positions)));
        checks.push(Check::of_rules(name, NeededFor::Addition, first, run));
    }
    for verb in ["play", "moves", "undo"] {
        let run: Run = Box::new(move |tested| step(tested, &corpora[0], verb));
        checks.push(Check::of_rules(verb, NeededFor::Addition, corpora[0].rule_set, run));
    }
    checks
}

fn ask(tested: &mut EngineUnderTest, corpus: &Corpus, question: Question, positions: usize) -> Checked {
    if std::mem::replace(&mut tested.rule_set, corpus.rule_set) != corpus.rule_set {
        tested.restart()?;
    }
    if !tested.offers(question)? {
        return Err(Problem::Absent);
    }
    if let Question::Perft(_) = question {
        tested.compare([tested.new_game()].into_iter(), &[Question::Perft(3)], corpus.time)?;
    }
    let games = corpus.games().filter(|game| question != Question::Forced || game.outcome().is_none());
    tested.compare(games.take(positions), &[question], corpus.time / 5)
}

/// The commands that make or take back a game's last move with `verb`, and the game that they lead to.
fn by_way_of(verb: &str, game: &Game) -> Option<(String, Game)> {
    let (mut before, (mv, drawn)) = (game.clone(), game.played().pop()?);
    before.undo(1);
    let draw = drawn.map(|tile| format!(" {}", tile.as_draw())).unwrap_or_default();
    Some(match verb {
        "undo" => (format!("position {}\n{}", game.history(), Command::Undo(1)), before),
        _ => (format!("position {}\n{verb} {mv}{draw}", before.history()), game.clone()),
    })
}

/// The command `verb` counts as present if it changes whose turn it is.
fn step(tested: &mut EngineUnderTest, corpus: &Corpus, verb: &str) -> Checked {
    let questions = tested.offered(&[&RESULTS[..], &[Query::Moves, Query::Fen].map(Question::Query)].concat())?;
    let mut opened = tested.new_game();
    opened.play(opened.legal_moves()[0]).ok();
    let games = [opened].into_iter().chain(corpus.games().take(STEPS));
    for (index, (commands, game)) in games.flat_map(|game| by_way_of(verb, &game)).enumerate() {
        if index == 0 && tested.difference_after(&commands, &game, &[Question::Query(Query::P1Turn)]).is_some() {
            return Err(Problem::Absent);
        } else if let Some(difference) = tested.difference_after(&commands, &game, &questions) {
            let commands = commands.replace('\n', "' and '");
            let advice = format!("After '{commands}', the engine does not hold this game:\n{difference}");
            return Err(Problem::WrongAnswer(advice));
        }
    }
    Ok(())
}
