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

pub(super) fn checks(rule_set: RuleSet) -> Vec<Check> {
    vec![
        Check::new("the option Game", NeededFor::Match, rule_set, game_option),
        Check::new("one bestmove for each go", NeededFor::Match, rule_set, one_best_move),
        Check::new("keeping to the clock", NeededFor::Match, rule_set, clock),
        Check::new("position startpos", NeededFor::Host, rule_set, start_position),
        Check::new("go infinite and stop", NeededFor::Host, rule_set, stop),
        Check::new("isready during a search", NeededFor::Host, rule_set, ready_while_searching),
        Check::new("quit", NeededFor::Host, rule_set, quit),
        Check::new("the end of input", NeededFor::Host, rule_set, end_of_input),
    ]
}

fn game_option(tested: &mut EngineUnderTest) -> Checked {
    let rule_set = tested.rule_set.name();
    require(
        tested.player.identity.plays(rule_set),
        format!("Game does not list {rule_set}. Add 'var {rule_set}' to it."),
    )
}

fn no_best_move(tested: &mut EngineUnderTest, advice: &str) -> Checked {
    match tested.best_move(SILENCE) {
        Ok(_) => require(false, advice),
        Err(Failure::Timeout(_)) => Ok(()),
        Err(failure) => Err(advise("Keep running until quit.")(failure)),
    }
}

fn one_best_move(tested: &mut EngineUnderTest) -> Checked {
    let game = tested.new_game();
    for limit in [(Limit::MoveTime, Some(20)), (Limit::Depth, Some(1)), (Limit::Nodes, Some(100))] {
        tested.choose(&game, &game.history(), Go::within([limit]), Duration::ZERO)?;
        no_best_move(tested, "A second bestmove came. Send exactly one for each go.")?;
    }
    Ok(())
}

fn clock(tested: &mut EngineUnderTest) -> Checked {
    let x_to_move = tested.new_game();
    let mut o_to_move = tested.new_game();
    o_to_move.play(x_to_move.legal_moves()[0]).ok();
    let clocks = |x, o, increment| {
        Go::within(
            [(Limit::P1Time, x), (Limit::P2Time, o), (Limit::P1Inc, increment), (Limit::P2Inc, increment)]
                .map(|(limit, ms)| (limit, Some(ms))),
        )
    };
    let cases = [
        (&x_to_move, move_time(100), 100),
        (&x_to_move, clocks(200, 60_000, 0), 200),
        (&o_to_move, clocks(60_000, 200, 0), 200),
        (&x_to_move, clocks(100, 100, 1000), 100),
    ];
    // On a class's usual clock, a bot that takes its own time is soon left with one increment.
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
    begun
        .map(|()| game)
        .map_err(|fault| Problem::Wrong(format!("The engine {}. Keep reading standard input.", fault.cause)))
}

fn ended_by_itself() -> Problem {
    let advice = "UGI allows that, but a host in UCI's tradition expects bestmove to be held until stop.";
    Problem::Doubtful(format!("go infinite ended by itself. {advice}"))
}

fn stop(tested: &mut EngineUnderTest) -> Checked {
    let game = begin_infinite(tested)?;
    let (word, was_stopped) = match tested.best_move(SILENCE) {
        Ok(word) => (word, false),
        Err(Failure::Timeout(_)) => {
            tested.send(Command::Stop)?;
            let answer = tested.best_move(tested.reply_timeout);
            (answer.map_err(advise("Read input while searching, and answer stop with bestmove."))?, true)
        }
        Err(failure) => return Err(advise("Keep running until quit.")(failure)),
    };
    if game.parse_move(&word).is_err() && !word.eq_ignore_ascii_case("resign") {
        return Err(Problem::WrongAnswer(
            "The move after go infinite is illegal. Always have a legal one ready.".into(),
        ));
    }
    tested.send(Command::Stop)?;
    no_best_move(tested, "A stop with no search brought a bestmove. Ignore it.")?;
    if was_stopped { Ok(()) } else { Err(ended_by_itself()) }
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
