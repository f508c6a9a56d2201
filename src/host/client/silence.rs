//! Guesses why an engine has not answered in time, from how it reacts to one more command or to the end of its input.

use std::time::Duration;

use super::process::Heard;
use super::{Deadline, Diagnostics, Failure, Process};
use crate::protocol::Reply;
use crate::text::quote;

/// A move that comes within this time, with no further command, was only late.
const TIME_TO_CATCH_UP: Duration = Duration::from_millis(120);
const TIME_TO_REACT: Duration = Duration::from_millis(300);
/// A move that comes this soon after `isready` was waiting in a buffer.
const AT_ONCE: Duration = Duration::from_millis(80);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

const LONGEST_MOVE: usize = "-10,-10:-10,-10".len();
const FLUSH: &str = "flushes its output after each line";
const LATE: &str = "its move came a little later";

/// A hint for a handshake that timed out. A program that was only waiting for input exits when its input ends.
pub(super) fn of_handshake(process: &mut Process) -> String {
    process.close_input();
    match process.exit_status(Deadline::after(TIME_TO_EXIT)) {
        Ok(_) => format!("it was waiting for input, so check that it answers, and {FLUSH}"),
        Err(_) => format!("it was still busy, so look for an endless loop or a slow start, and check that it {FLUSH}"),
    }
}

/// Quotes an engine for the cause of a fault. Causes may be published, so text that could hold a path is left out.
pub(super) fn quoted(said: &str) -> String {
    if said.contains(['/', '\\']) { "some text".into() } else { quote(said) }
}

/// Only an attempt at a move is quoted, since anything else that a bot prints may be private.
fn printed(line: &str, is_attempt: bool) -> String {
    let shown = if is_attempt { quoted(line) } else { "some text".into() };
    format!("it printed {shown}, but its answer must be a line that begins with bestmove")
}

/// A hint for a move that timed out. A process that `has_moved` before is known to flush its output.
pub(super) fn of_move(process: &mut Process, said: &Diagnostics, has_moved: bool, is_told: bool) -> Option<String> {
    let Heard { is_searching, near_miss, stray } = std::mem::take(&mut process.heard);
    if near_miss.is_some() || is_searching {
        return near_miss.map(|line| printed(&line, true));
    }
    if !has_moved && process.best_move(Deadline::after(TIME_TO_CATCH_UP), drop).is_ok() {
        return Some(LATE.into());
    }
    let prodded = Deadline::after(TIME_TO_REACT);
    process.send("isready", prodded).ok()?;
    loop {
        return Some(match process.reply(prodded) {
            Ok(Reply::BestMove(word)) if word.ends_with("readyok") => "it did not end its line after the move".into(),
            Ok(Reply::BestMove(_)) if prodded.elapsed() > AT_ONCE => LATE.into(),
            Ok(Reply::BestMove(_)) if has_moved => "it was a little late, or was waiting for more input".into(),
            Ok(Reply::BestMove(_)) => format!("its move came only with its next answer, so check that it {FLUSH}"),
            Ok(Reply::ReadyOk) if said.stderr.last().is_some_and(|line| line.starts_with("bestmove")) => {
                "it printed its move to standard error, not to standard output".into()
            }
            Ok(Reply::ReadyOk) => {
                let conduct = stray.map_or("it was waiting for input, and had not answered go".into(), |it| {
                    printed(&it, it.len() <= LONGEST_MOVE)
                });
                conduct + if is_told { "" } else { "; if it must be told the legal moves, give legalmoves=true" }
            }
            Ok(_) => continue,
            Err(Failure::Timeout(_)) => {
                "it was still busy, so look for an endless loop, or a search that ignores the clock".into()
            }
            Err(_) => return None,
        });
    }
}
