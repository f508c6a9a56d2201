//! An engine's three pipes, served by a thread each, for systems that cannot `poll` them.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{ChildStderr, ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use super::Stream;

const PIECE: usize = 1 << 16;
/// How many pieces may be on their way in each direction.
const BACKLOG: usize = 4;

pub(super) struct Pipes {
    input: Option<SyncSender<Vec<u8>>>,
    pieces: Receiver<(Stream, Vec<u8>)>,
}

fn pump(stream: Stream, mut pipe: impl Read + Send + 'static, pieces: SyncSender<(Stream, Vec<u8>)>) -> io::Result<()> {
    let forward = move || {
        let mut buffer = vec![0; PIECE];
        loop {
            let count = pipe.read(&mut buffer).unwrap_or(0);
            if pieces.send((stream, buffer[..count].to_vec())).is_err() || count == 0 {
                return;
            }
        }
    };
    thread::Builder::new().spawn(forward).map(drop)
}

impl Pipes {
    pub(super) fn new(mut input: ChildStdin, output: ChildStdout, errors: ChildStderr) -> io::Result<Self> {
        let (sender, pieces) = mpsc::sync_channel(BACKLOG);
        pump(Stream::Output, output, sender.clone())?;
        pump(Stream::Errors, errors, sender)?;
        let (outbox, unwritten) = mpsc::sync_channel::<Vec<u8>>(BACKLOG);
        thread::Builder::new().spawn(move || unwritten.iter().try_for_each(|piece| input.write_all(&piece)))?;
        Ok(Self { input: Some(outbox), pieces })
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
        mut wait: Duration,
        sink: &mut dyn FnMut(Stream, &[u8]),
    ) -> io::Result<usize> {
        if !outgoing.is_empty() {
            let piece = &outgoing[..outgoing.len().min(PIECE)];
            match self.input.as_ref().ok_or(ErrorKind::BrokenPipe)?.try_send(piece.to_vec()) {
                Ok(()) => return Ok(piece.len()),
                Err(TrySendError::Disconnected(_)) => return Err(ErrorKind::BrokenPipe.into()),
                Err(TrySendError::Full(_)) => wait = wait.min(Duration::from_millis(1)),
            }
        }
        match reads_output.then(|| self.pieces.recv_timeout(wait)) {
            Some(Ok((stream, piece))) => sink(stream, &piece),
            Some(Err(RecvTimeoutError::Timeout)) => {}
            None | Some(Err(RecvTimeoutError::Disconnected)) => thread::sleep(wait),
        }
        Ok(0)
    }
}
