//! The software reference: the picture that every other backend is held to, drawn fast enough to play on.
//!
//! ```
//! use grapnel_hal::*;
//! use grapnel_soft::Soft;
//!
//! let mut device = Device::new(Soft::new());
//! let mut list = CommandList::default();
//! list.target(Target::new(Size::new(64, 48), Color::WHITE));
//! device.submit(&list)?;
//! assert_eq!(device.backend().picture(Screen::Main)[(0, 0)], Color::WHITE);
//! # Ok::<(), Error>(())
//! ```
//!
//! # Design
//!
//! - Every stage is written once for 16 lanes, and compiled for each [`InstructionSet`]. It uses only
//!   operations that round alike on all of them, and no lane's result depends on its neighbours. So the
//!   bits depend on neither the instruction set nor the number of threads.
//! - `geometry` transforms, culls and sets up 16 triangles at a time, and lists them by bands of rows.
//! - `tile` draws 32 × 32 pixels in the cache. It settles depth first, then packs the fragments that are
//!   still visible into full vectors, whichever triangles they belong to, and shades those.
//! - `post` runs the HAL's lists of taps a row at a time, and `canvas` enlarges a small picture.
//!
//! [`triangle`] is a separate, scalar rasteriser with the same rules, for models of other GPUs.

mod canvas;
mod frame;
mod geometry;
mod lanes;
mod memory;
mod mesh;
mod post;
mod texture;
mod thread_pool;
mod tile;
mod trace;
pub mod triangle;

use std::num::NonZeroUsize;

use grapnel_hal::{
    Backend, Capabilities, CommandList, Driver, FrameStats, Image, Mesh, MeshId, Pass, Result, Screen, Size,
    Texture, TextureId, Validated,
};

use self::frame::{Frame, Plan, Resources};
use self::geometry::Bins;
pub use self::lanes::InstructionSet;
use self::mesh::PackedMesh;
use self::post::{Filters, Picture};
use self::texture::PackedTexture;
use self::thread_pool::ThreadPool;
use self::tile::{Surface, Tiles};
pub use self::trace::{DrawTrace, Touch};

/// The reference, by name.
pub const DRIVER: Driver = Driver { name: "soft", open: || Ok(Box::new(Validated::new(Soft::new()))) };

/// More threads than this find too little to do in one frame.
const MOST_THREADS_BY_DEFAULT: usize = 16;

/// Draws command lists on the CPU. A frame is finished when `submit` returns.
pub struct Soft {
    capabilities: Capabilities,
    instructions: InstructionSet,
    pool: ThreadPool,
    resources: Resources,
    plan: Plan,
    bins: Bins,
    tiles: Tiles,
    filters: Filters,
    canvas: Image,
    view_scale: f32,
    /// What the views are drawn on when `view_scale` is below 1.
    reduced: Picture,
    screens: [Image; Screen::ALL.len()],
}

impl Soft {
    /// The reference with every feature, at full precision, on all cores and the best instruction set.
    pub fn new() -> Self {
        Self::like(&Capabilities::full(""))
    }

    /// The reference with another backend's features, limits and precision.
    pub fn like(other: &Capabilities) -> Self {
        let Capabilities { features, limits, precision, .. } = *other;
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let instructions = InstructionSet::best();
        Self {
            capabilities: Capabilities {
                features,
                limits,
                precision,
                ..Capabilities::core(adapter(instructions))
            },
            instructions,
            pool: ThreadPool::new(cores.min(MOST_THREADS_BY_DEFAULT)),
            resources: Resources::default(),
            plan: Plan::default(),
            bins: Bins::default(),
            tiles: Tiles::default(),
            filters: Filters::default(),
            canvas: Image::default(),
            view_scale: 1.0,
            reduced: Picture::default(),
            screens: Default::default(),
        }
    }

    /// Draws on this many threads, the caller's among them.
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { pool: ThreadPool::new(threads.get()), ..self }
    }

    /// Draws with one of [`InstructionSet::available`].
    pub fn with_instruction_set(mut self, instructions: InstructionSet) -> Self {
        self.capabilities.adapter = adapter(instructions);
        Self { instructions, ..self }
    }

    /// Draws the views and post passes of later frames at this share of each target's width and height, and
    /// stretches them over it. Quads, and so text, keep every pixel, and a canvas keeps its size.
    ///
    /// This is for dynamic resolution. Only at 1, which is the default and the most, is the picture the reference.
    pub fn set_view_scale(&mut self, scale: f32) {
        self.view_scale = scale.min(1.0);
    }

    /// A screen's finished picture, without a copy. It is empty until the screen is drawn.
    pub fn picture(&self, screen: Screen) -> &Image {
        &self.screens[screen as usize]
    }

    /// Draws one screen, and returns how many fragments that took.
    fn draw(&mut self, list: &CommandList, pass: Pass, stats: &mut FrameStats) -> Result<u64> {
        let Self { pool, resources, plan, bins, tiles, filters, reduced, .. } = self;
        let (level, precision) = (self.instructions.0, &self.capabilities.precision);
        let size = pass.target.size;
        let scaled = |side: u32| ((side as f32 * self.view_scale).round() as u32).max(1);
        let view_size =
            if pass.canvas.is_some() { size } else { Size::new(scaled(size.width), scaled(size.height)) };
        plan.make(list, pass, view_size, resources, precision, stats)?;
        plan.pose(list, resources, level, pool);
        let frame = Frame { list, resources, plan, precision, target: pass.target, level };
        let (world, overlay) = bins.fill(&frame, pool);

        let screen = &mut self.screens[pass.target.screen as usize];
        screen.reshape(size);
        let is_reduced = view_size != size;
        let surface = if is_reduced { reduced.reshape(view_size) } else { Surface::of(screen) };
        let fragments;
        if let Some(post) = pass.post {
            fragments = tiles.draw(&frame, Some(world), &[], filters.input.reshape(view_size), pool);
            filters.apply(post, precision.color, surface, level, pool);
        } else if let Some(canvas) = pass.canvas {
            self.canvas.reshape(canvas.size);
            fragments = tiles.draw(&frame, Some(world), &[], Surface::of(&mut self.canvas), pool);
            canvas::enlarge(canvas, &self.canvas, precision.color, screen, pool);
        } else if is_reduced {
            fragments = tiles.draw(&frame, Some(world), &[], surface, pool);
        } else {
            return Ok(tiles.draw(&frame, Some(world), overlay, surface, pool));
        }
        if is_reduced {
            filters.stretch(reduced, Surface::of(screen), level, pool);
        }
        Ok(fragments + tiles.draw(&frame, None, overlay, Surface::of(screen), pool))
    }
}

fn adapter(instructions: InstructionSet) -> String {
    format!("CPU ({})", instructions.name())
}

impl Default for Soft {
    fn default() -> Self {
        Self::new()
    }
}

impl Backend for Soft {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.resources.meshes.insert(id, PackedMesh::new(mesh));
        Ok(())
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.resources.meshes.remove(id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        let packed = PackedTexture::new(texture, self.capabilities.precision.completes_mips);
        self.resources.textures.insert(id, packed);
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.resources.textures.remove(id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let (mut stats, mut fragments) = (FrameStats::default(), 0);
        for pass in list.passes() {
            fragments += self.draw(list, pass, &mut stats)?;
        }
        Ok(FrameStats { fragments: Some(fragments), ..stats })
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        image.pixels_mut().copy_from_slice(self.picture(screen).pixels());
        Ok(())
    }
}
