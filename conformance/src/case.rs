//! One test, written once for every backend.

use grapnel_hal::{Capabilities, Capture, Device, Recorder, Result};

use crate::Tolerance;

type Source = dyn Fn(&Capabilities) -> Result<Capture>;

/// Calls on a device whose picture must match the reference's.
pub struct Case {
    /// `group/name`.
    pub name: String,
    /// What the picture shows, and so what to look at when it is wrong.
    pub about: String,
    /// How it is judged.
    pub tolerance: Tolerance,
    /// Why its tolerance is not the default.
    pub tolerance_reason: Option<&'static str>,
    /// Whether a backend may refuse it with [`Error::Exhausted`](grapnel_hal::Error::Exhausted), which then
    /// counts as unsupported.
    pub may_exhaust: bool,
    source: Box<Source>,
}

impl Case {
    /// A case that is every call that `draw` makes.
    pub fn new(
        name: impl Into<String>,
        about: impl Into<String>,
        draw: impl Fn(&mut Device) -> Result<()> + 'static,
    ) -> Self {
        Self::captured(name, about, move |capabilities| {
            let mut device = Device::new(Recorder::like(capabilities));
            draw(&mut device)?;
            Ok(device.into_backend().capture)
        })
    }

    /// A case that makes its own capture for a backend with the given capabilities.
    pub fn captured(
        name: impl Into<String>,
        about: impl Into<String>,
        source: impl Fn(&Capabilities) -> Result<Capture> + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            tolerance: Tolerance::DEFAULT,
            tolerance_reason: None,
            may_exhaust: false,
            source: Box::new(source),
        }
    }

    /// Judges it by another tolerance, for a reason that the report shows.
    pub fn judge_by(&mut self, tolerance: Tolerance, reason: &'static str) {
        (self.tolerance, self.tolerance_reason) = (tolerance, Some(reason));
    }

    /// Its calls. The error [`is_unsupported`](grapnel_hal::Error::is_unsupported) if it needs more than
    /// `capabilities` offer.
    pub fn record(&self, capabilities: &Capabilities) -> Result<Capture> {
        (self.source)(capabilities)
    }

    /// Whether its name contains `text`, in either letter case.
    pub fn is_named_by(&self, text: &str) -> bool {
        self.name.to_lowercase().contains(&text.trim().to_lowercase())
    }

    /// Its name as a file's, without an extension.
    pub fn stem(&self) -> String {
        file_stem(&self.name)
    }
}

/// At most 32 lower-case letters, digits and hyphens. A name that loses more than its slashes gets a checksum.
pub(crate) fn file_stem(name: &str) -> String {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let stem: String = name.chars().map(|c| if plain(c) { c } else { '-' }).collect();
    if stem.len() <= 32 && stem == name.replace('/', "-") {
        stem
    } else {
        format!("{stem:.23}-{:08x}", crc32fast::hash(name.as_bytes()))
    }
}
