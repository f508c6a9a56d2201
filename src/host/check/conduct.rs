//! Checks of how an engine behaves, whatever the game: searches, clocks, stopping and exiting.

use std::time::Duration;

use super::Check;
use super::question::move_time;
use super::report::NeededFor;
use super::under_test::{Checked, EngineUnderTest, Problem, advise, require};
use crate::game::{Game, RuleSet};
use crate::host::client::Failure;
use crate::protocol::{Command, Go, Limit};

/// What `tictac match` allows beyond a limit, by default.
const MARGIN: Duration = Duration::from_millis(100);
/// How long to listen for a line that must not come.
const SILENCE: Duration = Duration::from_millis(200);

pub(super) fn checks(rule_set: RuleSet) -> Vec<Check<'static>> {
    vec![
        Check::of_conduct("the option Game", NeededFor::Match, rule_set, game_option),
        Check::of_conduct("one bestmove for each go", NeededFor::Match, rule_set, one_best_move),
        Check::of_conduct("keeping to the clock", NeededFor::Match, rule_set, clock),
        Check::of_conduct("position startpos", NeededFor::Host, rule_set, start_position),
        Check::of_conduct("go infinite and stop", NeededFor::Host, rule_set, stop),
        Check::of_conduct("isready during a search", NeededFor::Host, rule_set, ready_while_searching),
        Check::of_conduct("quit", NeededFor::Host, rule_set, quit),
        Check::of_conduct("the end of input", NeededFor::Host, rule_set, end_of_input),
    ]
}

fn game_option(tested: &mut EngineUnderTest) -> Checked {
    let rule_set = tested.rule_set.name();
    let advice = format!("Game does not list {rule_set}. Add 'var {rule_set}' to it.");
    require(tested.player.identity.plays(rule_set), advice)
}

/// The word of a `bestmove` that comes while the engine should be silent.
fn unasked_move(tested: &mut EngineUnderTest) -> Checked<Option<String>> {
    match tested.best_move(SILENCE) {
        Ok(word) => Ok(Some(word)),
        Err(Failure::Timeout(_)) => Ok(None),
        Err(failure) => Err(advise("Keep running until quit.")(failure)),
    }
}

fn one_best_move(tested: &mut EngineUnderTest) -> Checked {
    let game = tested.new_game();
    for limit in [(Limit::MoveTime, Some(20)), (Limit::Depth, Some(1)), (Limit::Nodes, Some(100))] {
        tested.choose(&game, &game.history(), Go::within([limit]), Duration::ZERO)?;
        require(unasked_move(tested)?.is_none(), "A second bestmove came. Send exactly one for each go.")?;
    }
    Ok(())
}

fn clock(tested: &mut EngineUnderTest) -> Checked {
    let x_to_move = tested.new_game();
    let mut o_to_move = tested.new_game();
    o_to_move.play(x_to_move.legal_moves()[0]).ok();
    let clocks = |x, o, increment| {
        let limits = [(Limit::P1Time, x), (Limit::P2Time, o), (Limit::P1Inc, increment), (Limit::P2Inc, increment)];
        Go::within(limits.map(|(limit, ms)| (limit, Some(ms))))
    };
    let cases = [
        (&x_to_move, move_time(100), 100),
        (&x_to_move, clocks(200, 60_000, 0), 200),
        (&o_to_move, clocks(60_000, 200, 0), 200),
        (&x_to_move, clocks(100, 100, 1000), 100),
    ];
    // On a class's usual clock, a slow bot soon has only one increment left. So a bot's folder is tried on that too.
    let at_the_end = tested.player.config.engine.folder().map(|_| (&x_to_move, clocks(10, 1000, 10), 10));
    for (game, go, allowed) in cases.into_iter().chain(at_the_end) {
        let allowed = Duration::from_millis(allowed);
        // A busy machine can make one answer late, so the check fails only if three are.
        let mut taken = Duration::MAX;
        for _ in 0..3 {
            if taken > allowed + MARGIN {
                taken = tested.choose(game, &game.history(), go.clone(), allowed)?.1;
            }
        }
        let advice = "Answer within movetime, and within the mover's own clock; the increment comes after the move.";
        require(taken <= allowed + MARGIN, format!("'{go}' took {} ms. {advice}", taken.as_millis()))?;
    }
    Ok(())
}

