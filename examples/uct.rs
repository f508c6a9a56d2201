//! The textbook Trek player, as a UGI engine built on the `tictac` library: UCT with sampled draws and
//! uniformly random playouts. It is the baseline for our own engine's strength.
//!
//! ```sh
//! cargo build --release --example uct
//! tictac match --game trek --engine st=0.01 --engine cmd=target/release/examples/uct st=0.1
//! ```

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use fastrand::Rng;
use tictac::game::trek::{Move, Position, Terrain};
use tictac::game::{Game, RuleSet, Setup, Side};
use tictac::protocol::{Command, Go, Info, Limit, Query, Reply};

const EXPLORATION: f32 = 0.7;
/// Keeps the tree within a few hundred megabytes.
const MOST_PLAYOUTS: u64 = 2_000_000;

/// A position with a tile in hand.
struct Node {
    visits: u32,
    edges: Vec<Edge>,
}

struct Edge {
    mv: Move,
    visits: u32,
    wins: u32,
    /// The node for each draw that has come after the move.
    children: Vec<(Terrain, usize)>,
}

struct Tree {
    nodes: Vec<Node>,
    rng: Rng,
}

impl Edge {
    fn promise(&self, log_parent_visits: f32) -> f32 {
        let visits = self.visits as f32;
        if self.visits == 0 {
            f32::MAX
        } else {
            self.wins as f32 / visits + EXPLORATION * (log_parent_visits / visits).sqrt()
        }
    }
}

impl Tree {
    fn add_node(&mut self, mut moves: Vec<Move>) -> usize {
        self.rng.shuffle(&mut moves);
        let edges = moves.into_iter().map(|mv| Edge { mv, visits: 0, wins: 0, children: Vec::new() }).collect();
        self.nodes.push(Node { visits: 0, edges });
        self.nodes.len() - 1
    }

    /// Plays a move and draws the next tile. Returns the winner if that ended the game.
    fn step(&mut self, position: &mut Position, mv: Move) -> Option<Side> {
        position.play(mv).expect("the move came from legal_moves");
        if let Some(outcome) = position.outcome() {
            return outcome.winner();
        }
        let drawn = position.undrawn().pick(self.rng.u64(..)).expect("a game that is not over has a tile left");
        position.draw(drawn).expect("the tile came from the bag");
        None
    }

    fn playout(&mut self, position: &mut Position) -> Side {
        loop {
            let moves = position.legal_moves();
            let mv = moves[self.rng.usize(..moves.len())];
            if let Some(winner) = self.step(position, mv) {
                return winner;
            }
        }
    }

    /// Walks down from a node, adds one, plays out from there, and counts the result on the way back.
    fn visit(&mut self, node: usize, position: &mut Position) -> Side {
        let (mover, edges) = (position.turn(), &self.nodes[node].edges);
        let log_visits = (self.nodes[node].visits as f32).ln();
        let promises = edges.iter().map(|edge| edge.promise(log_visits)).enumerate();
        let chosen = promises.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);

        let winner = self.step(position, edges[chosen].mv).unwrap_or_else(|| {
            let children = &self.nodes[node].edges[chosen].children;
            match children.iter().find(|&&(drawn, _)| Some(drawn) == position.hand()) {
                Some(&(_, child)) => self.visit(child, position),
                None => {
                    let child = self.add_node(position.legal_moves());
                    self.nodes[node].edges[chosen].children.extend(position.hand().map(|drawn| (drawn, child)));
                    self.playout(position)
                }
            }
        });
        self.nodes[node].visits += 1;
        let edge = &mut self.nodes[node].edges[chosen];
        edge.visits += 1;
        edge.wins += u32::from(winner == mover);
        winner
    }
}

/// Prints a line. Like `tictac`, the engine ends quietly if nobody reads it.
fn say(reply: Reply) {
    if writeln!(io::stdout(), "{reply}").is_err() {
        std::process::exit(0);
    }
}

