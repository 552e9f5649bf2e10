//! Lowers a command list to display lists for the PSP's GE.
//!
//! The same code runs on the console and on a host: all that differs is the [`Machine`] under it.
//!
//! # Choices
//!
//! - Meshes and textures are read where they lie. Paletted textures are copied to video memory while there is
//!   room, since the GE reads a texel for every fragment, hidden or not. Pages of glyphs are not.
//! - A frame is lowered while the GE draws the one before, so there are two display lists and two frame buffers.
//! - Lists are written through the data cache and then written back, never through the uncached mirror.
//! - A mesh that arrives while a frame is being drawn is measured piece by piece as it is first seen, so streaming
//!   costs no frame much.
//! - A swell is a morph, a ramp is the GE's shade mapping, and a canvas lies in the idle half of the depth buffer.
//! - Every list sets each register that it relies on, once: system dialogs use the GE too.
//!
//! # Traps
//!
//! - The GE clips only at the near plane, and drops a triangle with a corner beyond 4,096 pixels. The `guard`
//!   module finds the few triangles at risk and cuts them on the CPU.
//! - Its floats keep 16 bits. Positions are made relative to a whole-metre point near the camera, which is exact,
//!   and the `projection` module makes up for what the camera loses.
//! - Colour doubling is part of texturing, so an untextured draw binds a white texture.
//! - It samples a pixel at 7/16, not at a half; the screen offset makes up the difference.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod batch_bounds;
mod bounds;
mod display_list;
mod guard;
mod lower;
mod machine;
mod projection;
mod resources;
mod rig;
mod run;
mod state;
pub mod words;

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::Range;

use grapnel_hal::*;

use self::bounds::MeshBounds;
use self::display_list::DisplayList;
use self::lower::{Lowering, swelling_len};
pub use self::machine::*;
use self::resources::{PlacedMesh, PlacedTexture, share};

/// The GE backend, over a console or a model of one.
pub struct Ge<M: Machine> {
    machine: M,
    capabilities: Capabilities,
    /// Video memory beyond the frame and depth buffers, and the indexed pages that lie there.
    video: Space,
    pages: Pages<Range<Address>>,
    /// Reused, so that streaming a cell in does not allocate.
    spare_bounds: Vec<MeshBounds>,
    /// One for each frame buffer.
    lists: [DisplayList; 2],
    /// The frame buffer that was drawn last, or is being drawn.
    front: usize,
    clipping: Cell<bool>,
}

impl<M: Machine> Ge<M> {
    /// Takes over the GE and all of video memory.
    pub fn new(machine: M) -> Result<Pipelined<Self>> {
        let capabilities = Capabilities {
            features: Features::PICKS | Features::SWELL | Features::RAMP | Features::CANVAS,
            limits: Limits { target: SCREEN, texture_side: 512, ..Limits::MAX },
            precision: Precision {
                color: ColorDepth::DITHERED,
                depth_bits: 16,
                subpixel_bits: 4,
                fill_rule: FillRule::TopLeft,
                perspective_color: false,
                guard_band: Some(guard::BAND),
                haze: HazeSampling::ScreenLinear,
                footprint: Footprint::AlongAxes,
                completes_mips: false,
            },
            layouts: &[
                VertexLayout::Static12,
                VertexLayout::Static16,
                VertexLayout::Batched24,
                VertexLayout::Batched28,
            ],
            formats: &[TextureFormat::Rgba8, TextureFormat::Indexed8Swizzled],
            modelled: M::MODELLED,
            ..Capabilities::core(if M::MODELLED { "model of the PSP's GE" } else { "PSP" })
        };
        Pipelined::new(Self {
            machine,
            capabilities,
            video: Space::new(TEXTURE_SPACE),
            pages: Pages::default(),
            spare_bounds: Vec::new(),
            lists: Default::default(),
            front: 0,
            clipping: Cell::new(true),
        })
    }

    /// Leaves clipping to the hardware, to show what goes missing without it.
    pub fn stop_clipping(&self) {
        self.clipping.set(false);
    }

    /// The machine under it.
    pub fn machine(&self) -> &M {
        &self.machine
    }

