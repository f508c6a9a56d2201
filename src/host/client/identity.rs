//! What an engine says of itself in the handshake.

use std::collections::HashMap;

use super::{Deadline, Failure, Process};
use crate::protocol::{Command, OptionType, Reply};
use crate::text::{self, excerpt};

/// This bounds the memory that a handshake takes.
const MOST_OPTIONS: usize = 10_000;
const LONGEST_NAME: usize = 60;
/// A longer declaration is taken to allow any value.
const LONGEST_DECLARATION: usize = 2000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Identity {
    pub name: Option<String>,
    options: Vec<(String, Option<OptionType>)>,
    /// For each name in lower case, the index of its first declaration in `options`.
    places: HashMap<String, usize>,
}

impl Identity {
    /// Sends `ugi`, and reads up to `ugiok`.
    pub(super) fn ask(process: &mut Process, deadline: Deadline) -> Result<Self, Failure> {
        process.send("ugi", deadline)?;
        let mut identity = Self::default();
        loop {
            match process.reply(deadline)? {
                Reply::UgiOk => return Ok(identity),
                Reply::Name(name) => identity.name = Some(excerpt(&name, LONGEST_NAME)),
                Reply::Option(..) if identity.options.len() == MOST_OPTIONS => {
                    return Err(Failure::Options(MOST_OPTIONS));
                }
                Reply::Option(name, kind) => {
                    let kind = OptionType::parse(&kind).filter(|_| kind.len() <= LONGEST_DECLARATION);
                    let name = excerpt(&name, LONGEST_DECLARATION);
                    identity.places.entry(name.to_ascii_lowercase()).or_insert(identity.options.len());
                    identity.options.push((name, kind));
                }
                _ => {}
            }
        }
    }

    fn declaration(&self, option: &str) -> Option<&(String, Option<OptionType>)> {
        self.options.get(*self.places.get(&option.to_ascii_lowercase())?)
    }

    pub(crate) fn declares(&self, option: &str) -> bool {
        self.declaration(option).is_some()
    }

    /// A hint at the option that was meant.
    pub(crate) fn suggest(&self, option: &str) -> String {
        excerpt(&text::suggest(option, self.options.iter().map(|(name, _)| name.as_str())), LONGEST_DECLARATION)
    }

    /// The values that a combo option lists, its default first.
    pub(crate) fn choices(&self, option: &str) -> impl Iterator<Item = &str> {
        self.declaration(option).and_then(|(_, kind)| kind.as_ref()?.choices()).into_iter().flatten()
    }

    /// The option's declaration, if that rules the value out.
    pub(crate) fn ruling_out(&self, option: &str, value: &str) -> Option<&OptionType> {
        self.declaration(option)?.1.as_ref().filter(|kind| !kind.allows(value))
    }

    /// Why a setting must be a mistake: the declaration rules its value out, or its name misspells a declared one.
    pub(super) fn objection(&self, option: &str, value: &str) -> Option<String> {
        if let Some(declared) = self.ruling_out(option, value) {
            return Some(format!("{} is ruled out, as it declares {option} as '{declared}'", text::quote(value)));
        }
        // Short names are often one letter apart without being misspelt.
        if self.declares(option) || option.len() < 4 {
            return None;
        }
        let is_slip_for = |name: &&String| strsim::damerau_levenshtein(&text::plain(name), &text::plain(option)) == 1;
        let meant = self.options.iter().map(|(name, _)| name).find(is_slip_for)?;
        Some(format!("it declares no option {}; did you mean {}?", text::quote(option), text::quote(meant)))
    }

    /// False only if the option `Game` lists its values, and this is not one of them.
    pub(crate) fn plays(&self, game: &str) -> bool {
        !matches!(self.ruling_out("Game", game), Some(OptionType::Combo(..)))
    }

    /// The command that sets an option, in the engine's own spelling of its name and choices.
    pub(crate) fn set_option(&self, option: &str, value: &str) -> Command {
        let name = self.declaration(option).map_or(option, |(name, _)| name);
        let choice = self.choices(option).find(|choice| choice.eq_ignore_ascii_case(value));
        Command::SetOption(name.into(), choice.unwrap_or(value).into())
    }
}