fn start_position(tested: &mut EngineUnderTest) -> Checked {
    let mut game = tested.new_game();
    let deals = tested.player.identity.declares("Seed");
    if deals {
        tested.send(tested.player.identity.set_option("Seed", &game.seed().to_string()))?;
    }
    let mut history = "startpos".to_owned();
    for _ in 0..4 {
        let mv = tested.quick_move(&game, &history).map_err(|problem| match problem {
            Problem::Wrong(what) => {
                let problem = if deals { Problem::WrongAnswer } else { Problem::Wrong };
                problem(format!("{what} startpos is {}; Trek deals from seed 1.", game.first_fen()))
            }
            other => other,
        })?;
        history += &format!("{} {mv}", if game.plies() == 0 { " moves" } else { "" });
        game.play(mv).ok();
    }
    Ok(())
}

fn begin_infinite(tested: &mut EngineUnderTest) -> Checked<Game> {
    let (game, deadline) = (tested.new_game(), tested.reply_deadline());
    let begun = tested.player.go(&game, &game.history(), Go::infinite(), deadline);
    begun.map_err(|fault| Problem::Wrong(format!("The engine {}. Keep reading standard input.", fault.cause)))?;
    Ok(game)
}

fn ended_by_itself() -> Problem {
    let advice = "UGI allows that, but a host in UCI's tradition expects bestmove to be held until stop.";
    Problem::Doubtful(format!("go infinite ended by itself. {advice}"))
}

fn stop(tested: &mut EngineUnderTest) -> Checked {
    let game = begin_infinite(tested)?;
    let early = unasked_move(tested)?;
    let word = match early.clone() {
        Some(word) => word,
        None => {
            tested.send(Command::Stop)?;
            let answer = tested.best_move(tested.reply_timeout);
            answer.map_err(advise("Read input while searching, and answer stop with bestmove."))?
        }
    };
    if game.parse_move(&word).is_err() && !word.eq_ignore_ascii_case("resign") {
        let advice = "The move after go infinite is illegal. Always have a legal one ready.";
        return Err(Problem::WrongAnswer(advice.into()));
    }
    tested.send(Command::Stop)?;
    require(unasked_move(tested)?.is_none(), "A stop with no search brought a bestmove. Ignore it.")?;
    if early.is_none() { Ok(()) } else { Err(ended_by_itself()) }
}

fn ready_while_searching(tested: &mut EngineUnderTest) -> Checked {
    begin_infinite(tested)?;
    let asked = tested.reply_deadline();
    let pending = tested.player.process.synchronise(&[], asked);
    let pending = pending.map_err(advise("Search on another thread, so that isready is answered at once."))?;
    if pending.best_moves == 0 {
        return Ok(());
    }
    // If the search also ends this soon without isready, then isready was not what ended it.
    let taken = asked.elapsed();
    begin_infinite(tested)?;
    match tested.best_move(2 * taken + SILENCE) {
        Ok(_) => Err(ended_by_itself()),
        Err(_) => require(false, "isready ended the infinite search. Answer isready and search on."),
    }
}

fn quit(tested: &mut EngineUnderTest) -> Checked {
    tested.send(Command::Quit)?;
    exits(tested, "Exit with status 0 on quit.")
}

fn end_of_input(tested: &mut EngineUnderTest) -> Checked {
    tested.player.process.close_input();
    exits(tested, "Exit with status 0 when standard input ends, or the engine outlives a host that dies.")
}

fn exits(tested: &mut EngineUnderTest, advice: &str) -> Checked {
    let deadline = tested.reply_deadline();
    let status = tested.player.process.exit_status(deadline).map_err(advise(advice))?;
    if status.success() { Ok(()) } else { Err(advise(advice)(Failure::Gone(Some(status)))) }
}
