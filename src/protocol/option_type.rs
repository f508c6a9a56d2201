//! What an `option` line declares.

use std::fmt;

use super::words::integer;
use crate::text;

/// All that follows `type` in an `option` line. It displays as that text.
///
/// ```
/// # use tictac::protocol::*;
/// let declared = OptionType::parse("spin default 1 min 0 max 10").unwrap();
/// assert!(declared.allows("10") && !declared.allows("11"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionType {
    /// `check`, with its default.
    Check(bool),
    /// `spin`, with its `default`, `min` and `max`. An engine may leave any of them out.
    Spin([Option<i64>; 3]),
    /// `combo`, with its default and each `var`.
    Combo(String, Vec<String>),
    /// `string`, with its default.
    Text(String),
}

const SPIN_FIELDS: [&str; 3] = ["default", "min", "max"];

impl OptionType {
    /// `None` for a button, or a type that is not known.
    pub fn parse(declaration: &str) -> Option<Self> {
        let words: Vec<&str> = text::words(declaration).collect();
        let is = |word: &str, wanted| word.eq_ignore_ascii_case(wanted);
        let word_after = |name| words.windows(2).find(|pair| is(pair[0], name)).map(|pair| pair[1]);
        // A value may be several words.
        let phrases_after = |name| {
            let fields = words.chunk_by(|_, next| !is(next, "default") && !is(next, "var"));
            fields.filter(move |field| is(field[0], name)).map(|field| field[1..].join(" "))
        };
        Some(match &*text::plain(words.first()?) {
            "check" => Self::Check(word_after("default").is_some_and(|word| is(word, "true"))),
            "spin" => Self::Spin(SPIN_FIELDS.map(|name| word_after(name).and_then(integer))),
            "combo" => Self::Combo(phrases_after("default").next().unwrap_or_default(), phrases_after("var").collect()),
            "string" => Self::Text(text::split_at_keyword(declaration, "default").1.unwrap_or_default().into()),
            _ => return None,
        })
    }

    /// The values that a combo lists, its default first.
    pub fn choices(&self) -> Option<impl Iterator<Item = &str>> {
        let Self::Combo(default, vars) = self else { return None };
        Some([default].into_iter().chain(vars).map(String::as_str))
    }

    /// Whether the declaration lets the option have this value.
    pub fn allows(&self, value: &str) -> bool {
        let value = text::trim(value);
        match *self {
            Self::Check(_) => matches!(&*text::plain(value), "true" | "false"),
            Self::Spin([_, min, max]) => {
                integer(value).is_some_and(|number| (min.unwrap_or(number)..=max.unwrap_or(number)).contains(&number))
            }
            _ => self.choices().is_none_or(|mut choices| choices.any(|choice| choice.eq_ignore_ascii_case(value))),
        }
    }
}

impl fmt::Display for OptionType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Check(default) => write!(f, "check default {default}"),
            Self::Spin(numbers) => {
                let fields = SPIN_FIELDS.iter().zip(numbers).filter_map(|(name, &it)| Some(format!(" {name} {}", it?)));
                write!(f, "spin{}", text::join(fields, ""))
            }
            Self::Combo(default, vars) => write!(f, "combo default {default} var {}", vars.join(" var ")),
            Self::Text(default) => write!(f, "string default {default}"),
        }
    }
}
