//! Walks a pass and writes its draws.

use core::ops::Range;

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use crate::Address;
use crate::bounds::{Bounds, CLUSTER_LEN, GROUP_LEN, Positions};
use crate::display_list::DisplayList;
use crate::guard::{Guard, Outside, Verdict};
use crate::resources::{PlacedMesh, Resources};
use crate::rig::Rig;
use crate::words::{self, Op, SHORT_UNIT};

pub(crate) struct Lowering<'a> {
    out: &'a mut DisplayList,
    list: &'a CommandList,
    resources: &'a Resources,
    clipping: bool,
    /// A whole-metre point near the camera. "Local" space is the world moved to put it at the origin.
    anchor: Vec3,
    /// In local space.
    guard: Guard,
    /// The material that the registers hold for the current view.
    material: Option<&'a Material>,
    texture: Option<Option<TextureId>>,
    world: Option<Affine3>,
}

/// Indexed triangles that the GE can read.
struct Triangles {
    vertex_type: u32,
    vertices: Address,
    indices: Address,
    world: Affine3,
    lit: bool,
    /// The first index that is not drawn yet.
    next: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(
        out: &'a mut DisplayList,
        list: &'a CommandList,
        resources: &'a Resources,
        clipping: bool,
    ) -> Self {
        let (anchor, guard) = Default::default();
        Self { out, list, resources, clipping, anchor, guard, material: None, texture: None, world: None }
    }

    pub fn pass(&mut self, pass: Pass<'a>, frame: Address) {
        self.out.target(pass.target, frame);
        for (view, draws) in pass.views() {
            self.view(view, true);
            for draw in draws {
                if self.out.is_over_limit() {
                    return;
                }
                self.material(&draw.material, view);
                match &draw.shape {
                    Shape::Cells { mesh, transform, ranges } => {
                        self.cells(&self.resources.meshes[*mesh], transform, &self.list[*ranges])
                    }
                    Shape::Skinned { mesh, light, bones } => {
                        self.skinned(&self.resources.meshes[*mesh], light, &self.list[*bones])
                    }
                    Shape::Geometry(geometry) => self.geometry(geometry),
                }
            }
        }
        let overlay = View::overlay(pass.target.size);
        for (n, quads) in pass.quads().enumerate() {
            if n == 0 {
                self.view(&overlay, false);
            }
            self.out.scissor(quads.scissor);
            self.material(&quads.material, &overlay);
            self.geometry(&quads.geometry);
        }
    }

    fn view(&mut self, view: &View, depth_test: bool) {
        // A camera that cannot be inverted gives NaN, which becomes zero.
        self.anchor = view.view_from_world.inverse().translation.as_ivec3().as_vec3();
        let world_from_local = Affine3::from_translation(self.anchor);
        let local = View { view_from_world: view.view_from_world * world_from_local, ..*view };
        self.guard = Guard::new(&local);
        self.material = None;
        self.out.view(&local, depth_test);
    }

    fn material(&mut self, material: &'a Material, view: &View) {
        if self.material.replace(material) != Some(material) {
            self.out.material(material, view.haze_for(material));
        }
        if self.texture.replace(material.texture) != Some(material.texture) {
            self.out.texture(self.resources.texture(material.texture));
        }
    }

    /// From steps of `scale` metres, through `transform`, to local space.
    fn local(&self, transform: &Affine3, scale: f32) -> Affine3 {
        Affine3::from_mat3_translation(transform.matrix3 * scale, transform.translation - self.anchor)
    }

    fn cells(&mut self, placed: &PlacedMesh, transform: &Affine3, ranges: &[IndexRange]) {
        let PlacedMesh { mesh, bounds, .. } = placed;
        let local = self.local(transform, mesh.position_scale);
        let mut triangles = Triangles::of(placed, self.local(transform, mesh.position_scale * SHORT_UNIT));
        self.out.uv_scale(mesh.uv_scale * SHORT_UNIT);

        let guard = self.guard.before(&local);
        let mut sieve = guard.sieve();
        let at_risk = self.clipping && sieve.judge(&bounds.whole) == Verdict::AtRisk;
        let (indices, positions) = (mesh.indices(), Positions::of(mesh));
        let outside = |index| guard.outside(positions.get(index).as_vec3());
        let corner = |index| {
            let vertex = mesh.vertex(&BoneBatch::default(), index);
            float_vertex(&vertex, local.transform_point3(positions.get(index).as_vec3()), vertex.color)
        };
        for range in ranges.iter().map(|range| range.range()) {
            triangles.next = range.start;
            for (group, part) in parts(&bounds.groups, GROUP_LEN, if at_risk { range.clone() } else { 0..0 })
            {
                if sieve.judge(group) == Verdict::Safe {
                    continue;
                }
                for (cluster, part) in parts(&bounds.clusters, CLUSTER_LEN, part) {
                    if sieve.judge(cluster) == Verdict::AtRisk {
                        let clear = sieve.by_one_corner(cluster);
                        let clear = |index| clear(positions.get(index).as_vec3());
                        self.cut_where_needed(&mut triangles, indices, part, clear, outside, corner);
                    }
                }
            }
            self.draw_up_to(&mut triangles, range.end);
        }
    }

