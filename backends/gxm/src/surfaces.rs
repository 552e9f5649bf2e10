//! The display's buffers, and the render targets and off-screen surfaces for the current size.

use grapnel_hal::{Pass, Post, Result, Size};

use crate::SCREEN;
use crate::api::*;
use crate::heap::{self, Allocation, Heap};

pub(crate) struct Surfaces {
    display: [Address; DISPLAY_BUFFERS],
    /// The display buffer that the next frame goes to.
    back: usize,
    sized: Option<Sized>,
}

/// What depends on a target's size and sample count.
struct Sized {
    size: Size,
    multisample: bool,
    /// For the views, for the small images, and for the display when the views are drawn off it.
    targets: [RenderTarget; 3],
    /// Depth, picture, glow and rays.
    memory: Allocation<4>,
}

/// The scenes of one frame.
pub(crate) struct Plan {
    pub views: Scene,
    /// Glow, rays and the display, unless the views go straight to the display.
    pub post: Option<[Scene; 3]>,
}

/// Linear textures have rows of whole 8-texel runs.
fn offscreen(data: Address, size: Size) -> ColorSurface {
    ColorSurface { data, size, stride: size.width.next_multiple_of(8), downscale: false }
}

/// Samples across and down, in whole tiles.
fn depth_size(size: Size, multisample: bool) -> Size {
    let side = |pixels: u32| pixels.next_multiple_of(TILE) << u32::from(multisample);
    Size::new(side(size.width), side(size.height))
}

impl Surfaces {
    pub fn new(api: &mut impl Api) -> Result<Self> {
        let len = SCREEN.area() * 4;
        let mut display = [0; DISPLAY_BUFFERS];
        for buffer in &mut display {
            *buffer = heap::mapped(api, Pool::Video, len as u32, Mapping::Data)?.address;
            // A target smaller than the screen leaves the rest as it is.
            api.memory(*buffer, len).fill(0);
        }
        Ok(Self { display, back: 0, sized: None })
    }

    pub fn plan(&mut self, api: &mut impl Api, heap: &mut Heap, pass: Pass) -> Result<Plan> {
        let (size, multisample) = (pass.target.size, pass.target.multisample);
        if let Some(old) = self.sized.take_if(|sized| (sized.size, sized.multisample) != (size, multisample))
        {
            heap.retire(old.memory);
            heap.wait(api, 0)?;
            old.targets.into_iter().try_for_each(|target| api.destroy_render_target(target))?;
        }
        let Sized { targets: [full, small, last], memory, .. } = match &mut self.sized {
            Some(sized) => &*sized,
            none => none.insert(Sized::new(api, heap, size, multisample)?),
        };
        let [depth, picture, glow, rays] = memory.parts;
        let depth = Some(DepthSurface { data: depth, stride: depth_size(size, multisample).width });
        let color =
            ColorSurface { data: self.display[self.back], size, stride: SCREEN.width, downscale: false };
        let display = Scene { target: *last, color, depth: None, display: Some(self.back) };
        if !multisample && pass.post.is_none() {
            return Ok(Plan { views: Scene { target: *full, depth, ..display }, post: None });
        }
        let small = |data| Scene {
            target: *small,
            color: offscreen(data, Post::small_size(size)),
            depth: None,
            display: None,
        };
        let color = ColorSurface { downscale: multisample, ..offscreen(picture, size) };
        Ok(Plan {
            views: Scene { target: *full, color, depth, display: None },
            post: Some([small(glow), small(rays), display]),
        })
    }

    pub fn present(&mut self, api: &mut impl Api) -> Result<()> {
        let drawn = self.back;
        self.back = (drawn + 1) % DISPLAY_BUFFERS;
        api.present(drawn, self.display[drawn])
    }

    pub fn last_drawn(&self) -> Address {
        self.display[(self.back + DISPLAY_BUFFERS - 1) % DISPLAY_BUFFERS]
    }
}

impl Sized {
    fn new(api: &mut impl Api, heap: &mut Heap, size: Size, multisample: bool) -> Result<Self> {
        let small = Post::small_size(size);
        let len = |size: Size| Size::new(offscreen(0, size).stride, size.height).area() * 4;
        let memory = heap
            .allocate(api, [depth_size(size, multisample).area() * 4, len(size), len(small), len(small)])?;
        let targets = [
            api.create_render_target(size, multisample, 1)?,
            api.create_render_target(small, false, 4)?,
            api.create_render_target(size, false, 1)?,
        ];
        Ok(Self { size, multisample, targets, memory })
    }
}
