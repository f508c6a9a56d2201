//! Speaks UGI for `tictac.serve`, on threads that never need Python's lock, so that a busy bot delays no answer.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tictac::engine::{Engine, Request, SharedEngine, Sink, SystemClock};
use tictac::game::Move;
use tictac::protocol::Reply;

use crate::game::Game;
use crate::refusal;

/// What the bot is given when `go` limits only depth or nodes, or nothing.
const TIME_WITHOUT_CLOCK: Duration = Duration::from_millis(100);
const LEAST_TIME: Duration = Duration::from_millis(1);
/// How long the bot has to answer by itself after `stop`, or to return after `quit`.
const GRACE: Duration = Duration::from_millis(150);
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);
/// How often the engine is asked, while the bot thinks, whether the host has stopped it.
const STOP_CHECKS: Duration = Duration::from_millis(5);

struct Host {
    name: String,
    /// `None` once the bot has failed.
    output: Option<BufWriter<File>>,
}

impl Sink for Host {
    fn reply(&mut self, reply: Reply) {
        let reply = match reply {
            Reply::Name(_) => Reply::Name(self.name.clone()),
            Reply::Author(_) => Reply::Author("unknown".into()),
            reply => reply,
        };
        // A failure shows when the replies are flushed.
        self.output.as_mut().map(|output| writeln!(output, "{reply}"));
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.flush()
    }
}

struct Dialogue {
    engine: SharedEngine<Host>,
    turns: Sender<(Request, Duration)>,
    /// It is closed if the bot fails.
    choices: Receiver<Move>,
    /// The bot may still be busy with a `go` that has been answered without it.
    bot_is_busy: bool,
}

impl Dialogue {
    fn run(mut self) {
        while let Some(request) = self.engine.next_request() {
            let Ok(chosen) = self.ask_bot(&request) else { return };
            let chosen = chosen.filter(|mv| request.moves.contains(mv));
            let best = chosen.or(request.moves.first().copied());
            if best != chosen {
                self.engine
                    .relay(Reply::Note("the bot has chosen no move that is allowed, so this is the first".into()));
            }
            self.engine.relay(Reply::BestMove(best.map_or("none".into(), |mv| mv.to_string())));
        }
        if self.bot_is_busy && self.choices.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout) {
            // SAFETY: it takes no pointer. Unlike `exit`, it runs no clean-up under the feet of the busy bot.
            unsafe { libc::_exit(0) }
        }
    }

    /// The bot's move, unless the game is over or the move does not come soon after `stop`. Fails if the bot has.
    fn ask_bot(&mut self, request: &Request) -> Result<Option<Move>, RecvTimeoutError> {
        let (asked, mut stopped, mut has_request) = (Instant::now(), None, false);
        while !request.moves.is_empty() && stopped.is_none_or(|stopped: Instant| stopped.elapsed() < GRACE) {
            stopped = stopped.or_else(|| self.engine.wants_stop().then(Instant::now));
            if !self.bot_is_busy {
                let time = request.time.unwrap_or(TIME_WITHOUT_CLOCK).saturating_sub(asked.elapsed());
                let time = if stopped.is_some() { time.min(GRACE / 10) } else { time };
                (self.bot_is_busy, has_request) = (true, true);
                self.turns.send((request.clone(), time.max(LEAST_TIME))).ok();
            }
            match self.choices.recv_timeout(STOP_CHECKS) {
                Err(RecvTimeoutError::Timeout) => continue,
                chosen => {
                    self.bot_is_busy = false;
                    if has_request {
                        return chosen.map(Some);
                    }
                }
            }
        }
        Ok(None)
    }
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// The bot's side of the dialogue. It uses copies of standard input and output, so the caller may redirect those.
#[pyclass(module = "tictac._native")]
pub(crate) struct Server {
    engine: SharedEngine<Host>,
    choices: Option<Sender<Move>>,
    turns: Mutex<Receiver<(Request, Duration)>>,
    /// The position that the bot is thinking about, which its own changes to its copy do not reach.
    asked: Option<tictac::game::Game>,
}

#[pymethods]
impl Server {
    #[new]
    fn new(name: String) -> PyResult<Self> {
        let (input, output) = (duplicate(io::stdin())?, BufWriter::new(duplicate(io::stdout())?));
        let ((choices, chosen), (turns, asked)) = (channel(), channel());
        let engine =
            SharedEngine::new(Engine::new(SystemClock, Host { name, output: Some(output) }).without_search_options());
        let dialogue = Dialogue { engine: engine.clone(), turns, choices: chosen, bot_is_busy: false };
        let fed = engine.clone();
        thread::Builder::new().spawn(move || fed.read_from(input))?;
        thread::Builder::new().spawn(move || dialogue.run())?;
        Ok(Self { engine, choices: Some(choices), turns: Mutex::new(asked), asked: None })
    }

    /// Waits for the bot's next turn, and returns the game and the seconds, or None when the host has quit.
    fn next_turn(&mut self, py: Python) -> PyResult<Option<(Game, f64)>> {
        let turns = self.turns.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner());
        loop {
            let turns = &mut *turns;
            match py.detach(move || turns.recv_timeout(SIGNAL_CHECKS)) {
                Ok((request, time)) => {
                    self.asked = Some(request.game.clone());
                    return Ok(Some((Game::for_bot(request.game, request.moves), time.as_secs_f64())));
                }
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    fn answer(&mut self, r#move: &str) -> PyResult<()> {
        let game = self.asked.take().ok_or_else(|| refusal("no move has been asked for"))?;
        let illegal = |why| refusal(format!("choose() returned {:?}, illegal in {}: {why}", r#move, game.fen()));
        let mv = game.parse_move(r#move).map_err(illegal)?;
        self.choices.as_ref().map(|choices| choices.send(mv));
        Ok(())
    }

    /// Closes the engine's output, so that the host does not wait for a bot that has failed.
    fn close(&mut self) {
        self.choices = None;
        self.engine.with_sink(|host| host.output = None);
    }
}