    fn skinned(&mut self, placed: &PlacedMesh, light: &Light, bones: &[Affine3]) {
        let PlacedMesh { mesh, bounds, .. } = placed;
        self.out.uv_scale(mesh.uv_scale * SHORT_UNIT);
        self.out.light(light);

        // A skinned vertex lies between the places where its bones would put it, so inside a box around their boxes.
        let (guard, anchor) = (self.guard, self.anchor);
        let local = |bone: u8, scale: f32| {
            let bone = &bones[usize::from(bone)];
            Affine3::from_mat3_translation(
                bone.matrix3 * (mesh.position_scale * scale),
                bone.translation - anchor,
            )
        };
        let reach = |bone: u8| Some(bounds.bones.get(usize::from(bone))?.as_ref()?.moved(&local(bone, 1.0)));
        let mut sieve = guard.sieve();
        let at_risk = self.clipping
            && sieve.judge(&Bounds::around((0..bones.len() as u8).filter_map(reach))) == Verdict::AtRisk;

        let mut loaded = [None; BoneBatch::MAX_BONES];
        for batch in &mesh.batches {
            let palette = &batch.bones[..mesh.layout.batch_bones()];
            for (slot, &bone) in palette.iter().enumerate() {
                if loaded[slot].replace(bone) != Some(bone) {
                    self.out.matrix(Op::BONE_NUMBER, slot * 12, &local(bone, SHORT_UNIT).to_cols_array());
                }
            }
            let range = batch.indices.range();
            let vertices = placed.vertices + batch.first_vertex * mesh.layout.stride() as u32;
            let mut triangles = Triangles {
                vertices,
                lit: true,
                next: range.start,
                ..Triangles::of(placed, Affine3::IDENTITY)
            };
            if at_risk
                && sieve.judge(&Bounds::around(palette.iter().filter_map(|&bone| reach(bone))))
                    == Verdict::AtRisk
            {
                let rig = Rig::new(mesh, batch, |bone| local(bone, 1.0));
                let corner = |index| {
                    let vertex = mesh.vertex(batch, index);
                    let normal = rig.turn(index, Vec3::from(vertex.normal.map(f32::from)));
                    let lit = light.shade(vertex.color.to_vec3(), normal.normalize_or_zero());
                    float_vertex(
                        &vertex,
                        rig.place(index),
                        Color::from_vec4(lit.extend(0.0)).with_alpha(vertex.color.a),
                    )
                };
                let outside = |index| guard.outside(rig.place(index));
                self.cut_where_needed(
                    &mut triangles,
                    mesh.indices(),
                    range.clone(),
                    |_| false,
                    outside,
                    corner,
                );
            }
            self.draw_up_to(&mut triangles, range.end);
        }
    }

    fn geometry(&mut self, geometry: &Geometry) {
        let (vertices, indices) = (&self.list[geometry.vertices], &self.list[geometry.indices]);
        let (guard, anchor) = (self.guard, self.anchor);
        let moved = |vertex: &FrameVertex| FrameVertex { position: vertex.position - anchor, ..*vertex };
        let mut triangles = Triangles {
            vertex_type: words::FLOAT_VERTEX | words::INDEXED,
            vertices: self.out.store::<6, _>(vertices.iter().map(moved)),
            indices: self.out.store_indices(indices),
            world: Affine3::IDENTITY,
            lit: false,
            next: 0,
        };
        self.out.uv_scale(Vec2::ONE);
        let corner = |index: u16| moved(&vertices[usize::from(index)]);
        let whole = Bounds::around(vertices.iter().map(|vertex| [vertex.position; 2]));
        if self.clipping
            && guard.sieve().judge(&Bounds { center: whole.center - anchor, ..whole }) == Verdict::AtRisk
        {
            self.cut_where_needed(
                &mut triangles,
                indices,
                0..indices.len(),
                |_| false,
                |index| guard.outside(corner(index).position),
                corner,
            );
        }
        self.draw_up_to(&mut triangles, indices.len());
    }

