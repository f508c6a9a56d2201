//! The rules' helpers for text, and those that only the hosts need.

use std::time::Duration;

pub(crate) use crate::game::text::*;

/// A time of up to a year, written in seconds.
pub(crate) fn seconds(text: &str) -> Option<Duration> {
    let seconds = trim(text).parse::<f64>().ok().filter(|&seconds| seconds <= 365.0 * 86_400.0)?;
    Duration::try_from_secs_f64(seconds).ok()
}

pub(crate) fn positive_seconds(text: &str) -> Result<Duration, String> {
    let time = seconds(text).filter(|time| !time.is_zero());
    time.ok_or_else(|| format!("{} is not a number of seconds above 0 and up to a year, such as 0.5", quote(text)))
}

pub(crate) fn split_setting(word: &str) -> Result<(&str, &str), String> {
    let (key, value) = word.split_once('=').ok_or_else(|| format!("{} is not KEY=VALUE", quote(word)))?;
    Ok((trim(key), value))
}

/// As much of the text's beginning as fits in `bytes`.
pub(crate) fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}
