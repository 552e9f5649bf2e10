//! Lowers a command list to the PS Vita's GXM.
//!
//! The same code runs on the console and on a host: all that differs is the [`Api`] under it.
//!
//! # Choices
//!
//! - A pack's vertices and BC1 blocks are copied once to mapped memory and read as they are.
//! - One vertex program serves the world, per-frame geometry and quads; the patcher adapts it to each layout.
//! - Haze and every texture coordinate are computed per vertex, so a fragment is one fetch and two multiplies.
//! - Two frames are in flight. What is destroyed is freed when the last frame that could use it is done.
//!
//! # Traps
//!
//! - Region clip rounds to 32-pixel tiles, and depth is clipped only after the viewport. Clip planes from the
//!   vertex program do both jobs exactly.
//! - Blending and multisampling are baked into the patched fragment program.
//! - There is no alpha test and no colour clear: one program discards, and a triangle clears.
//! - A reserved uniform buffer holds rubbish, and belongs to the program that was set when it was reserved.

#![no_std]

extern crate alloc;

pub mod api;
#[cfg(target_os = "vita")]
pub mod console;
mod draw;
mod heap;
mod post;
pub mod programs;
mod resources;
mod surfaces;

use grapnel_hal::*;

use self::api::{Api, ContextMemory, Mapping, Pool};
use self::draw::Frame;
use self::heap::Heap;
use self::programs::Programs;
use self::resources::Resources;
use self::surfaces::Surfaces;

/// The screen.
pub const SCREEN: Size = Size::new(960, 544);

/// The GXM backend, over a console or a model of one.
pub struct Gxm<A: Api> {
    api: A,
    capabilities: Capabilities,
    heap: Heap,
    programs: Programs,
    resources: Resources,
    surfaces: Surfaces,
}

impl<A: Api> Gxm<A> {
    /// Creates a context and a shader patcher, and registers every program.
    pub fn new(mut api: A) -> Result<Self> {
        let capabilities = Capabilities {
            modelled: A::MODELLED,
            features: Features::MULTISAMPLE | Features::SQUARED_HAZE | Features::POST,
            limits: Limits {
                target: SCREEN,
                texture_side: 4096,
                vertices: api::INDEX_LIMIT,
                bones: programs::BONES as u32,
            },
            precision: Precision { haze: HazeSampling::PerVertex, ..Precision::FULL },
            formats: &[TextureFormat::Rgba8, TextureFormat::Indexed8, TextureFormat::Bc1Morton],
            ..Capabilities::core(if A::MODELLED { "model of the Vita's GXM" } else { "PS Vita" })
        };
        // The rings have the sizes that `gxm.h` gives as defaults.
        let mut block =
            |kibibytes: u32, mapping| heap::mapped(&mut api, Pool::Main, kibibytes << 10, mapping);
        let memory = ContextMemory {
            command_ring: block(128, Mapping::Data)?,
            vertex_ring: block(2048, Mapping::Data)?,
            fragment_ring: block(512, Mapping::Data)?,
            fragment_code_ring: block(16, Mapping::FragmentCode)?,
            patcher_data: block(128, Mapping::Data)?,
            patcher_vertex_code: block(128, Mapping::VertexCode)?,
            patcher_fragment_code: block(128, Mapping::FragmentCode)?,
        };
        api.create_context(&memory)?;
        let mut heap = Heap::default();
        let programs = Programs::new(&mut api)?;
        let resources = Resources::new(&mut api, &mut heap)?;
        let surfaces = Surfaces::new(&mut api)?;
        Ok(Self { api, capabilities, heap, programs, resources, surfaces })
    }

    /// The library under it.
    pub fn api(&self) -> &A {
        &self.api
    }

    /// Bytes of mapped memory taken for meshes, textures, per-frame geometry and off-screen surfaces.
    pub fn heap_len(&self) -> usize {
        self.heap.len()
    }
}

impl<A: Api> Backend for Gxm<A> {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.resources.create_mesh(&mut self.api, &mut self.heap, id, mesh)
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.resources.destroy_mesh(&mut self.heap, id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.resources.create_texture(&mut self.api, &mut self.heap, id, texture)
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.resources.destroy_texture(&mut self.heap, id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let Some(pass) = list.passes().next() else { return Ok(FrameStats::default()) };
        let Self { api, heap, programs, resources, surfaces, .. } = self;
        heap.wait(api, 1)?;
        let plan = surfaces.plan(api, heap, pass)?;
        let geometry =
            heap.store(api, [bytemuck::cast_slice(&list.vertices), bytemuck::cast_slice(&list.indices)])?;
        let drawn =
            Frame::new(api, programs, resources, list, geometry.parts).draw(pass, &plan, heap.next_frame());
        if drawn.is_ok() {
            heap.frame_submitted();
        }
        heap.retire(geometry);
        let stats = drawn?;
        surfaces.present(api)?;
        Ok(stats)
    }

    fn finish(&mut self) -> Result<()> {
        self.heap.wait(&mut self.api, 0)
    }

    fn read_back(&mut self, _: Screen, image: &mut Image) -> Result<()> {
        let stride = SCREEN.width as usize * 4;
        let bytes = self.api.memory(self.surfaces.last_drawn(), stride * image.size().height as usize);
        for (row, bytes) in image.rows_mut().zip(bytes.chunks(stride)) {
            row.iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(pixel, &rgba)| *pixel = Color::from(rgba).with_alpha(255));
        }
        Ok(())
    }
}
