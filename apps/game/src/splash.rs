//! The loading page by itself, for before there is a game.

use grapnel_hal::{CommandList, Device, Size, Target};
use grapnel_scene::painter::{Font, Painter, Typeface};

use crate::{Error, ui};

/// Shows progress, or why the game cannot start, with nothing but a font.
pub struct Splash {
    typeface: Typeface,
    list: CommandList,
}

impl Splash {
    /// Takes the bytes of a pack's `font`.
    pub fn new(font: &[u8], device: &mut Device, size: Size) -> Result<Self, Error> {
        Ok(Self { typeface: Typeface::new(device, Font::decode(font)?, size)?, list: CommandList::default() })
    }

    /// Builds a frame that shows `words`, under a `progress` from 0 to 1 if there is any.
    pub fn draw(
        &mut self,
        device: &mut Device,
        size: Size,
        progress: Option<f32>,
        words: &str,
    ) -> Result<&CommandList, Error> {
        self.typeface.fit(device, size)?;
        self.list.clear();
        self.list.target(Target::new(size, ui::INK));
        ui::loading(&mut Painter::new(&mut self.list, &self.typeface, size), progress, words);
        grapnel_scene::fit(&mut self.list, device.capabilities());
        Ok(&self.list)
    }

    /// Takes its font off the device.
    pub fn release(self, device: &mut Device) -> Result<(), Error> {
        Ok(self.typeface.release(device)?)
    }
}
