//! The library's calls. Those that make things are checked at once, and a frame's go to the log.

use std::ffi::CStr;

use grapnel_gxm::api::*;
use grapnel_gxm::programs::Source;
use grapnel_hal::{Cull, Result, Size};

use super::context::Call;
use super::memory::{overlap, span};
use super::programs::{self, PatchedFragment, PatchedVertex, Translated};
use super::{LARGEST, Model, Recorded, broken, render, require};

impl Model {
    #[inline]
    fn note(&mut self, call: Call) -> Result<()> {
        self.log.calls.push(call);
        Ok(())
    }

    /// The first rule that has been broken since this was last asked.
    pub(super) fn check(&mut self) -> Result<()> {
        self.catch_up();
        self.fault.take().map_or(Ok(()), Err)
    }

    fn program(&self, program: Program, stage: Stage) -> Result<&'static Translated> {
        let found = self.programs.get(program.0 as usize).filter(|(_, own)| *own == stage);
        found.map(|(code, _)| *code).ok_or_else(|| broken(format_args!("not a registered {stage:?} program")))
    }

    pub(super) fn target(&self, target: RenderTarget) -> Result<(Size, bool)> {
        self.targets
            .get(target.0 as usize)
            .copied()
            .flatten()
            .ok_or_else(|| broken("the render target was destroyed"))
    }

    fn pending(&self) -> impl Iterator<Item = &Recorded> {
        self.queued.iter().chain(&self.open)
    }
}

impl Api for Model {
    const MODELLED: bool = true;

    fn allocate(&mut self, pool: Pool, len: u32) -> Result<Address> {
        self.memory.allocate(pool, len)
    }

    fn map(&mut self, address: Address, len: u32, mapping: Mapping) -> Result<u32> {
        self.catch_up();
        self.memory.map(address, len, mapping).map(|()| address & 0xff_ffff)
    }

    fn memory(&mut self, address: Address, len: usize) -> &mut [u8] {
        self.catch_up();
        if self.pending().flat_map(|scene| &scene.uses).any(|used| overlap(used, &span(address, len))) {
            self.fault = Some(broken(format_args!(
                "the CPU uses memory at {address:#010x} before the scene that needs it is done"
            )));
        }
        self.memory.bytes_mut(address, len).expect("the CPU stays within what it allocated")
    }

    fn create_context(&mut self, memory: &ContextMemory) -> Result<()> {
        for block in [memory.command_ring, memory.vertex_ring, memory.fragment_ring, memory.patcher_data] {
            self.memory.expect_mapping(block, Mapping::Data)?;
        }
        self.memory.expect_mapping(memory.patcher_vertex_code, Mapping::VertexCode)?;
        self.memory.expect_mapping(memory.patcher_fragment_code, Mapping::FragmentCode)?;
        self.memory.expect_mapping(memory.fragment_code_ring, Mapping::FragmentCode)?;
        require(!std::mem::replace(&mut self.has_context, true), "there is only one immediate context")
    }

    fn register_program(&mut self, source: &Source) -> Result<Program> {
        require(self.has_context, "a program needs a patcher")?;
        self.programs.push((programs::translated(source)?, source.stage));
        Ok(Program(self.programs.len() as u32 - 1))
    }

    fn find_parameter(&mut self, program: Program, name: &CStr) -> Option<Parameter> {
        self.programs.get(program.0 as usize)?.0.parameter(program, name.to_str().ok()?)
    }

    fn patch_vertex(
        &mut self,
        program: Program,
        attributes: &[Attribute],
        stride: u16,
    ) -> Result<VertexProgram> {
        let code = self.program(program, Stage::Vertex)?;
        let end = |attribute: &Attribute| {
            usize::from(attribute.offset)
                + programs::size_of_component(attribute.component) * usize::from(attribute.count)
        };
        require(
            attributes.iter().all(|attribute| end(attribute) <= stride.into()),
            "an attribute lies within its vertex",
        )?;
        let feeding = |input| {
            attributes
                .iter()
                .find(|attribute| programs::place(program, attribute.parameter) == Some(input))
                .copied()
        };
        let attributes = (0..code.inputs.len())
            .map(feeding)
            .collect::<Option<_>>()
            .ok_or_else(|| broken("every input needs an attribute"))?;
        self.vertex_programs.push(PatchedVertex { program, code, attributes, stride: stride.into() });
        Ok(VertexProgram(self.vertex_programs.len() as u32 - 1))
    }

