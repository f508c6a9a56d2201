//! The engine as a value, with a clock that moves only when it is read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tictac::engine::Engine;
use tictac::protocol::Reply;

use crate::common::example;

type Embedded = Engine<Vec<Reply>>;

/// An engine, and its clock in milliseconds.
fn engine() -> (Embedded, Arc<AtomicU64>) {
    let time = Arc::new(AtomicU64::new(0));
    let clock = Arc::clone(&time);
    (Engine::new(move || Duration::from_millis(clock.fetch_add(1, Relaxed)), Vec::new()), time)
}

/// The first word of each reply but `info`.
fn heard(engine: &mut Embedded) -> Vec<String> {
    let words = engine.sink().drain(..).map(|reply| reply.to_string().split(' ').next().unwrap().to_owned());
    words.filter(|word| word != "info").collect()
}

#[test]
fn a_held_go_is_timed_from_when_it_starts() {
    let (mut engine, time) = engine();
    engine.send("setoption name MoveOverhead value 0\ngo movetime 500\ngo movetime 300");
    engine.run_searches(|| None);
    assert_eq!(heard(&mut engine), ["bestmove", "bestmove"]);
    assert!((800..830).contains(&time.load(Relaxed)), "{time:?}");
}

#[test]
fn a_search_answers_isready_at_once_holds_the_rest_and_ends_at_stop() {
    let (mut engine, time) = engine();
    engine.send("go movetime 100000");
    let mut arrivals = vec![(900, "stop"), (600, "query fen"), (400, "play c3"), (200, "isready")];
    engine.run_searches(|| arrivals.pop_if(|(at, _)| *at <= time.load(Relaxed)).map(|(_, line)| line.into()));
    assert_eq!(engine.sink().last(), Some(&Reply::Response("5/5/2x2/5/5 c3 o 3 4 1".into())));
    assert_eq!(heard(&mut engine), ["readyok", "bestmove", "response"]);
    assert!((900..920).contains(&time.load(Relaxed)), "{time:?}");
}

#[test]
fn an_infinite_search_keeps_its_move_back_until_it_is_stopped() {
    let (mut engine, _) = engine();
    engine.send("play c3 b2 c4 b3\ngo infinite");
    engine.run_searches(|| None);
    engine.send("isready");
    assert_eq!(heard(&mut engine), ["readyok"]);
    engine.close();
    assert!(heard(&mut engine) == ["bestmove"] && engine.is_done());
}

#[test]
fn a_second_instance_finds_what_the_first_would_have() {
    let commands = "setoption name Hash value 1\ngo nodes 3000\nplay c3\ngo nodes 3000\nuginewgame\ngo nodes 3000\n\
        go perft 2\nsetoption name Game value trek\nsetoption name Seed value 9\nsetoption name Skill value 3\n\
        uginewgame\nplay 0,1\ngo\ngo\ngo searchmoves 9,9 0,2 -1,0 -1,1 2,0 1,1";
    let [mut alone, mut first, mut second] = [(); 3].map(|()| Engine::new(|| Duration::ZERO, Vec::new()));
    alone.send(commands);
    alone.run_searches(|| None);
    first.send(commands);
    while let Some(ticket) = first.hand_over() {
        second.take_over(&ticket).unwrap();
        second.sink().drain(..).for_each(|reply| first.relay(reply));
    }
    assert!(alone.sink().len() > 20 && first.sink() == alone.sink());
}

#[test]
fn a_second_instance_can_be_ended_at_any_point() {
    for relayed in [None, Some("info depth 9 multipv 1 score cp 0 pv d4")] {
        let (mut engine, _) = engine();
        engine.send("go infinite");
        assert!(engine.hand_over().is_some());
        relayed.into_iter().for_each(|line| engine.relay(Reply::parse(line)));
        engine.send("isready");
        assert!(!engine.wants_stop());
        engine.send("stop");
        assert!(engine.wants_stop());
        engine.take_back();
        assert_eq!(engine.sink().last(), Some(&Reply::BestMove(if relayed.is_some() { "d4" } else { "c3" }.into())));
    }
}

#[test]
fn the_example_plays_a_whole_game() {
    let output = std::process::Command::new(example("two_engines")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" wins "));
}
