//! Walks a pass and writes its draws.

use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::*;

use crate::batch_bounds::{self, PosedSieve};
use crate::bounds::{Bounds, Positions, Sieve};
use crate::display_list::DisplayList;
use crate::guard::{Guard, holds_overlay};
use crate::projection::Projection;
use crate::resources::PlacedMesh;
use crate::rig::{self, Rig};
use crate::run::{Run, Sifting, Source};
use crate::words::{self, Op, SHORT_UNIT};
use crate::{Address, Ge, Machine};

pub(crate) struct Lowering<'a> {
    out: &'a mut DisplayList,
    list: &'a CommandList,
    clipping: bool,
    /// A whole-metre point near the camera. "Local" space is the world moved to put it at the origin.
    anchor: Vec3,
    /// In local space.
    guard: Guard,
    /// The material that the registers hold for the current view.
    material: Option<&'a Material>,
    texture: Option<Option<TextureId>>,
    /// The vertices that were last made ready to swell, and their copy.
    swelling: Option<[Address; 2]>,
}

impl<'a> Lowering<'a> {
    pub fn new(out: &'a mut DisplayList, list: &'a CommandList, clipping: bool) -> Self {
        let (anchor, guard, material, texture, swelling) = Default::default();
        Self { out, list, clipping, anchor, guard, material, texture, swelling }
    }

