//! Walks a list and writes its words and per-frame vertices.

use glam::{Affine3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use grapnel_hal::*;

use crate::commands::{Commands, uniform_words};
use crate::depth::{HazeSource, Projection};
use crate::gathered::Gathered;
use crate::programs::{BONES, CLIP, GRID, LIGHT, MAX_BONES, PLACE, Program, Programs, UV, style_rows};
use crate::resources::{PlacedMesh, PlacedTexture};
use crate::state::{TEXTURE0, VERTEX};
use crate::{Address, BUFFER, Buffers, CANVAS, Citro3d, Machine};

/// A view, ready for draws.
struct Camera<'a> {
    view: &'a View,
    projection: Projection,
    /// Where it is in the world.
    eye: Vec3,
    /// The rows for positions that count from the eye.
    rows_from_eye: [Vec4; 5],
}

impl<'a> Camera<'a> {
    fn new(view: &'a View, pass: Pass) -> Self {
        let (projection, eye) = (Projection::new(view, pass), eye_of(&view.view_from_world, MAX_MAGNITUDE));
        Self { view, rows_from_eye: rows(&projection, &view.view_from_world, eye), projection, eye }
    }
}

/// The whole-numbered point by a camera, within `reach` along each axis. Any point would be correct, and this
/// one loses least.
fn eye_of(view_from_local: &Affine3, reach: f32) -> Vec3 {
    let matrix = view_from_local.matrix3;
    let cofactors = [
        matrix.y_axis.cross(matrix.z_axis),
        matrix.z_axis.cross(matrix.x_axis),
        matrix.x_axis.cross(matrix.y_axis),
    ];
    let scaled = view_from_local.translation / -matrix.x_axis.dot(cofactors[0]);
    // A flattened space has no such point, and the cast makes zero of its NaN.
    Vec3::from(cofactors.map(|row| (row.dot(scaled) as i32).clamp(-reach as i32, reach as i32) as f32))
}

/// A projection's rows for positions that count from `origin` in some other space.
fn rows(projection: &Projection, view_from_local: &Affine3, origin: Vec3) -> [Vec4; 5] {
    let moved = Affine3 { translation: view_from_local.transform_point3(origin), ..*view_from_local };
    let transposed = Mat4::from(moved).transpose();
    projection.rows.map(|row| transposed * row)
}

pub(crate) struct Lowering<'a, M: Machine> {
    pub out: &'a mut Commands,
    pub data: &'a mut FrameMemory,
    pub gathered: &'a mut Gathered,
    pub list: &'a CommandList,
    pub residents: &'a Residents<Citro3d<M>>,
    pub programs: &'a Programs,
    pub ramp: &'a PlacedTexture,
}

