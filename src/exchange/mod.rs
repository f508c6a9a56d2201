//! Games to and from JSON, for the board and the JavaScript package, so that neither has a parser of its own.

mod entry;
mod files;
mod position;

use self::entry::{Entry, words_of};

/// Answers a request, or says why it cannot. The request's first line names the job, and the rest is its input.
///
/// | job | input | answer |
/// | --- | --- | --- |
/// | `pgn`, and any rule set for games that name none | a file | its games and errors |
/// | `journal` | a run's `games.jsonl` | the same |
/// | `position` | what follows `position`, with its settings | a game, or its fault |
/// | `write` | a game | PGN |
///
/// In a file, a NUL stands for a byte that was not valid. The caller decodes it, which keeps the web's download small.
pub fn answer(request: &str) -> Result<String, String> {
    let (heading, input) = request.split_once('\n').unwrap_or((request, ""));
    let json = match heading.split_once(' ').unwrap_or((heading, "")) {
        ("pgn", name) => {
            let rule_set = (!name.is_empty()).then(|| name.parse().map_err(words_of)).transpose()?;
            serde_json::to_string(&files::read_pgn(input, rule_set))
        }
        ("journal", _) => serde_json::to_string(&files::read_journal(input)),
        ("position", _) => serde_json::to_string(&position::open(&serde_json::from_str(input).map_err(words_of)?)),
        ("write", _) => return serde_json::from_str::<Entry>(input).map_err(words_of)?.into_pgn(),
        _ => return Err("there is no such job".into()),
    };
    json.map_err(words_of)
}
