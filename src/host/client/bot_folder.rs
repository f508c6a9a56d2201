//! A bot as it was handed in: what in its folder is run, and how.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::endings::{advice_for, interpreter_for, is_in_usual_language, is_source};
use super::program::starts_itself;
use crate::host::names;
use crate::run::{EngineSpec, Program, Unfit};
use crate::text;

const USUAL_ENTRIES: [&str; 4] = ["bot.py", "bot.js", "bot.jar", if cfg!(windows) { "bot.exe" } else { "bot" }];
/// What archivers and tools leave beside a student's work, apart from hidden files.
const CLUTTER: [&str; 6] = ["__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"];
const MOST_NAMED: usize = 5;

/// How strongly a file claims to be the bot, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Usual,
    NamedBot,
    NamedMain,
    /// A jar comes before source files, since it has probably been built from them.
    Jar,
    /// A file such as `bot.cpp`. A script beside it is probably only a tool.
    NamedSource,
    Script,
    /// A file that must first be compiled, exported or unpacked.
    Unready,
    /// Such as a shell script or `setup.py`, which may only build the bot.
    OtherScript,
    Unknown,
}

fn claim_of(file: &Path) -> Claim {
    let is_named = |stem| file.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem));
    let is_program = file.extension().is_none_or(|end| end.eq_ignore_ascii_case("exe"));
    let can_run = is_program || interpreter_for(file).is_some();
    match file {
        _ if USUAL_ENTRIES.iter().any(|entry| file.ends_with(entry)) => Claim::Usual,
        _ if can_run && is_named("bot") => Claim::NamedBot,
        _ if can_run && is_named("main") => Claim::NamedMain,
        _ if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("jar")) => Claim::Jar,
        _ if is_source(file) && (is_named("bot") || is_named("main")) => Claim::NamedSource,
        _ if is_in_usual_language(file) && !is_named("setup") => Claim::Script,
        _ if advice_for(file).is_some() => Claim::Unready,
        _ if interpreter_for(file).is_some() => Claim::OtherScript,
        _ => Claim::Unknown,
    }
}

pub(crate) fn is_clutter(path: &Path) -> bool {
    CLUTTER.iter().any(|name| path.ends_with(name))
}

fn listed(paths: &[&PathBuf]) -> String {
    let more = if paths.len() > MOST_NAMED { " and more" } else { "" };
    text::join(paths.iter().take(MOST_NAMED).map(|path| names::of_file(path)), " and ") + more
}

/// The file to run, in the folder or down through its lone subfolder. The error says what was found, and what to do.
fn entry_of(folder: &Path) -> Result<PathBuf, String> {
    let entries = fs::read_dir(folder).map_err(|why| format!("cannot be read: {why}"))?;
    let mut found: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    found.retain(|path| !is_clutter(path) && !names::of_file(path).starts_with('.'));
    found.sort();
    let files = found.iter().filter(|path| path.is_file());
    let claim = files.clone().map(|file| claim_of(file)).min().unwrap_or(Claim::Unknown);
    let best: Vec<&PathBuf> = files.filter(|file| claim_of(file) == claim).collect();
    // A link could lead to a rival.
    let subfolders: Vec<&PathBuf> = found.iter().filter(|path| path.is_dir() && !path.is_symlink()).collect();
    let below = || if let [lone] = subfolders[..] { Some(entry_of(lone)) } else { None };
    let no_bot = |what: String, advice| Err(format!("holds no bot: found {what}; {advice}"));
    match (claim, &best[..]) {
        (Claim::NamedSource | Claim::Unready, [first, ..]) => match below() {
            Some(Ok(entry)) => Ok(entry),
            // An archive may have been unpacked beside itself.
            Some(Err(why)) if claim == Claim::Unready => Err(why),
            _ => no_bot(listed(&best), advice_for(first).unwrap_or_default()),
        },
        (Claim::Unknown, _) => below().unwrap_or_else(|| {
            let what = if found.is_empty() { "nothing".into() } else { listed(&Vec::from_iter(&found)) };
            no_bot(what, "it needs bot.py, bot.js, bot.jar or a program named bot")
        }),
        (Claim::OtherScript, [only]) => Ok(below().and_then(Result::ok).unwrap_or(only.into())),
        (_, [only]) => Ok(only.into()),
        (Claim::Jar | Claim::Script | Claim::OtherScript, [first, ..]) => {
            let usual = Path::new("bot").with_extension(first.extension().unwrap_or_default());
            no_bot(listed(&best), &format!("name the one to run {}", usual.display()))
        }
        _ => Err(format!("holds {}; keep only one of them", listed(&best))),
    }
}

impl EngineSpec {
    /// Returns the program that runs `file`. If that is an interpreter, the file's `path` goes before the arguments.
    fn command_for(&mut self, file: &Path, path: &Path) -> PathBuf {
        let Some([interpreter, flags @ ..]) = interpreter_for(file) else { return file.into() };
        // A name that begins as a flag does must not be taken for one.
        let path = if path.to_string_lossy().starts_with('-') { Path::new(".").join(path) } else { path.into() };
        self.args.splice(..0, flags.iter().map(OsString::from).chain([path.into()]));
        interpreter.into()
    }

    /// Makes the bot in a folder this engine's program.
    pub(crate) fn in_folder(mut self, folder: &Path) -> Self {
        let entry = entry_of(folder).map_err(|flaw| Unfit::file("the folder", folder, flaw));
        let dir = entry.as_deref().ok().and_then(Path::parent).unwrap_or(folder).to_owned();
        let command = entry.map(|entry| self.command_for(&entry, entry.file_name().unwrap_or_default().as_ref()));
        Self { program: Program::BotFolder { folder: folder.into(), command }, dir: Some(dir), ..self }
    }

    /// Makes a bot that is a single file this engine's program.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        // A bare name would be looked for on PATH.
        let own = if file.components().count() == 1 { Path::new(".").join(file) } else { file.into() };
        let command = if own.is_file() && !starts_itself(&own) { self.command_for(&own, file) } else { own };
        Self { program: Program::Command(command), ..self }
    }

    /// The name of the file that was chosen in its folder.
    pub(super) fn entry(&self) -> Option<String> {
        let command = self.folder().and(self.command())?;
        let script = self.args.iter().map(Path::new).find(|arg| interpreter_for(arg).is_some());
        Some(names::of_file(script.unwrap_or(command)))
    }

    /// Its command as a bot's folder, if the command names a folder and no program.
    pub(crate) fn named_folder(&self) -> Option<PathBuf> {
        let Program::Command(path) = &self.program else { return None };
        (self.dir.is_none() && path.is_dir() && which::which(path).is_err()).then(|| path.clone())
    }
}
