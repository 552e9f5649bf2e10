//! A frame's scenes, and the draws in them.

use core::f32::consts::LOG2_E;

use glam::{Affine3, Mat4, Vec2, Vec4};
use grapnel_hal::*;

use crate::api::*;
use crate::programs::{BONES, Programs, Vertices};
use crate::resources::Resources;
use crate::surfaces::Plan;

pub(crate) struct Frame<'a, A> {
    pub api: &'a mut A,
    pub programs: &'a Programs,
    pub resources: &'a Resources,
    list: &'a CommandList,
    /// The list's vertices and indices in mapped memory.
    geometry: [Address; 2],
    scene: Option<ColorSurface>,
    /// What the context holds, as far as this scene has set it.
    held: Held,
    stats: FrameStats,
}

#[derive(Default)]
struct Held {
    viewport: Option<[[f32; 2]; 3]>,
    cull: Option<CullMode>,
    depth: Option<(bool, bool)>,
    vertex: Option<VertexProgram>,
    fragment: Option<FragmentProgram>,
    vertices: Option<Address>,
    textures: [Option<TextureState>; 3],
}

/// A view, as its draws need it.
struct Camera {
    view: View,
    clip_from_world: Mat4,
    depth_from_world: Vec4,
    /// The edges that clip planes must hold, where they are not the target's.
    frame: Option<[f32; 4]>,
    depth_test: bool,
}

/// Makes a call unless the context holds its argument already.
macro_rules! set {
    ($frame:ident . $field:ident $([$n:expr])? = $value:expr => $call:expr) => {
        if $frame.held.$field $([$n])?.replace($value) != Some($value) {
            $frame.stats.state_changes += 1;
            $call;
        }
    };
}

impl<'a, A: Api> Frame<'a, A> {
    pub fn new(
        api: &'a mut A,
        programs: &'a Programs,
        resources: &'a Resources,
        list: &'a CommandList,
        geometry: [Address; 2],
    ) -> Self {
        let stats = FrameStats {
            command_bytes: (size_of_val(&*list.vertices) + size_of_val(&*list.indices)) as u32,
            ..FrameStats::default()
        };
        Self { api, programs, resources, list, geometry, scene: None, held: Held::default(), stats }
    }

    /// Draws a pass, and has its last scene notify `number`.
    pub fn draw(mut self, pass: Pass, plan: &Plan, number: u32) -> Result<FrameStats> {
        let drawn = self.scenes(pass, plan);
        // A scene left open would make every later frame fail too.
        let ended = self.scene.map_or(Ok(()), |_| self.api.end_scene(drawn.is_ok().then_some(number)));
        drawn.and(ended).map(|()| self.stats)
    }

    fn scenes(&mut self, pass: Pass, plan: &Plan) -> Result<()> {
        let size = pass.target.size;
        self.begin(&plan.views)?;
        self.clear(pass.target)?;
        for (view, draws) in pass.views() {
            let camera = self.camera(view, view.viewport, size, true);
            for draw in draws {
                self.shape(&camera, &draw.material, &draw.shape)?;
            }
        }
        if let Some(scenes) = &plan.post {
            self.post(&pass.post.copied().unwrap_or_default(), &plan.views.color, scenes)?;
        }
        for quads in pass.quads() {
            let camera = self.camera(&View::overlay(size), quads.scissor, size, false);
            self.shape(&camera, &quads.material, &Shape::Geometry(quads.geometry))?;
        }
        Ok(())
    }

    /// Ends the open scene, if there is one, and begins another with a viewport over all of it.
    pub fn begin(&mut self, scene: &Scene) -> Result<()> {
        if self.scene.take().is_some() {
            self.api.end_scene(None)?;
        }
        self.api.begin_scene(scene)?;
        (self.scene, self.held) = (Some(scene.color), Held::default());
        self.viewport(scene.color.size.into(), [0.0, 1.0]);
        Ok(())
    }

