//! One screen's commands, reduced to tables that any thread can work from.

use std::ops::Range;

use glam::{Affine3, Mat4, Vec2};
use grapnel_hal::*;

use crate::geometry::{MOST_TRIANGLES, pose};
use crate::lanes::{LANES, Level, prefetch};
use crate::mesh::{PackedMesh, StaticVertex};
use crate::texture::PackedTexture;
use crate::thread_pool::ThreadPool;

/// Deeper buffers gain nothing from single-precision arithmetic.
const MOST_DEPTH_BITS: u8 = 24;
/// Sixteens of skinned vertices that a thread takes at once.
const PACKS_PER_JOB: usize = 64;

#[derive(Default)]
pub struct Resources {
    pub meshes: Slots<Mesh, PackedMesh>,
    pub textures: Slots<Texture, PackedTexture>,
}

/// All that is read while a screen is drawn.
pub struct Frame<'a> {
    pub list: &'a CommandList,
    pub resources: &'a Resources,
    pub plan: &'a Plan,
    pub precision: &'a Precision,
    pub target: &'a Target,
    pub level: Level,
}

/// What shading needs to know of a draw. Draws that follow one another with the same look are shaded together.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub material: Material,
    pub haze: Option<Haze>,
    pub perspective: bool,
    /// [`Style::affine`], where it changes anything.
    pub affine: Option<f32>,
    /// What the mip bias multiplies a squared footprint by.
    pub squared_bias: f32,
}

/// What the geometry stage needs to know of a draw.
pub struct Batch {
    pub source: Source,
    /// The rows of the transform to X and Y in pixels from `centre`, *nearness* and W, each times W.
    /// Nearness is 1 − depth: it is small where depths crowd together, so floats resolve it well.
    pub rows: [[f32; 4]; 4],
    pub centre: [f32; 2],
    /// The scale and offset from nearness to steps of the depth buffer.
    pub buffer: [f32; 2],
    /// The metres of depth at nearness 1 and 0.
    pub near_far: [f32; 2],
    pub scissor: Rect,
    /// [`Style::snap`], and the pixels from the viewport's top left to its centre.
    pub grid: Option<(f32, [f32; 2])>,
    pub multisample: bool,
    pub fill_rule: FillRule,
    /// Its place in [`Plan::looks`].
    pub look: u32,
}

#[derive(Clone, Copy)]
pub enum Source {
    Cells(MeshId),
    /// With the place of its first vertex in [`Plan::posed`].
    Skinned(MeshId, usize),
    Geometry(Geometry),
}

/// A batch's triangles, looked up.
#[derive(Clone, Copy)]
pub struct Triangles<'a> {
    pub indices: &'a [[u16; 3]],
    pub vertices: Vertices<'a>,
}

#[derive(Clone, Copy)]
pub enum Vertices<'a> {
    Static(&'a PackedMesh, &'a [StaticVertex]),
    Loose(&'a [FrameVertex]),
}

/// A run of one batch's triangles.
pub struct Call {
    pub batch: usize,
    pub triangles: Range<usize>,
    /// If it is one pick of a call, which of `triangles` are drawn.
    pub picked: Option<u32>,
    /// How many triangles all earlier calls have.
    pub before: usize,
}

/// A skinned draw.
struct Rig {
    mesh: MeshId,
    light: Light,
    style: Style,
    bones: Span<Affine3>,
    /// Its part of [`Plan::posed`].
    packs: Range<usize>,
}

#[derive(Default)]
pub struct Plan {
    pub looks: Vec<Look>,
    pub batches: Vec<Batch>,
    pub calls: Vec<Call>,
    /// How many triangles the views have; those of the quads follow.
    pub world_triangles: usize,
    pub triangles: usize,
    rigs: Vec<Rig>,
    /// The skinned vertices, in the world and lit. It never shrinks.
    posed: Vec<[FrameVertex; LANES]>,
}

impl Plan {
    /// The views are fitted to `view_size` in place of the target's size.
    pub fn make(
        &mut self,
        list: &CommandList,
        pass: Pass,
        view_size: Size,
        resources: &Resources,
        precision: &Precision,
        stats: &mut FrameStats,
    ) -> Result<()> {
        self.looks.clear();
        self.batches.clear();
        self.calls.clear();
        self.rigs.clear();
        self.triangles = 0;
        let steps = ((1u32 << precision.depth_bits.min(MOST_DEPTH_BITS)) - 1) as f32;
        for (view, draws) in pass.styled_views() {
            let view = &View { viewport: scaled(view.viewport, pass.target.size, view_size), ..*view };
            let camera =
                Camera::new(view, view.viewport, pass.target.multisample, precision.fill_rule, steps);
            draws.for_each(|styled| self.push(list, resources, &camera, styled, stats));
        }
        self.world_triangles = self.triangles;
        let overlay = View::overlay(pass.target.size);
        for &Quads { material, scissor, geometry } in pass.quads() {
            let camera = Camera::new(&overlay, scissor, false, FillRule::TopLeft, 0.0);
            let draw = Draw { material, shape: Shape::Geometry(geometry) };
            self.push(list, resources, &camera, (&Style::PLAIN, &draw, None), stats);
        }
        stats.state_changes += self.looks.len() as u32;

        let exhausted = |what, size: usize, needed: usize, available: usize| Error::Exhausted {
            what,
            needed: needed.saturating_mul(size),
            available: available.saturating_mul(size),
        };
        if self.triangles > MOST_TRIANGLES {
            return Err(exhausted("room for indices", size_of::<[u16; 3]>(), self.triangles, MOST_TRIANGLES));
        }
        let (needed, held) = (self.posed_packs().max(self.posed.len()), self.posed.len());
        let size = size_of::<[FrameVertex; LANES]>();
        self.posed
            .try_reserve(needed - held)
            .map_err(|_| exhausted("memory for skinning", size, needed, held))?;
        self.posed.resize(needed, Default::default());
        Ok(())
    }

