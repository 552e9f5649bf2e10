//! The draws of views and of quads, as calls of one vertex and fragment program.

use alloc::vec::Vec;
use core::cell::Cell;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3, Mat4, Vec2, Vec3, Vec4};

use super::Uploaded;
use crate::*;

bitflags::bitflags! {
    /// What the program for triangles must do beyond placing a vertex and passing on its colour, doubled.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Shading: u16 {
        /// Moves and lights each vertex with [`Call::skin`].
        const SKINNED = 1 << 0;
        /// Multiplies by the material's texture.
        const TEXTURED = 1 << 1;
        /// Reads that with [`Constants::mip_bias`].
        const BIASED = 1 << 2;
        /// Discards where alpha is under a half.
        const CUT_OUT = 1 << 3;
        /// Hands alpha on to the blender. Other draws may write 1.
        const BLENDED = 1 << 4;
        /// Mixes in `saturate(h)` of the haze's colour, where `h` comes from [`Constants::haze_plane`].
        const LINEAR_HAZE = 1 << 5;
        /// Mixes in `1 − exp(−h²)` of it.
        const SQUARED_HAZE = 1 << 6;
        /// [`Style::snapped`], with [`Constants::snap_cells`].
        const SNAP = 1 << 7;
        /// [`Style::affine_weight`], with [`Constants::affine_depth`].
        const AFFINE = 1 << 8;
        /// [`Style::swollen`], with [`Constants::swell`].
        const SWELL = 1 << 9;
        /// Takes the cosines to the two beams in place of a vertex's UV. The UV's scale and offset do the rest.
        const RAMP = 1 << 10;
    }
}

impl Shading {
    /// Whether a style changes it.
    pub fn is_styled(self) -> bool {
        self.intersects(Self::SNAP | Self::AFFINE | Self::SWELL | Self::RAMP)
    }
}

/// The uniforms of a [`Call`]: eight vectors, of which a fragment program needs only the seventh.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Constants {
    /// From a vertex's position as it is stored, or as its bones leave it, to the device's clip space.
    pub clip_from_vertex: Mat4,
    /// Multiplies a vertex's UV as it is stored.
    pub uv_scale: Vec2,
    /// Is added to that.
    pub uv_offset: Vec2,
    /// Its dot product with that position, and a W of 1, is the place `h` along the haze's curve.
    pub haze_plane: Vec4,
    /// From 0 to 1.
    pub haze_color: Vec3,
    /// [`Material::mip_bias`].
    pub mip_bias: f32,
    /// Cells of the grid in half the viewport, across and down; zero if nothing snaps.
    pub snap_cells: Vec2,
    /// [`Style::affine`], or zero.
    pub affine_depth: f32,
    /// [`Style::swell`].
    pub swell: f32,
}

impl Constants {
    /// Its fields, four floats at a time.
    pub fn vectors(&self) -> &[Vec4; 8] {
        bytemuck::cast_ref(self)
    }
}

/// How a call's vertices lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vertices {
    /// [`VertexLayout::Static16`].
    Static,
    /// [`VertexLayout::Skinned20`].
    Skinned,
    /// [`FrameVertex`].
    Frame,
}

impl Vertices {
    /// Bytes from one vertex to the next.
    pub const fn stride(self) -> usize {
        match self {
            Self::Static => VertexLayout::Static16.stride(),
            Self::Skinned => VertexLayout::Skinned20.stride(),
            Self::Frame => size_of::<FrameVertex>(),
        }
    }
}

/// The uniforms that only a skinned call has.
#[derive(Clone, Copy, Debug)]
pub struct Skin<'a> {
    light: Light,
    bones: &'a [Affine3],
    position_scale: f32,
}

impl Skin<'_> {
    /// The ambient light, then the direction and colour of each beam.
    pub fn light(&self) -> [Vec4; 5] {
        let Light { ambient, beams: [first, second] } = self.light;
        [ambient, first.direction, first.color, second.direction, second.color].map(|part| part.extend(0.0))
    }

    /// Three rows for each bone, from a position as it is stored to the world. They turn normals too.
    pub fn bones(&self) -> impl ExactSizeIterator<Item = [Vec4; 3]> {
        self.bones.iter().map(|bone| {
            let rows = (bone.matrix3 * self.position_scale).transpose();
            let Vec3 { x, y, z } = bone.translation;
            [rows.x_axis.extend(x), rows.y_axis.extend(y), rows.z_axis.extend(z)]
        })
    }
}

