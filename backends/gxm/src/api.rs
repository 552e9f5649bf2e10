//! The GXM calls that the backend makes, with Rust's types. Each method names the calls that it stands for.

use core::ffi::CStr;

use grapnel_hal::lower::Sampling;
use grapnel_hal::{Cull, Result, Size};

use crate::SCREEN;
use crate::programs::Source;

/// Where a byte lies, for the CPU and the GPU alike.
pub type Address = u32;

/// Every 16-bit index must be less than this.
pub const INDEX_LIMIT: u32 = 64_000;
/// The GPU draws in square tiles of this many pixels.
pub const TILE: u32 = 32;
/// The buffers that take turns on the display.
pub const DISPLAY_BUFFERS: usize = 3;
/// The sizes of picture that the display stretches over the screen, from the least.
pub const DISPLAY_SIZES: [Size; 4] = [Size::new(480, 272), Size::new(640, 368), Size::new(720, 408), SCREEN];

/// Where memory comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    /// Uncached main memory.
    Main,
    /// CDRAM.
    Video,
}

impl Pool {
    /// A block's size must be a multiple of this.
    pub const fn granule(self) -> u32 {
        match self {
            Self::Main => 4 << 10,
            Self::Video => 256 << 10,
        }
    }
}

/// What the GPU may use a block for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mapping {
    /// Reading and writing.
    Data,
    /// Running vertex programs.
    VertexCode,
    /// Running fragment programs.
    FragmentCode,
}

/// Mapped memory.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its start.
    pub address: Address,
    /// Its size in bytes.
    pub len: u32,
    /// For code, where the shader core finds it.
    pub code_offset: u32,
}

/// The memory that a context and its shader patcher keep.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is a field of `SceGxmContextParams` or `SceGxmShaderPatcherParams`")]
pub struct ContextMemory {
    pub command_ring: Block,
    pub vertex_ring: Block,
    pub fragment_ring: Block,
    pub fragment_code_ring: Block,
    pub patcher_data: Block,
    pub patcher_vertex_code: Block,
    pub patcher_fragment_code: Block,
}

macro_rules! handles {
    ($($name:ident: $doc:literal,)*) => {$(
        #[doc = $doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(pub u32);
    )*};
}

handles! {
    Program: "A compiled program that is registered with the patcher.",
    Parameter: "A program's attribute or uniform.",
    VertexProgram: "A program patched for one vertex layout.",
    FragmentProgram: "A program patched for one way of blending and one sample count.",
    RenderTarget: "The tiling of one size of surface.",
}

/// Which kind of program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Stage {
    Vertex,
    Fragment,
}

/// The type of an attribute's components. Only `U8Normalized` is scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum Component {
    U8,
    I8,
    U16,
    I16,
    U8Normalized,
    F32,
}

/// Part of a vertex in stream 0.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    /// The program's input that receives it.
    pub parameter: Parameter,
    /// Bytes from the start of the vertex.
    pub offset: u16,
    /// The type of each component.
    pub component: Component,
    /// How many components.
    pub count: u8,
}

/// What the picture is multiplied by before `fragment × alpha` is added to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for what it is")]
pub enum PictureFactor {
    One,
    OneMinusAlpha,
}

/// RGBA8 pixels in rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColorSurface {
    /// The first pixel.
    pub data: Address,
    /// In pixels.
    pub size: Size,
    /// Pixels from one row to the next.
    pub stride: u32,
    /// Whether four samples are averaged into each pixel.
    pub downscale: bool,
}

/// Tiled 24-bit depth with stencil. A scene starts with it at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DepthSurface {
    /// Four bytes for each sample.
    pub data: Address,
    /// Samples from one row to the next.
    pub stride: u32,
}

/// The arguments of `sceGxmBeginScene`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scene {
    /// Its size and sample count.
    pub target: RenderTarget,
    /// Where its pixels go.
    pub color: ColorSurface,
    /// `None` for no depth.
    pub depth: Option<DepthSurface>,
    /// The display buffer that `color` is, whose sync object the scene must wait for.
    pub display: Option<usize>,
}

/// A texture's format and order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texels {
    /// `U8U8U8U8_ABGR`, in rows padded to 8 texels.
    LinearRgba8,
    /// `P8_ABGR`, in rows padded to 8 texels, with the address of its palette.
    LinearP8(Address),
    /// `UBC1_ABGR`, swizzled.
    SwizzledBc1,
}

/// A texture's control words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureState {
    /// The levels, back to back.
    pub data: Address,
    /// How they lie.
    pub texels: Texels,
    /// Of the first level.
    pub size: Size,
    /// At least one.
    pub levels: u32,
    /// Its filters, which serve both for enlarging and for shrinking, and its address modes.
    pub sampling: Sampling,
    /// Eighths of a level, plus 31; at most 63.
    pub lod_bias: u32,
}

