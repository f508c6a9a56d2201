//! The settings of a sequential probability ratio test.

use serde::{Deserialize, Serialize};

use crate::text::{self, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Model {
    Normalized,
    Logistic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub model: Model,
}

impl Sprt {
    /// `None` if the flag `--sprt` was not given.
    pub(crate) fn of_flag(words: &[String]) -> anyhow::Result<Option<Self>> {
        (!words.is_empty()).then(|| Self::from_words(words).map_err(|why| anyhow::anyhow!("--sprt: {why}"))).transpose()
    }

    pub(crate) fn from_words(words: &[String]) -> Result<Self, String> {
        let mut sprt = Self { elo0: f64::NAN, elo1: f64::NAN, alpha: 0.05, beta: 0.05, model: Model::Normalized };
        for word in words {
            let word = text::plain(word);
            let (key, value) = text::split_setting(&word)?;
            let number =
                || text::trim(value).parse().map_err(|_| format!("{key} must be a number, not {}", quote(value)));
            match (key, value) {
                ("elo0", _) => sprt.elo0 = number()?,
                ("elo1", _) => sprt.elo1 = number()?,
                ("alpha", _) => sprt.alpha = number()?,
                ("beta", _) => sprt.beta = number()?,
                ("model", "normalized") => sprt.model = Model::Normalized,
                ("model", "logistic") => sprt.model = Model::Logistic,
                ("model", _) => return Err(format!("model must be normalized or logistic, not {}", quote(value))),
                _ => {
                    let hint = text::suggest(key, ["elo0", "elo1", "alpha", "beta", "model"]);
                    return Err(format!("{} is not a key of the SPRT; {hint}", quote(key)));
                }
            }
        }
        sprt.validate().map(|()| sprt)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        // Far beyond this, no distribution of pair scores has the normalized Elo.
        let most = if self.model == Model::Normalized { 400.0 } else { 1000.0 };
        if !(-most <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= most) {
            return Err(format!("the SPRT needs elo0 below elo1, both within {most} of 0, as in elo0=0 elo1=10"));
        }
        if !(self.alpha > 0.0 && self.beta > 0.0 && self.alpha + self.beta < 1.0) {
            return Err("the SPRT needs alpha and beta above 0, and below 1 together".into());
        }
        Ok(())
    }
}