impl<M: Machine> Lowering<'_, M> {
    pub fn pass(&mut self, pass: Pass, buffers: Buffers, canvas_texture: &PlacedTexture) {
        let (size, plain) = (pass.target.size, Material { filter: Filter::Nearest, ..Material::default() });
        self.gathered.start_pass();
        match pass.canvas {
            None => self.out.bind_target(buffers, BUFFER),
            Some(canvas) => {
                // The target's depths were cleared, and are the same in any shape of buffer.
                self.out.bind_target(Buffers { color: canvas_texture.address, ..buffers }, CANVAS);
                let Vec2 { x: right, y: bottom } = canvas.size.to_vec2();
                let whole = Quad::filled([0.0, 0.0, right, bottom], pass.target.clear);
                self.material(&plain, None, None, false);
                self.out.show_only(VERTEX);
                self.flat(canvas.size, canvas.size.into(), &plain, &whole.0, &Quad::INDICES);
            }
        }
        for (view, draws) in pass.styled_views().filter(|(_, draws)| draws.clone().next().is_some()) {
            let camera = Camera::new(view, pass);
            self.out.viewport(view.viewport, view.viewport);
            self.out.depth_map(&camera.projection);
            draws.for_each(|(style, draw, picks)| self.draw(&camera, style, draw, picks));
        }
        if let Some(canvas) = pass.canvas {
            self.out.flush_target();
            self.out.bind_target(buffers, BUFFER);
            let (area, Vec2 { x: right, y: bottom }) = (canvas.area(size), canvas.size.to_vec2());
            let enlarged = Quad::filled([0.0, 0.0, right, bottom], Color::WHITE).0.map(|corner| {
                let position =
                    corner.position * canvas.scale as f32 + Vec3::new(area.x as f32, area.y as f32, 0.0);
                FrameVertex::new(position, 1.0 - corner.position.yx() / CANVAS.to_vec2(), corner.color)
            });
            self.material(&plain, Some(canvas_texture), None, false);
            self.out.show_only(TEXTURE0);
            self.flat(size, area, &plain, &enlarged, &Quad::INDICES);
        }
        for Quads { material, scissor, geometry } in pass.quads() {
            self.material(material, material.texture.map(|id| &self.residents.textures[id]), None, false);
            self.flat(size, *scissor, material, &self.list[geometry.vertices], &self.list[geometry.indices]);
        }
        self.out.flush_target();
    }

    fn draw(
        &mut self,
        camera: &Camera,
        style: &Style,
        Draw { material, shape }: &Draw,
        picks: Option<&[Pick]>,
    ) {
        let haze = camera.view.haze_for(material).map(|haze| (haze, camera.projection.haze));
        if let Some((Haze { curve, .. }, HazeSource::Table)) = haze {
            self.out.fog_table(curve, camera.view.depth);
        }
        let texture = material.texture.map(|id| &self.residents.textures[id]);
        self.material(material, texture, haze, true);
        if !self.programs.styles.is_empty() {
            self.out.set_uniforms(GRID, style_rows(style, camera.view.viewport.size()));
        }
        let rounding = texture.map_or(Vec2::ZERO, |texture| material.uv_rounding(texture.size));
        let offset = material.least_uv_offset() + rounding;
        match *shape {
            Shape::Cells { mesh, transform, ranges } => {
                let placed @ PlacedMesh { mesh, .. } = &self.residents.meshes[mesh];
                let mut view_from_steps = camera.view.view_from_world * transform;
                view_from_steps.matrix3 *= mesh.position_scale;
                // A 24-bit float holds every whole number up to 2^17.
                let origin = eye_of(&view_from_steps, 65_536.0);
                self.out.set_uniforms(CLIP, rows(&camera.projection, &view_from_steps, origin));
                self.out.set_uniforms(PLACE, [(-origin).extend(1.0)]);
                self.source(self.programs.world, placed.vertices, [mesh.uv_scale, offset]);
                self.triangles(placed, &self.list[ranges], picks);
            }
            Shape::Skinned { mesh, light, bones } => {
                let placed @ PlacedMesh { mesh, .. } = &self.residents.meshes[mesh];
                self.out.set_uniforms(CLIP, camera.rows_from_eye);
                self.out.set_uniforms(PLACE, [Vec3::splat(mesh.position_scale).extend(1.0)]);
                let uv_map =
                    if style.ramp { [Vec2::ZERO, Vec2::splat(0.5)] } else { [mesh.uv_scale, offset] };
                self.light(&light, [style.swell * mesh.position_scale, f32::from(style.ramp) * 0.5]);
                self.pose(&self.list[bones], camera.eye);
                self.source(self.programs.skin, placed.vertices, uv_map);
                self.triangles(placed, &[mesh.whole()], picks);
            }
            Shape::Geometry(Geometry { vertices, indices }) => {
                self.out.set_uniforms(CLIP, camera.rows_from_eye);
                let vertices = self.data.vertices(&self.list[vertices], |position| position - camera.eye);
                self.source(self.programs.color, vertices, [Vec2::ONE, offset]);
                self.out.draw(self.data.copy(&self.list[indices]), indices.count);
            }
        }
        self.out.spill();
    }

    /// Draws a mesh's picks if there are any, and otherwise its ranges.
    fn triangles(&mut self, placed: &PlacedMesh, ranges: &[IndexRange], picks: Option<&[Pick]>) {
        match picks.map(|picks| self.gathered.indices(placed, picks, self.data)) {
            Some((indices, count)) => self.out.draw(indices, count),
            None => {
                ranges.iter().for_each(|range| self.out.draw(placed.indices + range.first * 2, range.count))
            }
        }
    }

    /// Draws triangles in the pixels of a picture of `size`.
    fn flat(
        &mut self,
        size: Size,
        scissor: Rect,
        material: &Material,
        vertices: &[FrameVertex],
        indices: &[u16],
    ) {
        self.out.viewport(size.into(), scissor);
        let scale = -2.0 / size.to_vec2();
        self.out.set_uniforms(CLIP, [Vec4::new(scale.y, scale.x, 0.0, 0.0), Vec4::new(1.0, 1.0, -0.5, 1.0)]);
        // On its side, the GPU gives a pixel on an edge to the lower right. A corner on a pixel's centre line
        // moves a sixteenth back, which gives the top-left rule's pixels under any rule.
        let off_centre = |at: f32| if (at * 16.0 + 16_384.5) as i32 & 15 == 8 { at - 0.0625 } else { at };
        let vertices = self.data.vertices(vertices, |at| Vec3::new(off_centre(at.x), off_centre(at.y), 0.0));
        self.source(self.programs.flat, vertices, [Vec2::ONE, material.least_uv_offset()]);
        self.out.draw(self.data.copy(indices), indices.len() as u32);
        self.out.spill();
    }

    fn material(
        &mut self,
        material: &Material,
        texture: Option<&PlacedTexture>,
        haze: Option<(Haze, HazeSource)>,
        tests_depth: bool,
    ) {
        self.out.shade(material, texture, self.ramp, haze, self.programs.styles.contains(Features::AFFINE));
        self.out.merge(material, tests_depth);
    }

    fn source(&mut self, program: Program, vertices: Address, [scale, offset]: [Vec2; 2]) {
        self.out.set_uniforms(UV, [Vec4::new(scale.x, scale.y, offset.x, offset.y)]);
        self.out.program(program, vertices);
    }

    fn light(&mut self, Light { ambient, beams: [first, second] }: &Light, [swell, ramp]: [f32; 2]) {
        let step = 1.0 / 255.0;
        let [first_color, second_color] = [first, second].map(|beam| (beam.color * step).extend(0.0));
        let (first, second) = (first.direction.extend(swell), second.direction.extend(ramp));
        self.out.set_uniforms(LIGHT, [ambient.extend(1.0) * step, first, first_color, second, second_color]);
    }

    fn pose(&mut self, bones: &[Affine3], eye: Vec3) {
        let mut rows = [[[0; 4]; 3]; MAX_BONES as usize];
        for (rows, bone) in rows.iter_mut().zip(bones) {
            let from_eye = bone.translation - eye;
            *rows = [0, 1, 2].map(|row| uniform_words(bone.matrix3.row(row).extend(from_eye[row])));
        }
        self.out.load_uniforms(BONES, rows[..bones.len()].as_flattened());
    }
}
