//! A suite's line: EPD with our notation, as in `5/1x3/4o/ox3/5 b2 x 2 2 0 bm b3; id "win in two"; game two-hard;`.

use std::fmt;

use crate::game::{Game, Move, PositionError, RuleSet, Setup, USUAL_MOVE_LIMIT};
use crate::protocol::lines::MAX_LINE;
use crate::text::{self, double_quoted, quote};

const OPCODES: [&str; 5] = ["bm", "am", "id", "game", "movelimit"];
/// From this field on, no field of a FEN begins with a letter.
const FIRST_NUMERIC_FIELD: usize = 3;

/// A position, and which moves solve it.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// An unfinished game. Its moves are part of the problem, since they decide what repetition bars.
    pub game: Game,
    /// `bm`. If it is empty, any move that is not to be avoided will do.
    pub best: Vec<Move>,
    /// `am`.
    pub avoid: Vec<Move>,
    pub id: Option<String>,
}

/// A problem as a line of a suite, with its `key`. It takes far less memory than a `Problem`.
pub(crate) struct Lesson {
    pub key: String,
    pub line: String,
}

struct Word {
    text: String,
    is_quoted: bool,
}

/// The words between each `;` and the next, up to any `#` comment.
fn split(line: &str) -> Result<Vec<Vec<Word>>, String> {
    let (mut groups, mut group, mut chars) = (Vec::new(), Vec::new(), line.chars().peekable());
    while let Some(first) = chars.next() {
        match first {
            '#' => break,
            ';' => groups.push(std::mem::take(&mut group)),
            // Word processors make quotes curly.
            '"' | '“' => {
                let mut text = String::new();
                loop {
                    match chars.next().ok_or("a quote is not closed")? {
                        '"' => break,
                        '”' if first == '“' => break,
                        '\\' => text.push(chars.next_if(|next| matches!(next, '"' | '\\')).unwrap_or('\\')),
                        other => text.push(other),
                    }
                }
                group.push(Word { text, is_quoted: true });
            }
            _ if text::is_space(first) => {}
            _ => {
                let rest = std::iter::from_fn(|| chars.next_if(|&c| !text::is_space(c) && !matches!(c, ';' | '"')));
                group.push(Word { text: [first].into_iter().chain(rest).collect(), is_quoted: false });
            }
        }
    }
    groups.push(group);
    Ok(groups)
}

/// How many words the position takes. No mark ends it, so the first opcode is told by how it looks.
fn position_length(words: &[Word]) -> usize {
    let mut is_in_moves = false;
    let is_opcode = |at: &usize| {
        let word = text::plain(&words[*at].text);
        let letters = word.bytes().take_while(u8::is_ascii_alphabetic).count();
        if word == "moves" {
            is_in_moves = true;
            return false;
        }
        // The opcodes `c1` to `c8` are also squares, but a quote follows them.
        let is_no_move = letters > 1 || word.ends_with('0') || words.get(at + 1).is_some_and(|next| next.is_quoted);
        OPCODES.contains(&&*word) || letters > 0 && if is_in_moves { is_no_move } else { *at >= FIRST_NUMERIC_FIELD }
    };
    (0..words.len()).find(is_opcode).unwrap_or(words.len())
}

fn joined(words: &[Word]) -> String {
    text::join(words.iter().map(|word| &word.text), " ")
}

fn game_of(position: &str, setup: Setup) -> Result<Game, String> {
    let game = Game::from_history(setup, position).map_err(|why| match why {
        PositionError::Fen(_) => format!("{why} (the game is {})", setup.rule_set),
        PositionError::Move(_) => why.to_string(),
    })?;
    game.outcome().map_or(Ok(game), |outcome| Err(format!("the game is over: {outcome}")))
}

impl Problem {
    /// A line with no `game` is one of `rule_set`.
    pub(crate) fn parse(line: &str, rule_set: RuleSet) -> Result<Self, String> {
        if line.len() > MAX_LINE / 2 {
            return Err(format!("a line may take {} KiB", (MAX_LINE / 2) >> 10));
        }
        let mut operations = split(line)?;
        // A line may begin with `position` or `fen`, as a command or the answer to `query history` does.
        let lead = operations[0].iter().take_while(|word| ["position", "fen"].contains(&&*text::plain(&word.text)));
        let lead = lead.count();
        let end = lead + position_length(&operations[0][lead..]);
        let position: Vec<Word> = operations[0].drain(..end).skip(lead).collect();

        let mut neighbours = operations.iter().flat_map(|words| words.windows(2));
        let is_opcode = |word: &Word| !word.is_quoted && word.text.starts_with(char::is_alphabetic);
        if let Some([_, word]) = neighbours.find(|pair| pair[0].is_quoted && is_opcode(&pair[1])) {
            return Err(format!("a ; is missing before {}", quote(&word.text)));
        }

        let operands = |opcode: &str| {
            let mut found = operations.iter().filter_map(|words| words.split_first());
            let mut next = || found.find(|(first, _)| first.text.eq_ignore_ascii_case(opcode)).map(|(_, rest)| rest);
            match (next(), next()) {
                (Some([]), _) => Err(format!("{opcode} has nothing after it")),
                (_, Some(_)) => Err(format!("{opcode} is given twice")),
                (only, None) => Ok(only.map(joined)),
            }
        };
        let named = operands("game")?.map(|name| name.parse::<RuleSet>().map_err(|why| why.to_string()));
        let mut setup = Setup::new(named.transpose()?.unwrap_or(rule_set));
        if let Some(limit) = operands("movelimit")? {
            let plies =
                limit.parse().map_err(|_| format!("movelimit must be a number of plies, not {}", quote(&limit)));
            setup = setup.with_move_limit(plies?);
        }
        let game = game_of(&text::plain(&joined(&position)), setup)?;

        let moves = |opcode: &str| {
            let legal = |word| game.parse_move(word).map_err(|why| format!("{opcode} {}: {why}", quote(word)));
            let listed = operands(opcode)?.unwrap_or_default();
            let mut moves = text::words(&listed).map(legal).collect::<Result<Vec<Move>, String>>()?;
            moves.sort_unstable();
            moves.dedup();
            Ok::<_, String>(moves)
        };
        let (best, avoid) = (moves("bm")?, moves("am")?);
        if best.is_empty() && avoid.is_empty() {
            return Err("the line needs bm and the best moves, or am and the moves to avoid".into());
        } else if let Some(both) = best.iter().find(|mv| avoid.contains(mv)) {
            return Err(format!("{both} is in both bm and am"));
        }
        Ok(Self { game, best, avoid, id: operands("id")? })
    }

    /// Identifies the position, at whatever ply it is reached.
    pub(crate) fn key(&self) -> String {
        let fen = self.game.two().map_or_else(|| self.game.fen(), |position| position.at_ply_zero().to_string());
        format!("{} {fen}", self.game.rule_set())
    }

    /// What follows `position fen`, with every tile named.
    pub(crate) fn position(&self) -> String {
        self.game.history().trim_start_matches("fen ").into()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.position())?;
        for (opcode, moves) in [("bm", &self.best), ("am", &self.avoid)] {
            if !moves.is_empty() {
                write!(f, " {opcode} {};", text::join(moves, " "))?;
            }
        }
        if let Some(id) = &self.id {
            write!(f, " id {};", double_quoted(id))?;
        }
        write!(f, " game {};", self.game.rule_set())?;
        if !self.game.rule_set().is_trek() && self.game.move_limit() != USUAL_MOVE_LIMIT {
            write!(f, " movelimit {};", self.game.move_limit())?;
        }
        Ok(())
    }
}