    fn viewport(&mut self, rect: Rect, [near, far]: [f32; 2]) {
        let half = rect.size().to_vec2() * 0.5;
        let axes = [[rect.x as f32 + half.x, half.x], [rect.y as f32 + half.y, -half.y], [near, far - near]];
        set!(self.viewport = axes => self.api.set_viewport(axes));
    }

    /// Sets a view's viewport. Its draws stay inside `bounds`.
    fn camera(&mut self, view: &View, bounds: Rect, target: Size, depth_test: bool) -> Camera {
        self.viewport(view.viewport, view.depth.slice);
        let to_clip = |x: u32, y: u32| {
            let pixels = Vec2::new((x - view.viewport.x) as f32, (y - view.viewport.y) as f32);
            (pixels / view.viewport.size().to_vec2() - 0.5) * Vec2::new(2.0, -2.0)
        };
        let (top_left, bottom_right) =
            (to_clip(bounds.x, bounds.y), to_clip(bounds.x + bounds.width, bounds.y + bounds.height));
        Camera {
            view: *view,
            clip_from_world: view.clip_from_world(),
            depth_from_world: -Mat4::from(view.view_from_world).row(2),
            frame: (bounds != target.into()).then_some([
                top_left.x,
                bottom_right.x,
                bottom_right.y,
                top_left.y,
            ]),
            depth_test,
        }
    }

    /// Covers the target in haze of the clear colour, which unlike a vertex colour is not halved.
    fn clear(&mut self, target: &Target) -> Result<()> {
        let haze = Some(Haze { color: target.clear, curve: HazeCurve::Linear { start: -1.0, end: 0.0 } });
        let view = View { haze, ..View::overlay(target.size) };
        let camera = Camera {
            view,
            clip_from_world: Mat4::IDENTITY,
            depth_from_world: Vec4::ZERO,
            frame: None,
            depth_test: false,
        };
        self.surface(&camera, &Material::default(), Vertices::Float, &Affine3::IDENTITY, Vec2::ONE, &[])?;
        self.triangles(self.resources.cover, 0, 3)
    }

    fn shape(&mut self, camera: &Camera, material: &Material, shape: &Shape) -> Result<()> {
        let (list, resources) = (self.list, self.resources);
        match shape {
            Shape::Cells { mesh, transform, ranges } => {
                let mesh = &resources.meshes[*mesh];
                let transform = scaled(transform, mesh.position_scale);
                self.surface(camera, material, Vertices::Static, &transform, mesh.uv_scale, &[])?;
                list[*ranges]
                    .iter()
                    .try_for_each(|range| self.triangles(mesh.memory.parts, range.first, range.count))
            }
            Shape::Skinned { mesh, light, bones } => {
                let mesh = &resources.meshes[*mesh];
                let mut rows = [[0.0; 12]; BONES];
                for (rows, bone) in rows.iter_mut().zip(&list[*bones]) {
                    rows.copy_from_slice(
                        &Mat4::from(scaled(bone, mesh.position_scale)).transpose().as_ref()[..12],
                    );
                }
                let [first, second] = light.beams;
                let light = [light.ambient, first.direction, first.color, second.direction, second.color]
                    .map(|v| v.extend(0.0));
                let own = [rows[..bones.count as usize].as_flattened(), bytemuck::cast_slice(&light)];
                self.surface(camera, material, Vertices::Skinned, &Affine3::IDENTITY, mesh.uv_scale, &own)?;
                self.triangles(mesh.memory.parts, 0, mesh.index_count)
            }
            Shape::Geometry(Geometry { vertices, indices }) => {
                self.surface(camera, material, Vertices::Float, &Affine3::IDENTITY, Vec2::ONE, &[])?;
                let first_vertex = self.geometry[0] + vertices.first * size_of::<FrameVertex>() as u32;
                self.triangles([first_vertex, self.geometry[1]], indices.first, indices.count)
            }
        }
    }

