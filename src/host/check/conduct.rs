//! Checks of how an engine behaves, whatever the game: searches, clocks, stopping and exiting.

use std::time::Duration;

use super::Check;
use super::report::Need;
use super::subject::{Checked, PATIENCE, Problem, Subject, advise, position_of, require, soon};
use crate::game::{Game, RuleSet};
use crate::host::client::{Deadline, Failure};
use crate::protocol::Command;

/// What `tictac match` allows beyond a limit, by default.
const MARGIN: Duration = Duration::from_millis(100);
/// How long to listen for a line that must not come.
const SILENCE: Duration = Duration::from_millis(200);

pub(super) fn checks(rule_set: RuleSet) -> Vec<Check> {
    vec![
        Check::new("the option Game", Need::Match, rule_set, game_option),
        Check::new("one bestmove for each go", Need::Match, rule_set, one_best_move),
        Check::new("keeping to the clock", Need::Match, rule_set, clock),
        Check::new("position startpos", Need::Host, rule_set, start_position),
        Check::new("go infinite and stop", Need::Host, rule_set, stop),
        Check::new("isready during a search", Need::Host, rule_set, ready_while_searching),
        Check::new("quit", Need::Host, rule_set, quit),
        Check::new("the end of input", Need::Host, rule_set, end_of_input),
    ]
}

fn game_option(subject: &mut Subject) -> Checked {
    let rule_set = subject.rule_set.name();
    require(
        subject.identity.accepts("Game", rule_set),
        format!("Game does not list {rule_set}. Add 'var {rule_set}' to it."),
    )
}

fn no_best_move(subject: &mut Subject, advice: &str) -> Checked {
    match subject.engine.best_move(Deadline::after(SILENCE)) {
        Ok(_) => require(false, advice),
        Err(Failure::Timeout(_)) => Ok(()),
        Err(failure) => Err(advise("Keep running until quit.")(failure)),
    }
}

fn one_best_move(subject: &mut Subject) -> Checked {
    let game = subject.start();
    for go in ["go movetime 20", "go depth 1", "go nodes 100"] {
        subject.send(position_of(&game))?;
        subject.go(&game, go)?;
        subject.legal_answer(&game, soon())?;
        no_best_move(subject, "A second bestmove came. Send exactly one for each go.")?;
    }
    Ok(())
}

fn clock(subject: &mut Subject) -> Checked {
    let x_to_move = subject.start();
    let mut o_to_move = subject.start();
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
            subject.settle(&[position_of(game)])?;
            let deadline = Deadline::after(allowed + PATIENCE);
            subject.go(game, go)?;
            subject.legal_answer(game, deadline).map(|_| deadline.elapsed())
        };
        // Once late may be the machine's fault; three times is the engine's.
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

fn start_position(subject: &mut Subject) -> Checked {
    let mut game = subject.start();
    if subject.identity.declares("Seed") {
        subject.send(subject.identity.set_option("Seed", &game.seed().to_string()))?;
    }
    let mut moves = Vec::new();
    for _ in 0..4 {
        subject.send(Command::Position(None, moves.join(" ")))?;
        subject.go(&game, "go movetime 5")?;
        let mv = subject.legal_answer(&game, soon()).map_err(|problem| match problem {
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

fn begin_infinite(subject: &mut Subject) -> Checked<Game> {
    let game = subject.start();
    subject.send(position_of(&game))?;
    subject.go(&game, "go infinite")?;
    Ok(game)
}

fn ended_by_itself() -> Problem {
    let advice = "UGI allows that, but a host in UCI's tradition expects bestmove to be held until stop.";
    Problem::Doubtful(format!("go infinite ended by itself. {advice}"))
}

fn stop(subject: &mut Subject) -> Checked {
    let game = begin_infinite(subject)?;
    let (word, was_stopped) = match subject.engine.best_move(Deadline::after(SILENCE)) {
        Ok((word, _)) => (word, false),
        Err(Failure::Timeout(_)) => {
            subject.send(Command::Stop)?;
            let answer = subject.engine.best_move(soon());
            (answer.map_err(advise("Read input while searching, and answer stop with bestmove."))?.0, true)
        }
        Err(failure) => return Err(advise("Keep running until quit.")(failure)),
    };
    require(game.parse_move(&word).is_ok(), "The move after go infinite is illegal. Always have a legal one ready.")?;
    subject.send(Command::Stop)?;
    no_best_move(subject, "A stop with no search brought a bestmove. Ignore it.")?;
    if was_stopped { Ok(()) } else { Err(ended_by_itself()) }
}

fn ready_while_searching(subject: &mut Subject) -> Checked {
    begin_infinite(subject)?;
    let asked = soon();
    let backlog = subject.engine.synchronise(&[], asked);
    let backlog = backlog.map_err(advise("Search on another thread, so that isready is answered at once."))?;
    if backlog.best_moves == 0 {
        return Ok(());
    }
    // Left alone for as long, a search that isready cut short would go on.
    let taken = asked.elapsed();
    begin_infinite(subject)?;
    match subject.engine.best_move(Deadline::after(2 * taken + SILENCE)) {
        Ok(_) => Err(ended_by_itself()),
        Err(_) => require(false, "isready ended the infinite search. Answer isready and search on."),
    }
}

fn quit(subject: &mut Subject) -> Checked {
    subject.send(Command::Quit)?;
    exits(subject, "Exit with status 0 on quit.")
}

fn end_of_input(subject: &mut Subject) -> Checked {
    subject.engine.close_input();
    exits(subject, "Exit with status 0 when standard input ends, or the engine outlives a host that dies.")
}

fn exits(subject: &mut Subject, advice: &str) -> Checked {
    let status = subject.engine.exit_status(soon()).map_err(advise(advice))?;
    if status.success() { Ok(()) } else { Err(advise(advice)(Failure::Gone(Some(status)))) }
}
