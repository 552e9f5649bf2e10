//! Bind group layouts, and a pipeline for each combination of state that has been drawn.

use std::cell::OnceCell;
use std::collections::HashMap;

use grapnel_hal::{Blend, Cull, Features, FrameVertex, VertexLayout};
use wgpu::{BlendFactor, vertex_attr_array};

use crate::gpu::Gpu;
use crate::resources::Sampling;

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
pub enum Key {
    Triangles(Triangles),
    /// A sum of this many taps, of which only what is bright may be kept.
    Taps {
        count: u8,
        keep_bright: bool,
    },
    /// The last post pass, with the bits of its [`Features`].
    Compose(u32),
    /// A picture scaled into a window of this format.
    Present(wgpu::TextureFormat),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Triangles {
    pub vertices: Vertices,
    pub blend: Blend,
    pub cull: Cull,
    pub textured: bool,
    pub biased: bool,
    pub haze: HazeKind,
    pub depth: Depth,
    pub samples: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Vertices {
    Static,
    Skinned,
    Frame,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HazeKind {
    None,
    Linear,
    Squared,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Depth {
    Tested,
    /// The pass has a depth buffer, which this draw leaves alone.
    Ignored,
    Absent,
}

pub struct Pipelines {
    triangles: wgpu::ShaderModule,
    filters: wgpu::ShaderModule,
    built: HashMap<Key, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            triangles: gpu.device.create_shader_module(wgpu::include_wgsl!("triangles.wgsl")),
            filters: gpu.device.create_shader_module(wgpu::include_wgsl!("filters.wgsl")),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, gpu: &Gpu, key: Key) -> &wgpu::RenderPipeline {
        let filter = |fragment, textures, format: wgpu::TextureFormat, constants: &[(&str, u8)]| {
            let stages = Stages { module: &self.filters, vertex: "cover", fragment, textures, constants };
            stages.build(gpu, &[], format.into(), None, None, 1)
        };
        self.built.entry(key).or_insert_with(|| match key {
            Key::Triangles(triangles) => triangles.build(gpu, &self.triangles),
            Key::Taps { count, keep_bright } => {
                filter("sum", 1, COLOR, &[("TAPS", count), ("KEEP_BRIGHT", keep_bright.into())])
            }
            Key::Compose(bits) => {
                let has = |feature: Features| u8::from(bits & feature.bits() != 0);
                let constants = [
                    ("TAPS", 1 + 3 * has(Features::SPEED_BLUR)),
                    ("BLOOM", has(Features::BLOOM)),
                    ("SHAFTS", has(Features::SHAFTS)),
                    ("GRADE", has(Features::GRADE)),
                ];
                filter("compose", 3, COLOR, &constants)
            }
            Key::Present(format) => filter("present", 1, format, &[]),
        })
    }
}

impl Triangles {
    fn build(self, gpu: &Gpu, module: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        const MESH: &[wgpu::VertexAttribute] =
            &vertex_attr_array![0 => Uint16x2, 1 => Unorm8x4, 2 => Sint16x4, 3 => Sint8x4];
        const FRAME: &[wgpu::VertexAttribute] =
            &vertex_attr_array![0 => Float32x2, 1 => Unorm8x4, 2 => Float32x3];
        let (vertex, stride, attributes) = match self.vertices {
            Vertices::Static => ("cells", VertexLayout::Static16.stride(), &MESH[..3]),
            Vertices::Skinned => ("skinned", VertexLayout::Skinned20.stride(), MESH),
            Vertices::Frame => ("geometry", size_of::<FrameVertex>(), FRAME),
        };
        let buffer = wgpu::VertexBufferLayout {
            array_stride: stride as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        };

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
        let tested = self.depth == Depth::Tested;
        let depth = (self.depth != Depth::Absent).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(tested && self.blend.writes_depth()),
            depth_compare: Some(if tested {
                wgpu::CompareFunction::LessEqual
            } else {
                wgpu::CompareFunction::Always
            }),
            stencil: Default::default(),
            bias: Default::default(),
        });
        let cull = match self.cull {
            Cull::None => None,
            Cull::Back => Some(wgpu::Face::Back),
            Cull::Front => Some(wgpu::Face::Front),
        };
        let stages = Stages {
            module,
            vertex,
            fragment: if self.textured { "textured" } else { "plain" },
            textures: self.textured.into(),
            constants: &[
                ("BIASED", self.biased.into()),
                ("CUT_OUT", (self.blend == Blend::CutOut).into()),
                ("BLENDED", blend.is_some().into()),
                ("HAZE", self.haze as u8),
            ],
        };
        let target = wgpu::ColorTargetState { blend, ..COLOR.into() };
        stages.build(gpu, &[Some(buffer)], target, depth, cull, self.samples)
    }
}

struct Stages<'a> {
    module: &'a wgpu::ShaderModule,
    vertex: &'a str,
    fragment: &'a str,
    textures: usize,
    /// The fragment stage's overrides.
    constants: &'a [(&'a str, u8)],
}

impl Stages<'_> {
    fn build(
        &self,
        gpu: &Gpu,
        buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
        target: wgpu::ColorTargetState,
        depth_stencil: Option<wgpu::DepthStencilState>,
        cull_mode: Option<wgpu::Face>,
        count: u32,
    ) -> wgpu::RenderPipeline {
        let constants: Vec<_> =
            self.constants.iter().map(|&(name, value)| (name, f64::from(value))).collect();
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment),
            layout: Some(&gpu.layouts.pipelines[self.textures]),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil,
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: self.module,
                entry_point: Some(self.fragment),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &constants,
                    ..Default::default()
                },
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
