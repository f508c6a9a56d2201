//! Why the rules refuse something. Each error displays as a phrase for a person.

use std::error::Error;
use std::fmt;

macro_rules! refusal {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(String);

        impl $name {
            pub(crate) fn new(why: impl Into<String>) -> Self {
                Self(why.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(&self.0)
            }
        }

        impl Error for $name {}
    };
}

refusal! {
    /// A FEN that is not well formed.
    FenError
}

refusal! {
    /// A move or a draw that cannot be read, or that breaks a rule.
    IllegalMove
}

refusal! {
    /// A name that is no rule set's.
    UnknownRuleSet
}

impl IllegalMove {
    pub(crate) fn game_over() -> Self {
        Self::new("the game is over")
    }
}
