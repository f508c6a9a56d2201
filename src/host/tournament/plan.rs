//! Turns a request into settings: fills in the defaults, and finds and fingerprints the files.

use anyhow::{Context, ensure};
use sha2::{Digest, Sha256};

use super::config::Request;
use super::entrant::{self, Entrant};
use super::fingerprint::{Fingerprints, hexadecimal};
use super::settings::{BookFingerprint, FORMAT, Settings, check_engine_count};
use super::starts::Book;
use crate::game::USUAL_MOVE_LIMIT;
use crate::game::random::fresh_seed;
use crate::game::text::quote;
use crate::host::client::Launch;

const DEFAULT_PAIRS: u64 = 100;
const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;

pub(super) struct Plan {
    pub settings: Settings,
    pub launches: Vec<Launch>,
    pub fingerprints: Fingerprints,
    pub book: Option<Book>,
}

impl Plan {
    pub(super) fn new(request: Request) -> anyhow::Result<Self> {
        ensure!(
            request.shard.is_none() || request.seed.is_some(),
            "--shard needs --seed, so that all shards draw the same starts"
        );
        check_engine_count(request.engines.len())?;
        let mut engines: Vec<Entrant> =
            request.engines.into_iter().map(|engine| engine.or(&request.each).with_defaults()).collect();
        entrant::name_all(&mut engines).map_err(anyhow::Error::msg)?;
        let game = request.game.unwrap_or_default();
        let mut settings = Settings {
            format: FORMAT,
            game,
            // Short enough to type again, and to pass through JSON readers that hold only doubles.
            seed: request.seed.unwrap_or_else(|| fresh_seed() >> 32),
            move_limit: request.move_limit.unwrap_or(USUAL_MOVE_LIMIT),
            gauntlet: request.gauntlet,
            pairs: request.pairs.or(request.sprt.is_none().then_some(DEFAULT_PAIRS)),
            sprt: request.sprt,
            book: None,
            shard: request.shard,
            concurrency: request.concurrency.unwrap_or(1),
            timeout: request.timeout.map_or(DEFAULT_TIMEOUT_SECONDS, |timeout| timeout.as_secs_f64()),
            engines,
        };
        settings.validate()?;

        let book = request.book.as_ref().map(|path| Book::read(path, settings.setup())).transpose()?;
        settings.book = request.book.zip(book.as_ref()).map(|(path, book)| {
            let hasher =
                book.lines().iter().fold(Sha256::new(), |hasher, line| hasher.chain_update(line).chain_update("\n"));
            BookFingerprint { path, sha256: hexadecimal(hasher) }
        });
        let fingerprints = Fingerprints::default();
        let launches = settings.engines.iter_mut().map(|engine| {
            let name = quote(&engine.name);
            fingerprints.locate(engine).with_context(|| format!("engine {name}"))
        });
        let launches = launches.collect::<anyhow::Result<_>>()?;
        Ok(Self { settings, launches, fingerprints, book })
    }
}