    /// Sets all that a draw needs. `own` are the uniforms that only its kind of vertices has.
    fn surface(
        &mut self,
        camera: &Camera,
        material: &Material,
        vertices: Vertices,
        transform: &Affine3,
        uv_scale: Vec2,
        own: &[&[f32]],
    ) -> Result<()> {
        let vertex = &self.programs.surface_vertex[vertices as usize][usize::from(camera.frame.is_some())];
        let multisample = self.scene.is_some_and(|color| color.downscale);
        let fragment = self.programs.surface_fragment[material.blend as usize][usize::from(multisample)];
        let cull = match material.cull {
            Cull::None => CullMode::None,
            Cull::Back => CullMode::Clockwise,
            Cull::Front => CullMode::CounterClockwise,
        };
        self.pipeline(
            vertex.program,
            fragment,
            cull,
            (camera.depth_test, camera.depth_test && material.blend.writes_depth()),
        );
        self.texture(0, self.resources.texture(material))?;

        let world = Mat4::from(*transform);
        let (to_clip, to_depth) =
            ((camera.clip_from_world * world).transpose(), world.transpose() * camera.depth_from_world);
        let to_uv = [uv_scale.x, uv_scale.y, material.uv_offset.x, material.uv_offset.y];
        let haze = camera.view.haze_for(material);
        let curve = match haze.map(|haze| haze.curve) {
            None => [0.0; 4],
            Some(HazeCurve::Linear { start, end }) => [1.0 / (end - start), start / (start - end), 0.0, 0.0],
            Some(HazeCurve::Squared { density }) => [0.0, 0.0, -density * density * LOG2_E, 0.0],
        };
        let color = haze.map_or(Vec4::ZERO, |haze| haze.color.to_vec4());
        let shared: [&[f32]; 5] = [to_clip.as_ref(), to_depth.as_ref(), &to_uv, &curve, color.as_ref()];
        let values = shared
            .into_iter()
            .chain(own.iter().copied())
            .chain(camera.frame.as_ref().map(|frame| &frame[..]));
        self.uniforms(Stage::Vertex, &vertex.uniforms, values)
    }

    pub fn pipeline(
        &mut self,
        vertex: VertexProgram,
        fragment: FragmentProgram,
        cull: CullMode,
        depth: (bool, bool),
    ) {
        set!(self.vertex = vertex => self.api.set_vertex_program(vertex));
        set!(self.fragment = fragment => self.api.set_fragment_program(fragment));
        set!(self.cull = cull => self.api.set_cull_mode(cull));
        set!(self.depth = depth => self.api.set_depth(depth.0, depth.1));
    }

    pub fn texture(&mut self, unit: usize, texture: TextureState) -> Result<()> {
        set!(self.textures[unit] = texture => self.api.set_texture(unit as u32, &texture)?);
        Ok(())
    }

    pub fn uniforms<'v>(
        &mut self,
        stage: Stage,
        parameters: &[Parameter],
        values: impl IntoIterator<Item = &'v [f32]>,
    ) -> Result<()> {
        self.api.reserve_uniforms(stage)?;
        parameters.iter().zip(values).try_for_each(|(&parameter, values)| {
            self.stats.command_bytes += size_of_val(values) as u32;
            self.api.set_uniform(stage, parameter, values)
        })
    }

    pub fn triangles(&mut self, [vertices, indices]: [Address; 2], first: u32, count: u32) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        if self.held.vertices.replace(vertices) != Some(vertices) {
            self.api.set_vertices(vertices)?;
        }
        self.stats.draws += 1;
        self.stats.triangles += count / 3;
        self.api.draw(indices + first * 2, count)
    }
}

fn scaled(transform: &Affine3, scale: f32) -> Affine3 {
    Affine3::from_mat3_translation(transform.matrix3 * scale, transform.translation)
}
