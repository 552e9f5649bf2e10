//! Turns a list into render passes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{Mat4, Vec2, Vec3, Vec4};
use grapnel_hal::{
    Color, Command, CommandList, Draw, FrameStats, HazeCurve, Limits, Material, MeshId, Pass, Rect, Shape,
    TextureId, View,
};
use wgpu::{BufferUsages, IndexFormat, LoadOp, StoreOp};

use crate::Wgpu;
use crate::gpu::Gpu;
use crate::pipelines::{Depth, HazeKind, Key, Pipelines, Triangles, Vertices};
use crate::resources::{GpuTexture, Resources, Sampling};
use crate::screen::Canvas;

/// Blocks of uniforms start at multiples of this, which suits every device.
const ALIGN: usize = 256;
const BONE: usize = size_of::<[Vec4; 3]>();
/// The largest block of uniforms: a skinned draw's, which has five vectors of light.
pub const BLOCK: usize = size_of::<Uniforms>() + size_of::<[Vec4; 5]>() + Limits::MAX.bones as usize * BONE;

/// The start of `Draw` in `triangles.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    clip_from_vertex: Mat4,
    uv_scale: Vec2,
    uv_offset: Vec2,
    haze_plane: Vec4,
    haze_color: Vec3,
    mip_bias: f32,
}

/// A frame's vertices, indices and uniforms.
pub struct FrameBuffer {
    bytes: Vec<u8>,
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl FrameBuffer {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_capacity(gpu, 1 << 16)
    }

    fn with_capacity(gpu: &Gpu, capacity: usize) -> Self {
        let buffer =
            gpu.buffer("frame", capacity, BufferUsages::UNIFORM | BufferUsages::VERTEX | BufferUsages::INDEX);
        let block =
            wgpu::BufferBinding { buffer: &buffer, offset: 0, size: wgpu::BufferSize::new(BLOCK as u64) };
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gpu.layouts.uniforms,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(block) }],
        });
        Self { bytes: Vec::new(), buffer, group }
    }

    fn align(&mut self, to: usize) -> usize {
        self.bytes.resize(self.bytes.len().next_multiple_of(to), 0);
        self.bytes.len()
    }
}

/// A frame being recorded.
pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    buffer: &'a mut FrameBuffer,
    bound: Bound,
    stats: FrameStats,
}

/// What the open render pass has been given.
#[derive(Default)]
struct Bound {
    pipeline: Option<Key>,
    texture: Option<(TextureId, Sampling)>,
    /// The inner `None` is the list's own geometry.
    mesh: Option<Option<MeshId>>,
    uniforms: Option<Uniforms>,
    scissor: Option<Rect>,
}

/// What the draws under one view share.
struct Camera<'a> {
    view: &'a View,
    clip_from_world: Mat4,
    depth: Depth,
    samples: u32,
}

impl<'a> Camera<'a> {
    fn new(view: &'a View, depth: Depth, samples: u32) -> Self {
        Self { view, clip_from_world: view.clip_from_world(), depth, samples }
    }
}

/// What a list's draws point into.
#[derive(Clone, Copy)]
struct Sources<'a> {
    list: &'a CommandList,
    resources: &'a Resources,
}

impl Wgpu {
    pub(crate) fn draw(&mut self, list: &CommandList) -> FrameStats {
        let geometry = [cast_slice(&list.vertices), cast_slice(&list.indices)];
        let uniforms = list.commands.iter().map(|command| match command {
            Command::Draw(Draw { shape: Shape::Skinned { bones, .. }, .. }) => {
                ALIGN + (bones.count as usize * BONE).next_multiple_of(ALIGN)
            }
            Command::Post(_) => room_for(crate::post::STEPS),
            _ => ALIGN,
        });
        let mut frame =
            Frame::begin(&self.gpu, &mut self.pipelines, &mut self.buffer, &geometry, uniforms.sum());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for pass in list.passes() {
            let canvas = self.screens.prepare(&self.gpu, pass.target);
            frame.screen(&mut encoder, canvas, pass, Sources { list, resources: &self.resources });
        }
        frame.submit(encoder)
    }
}

