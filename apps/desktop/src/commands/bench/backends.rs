//! Chooses the backends of a bench, and opens them afresh for each pass.

use anyhow::{Result, ensure};
use grapnel_conformance::bench::{Cause, Track};
use grapnel_conformance::models::UNDRAWN;
use grapnel_hal::{Backend, Capabilities, Driver, Features};

use super::{Args, with_causes};
use crate::Invocation;
use crate::registry::Registry;

const SOFT: &str = grapnel_soft::DRIVER.name;

/// The backends that take part.
pub struct Backends<'a> {
    registry: &'a Registry,
    /// Those that the program has added.
    added: &'a [Driver],
    like: Option<&'a str>,
    chosen: Vec<(&'static str, Capabilities)>,
}

impl<'a> Backends<'a> {
    pub fn choose(args: &'a Args, invocation: &'a Invocation) -> Result<Self> {
        let (registry, added) = (&invocation.registry, &invocation.game.drivers);
        let mut backends = Self { registry, added, like: args.like.as_deref(), chosen: Vec::new() };
        let is_default = args.backend.is_empty();
        let drivers = match registry.added().filter(|_| is_default) {
            Some(added) => vec![added, grapnel_soft::DRIVER],
            None => registry.select(&args.backend)?,
        };
        for name in drivers.iter().map(|driver| driver.name) {
            if backends.names().any(|chosen| chosen == name) {
                continue;
            }
            let like = backends.like_for(name);
            match registry.open(Some(name), like) {
                // A model is slow, and most profiles are beyond its device.
                Ok(backend)
                    if is_default && registry.added().is_none() && backend.capabilities().modelled => {}
                Ok(backend) => backends.chosen.push((name, backend.capabilities().clone())),
                Err(error) if is_default && like.is_none() => eprintln!("{error:#}"),
                Err(error) => return Err(error),
            }
        }
        let has_soft = backends.names().any(|name| name == SOFT);
        ensure!(args.like.is_none() || has_soft, "--like changes {SOFT}, so add --backend {SOFT}");
        ensure!(
            !args.no_model || backends.names().any(|name| backends.is_console(name)),
            "--no-model applies only to a console's backend, and none is named"
        );
        Ok(backends)
    }

    /// The features that they have between them.
    pub fn features(&self) -> Features {
        self.chosen.iter().map(|(_, capabilities)| capabilities.features).collect()
    }

    /// An empty track for each.
    pub fn tracks(&self) -> Vec<Track> {
        self.chosen.iter().map(|(name, capabilities)| Track::new(name, &capabilities.adapter)).collect()
    }

    /// Whether it is a built-in console backend, and not another of the same name.
    pub fn is_console(&self, name: &str) -> bool {
        let is_in = |drivers: &[Driver]| drivers.iter().any(|driver| driver.name == name);
        is_in(UNDRAWN) && !is_in(self.added)
    }

    pub fn open(&self, name: &str) -> Result<Box<dyn Backend>, Cause> {
        self.registry.open(Some(name), self.like_for(name)).map_err(with_causes)
    }

    /// As [`Self::open`], but a console backend's model draws nothing.
    pub fn open_undrawn(&self, name: &str) -> Result<Box<dyn Backend>, Cause> {
        match UNDRAWN.iter().find(|driver| driver.name == name && self.is_console(name)) {
            Some(driver) => Ok((driver.open)()?),
            None => self.open(name),
        }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.chosen.iter().map(|&(name, _)| name)
    }

    fn like_for(&self, name: &str) -> Option<&str> {
        self.like.filter(|_| name == SOFT)
    }
}
