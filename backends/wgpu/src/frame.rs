//! Turns a list's calls and covers into render passes.

use std::fmt::Write;

use bytemuck::{bytes_of, cast_slice};
use glam::{Mat4, Vec4};
use grapnel_hal::lower::{Call, Calls, Constants, Cover, Picture, Program, Sampling};
use grapnel_hal::{
    Blend, Color, Command, CommandList, Cull, Draw, FrameStats, Limits, Pass, Rect, Result, Shape, Size,
};
use wgpu::{BufferUsages, IndexFormat, LoadOp, StoreOp};

use crate::Wgpu;
use crate::gpu::Gpu;
use crate::pipelines::{Attachments, Key, Pipelines};
use crate::resources::{GpuMesh, Resources};
use crate::screen::Pictures;

/// Blocks of uniforms start at multiples of this, which suits every device. A cover's block is no longer.
pub const ALIGN: usize = 256;
const BONE: usize = size_of::<[Vec4; 3]>();
/// The largest block of uniforms: `Call` in `triangles.wgsl`.
pub const BLOCK: usize = size_of::<Constants>() + size_of::<[Vec4; 5]>() + Limits::MAX.bones as usize * BONE;

/// A frame's vertices, indices and uniforms.
pub struct FrameBuffer {
    bytes: Vec<u8>,
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Where a label is put into words.
    label: String,
}

impl FrameBuffer {
    pub fn new(gpu: &Gpu, capacity: usize) -> Self {
        let buffer =
            gpu.buffer("frame", capacity, BufferUsages::UNIFORM | BufferUsages::VERTEX | BufferUsages::INDEX);
        let block =
            wgpu::BufferBinding { buffer: &buffer, offset: 0, size: wgpu::BufferSize::new(BLOCK as u64) };
        let group = gpu.group(&gpu.layouts.uniforms, [wgpu::BindingResource::Buffer(block)]);
        Self { bytes: Vec::new(), buffer, group, label: String::new() }
    }

    fn align(&mut self, to: usize) -> u32 {
        self.bytes.resize(self.bytes.len().next_multiple_of(to), 0);
        self.bytes.len() as u32
    }

    /// Binds a new block of uniforms that starts with `vectors`.
    fn begin_block(&mut self, out: &mut wgpu::RenderPass<'_>, vectors: &[Vec4]) {
        let offset = self.align(ALIGN);
        out.set_bind_group(0, &self.group, &[offset]);
        self.bytes.extend_from_slice(cast_slice(vectors));
    }
}

/// A frame being recorded.
pub struct Frame<'a> {
    gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    buffer: &'a mut FrameBuffer,
    /// Where the frame's indices start in the buffer.
    indices_at: u64,
    open: Option<(wgpu::RenderPass<'static>, Attachments)>,
    encoder: wgpu::CommandEncoder,
    held: Held<'a>,
    stats: FrameStats,
}

/// What the open render pass has been given.
#[derive(Default)]
struct Held<'a> {
    pipeline: Option<Key>,
    texture: Option<&'a wgpu::BindGroup>,
    /// The inner `None` is the frame's own buffer.
    vertices: Option<Option<&'a GpuMesh>>,
    indices: Option<Option<&'a GpuMesh>>,
    constants: Option<Constants>,
    viewport: Option<(Rect, [f32; 2])>,
    scissor: Option<Rect>,
}

impl Wgpu {
    pub(crate) fn draw(&mut self, list: &CommandList) -> Result<FrameStats> {
        let blocks = list.commands.iter().map(|command| match command {
            Command::Draw(Draw { shape: Shape::Skinned { bones, .. }, .. }) => {
                1 + (bones.count as usize * BONE).div_ceil(ALIGN)
            }
            Command::Post(_) => Cover::MOST,
            _ => 1,
        });
        list.passes().for_each(|pass| self.screens.prepare(pass));
        let calls = Calls::new(list, &self.resources.meshes, Mat4::IDENTITY);
        let geometry = [cast_slice(&list.vertices), cast_slice(calls.indices(&mut self.indices)?)];
        let mut frame =
            Frame::begin(&self.gpu, &mut self.pipelines, &mut self.buffer, geometry, blocks.sum());
        for pass in list.passes() {
            if let Some(pictures) = self.screens.get(pass.target.screen) {
                frame.screen(pictures, pass, &calls, &self.resources);
            }
        }
        Ok(frame.submit())
    }
}