/// A draw or a run of quads with at least one triangle, and all the state that it needs. `M` is a mesh's data.
#[derive(Debug)]
pub struct Call<'a, M> {
    /// Its blend, cull side, texture and [`Sampling`](super::Sampling).
    pub material: &'a Material,
    /// The pixels that clip space fills.
    pub viewport: Rect,
    /// No pixel outside it may change. It lies in the viewport.
    pub scissor: Rect,
    /// Its slice of the depth buffer; `None` if it neither tests nor writes depth.
    pub depth: Option<[f32; 2]>,
    /// What its program must do.
    pub shading: Shading,
    /// The uniforms that every call has.
    pub constants: Constants,
    /// Its bones and light.
    pub skin: Option<Skin<'a>>,
    /// The layout of its vertices.
    pub vertices: Vertices,
    /// What holds its vertices; `None` for the list's own.
    pub vertices_in: Option<&'a M>,
    /// What holds its indices; `None` for [`Calls::indices`].
    pub indices_in: Option<&'a M>,
    /// The vertex that its indices count from; zero in a mesh.
    pub first_vertex: u32,
    /// The curve of its haze.
    pub haze: Option<HazeCurve>,
    /// As [`Constants::haze_plane`] but giving depth in metres, for a program that holds the curve itself.
    pub depth_plane: Vec4,
    /// The cells' ranges, or else `whole`.
    parts: &'a [IndexRange],
    whole: IndexRange,
    /// What its label is found by.
    data: Option<DataStart>,
}

impl<'a, M> Call<'a, M> {
    /// The indices to draw, a draw call for each. None is empty.
    pub fn ranges(&self) -> impl Iterator<Item = IndexRange> + use<'a, M> {
        self.parts.iter().copied().chain([self.whole]).filter(|range| range.count > 0)
    }
}

/// Makes the [`Call`]s of a valid list. It serves for one walk over the passes, in order.
pub struct Calls<'a, M> {
    list: &'a CommandList,
    meshes: &'a Slots<Mesh, Uploaded<M>>,
    device_from_clip: Mat4,
    /// Where the next picked triangles lie in [`Self::indices`].
    next_picked: Cell<u32>,
}

/// What the calls under one view share.
struct Camera {
    view: View,
    clip_from_world: Mat4,
    depth_plane: Vec4,
    tests_depth: bool,
}

impl<'a, M> Calls<'a, M> {
    /// The most bytes that a frame's own indices may take once it has picks. Draws may share picks, so a small
    /// list can ask for far more.
    pub const MOST_INDEX_BYTES: usize = 64 << 20;

    /// `device_from_clip` leads from the clip space of [`View::clip_from_view`] to the device's.
    pub fn new(list: &'a CommandList, meshes: &'a Slots<Mesh, Uploaded<M>>, device_from_clip: Mat4) -> Self {
        Self { list, meshes, device_from_clip, next_picked: Cell::new(list.indices.len() as u32) }
    }

    /// The frame's own indices: those of the list, then those of every picked triangle.
    pub fn indices<'s>(&'s self, scratch: &'s mut Vec<u16>) -> Result<&'s [u16]> {
        let list = self.list;
        if list.picks.is_empty() {
            return Ok(&list.indices);
        }
        // It keeps its length from frame to frame, since filling it anew would cost as much as gathering does.
        let mut end = list.indices.len();
        scratch.resize(scratch.len().max(end), 0);
        scratch[..end].copy_from_slice(&list.indices);
        for (_, draw, picks) in list.passes().flat_map(Pass::styled_views).flat_map(|(_, draws)| draws) {
            if let (Shape::Cells { mesh, .. } | Shape::Skinned { mesh, .. }, Some(picks)) =
                (draw.shape, picks)
            {
                let (start, indices) = (end, bytemuck::cast_slice(&self.meshes[mesh].indices));
                end = start + 3 * Pick::count(picks) as usize;
                let (needed, available) = (end * size_of::<u16>(), Self::MOST_INDEX_BYTES);
                if needed > available {
                    return Err(Error::Exhausted { what: "memory for picked triangles", needed, available });
                }
                scratch.resize(scratch.len().max(end), 0);
                Pick::gather(picks.iter().copied(), indices, &mut scratch[start..]);
            }
        }
        Ok(&scratch[..end])
    }

