//! Two engines in one process play a game of Trek against each other.

use tictac::engine::{Engine, SystemClock};
use tictac::protocol::Reply;

fn ask(engine: &mut Engine<Vec<Reply>>, commands: &str) -> Option<Reply> {
    engine.send(commands);
    engine.run_searches(|| None);
    engine.sink().drain(..).next_back()
}

fn main() {
    let mut engines = [20, 5].map(|skill| {
        let mut engine = Engine::new(SystemClock, Vec::new());
        engine.send(&format!("setoption name Game value trek\nsetoption name Skill value {skill}"));
        engine
    });
    for turn in [0, 1].into_iter().cycle() {
        match ask(&mut engines[turn], "go nodes 5000") {
            Some(Reply::BestMove(mv)) if mv != "none" => engines.iter_mut().for_each(|e| e.send(&format!("play {mv}"))),
            _ => break,
        }
    }
    ask(&mut engines[0], "d").inspect(|diagram| println!("{diagram}"));
}