    /// The display list of the last frame.
    pub fn words(&self) -> &[u32] {
        self.lists[self.front].words()
    }

    /// Bytes of video memory in use.
    pub fn video_memory_used(&self) -> usize {
        VIDEO_LEN as usize - self.video.free_len()
    }
}

/// Whether a texture should take video memory. A large page that is white throughout its palette holds glyphs, and a
/// frame reads few of its texels.
fn is_worth_copying(texture: &Texture) -> bool {
    let is_white = texture.colors().iter().all(|color| color.with_alpha(255) == Color::WHITE);
    texture.format.is_indexed() && !(is_white && texture.size.area() > 128 * 128)
}

impl<M: Machine> Gpu for Ge<M> {
    type Mesh = PlacedMesh;
    type Texture = PlacedTexture;

    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn place_mesh(&mut self, mesh: &Mesh) -> Result<PlacedMesh> {
        let addresses = share(&mut self.machine, [&mesh.vertices, &mesh.indices])?;
        let mut bounds = self.spare_bounds.pop().unwrap_or_default();
        bounds.measure(mesh, !self.lists[self.front].is_published());
        Ok(PlacedMesh { mesh: mesh.clone(), addresses, bounds })
    }

    fn free_mesh(&mut self, mesh: PlacedMesh) {
        mesh.addresses.into_iter().for_each(|address| self.machine.unmap(address));
        self.spare_bounds.push(mesh.bounds);
    }

    fn place_texture(&mut self, texture: &Texture) -> Result<PlacedTexture> {
        let addresses = share(&mut self.machine, [&texture.texels, &texture.palette])?;
        let copy = || {
            let (needed, available) = (texture.texels.len(), self.video.free_len());
            let room = self
                .video
                .take(needed as u32)
                .inspect(|room| self.machine.write_video(room.start, &texture.texels));
            room.ok_or(Error::Exhausted { what: "video memory", needed, available })
        };
        let copy = if is_worth_copying(texture) { self.pages.share(texture, copy).ok() } else { None };
        Ok(PlacedTexture { texture: texture.clone(), addresses, copy })
    }

    fn free_texture(&mut self, texture: PlacedTexture) {
        texture.addresses.into_iter().for_each(|address| self.machine.unmap(address));
        if let Some(copy) = texture.copy.filter(|copy| self.pages.release(copy)) {
            self.video.give(copy);
        }
    }

    fn lower(&mut self, list: &CommandList, residents: &Residents<Self>) -> Result<FrameStats> {
        let (pass, back) = (list.passes().next().expect("a target"), 1 - self.front);
        let out = &mut self.lists[back];
        // One model that comes into view with an ink line or fur can double what a frame needs.
        if let swelling @ 1.. = swelling_len(list, residents) {
            let picked = list.picks.len() * size_of::<[[u16; 3]; 16]>();
            out.data
                .expect(swelling + picked + size_of_val(&list.vertices[..]) + size_of_val(&list.indices[..]));
        }
        loop {
            out.begin(&mut self.machine)?;
            Lowering::new(out, list, self.clipping.get()).pass(pass, frame_buffer(back), residents);
            if let Some(stats) = out.end()? {
                return Ok(stats);
            }
        }
    }

    fn start(&mut self) -> Result<()> {
        let words = self.lists[1 - self.front].publish(&mut self.machine)?;
        self.machine.run(words);
        self.front = 1 - self.front;
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let drawn = self.machine.wait();
        self.lists[self.front].withdraw(&mut self.machine);
        drawn.map(|()| self.machine.show(frame_buffer(self.front)))
    }

    fn read_back(&mut self, _: Screen, image: &mut Image) -> Result<()> {
        let mut texels = [0u16; STRIDE as usize];
        for (y, row) in (0..).zip(image.rows_mut()) {
            self.machine
                .read_video(frame_buffer(self.front) + y * STRIDE * 2, bytemuck::cast_slice_mut(&mut texels));
            for (pixel, &texel) in row.iter_mut().zip(&texels) {
                *pixel = Color::from_rgb565(texel).swapped();
            }
        }
        Ok(())
    }
}
