//! What the subcommands show a person: results, notices, colour and progress. All that is printed here
//! is made harmless first, so no file's or engine's name can drive the terminal.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle, WeakProgressBar};

use crate::lock;
use crate::text::{count, escaped};

/// Stands for the escape character in what `paint` returns. No file's name, argument or engine's line can hold it.
const PAINT_MARK: char = '\0';

/// The bar that is showing, which a notice must not run into.
static BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// As `escaped`, but with the colours that `paint` has marked.
fn coloured(text: &str) -> String {
    let mut pieces = text.split(PAINT_MARK);
    let first = escaped(pieces.next().unwrap_or_default());
    pieces.fold(first, |shown, piece| {
        let is_colour = ["[0m", "[31m", "[32m", "[33m"].iter().any(|code| piece.starts_with(code));
        shown + if is_colour && has_colour() { "\x1b" } else { "\\u0000" } + &escaped(piece)
    })
}

/// Prints a result.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    unless_reader_left(writeln!(io::stdout().lock(), "{}", coloured(&text.to_string())))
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
    let bar = lock(&BAR).as_ref().and_then(WeakProgressBar::upgrade).unwrap_or_else(ProgressBar::hidden);
    bar.suspend(|| writeln!(io::stderr().lock(), "{}", escaped(text)).ok());
}

/// A word as it would be typed in a command. No shell needs quotes around `=`, and cmd knows only double ones.
pub(crate) fn typed(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "=+-_./:".contains(c));
    match word {
        _ if is_plain => word.into(),
        _ if cfg!(windows) && !word.contains(['"', '$', '`']) && !word.ends_with('\\') => format!("\"{word}\""),
        _ => shell_words::quote(word).into(),
    }
}

pub(crate) fn warn(text: impl Display) {
    notice(format!("warning: {text}"));
}

/// For what each new process of an engine would show again.
pub(crate) fn warn_once(text: String) {
    static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if lock(&WARNED).insert(text.clone()) {
        warn(text);
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Bad = 31,
    Good = 32,
    Doubtful = 33,
}

fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && io::stdout().is_terminal()
}

/// Marks a word of a result for `print` to colour, on a terminal and unless `NO_COLOR` is set.
pub(crate) fn paint(word: &str, tone: Tone) -> String {
    if has_colour() { format!("{PAINT_MARK}[{}m{word}{PAINT_MARK}[0m", tone as u8) } else { word.to_owned() }
}

/// A bar on standard error that shows only on a terminal. With no `length`, it just counts.
pub(crate) fn progress(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:16} {pos}/{len}, {eta} left  {wide_msg}"),
        None => (ProgressBar::no_length(), "{spinner} {pos}, {elapsed}  {wide_msg}"),
    };
    *lock(&BAR) = Some(bar.downgrade());
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A long run's progress and latest figures: a bar on a terminal, and elsewhere a line now and then.
pub(crate) struct Headline {
    bar: ProgressBar,
    next: Instant,
}

impl Headline {
    /// Rating hundreds of engines takes a while, so the work gets at least this many times as long as the figures.
    const WORK_PER_UPDATE: u32 = 50;

    pub(crate) fn new(planned: Option<u64>, done: u64) -> Self {
        let bar = progress(planned).with_position(done);
        bar.reset_eta();
        Self { next: Instant::now() + Self::pause(&bar), bar }
    }

    fn pause(bar: &ProgressBar) -> Duration {
        Duration::from_millis(if bar.is_hidden() { 10_000 } else { 200 })
    }

    pub(crate) fn update(&mut self, done: u64, noun: &str, figures: impl FnOnce() -> String) {
        self.bar.set_position(done);
        let now = Instant::now();
        if now >= self.next {
            let figures = figures();
            self.next = now + Self::pause(&self.bar).max(now.elapsed() * Self::WORK_PER_UPDATE);
            match self.bar.is_hidden() {
                true => notice(format!("{}: {figures}", count(done, noun))),
                false => self.bar.set_message(escaped(figures)),
            }
        }
    }

    pub(crate) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
