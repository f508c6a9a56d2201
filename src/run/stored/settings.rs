//! A run's settings as `match.json`.

use std::path::Path;

use anyhow::ensure;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::run::absence::last_name;
use crate::run::{Absence, Entrant, Settings, Unfit};

/// The version of the run folder's format. It also fixes how starts and deals follow from the seed.
const FORMAT: u64 = 3;
/// This is written unless pairings have their own deals, which a release that knows only this format would get wrong.
const FORMAT_WITH_COMMON_DEALS: u64 = 2;

#[derive(Serialize)]
struct Versioned<'a> {
    format: u64,
    #[serde(flatten)]
    settings: &'a Settings,
}

/// Fails if a file of JSON is of a later format than `latest`.
pub(crate) fn check_format(text: &str, latest: u64) -> anyhow::Result<()> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }

    let Version { format } = serde_json::from_str(text)?;
    let is_known = (1..=latest).contains(&format);
    ensure!(is_known, "its format is version {format}, and this tictac reads up to version {latest}; use a newer one");
    Ok(())
}

impl Settings {
    pub(crate) fn from_json(text: &str) -> anyhow::Result<Self> {
        check_format(text, FORMAT)?;
        let mut settings: Self = serde_json::from_str(text)?;
        for Absence { name, why } in &mut settings.sat_out {
            let entrant = settings.engines.iter().find(|entrant| entrant.name == *name);
            if let (Unfit::Worded { whole, public }, Some(entrant)) = (why, entrant) {
                *public = without_paths(whole, entrant).unwrap_or(public.clone());
            }
        }
        settings.validate().map(|()| settings)
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        let has_own_deals = self.engines.iter().any(|engine| engine.version.is_some());
        let format = if has_own_deals { FORMAT } else { FORMAT_WITH_COMMON_DEALS };
        serde_json::to_string_pretty(&Versioned { format, settings: self })
    }
}

/// A sentence with the engine's own paths cut to their last names, if it then has no other.
fn without_paths(sentence: &str, Entrant { engine, .. }: &Entrant) -> Option<String> {
    let paths = engine.bot_paths().into_iter().chain(engine.watch.iter().map(Path::new));
    let shortened =
        paths.fold(sentence.to_owned(), |text, path| text.replace(&*path.to_string_lossy(), &last_name(path)));
    (!shortened.contains(['/', '\\'])).then_some(shortened)
}

#[derive(Serialize, Deserialize)]
struct StoredAbsence {
    name: String,
    cause: String,
    /// Release 1.2 lacks it.
    why: Option<Unfit>,
}

impl Serialize for Absence {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let cause = format!("it {}", self.why);
        StoredAbsence { name: self.name.clone(), cause, why: Some(self.why.clone()) }.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Absence {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let StoredAbsence { name, cause, why } = StoredAbsence::deserialize(input)?;
        let whole = cause.strip_prefix("it ").unwrap_or(&cause).to_owned();
        Ok(Self { name, why: why.unwrap_or(Unfit::Worded { whole, public: "could not take part".into() }) })
    }
}