impl<'a> Frame<'a> {
    /// Starts a frame with these bytes, and room for `uniforms` more.
    pub fn begin(
        gpu: &'a Gpu,
        pipelines: &'a mut Pipelines,
        buffer: &'a mut FrameBuffer,
        geometry: &[&[u8]],
        uniforms: usize,
    ) -> Self {
        // The last block is bound at full size, however little of it is written.
        let needed = geometry.iter().map(|bytes| bytes.len()).sum::<usize>() + ALIGN + uniforms + BLOCK;
        if buffer.buffer.size() < needed as u64 {
            *buffer = FrameBuffer::with_capacity(gpu, needed.next_power_of_two());
        }
        buffer.bytes.clear();
        geometry.iter().for_each(|bytes| buffer.bytes.extend_from_slice(bytes));
        Self { gpu, pipelines, buffer, bound: Bound::default(), stats: FrameStats::default() }
    }

    pub fn submit(self, encoder: wgpu::CommandEncoder) -> FrameStats {
        let command_bytes = self.buffer.align(wgpu::COPY_BUFFER_ALIGNMENT as usize) as u32;
        self.gpu.queue.write_buffer(&self.buffer.buffer, 0, &self.buffer.bytes);
        self.gpu.queue.submit([encoder.finish()]);
        FrameStats { command_bytes, ..self.stats }
    }

