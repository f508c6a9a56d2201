//! The clock that a search reads, which the caller may supply.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A source of time. Any function that returns a [`Duration`] is one.
///
/// ```
/// use std::time::Duration;
/// use tictac::search::Clock;
///
/// let stopped = || Duration::from_secs(7);
/// assert_eq!(stopped.now().as_secs(), 7);
/// ```
pub trait Clock: Send + Sync {
    /// The time since some fixed moment. A search asks about every tenth of a millisecond.
    fn now(&self) -> Duration;
}

impl<F: Fn() -> Duration + Send + Sync> Clock for F {
    fn now(&self) -> Duration {
        self()
    }
}

/// The operating system's clock. WebAssembly in a browser has none, so pass in the page's clock there.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        ORIGIN.elapsed()
    }
}
