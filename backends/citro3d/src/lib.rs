//! Lowers a command list to PICA200 command words for a citro3d frame.
//!
//! The same code runs on the console and on a host: all that differs is the [`Machine`] under it.
//!
//! # Choices
//!
//! - citro3d clears the targets, queues the words and shows the result. It holds no state for a draw: every list
//!   loads the programs and sets each register that it relies on, so the HOME Menu may use the GPU in between.
//! - Meshes in linear memory are read where they lie. Textures move to video memory while there is room.
//! - A frame is lowered while the GPU draws the one before, so per-frame vertices have two buffers.
//! - Depth is linear in metres wherever that is safe, which lets the fog table follow haze. The `depth` module
//!   says when it is not, and what happens then.
//!
//! # Traps
//!
//! - Floats keep 16 bits, a centimetre at a kilometre. Positions are made relative to the camera first.
//! - The screens are mounted sideways. The projection turns the picture, and that turns the fill rule too.
//! - The GPU hangs on an empty draw, on a stride that its attributes do not fill, and on several mistakes in a
//!   program. The model refuses all of them.
//! - `GPUCMD_AddRawCommands` checks no bounds, so a frame that does not fit never reaches it.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod assembler;
mod commands;
mod depth;
mod lower;
mod machine;
mod programs;
mod resources;
mod state;
pub mod words;

use grapnel_hal::*;

use self::commands::Commands;
use self::lower::{FrameMemory, Lowering};
pub use self::machine::*;
use self::programs::Programs;
use self::resources::Resources;

/// The citro3d backend, over a console or a model of one.
pub struct Citro3d<M: Machine> {
    capabilities: Capabilities,
    programs: Programs,
    commands: Commands,
    resources: Resources,
    /// The GPU may be reading the first.
    frames: [FrameMemory; 2],
    drawing: bool,
    machine: M,
}

impl<M: Machine> Citro3d<M> {
    /// Takes over the GPU.
    pub fn new(mut machine: M) -> Result<Self> {
        let capabilities = Capabilities {
            features: Features::SQUARED_HAZE | Features::SECOND_SCREEN | Features::STEREO,
            limits: Limits { target: SCREEN, texture_side: 1024, bones: programs::MAX_BONES, ..Limits::MAX },
            precision: Precision {
                subpixel_bits: 4,
                footprint: Footprint::LargestComponent,
                ..Precision::FULL
            },
            formats: &[TextureFormat::Rgba8, TextureFormat::Rgb565Tiled, TextureFormat::Rgba5551Tiled],
            modelled: M::MODELLED,
            ..Capabilities::core(if M::MODELLED { "model of the 3DS's PICA200" } else { "Nintendo 3DS" })
        };
        Ok(Self {
            capabilities,
            programs: Programs::assemble(),
            commands: Commands::default(),
            resources: Resources::new(&mut machine)?,
            frames: Default::default(),
            drawing: false,
            machine,
        })
    }

    /// The machine under it.
    pub fn machine(&self) -> &M {
        &self.machine
    }

    /// The words of the last frame.
    pub fn words(&self) -> &[u32] {
        self.commands.words()
    }

    /// Frees what was destroyed, once no frame can be reading it.
    fn sweep(&mut self) {
        if !self.drawing {
            self.resources.sweep(&mut self.machine);
        }
    }
}

impl<M: Machine> Backend for Citro3d<M> {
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
        if list.commands.is_empty() {
            return Ok(FrameStats::default());
        }
        let mut clears = [None; Screen::ALL.len()];
        let data = self.frames[1].begin(&mut self.machine, list)?;
        let mut lowering = Lowering::new(&mut self.commands, data, list, &self.resources, &self.programs);
        for pass in list.passes() {
            let Target { screen, clear, .. } = *pass.target;
            clears[screen as usize] = Some(u32::from_be_bytes(clear.with_alpha(255).to_array()));
            lowering.pass(pass, self.machine.buffers(screen));
        }
        let mut stats = self.commands.end()?;
        stats.command_bytes += self.frames[1].publish(&mut self.machine);

        self.finish()?;
        self.machine.run(clears, self.commands.words());
        self.frames.swap(0, 1);
        self.drawing = true;
        Ok(stats)
    }

    fn finish(&mut self) -> Result<()> {
        let drawn = if core::mem::take(&mut self.drawing) { self.machine.wait() } else { Ok(()) };
        self.sweep();
        drawn
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        let mut copy = resources::allocate(&mut self.machine, BUFFER_LEN)?;
        self.machine.read_colors(screen, copy.get_mut().expect("new memory"));
        for (y, row) in (0..).zip(image.rows_mut()) {
            for (x, pixel) in (0..).zip(row) {
                let turned = turned(Rect::new(x, y, 1, 1));
                let [_, b, g, r] = copy.as_chunks().0[tiled(BUFFER, turned.x, turned.y)];
                *pixel = Color::rgb(r, g, b);
            }
        }
        Ok(())
    }
}

impl<M: Machine> Drop for Citro3d<M> {
    fn drop(&mut self) {
        // The GPU must not outlive the memory that it reads; there is nobody left to tell of an error.
        self.resources.retire_all();
        _ = self.finish();
    }
}
