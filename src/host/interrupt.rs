//! Ctrl-C: the first asks the program to wind down, the second ends it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(crate) const EXIT_STATUS: u8 = 130;
/// `timeout` and other wrappers pass one signal on twice. No person presses a key again so soon.
const ECHO: Duration = Duration::from_millis(50);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Also catches SIGTERM and SIGHUP, which schedulers and closed terminals send. These often come twice, so
/// a second one does not end the program.
pub(crate) fn catch() {
    let mut first = None;
    let handler = move || {
        REQUESTED.store(true, Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(EXIT_STATUS.into());
        }
    };
    if let Err(error) = ctrlc::set_handler(handler) {
        log::warn!("Ctrl-C will end the program at once: {error}");
    }
    #[cfg(unix)]
    for signal in [libc::SIGTERM, libc::SIGHUP] {
        extern "C" fn request(_signal: libc::c_int) {
            REQUESTED.store(true, Relaxed);
        }
        // SAFETY: the handler only stores to an atomic.
        unsafe { handle(signal, request) };
    }
    // SAFETY: the handler is an ordinary function. It is asked before those that were set earlier.
    #[cfg(windows)]
    unsafe {
        windows_sys::Win32::System::Console::SetConsoleCtrlHandler(Some(on_console_event), 1);
    }
}

/// When the console is closed, Windows ends the process as soon as this returns, or else after five seconds.
#[cfg(windows)]
extern "system" fn on_console_event(event: u32) -> windows_sys::core::BOOL {
    if event >= windows_sys::Win32::System::Console::CTRL_CLOSE_EVENT {
        REQUESTED.store(true, Relaxed);
        std::thread::sleep(Duration::MAX);
    }
    0
}

/// Handles a signal, unless this process was told to ignore it, as `nohup` does with SIGHUP.
///
/// # Safety
/// The handler must be async-signal-safe.
#[cfg(unix)]
pub(super) unsafe fn handle(signal: libc::c_int, handler: extern "C" fn(libc::c_int)) {
    // SAFETY: the caller vouches for the handler, and ignoring a signal runs no code.
    unsafe {
        if libc::signal(signal, handler as libc::sighandler_t) == libc::SIG_IGN {
            libc::signal(signal, libc::SIG_IGN);
        }
    }
}

pub(crate) fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
