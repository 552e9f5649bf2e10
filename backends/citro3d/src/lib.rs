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
//! - A frame's programs hold only the lines for the styles that it uses, so a plain frame pays for none.
//!
//! # Traps
//!
//! - Floats keep 16 bits, a centimetre at a kilometre. Positions are made relative to the camera first.
//! - The screens are mounted sideways. The projection turns the picture, and that turns the fill rule too.
//!   Views declare that, and quads are moved to make up for it.
//! - The GPU hangs on an empty draw, on a stride that its attributes do not fill, and on several mistakes in a
//!   program. The model refuses all of them.
//! - `GPUCMD_AddRawCommands` checks no bounds, so a frame that does not fit never reaches it.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod assembler;
mod commands;
mod depth;
mod gathered;
mod lower;
mod machine;
mod programs;
mod resources;
mod state;
pub mod words;

use alloc::vec::Vec;

use grapnel_hal::*;

use self::commands::Commands;
use self::gathered::Gathered;
use self::lower::Lowering;
pub use self::machine::*;
use self::programs::Programs;
use self::resources::{PlacedMesh, PlacedTexture, allocate};

/// The citro3d backend, over a console or a model of one.
pub struct Citro3d<M: Machine> {
    capabilities: Capabilities,
    /// A set for each mix of styles that a frame has had.
    programs: Vec<Programs>,
    commands: Commands,
    gathered: Gathered,
    ramp: PlacedTexture,
    canvas: PlacedTexture,
    /// What each screen of the last list is cleared to.
    clears: [Option<u32>; Screen::ALL.len()],
    /// The GPU may be reading the first.
    frames: [FrameMemory; 2],
    machine: M,
}

impl<M: Machine> Citro3d<M> {
    /// Takes over the GPU.
    pub fn new(mut machine: M) -> Result<Pipelined<Self>> {
        let screens = Features::SECOND_SCREEN | Features::STEREO;
        let capabilities = Capabilities {
            features: Features::SQUARED_HAZE | Features::PICKS | Features::STYLE | Features::CANVAS | screens,
            limits: Limits { target: SCREEN, texture_side: 1024, bones: programs::MAX_BONES, ..Limits::MAX },
            precision: Precision {
                subpixel_bits: 4,
                fill_rule: FillRule::BottomRight,
                footprint: Footprint::LargestComponent,
                ..Precision::FULL
            },
            formats: &[TextureFormat::Rgba8, TextureFormat::Rgb565Tiled, TextureFormat::Rgba5551Tiled],
            modelled: M::MODELLED,
            ..Capabilities::core(if M::MODELLED { "model of the 3DS's PICA200" } else { "Nintendo 3DS" })
        };
        let [canvas, ramp] = [Image::new(CANVAS, Color::BLACK), depth::ramp()]
            .map(|image| Texture::encode(TextureFormat::Rgba8, &[image]).expect("a valid size"));
        let (canvas, ramp) =
            (PlacedTexture::new(&mut machine, &canvas)?, PlacedTexture::new(&mut machine, &ramp)?);
        let (programs, commands, gathered, clears, frames) = Default::default();
        Pipelined::new(Self {
            capabilities,
            programs,
            commands,
            gathered,
            ramp,
            canvas,
            clears,
            frames,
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
}

impl<M: Machine> Gpu for Citro3d<M> {
    type Mesh = PlacedMesh;
    type Texture = PlacedTexture;

    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn place_mesh(&mut self, mesh: &Mesh) -> Result<PlacedMesh> {
        PlacedMesh::new(&mut self.machine, mesh)
    }

    fn place_texture(&mut self, texture: &Texture) -> Result<PlacedTexture> {
        PlacedTexture::new(&mut self.machine, texture)
    }

    fn free_texture(&mut self, texture: PlacedTexture) {
        texture.free(&mut self.machine);
    }

    fn lower(&mut self, list: &CommandList, residents: &Residents<Self>) -> Result<FrameStats> {
        let Self { commands: out, gathered, machine, frames: [_, data], ramp, canvas, .. } = self;
        let programs = Programs::for_list(&mut self.programs, list);
        loop {
            let block = data.begin(|len| allocate(machine, len))?;
            data.address = machine.address(block).expect("linear memory");
            out.start_frame(programs);
            gathered.start_frame();
            self.clears = Default::default();
            for pass in list.passes() {
                let clear =
                    if pass.canvas.is_some() { Color::BLACK } else { pass.target.clear.with_alpha(255) };
                self.clears[pass.target.screen as usize] = Some(u32::from_be_bytes(clear.to_array()));
                Lowering { out, data, gathered, list, residents, programs, ramp }.pass(
                    pass,
                    machine.buffers(pass.target.screen),
                    canvas,
                );
            }
            if let Some(written) = data.written() {
                let stats = out.end()?;
                if !written.is_empty() {
                    machine.write_back(written);
                }
                return Ok(FrameStats { command_bytes: stats.command_bytes + written.len() as u32, ..stats });
            }
        }
    }

    fn start(&mut self) -> Result<()> {
        self.machine.run(self.clears, self.commands.words());
        self.frames.swap(0, 1);
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.machine.wait()
    }

    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        let mut copy = allocate(&mut self.machine, BUFFER_LEN)?;
        self.machine.read_colors(screen, copy.get_mut().expect("new memory"));
        for (y, row) in (0..).zip(image.rows_mut()) {
            for (x, pixel) in (0..).zip(row) {
                let turned = turned(Rect::new(x, y, 1, 1), BUFFER);
                let [_, b, g, r] = copy.as_chunks().0[tiled(BUFFER, turned.x, turned.y)];
                *pixel = Color::rgb(r, g, b);
            }
        }
        Ok(())
    }
}

impl<M: Machine> Drop for Citro3d<M> {
    fn drop(&mut self) {
        [&self.ramp, &self.canvas].into_iter().for_each(|texture| texture.free(&mut self.machine));
    }
}
