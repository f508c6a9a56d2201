//! A bot that is a folder: what in it is run, and how.

use std::path::{Path, PathBuf};

use crate::run::{EngineSpec, Program, Unfit};
use crate::text;

/// What a bot's folder may hold, and the words before it in the command that runs it.
const ENTRIES: [(&str, &[&str]); 5] =
    [("bot.py", &["python3"]), ("bot.js", &["node"]), ("bot.jar", &["java", "-jar"]), ("bot", &[]), ("bot.exe", &[])];

/// The program and the arguments that run the bot in a folder.
fn command_of(folder: &Path) -> Result<(PathBuf, Vec<String>), Unfit> {
    let found: Vec<_> = ENTRIES.into_iter().filter(|(entry, _)| folder.join(entry).is_file()).collect();
    match found[..] {
        [(unix, []), (windows, [])] => Ok((folder.join(if cfg!(windows) { windows } else { unix }), Vec::new())),
        [(entry, [])] => Ok((folder.join(entry), Vec::new())),
        [(entry, [program, flags @ ..])] => {
            Ok((program.into(), flags.iter().chain([&entry]).map(ToString::to_string).collect()))
        }
        [] => Err(Unfit::file("the folder", folder, "holds no bot.py, bot.js, bot.jar, bot.exe or program named bot")),
        _ => {
            let entries = text::join(found.iter().map(|(entry, _)| entry), " and ");
            Err(Unfit::file("the folder", folder, format!("holds {entries}; keep only one of them")))
        }
    }
}

impl EngineSpec {
    /// With the bot in a folder as its program. Its arguments follow the bot's own.
    pub(crate) fn in_folder(self, folder: &Path) -> Self {
        let (command, own_args) = match command_of(folder) {
            Ok((command, args)) => (Ok(command), args),
            Err(why) => (Err(why), Vec::new()),
        };
        let program = Program::BotFolder { folder: folder.into(), command };
        Self { program, args: [own_args, self.args].concat(), dir: Some(folder.into()), ..self }
    }

    /// If its command names a folder and no program, it is the bot in that folder.
    pub(crate) fn or_bot_folder(self) -> Self {
        match self.program.clone() {
            Program::Command(path) if self.dir.is_none() && path.is_dir() && which::which(&path).is_err() => {
                self.in_folder(&path)
            }
            _ => self,
        }
    }
}
