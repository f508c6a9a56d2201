//! The table of options, which feeds both `ugi` and `setoption`.

use std::fs::File;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::output::Output;
use super::own_options::{EMPTY, OwnOption};
use crate::game::random::{fresh_seed, mix};
use crate::game::{RuleSet, Setup, USUAL_MOVE_LIMIT};
use crate::protocol::{Error, ErrorCode, OptionType, Reply};
use crate::search::{FULL_SKILL, Searcher, USUAL_HASH_MIB};
use crate::text::{self, quote};
use crate::{lock, solve};

/// All that options can change, apart from the output.
pub(super) struct Settings {
    /// The setup of the next game.
    pub setup: Setup,
    first_rule_set: RuleSet,
    random_seed: bool,
    pub has_search_options: bool,
    pub own: Vec<OwnOption>,
    /// Each search locks it until it ends. The commands that need it wait in the queue until then.
    pub searcher: Arc<Mutex<Searcher>>,
}

enum Kind {
    Game,
    /// The default, the least and the most.
    Spin([u32; 3], fn(&mut Setup, &mut Searcher, u32) -> Result<(), String>),
    Text(&'static str, fn(&mut Settings, &mut Output, &str) -> Result<(), String>),
}

macro_rules! spin {
    ($range:expr, |$setup:pat_param, $searcher:pat_param, $value:ident| $effect:expr) => {
        Kind::Spin($range, |$setup, $searcher, $value| {
            $effect;
            Ok(())
        })
    };
}

const DEFAULT_OVERHEAD_MS: u32 = 10;

const OPTIONS: &[(&str, Kind)] = &[
    ("Game", Kind::Game),
    ("Seed", Kind::Text("1", |settings, _, value| settings.set_seed(value))),
    ("MoveLimit", spin!([USUAL_MOVE_LIMIT, 0, 1_000_000_000], |setup, _, plies| setup.move_limit = plies)),
    ("Skill", spin!([FULL_SKILL as u32, 0, FULL_SKILL as u32], |_, searcher, skill| searcher.set_skill(skill as u8))),
    ("Threads", spin!([1, 1, 256], |_, searcher, threads| searcher.set_threads(threads as usize))),
    ("Hash", Kind::Spin([USUAL_HASH_MIB, 1, 65_536], set_hash)),
    ("MultiPV", spin!([1, 1, 1000], |_, searcher, lines| searcher.set_multipv(lines as usize))),
    (
        "MoveOverhead",
        spin!([DEFAULT_OVERHEAD_MS, 0, 5000], |_, searcher, ms| searcher
            .set_overhead(Duration::from_millis(ms.into()))),
    ),
    ("Tables", Kind::Text("auto", |settings, _, value| settings.set_tables(value))),
    ("LogFile", Kind::Text(EMPTY, set_log_file)),
];

const SEARCH_OPTIONS: [&str; 5] = ["Skill", "Threads", "Hash", "MultiPV", "Tables"];

const OTHER_NAMES_OF_GAME: [&str; 2] = ["UGI_Variant", "UCI_Variant"];

fn is_same_name(one: &str, other: &str) -> bool {
    one.replace(text::is_space, "").eq_ignore_ascii_case(&other.replace(text::is_space, ""))
}

fn set_hash(_: &mut Setup, searcher: &mut Searcher, mebibytes: u32) -> Result<(), String> {
    searcher.set_hash(mebibytes as usize).map_err(|_| format!("{mebibytes} MiB of memory cannot be had; ask for less"))
}

fn set_log_file(_: &mut Settings, output: &mut Output, path: &str) -> Result<(), String> {
    let file = (!path.is_empty()).then(|| File::options().append(true).create(true).open(path)).transpose();
    output.log_file =
        file.map_err(|why| format!("{} cannot be opened: {why}; name a file to append to", quote(path)))?;
    Ok(())
}

impl Settings {
    pub(super) fn new(rule_set: RuleSet, mut searcher: Searcher) -> Self {
        searcher.set_overhead(Duration::from_millis(DEFAULT_OVERHEAD_MS.into()));
        searcher.set_tables(solve::default_folder());
        let mut settings = Self {
            setup: Setup::new(rule_set),
            first_rule_set: rule_set,
            random_seed: false,
            has_search_options: true,
            own: Vec::new(),
            searcher: Arc::new(Mutex::new(searcher)),
        };
        settings.use_seed(settings.setup.seed);
        settings
    }

    fn options(&self) -> impl Iterator<Item = &'static (&'static str, Kind)> + use<> {
        let all = self.has_search_options;
        OPTIONS.iter().filter(move |(name, _)| all || !SEARCH_OPTIONS.contains(name))
    }

