//! An engine as a run knows it, and whether it is still the one that played.

use std::ffi::OsStr;

use serde_json::{Value, json};

use super::difference::first_difference;
use super::{EngineSpec, Fingerprint, Part, Program, is_script};

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub name: String,
    pub engine: EngineSpec,
    /// `None` until its files have been found, and until then it has played no games.
    pub fingerprint: Option<Fingerprint>,
    /// Only in a class, where it counts the engine's changes. Each version has its own deals against each opponent.
    pub version: Option<u64>,
}

/// How an engine differs from an earlier version of it.
#[derive(Default)]
pub(crate) struct Comparison {
    /// The first thing that makes it another engine.
    pub change: Option<String>,
    /// What has been upgraded, as in "release of tictac". This is not a change, so that a run survives an upgrade.
    pub upgrade: Option<String>,
}

impl Entrant {
    pub(crate) fn new(name: String, engine: EngineSpec) -> Self {
        Self { name, engine, fingerprint: None, version: None }
    }

    /// Leaves out of its fingerprint the files that were not there when an earlier version joined, such as its logs.
    pub(crate) fn narrow_to(&mut self, old: &Self) {
        let is_new_version = old.compared_with(self).change.is_some();
        let Some((is, was)) = self.fingerprint.as_mut().zip(old.fingerprint.as_ref()) else { return };
        let old_names: Vec<(Part, &str)> = old.engine.named().collect();
        let names: Vec<(Part, &str)> = self.engine.named().collect();
        is.parts.retain(|part, _| match part {
            _ if was.parts.contains_key(part) => true,
            Part::Module(..) => is_new_version || was.lacks_modules,
            _ => !names.iter().any(|named| named.0 == *part && old_names.contains(named)),
        });
    }

    /// A copy without the presumed files that `other` lacks, such as a log that existed when only one shard began.
    pub(crate) fn sharing_with(&self, other: &Self) -> Self {
        let mut shared = self.clone();
        if let Some((own, others)) = shared.fingerprint.as_mut().zip(other.fingerprint.as_ref()) {
            own.parts.retain(|part, _| !part.is_presumed() || others.parts.contains_key(part));
        }
        shared
    }

    pub(crate) fn compared_with(&self, new: &Self) -> Comparison {
        let Some((was, is)) = self.fingerprint.as_ref().zip(new.fingerprint.as_ref()) else {
            return Comparison::default();
        };
        let upgradable = upgradable(&self.engine, &new.engine, was.release != is.release);
        let (mut changed_file, mut upgrade) = (None, None);
        for (part, change) in was.changes(is) {
            match &upgradable {
                Some(what) if *part == Part::Program => upgrade = Some(what.clone()),
                _ => changed_file = changed_file.or(Some(change)),
            }
        }
        let (old, new) = (&self.engine, &new.engine);
        let may_move_scripts = was.parts.contains_key(&Part::Script(0));
        let may_move_dir = old.folder().or(new.folder()).is_some();
        let change = first_difference([old, new].map(|engine| keys(engine, may_move_scripts, may_move_dir)))
            .or(first_difference([old.limits, new.limits]))
            .or(first_difference([&old.confinement, &new.confinement]))
            .or(changed_file);
        Comparison { change, upgrade }
    }
}

/// If a different program would only be an upgrade for this engine, says what was upgraded.
fn upgradable(old: &EngineSpec, new: &EngineSpec, is_other_release: bool) -> Option<String> {
    match &new.program {
        Program::Own if is_other_release => Some("release of tictac".into()),
        Program::BotFolder { command: Ok(command), .. } if old.command() == Some(command) => {
            let is_interpreter = command.components().count() == 1;
            is_interpreter.then(|| format!("copy of {}", command.display()))
        }
        _ => None,
    }
}

/// An engine's keys for comparison. The paths of hashed files are left out, so that those files may move.
fn keys(engine: &EngineSpec, may_move_scripts: bool, may_move_dir: bool) -> Value {
    let is_hashed = |arg: &OsStr| may_move_scripts && is_script(arg) || engine.watch.iter().any(|it| it == arg);
    let args = engine.args.iter().map(|arg| if is_hashed(arg) { "SCRIPT".into() } else { arg.to_string_lossy() });
    json!({
        "cmd": if engine.command().is_some() { "given" } else { "left out" },
        "args": Vec::from_iter(args),
        "dir": engine.dir.as_ref().filter(|_| !may_move_dir).map(|dir| dir.to_string_lossy()),
        "options": engine.options,
        "legalmoves": engine.lists_moves,
        "the number of watched paths": engine.watch.len() + usize::from(engine.folder().is_some()),
        "tc": engine.limits.tc.map(|tc| tc.to_string()),
    })
}
