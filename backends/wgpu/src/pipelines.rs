//! Bind group layouts, and a pipeline for each combination of state that has been drawn.

use std::cell::OnceCell;
use std::collections::HashMap;

use grapnel_hal::lower::{Effects, Program, Sampling, Shading, Vertices};
use grapnel_hal::{Blend, Cull};
use wgpu::{BlendFactor, CompareFunction, vertex_attr_array};

use crate::gpu::Gpu;

pub const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24Plus;

/// Group 0 is a block of uniforms, and each later group a texture with its sampler.
pub struct Layouts {
    pub uniforms: wgpu::BindGroupLayout,
    pub texture: wgpu::BindGroupLayout,
    pub samplers: [OnceCell<wgpu::Sampler>; Sampling::COUNT],
    /// By the number of textures.
    pipelines: [wgpu::PipelineLayout; 4],
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let entry =
            |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let group = |entries: &[_]| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let block = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(crate::frame::BLOCK as u64),
        };
        let image = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let fragment = wgpu::ShaderStages::FRAGMENT;
        let uniforms = group(&[entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, block)]);
        let texture = group(&[entry(0, fragment, image), entry(1, fragment, sampler)]);
        let groups = [&uniforms, &texture, &texture, &texture].map(Some);
        let pipelines = std::array::from_fn(|textures| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &groups[..=textures],
                ..Default::default()
            })
        });
        Self { uniforms, texture, samplers: Default::default(), pipelines }
    }
}

/// All that is fixed in a pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub program: Program,
    /// `None` for a cover, which makes its own.
    pub vertices: Option<Vertices>,
    pub blend: Blend,
    pub cull: Cull,
    pub tests_depth: bool,
    pub attachments: Attachments,
}

/// What a render pass draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attachments {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub depth: bool,
}

pub struct Pipelines {
    triangles: wgpu::ShaderModule,
    cover: wgpu::ShaderModule,
    built: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            triangles: gpu.device.create_shader_module(wgpu::include_wgsl!("triangles.wgsl")),
            cover: gpu.device.create_shader_module(wgpu::include_wgsl!("cover.wgsl")),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, key: Key) -> &wgpu::RenderPipeline {
        let module = if key.vertices.is_some() { &self.triangles } else { &self.cover };
        self.built.entry(key).or_insert_with(|| key.build(gpu, module))
    }
}

impl Key {
    fn build(self, gpu: &Gpu, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        const MESH: &[wgpu::VertexAttribute] =
            &vertex_attr_array![0 => Uint16x2, 1 => Unorm8x4, 2 => Sint16x4, 3 => Sint8x4];
        const FRAME: &[wgpu::VertexAttribute] =
            &vertex_attr_array![0 => Float32x2, 1 => Unorm8x4, 2 => Float32x3];
        let (vertex, attributes) = match self.vertices {
            Some(Vertices::Static) => ("cells", &MESH[..3]),
            Some(Vertices::Skinned) => ("skinned", MESH),
            Some(Vertices::Frame) => ("geometry", FRAME),
            None => ("corner", &[][..]),
        };
        let buffer = self.vertices.map(|vertices| {
            let (array_stride, step_mode) = (vertices.stride() as u64, wgpu::VertexStepMode::Vertex);
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        });
        // A texture must be bound if an entry point names it, even behind a switch that is off.
        let (fragment, textures) = match self.program {
            Program::Triangles(shading) if shading.contains(Shading::TEXTURED) => ("textured", 1),
            Program::Triangles(_) => ("plain", 0),
            Program::Cover(kernel) if kernel.effects.intersects(Effects::GLOWING) => ("glowing", 3),
            Program::Cover(_) => ("summed", 1),
        };
        let constants: Vec<_> =
            self.program.switches().into_iter().map(|(name, n)| (name, n.into())).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };

        // The picture's alpha stays 1, so a read-back is a plain copy.
        let mix =
            |src_factor, dst_factor| wgpu::BlendComponent { src_factor, dst_factor, ..Default::default() };
        let over = |picture| wgpu::BlendState {
            color: mix(BlendFactor::SrcAlpha, picture),
            alpha: mix(BlendFactor::Zero, BlendFactor::One),
        };
        let blend = match self.blend {
            Blend::Opaque | Blend::CutOut => None,
            Blend::Blended => Some(over(BlendFactor::OneMinusSrcAlpha)),
            Blend::Additive => Some(over(BlendFactor::One)),
        };
        let cull_mode = match self.cull {
            Cull::None => None,
            Cull::Back => Some(wgpu::Face::Back),
            Cull::Front => Some(wgpu::Face::Front),
        };
        let compare = if self.tests_depth { CompareFunction::LessEqual } else { CompareFunction::Always };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(&gpu.layouts.pipelines[textures]),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: buffer.as_slice(),
            },
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: self.attachments.depth.then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(self.tests_depth && self.blend.writes_depth()),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.attachments.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend, ..self.attachments.format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
