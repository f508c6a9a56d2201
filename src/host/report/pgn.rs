//! The games as PGN, in the style that chess tournament managers write.

use std::io::{self, Write};
use std::path::Path;

use crate::host::files;
use crate::run::{EngineConfig, GameRecord, Run, Settings};
use crate::text::{double_quoted, words};

const LINE_WIDTH: usize = 79;

pub(crate) fn write_pgn(path: &Path, run: &Run) -> anyhow::Result<()> {
    files::write_atomically(path, |out| run.games(|_, game| Ok(write_game(out, &game, &run.settings)?)).map(drop))
}

/// The standard has no form for a fixed time, so that is written as a period of one move.
fn time_control(engine: &EngineConfig) -> String {
    let per_move = engine.st.map(|seconds| format!("1/{seconds}"));
    engine.clock().map(|clock| clock.to_string()).or(per_move).unwrap_or("-".into())
}

fn termination(reason: &str) -> &'static str {
    match reason {
        "time" => "time forfeit",
        "crash" => "abandoned",
        "illegal-move" | "memory" => "rules infraction",
        _ => "normal",
    }
}

fn write_game(out: &mut dyn Write, game: &GameRecord, settings: &Settings) -> io::Result<()> {
    let date = game.date.as_deref();
    let [x_clock, o_clock] = [&game.x, &game.o].map(|name| settings.engine(name).map_or("?".into(), time_control));
    let tags = [
        ("Event", "tictac match"),
        ("Site", "?"),
        ("Date", &date.unwrap_or("????.??.??").replace('-', ".")),
        ("Round", &game.pair.to_string()),
        ("White", &game.x),
        ("Black", &game.o),
        ("Result", game.result.as_pgn()),
        ("Variant", game.game.name()),
        ("SetUp", "1"),
        ("FEN", &game.fen),
        ("GameId", &game.id.to_string()),
        ("Termination", termination(&game.reason)),
        ("Reason", &game.reason),
        ("TimeControl", if x_clock == o_clock { &x_clock } else { "?" }),
    ];
    let own_clocks = [("WhiteTimeControl", &*x_clock), ("BlackTimeControl", &*o_clock)];
    for (tag, value) in tags.into_iter().chain(own_clocks.into_iter().filter(|_| x_clock != o_clock)) {
        writeln!(out, "[{tag} {}]", double_quoted(value))?;
    }

    let o_begins = usize::from(words(&game.fen).any(|field| field == "o"));
    let plies = game.plies().enumerate().map(|(ply, words)| {
        let number = match ((ply + o_begins) / 2 + 1, (ply + o_begins) % 2) {
            (number, 0) => format!("{number}. "),
            (number, _) if ply == 0 => format!("{number}... "),
            _ => String::new(),
        };
        format!("{number}{} {{{}}}", words.join(" "), game.annotation(ply))
    });
    let mut column = LINE_WIDTH;
    for piece in plies.chain([game.result.as_pgn().into()]) {
        let fits = column + piece.len() < LINE_WIDTH;
        column = piece.len() + if fits { column + 1 } else { 0 };
        write!(out, "{}{piece}", if fits { ' ' } else { '\n' })?;
    }
    out.write_all(b"\n\n")
}
