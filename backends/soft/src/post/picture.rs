//! A picture that taps can read.

use grapnel_hal::Size;

use crate::lanes::*;
use crate::tile::Surface;

/// The vectors that a [`Window`] may read beyond the end of a row.
pub const MARGIN: usize = 2;

/// Packed pixels, with each row in whole vectors.
#[derive(Default)]
pub struct Picture {
    pub size: Size,
    vectors: Vec<Stored>,
}

impl Picture {
    /// Gives it a size, and returns its rows to be filled.
    pub fn reshape(&mut self, size: Size) -> Surface<'_> {
        self.size = size;
        let len = self.pitch() * size.height as usize;
        self.vectors.resize(len + MARGIN, Stored::default());
        Surface {
            pitch: self.pitch() * LANES,
            bytes: bytemuck::cast_slice_mut(&mut self.vectors[..len]),
            size,
        }
    }

    /// Vectors in a row.
    pub fn pitch(&self) -> usize {
        (self.size.width as usize).div_ceil(LANES)
    }

    /// Row `y`, or the last, with a [`MARGIN`].
    pub fn row(&self, y: usize) -> &[Stored] {
        &self.vectors[y.min(self.size.height as usize - 1) * self.pitch()..][..self.pitch() + MARGIN]
    }
}
