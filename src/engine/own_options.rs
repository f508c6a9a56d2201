//! The options that an engine declares for a caller who chooses the moves.

use std::ops::RangeInclusive;

use crate::protocol::{OptionType, Reply};
use crate::text::{self, quote};

/// How UCI writes an empty string.
pub(super) const EMPTY: &str = "<empty>";

/// An option of the caller's own, with its value. [`Engine::declare`](super::Engine::declare) takes one.
///
/// ```
/// use tictac::engine::OwnOption;
/// use tictac::protocol::OptionType;
///
/// let depth = OwnOption::new("Depth", OptionType::Spin([Some(3), Some(1), Some(9)]));
/// assert_eq!((depth.value(), OwnOption::fraction("C", 1.5, 0.0..=9.0).value()), ("3", "1.5"));
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct OwnOption {
    pub(super) name: String,
    kind: OptionType,
    fractions: Option<RangeInclusive<f64>>,
    value: String,
}

impl OwnOption {
    /// An option that takes any value that its type allows.
    pub fn new(name: &str, kind: OptionType) -> Self {
        let value = match &kind {
            OptionType::Check(default) => default.to_string(),
            OptionType::Spin([default, ..]) => default.unwrap_or_default().to_string(),
            OptionType::Combo(default, _) | OptionType::Text(default) => default.clone(),
        };
        let kind = if kind == OptionType::Text(String::new()) { OptionType::Text(EMPTY.into()) } else { kind };
        Self { name: text::join(text::words(name), " "), kind, fractions: None, value }
    }

    /// The protocol has no type for a fraction, so it is declared as a string, as chess engines do.
    pub fn fraction(name: &str, default: f64, range: RangeInclusive<f64>) -> Self {
        Self { fractions: Some(range), ..Self::new(name, OptionType::Text(default.to_string())) }
    }

    /// The default, until a host sets another. A number or a switch is written plainly, as in `-3`, `0.5` or `true`.
    pub fn value(&self) -> &str {
        &self.value
    }

    pub(super) fn declaration(&self) -> Reply {
        Reply::Option(self.name.clone(), self.kind.to_string())
    }

    /// Fails if a host could not read the declaration, or the default is no value of it.
    pub(super) fn check(&mut self) -> Result<(), String> {
        let is_keyword = |word: &str| ["type", "value"].iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
        let line = self.declaration().to_string();
        if self.name.is_empty() || text::words(&self.name).any(is_keyword) || line != text::one_line(&line) {
            return Err(
                "it needs a name without the words type and value, and both that and its default must be one line"
                    .into(),
            );
        }
        self.set(&self.value.clone())
    }

    pub(super) fn set(&mut self, value: &str) -> Result<(), String> {
        let (plain, refused) = (text::plain(text::trim(value)), |what: &str| format!("{} is not {what}", quote(value)));
        self.value = match (&self.fractions, &self.kind) {
            (Some(range), _) => {
                let number = plain.parse().ok().filter(|number: &f64| number.is_finite());
                let number = number.ok_or_else(|| refused("a number, such as 0.5"))?;
                let fits = range.contains(&number).then(|| number.to_string());
                fits.ok_or_else(|| refused(&format!("from {} to {}", range.start(), range.end())))?
            }
            (_, OptionType::Spin([_, least, most])) => {
                let (least, most) = (least.unwrap_or(i64::MIN), most.unwrap_or(i64::MAX));
                let number = plain.parse::<i64>().ok().filter(|number| (least..=most).contains(number));
                number.ok_or_else(|| refused(&format!("a whole number from {least} to {most}")))?.to_string()
            }
            (_, OptionType::Check(_)) if self.kind.allows(value) => plain.into(),
            (_, OptionType::Check(_)) => Err(refused("true or false"))?,
            (_, kind) if kind.allows(value) => value.into(),
            _ => Err(refused("one of its choices"))?,
        };
        Ok(())
    }
}
