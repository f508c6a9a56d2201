//! Speaks UGI for `tictac.serve`, on threads that never need Python's lock, so that a busy bot delays no answer.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use tictac::engine::{Engine, OwnOption, Request, SharedEngine, Sink, SystemClock};
use tictac::game::Move;
use tictac::protocol::{Info, InfoScore, OptionType, Reply};

use crate::game::Game;
use crate::table::Table;
use crate::{lock, refusal};

/// What the bot is given when `go` limits only depth or nodes, or nothing.
const TIME_WITHOUT_CLOCK: Duration = Duration::from_millis(100);
const LEAST_TIME: Duration = Duration::from_millis(1);
/// How long the bot has to answer by itself after `stop`, or to return after `quit`.
const GRACE: Duration = Duration::from_millis(150);
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);
/// How often the engine is asked, while the bot thinks, whether the host has stopped it.
const STOP_CHECKS: Duration = Duration::from_millis(5);
const REPORTS_IN_FLIGHT: usize = 256;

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

enum Said {
    Report(Info),
    Move(Move),
}

struct Dialogue {
    engine: SharedEngine<Host>,
    turns: Sender<(Request, Duration)>,
    /// It is closed if the bot fails.
    said: Receiver<Said>,
    must_stop: Arc<AtomicBool>,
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
        let quit = Instant::now();
        while self.bot_is_busy {
            if quit.elapsed() > GRACE {
                // SAFETY: it takes no pointer. Unlike `exit`, it runs no clean-up under the feet of the busy bot.
                unsafe { libc::_exit(0) }
            }
            let said = self.said.recv_timeout(STOP_CHECKS);
            self.bot_is_busy = matches!(said, Ok(Said::Report(_)) | Err(RecvTimeoutError::Timeout));
        }
    }

    /// The bot's move. If that does not come soon after `stop`, it is the last that the bot has reported.
    /// Fails if the bot has.
    fn ask_bot(&mut self, request: &Request) -> Result<Option<Move>, RecvTimeoutError> {
        let (asked, mut stopped, mut has_request, mut reported) = (Instant::now(), None, false, None);
        while !request.moves.is_empty() && stopped.is_none_or(|stopped: Instant| stopped.elapsed() < GRACE) {
            stopped = stopped.or_else(|| self.engine.wants_stop().then(Instant::now));
            if has_request || !self.bot_is_busy {
                self.must_stop.store(stopped.is_some(), Relaxed);
            }
            if !self.bot_is_busy {
                let time = request.time.unwrap_or(TIME_WITHOUT_CLOCK).saturating_sub(asked.elapsed());
                let time = if stopped.is_some() { time.min(GRACE / 10) } else { time };
                (self.bot_is_busy, has_request) = (true, true);
                self.turns.send((request.clone(), time.max(LEAST_TIME))).ok();
            }
            match self.said.recv_timeout(STOP_CHECKS) {
                Ok(Said::Move(mv)) => {
                    self.bot_is_busy = false;
                    if has_request {
                        return Ok(Some(mv));
                    }
                }
                Ok(Said::Report(info)) if has_request => {
                    reported = info.pv.first().and_then(|word| request.game.parse_move(word).ok()).or(reported);
                    self.engine.relay(Reply::Info(info));
                }
                Ok(Said::Report(_)) | Err(RecvTimeoutError::Timeout) => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(reported)
    }
}

/// An option's default, or that and its range.
#[derive(FromPyObject)]
enum Declaration {
    Switch(bool),
    Text(String),
    Whole(i64, i64, i64),
    Fraction(f64, f64, f64),
}

impl Declaration {
    fn named(self, name: &str) -> OwnOption {
        match self {
            Self::Switch(default) => OwnOption::new(name, OptionType::Check(default)),
            Self::Text(default) => OwnOption::new(name, OptionType::Text(default)),
            Self::Whole(default, least, most) => {
                OwnOption::new(name, OptionType::Spin([default, least, most].map(Some)))
            }
            Self::Fraction(default, least, most) => OwnOption::fraction(name, default, least..=most),
        }
    }
}

/// The game, the seconds to think, the host's limits of depth, nodes and seconds, and the options' values.
type Turn = (Game, f64, (Option<u32>, Option<u64>, Option<f64>), Vec<String>);

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

/// The bot's side of the dialogue. It uses copies of standard input and output, so the caller may redirect those.
#[pyclass(module = "tictac._native", frozen)]
pub(crate) struct Server {
    engine: SharedEngine<Host>,
    said: Mutex<Option<SyncSender<Said>>>,
    turns: Mutex<Receiver<(Request, Duration)>>,
    must_stop: Arc<AtomicBool>,
    /// The position that the bot is thinking about, which its own changes to its copy do not reach.
    asked: Mutex<Option<tictac::game::Game>>,
}

impl Server {
    /// It waits while the host is not reading.
    fn say(&self, py: Python, said: Said) {
        let sender = lock(&self.said).clone();
        py.detach(|| sender.map(|sender| sender.send(said).is_ok()));
    }
}

#[pymethods]
impl Server {
    #[new]
    fn new(name: String, options: Vec<(String, Declaration)>) -> PyResult<Self> {
        let (input, output) = (duplicate(io::stdin())?, BufWriter::new(duplicate(io::stdout())?));
        let mut engine = Engine::new(SystemClock, Host { name, output: Some(output) }).without_search_options();
        for (name, declaration) in options {
            engine.declare(declaration.named(&name)).map_err(refusal)?;
        }
        let (engine, must_stop) = (SharedEngine::new(engine), Arc::<AtomicBool>::default());
        let ((say, said), (turns, asked)) = (sync_channel(REPORTS_IN_FLIGHT), channel());
        let dialogue =
            Dialogue { engine: engine.clone(), turns, said, must_stop: must_stop.clone(), bot_is_busy: false };
        let fed = engine.clone();
        thread::Builder::new().spawn(move || fed.read_from(input))?;
        thread::Builder::new().spawn(move || dialogue.run())?;
        Ok(Self { engine, said: Some(say).into(), turns: asked.into(), must_stop, asked: None.into() })
    }

    /// Waits for the bot's next turn. It is None when the host has quit.
    fn next_turn(&self, py: Python) -> PyResult<Option<Turn>> {
        loop {
            match py.detach(|| lock(&self.turns).recv_timeout(SIGNAL_CHECKS)) {
                Ok((request, time)) => {
                    *lock(&self.asked) = Some(request.game.clone());
                    let limits = (request.depth, request.nodes, request.time.map(|_| time.as_secs_f64()));
                    let values = request.options.iter().map(|option| option.value().into()).collect();
                    let game = Table::for_bot(request.game, &request.moves).into();
                    return Ok(Some((game, time.as_secs_f64(), limits, values)));
                }
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    #[getter]
    fn must_stop(&self) -> bool {
        self.must_stop.load(Relaxed)
    }

    /// `score` is its `cp` and its `mate`, and `counts` its depth and its nodes.
    fn report(
        &self,
        py: Python,
        score: (Option<i64>, Option<i64>),
        counts: (Option<u64>, Option<u64>),
        pv: Vec<String>,
    ) {
        let mut info = Info::default();
        info.score = score.1.map(InfoScore::Mate).or(score.0.map(InfoScore::Centipawns));
        ((info.depth, info.nodes), info.pv) = (counts, pv);
        self.say(py, Said::Report(info));
    }

    fn answer(&self, py: Python, r#move: &str) -> PyResult<()> {
        let game = lock(&self.asked).take().ok_or_else(|| refusal("no move has been asked for"))?;
        let illegal = |why| refusal(format!("choose() returned {:?}, illegal in {}: {why}", r#move, game.fen()));
        game.parse_move(r#move).map(|mv| self.say(py, Said::Move(mv))).map_err(illegal)
    }

    /// Closes the engine's output, so that the host does not wait for a bot that has failed.
    fn close(&self) {
        *lock(&self.said) = None;
        self.engine.with_sink(|host| host.output = None);
    }
}
