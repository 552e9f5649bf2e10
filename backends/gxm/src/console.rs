//! The real library under the backend.
//!
//! A handle is the library's pointer as a number; the console's pointers have 32 bits.

use alloc::{boxed::Box, format, vec::Vec};
use core::ffi::{CStr, c_int, c_void};
use core::mem;
use core::ptr::{self, null, null_mut};

use grapnel_hal::{Bytes, Cull, Error, Filter, Result, Size, Wrap};
use vitasdk_sys::*;

use crate::SCREEN;
use crate::api::*;
use crate::programs::Source;

/// Gives the compiled form of a program.
pub type Compiler = Box<dyn FnMut(&Source) -> Result<Bytes>>;

/// GXM on a console. It is made once and lasts as long as the program.
pub struct Console {
    compiler: Compiler,
    context: *mut SceGxmContext,
    patcher: *mut SceGxmShaderPatcher,
    /// Each registered program, with the bytes that the patcher goes on reading.
    programs: Vec<(SceGxmShaderPatcherId, Bytes)>,
    blocks: Vec<core::ops::Range<usize>>,
    /// For each display buffer.
    syncs: [*mut SceGxmSyncObject; DISPLAY_BUFFERS],
    shown: usize,
    /// The reserved buffer of each stage.
    uniforms: [*mut c_void; 2],
}

/// What the display queue keeps for each frame, until it is drawn.
struct Flip {
    pixels: Address,
    size: Size,
}

/// Makes a call that returns a status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: every pointer is to a local that outlives the call, or came from the library or the kernel and
        // is not freed while the backend can pass it. `Console::new` makes its caller vouch for the backend.
        checked(stringify!($function), unsafe { $function($($argument),*) })
    };
}

fn checked(function: &str, status: c_int) -> Result<()> {
    if status < 0 { Err(Error::Device(format!("{function} failed with {status:#010x}"))) } else { Ok(()) }
}

fn pointer<T>(address: u32) -> *mut T {
    ptr::with_exposed_provenance_mut(address as usize)
}

fn number<T>(pointer: *const T) -> u32 {
    pointer.expose_provenance() as u32
}

/// A C structure with every field zero or null.
fn blank<T: Copy>() -> T {
    // SAFETY: it is used only for the library's structures of numbers, pointers and optional functions.
    unsafe { mem::zeroed() }
}

/// Fills the screen with the top left of a buffer of RGBA8 from the next vertical blank, and waits for that.
/// The size is one of the [`DISPLAY_SIZES`].
///
/// # Safety
/// `pixels` must be a screen's worth of CDRAM that is never freed.
pub unsafe fn display(pixels: Address, Size { width, height }: Size) {
    let (size, pixelformat) = (size_of::<SceDisplayFrameBuf>() as u32, SCE_DISPLAY_PIXELFORMAT_A8B8G8R8);
    let frame =
        SceDisplayFrameBuf { size, base: pointer(pixels), pitch: SCREEN.width, pixelformat, width, height };
    // SAFETY: the caller vouches for the pixels.
    unsafe {
        sceDisplaySetFrameBuf(&frame, SCE_DISPLAY_SETBUF_NEXTFRAME);
        sceDisplayWaitVblankStart();
    }
}

/// Takes a block from the kernel, for good.
pub fn allocate(pool: Pool, len: u32) -> Result<Address> {
    let kind = match pool {
        Pool::Main => SCE_KERNEL_MEMBLOCK_TYPE_USER_RW_UNCACHE,
        Pool::Video => SCE_KERNEL_MEMBLOCK_TYPE_USER_CDRAM_RW,
    };
    // SAFETY: the name is terminated, and the options may be null.
    let block = unsafe { sceKernelAllocMemBlock(c"grapnel".as_ptr(), kind, len, null_mut()) };
    if block < 0 {
        let (needed, available) = (len as usize, free_len(pool));
        return Err(Error::Exhausted { what: "memory for the GPU", needed, available });
    }
    let mut base = null_mut();
    call!(sceKernelGetMemBlockBase(block, &mut base))?;
    Ok(number(base))
}

/// The bytes of a pool that the kernel has left, or zero if it does not say.
fn free_len(pool: Pool) -> usize {
    let mut free =
        SceKernelFreeMemorySizeInfo { size: size_of::<SceKernelFreeMemorySizeInfo>() as i32, ..blank() };
    _ = call!(sceKernelGetFreeMemorySize(&mut free));
    let len = match pool {
        Pool::Main => free.size_user,
        Pool::Video => free.size_cdram,
    };
    len.max(0) as usize
}

