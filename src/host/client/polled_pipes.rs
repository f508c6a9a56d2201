//! An engine's three pipes, served by `poll` in the calling thread, which saves a switch of threads for every line.

use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use arrayvec::ArrayVec;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, read};

use super::Stream;

const READ_BUFFER_BYTES: usize = 1 << 16;

pub(super) struct Pipes {
    input: Option<ChildStdin>,
    /// Output, then errors, until each ends.
    sources: [Option<OwnedFd>; 2],
    buffer: Vec<u8>,
}

impl Pipes {
    pub(super) fn new(input: ChildStdin, output: ChildStdout, errors: ChildStderr) -> io::Result<Self> {
        for pipe in [input.as_fd(), output.as_fd(), errors.as_fd()] {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(Self {
            input: Some(input),
            sources: [Some(output.into()), Some(errors.into())],
            buffer: vec![0; READ_BUFFER_BYTES],
        })
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// Writes some of `outgoing` and returns how much, or else waits up to `wait` for something to read
    /// and gives it to `sink`. An empty piece is the end of a stream.
    pub(super) fn exchange(
        &mut self,
        outgoing: &[u8],
        reads_output: bool,
        wait: Duration,
        sink: &mut dyn FnMut(Stream, &[u8]),
    ) -> io::Result<usize> {
        if !outgoing.is_empty() {
            match self.input.as_mut().ok_or(ErrorKind::BrokenPipe)?.write(outgoing) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                written => return written,
            }
        }
        let wanted = |at: &usize| self.sources[*at].is_some() && (*at == 1 || reads_output);
        let watched: ArrayVec<usize, 2> = (0..2).filter(wanted).collect();
        let readable = watched.iter().flat_map(|&at| &self.sources[at]).map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let writable = self.input.iter().filter(|_| !outgoing.is_empty()).map(|pipe| PollFd::new(pipe, PollFlags::OUT));
        let mut polled: ArrayVec<PollFd, 3> = readable.chain(writable).collect();
        match poll(&mut polled, Timespec::try_from(wait).ok().as_ref()) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let ready: ArrayVec<usize, 2> =
            watched.into_iter().zip(polled).filter(|(_, pipe)| !pipe.revents().is_empty()).map(|(at, _)| at).collect();
        for at in ready {
            let count = match self.sources[at].as_ref().map(|pipe| read(pipe, &mut self.buffer[..])) {
                None | Some(Err(Errno::AGAIN | Errno::INTR)) => continue,
                Some(result) => result.unwrap_or(0),
            };
            sink([Stream::Output, Stream::Errors][at], &self.buffer[..count]);
            if count == 0 {
                self.sources[at] = None;
            }
        }
        Ok(0)
    }
}
