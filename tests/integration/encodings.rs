//! A byte that is not valid is harmless in a comment, and an error anywhere else. Nothing is guessed.

use crate::common::*;

/// The text in UTF-8, but with each `¤` as the `é` of Windows-1252.
fn damaged(text: &str) -> Vec<u8> {
    text.split('¤').map(str::as_bytes).collect::<Vec<_>>().join(&0xe9)
}

const MATCH: &str = "match --pairs 1 --engine --engine --each depth=1";
const POSITION: &str = "5/1x3/4o/ox3/5 b2 x 2 2 0";

#[test]
fn every_kind_of_file_is_read_alike() {
    let tune = format!("tune --engine cmd={} depth=1 --pairs 1 --params f", mock());
    let (book, config) = (format!("{MATCH} --book f"), format!("{MATCH} --config f"));
    let (noted, named) = (format!("; caf¤\n{POSITION} bm b3; # caf¤"), format!("\n{POSITION} bm b3; id \"#1 Jos¤\";"));
    for (command, harmless, said, refused) in [
        ("test f", "# caf¤\n> isready\n< readyok", "1 passed", "> isready\n> isready # Jos¤"),
        (&book, "# caf¤\nstartpos # caf¤", "2 games", "startpos\nstartpos moves ¤"),
        (&config, "# caf¤\n[[engine]]\nname = 'José' # caf¤\ndepth = 1", " José ", "[[engine]]\nname = '# Jos¤'"),
        ("suite f --depth 3", &noted, "Solved 1 of 1", &named),
        (&tune, "Level, int, 5, 0, 10, 1, 0.1 # caf¤", "Level", "\nL¤vel, int, 5, 0, 10, 1, 0.1"),
        ("replay f 1 --game two-hard", "[White \"José\"] c3 {caf¤} b2 ; ¤", "José (X)", "\n[White \"Jos¤\"] c3"),
    ] {
        let folder = Folder::new();
        folder.write("f", damaged(harmless));
        folder.line(command).expect(0, said);
        folder.write("f", damaged(refused));
        folder.line(command).expect(2, "f:2: ").expect(2, "save the file as UTF-8");
        folder.write("f", &utf16(&harmless.replace('¤', "e"))[2..]);
        folder.line(command).expect(2, "save the file as UTF-8");
    }
}

#[test]
fn a_replacement_character_that_was_written_is_text() {
    let folder = Folder::with(&[("a.pgn", "[White \"Jos\u{fffd}\"] [Variant \"two-hard\"] c3")]);
    folder.line("replay a.pgn 1").expect(0, "Jos\u{fffd} (X)");
}

#[test]
fn a_damaged_comment_is_not_written_back() {
    let (folder, script) = (Folder::new(), damaged("> isready\n# caf¤\n"));
    folder.write("a.ugi", &script);
    folder.line("test a.ugi --update").expect(1, "a.ugi:2: ").expect(1, "save the file as UTF-8");
    assert_eq!(std::fs::read(folder.path("a.ugi")).unwrap(), script);

    folder.write("a.pgn", damaged("[Variant \"two-hard\"]\nc3 {caf¤}"));
    folder.line("review a.pgn --option Tables=off").expect(0, "1 game");
    folder.line("review a.pgn --option Tables=off --pgn b.pgn").expect(2, "a.pgn:2: ");
    assert!(!folder.path("b.pgn").exists());
}

#[test]
fn a_journal_in_another_encoding_is_refused() {
    let folder = Folder::new();
    folder.line(&format!("{MATCH} --out run")).expect(0, "2 games");
    let journal = folder.read("run/games.jsonl");
    for bytes in [utf16(&journal), damaged(&journal.replace("tictac-2", "¤"))] {
        folder.write("run/games.jsonl", bytes);
        folder.line("report run").expect(2, "games.jsonl:1: ").expect(2, "save the file as UTF-8");
    }
}

#[test]
fn names_line_up_whatever_their_width() {
    let run = Folder::new().line("match --pairs 1 --engine name=囲碁囲碁 --engine name=Jose\u{301}Jose --each depth=1");
    // Both names take eight columns.
    for name in ["囲碁囲碁", "Jose\u{301}Jose"] {
        let row = run.stdout.lines().find_map(|line| line.split_once(name)).unwrap().1;
        assert_eq!(row.len(), 32, "{}", run.stdout);
    }
}
