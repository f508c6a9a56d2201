//! An engine as `match.json` and `tune.json` hold it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::run::{Confinement, EngineSpec, Entrant, Fingerprint, Hashed, Limits, Options, Part, Program, is_script};

/// As the last of the watched paths, this makes the engine's `dir` a bot's folder.
const OWN_FOLDER: &str = ".";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredEngine {
    name: String,
    cmd: Option<PathBuf>,
    args: Vec<String>,
    dir: Option<PathBuf>,
    /// A bot's folder, if its `dir` lies deeper.
    #[serde(skip_serializing_if = "Option::is_none")]
    folder: Option<PathBuf>,
    options: Options,
    #[serde(flatten)]
    limits: Limits,
    legalmoves: bool,
    #[serde(flatten)]
    confinement: Confinement,
    watch: Vec<PathBuf>,
    /// The program, then the scripts, then the watched paths.
    sha256: Vec<String>,
    linked_sha256: Option<String>,
    argument_files: BTreeMap<String, String>,
    option_files: BTreeMap<String, String>,
    /// For each script, the files beside it.
    module_files: Option<Vec<BTreeMap<String, String>>>,
    release: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u64>,
}

impl Serialize for Entrant {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (engine, fingerprint) = (self.engine.clone(), self.fingerprint.clone().unwrap_or_default());
        let own_folder = engine.folder().map(|_| OWN_FOLDER.into());
        // JSON cannot hold a path that is not UTF-8. Nothing is started from these, so a likeness will do.
        let as_text = |path: &Path| PathBuf::from(&*path.to_string_lossy());
        let mut stored = StoredEngine {
            name: self.name.clone(),
            cmd: engine.command().or(engine.folder()).map(as_text),
            args: engine.args.iter().map(|arg| arg.to_string_lossy().into()).collect(),
            dir: engine.dir.as_deref().map(as_text),
            folder: engine.folder().filter(|&folder| engine.dir.as_deref() != Some(folder)).map(as_text),
            version: self.version,
            options: engine.options,
            limits: engine.limits,
            legalmoves: engine.lists_moves,
            confinement: engine.confinement,
            watch: engine.watch.iter().map(|path| as_text(path)).chain(own_folder).collect(),
            module_files: (!fingerprint.lacks_modules).then(Vec::new),
            release: fingerprint.release,
            ..StoredEngine::default()
        };
        for (part, Hashed { sha256, .. }) in fingerprint.parts {
            match part {
                Part::Program | Part::Script(_) | Part::Watched(_) => stored.sha256.push(sha256),
                Part::Linked => stored.linked_sha256 = Some(sha256),
                Part::Argument(name) => drop(stored.argument_files.insert(name, sha256)),
                Part::Option(name) => drop(stored.option_files.insert(name, sha256)),
                Part::Module(script, name) => {
                    let scripts = stored.module_files.get_or_insert_default();
                    // The parts come in their order.
                    scripts.resize(script + 1, BTreeMap::new());
                    scripts[script].insert(name, sha256);
                }
            }
        }
        stored.serialize(out)
    }
}

impl StoredEngine {
    fn fingerprint(&self) -> Option<Fingerprint> {
        let (program, rest) = self.sha256.split_first()?;
        let (scripts, watched) = rest.split_at(rest.len().saturating_sub(self.watch.len()));
        let mut parts = BTreeMap::new();
        let mut add = |part, path: &Path, sha256: &String| {
            parts.insert(part, Hashed { path: path.into(), sha256: sha256.clone() });
        };
        add(Part::Program, self.cmd.as_deref().unwrap_or("tictac".as_ref()), program);
        for (at, (sha256, arg)) in scripts.iter().zip(self.args.iter().filter(|arg| is_script(arg))).enumerate() {
            add(Part::Script(at), arg.as_ref(), sha256);
        }
        for (at, (sha256, path)) in watched.iter().zip(&self.watch).enumerate() {
            add(Part::Watched(at), path, sha256);
        }
        if let Some((sha256, path)) = self.linked_sha256.as_ref().zip(self.watch.last()) {
            add(Part::Linked, path, sha256);
        }
        for (name, sha256) in &self.argument_files {
            add(Part::Argument(name.clone()), name.as_ref(), sha256);
        }
        for (name, sha256) in &self.option_files {
            add(Part::Option(name.clone()), self.options.get(name).unwrap_or(name).as_ref(), sha256);
        }
        let command = self.cmd.iter().map(PathBuf::as_path);
        let code = command.chain(self.args.iter().map(Path::new)).filter(|path| is_script(path));
        for ((at, script), modules) in code.enumerate().zip(self.module_files.iter().flatten()) {
            for (name, sha256) in modules {
                add(Part::Module(at, name.clone()), &script.with_file_name(name), sha256);
            }
        }
        Some(Fingerprint { parts, release: self.release.clone(), lacks_modules: self.module_files.is_none() })
    }
}

impl<'de> Deserialize<'de> for Entrant {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let stored = StoredEngine::deserialize(input)?;
        let (fingerprint, folder, version) = (stored.fingerprint(), stored.folder.clone(), stored.version);
        let StoredEngine { name, cmd, args, dir, options, mut limits, legalmoves, confinement, mut watch, .. } = stored;
        // Earlier releases wrote `tc=inf` as a clock with no time.
        limits.tc = limits.tc.filter(|clock| clock.base + clock.increment > 0.0);
        let program = match (cmd, &dir) {
            (Some(command), Some(dir)) if watch.last().is_some_and(|path| path == Path::new(OWN_FOLDER)) => {
                watch.pop();
                Program::BotFolder { folder: folder.unwrap_or(dir.clone()), command: Ok(command) }
            }
            (cmd, _) => cmd.map_or(Program::Own, Program::Command),
        };
        let engine = EngineSpec {
            program,
            args: args.into_iter().map(Into::into).collect(),
            dir,
            watch,
            unwatch: Vec::new(),
            options,
            limits,
            lists_moves: legalmoves,
            confinement,
        };
        Ok(Self { name, engine, fingerprint, version })
    }
}
