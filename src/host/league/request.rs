//! What a user asks of `tictac match`. Each setting is declared here alone: a config file's keys are these flags.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;
use clap::builder::{ArgPredicate, OsStringValueParser, PathBufValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, FromArgMatches};
use sha2::{Digest, Sha256};

use crate::game::random::fresh_seed;
use crate::game::{RuleSet, USUAL_MOVE_LIMIT};
use crate::host::client::{EngineKeys, hexadecimal};
use crate::host::output_folder::{OutputFolder, Work};
use crate::host::outputs::{self, Kind};
use crate::host::referee::Seating;
use crate::host::rule_sets::RuleSetParser;
use crate::host::{console, files, jobs, names};
use crate::run::openings::read_book;
use crate::run::settings::{BookFingerprint, CONCURRENCY, MOVE_LIMIT, PAIRS};
use crate::run::{Shard, Terms};
use crate::text::{self, count};

/// A seed has no more bits than a JSON reader that holds only doubles can keep.
const SEED_BITS: u32 = 53;
/// A bot could try every smaller seed against the tiles that it sees.
pub(super) const LEAST_SAFE_SEED: u64 = 1 << 40;

fn new_seed() -> u64 {
    let mut seeds = std::iter::repeat_with(|| fresh_seed() >> (64 - SEED_BITS));
    seeds.find(|&seed| seed >= LEAST_SAFE_SEED).unwrap_or_default()
}

/// Expands a leading `~`. No shell does that in a config file, and the shells of Windows never do.
fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(files::from_home)
}

/// Lets a switch be given a value, so that a flag can turn off what a config file turns on.
fn with_value(arg: Arg) -> Arg {
    if !matches!(arg.get_action(), ArgAction::SetTrue) {
        return arg;
    }
    let optional = arg.action(ArgAction::Set).num_args(0..=1).require_equals(true).value_name("on|off");
    optional.value_parser(text::switch).default_missing_value("on").default_value("off").hide_default_value(true)
}

/// How the games of a match or a tuning are played.
#[derive(clap::Args)]
pub(crate) struct PlayRequest {
    /// The rule set
    #[arg(long, value_name = "G", value_parser = RuleSetParser::OfferingAll, default_value_t)]
    pub game: RuleSet,
    /// Starts, one a line: what would follow 'position fen' [default: as tictac book makes them]
    #[arg(long, value_name = "FILE", value_parser = path())]
    pub book: Option<PathBuf>,
    /// Fixes the starts and deals [default: a new one, which is printed and stored]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Games to play at once [default: 1, or one on each core for --bots in a sandbox]
    #[arg(long, value_name = "N", value_parser = CONCURRENCY.parser::<usize>())]
    pub concurrency: Option<usize>,
    /// Accept the risk of running bots with your own rights, as the key sandbox=off does
    #[arg(long)]
    pub no_sandbox: bool,
    /// The longest wait for an answer that no clock bounds
    #[arg(long, value_name = "SECONDS", value_parser = text::positive_seconds, default_value = "30")]
    pub timeout: Duration,
    /// The ply count that draws Tic Tac Two, 1 to 100000
    #[arg(long, value_name = "N", value_parser = MOVE_LIMIT.parser::<u32>(), default_value_t = USUAL_MOVE_LIMIT)]
    pub move_limit: u32,
    /// Keep the results here; the same command again resumes
    #[arg(long, value_name = "DIR", value_parser = path())]
    pub out: Option<PathBuf>,
    /// Append every conversation with an engine to this file
    #[arg(long, value_name = "FILE", value_parser = path())]
    pub log: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(mut_args = with_value)]
