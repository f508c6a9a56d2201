//! One WebSocket and the engine behind it. When either ends, so does the other.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use tokio::sync::OwnedSemaphorePermit;
use tokio::sync::mpsc::{self, Receiver, Sender, error::TryRecvError};

use super::filter::admit;
use super::tables::SolvedTables;
use crate::host::client::{Deadline, Failure, Launch, Process};
use crate::protocol::Reply;
use crate::text::{self, excerpt};

const MESSAGES_IN_FLIGHT: usize = 64;
const QUOTED_ERROR_CHARS: usize = 80;
const IDLE_AFTER: Duration = Duration::from_secs(1);
/// The most bytes of text that a WebSocket's closing frame can hold.
const LONGEST_REASON: usize = 123;
const LONGEST_WRITE: Duration = Duration::from_secs(10);
/// The engine's thread cannot wait on both sides at once, so it looks at the page this often...
const BUSY_POLL_INTERVAL: Duration = Duration::from_millis(1);
/// ...and this often, once nothing has been said for a second.
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// What a socket has asked for.
pub(super) struct Request {
    pub launch: Launch,
    /// Only our own engine is given tables.
    pub tables: Option<Arc<SolvedTables>>,
    /// Whether each line of standard error is sent, as a binary message.
    pub wants_errors: bool,
}

pub(super) async fn connect(mut socket: WebSocket, request: Request, permit: Option<OwnedSemaphorePermit>) {
    let (to_engine, commands) = mpsc::channel(MESSAGES_IN_FLIGHT);
    let (replies, mut from_engine) = mpsc::channel(MESSAGES_IN_FLIGHT);
    let run_engine = move || {
        let ending = match permit {
            Some(_held_until_it_ends) => relay(&request, commands, &replies),
            None => Err("was refused, as too many engines are running; close another tab".to_owned()),
        };
        if let Err(why) = ending {
            let reason = text::head(&why, LONGEST_REASON).into();
            replies.blocking_send(Message::Close(Some(CloseFrame { code: close_code::ERROR, reason }))).ok();
        }
    };
    if thread::Builder::new().spawn(run_engine).is_err() {
        return;
    }
    loop {
        tokio::select! {
            reply = from_engine.recv() => match reply {
                Some(message) => if socket.send(message).await.is_err() { return },
                None => return linger(socket).await,
            },
            heard = socket.recv(), if to_engine.capacity() > 0 => match heard {
                Some(Ok(Message::Text(lines))) => drop(to_engine.try_send(lines.to_string())),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                _ => return,
            },
            _ = to_engine.reserve(), if to_engine.capacity() == 0 && !to_engine.is_closed() => {}
        }
    }
}

/// Reads on until the page has closed its side. Dropping a socket with unread input resets the connection,
/// and the page would never learn why its engine ended.
async fn linger(mut socket: WebSocket) {
    let drain = async { while let Some(Ok(_)) = socket.recv().await {} };
    tokio::time::timeout(LONGEST_WRITE, drain).await.ok();
}

/// Runs until the page goes away, or fails with what happened to the engine.
fn relay(request: &Request, mut commands: Receiver<String>, replies: &Sender<Message>) -> Result<(), String> {
    let mut engine =
        Process::start(&request.launch).map_err(|error| format!("could not start: {}", error.root_cause()))?;
    if request.wants_errors {
        let replies = replies.clone();
        engine.on_error_line =
            Some(Box::new(move |line| drop(replies.blocking_send(Message::Binary(line.to_owned().into())))));
    }
    let mut last_command = Instant::now();
    let tell = |line: String| replies.blocking_send(Message::Text(line.into())).is_ok();
    loop {
        match commands.try_recv() {
            Ok(lines) => {
                last_command = Instant::now();
                for line in lines.lines().filter(|line| !text::trim(line).is_empty()) {
                    match admit(line, request.tables.as_deref()) {
                        Ok(line) => engine
                            .send(&line, Deadline::after(LONGEST_WRITE))
                            .map_err(|failure| describe_failure(&mut engine, failure))?,
                        Err(refusal) => drop(tell(Reply::Error(refusal).to_string())),
                    }
                }
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => break,
        }
        let poll_interval = if last_command.elapsed() < IDLE_AFTER { BUSY_POLL_INTERVAL } else { IDLE_POLL_INTERVAL };
        match engine.receive(Deadline::after(poll_interval)) {
            Ok(line) => {
                if !tell(line) {
                    break;
                }
            }
            Err(Failure::Timeout(_)) => {}
            Err(failure) => return Err(describe_failure(&mut engine, failure)),
        }
    }
    engine.quit();
    Ok(())
}

fn describe_failure(engine: &mut Process, failure: Failure) -> String {
    let lines = engine.diagnostics().stderr;
    let cause = text::error_line(&lines).map(|line| format!(": {}", excerpt(line, QUOTED_ERROR_CHARS)));
    format!("{failure}{}", cause.unwrap_or_default())
}
