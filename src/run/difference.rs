//! How two runs, or two versions of an engine, differ. Programs, scripts and books may have moved.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::settings::{Settings, Sharing};
use super::{EngineConfig, is_script};
use crate::text::{excerpt, one_line};

const QUOTED_VALUE_CHARS: usize = 80;
/// How much of what two long values share is shown before the place where they part.
const CONTEXT_CHARS: usize = 30;

/// Both values, cut so that the place where they part is shown.
fn contrasted(values: [String; 2]) -> [String; 2] {
    let shared = values[0].chars().zip(values[1].chars()).take_while(|(a, b)| a == b).count();
    let are_short = values.iter().all(|value| value.chars().count() <= QUOTED_VALUE_CHARS);
    let skipped = if are_short { 0 } else { shared.saturating_sub(CONTEXT_CHARS) };
    values.map(|value| {
        let rest: String = value.chars().skip(skipped).collect();
        format!("{}{}", if skipped > 0 { "..." } else { "" }, excerpt(&rest, QUOTED_VALUE_CHARS))
    })
}

pub(crate) fn first_difference<T: Serialize>(versions: [T; 2]) -> Option<String> {
    let [old, new] = versions.map(|version| serde_json::to_value(version).unwrap_or_default());
    let key = [&old, &new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|all| all.keys())
        .find(|&key| old[key] != new[key])?;
    let [was, is] = contrasted([old[key].to_string(), new[key].to_string()]);
    Some(match key.as_str() {
        "sha256" | "linked_sha256" if old["watch"] != Value::Array(Vec::new()) => {
            "its binary, script or watched files have changed".into()
        }
        "sha256" => "its binary or script has changed".into(),
        "watch" => "the number of paths that it watches has changed".into(),
        "cmd" => "its cmd was given in only one of them".into(),
        "book" => "the book has changed".into(),
        _ => format!("{key} was {was}, and is now {is}"),
    })
}

/// The first way in which two runs play different games, apart from their engines.
pub(crate) fn of_runs(old: &Settings, new: &Settings) -> Option<String> {
    first_difference([old, new].map(|settings| {
        let mut essence = Settings {
            format: 0,
            pairs: None,
            sprt: None,
            shard: None,
            sharing: Sharing::Round,
            concurrency: 0,
            timeout: 0.0,
            engines: Vec::new(),
            stages: Vec::new(),
            dropped: Vec::new(),
            sat_out: Vec::new(),
            ..settings.clone()
        };
        essence.book.iter_mut().for_each(|book| book.path.clear());
        essence
    }))
}

/// What has been upgraded, if the engine is this program or a bot's folder with an interpreter. That is no change, or no
/// run would outlive an upgrade.
pub(crate) fn upgrade(old: &EngineConfig, new: &EngineConfig) -> Option<String> {
    let upgraded = match (&old.cmd, &new.cmd) {
        (None, None) if old.release != new.release => "release of tictac".into(),
        (Some(was), Some(is)) if was == is && new.has_interpreter() => format!("copy of {}", is.display()),
        _ => return None,
    };
    (old.sha256.first() != new.sha256.first()).then_some(upgraded)
}

pub(crate) fn of_engines(old: &EngineConfig, new: &EngineConfig) -> Option<String> {
    let has_scripts = |engine: &EngineConfig| engine.sha256.len() > 1 + engine.watch.len();
    let script = new.args.iter().find(|arg| is_script(Path::new(arg)));
    if let Some(lost) = script.filter(|_| has_scripts(old) && !has_scripts(new) && new.scripts().next().is_none()) {
        return Some(format!("its script {} was not found", one_line(lost)));
    }
    first_difference([old, new].map(|engine| {
        let mut essence = EngineConfig {
            release: None,
            dir: engine.dir.clone().filter(|_| engine.folder().is_none()),
            linked_sha256: old.linked_sha256.as_ref().and(new.linked_sha256.as_ref()).and(engine.linked_sha256.clone()),
            argument_files: Default::default(),
            option_files: Default::default(),
            ..engine.clone()
        };
        let is_hashed =
            |arg: &Path| has_scripts(engine) && is_script(arg) || engine.watch.iter().any(|path| path == arg);
        essence.args.iter_mut().filter(|arg| is_hashed(Path::new(arg))).for_each(|arg| *arg = "SCRIPT".into());
        essence.cmd.iter_mut().chain(&mut essence.watch).for_each(PathBuf::clear);
        essence.sha256.iter_mut().take(usize::from(upgrade(old, new).is_some())).for_each(String::clear);
        essence
    }))
}

/// Each file that an argument or an option names, and that is not the same, as in "net.bin, which its option Net names".
/// That is not refused, since the file may be a log.
pub(crate) fn of_named_files(old: &EngineConfig, new: &EngineConfig) -> Vec<String> {
    let arguments = old.argument_files.iter().filter(|&(name, was)| new.argument_files.get(name) != Some(was));
    let has_changed =
        |key: &String| old.option_files.get(key).is_some_and(|was| new.option_files.get(key) != Some(was));
    let options = new.options.values().filter(|(name, _)| has_changed(&name.to_lowercase()));
    let arguments = arguments.map(|(name, _)| format!("{}, which is among its arguments", one_line(name)));
    arguments.chain(options.map(|(name, value)| format!("{value}, which its option {name} names"))).collect()
}
