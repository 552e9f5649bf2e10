//! Lowers a command list to the PS Vita's GXM.
//!
//! The same code runs on the console and on a host: all that differs is the [`Api`] under it.
//!
//! # Choices
//!
//! - A pack's vertices and BC1 blocks are copied once to mapped memory and read as they are.
//! - [`grapnel_hal::lower`] reduces a list to calls and covers, and [`Pipelined`] keeps what is destroyed until
//!   the GPU is done with it. A frame's scenes are queued while the frame before is still being drawn.
//! - One vertex program serves the world, per-frame geometry and quads; the patcher adapts it to each layout.
//!   Programs compile only on a console, and slowly, so they have few variants: one *general* form has every
//!   style and the scissor, and the plain form pays for neither.
//! - Haze and every texture coordinate are computed per vertex, so a fragment is one fetch and two multiplies.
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
pub mod programs;
mod surfaces;

use alloc::{borrow::Cow, collections::VecDeque, vec::Vec};

use bytemuck::cast_slice;
use glam::Mat4;
use grapnel_hal::lower::{Calls, Uploaded};
use grapnel_hal::*;

use self::api::*;
use self::draw::{Fixtures, Frame};
use self::heap::{Allocation, Heap};
use self::programs::Programs;
use self::surfaces::Surfaces;

/// The screen.
pub const SCREEN: Size = Size::new(960, 544);

/// The part of a display buffer that fills the screen when a target of this size is drawn in its top left corner.
pub fn display_size(target: Size) -> Size {
    DISPLAY_SIZES.into_iter().find(|&size| target.fits(size)).unwrap_or(SCREEN)
}

/// The GXM backend, over a console or a model of one.
pub struct Gxm<A: Api> {
    api: A,
    capabilities: Capabilities,
    heap: Heap,
    programs: Programs,
    pages: Pages<Allocation<1>>,
    fixtures: Fixtures,
    surfaces: Option<Surfaces>,
    /// The number and address of each display buffer, from the one on show to the last to be drawn on.
    display: [(usize, Address); DISPLAY_BUFFERS],
    /// Where picked triangles are gathered.
    indices: Vec<u16>,
    /// Per-frame vertices and indices, each with the number of the frame that reads them.
    in_flight: VecDeque<(u32, Allocation<2>)>,
    /// The numbers of the last frames to be lowered and started. Each frame notifies its own, from one.
    lowered: u32,
    started: u32,
}

/// A texture in mapped memory.
pub struct PlacedTexture {
    texels: Allocation<1>,
    palette: Allocation<1>,
    state: TextureState,
}

impl<A: Api> Gxm<A> {
    /// Creates a context and a shader patcher, and registers every program.
    pub fn new(mut api: A) -> Result<Pipelined<Self>> {
        let capabilities = Capabilities {
            modelled: A::MODELLED,
            features: Features::all() - Features::SECOND_SCREEN - Features::STEREO,
            limits: Limits {
                target: SCREEN,
                texture_side: 4096,
                vertices: INDEX_LIMIT,
                bones: programs::BONES as u32,
            },
            precision: Precision { haze: HazeSampling::PerVertex, ..Precision::FULL },
            formats: &[
                TextureFormat::Rgba8,
                TextureFormat::Indexed8,
                TextureFormat::Indexed8Swizzled,
                TextureFormat::Bc1Morton,
            ],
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
        let (mut display, len) = ([(0, 0); DISPLAY_BUFFERS], SCREEN.area() * 4);
        for (number, buffer) in display.iter_mut().enumerate() {
            *buffer = (number, heap::mapped(&mut api, Pool::Video, len as u32, Mapping::Data)?.address);
            // A target smaller than the screen leaves the rest as it is.
            api.memory(buffer.1, len).fill(0);
        }
        // The console starts with the last on show.
        display.rotate_right(1);
        let mut heap = Heap::default();
        Pipelined::new(Self {
            programs: Programs::new(&mut api)?,
            fixtures: Fixtures::new(&mut api, &mut heap)?,
            api,
            capabilities,
            heap,
            pages: Pages::default(),
            surfaces: None,
            display,
            indices: Vec::new(),
            in_flight: VecDeque::new(),
            lowered: 0,
            started: 0,
        })
    }

    /// The library under it.
    pub fn api(&self) -> &A {
        &self.api
    }

    /// Bytes of mapped memory in use for meshes, textures, per-frame geometry and off-screen surfaces.
    pub fn heap_len(&self) -> usize {
        self.heap.len()
    }

    fn wait_for(&mut self, frame: u32) -> Result<()> {
        let waited = if frame > 0 { self.api.wait(frame) } else { Ok(()) };
        while let Some((_, geometry)) = self.in_flight.pop_front_if(|(reader, _)| *reader <= frame) {
            self.heap.free(geometry);
        }
        waited
    }
}

/// A texture's texels in an order that the GPU reads. Glyph pages come in the PSP's blocks, and are put in rows here
/// because the device would otherwise expand them to four times the size.
fn readable_texels(texture: &Texture) -> Cow<'_, [u8]> {
    /// Every row is made of runs of this many texels that lie together.
    const RUN: usize = Texture::MIN_SIDE as usize;