impl<'a> Frame<'a> {
    /// Starts a frame with its own geometry, and room for `blocks` times [`ALIGN`] bytes of uniforms.
    pub fn begin(
        gpu: &'a Gpu,
        pipelines: &'a mut Pipelines,
        buffer: &'a mut FrameBuffer,
        [vertices, indices]: [&[u8]; 2],
        blocks: usize,
    ) -> Self {
        // The last block is bound at full size, however little of it is written.
        let needed = vertices.len() + indices.len() + (blocks + 1) * ALIGN + BLOCK;
        if buffer.buffer.size() < needed as u64 {
            *buffer = FrameBuffer::new(gpu, needed.next_power_of_two());
        }
        vertices.clone_into(&mut buffer.bytes);
        buffer.bytes.extend_from_slice(indices);
        let (indices_at, (held, stats)) = (vertices.len() as u64, Default::default());
        let encoder = gpu.device.create_command_encoder(&Default::default());
        Self { gpu, pipelines, buffer, indices_at, open: None, encoder, held, stats }
    }

    pub fn submit(self) -> FrameStats {
        drop(self.open);
        let command_bytes = self.buffer.align(wgpu::COPY_BUFFER_ALIGNMENT as usize);
        self.gpu.queue.write_buffer(&self.buffer.buffer, 0, &self.buffer.bytes);
        self.gpu.queue.submit([self.encoder.finish()]);
        FrameStats { command_bytes, ..self.stats }
    }