    pub(super) fn declarations(&self) -> impl Iterator<Item = Reply> {
        let built_in = self.options().map(|(name, kind)| {
            let kind = match kind {
                Kind::Game => OptionType::Combo(
                    self.first_rule_set.to_string(),
                    RuleSet::all().map(|it| it.to_string()).collect(),
                ),
                Kind::Spin(numbers, _) => OptionType::Spin(numbers.map(|number| Some(number.into()))),
                Kind::Text(default, _) => OptionType::Text((*default).into()),
            };
            Reply::Option((*name).into(), kind.to_string())
        });
        built_in.chain(self.own.iter().map(OwnOption::declaration))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.options().map(|&(name, _)| name).chain(self.own.iter().map(|option| option.name.as_str()))
    }

    pub(super) fn declare(&mut self, mut option: OwnOption) -> Result<(), Error> {
        let is_taken = self.names().chain(OTHER_NAMES_OF_GAME).any(|name| is_same_name(name, &option.name));
        let checked =
            if is_taken { Err("the engine has an option of that name already".into()) } else { option.check() };
        checked.map_err(|why| Error::new(ErrorCode::BadValue, format!("the option {}: {why}", quote(&option.name))))?;
        self.own.push(option);
        Ok(())
    }

    /// Returns whether the option was `Game`, which begins a new game.
    pub(super) fn set(&mut self, output: &mut Output, name: &str, value: &str) -> Result<bool, Error> {
        let (is_named, text) = (|known: &str| is_same_name(known, name), if value == EMPTY { "" } else { value });
        let refusal = |name: &str, why| Error::new(ErrorCode::BadValue, format!("{name}: {why}"));
        if let Some(option) = self.own.iter_mut().find(|option| is_named(&option.name)) {
            return option.set(text).map(|()| false).map_err(|why| refusal(&option.name, why));
        }
        let is_game = OTHER_NAMES_OF_GAME.into_iter().any(is_named);
        let (name, kind) =
            self.options().find(|(known, _)| is_named(known) || is_game && *known == "Game").ok_or_else(|| {
                let hint = text::suggest(name, self.names());
                Error::new(ErrorCode::UnknownOption, format!("{} is not an option; {hint}", quote(name)))
            })?;
        let applied = match kind {
            Kind::Game => {
                value.parse::<RuleSet>().map(|rule_set| self.setup.rule_set = rule_set).map_err(|why| why.to_string())
            }
            Kind::Spin([_, least, most], apply) => match value.parse() {
                Ok(number) if (*least..=*most).contains(&number) => {
                    apply(&mut self.setup, &mut lock(&self.searcher), number)
                }
                _ => Err(format!("{} is not a whole number from {least} to {most}", quote(value))),
            },
            Kind::Text(_, apply) => apply(self, output, text),
        };
        applied.map_err(|why| refusal(name, why))?;
        Ok(matches!(kind, Kind::Game))
    }

    pub(super) fn new_game(&mut self) {
        if self.random_seed {
            self.use_seed(self.fresh_seed());
        }
        lock(&self.searcher).clear();
    }

    fn set_seed(&mut self, value: &str) -> Result<(), String> {
        let random = value.eq_ignore_ascii_case("random");
        let seed = if random { Ok(self.fresh_seed()) } else { value.parse() };
        self.use_seed(
            seed.map_err(|_| format!("{} is neither random nor a number from 0 to {}", quote(value), u64::MAX))?,
        );
        self.random_seed = random;
        Ok(())
    }

    fn set_tables(&mut self, value: &str) -> Result<(), String> {
        let folder = solve::folder_named(value);
        match folder.as_ref().filter(|folder| folder.as_os_str() == value) {
            Some(named) if named.is_file() => {
                return Err(format!("{} is a file; name its folder, or auto, or off", quote(value)));
            }
            Some(named) if !named.exists() => {
                let hint = "make it with tictac solve --tables FOLDER, or name auto or off";
                return Err(format!("there is no folder {}; {hint}", quote(value)));
            }
            _ => {}
        }
        lock(&self.searcher).set_tables(folder);
        Ok(())
    }

    /// Mixes in the time, as WebAssembly has no other source of chance.
    fn fresh_seed(&self) -> u64 {
        mix(fresh_seed() ^ lock(&self.searcher).now().as_nanos() as u64)
    }

    fn use_seed(&mut self, seed: u64) {
        self.setup.seed = seed;
        // Scrambled, so that a weak player's choices do not follow the deal.
        lock(&self.searcher).set_seed(mix(!seed));
    }
}