    /// Opens a pass with one sample a pixel and no depth.
    pub fn flat_pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        load: LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'e> {
        self.pass(encoder, view, None, load, None)
    }

    /// Covers the viewport with one triangle.
    pub fn cover(
        &mut self,
        out: &mut wgpu::RenderPass<'_>,
        key: Key,
        textures: &[(&GpuTexture, Sampling)],
        uniforms: &[u8],
    ) {
        self.set_pipeline(out, key);
        for (group, (texture, sampling)) in (1..).zip(textures) {
            out.set_bind_group(group, texture.group(self.gpu, *sampling), &[]);
            self.stats.state_changes += 1;
        }
        self.set_uniforms(out, uniforms);
        out.draw(0..3, 0..1);
        self.stats.draws += 1;
        self.stats.triangles += 1;
    }

    fn pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        color: &wgpu::TextureView,
        multisampled: Option<&GpuTexture>,
        load: LoadOp<wgpu::Color>,
        depth: Option<&GpuTexture>,
    ) -> wgpu::RenderPass<'e> {
        self.bound = Bound::default();
        let (view, resolve_target, store) = match multisampled {
            Some(samples) => (&samples.view, Some(color), StoreOp::Discard),
            None => (color, None, StoreOp::Store),
        };
        let ops = wgpu::Operations { load, store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: depth.map(|depth| wgpu::RenderPassDepthStencilAttachment {
                view: &depth.view,
                depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(1.0), store: StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    fn screen(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        canvas: &Canvas,
        pass: Pass<'_>,
        sources: Sources<'_>,
    ) {
        let gpu = self.gpu;
        let color = if pass.post.is_some() { canvas.unfiltered(gpu) } else { &canvas.picture };
        let (multisampled, depth) = (canvas.multisampled(gpu), canvas.depth(gpu));
        let mut out = self.pass(encoder, &color.view, multisampled, clear(pass.target.clear), Some(depth));
        for (view, draws) in pass.views() {
            let camera = Camera::new(view, Depth::Tested, canvas.samples);
            set_viewport(&mut out, view.viewport, view.depth.slice);
            self.set_scissor(&mut out, view.viewport);
            draws.for_each(|draw| self.draw(&mut out, &camera, &draw.material, &draw.shape, sources));
        }

        let mut depth = Depth::Ignored;
        if let Some(post) = pass.post {
            drop(out);
            (out, depth) = (self.post(encoder, canvas, post), Depth::Absent);
        } else if multisampled.is_some() && pass.quads().next().is_some() {
            drop(out);
            (out, depth) = (self.flat_pass(encoder, &canvas.picture.view, LoadOp::Load), Depth::Absent);
        }
        let overlay = View::overlay(canvas.size);
        let camera = Camera::new(&overlay, depth, 1);
        set_viewport(&mut out, overlay.viewport, overlay.depth.slice);
        for quads in pass.quads() {
            self.set_scissor(&mut out, quads.scissor);
            self.draw(&mut out, &camera, &quads.material, &Shape::Geometry(quads.geometry), sources);
        }
    }

    fn draw(
        &mut self,
        out: &mut wgpu::RenderPass<'_>,
        camera: &Camera<'_>,
        material: &Material,
        shape: &Shape,
        Sources { list, resources }: Sources<'_>,
    ) {
        match *shape {
            Shape::Cells { mesh: id, transform, ranges } => {
                let mesh = &resources.meshes[id];
                if mesh.index_count == 0 {
                    return;
                }
                let placement = Mat4::from(transform) * Mat4::from_scale(Vec3::splat(mesh.position_scale));
                let uniforms = self.set_material(out, camera, material, Vertices::Static, resources);
                let uniforms = Uniforms {
                    clip_from_vertex: uniforms.clip_from_vertex * placement,
                    haze_plane: placement.transpose() * uniforms.haze_plane,
                    uv_scale: mesh.uv_scale,
                    ..uniforms
                };
                self.set_plain_uniforms(out, uniforms);
                self.set_mesh(out, id, resources);
                for range in &list[ranges] {
                    self.triangles(out, range.range(), 0);
                }
            }
            Shape::Skinned { mesh: id, light, bones } => {
                let mesh = &resources.meshes[id];
                if mesh.index_count == 0 {
                    return;
                }
                let uniforms = self.set_material(out, camera, material, Vertices::Skinned, resources);
                self.set_uniforms(out, bytes_of(&Uniforms { uv_scale: mesh.uv_scale, ..uniforms }));
                let beams = light.beams.map(|beam| [beam.direction.extend(0.0), beam.color.extend(0.0)]);
                self.buffer.bytes.extend_from_slice(bytes_of(&light.ambient.extend(mesh.position_scale)));
                self.buffer.bytes.extend_from_slice(bytes_of(&beams));
                for &bone in &list[bones] {
                    self.buffer.bytes.extend_from_slice(&bytes_of(&Mat4::from(bone).transpose())[..BONE]);
                }
                self.set_mesh(out, id, resources);
                self.triangles(out, 0..mesh.index_count as usize, 0);
            }
            Shape::Geometry(geometry) if geometry.indices.count > 0 => {
                let uniforms = self.set_material(out, camera, material, Vertices::Frame, resources);
                self.set_plain_uniforms(out, uniforms);
                if changed(&mut self.bound.mesh, None) {
                    set_buffers(out, &self.buffer.buffer, size_of_val(&list.vertices[..]) as u64);
                }
                self.triangles(out, geometry.indices.range(), geometry.vertices.first);
            }
            Shape::Geometry(_) => {}
        }
    }

    /// Sets the pipeline and texture, and returns the uniforms for vertices that are in the world.
    fn set_material(
        &mut self,
        out: &mut wgpu::RenderPass<'_>,
        camera: &Camera<'_>,
        material: &Material,
        vertices: Vertices,
        resources: &Resources,
    ) -> Uniforms {
        let haze = camera.view.haze_for(material);
        let depth = -Mat4::from(camera.view.view_from_world).row(2);
        let (kind, haze_plane) = match haze.map(|haze| haze.curve) {
            None => (HazeKind::None, Vec4::ZERO),
            Some(HazeCurve::Linear { start, end }) => {
                (HazeKind::Linear, (depth - Vec4::W * start) / (end - start))
            }
            Some(HazeCurve::Squared { density }) => (HazeKind::Squared, depth * density),
        };
        let textured = material.texture.is_some();
        let key = Triangles {
            vertices,
            blend: material.blend,
            cull: material.cull,
            textured,
            biased: textured && material.mip_bias != 0.0,
            haze: kind,
            depth: camera.depth,
            samples: camera.samples,
        };
        self.set_pipeline(out, Key::Triangles(key));
        let sampling = Sampling(material.filter, material.wrap);
        if let Some(id) = material.texture
            && changed(&mut self.bound.texture, (id, sampling))
        {
            out.set_bind_group(1, resources.textures[id].group(self.gpu, sampling), &[]);
            self.stats.state_changes += 1;
        }
        Uniforms {
            clip_from_vertex: camera.clip_from_world,
            uv_scale: Vec2::ONE,
            uv_offset: material.uv_offset,
            haze_plane,
            haze_color: haze.map_or(Vec3::ZERO, |haze| haze.color.to_vec3()),
            mip_bias: material.mip_bias,
        }
    }

    fn set_pipeline(&mut self, out: &mut wgpu::RenderPass<'_>, key: Key) {
        if changed(&mut self.bound.pipeline, key) {
            out.set_pipeline(self.pipelines.get(self.gpu, key));
            self.stats.state_changes += 1;
        }
    }

    fn set_scissor(&mut self, out: &mut wgpu::RenderPass<'_>, rect: Rect) {
        if changed(&mut self.bound.scissor, rect) {
            out.set_scissor_rect(rect.x, rect.y, rect.width, rect.height);
            self.stats.state_changes += 1;
        }
    }

    fn set_mesh(&mut self, out: &mut wgpu::RenderPass<'_>, id: MeshId, resources: &Resources) {
        if changed(&mut self.bound.mesh, Some(id)) {
            set_buffers(out, &resources.meshes[id].buffer, resources.meshes[id].indices_at);
        }
    }

    /// Binds a new block that starts with `bytes`.
    fn set_uniforms(&mut self, out: &mut wgpu::RenderPass<'_>, bytes: &[u8]) {
        let offset = self.buffer.align(ALIGN) as u32;
        self.buffer.bytes.extend_from_slice(bytes);
        out.set_bind_group(0, &self.buffer.group, &[offset]);
        self.bound.uniforms = None;
    }

    fn set_plain_uniforms(&mut self, out: &mut wgpu::RenderPass<'_>, uniforms: Uniforms) {
        if self.bound.uniforms != Some(uniforms) {
            self.set_uniforms(out, bytes_of(&uniforms));
            self.bound.uniforms = Some(uniforms);
        }
    }

    fn triangles(&mut self, out: &mut wgpu::RenderPass<'_>, indices: Range<usize>, first_vertex: u32) {
        if !indices.is_empty() {
            out.draw_indexed(indices.start as u32..indices.end as u32, first_vertex as i32, 0..1);
            self.stats.draws += 1;
            self.stats.triangles = self.stats.triangles.saturating_add(indices.len() as u32 / 3);
        }
    }
}

/// Stores `value`, and says whether it is new.
fn changed<T: Copy + PartialEq>(bound: &mut Option<T>, value: T) -> bool {
    bound.replace(value) != Some(value)
}

fn set_buffers(out: &mut wgpu::RenderPass<'_>, buffer: &wgpu::Buffer, indices_at: u64) {
    out.set_vertex_buffer(0, buffer.slice(..indices_at));
    out.set_index_buffer(buffer.slice(indices_at..), IndexFormat::Uint16);
}

pub fn set_viewport(out: &mut wgpu::RenderPass<'_>, rect: Rect, [near, far]: [f32; 2]) {
    out.set_viewport(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32, near, far);
}

pub fn clear(color: Color) -> LoadOp<wgpu::Color> {
    let [r, g, b] = color.to_vec3().to_array().map(f64::from);
    LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 })
}

/// The room that `blocks` small blocks of uniforms take.
pub const fn room_for(blocks: usize) -> usize {
    blocks * ALIGN
}