    if texture.format != TextureFormat::Indexed8Swizzled {
        return Cow::Borrowed(&texture.texels);
    }
    let mut rows = Vec::with_capacity(texture.texels.len());
    for level in 0..texture.levels {
        let (size, texels) = (texture.size.mip(level), texture.level(level));
        for y in 0..size.height {
            for x in (0..size.width).step_by(RUN) {
                rows.extend_from_slice(&texels[texture.format.element(size, x, y)..][..RUN]);
            }
        }
    }
    Cow::Owned(rows)
}

impl<A: Api> Gpu for Gxm<A> {
    type Mesh = Uploaded<Allocation<2>>;
    type Texture = PlacedTexture;

    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn place_mesh(&mut self, mesh: &Mesh) -> Result<Self::Mesh> {
        Ok(Uploaded::new(mesh, self.heap.store(&mut self.api, [&mesh.vertices, &mesh.indices])?))
    }

    fn free_mesh(&mut self, mesh: Self::Mesh) {
        self.heap.free(mesh.data);
    }

    fn place_texture(&mut self, texture: &Texture) -> Result<PlacedTexture> {
        let Self { api, heap, pages, .. } = self;
        let palette = heap.store(api, [&texture.palette])?;
        let texels = pages.share(texture, || heap.store(api, [&readable_texels(texture)]));
        let texels = texels.inspect_err(|_| heap.free(palette.clone()))?;
        let mut state =
            TextureState { levels: texture.levels, ..TextureState::plain(texels.parts[0], texture.size) };
        state.texels = match texture.format {
            TextureFormat::Bc1Morton => Texels::SwizzledBc1,
            TextureFormat::Indexed8 | TextureFormat::Indexed8Swizzled => Texels::LinearP8(palette.parts[0]),
            _ => Texels::LinearRgba8,
        };
        Ok(PlacedTexture { texels, palette, state })
    }

    fn free_texture(&mut self, PlacedTexture { texels, palette, .. }: PlacedTexture) {
        self.heap.free(palette);
        if self.pages.release(&texels) {
            self.heap.free(texels);
        }
    }

    fn lower(&mut self, list: &CommandList, residents: &Residents<Self>) -> Result<FrameStats> {
        let pass = list.passes().next().expect("a target");
        if let Some(old) = self.surfaces.take_if(|surfaces| surfaces.extents != pass.extents()) {
            let idle = self.wait_for(self.lowered);
            idle.and(old.destroy(&mut self.api, &mut self.heap))?;
        }
        let (number, display) = (self.lowered + 1, self.display[1]);
        let Self { api, heap, programs, fixtures, .. } = self;
        let surfaces = match &mut self.surfaces {
            Some(surfaces) => surfaces,
            none => none.insert(Surfaces::new(api, heap, pass.extents())?),
        };
        let calls = Calls::new(list, &residents.meshes, Mat4::IDENTITY);
        let parts = [cast_slice(&list.vertices), cast_slice(calls.indices(&mut self.indices)?)];
        let stats =
            FrameStats { command_bytes: (parts[0].len() + parts[1].len()) as u32, ..Default::default() };
        let stored = heap.store(api, parts)?;
        let (geometry, held) = (stored.parts, Default::default());
        self.in_flight.push_back((number, stored));
        let frame = Frame { api, programs, fixtures, surfaces, residents, display, geometry, held, stats };
        frame.draw(pass, &calls, number).inspect(|_| self.lowered = number)
    }

    fn start(&mut self) -> Result<()> {
        self.started = self.lowered;
        self.display.rotate_left(1);
        let (number, data) = self.display[0];
        let target = self.surfaces.as_ref().map_or(SCREEN, |surfaces| surfaces.extents.target);
        self.api.present(number, data, display_size(target))
    }

    fn wait(&mut self) -> Result<()> {
        self.wait_for(self.started)
    }

    fn read_back(&mut self, _: Screen, image: &mut Image) -> Result<()> {
        let (stride, (_, data)) = (SCREEN.width as usize * 4, self.display[0]);
        let bytes = self.api.memory(data, stride * image.size().height as usize);
        for (row, bytes) in image.rows_mut().zip(bytes.chunks(stride)) {
            row.iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(pixel, &rgba)| *pixel = Color::from(rgba).with_alpha(255));
        }
        Ok(())
    }
}
