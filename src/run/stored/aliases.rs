//! Before release 2.0, a bot was named by what set its path apart from the others, so it may have other names
//! in stored runs and shards.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::Path;

use crate::run::{Entrant, Settings};

fn could_be_named(path: &Path, name: &str) -> bool {
    name.split('/').all(|part| path.iter().any(|own| own == part) || path.file_stem() == Some(OsStr::new(part)))
}

/// The path that a bot was named after, if it was.
fn namesake(bot: &Entrant) -> Option<&Path> {
    bot.engine.bot_paths().into_iter().find(|path| could_be_named(path, &bot.name))
}

/// Whether a path still has the parts that a stored bot was named after.
pub(crate) fn has_moved_to(bot: &Entrant, path: &Path) -> bool {
    namesake(bot).is_some_and(|old| old.file_name() == path.file_name()) && could_be_named(path, &bot.name)
}

fn is_same_bot(one: &Entrant, other: &Entrant) -> bool {
    let ends_alike = |one: &Path, other: &Path| one.ends_with(other) || other.ends_with(one);
    let is_moved = || {
        let is_longer_name = one.name.split('/').all(|part| other.name.split('/').any(|own| own == part));
        let hashes = one.fingerprint.as_ref().zip(other.fingerprint.as_ref());
        is_longer_name && hashes.is_some_and(|(one, other)| one.changes(other).next().is_none())
    };
    namesake(one).zip(namesake(other)).is_some_and(|(one, other)| ends_alike(one, other) || is_moved())
}

/// For each name that a bot has in some shards, its shortest.
pub(crate) fn aliases<'a>(shards: impl Iterator<Item = &'a Settings>) -> HashMap<String, String> {
    let mut uses: BTreeMap<(usize, &String), (BTreeSet<usize>, &Entrant)> = BTreeMap::new();
    for (number, shard) in shards.enumerate() {
        for engine in &shard.engines {
            uses.entry((engine.name.len(), &engine.name)).or_insert((BTreeSet::new(), engine)).0.insert(number);
        }
    }
    let (mut bots, mut aliases) = (Vec::<(BTreeSet<usize>, &Entrant)>::new(), HashMap::new());
    for (shards, engine) in uses.into_values() {
        match bots.iter_mut().find(|(others, bot)| others.is_disjoint(&shards) && is_same_bot(bot, engine)) {
            Some((others, bot)) => {
                others.extend(shards);
                aliases.insert(engine.name.clone(), bot.name.clone());
            }
            None => bots.push((shards, engine)),
        }
    }
    aliases
}