fn search(root: Option<Position>, go: &Go, stop: &AtomicBool) {
    let start = Instant::now();
    let limit = |limit| go.limit(limit).filter(|_| !go.is_infinite()).map(|value| value.max(0).unsigned_abs());
    let clock = if root.is_some_and(|root| root.turn() == Side::O) { Limit::P2Time } else { Limit::P1Time };
    let time = limit(Limit::MoveTime).or(limit(clock).map(|left| left / 10)).map(Duration::from_millis);
    let usual_playouts = if time.is_some() || go.is_infinite() { MOST_PLAYOUTS } else { 10_000 };
    let most_playouts = limit(Limit::Nodes).unwrap_or(usual_playouts).min(MOST_PLAYOUTS);

    let mut moves = root.map(|root| root.legal_moves()).unwrap_or_default();
    moves.retain(|mv| go.search_moves().is_none_or(|allowed| allowed.contains(&mv.to_string())));
    let mut tree = Tree { nodes: Vec::new(), rng: Rng::new() };
    tree.add_node(moves);
    let mut playouts = 0;
    while let Some(mut position) = root.filter(|_| !tree.nodes[0].edges.is_empty())
        && playouts < most_playouts
        && !stop.load(Relaxed)
        && time.is_none_or(|time| start.elapsed() < time)
    {
        tree.visit(0, &mut position);
        playouts += 1;
    }
    let mut info = Info::default();
    (info.nodes, info.nps) = (Some(playouts), Some((playouts as f64 / start.elapsed().as_secs_f64()) as u64));
    while go.is_infinite() && !stop.load(Relaxed) {
        thread::park();
    }
    say(Reply::Info(info));
    let best = tree.nodes[0].edges.iter().max_by_key(|edge| edge.visits);
    say(Reply::BestMove(best.map_or("none".into(), |edge| edge.mv.to_string())));
}

struct Engine {
    setup: Setup,
    game: Game,
    search: Option<(JoinHandle<()>, Arc<AtomicBool>)>,
}

impl Engine {
    fn stop(&mut self) {
        if let Some((thread, stop)) = self.search.take() {
            stop.store(true, Relaxed);
            thread.thread().unpark();
            thread.join().expect("the search does not panic");
        }
    }

    fn obey(&mut self, command: Command) -> Result<(), Box<dyn Error>> {
        match command {
            Command::Ugi => {
                let games: String =
                    RuleSet::all().filter(|game| game.is_trek()).map(|game| format!(" var {game}")).collect();
                say(Reply::Name("UCT".into()));
                say(Reply::Option("Game".into(), format!("combo default trek{games}")));
                say(Reply::UgiOk);
            }
            Command::IsReady => say(Reply::ReadyOk),
            Command::SetOption(name, value) if name.eq_ignore_ascii_case("Game") => {
                self.setup = Setup::new(value.parse()?)
            }
            Command::NewGame => self.game = Game::start(self.setup),
            Command::Position(fen, moves) => {
                self.game = Game::from_position(self.setup, fen.as_deref(), &moves)?;
            }
            Command::Go(go) => {
                self.stop();
                let (root, stop) = (self.game.trek().copied(), Arc::new(AtomicBool::new(false)));
                let flag = Arc::clone(&stop);
                self.search = Some((thread::spawn(move || search(root, &go, &flag)), stop));
            }
            Command::Stop => self.stop(),
            Command::Query(Query::P1Turn) => say(Reply::Response((self.game.turn() == Side::X).to_string())),
            Command::Query(Query::GameOver) => say(Reply::Response(self.game.outcome().is_some().to_string())),
            Command::Query(Query::Result) => say(Reply::Response(self.game.result().into())),
            _ => {}
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let setup = Setup::new("trek".parse()?);
    let mut engine = Engine { setup, game: Game::start(setup), search: None };
    let commands = io::stdin().lock().lines().map_while(Result::ok).filter_map(|line| line.parse().ok());
    for command in commands.take_while(|command| *command != Command::Quit) {
        if let Err(error) = engine.obey(command) {
            say(Reply::Note(error.to_string()));
        }
    }
    engine.stop();
    Ok(())
}
