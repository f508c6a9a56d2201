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
}

impl Sandbox {
    pub(crate) fn command(&self) -> io::Result<Command> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
