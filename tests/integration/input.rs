//! How the engine cuts its input into lines, and when each line takes effect.

use std::time::Duration;

use tictac::engine::Engine;
use tictac::protocol::{ErrorCode, Reply};

use crate::common::cases;

fn engine() -> Engine<Vec<Reply>> {
    Engine::new(|| Duration::ZERO, Vec::new())
}

fn replies(bytes: &[u8], piece: usize) -> Vec<Reply> {
    let mut engine = engine();
    bytes.chunks(piece).for_each(|chunk| engine.feed(chunk));
    engine.close();
    engine.sink().clone()
}

#[test]
fn every_encoding_gives_the_same_lines_however_it_is_cut() {
    let text = "\u{feff}isready\r\n\n  query é 𝄞 \rquery p1turn";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        for piece in 1..8 {
            let said: Vec<String> = replies(&bytes, piece).iter().map(Reply::to_string).collect();
            assert!(said[1].contains("'é 𝄞' is not a query"), "{said:?}");
            assert_eq!([&said[..1], &said[2..]].concat(), ["readyok", "response error", "response true"]);
        }
    }
}

#[test]
fn the_longest_line_passes_and_one_byte_more_does_not() {
    let line = |length: usize| format!("isready {}\r\n", "x".repeat(length - 8));
    let said = replies((line(1 << 20) + &line((1 << 20) + 1)).as_bytes(), 4096);
    let [Reply::ReadyOk, Reply::Error(error), Reply::ReadyOk] = &said[..] else { panic!("{said:?}") };
    assert_eq!(error.code(), ErrorCode::LineTooLong);
}

/// The protocol's section Order as it is worded, worked out afresh from all that was sent.
#[derive(Default)]
struct Model {
    sent: Vec<&'static str>,
    done: usize,
    search: Option<&'static str>,
    said: Vec<&'static str>,
}

impl Model {
    fn advance(&mut self) {
        while let Some(&line) = self.sent.get(self.done).filter(|_| !self.has_quit()) {
            if self.search.is_some() && !["isready", "nonsense"].contains(&line) {
                break;
            }
            self.done += 1;
            match line {
                "isready" => self.said.push("readyok"),
                "nonsense" | "undo 9" => self.said.push("info"),
                "go" | "go infinite" => self.search = Some(line),
                _ => {}
            }
        }
    }

    fn has_quit(&self) -> bool {
        self.sent[..self.done].last() == Some(&"quit")
    }

    fn must_stop(&self) -> bool {
        let held = &self.sent[self.done..];
        let stopped = held.iter().take_while(|&&line| line != "wait").any(|line| ["stop", "quit"].contains(line));
        self.search.is_some_and(|search| stopped || search == "go infinite" && !held.is_empty())
    }
}

#[test]
fn commands_take_effect_as_the_protocol_words_it() {
    const LINES: [&str; 8] = ["isready", "nonsense", "undo 9", "go", "go infinite", "wait", "stop", "quit"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..cases(2000) {
        let (mut engine, mut model) = (engine(), Model::default());
        for _ in 0..60 {
            // Or else the search comes to its end, by itself or because it was stopped.
            if let Some(&line) = LINES.get(random.usize(..=LINES.len())) {
                engine.send(line);
                model.sent.push(line);
            } else if model.search == Some("go") || model.must_stop() {
                engine.relay(Reply::BestMove("c3".into()));
                model.said.push("bestmove");
                model.search = None;
            }
            model.advance();
            engine.hand_over();
            let said: Vec<String> = engine.sink().drain(..).map(|reply| reply.to_string()).collect();
            let firsts: Vec<&str> = said.iter().flat_map(|line| line.split(' ').next()).collect();
            assert_eq!(firsts, std::mem::take(&mut model.said), "{:?}", model.sent);
            assert_eq!(
                (engine.wants_stop(), engine.is_done()),
                (model.must_stop(), model.has_quit()),
                "{:?}",
                model.sent
            );
        }
    }
}

#[test]
fn reading_pauses_past_the_limit_and_resumes_when_the_search_ends() {
    let mut engine = engine();
    engine.send("go depth 1");
    let line = format!("wait {}", "x".repeat(1018));
    (0..16 * 1024).for_each(|_| engine.send(&line));
    assert!(!engine.is_full());
    engine.send("d");
    assert!(engine.is_full());
    engine.run_searches(|| None);
    assert!(!engine.is_full());
}