    fn posed_packs(&self) -> usize {
        self.rigs.last().map_or(0, |rig| rig.packs.end)
    }

    fn push(
        &mut self,
        list: &CommandList,
        resources: &Resources,
        camera: &Camera,
        (style, draw, picks): (&Style, &Draw, Option<&[Pick]>),
        stats: &mut FrameStats,
    ) {
        let (view, mut material) = (camera.view, draw.material);
        if style.ramp && matches!(draw.shape, Shape::Skinned { .. }) {
            material.uv_offset = Vec2::ZERO;
        }
        let look = Look {
            material,
            haze: view.haze_for(&draw.material),
            perspective: view.lens.perspective,
            affine: style.affine.filter(|_| view.lens.perspective),
            squared_bias: libm::exp2f(2.0 * draw.material.mip_bias),
        };
        if self.looks.last() != Some(&look) {
            self.looks.push(look);
        }
        let mut placement = (Affine3::IDENTITY, 1.0);
        let source = match draw.shape {
            Shape::Cells { mesh, transform, ranges } => {
                list[ranges].iter().for_each(|range| self.call(range.range(), stats));
                placement = (transform, resources.meshes[mesh].source.position_scale);
                Source::Cells(mesh)
            }
            Shape::Skinned { mesh, light, bones } => {
                let (packed, first) = (&resources.meshes[mesh], self.posed_packs());
                if picks.is_none() {
                    self.call(packed.source.whole().range(), stats);
                }
                let packs = first..first + packed.vertices.len();
                self.rigs.push(Rig { mesh, light, style: *style, bones, packs });
                Source::Skinned(mesh, first)
            }
            Shape::Geometry(geometry) => {
                self.call(0..geometry.indices.count as usize, stats);
                Source::Geometry(geometry)
            }
        };
        if let Some(picks) = picks {
            for &Pick { first, bits } in picks {
                let end = first + u32::BITS - bits.leading_zeros();
                self.add(first as usize..end as usize, Some(bits));
            }
            count(stats, Pick::count(picks));
        }
        let (viewport, DepthRange { near, far, slice }) = (view.viewport, view.depth);
        self.batches.push(Batch {
            source,
            rows: camera.rows_after(placement.0, placement.1),
            centre: (Vec2::new(viewport.x as f32, viewport.y as f32) + viewport.size().to_vec2() / 2.0)
                .into(),
            buffer: [slice[1] - slice[0], 1.0 - slice[1]].map(|share| share * camera.depth_steps),
            near_far: [near, far],
            scissor: camera.scissor,
            grid: (style.snap > 0).then(|| (style.snap.into(), (viewport.size().to_vec2() / 2.0).into())),
            multisample: camera.multisample,
            fill_rule: camera.fill_rule,
            look: self.looks.len() as u32 - 1,
        });
    }

    fn call(&mut self, indices: Range<usize>, stats: &mut FrameStats) {
        count(stats, indices.len() as u32 / 3);
        self.add(indices.start / 3..indices.end / 3, None);
    }

    fn add(&mut self, triangles: Range<usize>, picked: Option<u32>) {
        let before = self.triangles;
        self.triangles = before.saturating_add(triangles.len());
        self.calls.push(Call { batch: self.batches.len(), triangles, picked, before });
    }

    /// Moves and lights every skinned vertex.
    pub fn pose(&mut self, list: &CommandList, resources: &Resources, level: Level, pool: &mut ThreadPool) {
        let (packs, rigs) = (self.posed_packs(), &self.rigs);
        pool.share(self.posed[..packs].chunks_mut(PACKS_PER_JOB).enumerate(), |(job, posed)| {
            let own = job * PACKS_PER_JOB..job * PACKS_PER_JOB + posed.len();
            let rigs = &rigs[rigs.partition_point(|rig| rig.packs.end <= own.start)..];
            for rig in rigs.iter().take_while(|rig| rig.packs.start < own.end) {
                let (start, end) = (rig.packs.start.max(own.start), rig.packs.end.min(own.end));
                let posed = &mut posed[start - own.start..end - own.start];
                let mesh = &resources.meshes[rig.mesh];
                pose(level, mesh, start - rig.packs.start, &list[rig.bones], &rig.light, &rig.style, posed);
            }
        });
    }
}

