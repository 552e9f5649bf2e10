//! The backends that this program can open.

use anyhow::{Context, Result, anyhow, ensure};
use grapnel_conformance::models::CONSOLES;
use grapnel_hal::{Backend, Driver};
use grapnel_soft::Soft;

const NATIVE: &[Driver] = &[grapnel_soft::DRIVER, grapnel_wgpu::DRIVER, grapnel_gles2::DRIVER];
const REFERENCE: &str = grapnel_soft::DRIVER.name;

/// The built-in backends and any that a host program added.
pub struct Registry {
    drivers: Vec<Driver>,
    added: Option<Driver>,
}

impl Registry {
    pub fn with(added: &[Driver]) -> Self {
        let kept = NATIVE
            .iter()
            .chain(CONSOLES.iter().map(|console| &console.driver))
            .filter(|own| added.iter().all(|driver| driver.name != own.name));
        Self { drivers: kept.chain(added).copied().collect(), added: added.first().copied() }
    }

    /// The backend that a host program added, which stands in for every default.
    pub fn added(&self) -> Option<Driver> {
        self.added
    }

    pub fn find(&self, name: &str) -> Result<Driver> {
        let found = self.drivers.iter().find(|driver| driver.name.eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = self.drivers.iter().map(|driver| driver.name).collect();
            anyhow!("unknown backend {name:?}; choose from {}", names.join(", "))
        })
    }

    /// The named backends, or all of them if none is named.
    pub fn select(&self, names: &[String]) -> Result<Vec<Driver>> {
        if names.is_empty() {
            Ok(self.drivers.clone())
        } else {
            names.iter().map(|name| self.find(name)).collect()
        }
    }

    /// Opens a backend without a window. `like` makes the reference adopt another's capabilities.
    pub fn open(&self, name: Option<&str>, like: Option<&str>) -> Result<Box<dyn Backend>> {
        let Some(like) = like else {
            let driver = self.find(name.or(self.added().map(|driver| driver.name)).unwrap_or(REFERENCE))?;
            return (driver.open)().with_context(|| format!("backend {} is unavailable", driver.name));
        };
        ensure!(
            self.find(name.unwrap_or(REFERENCE))?.name == REFERENCE,
            "--like works only with --backend {REFERENCE}"
        );
        Ok(Box::new(Soft::like(self.open(Some(like), None)?.capabilities())))
    }
}