    /// What a pass's views draw, in order.
    pub fn of_views(&self, pass: Pass<'a>) -> impl Iterator<Item = Call<'a, M>> {
        pass.walk_views(|picks| picks).flat_map(move |(view, draws)| {
            let camera = self.camera(*view, true);
            draws.filter_map(move |(style, draw, picks)| {
                let mut call = self.call(&camera, &draw.material, &draw.shape);
                call.data = DataStart::of(&draw.shape, picks);
                if let Some(picks) = picks {
                    let (first, count) = (self.next_picked.get(), 3 * Pick::count(&self.list[picks]));
                    self.next_picked.set(first + count);
                    (call.indices_in, call.whole) = (None, IndexRange { first, count });
                }
                call.style(style);
                call.ranges().next().map(|_| call)
            })
        })
    }

    /// What its quads draw, in order.
    pub fn of_quads(&self, pass: Pass<'a>) -> impl Iterator<Item = Call<'a, M>> {
        let camera = self.camera(View::overlay(pass.target.size), false);
        pass.quads().filter(|quads| quads.geometry.indices.count > 0).map(move |quads| {
            let shape = Shape::Geometry(quads.geometry);
            Call {
                scissor: quads.scissor,
                data: DataStart::of(&shape, None),
                ..self.call(&camera, &quads.material, &shape)
            }
        })
    }

    /// The label of one of its calls, for an API's debug groups.
    pub fn label(&self, call: &Call<'a, M>) -> Option<DrawLabel<'a>> {
        self.list.labels.find(call.data?)
    }

    fn camera(&self, view: View, tests_depth: bool) -> Camera {
        let view_from_world = Mat4::from(view.view_from_world);
        let clip_from_world = self.device_from_clip * view.clip_from_view() * view_from_world;
        Camera { view, clip_from_world, depth_plane: -view_from_world.row(2), tests_depth }
    }

    fn call(&self, camera: &Camera, material: &'a Material, shape: &Shape) -> Call<'a, M> {
        let mut call = camera.call(material);
        match *shape {
            Shape::Cells { mesh, transform, ranges } => {
                let mesh = &self.meshes[mesh];
                let matrix3 = transform.matrix3 * mesh.position_scale;
                call.read(Vertices::Static, mesh);
                call.place(Affine3 { matrix3, ..transform }.into());
                call.parts = &self.list[ranges];
            }
            Shape::Skinned { mesh, light, bones } => {
                let mesh @ &Uploaded { position_scale, .. } = &self.meshes[mesh];
                call.read(Vertices::Skinned, mesh);
                call.shading |= Shading::SKINNED;
                call.skin = Some(Skin { light, bones: &self.list[bones], position_scale });
                call.whole.count = (mesh.indices.len() / size_of::<u16>()) as u32;
            }
            Shape::Geometry(Geometry { vertices, indices }) => {
                call.first_vertex = vertices.first;
                call.whole = IndexRange { first: indices.first, count: indices.count };
            }
        }
        call
    }
}

impl Camera {
    /// A call with this material, for per-frame vertices and no indices yet.
    fn call<'a, M>(&self, material: &'a Material) -> Call<'a, M> {
        let haze = self.view.haze_for(material);
        let (mut shading, haze_plane) = match haze.map(|haze| haze.curve) {
            None => (Shading::empty(), Vec4::ZERO),
            Some(HazeCurve::Linear { start, end }) => {
                (Shading::LINEAR_HAZE, (self.depth_plane - Vec4::W * start) / (end - start))
            }
            Some(HazeCurve::Squared { density }) => (Shading::SQUARED_HAZE, self.depth_plane * density),
        };
        shading.set(Shading::TEXTURED, material.texture.is_some());
        shading.set(Shading::BIASED, material.texture.is_some() && material.mip_bias != 0.0);
        shading.set(Shading::CUT_OUT, material.blend == Blend::CutOut);
        shading.set(Shading::BLENDED, !material.blend.writes_depth());
        let constants = Constants {
            clip_from_vertex: self.clip_from_world,
            uv_scale: Vec2::ONE,
            uv_offset: material.uv_offset,
            haze_plane,
            haze_color: haze.map_or(Vec3::ZERO, |haze| haze.color.to_vec3()),
            mip_bias: material.mip_bias,
            ..Constants::zeroed()
        };
        Call {
            material,
            viewport: self.view.viewport,
            scissor: self.view.viewport,
            depth: self.tests_depth.then_some(self.view.depth.slice),
            shading,
            constants,
            skin: None,
            vertices: Vertices::Frame,
            vertices_in: None,
            indices_in: None,
            first_vertex: 0,
            haze: haze.map(|haze| haze.curve),
            depth_plane: self.depth_plane,
            parts: &[],
            whole: IndexRange::default(),
            data: None,
        }
    }
}

impl<'a, M> Call<'a, M> {
    fn read(&mut self, vertices: Vertices, mesh: &'a Uploaded<M>) {
        (self.vertices, self.constants.uv_scale) = (vertices, mesh.uv_scale);
        (self.vertices_in, self.indices_in) = (Some(&mesh.data), Some(&mesh.data));
    }

    /// Folds a mesh's own transform into the uniforms, so that a vertex is transformed once.
    fn place(&mut self, world_from_vertex: Mat4) {
        let planes = world_from_vertex.transpose();
        self.constants.clip_from_vertex *= world_from_vertex;
        self.constants.haze_plane = planes * self.constants.haze_plane;
        self.depth_plane = planes * self.depth_plane;
    }

    /// Takes the parts of a style that can show in this call.
    fn style(&mut self, style: &Style) {
        let Self { shading, constants, viewport, .. } = self;
        if style.snap != 0 {
            *shading |= Shading::SNAP;
            constants.snap_cells = viewport.size().to_vec2() / (2.0 * f32::from(style.snap));
        }
        if let Some(depth) = style.affine.filter(|_| shading.contains(Shading::TEXTURED)) {
            *shading |= Shading::AFFINE;
            constants.affine_depth = depth;
        }
        if style.swell != 0.0 && shading.contains(Shading::SKINNED) {
            *shading |= Shading::SWELL;
            constants.swell = style.swell;
        }
        if style.ramp && shading.contains(Shading::SKINNED | Shading::TEXTURED) {
            *shading |= Shading::RAMP;
            (constants.uv_scale, constants.uv_offset) = (Vec2::splat(0.5), Vec2::splat(0.5));
        }
    }
}
