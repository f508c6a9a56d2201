//! PGN in the style that chess tournament managers write.

use std::fmt::{self, Write};

use super::{Pgn, Ply};
use crate::text::{self, double_quoted};

const LINE_WIDTH: usize = 79;
pub(crate) const PLAYERS: [&str; 2] = ["White", "Black"];
/// The tags that every game has before its `Result`, and their values when they are unknown.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), (PLAYERS[0], "?"), (PLAYERS[1], "?")];

/// Whether a tag follows from the game itself.
pub(crate) fn is_derived(tag: &str) -> bool {
    ["Result", "Variant", "SetUp", "FEN", "MoveLimit"].iter().any(|name| name.eq_ignore_ascii_case(tag))
}

pub(super) fn move_number(ply: usize, begins_line: bool) -> String {
    match (ply / 2 + 1, ply % 2) {
        (number, 0) => format!("{number}. "),
        (number, _) if begins_line => format!("{number}... "),
        _ => String::new(),
    }
}

impl Pgn {
    /// As it displays, but on one line.
    pub fn one_line(&self) -> String {
        text::join(self.tag_pairs().chain(self.movetext()), " ")
    }

    /// Adds a variation of one move, in place of the ply at `index`, unless one begins with that move.
    pub(crate) fn add_variation(&mut self, index: usize, mv: &str) {
        let note = format!("({}{mv})", move_number(index + self.skipped_plies(), true));
        let begins_with_it = |note: &String| {
            let mut words = note.split(['(', ')', ' ', '.', '!', '?']);
            note.starts_with('(') && words.find(|word| !word.bytes().all(|byte| byte.is_ascii_digit())) == Some(mv)
        };
        if !self.plies[index].notes.iter().any(begins_with_it) {
            self.plies[index].notes.push(note);
        }
    }

    /// O's first move is numbered as if X had moved before it.
    pub(super) fn skipped_plies(&self) -> usize {
        usize::from(text::words(&self.fen).any(|field| field == "o"))
    }

    fn tag_pairs(&self) -> impl Iterator<Item = String> {
        let pair = |name: &str, value: &str| format!("[{name} {}]", double_quoted(value));
        let roster = ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown)));
        let derived =
            [("Result", self.result), ("Variant", self.setup.rule_set.name()), ("SetUp", "1"), ("FEN", &self.fen)];
        let limit = (!self.setup.rule_set.is_trek()).then(|| pair("MoveLimit", &self.setup.move_limit.to_string()));
        let others = self.tags.iter().filter(|(name, _)| !ROSTER.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        let first = roster.into_iter().chain(derived).map(move |(name, value)| pair(name, value));
        first.chain(limit).chain(others.map(move |(name, value)| pair(name, value)))
    }

    /// Its pieces, between which a line may end. A move stays with its number, its draw and a short first note.
    fn movetext(&self) -> impl Iterator<Item = String> {
        let skipped = self.skipped_plies();
        let has_variation = |ply: &Ply| ply.notes.iter().any(|note| note.starts_with('('));
        let plies = self.plies.iter().enumerate().flat_map(move |(index, Ply { mv, mark, draw, notes })| {
            let begins_line = index == 0 || has_variation(&self.plies[index - 1]);
            let mut head = format!("{}{mv}{mark}", move_number(index + skipped, begins_line));
            let (first, rest) = notes.split_at(usize::from(notes.first().is_some_and(|it| it.len() < LINE_WIDTH / 2)));
            draw.iter().chain(first).for_each(|piece| head.extend([" ", piece]));
            [head].into_iter().chain(rest.iter().cloned())
        });
        self.preface.iter().cloned().chain(plies).chain([self.result.into()])
    }
}

/// It ends with a blank line, so that games can follow one another.
impl fmt::Display for Pgn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tag_pairs().try_for_each(|pair| writeln!(f, "{pair}"))?;
        let mut column = LINE_WIDTH;
        for piece in self.movetext() {
            let fits = column + piece.len() < LINE_WIDTH;
            column = piece.len() + if fits { column + 1 } else { 0 };
            f.write_char(if fits { ' ' } else { '\n' })?;
            f.write_str(&piece)?;
        }
        f.write_str("\n\n")
    }
}
