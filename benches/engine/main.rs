//! The engine's speed beside a baseline: pipes against `cat`, and perft against plain array code.

mod plain_trek;
mod plain_two;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use tictac::game::{Game, Setup};

const TICTAC: &str = env!("CARGO_BIN_EXE_tictac");

struct Piped {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Piped {
    fn start(program: &str) -> Self {
        let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Sends text in one write, and reads up to a line that begins with `last`.
    fn ask(&mut self, text: &str, last: &str) -> String {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        loop {
            let mut line = String::new();
            assert!(self.output.read_line(&mut line).unwrap() > 0 && !line.contains("error"), "{line}");
            if line.starts_with(last) {
                return line;
            }
        }
    }
}

impl Drop for Piped {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

/// The median time of each job. They take turns, so that noise falls on all alike.
fn race<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times = [(); N].map(|()| Vec::<Duration>::new());
    for _ in 0..rounds {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| times.select_nth_unstable(rounds / 2).1.as_secs_f64())
}

/// A `position` command for each of the last 20 lengths of a game of 150 plies.
fn growing_game() -> Vec<String> {
    let mut game = Game::start(Setup::new("two-hard".parse().unwrap()));
    for step in 0.. {
        let moves = game.legal_moves();
        if moves.is_empty() {
            game.undo(1);
        } else if game.plies() == 150 {
            break;
        } else {
            game.play(moves[step * 7 % moves.len()]).unwrap();
        }
    }
    (131..=150).map(|plies| format!("position startpos moves {}\n", game.move_list()[..plies].join(" "))).collect()
}

fn round_trips() {
    const TRIPS: usize = 400;
    let (mut cat, mut idle, mut resent) = (Piped::start("cat"), Piped::start(TICTAC), Piped::start(TICTAC));
    let games: Vec<String> = growing_game().iter().map(|position| format!("{position}query p1turn\n")).collect();
    let [cat, query, with_game] = race(
        101,
        [
            &mut || (0..TRIPS).for_each(|_| drop(cat.ask("query p1turn\n", "query"))),
            &mut || (0..TRIPS).for_each(|_| drop(idle.ask("query p1turn\n", "response"))),
            // Each length is sent four times, as cutegames does; then the game begins again.
            &mut || (0..TRIPS).for_each(|trip| drop(resent.ask(&games[trip / 4 % games.len()], "response"))),
        ],
    )
    .map(|seconds| seconds * 1e6 / TRIPS as f64);
    println!("round trip of cat: {cat:.1} us");
    println!("query: {query:.1} us, {:.2} times cat", query / cat);
    println!("150-ply position and query: {with_game:.1} us, {:.2} times cat", with_game / cat);
}

fn perft(rule_set: &str, depth: u8, plain: fn(u8) -> u64) {
    let mut engine = Piped::start(TICTAC);
    let command = format!("setoption name Game value {rule_set}\ngo perft {depth}\n");
    let nodes = plain(depth);
    let [ours, plain] = race(
        3,
        [&mut || assert_eq!(engine.ask(&command, "Nodes"), format!("Nodes searched: {nodes}\n")), &mut || {
            assert_eq!(plain(std::hint::black_box(depth)), nodes)
        }],
    )
    .map(|seconds| nodes as f64 / seconds / 1e6);
    println!("perft {depth} of {rule_set}: {ours:.0}M nodes/s, plain {plain:.0}M, {:.1} times", ours / plain);
}

fn start_and_memory() {
    let [cat, ours] = race(
        201,
        [&mut || drop(Piped::start("cat").ask("ugi\n", "ugi")), &mut || {
            drop(Piped::start(TICTAC).ask("ugi\n", "ugiok"))
        }],
    );
    println!("start, ugiok and exit: {:.2} ms, cat {:.2} ms", ours * 1e3, cat * 1e3);

    let mut engine = Piped::start(TICTAC);
    engine.ask("setoption name Tables value off\ngo movetime 2000\n", "bestmove");
    engine.ask("setoption name Game value trek\ngo movetime 2000\n", "bestmove");
    let status = std::fs::read_to_string(format!("/proc/{}/status", engine.child.id())).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("peak resident memory after searching both games: {}", peak.map_or("unknown here", str::trim));

    for rule_set in ["two-hard", "trek"] {
        let mut stop = || {
            engine.ask(&format!("setoption name Game value {rule_set}\ngo infinite\n"), "info");
            std::thread::sleep(Duration::from_millis(20));
            let start = Instant::now();
            engine.ask("stop\n", "bestmove");
            start.elapsed()
        };
        println!("slowest of 50 stops in {rule_set}: {:.2?}", (0..50).map(|_| stop()).max().unwrap());
    }
}

fn main() {
    round_trips();
    perft("two-hard", 7, plain_two::perft);
    perft("trek", 7, plain_trek::perft);
    start_and_memory();
}
