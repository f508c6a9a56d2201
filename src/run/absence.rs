//! Why an engine cannot take part.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use crate::game::RuleSet;
use crate::text::{error_line, quote};

/// It displays as what is said of the engine, as in "does not play trek".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Unfit {
    /// As in "the program" PATH "was not found". Only `path` and `detail` may show where things are.
    File {
        noun: String,
        #[serde(serialize_with = "write_path")]
        path: PathBuf,
        flaw: String,
        detail: Option<String>,
    },
    /// What it did instead of shaking hands.
    Handshake {
        conduct: String,
        #[serde(default)]
        stderr: Vec<String>,
    },
    Rules {
        game: RuleSet,
    },
    /// What it said to an option.
    Refusal {
        said: String,
    },
    Changed {
        #[serde(serialize_with = "write_path")]
        path: PathBuf,
        hint: String,
    },
    /// Release 1.2 stored only a sentence.
    Worded {
        whole: String,
        public: String,
    },
}

/// JSON cannot hold a path that is not UTF-8.
fn write_path<S: Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&path.display())
}

impl Unfit {
    pub(crate) fn file(noun: &str, path: &Path, flaw: impl ToString) -> Self {
        Self::File { noun: noun.into(), path: path.into(), flaw: flaw.to_string(), detail: None }
    }

    pub(crate) fn file_with_detail(noun: &str, path: &Path, flaw: &str, detail: impl ToString) -> Self {
        Self::File { noun: noun.into(), path: path.into(), flaw: flaw.into(), detail: Some(detail.to_string()) }
    }

    /// Give `scrub` if the text is to be published. It is applied to quotations, and each path is cut to its last name.
    pub(crate) fn describe(&self, scrub: Option<&dyn Fn(&str) -> String>) -> String {
        let is_public = scrub.is_some();
        let shown = |path: &Path| if is_public { last_name(path) } else { path.display().to_string() };
        let quoted = |text: Option<&String>| {
            text.map_or(String::new(), |text| format!(": {}", scrub.map_or(text.clone(), |scrub| scrub(text))))
        };
        match self {
            Self::File { noun, path, flaw, detail } => {
                format!("cannot start: {noun} {} {flaw}{}", shown(path), quoted(detail.as_ref()))
            }
            Self::Handshake { conduct, stderr } => format!("cannot start: it {conduct}{}", quoted(error_line(stderr))),
            Self::Rules { game } => format!("does not play {game}: its option Game lacks that value"),
            Self::Refusal { said } => format!("refused an option{}", quoted(Some(said))),
            Self::Changed { path, hint } => {
                let hint = if is_public { "" } else { hint };
                format!("is no longer the same program: {} has changed during the run{hint}", shown(path))
            }
            Self::Worded { whole, public } => if is_public { public } else { whole }.clone(),
        }
    }
}

impl fmt::Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.describe(None))
    }
}

impl std::error::Error for Unfit {}

pub(super) fn last_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// An engine that `--keep-going` took out of a run. It loses the games that it has not played.
#[derive(Clone, Debug)]
pub(crate) struct Absence {
    pub name: String,
    pub why: Unfit,
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} sat out: it {}", quote(&self.name), self.why)
    }
}
