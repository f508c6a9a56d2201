//! The one way that this project talks to a child engine.
//!
//! Every wait has a deadline, standard error is drained, memory is bounded whatever the engine prints,
//! and the engine's process group is killed when its `Process` is dropped or this process dies.

mod bot_folder;
mod endings;
mod engine_files;
#[cfg_attr(unix, path = "group_unix.rs")]
#[cfg_attr(windows, path = "group_windows.rs")]
mod group;
mod hashes;
mod identity;
mod keys;
mod launch;
mod log;
mod memory;
mod player;
#[cfg(unix)]
mod polled_pipes;
mod process;
mod program;
mod sandbox;
mod silence;
#[cfg(any(test, not(unix)))]
mod threaded_pipes;
mod transcript;

pub(crate) use bot_folder::is_clutter;
pub(crate) use group::{Reaper, allow_many_engines, reap};
pub(crate) use hashes::hexadecimal;
pub(crate) use identity::Identity;
pub(crate) use keys::EngineKeys;
pub(crate) use launch::Launch;
pub(crate) use log::Log;
pub(crate) use player::{Fault, FaultKind, Player, PlayerConfig, with_legal_moves};
pub(crate) use process::{Deadline, Failure, Process};
pub(crate) use sandbox::{Role, Sandbox, Sandboxes};
pub(crate) use transcript::Diagnostics;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stream {
    Output,
    Errors,
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::Stream;

    /// More than the pipes hold must pass through `cat`, which takes reading while writing.
    macro_rules! pipes_test {
        ($module:ident) => {
            #[test]
            fn $module() {
                let piped = Stdio::piped;
                let mut cat = Command::new("cat").stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
                let (input, output, errors) = (cat.stdin.take(), cat.stdout.take(), cat.stderr.take());
                let mut pipes = super::$module::Pipes::new(input.unwrap(), output.unwrap(), errors.unwrap()).unwrap();
                let sent: Vec<u8> = (0..2_000_000u32).map(|n| (n % 251) as u8).collect();
                let (mut unsent, mut received, mut ended) = (&sent[..], Vec::new(), false);
                while !ended {
                    let mut sink = |stream, bytes: &[u8]| {
                        ended |= stream == Stream::Output && bytes.is_empty();
                        received.extend_from_slice(bytes);
                    };
                    unsent = &unsent[pipes.exchange(unsent, true, Duration::from_secs(1), &mut sink).unwrap()..];
                    if unsent.is_empty() {
                        pipes.close_input();
                    }
                }
                assert!(received == sent && cat.wait().unwrap().success());
            }
        };
    }

    pipes_test!(polled_pipes);
    pipes_test!(threaded_pipes);
}
