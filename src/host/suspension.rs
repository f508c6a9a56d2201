//! Notices that this process was suspended: by Ctrl-Z, by a scheduler, or with the whole machine.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use crate::lock;

const HEARTBEAT: Duration = Duration::from_millis(50);
/// A sleeping machine sends no signal, but leaves a gap between two heartbeats.
const LONGEST_GAP: Duration = Duration::from_millis(400);

static SUSPENSIONS: AtomicU64 = AtomicU64::new(0);
/// The time is taken by both clocks, since on some systems the steady one stands still during sleep.
static LAST_HEARTBEAT: Mutex<Option<(Instant, SystemTime)>> = Mutex::new(None);

/// Watches for the rest of this process's life.
pub(crate) fn watch() -> io::Result<()> {
    #[cfg(unix)]
    {
        extern "C" fn continued(_signal: libc::c_int) {
            SUSPENSIONS.fetch_add(1, SeqCst);
        }
        // SAFETY: the handler only adds to an atomic.
        unsafe { super::interrupt::handle(libc::SIGCONT, continued) };
    }
    let heartbeat = || {
        loop {
            beat();
            thread::sleep(HEARTBEAT);
        }
    };
    thread::Builder::new().spawn(heartbeat).map(drop)
}

fn beat() {
    let mut last = lock(&LAST_HEARTBEAT);
    if let Some((steady, wall)) = last.replace((Instant::now(), SystemTime::now()))
        && steady.elapsed().max(wall.elapsed().unwrap_or_default()) > LONGEST_GAP
    {
        SUSPENSIONS.fetch_add(1, SeqCst);
    }
}

/// A moment, of which one can ask whether a suspension has come since.
#[derive(Clone, Copy)]
pub(crate) struct Moment(u64);

impl Moment {
    pub(crate) fn now() -> Self {
        // The caller may have woken before the thread that watches.
        beat();
        Self(SUSPENSIONS.load(SeqCst))
    }

    pub(crate) fn suspended_since(self) -> bool {
        Self::now().0 != self.0
    }
}
