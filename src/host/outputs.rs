//! An output replaces only what the same kind of output wrote before, or an empty file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use regex::bytes::Regex;

use super::files::{self, resolve};
use crate::run::Folder;

/// Every kind of file can be recognised by this many of its first bytes.
const HEAD_BYTES: u64 = 4096;
/// The tag by which `review --pgn` marks its games. `sealed` adds a checksum to its value.
pub(crate) const REVIEWER_TAG: [&str; 2] = ["Reviewer", "tictac"];
const SEAL: &str = "[Reviewer \"tictac";

const SCRIPT_SEAL: &str = "# Written by tictac check ";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Junit,
    Difference,
    Report,
    TuningPage,
    Feedback,
    SitePage,
    SiteGames,
    Standings,
    Games,
    ReviewedGames,
    Log,
    ForfeitLog,
    Table,
    Weights,
}

impl Kind {
    /// What it is called, and a regex for how such a file begins in every release.
    fn traits(self) -> (&'static str, &'static str) {
        match self {
            Kind::Junit => ("a JUnit report", r#"<\?xml [^>]*>\s*<testsuites name="tictac"#),
            Kind::Difference => ("a script from check", SCRIPT_SEAL),
            Kind::Report => {
                ("the report of a run", r"<!doctype html>(\s*<[^>]*>){4}\s*<title>[a-z-]+: [0-9]+ games</title>")
            }
            Kind::TuningPage => {
                ("the page of a tuning", r"<!doctype html>(\s*<[^>]*>){4}\s*<title>Tuning</title>\s*<style>")
            }
            Kind::Feedback => ("a bot's feedback", r"<!doctype html>(\s*<[^>]*>){4}\s*<title>tictac: feedback for "),
            Kind::SitePage => {
                ("the page of a site", r#"<!doctype html>(\s*<[^>]*>){3}\s*<meta name="generator" content="tictac">"#)
            }
            Kind::SiteGames => {
                ("a site's games", r#"document\.currentScript\.dispatchEvent\(new CustomEvent\("games""#)
            }
            Kind::Standings => (
                "a CSV of standings",
                r#"\xef\xbb\xbf"name","wins","draws","losses","games","score","elo","elo_error","forfeits"(,"rank","note")?\r\n"#,
            ),
            Kind::Games => ("the PGN of a run", r#"\[Event "tictac match"\]\n"#),
            Kind::ReviewedGames => ("the PGN of a review", r"\[Event "),
            Kind::Log => ("a log of conversations", r"[0-9-]{10}T[0-9:.]{15}Z .*\[[0-9]+\] [<>!] "),
            Kind::ForfeitLog => ("the log of a forfeit", r"Game [0-9]+: "),
            Kind::Table => ("a table", r"tictac table\n"),
            Kind::Weights => ("a file of weights", r"tictac-trek-weights "),
        }
    }

    pub(crate) fn wrote(self, path: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
        let beginning = Regex::new(&format!("(?-u)^{}", self.traits().1)).map_err(io::Error::other)?;
        if !beginning.is_match(&head) {
            return Ok(false);
        }
        // People add their own games, comments and rows to these.
        let lines = || File::open(path).map(|file| BufReader::new(file).split(b'\n'));
        match self {
            Kind::Difference => {
                let text = String::from_utf8_lossy(&std::fs::read(path)?).into_owned();
                Ok(text.split_once('\n').is_some_and(|(_, script)| sealed_script(script) == text))
            }
            Kind::Games => has_only_games_of_one_run(lines()?),
            Kind::ReviewedGames => has_only_sealed_games(lines()?),
            Kind::Standings => Ok(csv::Reader::from_path(path)?.byte_records().all(|row| row.is_ok())),
            _ => Ok(true),
        }
    }

    /// Fails if the path holds anything else. A device or a pipe is written to, and not replaced.
    pub(crate) fn check(self, path: &Path) -> anyhow::Result<()> {
        let Ok(found) = path.metadata() else { return Ok(()) };
        let (name, kind) = (path.display(), self.traits().0);
        ensure!(!found.is_dir(), "{name} is a folder, so {kind} cannot be written there");
        let has_content = found.is_file() && found.len() > 0;
        ensure!(
            !has_content || self.wrote(path).with_context(|| format!("cannot read {name}"))?,
            "this would overwrite {name}, which is not {kind} just as this tictac writes it; move it away, or name another place"
        );
        Ok(())
    }

    /// Checks again, since the work may have taken a while.
    pub(crate) fn write(
        self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.check(path).and_then(|()| files::write_atomically(path, write))
    }

    pub(crate) fn write_bytes(self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        self.write(path, |file| Ok(file.write_all(bytes)?))
    }
}

/// A script with its checksum in a first line, so that it is not replaced once it has been edited.
pub(crate) fn sealed_script(script: &str) -> String {
    format!("{SCRIPT_SEAL}{:08x}\n{script}", crc32fast::hash(script.as_bytes()))
}

/// Adds a checksum of the game to its `REVIEWER_TAG`, so that it is not replaced once it has been edited.
pub(crate) fn sealed(game: &str) -> String {
    game.replacen(SEAL, &format!("{SEAL} {:08x}", crc32fast::hash(game.as_bytes())), 1)
}

fn has_only_sealed_games(lines: impl Iterator<Item = io::Result<Vec<u8>>>) -> io::Result<bool> {
    let (mut written, mut unsealed) = (String::new(), String::new());
    for line in lines {
        let line = String::from_utf8_lossy(&line?).into_owned() + "\n";
        if line.starts_with("[Event ") && !written.is_empty() && !is_sealed(&take(&mut written), &take(&mut unsealed)) {
            return Ok(false);
        }
        unsealed += &if line.starts_with(SEAL) { format!("{SEAL}\"]\n") } else { line.clone() };
        written += &line;
    }
    Ok(is_sealed(&written, &unsealed))
}

fn is_sealed(written: &str, unsealed: &str) -> bool {
    written != unsealed && written == sealed(unsealed)
}

fn has_only_games_of_one_run(lines: impl Iterator<Item = io::Result<Vec<u8>>>) -> io::Result<bool> {
    // A run's moves have no marks or variations, and `book` is the only word in their comments.
    let remark = Regex::new(r"(?-u)\{book\}|[A-Za-z]{2}|[?!($;]|[^ -~]").map_err(io::Error::other)?;
    let (mut first_id, mut unclaimed_games) = (None, 0);
    for line in lines {
        let line = line?;
        let is_annotated = !line.starts_with(b"[") && remark.find_iter(&line).any(|it| it.as_bytes() != b"{book}");
        if is_annotated || line.starts_with(SEAL.as_bytes()) || first_id.as_ref() == Some(&line) {
            return Ok(false);
        }
        unclaimed_games += i64::from(line.starts_with(b"[White ")) - i64::from(line == b"[Event \"tictac match\"]");
        first_id = first_id.or(line.starts_with(b"[GameId ").then_some(line));
    }
    Ok(unclaimed_games == 0)
}

/// Checks a command's outputs, each with its flag, before it does any work. `out` is a folder that may get a run.
pub(crate) fn check<'a>(
    outputs: impl IntoIterator<Item = (&'a str, Option<Kind>, Option<&'a Path>)>,
    out: Option<&Path>,
) -> anyhow::Result<()> {
    let mut earlier: Vec<(&str, PathBuf)> = Vec::new();
    for (flag, kind, path) in outputs {
        let Some(path) = path else { continue };
        kind.map_or(Ok(()), |kind| kind.check(path)).context(flag.to_owned())?;
        if let Some(file) = path.ancestors().skip(1).find(|folder| folder.is_file()) {
            bail!("{flag}: {} is a file, where a folder is needed; name another place", file.display());
        }
        let (real, name) = (resolve(path), path.display());
        // A run's records are known by their names, since one may be empty or not yet written.
        let is_run = |folder: &Path| Folder::new(folder).has_run() || out.is_some_and(|out| resolve(out) == folder);
        let is_record = |part: &Path| Folder::is_record(&part.file_name().unwrap_or_default().to_string_lossy());
        if real.ancestors().any(|part| is_record(part) && part.parent().is_some_and(is_run)) {
            bail!("{flag} would overwrite {name}, which is a record of a run; name another place");
        }
        let is_replaced = path.is_file() || !path.exists();
        if let Some((other, _)) = earlier.iter().find(|(_, other)| is_replaced && *other == real) {
            bail!("{other} and {flag} would both write {name}");
        }
        earlier.push((flag, real));
    }
    Ok(())
}
