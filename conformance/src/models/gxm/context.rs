//! A frame's calls. They are only noted as they are made, so that checking them is not timed as lowering.

use std::ops::Range;

use grapnel_gxm::SCREEN;
use grapnel_gxm::api::*;
use grapnel_hal::{Cull, Result, Size};

use super::memory::{overlap, span};
use super::programs::Translated;
use super::render::Draw;
use super::{LARGEST, Model, Recorded, broken, require};

/// A call on the context, with its arguments.
pub enum Call {
    BeginScene(usize),
    EndScene(Option<u32>),
    Present(usize, Address, Size),
    Viewport([[f32; 2]; 3]),
    CullMode(Cull),
    Depth(bool, bool),
    VertexProgram(VertexProgram),
    FragmentProgram(FragmentProgram),
    ReserveUniforms(Stage),
    Uniform(Stage, Parameter, Range<u32>),
    Texture(u32, TextureState),
    Vertices(Address),
    Draw(Address, u32),
}

/// The calls that have not been checked, with the arguments that are too long to keep beside them.
#[derive(Default)]
pub struct Log {
    pub calls: Vec<Call>,
    pub scenes: Vec<Scene>,
    pub floats: Vec<f32>,
}

impl Model {
    /// Checks and carries out the calls made so far. The first rule that is broken becomes the fault.
    pub(super) fn catch_up(&mut self) {
        let mut log = std::mem::take(&mut self.log);
        for call in if self.undrawn { &[][..] } else { &log.calls } {
            if let Some(line) = self.trace.is_some().then(|| self.describe(call, &log))
                && let Some(trace) = &mut self.trace
            {
                trace.push(line);
            }
            let broken = self.carry_out(call, &log).err();
            self.fault = self.fault.take().or(broken);
        }
        log.calls.clear();
        log.scenes.clear();
        log.floats.clear();
        self.log = log;
    }

    fn carry_out(&mut self, call: &Call, log: &Log) -> Result<()> {
        let state = &mut self.state;
        match *call {
            Call::BeginScene(scene) => self.open_scene(&log.scenes[scene])?,
            Call::EndScene(notify) => {
                let scene = self.open.take().ok_or_else(|| broken("only an open scene ends"))?;
                self.queued.push_back(Recorded { notify, ..scene });
            }
            Call::Present(display, data, size) => {
                self.last_frame = self.trace.as_mut().map(std::mem::take).unwrap_or_default();
                require(self.open.is_none(), "a frame is queued for display outside any scene")?;
                require(DISPLAY_SIZES.contains(&size), "the display takes one of its four sizes")?;
                self.shown = Some(display);
                self.memory.read("a display buffer", &span(data, SCREEN.area() * 4), 256)?;
            }
            Call::Viewport(axes) => state.viewport = Some(axes),
            Call::CullMode(mode) => state.cull = Some(mode),
            Call::Depth(test, write) => state.depth = Some((test, write)),
            Call::VertexProgram(program) => {
                state.vertex = Some(self.vertex_programs[program.0 as usize].clone());
                state.uniforms[Stage::Vertex as usize] = None;
            }
            Call::FragmentProgram(program) => {
                state.fragment = Some(self.fragment_programs[program.0 as usize]);
                state.uniforms[Stage::Fragment as usize] = None;
            }
            Call::ReserveUniforms(stage) => {
                let current = self.current(stage).filter(|_| self.open.is_some());
                let (_, code) = current
                    .ok_or_else(|| broken("uniforms are reserved in a scene, after setting the program"))?;
                self.state.uniforms[stage as usize] = Some(code.fresh_uniforms());
            }
            Call::Uniform(stage, parameter, ref values) => {
                self.write_uniform(stage, parameter, log.values(values))?
            }
            Call::Texture(unit, ref texture) => self.bind_texture(unit, texture)?,
            Call::Vertices(data) => state.vertices = Some(data),
            Call::Draw(indices, count) => {
                let open = self.open.as_mut().ok_or_else(|| broken("a draw needs a scene"))?;
                let draw = Draw::new(state, &self.memory, &open.scene, span(indices, count as usize * 2))?;
                open.uses.extend(draw.reads());
                open.draws.push(draw);
            }
        }
        Ok(())
    }