pub(crate) struct Request {
    /// An engine; give two or more
    #[arg(long = "engine", id = "engine", value_name = "KEY=VALUE", num_args = 0..)]
    engine_words: Vec<String>,
    /// Strangers' bots, each a folder or a file. It implies --keep-going, and for them sandbox=on legalmoves=true memory=1024 restart=on
    #[arg(long, value_name = "PATH", num_args = 1.., value_parser = path())]
    pub bots: Vec<PathBuf>,
    /// Keys for every engine that does not say otherwise
    #[arg(long = "each", value_name = "KEY=VALUE", num_args = 1..)]
    each_words: Vec<String>,
    /// Pairs of games for each pairing [default: 100, or no end with --sprt]
    #[arg(long, value_name = "N", value_parser = PAIRS.parser::<u64>())]
    pub pairs: Option<u64>,
    /// Play the first engine against each other one, not all against all
    #[arg(long)]
    pub gauntlet: bool,
    /// Stop at a verdict: elo0=E elo1=E [alpha=0.05] [beta=0.05] [model=normalized|logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub sprt: Vec<String>,
    #[command(flatten)]
    pub play: PlayRequest,
    /// Play only the Kth of N shares of the pairs; needs --seed
    #[arg(long, value_name = "K/N", value_parser = |word: &str| Shard::try_from(word.to_owned()))]
    pub shard: Option<Shard>,
    /// Bind each game's engines to cores of their own (Linux)
    #[arg(long)]
    pub affinity: bool,
    /// Accept that this engine has changed: set its games aside, and play them again
    #[arg(long, value_name = "NAME", num_args = 1.., value_parser = OsStringValueParser::new().map(names::spelled))]
    pub replace: Vec<String>,
    /// Go on without this engine; its games are kept, but no longer count
    #[arg(long, value_name = "NAME", num_args = 1.., value_parser = OsStringValueParser::new().map(names::spelled))]
    pub drop: Vec<String>,
    /// Let an engine that cannot start, or changes during the run, sit out and lose the games that it misses
    #[arg(long, default_value_if("bots", ArgPredicate::IsPresent, "on"))]
    pub keep_going: bool,
    /// Read settings from a TOML file; flags override it
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    pub json: bool,
    #[arg(skip)]
    pub engines: Vec<EngineKeys>,
    /// The config file's, and then the command line's.
    #[arg(skip)]
    pub each: [EngineKeys; 2],
}

impl Request {
    pub(super) fn is_class(&self) -> bool {
        !self.bots.is_empty()
    }

    pub(super) fn of(matches: &ArgMatches) -> anyhow::Result<Self> {
        let mut request = Self::from_arg_matches(matches)?;
        request.each[1] = request.play.keys(&request.each_words).map_err(|why| anyhow!("--each: {why}"))?;
        // Only the matches tell which words belong to which `--engine`.
        for words in matches.get_occurrences("engine").into_iter().flatten() {
            request.engines.push(EngineKeys::from_words(words).map_err(|why| anyhow!("--engine: {why}"))?);
        }
        Ok(request)
    }
}

impl PlayRequest {
    /// Reads the keys that apply to every engine, and adds `sandbox=off` for `--no-sandbox`.
    pub(crate) fn keys(&self, words: &[String]) -> Result<EngineKeys, String> {
        EngineKeys::from_words(words.iter().chain(&self.no_sandbox.then(|| "sandbox=off".to_owned())))
    }

    /// The terms, and the book's starts if there is a book. Without `--seed`, the seed is the stored one or a new one.
    pub(crate) fn terms(&self, stored: Option<&Terms>) -> anyhow::Result<(Terms, Vec<String>)> {
        let seed = self.seed.or(stored.map(|terms| terms.seed)).unwrap_or_else(new_seed);
        let mut terms = Terms { game: self.game, seed, move_limit: self.move_limit, book: None };
        let Some(path) = &self.book else { return Ok((terms, Vec::new())) };
        let book = read_book(path, terms.setup())?;
        let hasher = book.iter().fold(Sha256::new(), |hasher, line| hasher.chain_update(line).chain_update("\n"));
        terms.book = Some(BookFingerprint { path: path.clone(), sha256: hexadecimal(hasher) });
        Ok((terms, book))
    }

    /// Fails if the log or a report would replace anything.
    pub(crate) fn open_outputs(&self, work: Work) -> anyhow::Result<Option<OutputFolder>> {
        match &self.out {
            Some(path) => OutputFolder::open(path, work, self.log.as_deref()).map(Some),
            None => outputs::check([("--log", Some(Kind::Log), self.log.as_deref())], None).map(|()| None),
        }
    }

    /// Says if nothing is kept or if earlier work is resumed, and warns if there are too few cores.
    pub(crate) fn announce(&self, done: u64, noun: &str, seating: Seating) {
        if self.out.is_none() {
            console::notice("Nothing is kept; give --out DIR for that");
        } else if done > 0 {
            console::notice(format!("Resuming after {}", count(done, noun)));
        }
        // Only one engine of a game thinks at a time.
        let (games, threads, cores) = (seating.concurrency, seating.threads, jobs::cores());
        if games.saturating_mul(threads) > cores {
            console::warn(format!(
                "concurrency {games} times {} exceeds the {} here, so engines will slow each other and may lose on time",
                count(threads as u64, "thread"),
                count(cores as u64, "core")
            ));
        }
    }
}