    pub fn pass<M: Machine>(&mut self, pass: Pass<'a>, frame: Address, residents: &Residents<Ge<M>>) {
        let paint = |this: &mut Self, material: &'a Material, view: &View| {
            if this.material.replace(material) != Some(material) {
                this.out.material(material, view.haze_for(material));
            }
            if this.texture.replace(material.texture) != Some(material.texture) {
                this.out.texture(residents.texture(material.texture));
            }
        };
        self.out.target(pass, frame);
        for (view, draws) in pass.styled_views() {
            self.view(view, true);
            for (style, Draw { material, shape }, picks) in draws {
                paint(self, material, view);
                match *shape {
                    _ if self.out.is_over_limit() => return,
                    Shape::Cells { mesh, ref transform, ranges } => {
                        self.cells(material, &residents.meshes[mesh], transform, &self.list[ranges], picks)
                    }
                    Shape::Skinned { mesh, ref light, bones } => self.skinned(
                        material,
                        style,
                        &residents.meshes[mesh],
                        light,
                        &self.list[bones],
                        picks,
                    ),
                    Shape::Geometry(ref geometry) => {
                        self.geometry(material, geometry, self.holds(&self.list[geometry.vertices]))
                    }
                }
            }
        }
        if let Some(canvas) = pass.canvas {
            self.out.enlarge(canvas, pass.target.size, frame);
            self.texture = None;
        }
        let overlay = View::overlay(pass.target.size);
        for (n, Quads { material, scissor, geometry }) in pass.quads().enumerate() {
            if n == 0 {
                self.view(&overlay, false);
            }
            self.out.scissor(*scissor);
            paint(self, material, &overlay);
            self.geometry(material, geometry, holds_overlay(&self.list[geometry.vertices]));
        }
    }

    fn view(&mut self, view: &View, depth_test: bool) {
        // A camera that cannot be inverted gives NaN, which becomes zero.
        let mut local_from_view = view.view_from_world.inverse();
        self.anchor = local_from_view.translation.as_ivec3().as_vec3();
        local_from_view.translation -= self.anchor;
        let translation = view.view_from_world.transform_point3(self.anchor);
        let local = View { view_from_world: Affine3 { translation, ..view.view_from_world }, ..*view };
        (self.guard, self.material) = (Guard::new(&local), None);
        self.out.view(&local, &Projection::new(&local, &local_from_view), depth_test);
    }

    fn cells(
        &mut self,
        material: &Material,
        placed: &PlacedMesh,
        transform: &Affine3,
        ranges: &[IndexRange],
        picks: Option<&[Pick]>,
    ) {
        let (mesh, indices, positions) = (&placed.mesh, placed.mesh.indices(), Positions::of(&placed.mesh));
        self.out.uv_map(mesh.uv_scale * SHORT_UNIT, material.least_uv_offset());
        let [local, world] =
            [1.0, SHORT_UNIT].map(|unit| local(transform, mesh.position_scale * unit, self.anchor));
        let (guard, place) = (&self.guard.before(&local), &|index| positions.get(index).as_vec3());
        let vertex = &|index| {
            let vertex = mesh.vertex(&BoneBatch::default(), index);
            FrameVertex::new(local.transform_point3(place(index)), float_uv(&vertex), vertex.color)
        };
        let sieve = Sieve::new(mesh, &placed.bounds, guard);
        let suspects = |pick| sieve.suspects(pick);
        let sifting = Sifting { indices, cull: material.cull, guard, place, vertex };
        let source = placed.source(world);
        let mut run = Run::new(self.out, &source, self.clipping.then_some(&sifting));
        match picks {
            Some(picks) => run.picks(picks.iter().copied(), indices, suspects),
            None => ranges.iter().for_each(|&range| run.range(range, suspects)),
        }
    }

    fn skinned(
        &mut self,
        material: &Material,
        &Style { swell, ramp, .. }: &Style,
        placed: &PlacedMesh,
        light: &Light,
        bones: &[Affine3],
        picks: Option<&[Pick]>,
    ) {
        let (mesh, indices, guard, anchor) = (&placed.mesh, placed.mesh.indices(), &self.guard, self.anchor);
        self.out.light(light);
        match ramp {
            true => self.out.uv_map(Vec2::ONE, Vec2::ZERO),
            false => self.out.uv_map(mesh.uv_scale * SHORT_UNIT, material.least_uv_offset()),
        }
        let (mut source, mut stride) =
            (Source { ramp, ..placed.source(Affine3::IDENTITY) }, mesh.layout.stride());
        if swell != 0.0 {
            let copy = self.swelling.filter(|&[original, _]| original == source.vertices);
            let copy =
                copy.unwrap_or_else(|| [source.vertices, rig::store_swelling(&mut self.out.data, mesh)]);
            self.out.set_row(Op::MORPH_WEIGHT, [1.0, swell / rig::FULL_SWELL].map(words::float));
            source.vertex_type |= words::MORPHED;
            (self.swelling, source.vertices, stride) = (Some(copy), copy[1], stride * 2);
        }

        let local =
            |bone: u8, unit: f32| local(&bones[usize::from(bone)], mesh.position_scale * unit, anchor);
        let (vertices, mut loaded) = (source.vertices, [None; BoneBatch::MAX_BONES]);
        for (batch, bounds) in mesh.batches.iter().zip(&placed.bounds.batches) {
            let palette = &batch.bones[..mesh.layout.batch_bones()];
            let picks = picks.map(|picks| Pick::all_within(picks, batch.indices));
            if picks.as_ref().is_some_and(|picks| picks.clone().all(|pick| pick.bits == 0)) {
                continue;
            }
            for (slot, &bone) in palette.iter().enumerate() {
                if loaded[slot].replace(bone) != Some(bone) {
                    self.out.matrix(Op::BONE_NUMBER, slot * 12, local(bone, SHORT_UNIT).to_cols_array());
                }
            }
            source.vertices = vertices + batch.first_vertex * stride as u32;
            let draw = |run: &mut Run, suspects: &dyn Fn(Pick) -> u32| match picks {
                Some(picks) => run.picks(picks, indices, suspects),
                None => run.range(batch.indices, suspects),
            };
            let margin = batch_bounds::margin(swell);
            let boxes = bounds.bones.iter().zip(palette);
            let reach = boxes.filter_map(|(own, &bone)| Some(own.as_ref()?.moved(margin, &local(bone, 1.0))));
            // A rigid batch keeps the lengths of its edges, so even a whole room around the camera may be safe.
            let is_safe_and_rigid = || {
                let only = bounds.rigid_slot().filter(|_| swell == 0.0);
                let only = only.and_then(|slot| bounds.bones[slot].zip(palette.get(slot)));
                only.is_some_and(|(own, &bone)| guard.before(&local(bone, 1.0)).clears(&own))
            };
            if !self.clipping || guard.clears(&Bounds::around(reach)) || is_safe_and_rigid() {
                draw(&mut Run::new(self.out, &source, None), &all);
                continue;
            }
            let rig = Rig::new(mesh, batch, swell, |bone| local(bone, 1.0));
            let sieve = PosedSieve { mesh, batch, bounds, rig: &rig, guard };
            let vertex = &|index| {
                let (vertex, normal) = (mesh.vertex(batch, index), rig.normal(index));
                let lit = Color::from_vec4(light.shade(vertex.color.to_vec3(), normal).extend(0.0));
                let uv = if ramp { Style::ramp_uv(light, normal) } else { float_uv(&vertex) };
                FrameVertex::new(rig.place(index), uv, lit.with_alpha(vertex.color.a))
            };
            let (cull, place) = (material.cull, &|index| rig.place(index));
            let sifting = Sifting { indices, cull, guard, place, vertex };
            draw(&mut Run::new(self.out, &source, Some(&sifting)), &|pick| sieve.suspects(pick));
        }
    }

    /// Whether no triangle between these vertices of the world can need cutting.
    fn holds(&self, vertices: &[FrameVertex]) -> bool {
        let whole = Bounds::around(vertices.iter().map(|vertex| [vertex.position; 2]));
        self.guard.clears(&Bounds { center: whole.center - self.anchor, ..whole })
            || self.guard.holds(vertices.iter().map(|vertex| vertex.position - self.anchor))
    }

    fn geometry(&mut self, material: &Material, geometry: &Geometry, is_safe: bool) {
        let (vertices, indices) = (&self.list[geometry.vertices], &self.list[geometry.indices]);
        let (guard, anchor, data) = (&self.guard, self.anchor, &mut self.out.data);
        let source =
            Source::floats(data.vertices(vertices, |position| position - anchor), Some(data.copy(indices)));
        self.out.uv_map(Vec2::ONE, material.least_uv_offset());

        let at_risk = self.clipping && !is_safe;
        let place = &|index: u16| vertices[usize::from(index)].position - anchor;
        let vertex = &|index: u16| FrameVertex { position: place(index), ..vertices[usize::from(index)] };
        let sifting = Sifting { indices, cull: material.cull, guard, place, vertex };
        Run::new(self.out, &source, at_risk.then_some(&sifting))
            .range(IndexRange { first: 0, count: indices.len() as u32 }, all);
    }
}

