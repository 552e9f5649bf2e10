//! Each call, checked against the library's rules and recorded.

use std::ffi::CStr;
use std::fmt::{self, Write};

use grapnel_gxm::SCREEN;
use grapnel_gxm::api::*;
use grapnel_gxm::programs::Source;
use grapnel_hal::{Result, Size};

use super::memory::{overlap, span};
use super::programs::{self, PatchedFragment, PatchedVertex, Translated};
use super::render::{self, Draw};
use super::{Model, Recorded, broken, require};

const LARGEST: Size = Size::new(4096, 4096);

impl Model {
    fn trace(&mut self, call: fmt::Arguments) {
        if let Some(trace) = &mut self.trace {
            _ = writeln!(trace, "{call}");
        }
    }

    fn program(&self, program: Program, stage: Stage) -> Result<&'static Translated> {
        let found = self.programs.get(program.0 as usize).filter(|(_, own)| *own == stage);
        found.map(|(code, _)| *code).ok_or_else(|| broken(format_args!("not a registered {stage:?} program")))
    }

    /// The program that is set for a stage.
    fn current(&self, stage: Stage) -> Option<(Program, &'static Translated)> {
        match stage {
            Stage::Vertex => self.state.vertex.as_ref().map(|patched| (patched.program, patched.code)),
            Stage::Fragment => self.state.fragment.map(|patched| (patched.program, patched.code)),
        }
    }

    fn target(&self, target: RenderTarget) -> Result<(Size, bool)> {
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
        self.memory.map(address, len, mapping).map(|()| address & 0xff_ffff)
    }

    fn memory(&mut self, address: Address, len: usize) -> &mut [u8] {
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
        self.target(target)?;
        require(
            self.pending().all(|recorded| recorded.scene.target != target),
            "a render target outlives the scenes that use it",
        )?;
        self.targets[target.0 as usize] = None;
        Ok(())
    }

    fn begin_scene(&mut self, scene: &Scene) -> Result<()> {
        self.trace(format_args!("sceGxmBeginScene {scene:x?}"));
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
        self.open = Some(Recorded { scene: *scene, draws: Vec::new(), uses, notify: None });
        Ok(())
    }

    fn end_scene(&mut self, notify: Option<u32>) -> Result<()> {
        self.trace(format_args!("sceGxmEndScene, notifying {notify:?}"));
        let scene = self.open.take().ok_or_else(|| broken("only an open scene ends"))?;
        self.queued.push_back(Recorded { notify, ..scene });
        self.fault.take().map_or(Ok(()), Err)
    }

    fn wait(&mut self, notified: u32) -> Result<()> {
        while self.notified < notified {
            let recorded = self
                .queued
                .pop_front()
                .ok_or_else(|| broken("the CPU waits for a number that no scene notifies"))?;
            self.notified = recorded.notify.unwrap_or(self.notified);
            render::scene(&mut self.memory, &recorded.scene, &recorded.draws)?;
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    fn present(&mut self, display: usize, data: Address) -> Result<()> {
        self.trace(format_args!("sceGxmDisplayQueueAddEntry {display}, {data:#x}"));
        self.last_frame = self.trace.as_mut().map(std::mem::take).unwrap_or_default();
        require(self.open.is_none(), "a frame is queued for display outside any scene")?;
        self.shown = Some(display);
        self.memory.read("a display buffer", &span(data, SCREEN.area() * 4), 256).map(drop)
    }

    fn set_viewport(&mut self, axes: [[f32; 2]; 3]) {
        self.trace(format_args!("  sceGxmSetViewport {axes:?}"));
        self.state.viewport = Some(axes);
    }

    fn set_cull_mode(&mut self, mode: CullMode) {
        self.trace(format_args!("  sceGxmSetCullMode {mode:?}"));
        self.state.cull = Some(mode);
    }

    fn set_depth(&mut self, test: bool, write: bool) {
        self.trace(format_args!(
            "  sceGxmSetFrontDepthFunc {}, write {write}",
            if test { "LessEqual" } else { "Always" }
        ));
        self.state.depth = Some((test, write));
    }

    fn set_vertex_program(&mut self, program: VertexProgram) {
        let patched = self.vertex_programs[program.0 as usize].clone();
        self.trace(format_args!("  sceGxmSetVertexProgram {}, stride {}", patched.code.name, patched.stride));
        (self.state.vertex, self.state.uniforms[Stage::Vertex as usize]) = (Some(patched), None);
    }

    fn set_fragment_program(&mut self, program: FragmentProgram) {
        let patched = self.fragment_programs[program.0 as usize];
        self.trace(format_args!(
            "  sceGxmSetFragmentProgram {}, blend {:?}",
            patched.code.name, patched.blend
        ));
        (self.state.fragment, self.state.uniforms[Stage::Fragment as usize]) = (Some(patched), None);
    }

    fn reserve_uniforms(&mut self, stage: Stage) -> Result<()> {
        self.trace(format_args!("  sceGxmReserve{stage:?}DefaultUniformBuffer"));
        let current = self.current(stage).filter(|_| self.open.is_some());
        let (_, code) =
            current.ok_or_else(|| broken("uniforms are reserved in a scene, after setting the program"))?;
        self.state.uniforms[stage as usize] = Some(code.fresh_uniforms());
        Ok(())
    }

    fn set_uniform(&mut self, stage: Stage, parameter: Parameter, values: &[f32]) -> Result<()> {
        self.trace(format_args!("  sceGxmSetUniformDataF {:#x} {values:?}", parameter.0));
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

    fn set_texture(&mut self, unit: u32, texture: &TextureState) -> Result<()> {
        self.trace(format_args!("  sceGxmSetFragmentTexture {unit}, {texture:x?}"));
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

    fn set_vertices(&mut self, data: Address) -> Result<()> {
        self.trace(format_args!("  sceGxmSetVertexStream {data:#x}"));
        self.state.vertices = Some(data);
        Ok(())
    }

    fn draw(&mut self, indices: Address, count: u32) -> Result<()> {
        self.trace(format_args!("  sceGxmDraw {count} indices at {indices:#x}"));
        let open = self.open.as_mut().ok_or_else(|| broken("a draw needs a scene"))?;
        let draw = Draw::new(&self.state, &self.memory, &open.scene, span(indices, count as usize * 2))?;
        open.uses.extend(draw.reads());
        open.draws.push(draw);
        Ok(())
    }
}
