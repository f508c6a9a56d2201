//! No output may replace an input, an engine or a run's records, however its path is written.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use same_file::is_same_file;
use walkdir::WalkDir;

use super::files::resolve;
use crate::run::{EngineSpec, Folder, Run};

const RECORD: &str = "a record of a run";

struct Output {
    flag: &'static str,
    path: PathBuf,
    real: PathBuf,
}

impl Output {
    fn is(&self, path: &Path) -> bool {
        path.is_file() && is_same_file(path, &self.real).unwrap_or(false)
    }

    fn is_record_of(&self, real_folder: &Path) -> bool {
        let name = self.real.strip_prefix(real_folder).ok().and_then(|within| within.iter().next()?.to_str());
        name.is_some_and(Folder::is_record)
    }

    fn refuse(&self, what: &str) -> anyhow::Result<()> {
        bail!("{} would overwrite {}, which is {what}; name another place", self.flag, self.path.display())
    }
}

/// The files that a command will write. They are checked before it does any work.
#[derive(Default)]
pub(crate) struct Outputs(Vec<Output>);

impl Outputs {
    /// Takes each file with its flag. Fails if two are the same, or one is this program or a record of any run.
    pub(crate) fn new(named: impl IntoIterator<Item = (&'static str, Option<PathBuf>)>) -> anyhow::Result<Self> {
        let mut outputs = Self::default();
        for (flag, path) in named {
            // A device or a pipe is written to, not replaced.
            let Some(path) = path.filter(|path| path.is_file() || !path.exists()) else { continue };
            let output = Output { flag, real: resolve(&path), path };
            for other in &outputs.0 {
                let is_same = other.real == output.real || other.is(&output.real);
                ensure!(!is_same, "{} and {flag} would both write {}", other.flag, output.path.display());
            }
            if output
                .real
                .ancestors()
                .any(|folder| output.is_record_of(folder) && Folder::new(folder).settings_file().exists())
            {
                output.refuse(RECORD)?;
            }
            outputs.0.push(output);
        }
        outputs.spare_as("this program", || Vec::from_iter(std::env::current_exe())).map(|()| outputs)
    }

    /// Listing `paths` can be slow, so they are asked for only if something would be replaced.
    fn spare_as(&self, what: &str, paths: impl FnOnce() -> Vec<PathBuf>) -> anyhow::Result<()> {
        let paths = if self.0.iter().any(|output| output.real.exists()) { paths() } else { Vec::new() };
        let clash = self.0.iter().find(|output| paths.iter().any(|path| output.is(path)));
        clash.map_or(Ok(()), |output| output.refuse(what))
    }

    pub(crate) fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
        self.spare_as("an input", || inputs.into_iter().cloned().collect())
    }

    pub(crate) fn spare_engine(&self, engine: &EngineSpec) -> anyhow::Result<()> {
        self.spare_as("one of an engine's files", || engine.files())
    }

    /// The folder need not hold a run yet, and its records may be links to files elsewhere.
    pub(crate) fn spare_records(&self, folder: &Folder) -> anyhow::Result<()> {
        let real_folder = resolve(folder.path());
        self.0
            .iter()
            .filter(|output| output.is_record_of(&real_folder))
            .try_for_each(|output| output.refuse(RECORD))?;
        let is_record =
            |it: &walkdir::DirEntry| it.depth() != 1 || Folder::is_record(&it.file_name().to_string_lossy());
        let records = WalkDir::new(folder.path()).follow_links(true).into_iter().filter_entry(is_record);
        self.spare_as(RECORD, || records.flatten().map(walkdir::DirEntry::into_path).collect())
    }

    pub(crate) fn spare_run(&self, run: &Run) -> anyhow::Result<()> {
        for (folder, settings) in &run.parts {
            self.spare_records(folder)?;
            self.spare(settings.terms.book.as_ref().map(|book| &book.path))?;
            settings.engines.iter().try_for_each(|entrant| self.spare_engine(&entrant.engine))?;
        }
        Ok(())
    }
}
