//! The render targets and off-screen surfaces for one size of picture.

use grapnel_hal::lower::{Extents, Picture};
use grapnel_hal::{Result, Size};

use crate::api::*;
use crate::heap::{Allocation, Heap};

pub(crate) struct Surfaces {
    pub extents: Extents,
    /// For the views, for the small images, and for the display when the views are drawn off it.
    targets: [RenderTarget; 3],
    /// Depth, then the unfiltered picture, the glow and the rays.
    memory: Allocation<4>,
}

/// Linear textures have rows of whole 8-texel runs.
fn stride(size: Size) -> u32 {
    size.width.next_multiple_of(8)
}

/// Samples across and down, in whole tiles.
fn depth_size(Extents { drawn, multisample, .. }: Extents) -> Size {
    let side = |pixels: u32| pixels.next_multiple_of(TILE) << u32::from(multisample);
    Size::new(side(drawn.width), side(drawn.height))
}

impl Surfaces {
    pub fn new(api: &mut impl Api, heap: &mut Heap, extents: Extents) -> Result<Self> {
        let (drawn, small) = (extents.drawn, extents.size(Picture::Glow));
        let [picture, glow] = [drawn, small].map(|size| Size::new(stride(size), size.height).area() * 4);
        let memory = heap.allocate(api, [depth_size(extents).area() * 4, picture, glow, glow])?;
        let targets = [
            api.create_render_target(drawn, extents.multisample, 1)?,
            api.create_render_target(small, false, 4)?,
            api.create_render_target(extents.target, false, 1)?,
        ];
        Ok(Self { extents, targets, memory })
    }

    /// The GPU must be idle.
    pub fn destroy(self, api: &mut impl Api, heap: &mut Heap) -> Result<()> {
        heap.free(self.memory);
        self.targets.into_iter().try_for_each(|target| api.destroy_render_target(target))
    }

    /// The scene that covers `picture`. The finished one is on `display`: a buffer's number and address.
    pub fn scene(&self, picture: Picture, (buffer, data): (usize, Address)) -> Scene {
        let size = self.extents.size(picture);
        let (target, data, stride, display) = match picture {
            Picture::Finished => (self.targets[2], data, crate::SCREEN.width, Some(buffer)),
            _ => (self.targets[1], self.memory.parts[picture as usize], stride(size), None),
        };
        Scene { target, color: ColorSurface { data, size, stride, downscale: false }, depth: None, display }
    }

    /// The scene in which the views draw on `picture`.
    pub fn views(&self, picture: Picture, display: (usize, Address)) -> Scene {
        let mut scene = self.scene(picture, display);
        scene.color.downscale = self.extents.multisample;
        let depth = DepthSurface { data: self.memory.parts[0], stride: depth_size(self.extents).width };
        Scene { target: self.targets[0], depth: Some(depth), ..scene }
    }
}
