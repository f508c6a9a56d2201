//! Ctrl-C: the first asks the program to wind down, the second ends it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const EXIT_STATUS: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Also catches SIGTERM and SIGHUP, which is how schedulers and closed terminals ask.
pub fn catch() {
    let handler = || {
        if REQUESTED.swap(true, Relaxed) {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    if let Err(error) = ctrlc::set_handler(handler) {
        log::warn!("Ctrl-C will end the program at once: {error}");
    }
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