/// The part of a picture of size `to` that stands for `rect` of one of size `from`. It has at least one pixel.
fn scaled(rect: Rect, from: Size, to: Size) -> Rect {
    let span = |start: u32, len: u32, from: u32, to: u32| {
        let [start, end] = [start, start + len].map(|edge| (edge * to + from / 2) / from);
        let start = start.min(to - 1);
        (start, (end - start).max(1))
    };
    let (x, width) = span(rect.x, rect.width, from.width, to.width);
    let (y, height) = span(rect.y, rect.height, from.height, to.height);
    Rect { x, y, width, height }
}

fn count(stats: &mut FrameStats, triangles: u32) {
    stats.draws += 1;
    stats.triangles = stats.triangles.saturating_add(triangles);
}

impl<'a> Frame<'a> {
    pub fn triangles(&self, batch: usize) -> Triangles<'a> {
        let (indices, vertices) = match self.plan.batches[batch].source {
            Source::Cells(mesh) => {
                let mesh = &self.resources.meshes[mesh];
                (mesh.source.indices(), Vertices::Static(mesh, bytemuck::cast_slice(&mesh.source.vertices)))
            }
            Source::Skinned(mesh, first) => {
                let mesh = &self.resources.meshes[mesh];
                (mesh.source.indices(), Vertices::Loose(self.plan.posed[first..].as_flattened()))
            }
            Source::Geometry(Geometry { vertices, indices }) => {
                (&self.list[indices], Vertices::Loose(&self.list[vertices]))
            }
        };
        Triangles { indices: indices.as_chunks().0, vertices }
    }
}

impl Triangles<'_> {
    /// Starts bringing what [`Self::surface`] reads into the cache.
    #[inline(always)]
    pub fn prefetch(&self, triangle: usize) {
        for index in self.indices[triangle].map(usize::from) {
            match self.vertices {
                Vertices::Static(_, all) => prefetch(all.as_ptr().wrapping_add(index)),
                Vertices::Loose(all) => prefetch(all.as_ptr().wrapping_add(index)),
            }
        }
    }

    /// The texture coordinates and colours at a triangle's corners.
    #[inline(always)]
    pub fn surface(&self, triangle: usize) -> [FrameVertex; 3] {
        let [a, b, c] = self.indices[triangle].map(usize::from);
        match self.vertices {
            Vertices::Static(mesh, all) => {
                let scale = mesh.source.uv_scale;
                [all[a].surface(scale), all[b].surface(scale), all[c].surface(scale)]
            }
            Vertices::Loose(all) => [all[a], all[b], all[c]],
        }
    }
}

struct Camera<'a> {
    view: &'a View,
    /// As [`Batch::rows`], from the world. Doubles keep cells that are far from the origin together.
    rows: [[f64; 4]; 4],
    scissor: Rect,
    multisample: bool,
    fill_rule: FillRule,
    depth_steps: f32,
}

impl<'a> Camera<'a> {
    fn new(view: &'a View, scissor: Rect, multisample: bool, fill_rule: FillRule, depth_steps: f32) -> Self {
        let [width, height] = view.viewport.size().to_vec2().to_array().map(|side| f64::from(side) / 2.0);
        let [extent, shift] =
            [view.lens.half_extent, view.lens.shift].map(|pair| pair.to_array().map(f64::from));
        let [near, far] = [view.depth.near, view.depth.far].map(f64::from);
        let (w, nearness) = match view.lens.perspective {
            true => ([0.0, 0.0, -1.0, 0.0], near / (far - near)),
            false => ([0.0, 0.0, 0.0, 1.0], 1.0 / (far - near)),
        };
        let rows = [
            [width / extent[0], 0.0, width * shift[0] * w[2], width * shift[0] * w[3]],
            [0.0, -height / extent[1], -height * shift[1] * w[2], -height * shift[1] * w[3]],
            [0.0, 0.0, nearness, nearness * far],
            w,
        ];
        Self { view, rows: after(rows, view.view_from_world), scissor, multisample, fill_rule, depth_steps }
    }

    fn rows_after(&self, transform: Affine3, scale: f32) -> [[f32; 4]; 4] {
        let scale = f64::from(scale);
        after(self.rows, transform)
            .map(|[x, y, z, w]| [x * scale, y * scale, z * scale, w].map(|term| term as f32))
    }
}

/// The rows of the transform that does `first`, then `rows`.
fn after(rows: [[f64; 4]; 4], first: Affine3) -> [[f64; 4]; 4] {
    let columns = Mat4::from(first).to_cols_array_2d();
    rows.map(|row| columns.map(|column| row.iter().zip(column).map(|(a, b)| a * f64::from(b)).sum()))
}
