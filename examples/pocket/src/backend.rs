//! Walks a command list and turns each draw into triangles in clip space.

use grapnel::hal::glam::{Affine3, Vec2, Vec3, Vec4};
use grapnel::hal::*;

use crate::raster::{Corner, Frame, State};

pub struct Pocket {
    capabilities: Capabilities,
    meshes: Slots<Mesh, Model>,
    /// Each texture's mip levels.
    textures: Slots<Texture, Vec<Image>>,
    frame: Frame,
}

/// A mesh, decoded once. A backend for a GPU would hand over the bytes as they are.
struct Model {
    vertices: Vec<Vertex>,
    indices: Vec<u16>,
    position_scale: f32,
    uv_scale: Vec2,
}

impl Model {
    fn vertex(&self, index: u16) -> (&Vertex, Vec3, Vec2) {
        let vertex = &self.vertices[usize::from(index)];
        let position = Vec3::from(vertex.position.map(f32::from)) * self.position_scale;
        (vertex, position, Vec2::from(vertex.uv.map(f32::from)) * self.uv_scale)
    }
}

impl Pocket {
    pub fn new() -> Self {
        let capabilities = Capabilities::core("Pocket's CPU");
        Self { capabilities, meshes: Slots::default(), textures: Slots::default(), frame: Frame::default() }
    }

    fn draw(
        &mut self,
        list: &CommandList,
        view: &View,
        draw: &Draw,
        scissor: Option<Rect>,
        stats: &mut FrameStats,
    ) {
        let state = State {
            view,
            material: &draw.material,
            levels: draw.material.texture.map(|texture| &self.textures[texture][..]),
            bounds: scissor.unwrap_or(view.viewport),
            tests_depth: scissor.is_none(),
        };
        let clip_from_world = view.clip_from_world();
        let mut triangles = |indices: &[u16], vertex: &dyn Fn(u16) -> (Vec3, Vec2, Vec4)| {
            for triangle in indices.as_chunks::<3>().0 {
                let corners = triangle.map(vertex).map(|(world, uv, color)| Corner {
                    clip: clip_from_world * world.extend(1.0),
                    uv: uv + draw.material.uv_offset,
                    color,
                    depth: -view.view_from_world.transform_point3(world).z,
                });
                self.frame.triangle(&state, corners);
            }
            stats.count_draw(indices.len() as u32);
        };
        match draw.shape {
            Shape::Geometry(Geometry { vertices, indices }) => triangles(&list[indices], &|index| {
                let FrameVertex { position, uv, color } = list[vertices][usize::from(index)];
                (position, uv, color.to_vec4())
            }),
            Shape::Cells { mesh, transform, ranges } => {
                let model = &self.meshes[mesh];
                for range in &list[ranges] {
                    triangles(&model.indices[range.range()], &|index| {
                        let (vertex, position, uv) = model.vertex(index);
                        (transform.transform_point3(position), uv, vertex.color.to_vec4())
                    });
                }
            }
            Shape::Skinned { mesh, light, bones } => {
                let model = &self.meshes[mesh];
                triangles(&model.indices, &|index| {
                    let (vertex, position, uv) = model.vertex(index);
                    let (position, normal) = skin(vertex, position, &list[bones]);
                    let color = vertex.color.to_vec4();
                    (position, uv, light.shade(color.truncate(), normal).extend(color.w))
                });
            }
        }
    }
}

/// A vertex's position and unit normal in the world.
fn skin(vertex: &Vertex, position: Vec3, bones: &[Affine3]) -> (Vec3, Vec3) {
    let (mut moved, mut turned) = (Vec3::ZERO, Vec3::ZERO);
    for (bone, weight) in vertex.influences() {
        let (bone, share) = (bones[usize::from(bone)], f32::from(weight) / f32::from(Vertex::FULL_WEIGHT));
        moved += bone.transform_point3(position) * share;
        turned += bone.transform_vector3(vertex.normal.map(f32::from).into()) * share;
    }
    (moved, turned.normalize_or_zero())
}

// The device has validated every call, so nothing here checks a handle or a range.
impl Backend for Pocket {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        let ((vertices, indices), &Mesh { position_scale, uv_scale, .. }) = (mesh.decode(), mesh);
        self.meshes.insert(id, Model { vertices, indices, position_scale, uv_scale });
        Ok(())
    }

    fn destroy_mesh(&mut self, id: MeshId) {
        self.meshes.remove(id);
    }

    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.textures.insert(id, texture.decode());
        Ok(())
    }

    fn destroy_texture(&mut self, id: TextureId) {
        self.textures.remove(id);
    }

    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        let mut stats = FrameStats::default();
        // With no optional features, there is only the main screen, and no post pass.
        for pass in list.passes() {
            self.frame.clear(pass.target);
            for (view, draws) in pass.views() {
                draws.for_each(|draw| self.draw(list, view, draw, None, &mut stats));
            }
            let overlay = View::overlay(pass.target.size);
            for &Quads { material, scissor, geometry } in pass.quads() {
                let draw = Draw { material, shape: Shape::Geometry(geometry) };
                self.draw(list, &overlay, &draw, Some(scissor), &mut stats);
            }
        }
        Ok(stats)
    }

    fn read_back(&mut self, _: Screen, image: &mut Image) -> Result<()> {
        image.pixels_mut().copy_from_slice(self.frame.color.pixels());
        Ok(())
    }
}
