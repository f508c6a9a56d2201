//! Speaks UGI for `tictac.serve`, on threads that never need Python's lock, so that a busy bot delays no answer.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tictac::engine::{Engine, Request, Sink, SystemClock};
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

enum Event {
    /// None of it, at the end of the input.
    Input(Vec<u8>),
    /// The bot has chosen.
    Chosen(Move),
    /// The bot has failed.
    Abandon,
}

struct Host {
    name: String,
    output: BufWriter<File>,
}

impl Sink for Host {
    fn reply(&mut self, reply: Reply) {
        // A failure shows when the replies are flushed.
        let _ = match reply {
            Reply::Name(_) => writeln!(self.output, "{}", Reply::Name(self.name.clone())),
            Reply::Author(_) => writeln!(self.output, "{}", Reply::Author("unknown".into())),
            reply => writeln!(self.output, "{reply}"),
        };
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// A `go` that has no `bestmove` yet.
struct Open {
    request: Request,
    asked: Instant,
    is_with_bot: bool,
    /// When it is answered without the bot, once the host has stopped it.
    due: Option<Instant>,
}

struct Dialogue {
    engine: Engine<Host>,
    events: Receiver<Event>,
    turns: Sender<(Request, Duration)>,
    open: Option<Open>,
    /// The bot may still be busy with a `go` that has been answered without it.
    bot_is_busy: bool,
}

fn feed(engine: &mut Engine<Host>, bytes: &[u8]) {
    if bytes.is_empty() { engine.close() } else { engine.feed(bytes) }
}

impl Dialogue {
    fn run(mut self) {
        while !self.engine.is_done() {
            if self.open.is_none() && self.open_next() {
                continue;
            }
            self.ask_bot();
            let due = self.open.as_ref().and_then(|open| open.due);
            let patience = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match self.events.recv_timeout(patience) {
                Ok(Event::Input(bytes)) => feed(&mut self.engine, &bytes),
                Ok(Event::Chosen(mv)) => {
                    self.bot_is_busy = false;
                    if self.open.as_ref().is_some_and(|open| open.is_with_bot) {
                        self.answer(Some(mv));
                    }
                }
                Err(RecvTimeoutError::Timeout) => self.answer(None),
                Ok(Event::Abandon) | Err(RecvTimeoutError::Disconnected) => return,
            }
        }
        let mut last_events = std::iter::from_fn(|| self.events.recv_timeout(GRACE).ok());
        if self.bot_is_busy && last_events.all(|event| matches!(event, Event::Input(_))) {
            // SAFETY: it takes no pointer. Unlike `exit`, it runs no clean-up under the feet of the busy bot.
            unsafe { libc::_exit(0) }
        }
    }

    /// Takes up the next `go`, and returns whether there is more to do before waiting.
    fn open_next(&mut self) -> bool {
        let request = self.engine.next_request(|engine| match self.events.try_recv() {
            Ok(Event::Input(bytes)) => feed(engine, &bytes),
            Ok(Event::Chosen(_)) => self.bot_is_busy = false,
            Ok(Event::Abandon) => engine.send("quit"),
            Err(_) => {}
        });
        let Some(request) = request else { return self.engine.is_done() };
        let is_over = request.moves.is_empty();
        self.open = Some(Open { request, asked: Instant::now(), is_with_bot: false, due: None });
        if is_over {
            self.answer(None);
        }
        true
    }

    fn ask_bot(&mut self) {
        let Some(open) = &mut self.open else { return };
        if self.engine.wants_stop() {
            open.due.get_or_insert_with(|| Instant::now() + GRACE);
        }
        if !self.bot_is_busy {
            let time = open.request.time.unwrap_or(TIME_WITHOUT_CLOCK).saturating_sub(open.asked.elapsed());
            let time = if open.due.is_some() { time.min(GRACE / 10) } else { time };
            (self.bot_is_busy, open.is_with_bot) = (true, true);
            self.turns.send((open.request.clone(), time.max(LEAST_TIME))).ok();
        }
    }

    /// Sends the bot's move. If there is none, or `searchmoves` rules it out, sends the first that is allowed.
    fn answer(&mut self, chosen: Option<Move>) {
        let Some(Open { request, .. }) = self.open.take() else { return };
        let chosen = chosen.filter(|mv| request.moves.contains(mv));
        let best = chosen.or(request.moves.first().copied());
        if best != chosen {
            self.engine.relay(Reply::Note("the bot has chosen no move that is allowed, so this is the first".into()));
        }
        self.engine.relay(Reply::BestMove(best.map_or("none".into(), |mv| mv.to_string())));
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

fn read_input(mut input: File, events: &Sender<Event>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = match input.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            length => length.unwrap_or(0),
        };
        if events.send(Event::Input(buffer[..length].to_vec())).is_err() || length == 0 {
            return;
        }
    }
}

/// The bot's side of the dialogue. It uses copies of standard input and output, so the caller may redirect those.
#[pyclass(module = "tictac._native")]
pub(crate) struct Server {
    events: Sender<Event>,
    turns: Mutex<Receiver<(Request, Duration)>>,
    /// The position that the bot is thinking about, which its own changes to its copy do not reach.
    asked: Option<tictac::game::Game>,
}

#[pymethods]
impl Server {
    #[new]
    fn new(name: String) -> PyResult<Self> {
        let (input, output) = (duplicate(io::stdin())?, BufWriter::new(duplicate(io::stdout())?));
        let ((events, heard), (turns, asked)) = (channel(), channel());
        let engine = Engine::new(SystemClock, Host { name, output }).without_search_options();
        let dialogue = Dialogue { engine, events: heard, turns, open: None, bot_is_busy: false };
        let from_host = events.clone();
        thread::Builder::new().spawn(move || read_input(input, &from_host))?;
        thread::Builder::new().spawn(move || dialogue.run())?;
        Ok(Self { events, turns: Mutex::new(asked), asked: None })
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
        self.events.send(Event::Chosen(game.parse_move(r#move).map_err(illegal)?)).ok();
        Ok(())
    }

    /// Closes the engine's output, so that the host does not wait for a bot that has failed.
    fn close(&self) {
        self.events.send(Event::Abandon).ok();
    }
}
