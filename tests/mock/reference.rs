//! The slow reference rules as an engine: `reference-engine RULE_SET MISTAKE WAY`.
//!
//! It plays only that rule set, and lists its moves backwards. WAY is how it shows them: `moves`, `perft`, or `choices`
//! for none but its own choice and `searchmoves`. `stale` is as `moves`, but has none after a position with under five.

#[allow(dead_code)]
#[path = "../integration/reference/mod.rs"]
mod reference;

use std::{env, io};

use reference::Reference;
use reference::trek::Trek;
use reference::two::Two;

/// `start` makes a game from a move limit and a FEN, and `extra` answers the queries that only one of the games has.
fn speak<R: Reference>(
    [rules, way]: [&str; 2],
    start: impl Fn(usize, Option<&str>) -> R,
    draw: fn(&mut R, char),
    extra: fn(&R, &str) -> Option<String>,
) {
    let (mut game, mut limit, mut was_cramped) = (start(200, None), 200, false);
    for line in io::stdin().lines().map(Result::unwrap) {
        let words: Vec<&str> = line.split_whitespace().collect();
        let moves = || Vec::from_iter(game.moves().into_iter().rev());
        match words[..] {
            ["ugi"] => println!("option name Game type combo default {rules} var {rules}\nugiok"),
            ["isready"] => println!("readyok"),
            ["setoption", "name", "MoveLimit", "value", plies] => limit = plies.parse().unwrap(),
            ["position", ..] => {
                let (first, list) = line.split_once(" moves ").unwrap_or((&line, ""));
                was_cramped = game.moves().len() < 5;
                game = start(limit, first.strip_prefix("position fen "));
                for word in list.split_whitespace() {
                    match word.strip_prefix('+') {
                        Some(terrain) => draw(&mut game, terrain.parse().unwrap()),
                        None => game.play(word),
                    }
                }
            }
            ["query", "p1turn"] => println!("response {}", game.turn() == 'x'),
            ["query", "gameover"] => println!("response {}", game.result() != "none"),
            ["query", "result"] => println!("response {}", game.result()),
            ["query", "moves"] if way == "stale" && was_cramped => println!("response none"),
            ["query", "moves"] if way == "moves" || way == "stale" => {
                println!("response {}", Some(moves().join(" ")).filter(|it| !it.is_empty()).unwrap_or("none".into()))
            }
            ["query", "fen"] if way == "moves" => println!("response {}", game.fen()),
            ["query", name] if way == "moves" => {
                extra(&game, name).iter().for_each(|answer| println!("response {answer}"))
            }
            ["go", "perft", "1"] if way == "perft" => {
                let lines: String = moves().iter().map(|mv| format!("{mv}: 1\n")).collect();
                println!("{lines}\nNodes searched: {}", moves().len());
            }
            ["go", ..] => {
                let mut allowed = moves();
                allowed.retain(|mv| !words.contains(&"searchmoves") || words.contains(&mv.as_str()));
                let place = crc32fast::hash(allowed.concat().as_bytes()) as usize % allowed.len().max(1);
                println!("bestmove {}", allowed.get(place).map_or("none", String::as_str));
            }
            ["quit"] => return,
            _ => {}
        }
    }
}

fn of_trek(game: &Trek, query: &str) -> Option<String> {
    let left = |terrain| game.bag().iter().filter(|&&tile| tile == terrain).count() - usize::from(game.hand == terrain);
    match query {
        "score" => Some(format!("{} {}", game.points('x'), game.points('o'))),
        "bag" => Some(['d', 'f', 'g', 'l', 'm'].map(|terrain| format!("{terrain}{}", left(terrain))).join(" ")),
        _ => None,
    }
}

fn main() {
    let [rules, mistake, way] = [1, 2, 3].map(|place| &*env::args().nth(place).unwrap().leak());
    reference::mistakes::MADE.set(mistake.into()).unwrap();
    if rules.starts_with("trek") {
        let start = |_, fen: Option<&str>| fen.map_or_else(|| Trek::start(rules, 1), |fen| Trek::from_fen(rules, fen));
        speak([rules, way], start, |game, terrain| game.hand = terrain, of_trek);
    } else {
        let start = |limit, fen: Option<&str>| Two::from_fen(rules, limit, fen.unwrap_or("5/5/5/5/5 c3 x 4 4"));
        speak([rules, way], start, |_, _| {}, |_, _| None);
    }
}