    /// Ends the open render pass and begins one on `picture`, which is cleared or else kept. A pass for views
    /// brings the screen whose depth and samples it uses.
    pub fn open(&mut self, picture: &wgpu::TextureView, clear: Option<Color>, views: Option<&Pictures>) {
        (self.open, self.held) = (None, Held::default());
        let load = clear.map_or(LoadOp::Load, |color| {
            let [r, g, b] = color.to_vec3().to_array().map(f64::from);
            LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 })
        });
        let (view, resolve_target, store) = match views.and_then(|screen| screen.samples(self.gpu)) {
            Some(samples) => (&samples.view, Some(picture), StoreOp::Discard),
            None => (picture, None, StoreOp::Store),
        };
        let ops = wgpu::Operations { load, store };
        let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
        let out = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: views.map(|screen| wgpu::RenderPassDepthStencilAttachment {
                view: &screen.depth(self.gpu).view,
                depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(1.0), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        let (format, samples) = (view.texture().format(), view.texture().sample_count());
        self.open = Some((out.forget_lifetime(), Attachments { format, samples, depth: views.is_some() }));
    }

    fn screen(
        &mut self,
        screen: &Pictures,
        pass: Pass<'a>,
        calls: &Calls<'a, GpuMesh>,
        resources: &'a Resources,
    ) {
        let gpu = self.gpu;
        let view = |picture| &screen.get(gpu, picture).view;
        self.open(view(pass.first_picture()), Some(pass.target.clear), Some(screen));
        calls.of_views(pass).for_each(|call| self.labelled_call(&call, calls, resources));
        for cover in pass.covers() {
            self.open(view(cover.writes), Some(Color::BLACK), None);
            self.cover(&cover, screen);
        }
        if pass.target.multisample && pass.post.is_none() && pass.quads().next().is_some() {
            self.open(view(Picture::Finished), None, None);
        }
        calls.of_quads(pass).for_each(|call| self.labelled_call(&call, calls, resources));
    }

    /// Makes a call, in a debug group if it has a label and the driver would get that.
    fn labelled_call(
        &mut self,
        call: &Call<'a, GpuMesh>,
        calls: &Calls<'a, GpuMesh>,
        resources: &'a Resources,
    ) {
        let label = if self.gpu.has_debug_groups { calls.label(call) } else { None };
        let Some(label) = label else { return self.call(call, resources) };
        self.buffer.label.clear();
        _ = write!(self.buffer.label, "{label}");
        if let Some((out, _)) = &mut self.open {
            out.push_debug_group(&self.buffer.label);
        }
        self.call(call, resources);
        if let Some((out, _)) = &mut self.open {
            out.pop_debug_group();
        }
    }

    fn call(&mut self, call: &Call<'a, GpuMesh>, resources: &'a Resources) {
        let Self { gpu, pipelines, buffer, held, stats, .. } = self;
        let (out, attachments) = self.open.as_mut().expect("a pass is open");
        let key = Key {
            program: Program::Triangles(call.shading),
            vertices: Some(call.vertices),
            blend: call.material.blend,
            cull: call.material.cull,
            tests_depth: call.depth.is_some(),
            attachments: *attachments,
        };
        if stats.changes(&mut held.pipeline, key) {
            out.set_pipeline(pipelines.get(gpu, key));
        }
        held.set_viewport(out, call.viewport, call.depth.unwrap_or([0.0, 1.0]));
        if stats.changes(&mut held.scissor, call.scissor) {
            out.set_scissor_rect(call.scissor.x, call.scissor.y, call.scissor.width, call.scissor.height);
        }
        let group = |id| resources.textures[id].group(gpu, Sampling::from(call.material));
        if let Some(group) =
            call.material.texture.map(group).filter(|&new| stats.changes(&mut held.texture, new))
        {
            out.set_bind_group(1, group, &[]);
        }
        let mut constants = call.constants;
        if let Some(id) = call.material.texture {
            let texture = resources.textures[id].view.texture();
            constants.uv_offset += call.material.uv_rounding(Size::new(texture.width(), texture.height()));
        }
        if let Some(skin) = &call.skin {
            held.constants = None;
            buffer.begin_block(out, constants.vectors());
            buffer.bytes.extend_from_slice(bytes_of(&skin.light()));
            skin.bones().for_each(|rows| buffer.bytes.extend_from_slice(bytes_of(&rows)));
        } else if held.constants.replace(constants) != Some(constants) {
            buffer.begin_block(out, &constants.vectors()[..7 + usize::from(call.shading.is_styled())]);
        }
        let split = |mesh: Option<&'a GpuMesh>| {
            mesh.map_or((&buffer.buffer, self.indices_at), |mesh| (&mesh.buffer, mesh.indices_at))
        };
        if held.vertices.replace(call.vertices_in) != Some(call.vertices_in) {
            let (source, end) = split(call.vertices_in);
            out.set_vertex_buffer(0, source.slice(..end));
        }
        if held.indices.replace(call.indices_in) != Some(call.indices_in) {
            let (source, start) = split(call.indices_in);
            out.set_index_buffer(source.slice(start..), IndexFormat::Uint16);
        }
        for range in call.ranges() {
            out.draw_indexed(range.first..range.first + range.count, call.first_vertex as i32, 0..1);
            stats.count_draw(range.count);
        }
    }

    /// Draws into the open pass, reading `screen`.
    pub fn cover(&mut self, cover: &Cover, screen: &Pictures) {
        let Self { gpu, pipelines, buffer, held, stats, .. } = self;
        let &mut (ref mut out, attachments) = self.open.as_mut().expect("a pass is open");
        let (program, blend, cull) = (Program::Cover(cover.kernel), Blend::Opaque, Cull::None);
        let key = Key { program, vertices: None, blend, cull, tests_depth: false, attachments };
        if stats.changes(&mut held.pipeline, key) {
            out.set_pipeline(pipelines.get(gpu, key));
        }
        for (group, (picture, sampling)) in (1..).zip(cover.textures()) {
            out.set_bind_group(group, screen.get(gpu, picture).group(gpu, sampling), &[]);
            stats.state_changes += 1;
        }
        held.set_viewport(out, cover.viewport, [0.0, 1.0]);
        buffer.begin_block(out, &cover.taps);
        buffer.bytes.extend_from_slice(bytes_of(&cover.settings));
        out.draw(0..3, 0..1);
        stats.count_draw(3);
    }
}

impl Held<'_> {
    fn set_viewport(&mut self, out: &mut wgpu::RenderPass<'_>, rect: Rect, slice @ [near, far]: [f32; 2]) {
        if self.viewport.replace((rect, slice)) != Some((rect, slice)) {
            out.set_viewport(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32, near, far);
        }
    }
}
