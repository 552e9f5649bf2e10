//! Walks a list and writes its words and per-frame vertices.

use glam::{Affine3, Mat4, Vec2, Vec3, Vec4};
use grapnel_hal::*;

use crate::commands::{Commands, uniform_words};
use crate::depth::{HazeSource, Projection, fog_table};
use crate::programs::{BONES, CLIP, LIGHT, MAX_BONES, PLACE, Program, Programs, UV};
use crate::resources::{Resources, allocate};
use crate::words::Reg;
use crate::{Address, Buffers, Machine};

/// Linear memory for one frame's vertices and indices.
#[derive(Default)]
pub(crate) struct FrameMemory {
    bytes: Bytes,
    used: usize,
}

/// What is left of a [`FrameMemory`].
pub(crate) struct Room<'a> {
    address: Address,
    bytes: &'a mut [u8],
}

impl FrameMemory {
    /// Enough for the game, so that it never grows.
    const LEAST: usize = 256 << 10;
    const MOST: usize = 4 << 20;

    /// Makes room for all the geometry in `list`.
    pub fn begin(&mut self, machine: &mut impl Machine, list: &CommandList) -> Result<Room<'_>> {
        let needed = list.commands.iter().fold(0, |sum: usize, command| match command {
            Command::Draw(Draw { shape: Shape::Geometry(geometry), .. })
            | Command::Quads(Quads { geometry, .. }) => sum.saturating_add(stored_len(geometry)),
            _ => sum,
        });
        if needed > Self::MOST {
            return Err(Error::Exhausted {
                what: "memory for a frame's vertices",
                needed,
                available: Self::MOST,
            });
        }
        if needed.max(Self::LEAST) > self.bytes.len() {
            self.bytes = Bytes::default();
            self.bytes = allocate(machine, needed.max(Self::LEAST).next_power_of_two())?;
        }
        self.used = needed;
        let address = machine.address(&self.bytes).expect("linear memory");
        Ok(Room { address, bytes: self.bytes.get_mut().expect("memory that is never shared") })
    }

    /// Makes it visible to the GPU, and returns how many bytes were used.
    pub fn publish(&self, machine: &mut impl Machine) -> u32 {
        if self.used > 0 {
            machine.write_back(&self.bytes[..self.used]);
        }
        self.used as u32
    }
}

fn stored_len(geometry: &Geometry) -> usize {
    (geometry.vertices.count as usize * size_of::<FrameVertex>() + geometry.indices.count as usize * 2)
        .next_multiple_of(4)
}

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

pub(crate) struct Lowering<'a> {
    out: &'a mut Commands,
    room: Room<'a>,
    list: &'a CommandList,
    resources: &'a Resources,
    programs: &'a Programs,
    /// What the fog table was last made for.
    fog: Option<(HazeCurve, DepthRange)>,
}

impl<'a> Lowering<'a> {
    pub fn new(
        out: &'a mut Commands,
        room: Room<'a>,
        list: &'a CommandList,
        resources: &'a Resources,
        programs: &'a Programs,
    ) -> Self {
        out.begin();
        out.start_frame(programs);
        Self { out, room, list, resources, programs, fog: None }
    }

    pub fn pass(&mut self, pass: Pass, buffers: Buffers) {
        let draws_before = self.out.draws();
        self.out.bind_target(buffers);
        for (view, draws) in pass.views().filter(|(_, draws)| draws.clone().next().is_some()) {
            let camera = Camera::new(view, pass);
            self.out.viewport(view.viewport);
            self.out.scissor(view.viewport);
            self.out.depth_map(&camera.projection);
            draws.for_each(|draw| self.draw(&camera, draw));
        }
        pass.quads().for_each(|quads| self.quads(pass.target.size, quads));
        if self.out.draws() > draws_before {
            self.out.flush_target();
        }
    }

