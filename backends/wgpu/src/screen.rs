//! The textures that each screen is drawn into.

use std::cell::OnceCell;
use std::sync::mpsc;

use grapnel_hal::{Image, Post, Result, Screen, Size, Target};
use wgpu::TextureUsages;

use crate::gpu::{Gpu, failed};
use crate::pipelines::{COLOR, DEPTH};
use crate::resources::{GpuTexture, extent, rows_of};

#[derive(Default)]
pub struct Screens([Option<Canvas>; Screen::ALL.len()]);

/// A screen's picture, and what drawing it takes. All but the picture is made when first needed.
pub struct Canvas {
    pub size: Size,
    pub picture: GpuTexture,
    pub samples: u32,
    depth: OnceCell<GpuTexture>,
    multisampled: OnceCell<GpuTexture>,
    unfiltered: OnceCell<GpuTexture>,
    small: OnceCell<[GpuTexture; 2]>,
    staging: OnceCell<wgpu::Buffer>,
}

impl Screens {
    pub fn get(&self, screen: Screen) -> Option<&Canvas> {
        self.0[screen as usize].as_ref()
    }

    pub fn forget(&mut self, screen: Screen) {
        self.0[screen as usize] = None;
    }

    pub fn prepare(&mut self, gpu: &Gpu, target: &Target) -> &Canvas {
        let samples = if target.multisample { Target::SAMPLES.len() as u32 } else { 1 };
        let slot = &mut self.0[target.screen as usize];
        slot.take_if(|canvas| (canvas.size, canvas.samples) != (target.size, samples));
        slot.get_or_insert_with(|| Canvas {
            size: target.size,
            picture: readable(gpu, target.size),
            samples,
            depth: OnceCell::new(),
            multisampled: OnceCell::new(),
            unfiltered: OnceCell::new(),
            small: OnceCell::new(),
            staging: OnceCell::new(),
        })
    }

    pub fn read_back(&mut self, gpu: &Gpu, screen: Screen, image: &mut Image) -> Result<()> {
        let canvas = self.0[screen as usize].as_mut().ok_or_else(|| failed("the screen has no picture"))?;
        let (row, height) = (canvas.size.width as usize * 4, canvas.size.height as usize);
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        // Taken, so that a buffer that fails while mapped is not used again.
        let buffer = canvas.staging.take();
        let buffer =
            buffer.unwrap_or_else(|| gpu.buffer("read-back", stride * height, wgpu::BufferUsages::MAP_READ));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            canvas.picture.view.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_of(stride as u32) },
            extent(canvas.size),
        );
        gpu.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.wait()?;
        mapped.try_recv().map_err(failed)?.map_err(failed)?;
        let bytes = buffer.get_mapped_range(..).map_err(failed)?;
        for (to, from) in image.bytes_mut().chunks_exact_mut(row).zip(bytes.chunks_exact(stride)) {
            to.copy_from_slice(&from[..row]);
        }
        drop(bytes);
        buffer.unmap();
        canvas.staging = buffer.into();
        Ok(())
    }
}

impl Canvas {
    pub fn depth(&self, gpu: &Gpu) -> &GpuTexture {
        self.depth.get_or_init(|| self.transient(gpu, DEPTH))
    }

    pub fn multisampled(&self, gpu: &Gpu) -> Option<&GpuTexture> {
        (self.samples > 1).then(|| self.multisampled.get_or_init(|| self.transient(gpu, COLOR)))
    }

    /// The picture before its post passes.
    pub fn unfiltered(&self, gpu: &Gpu) -> &GpuTexture {
        self.unfiltered.get_or_init(|| readable(gpu, self.size))
    }

    /// The glow and the rays.
    pub fn small(&self, gpu: &Gpu) -> &[GpuTexture; 2] {
        self.small.get_or_init(|| [(); 2].map(|()| readable(gpu, Post::small_size(self.size))))
    }

    /// An attachment that lives for one pass, and so takes no memory on a tiled GPU.
    fn transient(&self, gpu: &Gpu, format: wgpu::TextureFormat) -> GpuTexture {
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        // Browsers that predate the flag refuse it.
        usage.set(TextureUsages::TRANSIENT_ATTACHMENT, !cfg!(target_family = "wasm"));
        GpuTexture::new(gpu, self.size, format, usage, 1, self.samples)
    }
}

fn readable(gpu: &Gpu, size: Size) -> GpuTexture {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    GpuTexture::new(gpu, size, COLOR, usage, 1, 1)
}
