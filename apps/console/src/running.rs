//! A game with its link open if the package has one, and otherwise alone.

#[cfg(feature = "link")]
pub use crate::link::LinkedSession as Running;
#[cfg(not(feature = "link"))]
pub use unlinked::Running;

#[cfg(not(feature = "link"))]
mod unlinked {
    use grapnel_hal::Device;
    use grapnel_runtime::{Program, Result};

    use crate::{Ending, Platform, Session};

    /// A [`Session`], as a shell holds it.
    pub struct Running<P: Platform>(Session<P>);

    impl<P: Platform> Running<P> {
        /// As [`Session::start`].
        pub fn start(program: Program, platform: &mut P) -> Result<Self> {
            Session::start(program, platform).map(Self)
        }

        /// As [`Session::frame`].
        pub fn frame(&mut self, platform: &mut P) -> Result<Option<Ending>> {
            self.0.frame(platform)
        }

        /// The player's game. Only a link ever puts it aside.
        pub fn session(&mut self) -> Option<&mut Session<P>> {
            Some(&mut self.0)
        }

        /// Whatever is on the screen, for a shell that must present it.
        pub fn device(&mut self) -> Option<&mut Device<P::Backend>> {
            Some(&mut self.0.device)
        }
    }
}