    fn draw(&mut self, camera: &Camera, Draw { material, shape }: &Draw) {
        let haze = camera.view.haze_for(material).map(|haze| (haze, camera.projection.haze));
        if let Some((Haze { curve, .. }, HazeSource::Table)) = haze
            && self.fog.replace((curve, camera.view.depth)) != self.fog
        {
            self.out.stream([Reg::FOG_LUT_INDEX, Reg::FOG_LUT_DATA], 0, &fog_table(curve, camera.view.depth));
        }
        self.material(material, haze, true);

        match *shape {
            Shape::Cells { mesh, transform, ranges } => {
                let mesh = &self.resources.meshes[mesh];
                let mut view_from_steps = camera.view.view_from_world * transform;
                view_from_steps.matrix3 *= mesh.position_scale;
                // A 24-bit float holds every whole number up to 2^17.
                let origin = eye_of(&view_from_steps, 65_536.0);
                self.out.set_uniforms(CLIP, rows(&camera.projection, &view_from_steps, origin));
                self.out.set_uniforms(PLACE, [(-origin).extend(1.0)]);
                self.source(self.programs.world, mesh.vertices.address, mesh.uv_scale, material);
                for range in &self.list[ranges] {
                    self.out.draw(mesh.indices.address + range.first * 2, range.count);
                }
            }
            Shape::Skinned { mesh, light, bones } => {
                let mesh = &self.resources.meshes[mesh];
                self.out.set_uniforms(CLIP, camera.rows_from_eye);
                self.out.set_uniforms(PLACE, [Vec3::splat(mesh.position_scale).extend(1.0)]);
                self.pose(&light, &self.list[bones], camera.eye);
                self.source(self.programs.skin, mesh.vertices.address, mesh.uv_scale, material);
                self.out.draw(mesh.indices.address, mesh.index_count);
            }
            Shape::Geometry(geometry) => {
                self.out.set_uniforms(CLIP, camera.rows_from_eye);
                self.geometry(self.programs.color, geometry, material, |position| position - camera.eye);
            }
        }
        self.out.spill();
    }

    fn quads(&mut self, size: Size, Quads { material, scissor, geometry }: &Quads) {
        self.out.viewport(size.into());
        self.out.scissor(*scissor);
        self.material(material, None, false);
        let scale = -2.0 / size.to_vec2();
        self.out.set_uniforms(CLIP, [Vec4::new(scale.y, scale.x, 0.0, 0.0), Vec4::new(1.0, 1.0, -0.5, 1.0)]);
        // On its side, the GPU gives a pixel on an edge to the lower right. A corner on a pixel's centre line
        // moves a sixteenth back, which gives the top-left rule's pixels under any rule.
        let off_centre = |at: f32| if (at * 16.0 + 16_384.5) as i32 & 15 == 8 { at - 0.0625 } else { at };
        self.geometry(self.programs.flat, *geometry, material, |at| {
            Vec3::new(off_centre(at.x), off_centre(at.y), 0.0)
        });
        self.out.spill();
    }

    fn material(&mut self, material: &Material, haze: Option<(Haze, HazeSource)>, tests_depth: bool) {
        let texture = material.texture.map(|id| &self.resources.textures[id]);
        self.out.shade(material, [texture, self.resources.ramp()], haze);
        self.out.merge(material, tests_depth);
    }

    fn source(&mut self, program: Program, vertices: Address, uv_scale: Vec2, material: &Material) {
        // Whole repeats would only cost bits.
        let [u, v] = [0, 1].map(|axis| match (material.uv_offset[axis], material.wrap[axis]) {
            (offset, Wrap::Repeat) => offset - offset as i32 as f32,
            (offset, Wrap::Clamp) => offset,
        });
        self.out.set_uniforms(UV, [Vec4::new(uv_scale.x, uv_scale.y, u, v)]);
        self.out.program(program, vertices);
    }

    fn pose(&mut self, light: &Light, bones: &[Affine3], eye: Vec3) {
        let step = 1.0 / 255.0;
        let [first, second] =
            light.beams.map(|beam| [beam.direction.extend(0.0), (beam.color * step).extend(0.0)]);
        self.out.set_uniforms(
            LIGHT,
            [light.ambient.extend(1.0) * step, first[0], first[1], second[0], second[1]],
        );
        let mut rows = [[[0; 4]; 3]; MAX_BONES as usize];
        for (rows, bone) in rows.iter_mut().zip(bones) {
            let from_eye = bone.translation - eye;
            *rows = [0, 1, 2].map(|row| uniform_words(bone.matrix3.row(row).extend(from_eye[row])));
        }
        self.out.load_uniforms(BONES, rows[..bones.len()].as_flattened());
    }

    /// Copies triangles to where the GPU can read them, with each position moved, and draws them.
    fn geometry(
        &mut self,
        program: Program,
        geometry: Geometry,
        material: &Material,
        moved: impl Fn(Vec3) -> Vec3,
    ) {
        let (vertices, indices) = (&self.list[geometry.vertices], &self.list[geometry.indices]);
        let (address, len) = (self.room.address, stored_len(&geometry));
        let stored = self.room.bytes.split_off_mut(..len).expect("room was made for every command");
        self.room.address += len as u32;

        let (for_vertices, for_indices) = stored.split_at_mut(size_of_val(vertices));
        for (copy, vertex) in bytemuck::cast_slice_mut(for_vertices).iter_mut().zip(vertices) {
            *copy = FrameVertex { position: moved(vertex.position), ..*vertex };
        }
        for_indices[..size_of_val(indices)].copy_from_slice(bytemuck::cast_slice(indices));
        self.source(program, address, Vec2::ONE, material);
        self.out.draw(address + size_of_val(vertices) as u32, geometry.indices.count);
    }
}
