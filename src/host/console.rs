//! What the subcommands show a person: results, notices, colour and progress. All that is printed here
//! is made harmless first, so no file's or engine's name can drive the terminal.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle, WeakProgressBar};
use unicode_width::UnicodeWidthStr;

use crate::lock;
use crate::text::{count, escaped, excerpt};

pub(crate) const LONGEST_NAME: usize = 200;

/// The bar that is showing, which a notice must not run into.
static BAR: Mutex<Option<WeakProgressBar>> = Mutex::new(None);

/// Prints a result on standard output.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    print_painted(escaped(text))
}

/// Prints a result with the colours of `paint`, if they can be shown. The rest of it must be harmless already.
pub(crate) fn print_painted(text: impl Display) -> io::Result<()> {
    unless_reader_left(anstream::stdout().write_all(format!("{text}\n").as_bytes()))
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

/// Warns unless the same warning has been given, as it would be for each new process of an engine.
pub(crate) fn warn_once(text: String) {
    static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if lock(&WARNED).insert(text.clone()) {
        warn(text);
    }
}

pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();

/// A label in colour, and then some text, which is made harmless.
pub(crate) fn paint(label: &str, style: Style, text: impl Display) -> String {
    format!("{style}{label}{style:#}{}", escaped(text))
}

/// Each name as one line, filled with spaces to the width of the widest.
pub(crate) fn aligned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<String> = names.into_iter().map(|name| excerpt(name, LONGEST_NAME)).collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    names.iter().map(|name| format!("{name}{}", " ".repeat(width - name.width()))).collect()
}

fn bar_with(template: &str, length: Option<u64>) -> ProgressBar {
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    *lock(&BAR) = Some(bar.downgrade());
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A bar on standard error that shows only on a terminal. With no `length`, it just counts.
pub(crate) fn progress(length: Option<u64>) -> ProgressBar {
    let with_length = "{bar:16} {pos} of {len}, {eta} left  {wide_msg}";
    bar_with(if length.is_some() { with_length } else { "{spinner} {pos}, {elapsed}  {wide_msg}" }, length)
}

/// A long run's progress and latest figures: a bar on a terminal, and elsewhere a line now and then.
pub(crate) struct Headline {
    bar: ProgressBar,
    pub planned: Option<u64>,
    noun: &'static str,
    /// When this command began, and how much had been done by then.
    start: (Instant, u64),
    next: Instant,
}

impl Headline {
    /// Rating hundreds of engines is slow, so the pause after an update is at least this many times as long as it took.
    const WORK_PER_UPDATE: u32 = 50;
    /// A log's first line comes sooner than the others, to tell how long the run will take.
    const FIRST_PAUSE: Duration = Duration::from_secs(2);

    pub(crate) fn new(planned: Option<u64>, done: u64, noun: &'static str) -> Self {
        let bar = bar_with(if planned.is_some() { "{bar:12} {wide_msg}" } else { "{spinner} {wide_msg}" }, planned);
        let now = Instant::now();
        Self { next: now + Self::pause(&bar).min(Self::FIRST_PAUSE), bar, planned, noun, start: (now, done) }
    }

    fn pause(bar: &ProgressBar) -> Duration {
        Duration::from_millis(if bar.is_hidden() { 10_000 } else { 200 })
    }

    /// As in "120 of 2640 games, 25 minutes left". Games differ in length, so all of them so far give the pace.
    fn extent(&self, done: u64) -> String {
        let Some(planned) = self.planned else { return count(done, self.noun) };
        let share = planned.saturating_sub(done) as f64 / done.saturating_sub(self.start.1) as f64;
        let left = Duration::try_from_secs_f64(self.start.0.elapsed().as_secs_f64() * share);
        let left = left.map(|left| format!(", {} left", HumanDuration(left))).unwrap_or_default();
        format!("{done} of {}{left}", count(planned, self.noun))
    }

    pub(crate) fn update(&mut self, done: u64, figures: impl FnOnce() -> String) {
        let now = Instant::now();
        if now < self.next {
            return;
        }
        let line = format!("{}: {}", self.extent(done), figures());
        self.next = now + Self::pause(&self.bar).max(now.elapsed() * Self::WORK_PER_UPDATE);
        if self.bar.is_hidden() {
            return notice(line);
        }
        self.planned.into_iter().for_each(|planned| self.bar.set_length(planned));
        self.bar.set_position(done);
        self.bar.set_message(escaped(line));
    }

    pub(crate) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
