//! Meshes and textures in mapped memory.

use glam::{Vec2, Vec3};
use grapnel_hal::*;

use crate::api::{Address, Api, Texels, TextureState};
use crate::heap::{Allocation, Heap};

pub(crate) struct PlacedMesh {
    /// Vertices, then indices.
    pub memory: Allocation<2>,
    pub index_count: u32,
    pub position_scale: f32,
    pub uv_scale: Vec2,
}

struct PlacedTexture {
    memory: Allocation<2>,
    state: TextureState,
}

pub(crate) struct Resources {
    pub meshes: Slots<Mesh, PlacedMesh>,
    textures: Slots<Texture, PlacedTexture>,
    white: PlacedTexture,
    /// The vertices and indices of a triangle that covers clip space, with UVs from the top left.
    pub cover: [Address; 2],
}

impl TextureState {
    /// One level, read bilinearly and clamped.
    pub(crate) fn plain(data: Address, size: Size) -> Self {
        Self {
            data,
            texels: Texels::LinearRgba8,
            size,
            levels: 1,
            linear: true,
            mix_levels: false,
            clamp: [true; 2],
            lod_bias: 31,
        }
    }
}

impl Resources {
    pub fn new(api: &mut impl Api, heap: &mut Heap) -> Result<Self> {
        let white = Image::new(Size::new(Texture::MIN_SIDE, Texture::MIN_SIDE), Color::WHITE);
        let white =
            place(api, heap, &Texture::encode(TextureFormat::Rgba8, &[white]).expect("a valid size"))?;
        let cover = [Vec2::ZERO, Vec2::Y * 2.0, Vec2::X * 2.0]
            .map(|uv| FrameVertex::new(Vec3::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.5), uv, Color::WHITE));
        let cover =
            heap.store(api, [bytemuck::cast_slice(&cover), bytemuck::cast_slice(&[0u16, 1, 2])])?.parts;
        Ok(Self { meshes: Slots::default(), textures: Slots::default(), white, cover })
    }

    pub fn create_mesh(
        &mut self,
        api: &mut impl Api,
        heap: &mut Heap,
        id: MeshId,
        mesh: &Mesh,
    ) -> Result<()> {
        let Mesh { position_scale, uv_scale, .. } = *mesh;
        let memory = heap.store(api, [&mesh.vertices, &mesh.indices])?;
        self.meshes
            .insert(id, PlacedMesh { memory, index_count: mesh.whole().count, position_scale, uv_scale });
        Ok(())
    }

    pub fn destroy_mesh(&mut self, heap: &mut Heap, id: MeshId) {
        if let Some(mesh) = self.meshes.remove(id) {
            heap.retire(mesh.memory);
        }
    }

    pub fn create_texture(
        &mut self,
        api: &mut impl Api,
        heap: &mut Heap,
        id: TextureId,
        texture: &Texture,
    ) -> Result<()> {
        self.textures.insert(id, place(api, heap, texture)?);
        Ok(())
    }

    pub fn destroy_texture(&mut self, heap: &mut Heap, id: TextureId) {
        if let Some(texture) = self.textures.remove(id) {
            heap.retire(texture.memory);
        }
    }

    pub fn texture(&self, material: &Material) -> TextureState {
        let Some(id) = material.texture else { return self.white.state };
        TextureState {
            linear: material.filter != Filter::Nearest,
            mix_levels: material.filter == Filter::Trilinear,
            clamp: material.wrap.map(|wrap| wrap == Wrap::Clamp),
            lod_bias: (material.mip_bias * 8.0 + 31.5) as u32,
            ..self.textures[id].state
        }
    }
}

fn place(api: &mut impl Api, heap: &mut Heap, texture: &Texture) -> Result<PlacedTexture> {
    let memory = heap.store(api, [&texture.texels, &texture.palette])?;
    let [data, palette] = memory.parts;
    let texels = match texture.format {
        TextureFormat::Bc1Morton => Texels::SwizzledBc1,
        TextureFormat::Indexed8 => Texels::LinearP8(palette),
        _ => Texels::LinearRgba8,
    };
    Ok(PlacedTexture {
        memory,
        state: TextureState { texels, levels: texture.levels, ..TextureState::plain(data, texture.size) },
    })
}
