//! Meshes and textures on the GPU.

use std::borrow::Cow;
use std::cell::OnceCell;

use grapnel_hal::lower::{Sampling, Uploaded};
use grapnel_hal::{Filter, Mesh, Size, Slots, Texture, TextureFormat, Wrap};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use crate::gpu::Gpu;

#[derive(Default)]
pub struct Resources {
    pub meshes: Slots<Mesh, Uploaded<GpuMesh>>,
    pub textures: Slots<Texture, GpuTexture>,
}

/// Vertices, then indices, in one buffer.
#[derive(PartialEq)]
pub struct GpuMesh {
    pub buffer: wgpu::Buffer,
    pub indices_at: u64,
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        let bytes = [&mesh.vertices[..], &mesh.indices[..], &[0; 2][..mesh.indices.len() % 4]].concat();
        let buffer = gpu.buffer("mesh", bytes.len(), BufferUsages::VERTEX | BufferUsages::INDEX);
        gpu.queue.write_buffer(&buffer, 0, &bytes);
        Self { buffer, indices_at: mesh.vertices.len() as u64 }
    }
}

/// A texture, with a bind group for each way in which it has been read.
pub struct GpuTexture {
    pub view: wgpu::TextureView,
    groups: [OnceCell<wgpu::BindGroup>; Sampling::COUNT],
}

impl GpuTexture {
    pub fn new(
        gpu: &Gpu,
        size: Size,
        format: wgpu::TextureFormat,
        usage: TextureUsages,
        mip_level_count: u32,
        sample_count: u32,
    ) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Self { view: texture.create_view(&Default::default()), groups: Default::default() }
    }

    pub fn upload(gpu: &Gpu, source: &Texture) -> Self {
        let compressed = source.format == TextureFormat::Bc1Morton;
        let (format, row_bytes_per_texel) = if compressed {
            (wgpu::TextureFormat::Bc1RgbaUnorm, 2)
        } else {
            (wgpu::TextureFormat::Rgba8Unorm, 4)
        };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let texture = Self::new(gpu, source.size, format, usage, source.levels, 1);
        for mip_level in 0..source.levels {
            let (size, bytes) = (source.size.mip(mip_level), source.level(mip_level));
            let bytes =
                if compressed { Cow::Owned(blocks_in_rows(size, bytes)) } else { Cow::Borrowed(bytes) };
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.view.texture().as_image_copy() },
                &bytes,
                rows_of(size.width * row_bytes_per_texel),
                extent(size),
            );
        }
        texture
    }

    pub fn group(&self, gpu: &Gpu, sampling: Sampling) -> &wgpu::BindGroup {
        self.groups[sampling.index()].get_or_init(|| {
            let sampler = gpu.layouts.samplers[sampling.index()].get_or_init(|| sampler(gpu, sampling));
            let resources = [BindingResource::TextureView(&self.view), BindingResource::Sampler(sampler)];
            gpu.group(&gpu.layouts.texture, resources)
        })
    }
}

fn sampler(gpu: &Gpu, Sampling { filter, wrap }: Sampling) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    let (texels, mipmap_filter) = match filter {
        Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        Filter::Bilinear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Nearest),
        Filter::Trilinear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: texels,
        min_filter: texels,
        mipmap_filter,
        ..Default::default()
    })
}

fn blocks_in_rows(size: Size, morton: &[u8]) -> Vec<u8> {
    let blocks = morton.as_chunks::<8>().0;
    let corners = (0..size.height).step_by(4).flat_map(|y| (0..size.width).step_by(4).map(move |x| (x, y)));
    corners.flat_map(|(x, y)| blocks[TextureFormat::Bc1Morton.element(size, x, y)]).collect()
}

pub fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 }
}

pub fn rows_of(bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(bytes), rows_per_image: None }
}