/// The bytes of the copies from which a list's meshes swell.
pub(crate) fn swelling_len<M: Machine>(list: &CommandList, residents: &Residents<Ge<M>>) -> usize {
    let (mut len, mut swells, mut last) = (0, false, None);
    for command in &list.commands {
        match command {
            Command::View(_) => swells = false,
            Command::Style(style) => swells = style.swell != 0.0,
            &Command::Draw(Draw { shape: Shape::Skinned { mesh, .. }, .. })
                if swells && last != Some(mesh) =>
            {
                len += 2 * residents.meshes[mesh].mesh.vertices.len();
                last = Some(mesh);
            }
            _ => {}
        }
    }
    len
}

/// Suspects every triangle.
fn all(pick: Pick) -> u32 {
    pick.bits
}

/// From steps of `scale` metres, through `transform`, to the space that has `anchor` at its origin.
fn local(transform: &Affine3, scale: f32, anchor: Vec3) -> Affine3 {
    Affine3::from_mat3_translation(transform.matrix3 * scale, transform.translation - anchor)
}

/// A mesh's texture coordinates, divided as the GE divides the 16-bit ones.
fn float_uv(vertex: &Vertex) -> Vec2 {
    Vec2::from(vertex.uv.map(f32::from)) * (1.0 / SHORT_UNIT)
}