    /// The program that is set for a stage.
    pub(super) fn current(&self, stage: Stage) -> Option<(Program, &'static Translated)> {
        match stage {
            Stage::Vertex => self.state.vertex.as_ref().map(|patched| (patched.program, patched.code)),
            Stage::Fragment => self.state.fragment.map(|patched| (patched.program, patched.code)),
        }
    }

    fn open_scene(&mut self, scene: &Scene) -> Result<()> {
        require(self.open.is_none(), "scenes do not nest")?;
        let ((size, multisample), color) = (self.target(scene.target)?, scene.color);
        require(
            color.size == size && color.downscale == multisample,
            "a colour surface has its target's size, and downscales 4x MSAA",
        )?;
        require(
            color.stride >= size.width && color.stride.is_multiple_of(2),
            "a colour surface's stride is even and holds a row",
        )?;
        require(
            scene.display.is_none() || scene.display != self.shown,
            "the buffer on display is not drawn on",
        )?;
        let mut uses = vec![span(color.data, Size::new(color.stride, size.height).area() * 4)];
        self.memory.read("a colour surface", &uses[0], 4)?;
        if let Some(depth) = scene.depth {
            let [across, down] =
                [size.width, size.height].map(|side| side.next_multiple_of(TILE) << u32::from(multisample));
            require(depth.stride.is_multiple_of(TILE), "a depth stride is a multiple of 32")?;
            require(
                depth.stride >= across,
                "a depth surface holds every sample, and 4x MSAA doubles both axes",
            )?;
            uses.push(span(depth.data, Size::new(depth.stride, down).area() * 4));
            self.memory.read("a depth surface", &uses[1], 16)?;
            require(!overlap(&uses[0], &uses[1]), "colour and depth surfaces do not overlap")?;
        }
        self.state.uniforms = Default::default();
        // The library resets it for each scene, to one with another range of depth than the backend's.
        self.state.viewport = None;
        self.open = Some(Recorded { scene: *scene, draws: Vec::new(), uses, notify: None });
        Ok(())
    }

    fn write_uniform(&mut self, stage: Stage, parameter: Parameter, values: &[f32]) -> Result<()> {
        let place = self.current(stage).and_then(|(program, code)| code.uniform(program, parameter));
        let vectors =
            self.state.uniforms[stage as usize].as_mut().zip(place).map(|(buffer, place)| &mut buffer[place]);
        let floats =
            vectors.and_then(|vectors| bytemuck::cast_slice_mut::<_, f32>(vectors).get_mut(..values.len()));
        floats
            .ok_or_else(|| broken("a uniform is written within its own program's reserved buffer"))?
            .copy_from_slice(values);
        Ok(())
    }

    fn bind_texture(&mut self, unit: u32, texture: &TextureState) -> Result<()> {
        let TextureState { size, levels, texels, lod_bias, .. } = *texture;
        require(size.area() > 0 && size.fits(LARGEST), "a texture's sides are from 1 to 4,096")?;
        let powers_of_two = size.width.is_power_of_two() && size.height.is_power_of_two();
        require(
            powers_of_two || texels != Texels::SwizzledBc1,
            "a swizzled texture's sides are powers of two",
        )?;
        require(
            levels == 1 || powers_of_two && levels <= 13,
            "the model knows mip levels only for powers of two",
        )?;
        require(lod_bias <= 63, "a mip bias is at most 63")?;
        *self
            .state
            .textures
            .get_mut(unit as usize)
            .ok_or_else(|| broken("the model has four texture units"))? = Some(*texture);
        Ok(())
    }
}

impl Log {
    pub fn values(&self, range: &Range<u32>) -> &[f32] {
        &self.floats[range.start as usize..range.end as usize]
    }
}