    fn patch_fragment(
        &mut self,
        program: Program,
        vertex: Program,
        multisample: bool,
        blend: Option<PictureFactor>,
    ) -> Result<FragmentProgram> {
        let code = self.program(program, Stage::Fragment)?;
        render::link(self.program(vertex, Stage::Vertex)?, code)?;
        self.fragment_programs.push(PatchedFragment { program, code, multisample, blend });
        Ok(FragmentProgram(self.fragment_programs.len() as u32 - 1))
    }

    fn create_render_target(
        &mut self,
        size: Size,
        multisample: bool,
        scenes_per_frame: u16,
    ) -> Result<RenderTarget> {
        require(size.area() > 0 && size.fits(LARGEST), "a render target's sides are from 1 to 4,096")?;
        require((1..=8).contains(&scenes_per_frame), "a render target has from 1 to 8 scenes a frame")?;
        self.targets.push(Some((size, multisample)));
        Ok(RenderTarget(self.targets.len() as u32 - 1))
    }

    fn destroy_render_target(&mut self, target: RenderTarget) -> Result<()> {
        self.catch_up();
        self.target(target)?;
        require(
            self.pending().all(|recorded| recorded.scene.target != target),
            "a render target outlives the scenes that use it",
        )?;
        self.targets[target.0 as usize] = None;
        Ok(())
    }

    fn begin_scene(&mut self, scene: &Scene) -> Result<()> {
        self.log.scenes.push(*scene);
        self.note(Call::BeginScene(self.log.scenes.len() - 1))
    }

    fn end_scene(&mut self, notify: Option<u32>) -> Result<()> {
        self.note(Call::EndScene(notify))
    }

    fn wait(&mut self, notified: u32) -> Result<()> {
        // A scene is drawn even after a fault, so that its memory is not taken to be still in use.
        let mut result = self.check();
        while self.notified < notified && !self.undrawn {
            let Some(recorded) = self.queued.pop_front() else {
                return result.and(Err(broken("the CPU waits for a number that no scene notifies")));
            };
            self.notified = recorded.notify.unwrap_or(self.notified);
            // A listing needs no pixels.
            if self.trace.is_none() {
                result = result.and(render::scene(&mut self.memory, &recorded.scene, &recorded.draws));
            }
        }
        result
    }

    fn present(&mut self, display: usize, data: Address, size: Size) -> Result<()> {
        self.note(Call::Present(display, data, size))?;
        if self.trace.is_some() { self.check() } else { Ok(()) }
    }

    fn set_viewport(&mut self, axes: [[f32; 2]; 3]) {
        self.log.calls.push(Call::Viewport(axes));
    }

    fn set_cull_mode(&mut self, mode: Cull) {
        self.log.calls.push(Call::CullMode(mode));
    }

    fn set_depth(&mut self, test: bool, write: bool) {
        self.log.calls.push(Call::Depth(test, write));
    }

    fn set_vertex_program(&mut self, program: VertexProgram) {
        self.log.calls.push(Call::VertexProgram(program));
    }

    fn set_fragment_program(&mut self, program: FragmentProgram) {
        self.log.calls.push(Call::FragmentProgram(program));
    }

    fn reserve_uniforms(&mut self, stage: Stage) -> Result<()> {
        self.note(Call::ReserveUniforms(stage))
    }

    fn set_uniform(&mut self, stage: Stage, parameter: Parameter, values: &[f32]) -> Result<()> {
        let start = self.log.floats.len() as u32;
        self.log.floats.extend_from_slice(values);
        self.note(Call::Uniform(stage, parameter, start..start + values.len() as u32))
    }

    fn set_texture(&mut self, unit: u32, texture: &TextureState) -> Result<()> {
        self.note(Call::Texture(unit, *texture))
    }

    fn set_vertices(&mut self, data: Address) -> Result<()> {
        self.note(Call::Vertices(data))
    }

    fn draw(&mut self, indices: Address, count: u32) -> Result<()> {
        self.note(Call::Draw(indices, count))
    }
}
