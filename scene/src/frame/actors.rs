//! What the caller adds to a frame: meshes, and triangles made for it.

use glam::Affine3;
use grapnel_hal::*;

use super::Frame;
use super::commands::whole;
use crate::camera::Sides;
use crate::facing::Facing;
use crate::math::{Aabb, min};
use crate::select::Slice;
use crate::{Load, NamedMesh, Scene, Sphere, Visibility};

/// Something of the caller's, whose data is already in the list.
#[derive(Clone, Copy)]
pub(crate) struct Actor {
    pub(super) draw: Draw,
    pub(super) picks: Option<Span<Pick>>,
    pub(super) slice: Slice,
}

impl Frame<'_> {
    /// What more actors may spend. Beyond that, the world gives up more detail than it should.
    pub fn room(&self) -> Load {
        Load { triangles: self.budget.triangles / 5 * 3, draws: self.budget.draws / 2 }.less(self.spent)
    }

    /// Draws a mesh that lies inside `bounds`. A static one is placed by the first of `bones`, and not lit.
    pub fn mesh(&mut self, mesh: NamedMesh, bounds: Sphere, bones: &[Affine3], light: Light, blend: Blend) {
        self.mesh_in(Material { blend, cull: Cull::Back, ..Material::default() }, mesh, bounds, bones, light);
    }

    /// Draws a mesh as [`Self::mesh`] does, in any material.
    pub fn mesh_in(
        &mut self,
        material: Material,
        mesh: NamedMesh,
        bounds: Sphere,
        bones: &[Affine3],
        light: Light,
    ) {
        self.label_mesh(mesh);
        let shape = if mesh.skinned {
            Shape::Skinned {
                mesh: mesh.mesh,
                light,
                bones: Span::append(&mut self.list.bones, bones.iter().copied()),
            }
        } else {
            whole(self.list, mesh, bones.first().copied().unwrap_or_default())
        };
        if self.scene.visibility == Visibility::Cooked || !self.is_hidden(bounds) {
            self.spent += mesh.load;
        }
        let is_culled = material.cull == Cull::Back && self.scene.visibility == Visibility::Cooked;
        let picks = if is_culled { self.pick(mesh, bounds, bones) } else { None };
        let actor = Actor { draw: Draw { material, shape }, picks, slice: self.slice_at(bounds.center) };
        self.add(actor, self.depth(bounds.center) - bounds.radius);
    }

    /// The triangles of a mesh that face the eye, on the limbs that are in view and not hidden.
    fn pick(&mut self, mesh: NamedMesh, bounds: Sphere, bones: &[Affine3]) -> Option<Span<Pick>> {
        let Scene { pack, horizon, marks, triangle_planes, .. } = &mut *self.scene;
        let facing = mesh.facing.and_then(|table| Facing::read(pack.array(table)?));
        let planes = triangle_planes.as_ref().and_then(|planes| planes.body(mesh.entry));
        if facing.is_none() && planes.is_none() {
            return None;
        }
        let (whole, steps) = (bounds.aabb(self.steps), self.steps);
        let sides = self.frustum.clip(&whole, Sides::ALL).unwrap_or(Sides::ALL);
        let at_most = horizon.cover(&whole).at_most as f32;
        let shows = |limb: &Aabb| {
            let limb = Aabb { center: limb.center * steps, extent: limb.extent * steps };
            self.frustum.clip(&limb, sides).is_some()
                && !(limb.center.y + limb.extent.y < at_most && horizon.hides(&limb))
        };
        marks.clear();
        marks.resize(mesh.load.triangles.div_ceil(32) as usize, 0);
        if let Some(facing) = facing {
            facing.mark(bones, self.shot.camera.eye, shows, marks);
        } else if let Some(planes) = planes {
            planes.mark(bones, self.shot.camera.eye, shows, marks);
        }
        let picks = (0..).step_by(32).zip(&*marks).map(|(first, &bits)| Pick { first, bits });
        Some(Span::append(&mut self.list.picks, picks.filter(|pick| pick.bits != 0)))
    }

    /// Draws triangles made for this frame, in the world. With none, it costs nothing.
    pub fn geometry(
        &mut self,
        material: Material,
        vertices: impl IntoIterator<Item = FrameVertex>,
        indices: impl IntoIterator<Item = u16>,
    ) {
        self.label_geometry();
        let load = self.add_geometry(material, vertices, indices, None);
        self.spent += load;
    }

    /// Returns what it costs. Without a `slice`, it goes in that of its nearest corner.
    pub(super) fn add_geometry(
        &mut self,
        material: Material,
        vertices: impl IntoIterator<Item = FrameVertex>,
        indices: impl IntoIterator<Item = u16>,
        slice: Option<Slice>,
    ) -> Load {
        let vertices = Span::append(&mut self.list.vertices, vertices);
        let indices = Span::append(&mut self.list.indices, indices);
        if indices.count == 0 {
            return Load::default();
        }
        // Only a shallow depth buffer needs to know how near they come.
        let corners = if self.split.cell.is_some() { &self.list[vertices] } else { &[] };
        let depth =
            corners.iter().fold(f32::MAX, |nearest, vertex| min(nearest, self.depth(vertex.position)));
        let shape = Shape::Geometry(Geometry { vertices, indices });
        let slice = slice.unwrap_or_else(|| self.split.slice_beyond(depth * self.steps));
        self.add(Actor { draw: Draw { material, shape }, picks: None, slice }, depth);
        Load { triangles: indices.count / 3, draws: 1 }
    }

    /// Keeps a slice's near plane in front of something at `depth`.
    pub(super) fn come_near(&mut self, slice: Slice, depth: f32) {
        self.nearest[slice as usize] = min(self.nearest[slice as usize], depth);
    }

    fn add(&mut self, actor: Actor, depth: f32) {
        self.come_near(actor.slice, depth);
        if actor.picks.is_none_or(|picks| picks.count > 0) {
            self.scene.actors.push(actor);
        }
    }
}
