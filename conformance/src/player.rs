//! What the suite draws its cases on.

use grapnel_hal::{Capture, Error, Image};

use crate::guard::Subject;

/// Draws captures: a backend in this program, or one on another device.
pub trait Player {
    /// As [`Capture::draw`]. After [`Fault::Failed`] the next capture gets a fresh backend.
    fn play(&mut self, capture: &Capture) -> Result<Image, Fault>;

    /// Gives the next capture a fresh backend.
    fn reset(&mut self);

    /// Comes before each case. After [`Fault::Lost`] it waits for the device to come back, and says whether it has.
    fn make_ready(&mut self) -> bool {
        true
    }
}

/// Why a capture gave no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The backend ran out of something, and stays usable.
    #[error("{0}")]
    Exhausted(String),
    /// It gave any other error.
    #[error("{0}")]
    Failed(String),
    /// The device has hung or crashed.
    #[error("{0}")]
    Lost(String),
}

impl Player for Subject<'_> {
    fn play(&mut self, capture: &Capture) -> Result<Image, Fault> {
        self.draw(capture).map_err(|error| match error {
            Error::Exhausted { .. } => Fault::Exhausted(error.to_string()),
            _ => Fault::Failed(error.to_string()),
        })
    }

    fn reset(&mut self) {
        self.close();
    }
}
