//! A site for any static host.
//!
//! Its module is a [`Generated`](crate::generated::Generated) crate of the kind `Library("cdylib")`, built for
//! `wasm32-unknown-unknown`. The site around the module is written by the script `apps/web/package`.

use std::path::Path;

use anyhow::{Result, bail};

use crate::job::{Job, Platform};

pub enum Web {}

impl Web {
    pub fn prepare() -> Result<Self> {
        bail!("the site is packaged by `./dev package web`, in the engine's checkout")
    }
}

impl Platform for Web {
    fn assemble(&self, _: &Job, _: &Path) -> Result<()> {
        match *self {}
    }

    fn next_step(&self, _: &Job, _: &Path) -> String {
        match *self {}
    }
}
