//! The games as PGN, in the style that chess tournament managers write.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use crate::game::text::{excerpt, words};
use crate::host::files;
use crate::host::tournament::folder::Folder;
use crate::host::tournament::record::GameRecord;

const LINE_WIDTH: usize = 79;

pub(crate) fn write_pgn(path: &Path, folders: &[Folder]) -> anyhow::Result<()> {
    let mut seen = HashSet::new();
    files::write_atomically(path, |out| {
        let mut write_new = |game: GameRecord| {
            if seen.insert(game.id) {
                write_game(out, &game)?;
            }
            Ok(())
        };
        folders.iter().try_for_each(|folder| folder.games(&mut write_new).map(drop))
    })
}

fn write_game(out: &mut dyn Write, game: &GameRecord) -> io::Result<()> {
    let tags = [
        ("Event", "tictac match"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", &game.id.to_string()),
        ("White", &game.x),
        ("Black", &game.o),
        ("Result", game.result.as_pgn()),
        ("Variant", game.game.name()),
        ("SetUp", "1"),
        ("FEN", &game.fen),
        ("Termination", &game.reason),
    ];
    for (tag, value) in tags {
        writeln!(out, "[{tag} \"{}\"]", excerpt(value, usize::MAX).replace('\\', "\\\\").replace('"', "\\\""))?;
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
