//! The hashes of an engine's files, which tell whether it is still the same engine wherever they have moved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub(crate) struct Fingerprint {
    pub parts: BTreeMap<Part, Hashed>,
    /// The version of this program, if that is the engine.
    pub release: Option<String>,
    /// Releases before 2.0 did not look beside an engine's scripts.
    pub lacks_modules: bool,
}

/// What a file or a folder is to its engine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Program,
    /// By its place among the scripts in the arguments.
    Script(usize),
    /// By its place among the watched paths. A bot's folder is the last.
    Watched(usize),
    /// All that the watched folders hold behind links to other folders.
    Linked,
    /// Another file that an argument names, by that name.
    Argument(String),
    /// A file that an option names, by the option's name in lower case.
    Option(String),
    /// A file that lies beside a script and has its ending, by that script's place and its own name.
    Module(usize, String),
}

#[derive(Clone, Debug)]
pub(crate) struct Hashed {
    pub path: PathBuf,
    pub sha256: String,
}

impl Part {
    /// A hint to add to the message that this file has changed.
    pub(crate) fn hint(&self, path: &Path) -> String {
        let hint = format!(" (if it is no part of the engine, give the key unwatch={})", path.display());
        if self.is_presumed() { hint } else { String::new() }
    }

    /// Whether the file is only taken to be part of the engine, so that `unwatch` can leave it out.
    pub(crate) fn is_presumed(&self) -> bool {
        matches!(self, Self::Argument(_) | Self::Option(_) | Self::Module(..))
    }
}

impl Fingerprint {
    /// Each part that is missing from `now` or differs there, with a sentence that says so.
    pub(crate) fn changes<'a>(&'a self, now: &'a Self) -> impl Iterator<Item = (&'a Part, String)> {
        self.parts.iter().filter_map(|(part, was)| {
            let change = match (part, now.parts.get(part)) {
                (_, Some(is)) if is.sha256 == was.sha256 => return None,
                // Releases before 1.2 did not look behind links.
                (Part::Linked, None) => return None,
                (Part::Linked, Some(is)) => format!("a folder that {} links to has changed", is.path.display()),
                (_, Some(is)) => format!("{} has changed", is.path.display()),
                (_, None) => format!("{} was not found", was.path.display()),
            };
            Some((part, change + &part.hint(&now.parts.get(part).unwrap_or(was).path)))
        })
    }
}
