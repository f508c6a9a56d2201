//! What the page may say to an engine. Nothing that names a file or asks for much memory gets through.

use super::tables::SolvedTables;
use crate::protocol::{Command, Error, ErrorCode};
use crate::text::{self, quote};

/// The options that are passed on, with the most that a number may be.
const OPTIONS: [(&str, Option<u64>); 8] = [
    ("Game", None),
    ("Seed", None),
    ("MoveLimit", None),
    ("Skill", None),
    ("MultiPV", None),
    ("MoveOverhead", None),
    ("Hash", Some(256)),
    ("Threads", Some(8)),
];

/// Parses a line from the page, and writes it anew for the engine. Only our own engine has `tables`.
pub(super) fn admit(line: &str, tables: Option<&SolvedTables>) -> Result<String, Error> {
    // Only our own engine gets free text. Another may skip an unknown word, and take the text after it for a command.
    if tables.is_some()
        && let Ok(command @ (Command::SetTag(..) | Command::PositionPgn(_))) = text::one_line(line).parse()
    {
        return Ok(command.to_string());
    }
    let plain = text::plain(line);
    if !plain.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" @/*,:+-".contains(&byte)) {
        return Err(Error::bad_argument(format!("{} has characters that no position or move has", quote(line))));
    }
    let (name, value) = match plain.parse()? {
        Command::SetOption(name, value) => (name, value),
        Command::SetTag(..) | Command::PositionPgn(_) => {
            return Err(Error::bad_argument("only tictac itself is sent tags or PGN"));
        }
        command => return Ok(command.to_string()),
    };
    if let Some(folder) = tables.filter(|_| name.eq_ignore_ascii_case("Tables")).and_then(|it| it.folder(&value)) {
        return Ok(Command::SetOption(name, folder.to_string_lossy().into()).to_string());
    }
    let (name, most) = OPTIONS
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&name))
        .ok_or_else(|| Error::new(ErrorCode::UnknownOption, format!("{} cannot be set from the page", quote(&name))))?;
    let is_one_word = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    match most {
        Some(most) if !value.parse().is_ok_and(|number: u64| number <= most) => {
            Err(Error::new(ErrorCode::BadValue, format!("from the page, {name} is a number up to {most}")))
        }
        _ if !is_one_word => Err(Error::new(ErrorCode::BadValue, format!("{name} takes one word"))),
        _ => Ok(Command::SetOption(name.into(), value).to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::admit;

    #[test]
    fn only_harmless_lines_pass() {
        for line in ["setoption name Hash value 256", "position fen xl@0,0/om@1,0* x f moves -1,0:0,0 +g", "go depth 3"]
        {
            assert_eq!(admit(line, None).as_deref(), Ok(line));
        }
        let refused = [
            "setoption name LogFile value x",
            "setoption name Log File value x",
            "SETOPTION NAME tables VALUE off",
            "setoption name Hash value 257",
            "setoption name Threads value 9",
            "setoption name Seed value 1 name LogFile value x",
            "setoption name Game value /etc",
            "exec sh",
            "settag a setoption name LogFile value x",
        ];
        let tables = Default::default();
        let own = Some(&tables);
        for folder in ["off", "/etc", "solved-0"] {
            assert!(admit(&format!("setoption name Tables value {folder}"), own).is_err());
        }
        refused.into_iter().for_each(|line| assert!(admit(line, None).is_err(), "{line}"));
        assert_eq!(admit("isready\rsetoption name LogFile value x", own).as_deref(), Ok("isready"));
        assert_eq!(admit("settag White Zoë\rquit", own).as_deref(), Ok("settag White Zoë?quit"));
    }
}
