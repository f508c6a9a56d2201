//! Checks of how an engine behaves, whatever the game: searches, clocks, stopping and exiting.

use std::time::Duration;

use super::Check;
use super::report::NeededFor;
use super::under_test::{Checked, EngineUnderTest, Problem, advise, position_of, require};
use crate::game::{Game, RuleSet};
use crate::host::client::{Deadline, Failure};
use crate::protocol::Command;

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
        tested.identity.accepts("Game", rule_set),
        format!("Game does not list {rule_set}. Add 'var {rule_set}' to it."),
    )
}

fn no_best_move(tested: &mut EngineUnderTest, advice: &str) -> Checked {
    match tested.engine.best_move(Deadline::after(SILENCE)) {
        Ok(_) => require(false, advice),
        Err(Failure::Timeout(_)) => Ok(()),
        Err(failure) => Err(advise("Keep running until quit.")(failure)),
    }
}

fn one_best_move(tested: &mut EngineUnderTest) -> Checked {
    let game = tested.start();
    for go in ["go movetime 20", "go depth 1", "go nodes 100"] {
        tested.send(position_of(&game))?;
        tested.go(&game, go)?;
        tested.legal_answer(&game, tested.reply_deadline())?;
        no_best_move(tested, "A second bestmove came. Send exactly one for each go.")?;
    }
    Ok(())
}

fn clock(tested: &mut EngineUnderTest) -> Checked {
    let x_to_move = tested.start();
    let mut o_to_move = tested.start();
    o_to_move.play(x_to_move.legal_moves()[0]).ok();
    let cases: [(&Game, &str, u64); 4] = [
        (&x_to_move, "go movetime 100", 100),
        (&x_to_move, "go p1time 200 p2time 60000 p1inc 0 p2inc 0", 200),
        (&o_to_move, "go p1time 60000 p2time 200 p1inc 0 p2inc 0", 200),
        (&x_to_move, "go p1time 100 p2time 100 p1inc 1000 p2inc 1000", 100),
    ];
    for (game, go, allowed) in cases {
        let allowed = Duration::from_millis(allowed);
        let mut attempt = || {
            tested.synchronise(&[position_of(game)])?;
            let deadline = Deadline::after(allowed + tested.reply_timeout());
            tested.go(game, go)?;
            tested.legal_answer(game, deadline).map(|_| deadline.elapsed())
        };
        // A busy machine can make one answer late, so the check fails only if three are.
        let mut taken = Duration::MAX;
        for _ in 0..3 {
            if taken > allowed + MARGIN {
                taken = attempt()?;
            }
        }
        let advice = "Answer within movetime, and within the mover's own clock; the increment comes after the move.";
        require(taken <= allowed + MARGIN, format!("'{go}' took {} ms. {advice}", taken.as_millis()))?;
    }
    Ok(())
}

fn start_position(tested: &mut EngineUnderTest) -> Checked {
    let mut game = tested.start();
    if tested.identity.declares("Seed") {
        tested.send(tested.identity.set_option("Seed", &game.seed().to_string()))?;
    }
    let mut moves = Vec::new();
    for _ in 0..4 {
        tested.send(Command::Position(None, moves.join(" ")))?;
        tested.go(&game, "go movetime 5")?;
        let mv = tested.legal_answer(&game, tested.reply_deadline()).map_err(|problem| match problem {
            Problem::Wrong(what) => {
                Problem::Wrong(format!("{what} startpos is {}; Trek deals from seed 1.", game.first_fen()))
            }
            other => other,
        })?;
        game.play(mv).ok();
        moves.push(mv.to_string());
    }
    Ok(())
}

fn begin_infinite(tested: &mut EngineUnderTest) -> Checked<Game> {
    let game = tested.start();
    tested.send(position_of(&game))?;
    tested.go(&game, "go infinite")?;
    Ok(game)
}

fn ended_by_itself() -> Problem {
    let advice = "UGI allows that, but a host in UCI's tradition expects bestmove to be held until stop.";
    Problem::Doubtful(format!("go infinite ended by itself. {advice}"))
}

fn stop(tested: &mut EngineUnderTest) -> Checked {
    let game = begin_infinite(tested)?;
    let (word, was_stopped) = match tested.engine.best_move(Deadline::after(SILENCE)) {
        Ok((word, _)) => (word, false),
        Err(Failure::Timeout(_)) => {
            tested.send(Command::Stop)?;
            let answer = tested.engine.best_move(tested.reply_deadline());
            (answer.map_err(advise("Read input while searching, and answer stop with bestmove."))?.0, true)
        }
        Err(failure) => return Err(advise("Keep running until quit.")(failure)),
    };
    require(game.parse_move(&word).is_ok(), "The move after go infinite is illegal. Always have a legal one ready.")?;
    tested.send(Command::Stop)?;
    no_best_move(tested, "A stop with no search brought a bestmove. Ignore it.")?;
    if was_stopped { Ok(()) } else { Err(ended_by_itself()) }
}

fn ready_while_searching(tested: &mut EngineUnderTest) -> Checked {
    begin_infinite(tested)?;
    let asked = tested.reply_deadline();
    let pending = tested.engine.synchronise(&[], asked);
    let pending = pending.map_err(advise("Search on another thread, so that isready is answered at once."))?;
    if pending.best_moves == 0 {
        return Ok(());
    }
    // If the search also ends this soon without isready, then isready was not what ended it.
    let taken = asked.elapsed();
    begin_infinite(tested)?;
    match tested.engine.best_move(Deadline::after(2 * taken + SILENCE)) {
        Ok(_) => Err(ended_by_itself()),
        Err(_) => require(false, "isready ended the infinite search. Answer isready and search on."),
    }
}

fn quit(tested: &mut EngineUnderTest) -> Checked {
    tested.send(Command::Quit)?;
    exits(tested, "Exit with status 0 on quit.")
}

fn end_of_input(tested: &mut EngineUnderTest) -> Checked {
    tested.engine.close_input();
    exits(tested, "Exit with status 0 when standard input ends, or the engine outlives a host that dies.")
}

fn exits(tested: &mut EngineUnderTest, advice: &str) -> Checked {
    let status = tested.engine.exit_status(tested.reply_deadline()).map_err(advise(advice))?;
    if status.success() { Ok(()) } else { Err(advise(advice)(Failure::Gone(Some(status)))) }
}
