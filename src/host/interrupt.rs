//! Ctrl-C: the first asks the program to wind down, the second ends it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) const EXIT_STATUS: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Also catches SIGTERM and SIGHUP, which is how schedulers and closed terminals ask.
pub(crate) fn catch() {
    let handler = || {
        if REQUESTED.swap(true, Relaxed) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    if let Err(error) = respecting_nohup(|| ctrlc::set_handler(handler)) {
        log::warn!("Ctrl-C will end the program at once: {error}");
    }
}

/// The ctrlc crate handles SIGHUP even under `nohup`, which would end a run when its terminal closes.
#[cfg(unix)]
fn respecting_nohup<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal runs no code.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    let installed = install();
    if was_ignored {
        ignore_hang_up();
    }
    installed
}

#[cfg(not(unix))]
fn respecting_nohup<T>(install: impl FnOnce() -> T) -> T {
    install()
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
