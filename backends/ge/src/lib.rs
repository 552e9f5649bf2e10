//! Lowers a command list to display lists for the PSP's GE.
//!
//! The same code runs on the console and on a host: all that differs is the [`Machine`] under it.
//!
//! # Choices
//!
//! - Meshes and textures are read where they lie. Paletted textures are copied to video memory while there is
//!   room, since the GE reads a texel for every fragment, hidden or not.
//! - A frame is lowered while the GE draws the one before, so there are two display lists and two frame buffers.
//! - Lists are written through the data cache and then written back, never through the uncached mirror.
//! - Every list sets each register that it relies on, once: system dialogs use the GE too.
//!
//! # Traps
//!
//! - The GE clips only at the near plane, and drops a triangle with a corner beyond 4,096 pixels. The `guard`
//!   module finds the few triangles at risk and cuts them on the CPU.
//! - Its floats keep 16 bits. Positions are made relative to a whole-metre point near the camera, which is exact.
//! - Colour doubling is part of texturing, so an untextured draw binds a white texture.
//! - It samples a pixel at 7/16, not at a half; the screen offset makes up the difference.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod bounds;
mod display_list;
mod guard;
mod lower;
mod machine;
mod resources;
mod rig;
mod state;
pub mod words;

use grapnel_hal::*;

use self::display_list::DisplayList;
use self::lower::Lowering;
pub use self::machine::*;
use self::resources::Resources;

/// The GE backend, over a console or a model of one.
pub struct Ge<M: Machine> {
    machine: M,
    capabilities: Capabilities,
    resources: Resources,
    /// One for each frame buffer.
    lists: [DisplayList; 2],
    /// The frame buffer that was drawn last, or is being drawn.
    front: usize,
    drawing: bool,
    clipping: bool,
}

impl<M: Machine> Ge<M> {
    /// Takes over the GE and all of video memory.
    pub fn new(mut machine: M) -> Result<Self> {
        let capabilities = Capabilities {
            limits: Limits { target: SCREEN, texture_side: 512, ..Limits::MAX },
            precision: Precision {
                color: ColorDepth::DITHERED,
                depth_bits: 16,
                subpixel_bits: 4,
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
        let resources = Resources::new(&mut machine)?;
        Ok(Self {
            machine,
            capabilities,
            resources,
            lists: Default::default(),
            front: 0,
            drawing: false,
            clipping: true,
        })
    }

    /// Leaves clipping to the hardware, to show what goes missing without it.
    pub fn without_clipping(mut self) -> Self {
        self.clipping = false;
        self
    }

    /// The machine under it.
    pub fn machine(&self) -> &M {
        &self.machine
    }

    /// The machine under it, for changing.
    pub fn machine_mut(&mut self) -> &mut M {
        &mut self.machine
    }

    /// The display list of the last frame.
    pub fn words(&self) -> &[u32] {
        self.lists[self.front].words()
    }

    /// Bytes of video memory in use.
    pub fn video_memory_used(&self) -> usize {
        self.resources.video_memory_used()
    }

    /// Frees what was destroyed, once no frame can be reading it.
    fn sweep(&mut self) {
        if !self.drawing {
            self.resources.sweep(&mut self.machine);
        }
    }
}

impl<M: Machine> Backend for Ge<M> {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.resources.create_mesh(&mut self.machine, id, mesh)
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.resources.retire_mesh(id);
        self.sweep();
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.resources.create_texture(&mut self.machine, id, texture)
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.resources.retire_texture(id);
        self.sweep();
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let Some(pass) = list.passes().next() else { return Ok(FrameStats::default()) };
        let back = 1 - self.front;
        let out = &mut self.lists[back];
        loop {
            out.begin(&mut self.machine)?;
            Lowering::new(out, list, &self.resources, self.clipping).pass(pass, frame_buffer(back));
            if out.end()? {
                break;
            }
        }
        let start = out.publish(&mut self.machine)?;
        let stats = out.stats;
        self.finish()?;
        self.machine.run(start);
        (self.front, self.drawing) = (back, true);
        Ok(stats)
    }

    fn finish(&mut self) -> Result<()> {
        if core::mem::take(&mut self.drawing) {
            let drawn = self.machine.wait();
            self.lists[self.front].withdraw(&mut self.machine);
            self.sweep();
            drawn?;
            self.machine.show(frame_buffer(self.front));
        }
        Ok(())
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

impl<M: Machine> Drop for Ge<M> {
    fn drop(&mut self) {
        // The GE must not outlive the memory that it reads; there is nobody left to tell of an error.
        _ = self.finish();
    }
}
