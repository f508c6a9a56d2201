//! What the subcommands show a person: results, notices, colour and progress.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};

/// Prints a result.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    unless_reader_left(writeln!(io::stdout().lock(), "{text}"))
}

/// It is not an error if the reader, such as `head`, has closed the pipe.
pub(crate) fn unless_reader_left(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints on standard error, and ignores a failure, since there is nowhere left to report it.
pub(crate) fn notice(text: impl Display) {
    writeln!(io::stderr().lock(), "{text}").ok();
}

pub(crate) fn warn(text: impl Display) {
    notice(format!("warning: {text}"));
}

#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Bad = 31,
    Good = 32,
    Doubtful = 33,
}

/// Colours a word of a result, on a terminal and unless `NO_COLOR` is set.
pub(crate) fn paint(word: &str, tone: Tone) -> String {
    let wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if wanted && io::stdout().is_terminal() { format!("\x1b[{}m{word}\x1b[0m", tone as u8) } else { word.to_owned() }
}

/// A bar on standard error that shows only on a terminal. With no `length`, it just counts.
pub(crate) fn progress(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:16} {pos}/{len}, {eta} left  {wide_msg}"),
        None => (ProgressBar::no_length(), "{spinner} {pos}, {elapsed}  {wide_msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