    /// Replaces each triangle in `part` that is at risk with what is left of it, keeping the order of all.
    /// `clear` is a quick test of its first corner that may show it to be safe.
    fn cut_where_needed(
        &mut self,
        triangles: &mut Triangles,
        indices: &[u16],
        part: Range<usize>,
        clear: impl Fn(u16) -> bool,
        outside: impl Fn(u16) -> Outside,
        corner: impl Fn(u16) -> FrameVertex,
    ) {
        // Neighbouring triangles share most of their corners.
        let mut recent = [(u32::MAX, Outside::default()); 32];
        for (n, corners @ &[a, b, c]) in indices[part.clone()].as_chunks().0.iter().enumerate() {
            if clear(a) {
                continue;
            }
            let mut planes = [Outside::default(); 3];
            for (planes, &index) in planes.iter_mut().zip(corners) {
                let entry = &mut recent[usize::from(index) % 32];
                if entry.0 != u32::from(index) {
                    *entry = (index.into(), outside(index));
                }
                *planes = entry.1;
            }
            if Verdict::of_triangle(planes) == Verdict::AtRisk {
                let first = part.start + n * 3;
                self.draw_up_to(triangles, first);
                self.draw_cut([corner(a), corner(b), corner(c)]);
                triangles.next = first + 3;
            }
        }
    }

    fn draw_up_to(&mut self, triangles: &mut Triangles, end: usize) {
        let Triangles { vertex_type, vertices, indices, ref world, lit, next } = *triangles;
        if end > next && !self.out.is_over_limit() {
            self.place(world, lit);
            self.out.draw_indexed(vertex_type, vertices, indices + next as u32 * 2, (end - next) as u32);
        }
        triangles.next = end;
    }

    fn draw_cut(&mut self, triangle: [FrameVertex; 3]) {
        let polygon = self.guard.cut(triangle);
        let count = polygon.corners().len() as u32;
        if count >= 3 && !self.out.is_over_limit() {
            self.place(&Affine3::IDENTITY, false);
            let vertices = self.out.store::<6, _>(polygon.corners().iter().map(|corner| corner.vertex));
            self.out.draw(words::FAN, words::FLOAT_VERTEX, vertices, count, count - 2);
        }
    }

    fn place(&mut self, world: &Affine3, lit: bool) {
        self.out.set(Op::LIGHTING, lit);
        match self.world.replace(*world) {
            Some(old) if old == *world => {}
            // Cells differ only in where they lie.
            Some(old) if old.matrix3 == world.matrix3 => {
                self.out.matrix(Op::WORLD_NUMBER, 9, world.translation.as_ref())
            }
            _ => self.out.matrix(Op::WORLD_NUMBER, 0, &world.to_cols_array()),
        }
    }
}

/// The boxes that hold some of `indices`, each around `len` of a mesh's, with the part that each holds.
fn parts(
    boxes: &[Bounds],
    len: usize,
    indices: Range<usize>,
) -> impl Iterator<Item = (&Bounds, Range<usize>)> {
    (indices.start / len..indices.end.div_ceil(len))
        .map(move |n| (&boxes[n], indices.start.max(n * len)..indices.end.min((n + 1) * len)))
}

impl Triangles {
    fn of(placed: &PlacedMesh, world: Affine3) -> Self {
        let PlacedMesh { vertices, indices, .. } = *placed;
        Self {
            vertex_type: words::mesh_vertex(placed.mesh.layout),
            vertices,
            indices,
            world,
            lit: false,
            next: 0,
        }
    }
}

/// A mesh's vertex as floats. Its texture coordinates are divided as the GE divides the 16-bit ones.
fn float_vertex(vertex: &Vertex, position: Vec3, color: Color) -> FrameVertex {
    FrameVertex::new(position, Vec2::from(vertex.uv.map(f32::from)) * (1.0 / SHORT_UNIT), color)
}