unsafe extern "C" {
    fn malloc(len: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

impl Console {
    /// Starts GXM.
    ///
    /// # Safety
    /// Its methods pass handles and addresses to the library unchecked, so only [`Gxm`](crate::Gxm) may call them.
    /// The library also trusts a program's own lengths, so `compiler` must return whole, compiled programs.
    pub unsafe fn new(compiler: Compiler) -> Result<Self> {
        unsafe extern "C" fn flip(data: *const c_void) {
            // SAFETY: the queue passes a copy of what `present` gave it.
            unsafe {
                let Flip { pixels, size } = data.cast::<Flip>().read();
                display(pixels, size);
            }
        }
        call!(sceGxmInitialize(&SceGxmInitializeParams {
            flags: 0,
            displayQueueMaxPendingCount: DISPLAY_BUFFERS as u32 - 1,
            displayQueueCallback: Some(flip),
            displayQueueCallbackDataSize: size_of::<Flip>() as u32,
            parameterBufferSize: SCE_GXM_DEFAULT_PARAMETER_BUFFER_SIZE,
        }))?;
        let mut syncs = [null_mut(); DISPLAY_BUFFERS];
        for sync in &mut syncs {
            call!(sceGxmSyncObjectCreate(sync))?;
        }
        let (context, patcher, uniforms) = (null_mut(), null_mut(), [null_mut(); 2]);
        Ok(Self {
            compiler,
            context,
            patcher,
            programs: Vec::new(),
            blocks: Vec::new(),
            syncs,
            shown: DISPLAY_BUFFERS - 1,
            uniforms,
        })
    }

    fn compiled(&self, program: Program) -> *const SceGxmProgram {
        self.programs[program.0 as usize].1.as_ptr().cast()
    }
}

/// The GPU writes `value` to one of four words, in turn.
fn notification(value: u32) -> SceGxmNotification {
    // SAFETY: the region has 512 words.
    SceGxmNotification { address: unsafe { sceGxmGetNotificationRegion().add(value as usize % 4) }, value }
}

fn samples(multisample: bool) -> SceGxmMultisampleMode {
    if multisample { SCE_GXM_MULTISAMPLE_4X } else { SCE_GXM_MULTISAMPLE_NONE }
}

impl Api for Console {
    const MODELLED: bool = false;

    fn allocate(&mut self, pool: Pool, len: u32) -> Result<Address> {
        let address = allocate(pool, len)?;
        self.blocks.push(address as usize..(address + len) as usize);
        Ok(address)
    }

    fn map(&mut self, address: Address, len: u32, mapping: Mapping) -> Result<u32> {
        let mut offset = 0;
        match mapping {
            Mapping::Data => call!(sceGxmMapMemory(pointer(address), len, SCE_GXM_MEMORY_ATTRIB_RW)),
            Mapping::VertexCode => call!(sceGxmMapVertexUsseMemory(pointer(address), len, &mut offset)),
            Mapping::FragmentCode => call!(sceGxmMapFragmentUsseMemory(pointer(address), len, &mut offset)),
        }?;
        Ok(offset)
    }

    fn memory(&mut self, address: Address, len: usize) -> &mut [u8] {
        assert!(
            self.blocks
                .iter()
                .any(|block| block.contains(&(address as usize)) && len <= block.end - address as usize)
        );
        // SAFETY: the range lies in a block that is never freed, and the borrow of `self` keeps it unique.
        unsafe { core::slice::from_raw_parts_mut(pointer(address), len) }
    }

    fn create_context(&mut self, memory: &ContextMemory) -> Result<()> {
        unsafe extern "C" fn host_alloc(_: *mut c_void, len: SceSize) -> *mut c_void {
            // SAFETY: any length may be asked for.
            unsafe { malloc(len as usize) }
        }
        unsafe extern "C" fn host_free(_: *mut c_void, block: *mut c_void) {
            // SAFETY: the patcher frees only what `host_alloc` gave it.
            unsafe { free(block) }
        }
        let host = alloc::vec![0u64; SCE_GXM_MINIMUM_CONTEXT_HOST_MEM_SIZE as usize / 8].leak();
        let context = SceGxmContextParams {
            hostMem: host.as_mut_ptr().cast(),
            hostMemSize: SCE_GXM_MINIMUM_CONTEXT_HOST_MEM_SIZE,
            vdmRingBufferMem: pointer(memory.command_ring.address),
            vdmRingBufferMemSize: memory.command_ring.len,
            vertexRingBufferMem: pointer(memory.vertex_ring.address),
            vertexRingBufferMemSize: memory.vertex_ring.len,
            fragmentRingBufferMem: pointer(memory.fragment_ring.address),
            fragmentRingBufferMemSize: memory.fragment_ring.len,
            fragmentUsseRingBufferMem: pointer(memory.fragment_code_ring.address),
            fragmentUsseRingBufferMemSize: memory.fragment_code_ring.len,
            fragmentUsseRingBufferOffset: memory.fragment_code_ring.code_offset,
        };
        call!(sceGxmCreateContext(&context, &mut self.context))?;
        let patcher = SceGxmShaderPatcherParams {
            hostAllocCallback: Some(host_alloc),
            hostFreeCallback: Some(host_free),
            bufferMem: pointer(memory.patcher_data.address),
            bufferMemSize: memory.patcher_data.len,
            vertexUsseMem: pointer(memory.patcher_vertex_code.address),
            vertexUsseMemSize: memory.patcher_vertex_code.len,
            vertexUsseOffset: memory.patcher_vertex_code.code_offset,
            fragmentUsseMem: pointer(memory.patcher_fragment_code.address),
            fragmentUsseMemSize: memory.patcher_fragment_code.len,
            fragmentUsseOffset: memory.patcher_fragment_code.code_offset,
            ..blank()
        };
        call!(sceGxmShaderPatcherCreate(&patcher, &mut self.patcher))
    }

    fn register_program(&mut self, source: &Source) -> Result<Program> {
        let (compiled, mut id) = ((self.compiler)(source)?, null_mut());
        call!(sceGxmProgramCheck(compiled.as_ptr().cast()))?;
        call!(sceGxmShaderPatcherRegisterProgram(self.patcher, compiled.as_ptr().cast(), &mut id))?;
        self.programs.push((id, compiled));
        Ok(Program(self.programs.len() as u32 - 1))
    }

    fn find_parameter(&mut self, program: Program, name: &CStr) -> Option<Parameter> {
        // SAFETY: the program was checked, and the name is terminated.
        let parameter = unsafe { sceGxmProgramFindParameterByName(self.compiled(program), name.as_ptr()) };
        (!parameter.is_null()).then(|| Parameter(number(parameter)))
    }

    fn patch_vertex(
        &mut self,
        program: Program,
        attributes: &[Attribute],
        stride: u16,
    ) -> Result<VertexProgram> {
        let describe = |attribute: &Attribute| SceGxmVertexAttribute {
            streamIndex: 0,
            offset: attribute.offset,
            format: match attribute.component {
                Component::U8 => SCE_GXM_ATTRIBUTE_FORMAT_U8,
                Component::I8 => SCE_GXM_ATTRIBUTE_FORMAT_S8,
                Component::U16 => SCE_GXM_ATTRIBUTE_FORMAT_U16,
                Component::I16 => SCE_GXM_ATTRIBUTE_FORMAT_S16,
                Component::U8Normalized => SCE_GXM_ATTRIBUTE_FORMAT_U8N,
                Component::F32 => SCE_GXM_ATTRIBUTE_FORMAT_F32,
            } as u8,
            componentCount: attribute.count,
            // SAFETY: the parameter came from `find_parameter`.
            regIndex: unsafe { sceGxmProgramParameterGetResourceIndex(pointer(attribute.parameter.0)) }
                as u16,
        };
        let attributes: Vec<_> = attributes.iter().map(describe).collect();
        let stream = SceGxmVertexStream { stride, indexSource: SCE_GXM_INDEX_SOURCE_INDEX_16BIT as u16 };
        let (id, count, mut patched) =
            (self.programs[program.0 as usize].0, attributes.len() as u32, null_mut());
        call!(sceGxmShaderPatcherCreateVertexProgram(
            self.patcher,
            id,
            attributes.as_ptr(),
            count,
            &stream,
            1,
            &mut patched
        ))?;
        Ok(VertexProgram(number(patched)))
    }

    fn patch_fragment(
        &mut self,
        program: Program,
        vertex: Program,
        multisample: bool,
        blend: Option<PictureFactor>,
    ) -> Result<FragmentProgram> {
        let blend = blend.map(|factor| {
            let (add, fragment) = (SCE_GXM_BLEND_FUNC_ADD as u8, SCE_GXM_BLEND_FACTOR_SRC_ALPHA as u8);
            let picture = match factor {
                PictureFactor::One => SCE_GXM_BLEND_FACTOR_ONE,
                PictureFactor::OneMinusAlpha => SCE_GXM_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
            } as u8;
            let factors = SceGxmBlendInfo::new_bitfield_1(add, add, fragment, picture, fragment, picture);
            SceGxmBlendInfo { colorMask: SCE_GXM_COLOR_MASK_ALL as u8, _bitfield_1: factors, ..blank() }
        });
        let (id, mut patched) = (self.programs[program.0 as usize].0, null_mut());
        let (output, blend) =
            (SCE_GXM_OUTPUT_REGISTER_FORMAT_UCHAR4, blend.as_ref().map_or(null(), ptr::from_ref));
        let (mode, vertex) = (samples(multisample), self.compiled(vertex));
        call!(sceGxmShaderPatcherCreateFragmentProgram(
            self.patcher,
            id,
            output,
            mode,
            blend,
            vertex,
            &mut patched
        ))?;
        Ok(FragmentProgram(number(patched)))
    }

    fn create_render_target(
        &mut self,
        size: Size,
        multisample: bool,
        scenes_per_frame: u16,
    ) -> Result<RenderTarget> {
        let parameters = SceGxmRenderTargetParams {
            width: size.width as u16,
            height: size.height as u16,
            scenesPerFrame: scenes_per_frame,
            multisampleMode: samples(multisample) as u16,
            // The library allocates its own.
            driverMemBlock: -1,
            ..blank()
        };
        let mut target = null_mut();
        call!(sceGxmCreateRenderTarget(&parameters, &mut target))?;
        Ok(RenderTarget(number(target)))
    }

    fn destroy_render_target(&mut self, target: RenderTarget) -> Result<()> {
        call!(sceGxmDestroyRenderTarget(pointer(target.0)))
    }

    fn begin_scene(&mut self, scene: &Scene) -> Result<()> {
        let (mut color, mut depth) = (blank::<SceGxmColorSurface>(), blank::<SceGxmDepthStencilSurface>());
        let ColorSurface { data, size: Size { width, height }, stride, downscale } = scene.color;
        let scale = if downscale {
            SCE_GXM_COLOR_SURFACE_SCALE_MSAA_DOWNSCALE
        } else {
            SCE_GXM_COLOR_SURFACE_SCALE_NONE
        };
        let (format, order) = (SCE_GXM_COLOR_FORMAT_A8B8G8R8, SCE_GXM_COLOR_SURFACE_LINEAR);
        let (output, data) = (SCE_GXM_OUTPUT_REGISTER_SIZE_32BIT, pointer(data));
        call!(sceGxmColorSurfaceInit(&mut color, format, order, scale, output, width, height, stride, data))?;
        let (format, order) = (SCE_GXM_DEPTH_STENCIL_FORMAT_S8D24, SCE_GXM_DEPTH_STENCIL_SURFACE_TILED);
        if let Some(DepthSurface { data, stride }) = scene.depth {
            call!(sceGxmDepthStencilSurfaceInit(
                &mut depth,
                format,
                order,
                stride,
                pointer(data),
                null_mut()
            ))?;
        } else {
            call!(sceGxmDepthStencilSurfaceInitDisabled(&mut depth))?;
        }
        let (target, sync) = (pointer(scene.target.0), scene.display.map_or(null_mut(), |n| self.syncs[n]));
        call!(sceGxmBeginScene(self.context, 0, target, null(), null_mut(), sync, &color, &depth))
    }

    fn end_scene(&mut self, notify: Option<u32>) -> Result<()> {
        let done = notify.map(notification);
        call!(sceGxmEndScene(self.context, null(), done.as_ref().map_or(null(), ptr::from_ref)))
    }

    fn wait(&mut self, notified: u32) -> Result<()> {
        call!(sceGxmNotificationWait(&notification(notified)))
    }

    fn present(&mut self, display: usize, data: Address, size: Size) -> Result<()> {
        let flip = Flip { pixels: data, size };
        let old = self.syncs[mem::replace(&mut self.shown, display)];
        call!(sceGxmDisplayQueueAddEntry(old, self.syncs[display], (&raw const flip).cast()))
    }

    fn set_viewport(&mut self, [[x, x_scale], [y, y_scale], [z, z_scale]]: [[f32; 2]; 3]) {
        // SAFETY: the context is live.
        unsafe { sceGxmSetViewport(self.context, x, x_scale, y, y_scale, z, z_scale) };
    }

    fn set_cull_mode(&mut self, mode: Cull) {
        let mode = match mode {
            Cull::None => SCE_GXM_CULL_NONE,
            Cull::Back => SCE_GXM_CULL_CW,
            Cull::Front => SCE_GXM_CULL_CCW,
        };
        // SAFETY: the context is live.
        unsafe { sceGxmSetCullMode(self.context, mode) };
    }

    fn set_depth(&mut self, test: bool, write: bool) {
        let test = if test { SCE_GXM_DEPTH_FUNC_LESS_EQUAL } else { SCE_GXM_DEPTH_FUNC_ALWAYS };
        let write = if write { SCE_GXM_DEPTH_WRITE_ENABLED } else { SCE_GXM_DEPTH_WRITE_DISABLED };
        // SAFETY: the context is live. With two-sided mode off, as it starts, the front state serves both sides.
        unsafe {
            sceGxmSetFrontDepthFunc(self.context, test);
            sceGxmSetFrontDepthWriteEnable(self.context, write);
        }
    }

    fn set_vertex_program(&mut self, program: VertexProgram) {
        // SAFETY: the context is live, and patched programs are never released.
        unsafe { sceGxmSetVertexProgram(self.context, pointer(program.0)) };
    }

    fn set_fragment_program(&mut self, program: FragmentProgram) {
        // SAFETY: the context is live, and patched programs are never released.
        unsafe { sceGxmSetFragmentProgram(self.context, pointer(program.0)) };
    }

    fn reserve_uniforms(&mut self, stage: Stage) -> Result<()> {
        let buffer = &mut self.uniforms[stage as usize];
        match stage {
            Stage::Vertex => call!(sceGxmReserveVertexDefaultUniformBuffer(self.context, buffer)),
            Stage::Fragment => call!(sceGxmReserveFragmentDefaultUniformBuffer(self.context, buffer)),
        }
    }

    fn set_uniform(&mut self, stage: Stage, parameter: Parameter, values: &[f32]) -> Result<()> {
        let (buffer, len) = (self.uniforms[stage as usize], values.len() as u32);
        call!(sceGxmSetUniformDataF(buffer, pointer(parameter.0), 0, len, values.as_ptr()))
    }

    fn set_texture(&mut self, unit: u32, state: &TextureState) -> Result<()> {
        let TextureState { size: Size { width, height }, texels, levels, sampling, .. } = *state;
        let (texture, data) = (&mut blank::<SceGxmTexture>(), pointer(state.data));
        let format = match texels {
            Texels::LinearRgba8 => SCE_GXM_TEXTURE_FORMAT_U8U8U8U8_ABGR,
            Texels::LinearP8(_) => SCE_GXM_TEXTURE_FORMAT_P8_ABGR,
            Texels::SwizzledBc1 => SCE_GXM_TEXTURE_FORMAT_UBC1_ABGR,
        };
        match texels {
            Texels::SwizzledBc1 => {
                call!(sceGxmTextureInitSwizzled(texture, data, format, width, height, levels))
            }
            _ => call!(sceGxmTextureInitLinear(texture, data, format, width, height, levels)),
        }?;
        if let Texels::LinearP8(palette) = texels {
            call!(sceGxmTextureSetPalette(texture, pointer(palette)))?;
        }
        let (filter, mips) = match sampling.filter {
            Filter::Nearest => (SCE_GXM_TEXTURE_FILTER_POINT, SCE_GXM_TEXTURE_MIP_FILTER_DISABLED),
            Filter::Bilinear => (SCE_GXM_TEXTURE_FILTER_LINEAR, SCE_GXM_TEXTURE_MIP_FILTER_DISABLED),
            Filter::Trilinear => (SCE_GXM_TEXTURE_FILTER_LINEAR, SCE_GXM_TEXTURE_MIP_FILTER_ENABLED),
        };
        let [u, v] = sampling.wrap.map(|wrap| match wrap {
            Wrap::Repeat => SCE_GXM_TEXTURE_ADDR_REPEAT,
            Wrap::Clamp => SCE_GXM_TEXTURE_ADDR_CLAMP,
        });
        call!(sceGxmTextureSetMinFilter(texture, filter))?;
        call!(sceGxmTextureSetMagFilter(texture, filter))?;
        call!(sceGxmTextureSetMipFilter(texture, mips))?;
        call!(sceGxmTextureSetUAddrMode(texture, u))?;
        call!(sceGxmTextureSetVAddrMode(texture, v))?;
        call!(sceGxmTextureSetLodBias(texture, state.lod_bias))?;
        call!(sceGxmSetFragmentTexture(self.context, unit, texture))
    }

    fn set_vertices(&mut self, data: Address) -> Result<()> {
        call!(sceGxmSetVertexStream(self.context, 0, pointer(data)))
    }

    fn draw(&mut self, indices: Address, count: u32) -> Result<()> {
        let (kind, format) = (SCE_GXM_PRIMITIVE_TRIANGLES, SCE_GXM_INDEX_FORMAT_U16);
        call!(sceGxmDraw(self.context, kind, format, pointer(indices), count))
    }
}
