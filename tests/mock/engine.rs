//! An engine for tests that misbehaves on request: `mock-engine FAULT [ARGUMENT]`.
//!
//! Apart from its fault it is sound, and plays the first legal move.

use std::io::{self, BufRead, Write};
use std::time::Duration;
use std::{env, fs, process, thread};

use tictac::game::{Game, RuleSet, Setup, Side};
use tictac::protocol::{Command, Limit, Query};

struct Mock {
    fault: String,
    argument: String,
    setup: Setup,
    game: Game,
    searching: bool,
    /// How far the options `Aim` and `Grip` are from their best values, each as a share of its range.
    errors: [f64; 2],
}

fn hang() -> ! {
    loop {
        thread::park();
    }
}

/// Memory that has been written to, and so is really held.
fn much_memory() -> Vec<u8> {
    std::hint::black_box(vec![1; 160 << 20])
}

impl Mock {
    fn say(&self, line: &str) {
        print!("{line}{}", if self.fault == "untidy" { " \r\n" } else { "\n" });
    }

    fn begin(&self) -> io::Result<()> {
        match self.fault.as_str() {
            "deaf" => hang(),
            "greedy-at-start" => {
                let _held = much_memory();
                hang()
            }
            "reserve" => std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(1 << 30))),
            "untidy" => io::stdout().write_all(b"Welcome to caf\xe9 <engine> & \x1b[1mfriends\r\n\r\n")?,
            // Leaves a child, notes both process numbers in a file, and later hangs.
            "parent" => {
                let child = process::Command::new(env::current_exe()?).arg("deaf").spawn()?.id();
                let mut file = fs::File::options().append(true).create(true).open(&self.argument)?;
                file.write_all(format!("{}\n{child}\n", process::id()).as_bytes())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn obey(&mut self, command: Command) -> io::Result<()> {
        match command {
            Command::Ugi => {
                let games: Vec<&str> = RuleSet::all()
                    .map(RuleSet::name)
                    .filter(|&game| self.fault != "only" || game == self.argument)
                    .collect();
                self.say(
                    "option name Level type spin default 1 min 0 max 10\noption name Book type check default false",
                );
                if self.fault == "planted" {
                    self.say(
                        "option name Aim type spin default 70 min 0 max 100\noption name Grip type string default 0.3",
                    );
                }
                self.say("option name Style type combo default bold var bold var very calm");
                self.say(&format!(
                    "id name Mock\noption name GAME type combo default {} var {}\nugiok",
                    games[0],
                    games.join(" var ")
                ));
            }
            Command::IsReady if self.fault == "ready-stops" && std::mem::take(&mut self.searching) => {
                self.answer()?;
                self.say("readyok");
            }
            Command::IsReady => self.say("readyok"),
            Command::SetOption(name, value) if name == "GAME" => {
                self.setup = Setup::new(value.parse().map_err(io::Error::other)?)
            }
            Command::SetOption(name, value) if self.fault == "planted" => {
                let value: f64 = value.parse().map_err(io::Error::other)?;
                match name.as_str() {
                    "Aim" => self.errors[0] = (value - 70.0).abs() / 100.0,
                    _ if value > 1.0 => self.say("info string error bad-value: too tight"),
                    _ => self.errors[1] = (value - 0.3).abs(),
                }
            }
            Command::Position(fen, moves) => {
                self.game = Game::from_position(self.setup, fen.as_deref(), &moves).map_err(io::Error::other)?;
                if self.fault == "forgetful" {
                    self.game = Game::from_fen(self.setup, &self.game.fen()).map_err(io::Error::other)?;
                }
            }
            Command::Go(go) if go.is_infinite() && self.fault != "finite" => self.searching = true,
            Command::Go(go) if self.fault == "slow-clock" && go.limit(Limit::P2Time).is_some() => {
                thread::sleep(Duration::from_millis(500));
                self.answer()?;
            }
            Command::Go(_) if self.fault == "think-and-save" => {}
            Command::Go(_) => self.answer()?,
            Command::Perft(depth) if self.fault == "wrong-perft" => {
                self.say(&format!("Nodes searched: {}", self.game.legal_moves().len().pow(depth.into())))
            }
            Command::Stop if std::mem::take(&mut self.searching) => self.answer()?,
            Command::Query(Query::P1Turn) => self.say(&format!("response {}", self.game.turn() == Side::X)),
            Command::Query(Query::GameOver) => self.say(&format!("response {}", self.game.outcome().is_some())),
            Command::Query(Query::Result) if self.fault == "wrong-result" => self.say("response none"),
            Command::Query(Query::Result) => self.say(&format!("response {}", self.game.result())),
            Command::Quit if self.fault.ends_with("save") => {
                thread::sleep(Duration::from_secs(1));
                self.say(&"info string saving\n".repeat(10_000));
                fs::File::options().append(true).create(true).open(&self.argument)?.write_all(b"saved\n")?;
                self.end()
            }
            Command::Quit if self.fault != "ignore-quit" => self.end(),
            _ => {}
        }
        Ok(())
    }

    fn answer(&self) -> io::Result<()> {
        let mut answer =
            format!("bestmove {}", self.game.legal_moves().first().map_or("none".into(), ToString::to_string));
        match self.fault.as_str() {
            "crash" => {
                eprintln!("mock: out of cheese");
                process::exit(3);
            }
            "hang" | "parent" => hang(),
            "flood-stdout" => loop {
                self.say(&"info nodes 1\n".repeat(1000));
            },
            "endless-line" => loop {
                print!("{}", "x".repeat(1 << 16));
            },
            "flood-stderr" => io::stderr().write_all(&vec![b'e'; 1 << 20])?,
            "late" => thread::sleep(Duration::from_millis(self.argument.parse().map_err(io::Error::other)?)),
            // Late only if the file is not there yet.
            "late-once" if fs::File::create_new(&self.argument).is_ok() => thread::sleep(Duration::from_secs(2)),
            "greedy" => std::mem::forget(much_memory()),
            "greedy-briefly" => drop(much_memory()),
            "greedy-between-moves" => {
                self.say(&answer);
                let _held = much_memory();
                hang()
            }
            "greedy-child" => drop(process::Command::new(env::current_exe()?).arg("greedy-at-start").status()?),
            "bounds" => {
                self.say("info depth 1 score cp 12\ninfo score cp 77777 lowerbound\ninfo score upperbound cp -77777")
            }
            "resign" => answer = "bestmove resign".into(),
            // The further it is from its best, the sooner it gives up.
            "planted"
                if fastrand::Rng::with_seed(self.game.key()).f64() < 0.1 + self.errors.iter().sum::<f64>() / 2.0 =>
            {
                answer = "bestmove resign".into()
            }
            "twice" => answer = format!("{answer}\n{answer}"),
            "illegal" => answer = "bestmove <h9>".into(),
            _ => {}
        }
        self.say(&answer);
        Ok(())
    }

    fn end(&self) -> ! {
        if self.fault == "ignore-quit" { hang() } else { process::exit((self.fault == "exit-1").into()) }
    }
}

fn main() -> io::Result<()> {
    let mut args = env::args().skip(1);
    let (fault, argument) = (args.next().unwrap_or_default(), args.next().unwrap_or_default());
    let setup = Setup::new(RuleSet::default());
    let mut mock = Mock { fault, argument, setup, game: Game::start(setup), searching: false, errors: [0.0; 2] };
    mock.begin()?;
    for line in io::stdin().lock().lines() {
        if let Some(command) = line?.parse().ok().filter(|_| mock.fault != "silent") {
            mock.obey(command)?;
        }
    }
    mock.end()
}
