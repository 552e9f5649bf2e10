//! Turns a list into GL calls.

use bytemuck::cast_slice;
use glam::{Mat4, Vec2, Vec3, Vec4};
use grapnel_hal::{Blend, CommandList, FrameStats, HazeCurve, Limits, Material, Pass, Result, Shape, View};

use crate::programs::{HazeKind, Key, Uniform};
use crate::resources::{Resources, Sampling};
use crate::screen::{Canvas, Screens};
use crate::state::{State, Vertices};

/// Turns Y over, and takes depth from 0 to W onto −W to W.
const GL_FROM_CLIP: Mat4 =
    Mat4::from_cols(Vec4::X, Vec4::NEG_Y, Vec4::new(0.0, 0.0, 2.0, 0.0), Vec4::new(0.0, 0.0, -1.0, 1.0));

/// A frame being drawn.
pub struct Frame<'a> {
    pub state: State<'a>,
    pub resources: &'a Resources,
}

/// What the draws under one view share.
struct Camera<'a> {
    view: &'a View,
    gl_from_world: Mat4,
    /// The plane that gives a point's depth.
    depth: Vec4,
}

impl<'a> Camera<'a> {
    fn new(view: &'a View) -> Self {
        let camera = Mat4::from(view.view_from_world);
        Self { view, gl_from_world: GL_FROM_CLIP * view.clip_from_view() * camera, depth: -camera.row(2) }
    }
}

impl<'a> Frame<'a> {
    pub fn new(state: State<'a>, resources: &'a Resources) -> Self {
        Self { state, resources }
    }

    pub fn list(mut self, screens: &Screens, list: &CommandList) -> Result<FrameStats> {
        let (vertices, indices) = (cast_slice(&list.vertices), cast_slice(&list.indices));
        if !indices.is_empty() {
            self.resources.frame.fill(self.state.gl, vertices, indices, glow::STREAM_DRAW);
            self.state.stats.command_bytes += (vertices.len() + indices.len()) as u32;
        }
        for pass in list.passes() {
            self.screen(screens.get(pass.target.screen)?, pass, list)?;
        }
        Ok(self.state.stats)
    }

    fn screen(&mut self, canvas: &Canvas, pass: Pass<'_>, list: &CommandList) -> Result<()> {
        let (gl, size) = (self.state.gl, pass.target.size);
        let post = pass.post.zip(canvas.unfiltered.as_ref());
        let resolved = post.map_or(&canvas.picture, |(_, unfiltered)| unfiltered);
        self.state.bind(Some(canvas.multisampled.as_ref().unwrap_or(resolved).framebuffer), size);
        self.state.clear(pass.target.clear);
        for (view, mut draws) in pass.views() {
            let camera = Camera::new(view);
            self.state.viewport(view.viewport);
            self.state.depth(Some(view.depth.slice));
            draws.try_for_each(|draw| self.draw(&camera, &draw.material, &draw.shape, list))?;
        }
        // The scissor also bounds a resolve.
        self.state.viewport(size.into());
        self.state.depth(None);
        if let Some(multisampled) = &canvas.multisampled {
            multisampled.resolve(gl, resolved);
            self.state.bind(Some(resolved.framebuffer), size);
        }
        if let Some((post, unfiltered)) = post {
            gl.discard(&[gl.depth.1]);
            self.post(canvas, unfiltered, post)?;
        }

        let overlay = View::overlay(size);
        let camera = Camera::new(&overlay);
        for quads in pass.quads() {
            self.state.scissor(quads.scissor);
            self.draw(&camera, &quads.material, &Shape::Geometry(quads.geometry), list)?;
        }
        gl.discard(&[gl.depth.1]);
        Ok(())
    }

    fn draw(
        &mut self,
        camera: &Camera<'_>,
        material: &Material,
        shape: &Shape,
        list: &CommandList,
    ) -> Result<()> {
        match *shape {
            Shape::Cells { mesh, transform, ranges } => {
                let mesh = &self.resources.meshes[mesh];
                let placement = Mat4::from(transform) * Mat4::from_scale(Vec3::splat(mesh.position_scale));
                self.material(camera, material, false, placement, mesh.uv_scale)?;
                self.state.vertices(mesh.buffers, Vertices::Static);
                list[ranges].iter().for_each(|range| self.state.triangles(range.range()));
            }
            Shape::Skinned { mesh, light, bones } => {
                let mesh = &self.resources.meshes[mesh];
                self.material(camera, material, true, Mat4::IDENTITY, mesh.uv_scale)?;
                let [first, second] = light.beams;
                let light = [light.ambient, first.direction, first.color, second.direction, second.color];
                self.state.uniform(Uniform::Light, &light.map(|vector| vector.extend(mesh.position_scale)));
                let mut rows = [[Vec4::ZERO; 3]; Limits::MAX.bones as usize];
                for (rows, &bone) in rows.iter_mut().zip(&list[bones]) {
                    *rows = [0, 1, 2].map(|row| Mat4::from(bone).row(row));
                }
                self.state.uniform(Uniform::Bones, rows[..bones.count as usize].as_flattened());
                self.state.vertices(mesh.buffers, Vertices::Skinned);
                self.state.triangles(0..mesh.index_count);
            }
            Shape::Geometry(geometry) => {
                self.material(camera, material, false, Mat4::IDENTITY, Vec2::ONE)?;
                self.state.vertices(self.resources.frame, Vertices::Frame(geometry.vertices.first));
                self.state.triangles(geometry.indices.range());
            }
        }
        Ok(())
    }

    fn material(
        &mut self,
        camera: &Camera<'_>,
        material: &Material,
        skinned: bool,
        world_from_vertex: Mat4,
        uv_scale: Vec2,
    ) -> Result<()> {
        let haze = camera.view.haze_for(material);
        let (kind, plane) = haze.map_or((HazeKind::None, Vec4::ZERO), |haze| match haze.curve {
            HazeCurve::Linear { start, end } => {
                (HazeKind::Linear, (camera.depth - Vec4::W * start) / (end - start))
            }
            HazeCurve::Squared { density } => (HazeKind::Squared, camera.depth * density),
        });
        self.state.program(Key::Triangles {
            skinned,
            textured: material.texture.is_some(),
            biased: material.texture.is_some() && material.mip_bias != 0.0,
            cut_out: material.blend == Blend::CutOut,
            blended: !material.blend.writes_depth(),
            haze: kind,
        })?;
        self.state.raster(material.blend, material.cull);
        if let Some(id) = material.texture {
            self.state.texture(0, &self.resources.textures[id], Sampling(material.filter, material.wrap));
        }
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = camera.gl_from_world * world_from_vertex;
        let (uv, plane) = ((uv_scale, material.uv_offset).into(), world_from_vertex.transpose() * plane);
        self.state.uniform(Uniform::Vertex, &[x_axis, y_axis, z_axis, w_axis, uv, plane]);
        let color = haze.map_or(Vec3::ZERO, |haze| haze.color.to_vec3());
        self.state.uniform(Uniform::Fragment, &[color.extend(material.mip_bias)]);
        Ok(())
    }
}
