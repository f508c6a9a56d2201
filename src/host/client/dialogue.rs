//! The exchanges that every host has with an engine.

use super::{Deadline, Engine, Failure};
use crate::game::text::{self, excerpt};
use crate::protocol::{Command, Error, Info, Reply};

/// More options than this are not remembered.
const MOST_OPTIONS: usize = 1000;
const LONGEST_NAME: usize = 60;
const LONGEST_DECLARATION: usize = 2000;

/// What an engine says of itself in the handshake.
#[derive(Clone, Debug, Default)]
pub(crate) struct Identity {
    pub name: Option<String>,
    /// Each option's name, and what follows `type`.
    options: Vec<(String, String)>,
}

impl Identity {
    fn declaration(&self, name: &str) -> Option<&(String, String)> {
        self.options.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name))
    }

    pub(crate) fn declares(&self, option: &str) -> bool {
        self.declaration(option).is_some()
    }

    /// The values that a combo option lists, its default first.
    pub(crate) fn choices(&self, option: &str) -> Option<Vec<&str>> {
        let words: Vec<&str> = text::words(&self.declaration(option)?.1).collect();
        let is = |word: &str, wanted| word.eq_ignore_ascii_case(wanted);
        let values = words.windows(2).filter(|pair| is(pair[0], "default") || is(pair[0], "var")).map(|pair| pair[1]);
        is(words.first()?, "combo").then(|| values.collect())
    }

    /// False only if the option lists its values, and this is not one of them.
    pub(crate) fn accepts(&self, option: &str, value: &str) -> bool {
        self.choices(option).is_none_or(|choices| choices.iter().any(|choice| choice.eq_ignore_ascii_case(value)))
    }

    /// The option's declaration, from its type on, if that rules the value out.
    pub(crate) fn ruling_out(&self, option: &str, value: &str) -> Option<&str> {
        let declared = &self.declaration(option)?.1;
        let (lower, value) = (declared.to_ascii_lowercase(), text::trim(value).to_ascii_lowercase());
        let words: Vec<&str> = text::words(&lower).collect();
        let bound = |name| words.windows(2).find(|pair| pair[0] == name)?[1].parse::<i128>().ok();
        let fits = match *words.first()? {
            "spin" => value.parse().is_ok_and(|number: i128| {
                bound("min").is_none_or(|min| number >= min) && bound("max").is_none_or(|max| number <= max)
            }),
            "check" => value == "true" || value == "false",
            // A choice may be several words, and a list that was cut short may have had more.
            "combo" => {
                let mut choices = words.split(|&word| word == "default" || word == "var").skip(1);
                declared.len() > LONGEST_DECLARATION || choices.any(|choice| choice.join(" ") == value)
            }
            _ => true,
        };
        (!fits).then_some(declared)
    }

    /// The command that sets an option, in the engine's own spelling of its name and choices.
    pub(crate) fn set_option(&self, option: &str, value: &str) -> Command {
        let name = self.declaration(option).map_or(option, |(declared, _)| declared);
        let choice = self.choices(option).into_iter().flatten().find(|choice| choice.eq_ignore_ascii_case(value));
        Command::SetOption(name.into(), choice.unwrap_or(value).into())
    }
}

/// What an engine said before its `readyok`.
#[derive(Default)]
pub(crate) struct PendingReplies {
    pub error: Option<Error>,
    pub response: Option<String>,
    pub best_moves: usize,
}

impl Engine {
    pub(crate) fn reply(&mut self, deadline: Deadline) -> Result<Reply, Failure> {
        self.receive(deadline).map(|line| Reply::parse(&line))
    }

    /// Sends `ugi`, and reads up to `ugiok`.
    pub(crate) fn handshake(&mut self, deadline: Deadline) -> Result<Identity, Failure> {
        self.send("ugi", deadline)?;
        let mut identity = Identity::default();
        loop {
            match self.reply(deadline)? {
                Reply::UgiOk => {
                    self.find_children();
                    return Ok(identity);
                }
                Reply::Name(name) => identity.name = Some(excerpt(&name, LONGEST_NAME)),
                Reply::Option(name, kind) if identity.options.len() < MOST_OPTIONS => {
                    identity.options.push((excerpt(&name, LONGEST_DECLARATION), excerpt(&kind, LONGEST_DECLARATION)));
                }
                _ => {}
            }
        }
    }

    /// Sends some commands and then `isready`, and reads up to `readyok`.
    pub(crate) fn synchronise(&mut self, commands: &[Command], deadline: Deadline) -> Result<PendingReplies, Failure> {
        self.send(&text::join(commands.iter().chain([&Command::IsReady]), "\n"), deadline)?;
        let mut pending = PendingReplies::default();
        loop {
            match self.reply(deadline)? {
                Reply::ReadyOk => return Ok(pending),
                Reply::Error(error) => pending.error = pending.error.or(Some(error)),
                Reply::Response(response) => pending.response = Some(response),
                Reply::BestMove(_) => pending.best_moves += 1,
                _ => {}
            }
        }
    }

    /// Reads up to a `bestmove`. With its move come the last depth and exact score of the best line.
    pub(crate) fn best_move(&mut self, deadline: Deadline) -> Result<(String, Info), Failure> {
        let mut last = Info::default();
        loop {
            let line = self.receive(deadline)?;
            let is_bound = || {
                text::words(&line)
                    .take_while(|&word| word != "string")
                    .any(|word| matches!(word, "lowerbound" | "upperbound"))
            };
            match Reply::parse(&line) {
                Reply::BestMove(mv) => return Ok((mv, last)),
                Reply::Info(info) if info.multipv.is_none_or(|rank| rank == 1) && !is_bound() => {
                    (last.depth, last.score) = (info.depth.or(last.depth), info.score.or(last.score));
                }
                _ => {}
            }
        }
    }
}
