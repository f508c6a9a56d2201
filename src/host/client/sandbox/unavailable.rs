//! Bubblewrap runs only on Linux.

use std::io;
use std::process::Command;

use super::Sandbox;

#[derive(Clone, Debug)]
pub(super) struct Bubblewrap;

impl Bubblewrap {
    pub(super) fn find() -> anyhow::Result<Self> {
        anyhow::bail!("the sandbox needs Linux; install a Linux virtual machine, or on Windows WSL 2, with bubblewrap")
    }

    pub(super) fn try_out(&self, _command: &mut Command) -> anyhow::Result<()> {
        Self::find().map(drop)
    }

    pub(super) fn command(&self, _sandbox: &Sandbox) -> io::Result<Command> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
