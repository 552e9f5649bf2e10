//! One copy on the device of a page that is seen through several palettes.

use alloc::vec::Vec;

use crate::{Bytes, Result, Texture};

/// Where the texels of indexed textures lie on a device, so that those from [`Texture::recolored`] share theirs.
/// `T` says where, as an address or a range of them.
///
/// ```
/// use grapnel_hal::*;
///
/// let page = Texture::encode(TextureFormat::Indexed8, &[Image::new(Size::new(8, 8), Color::WHITE)]).unwrap();
/// let mut pages = Pages::default();
/// assert_eq!(pages.share(&page, || Ok(0x1000))?, 0x1000);
/// assert_eq!(pages.share(&page.recolored(|_, _| Color::BLACK), || Ok(0x2000))?, 0x1000);
/// assert_eq!([pages.release(&0x1000), pages.release(&0x1000)], [false, true]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Pages<T>(Vec<Page<T>>);

#[derive(Debug)]
struct Page<T> {
    /// Kept, so that no other texels come to have its address.
    texels: Bytes,
    place: T,
    users: usize,
}

impl<T> Default for Pages<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq> Pages<T> {
    /// Where a texture's texels lie. Unless another texture has put them there, `place` does.
    pub fn share(&mut self, texture: &Texture, place: impl FnOnce() -> Result<T>) -> Result<T> {
        if !texture.format.is_indexed() {
            return place();
        }
        if let Some(page) = self.0.iter_mut().find(|page| core::ptr::eq(&*page.texels, &*texture.texels)) {
            page.users += 1;
            return Ok(page.place.clone());
        }
        let place = place()?;
        self.0.push(Page { texels: texture.texels.clone(), place: place.clone(), users: 1 });
        Ok(place)
    }

    /// Gives back what [`Self::share`] gave, and says whether it may now be freed.
    pub fn release(&mut self, place: &T) -> bool {
        let Some(index) = self.0.iter().position(|page| page.place == *place) else { return true };
        self.0[index].users -= 1;
        let unused = self.0[index].users == 0;
        if unused {
            self.0.swap_remove(index);
        }
        unused
    }
}