impl TextureState {
    /// One level of `LinearRgba8`, read bilinearly and clamped.
    pub fn plain(data: Address, size: Size) -> Self {
        Self { data, texels: Texels::LinearRgba8, size, levels: 1, sampling: Sampling::SMOOTH, lod_bias: 31 }
    }

    /// This texture, read another way.
    pub fn with(self, sampling: Sampling) -> Self {
        Self { sampling, ..self }
    }
}

/// GXM and the kernel's memory calls, or a model of them.
pub trait Api {
    /// Whether it is a model.
    const MODELLED: bool;

    /// `sceKernelAllocMemBlock` and `sceKernelGetMemBlockBase`.
    fn allocate(&mut self, pool: Pool, len: u32) -> Result<Address>;
    /// `sceGxmMapMemory`, or one of the two `sceGxmMap…UsseMemory`, whose offset it returns.
    fn map(&mut self, address: Address, len: u32, mapping: Mapping) -> Result<u32>;
    /// Allocated memory, as the CPU sees it.
    fn memory(&mut self, address: Address, len: usize) -> &mut [u8];

    /// `sceGxmCreateContext` and `sceGxmShaderPatcherCreate`.
    fn create_context(&mut self, memory: &ContextMemory) -> Result<()>;
    /// Compiles Cg, or finds it compiled; then `sceGxmShaderPatcherRegisterProgram`.
    fn register_program(&mut self, source: &Source) -> Result<Program>;
    /// `sceGxmProgramFindParameterByName`.
    fn find_parameter(&mut self, program: Program, name: &CStr) -> Option<Parameter>;
    /// `sceGxmShaderPatcherCreateVertexProgram`.
    fn patch_vertex(
        &mut self,
        program: Program,
        attributes: &[Attribute],
        stride: u16,
    ) -> Result<VertexProgram>;
    /// `sceGxmShaderPatcherCreateFragmentProgram`, for the outputs of `vertex`.
    fn patch_fragment(
        &mut self,
        program: Program,
        vertex: Program,
        multisample: bool,
        blend: Option<PictureFactor>,
    ) -> Result<FragmentProgram>;
    /// `sceGxmCreateRenderTarget`.
    fn create_render_target(
        &mut self,
        size: Size,
        multisample: bool,
        scenes_per_frame: u16,
    ) -> Result<RenderTarget>;
    /// `sceGxmDestroyRenderTarget`.
    fn destroy_render_target(&mut self, target: RenderTarget) -> Result<()>;

    /// `sceGxmColorSurfaceInit`, `sceGxmDepthStencilSurfaceInit` and `sceGxmBeginScene`.
    fn begin_scene(&mut self, scene: &Scene) -> Result<()>;
    /// `sceGxmEndScene`, with a number to notify once the scene's fragments are done.
    fn end_scene(&mut self, notify: Option<u32>) -> Result<()>;
    /// `sceGxmNotificationWait`, for one of the last four numbers notified.
    fn wait(&mut self, notified: u32) -> Result<()>;
    /// `sceGxmDisplayQueueAddEntry`, for a picture of one of the [`DISPLAY_SIZES`] in rows as long as the screen's.
    fn present(&mut self, display: usize, data: Address, size: Size) -> Result<()>;

    /// `sceGxmSetViewport`: the offset and scale of X, Y and Z.
    fn set_viewport(&mut self, axes: [[f32; 2]; 3]);
    /// `sceGxmSetCullMode`, by the winding on the screen.
    fn set_cull_mode(&mut self, mode: Cull);
    /// `sceGxmSetFrontDepthFunc`, less-or-equal or always, and `sceGxmSetFrontDepthWriteEnable`.
    fn set_depth(&mut self, test: bool, write: bool);
    /// `sceGxmSetVertexProgram`.
    fn set_vertex_program(&mut self, program: VertexProgram);
    /// `sceGxmSetFragmentProgram`.
    fn set_fragment_program(&mut self, program: FragmentProgram);
    /// `sceGxmReserve…DefaultUniformBuffer`.
    fn reserve_uniforms(&mut self, stage: Stage) -> Result<()>;
    /// `sceGxmSetUniformDataF`, into the buffer that was last reserved.
    fn set_uniform(&mut self, stage: Stage, parameter: Parameter, values: &[f32]) -> Result<()>;
    /// `sceGxmTextureInit…`, the `sceGxmTextureSet…` calls and `sceGxmSetFragmentTexture`.
    fn set_texture(&mut self, unit: u32, texture: &TextureState) -> Result<()>;
    /// `sceGxmSetVertexStream`, for stream 0.
    fn set_vertices(&mut self, data: Address) -> Result<()>;
    /// `sceGxmDraw`, of triangles with 16-bit indices.
    fn draw(&mut self, indices: Address, count: u32) -> Result<()>;
}
