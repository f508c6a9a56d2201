//! Only Linux can bind a game to its cores.

pub(super) struct Cores {
    pub jobs: usize,
}

impl Cores {
    pub(super) fn claim(jobs: usize, _: usize, _: Option<crate::run::Shard>, _: bool) -> anyhow::Result<Self> {
        crate::host::console::warn("--affinity has no effect on this system, only on Linux");
        Ok(Self { jobs })
    }

    pub(super) fn bind(&self, _job: usize) -> anyhow::Result<()> {
        Ok(())
    }
}
