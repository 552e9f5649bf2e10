//! The textures that each screen is drawn into.

use std::cell::OnceCell;
use std::sync::mpsc;

use grapnel_hal::lower::{Extents, Picture};
use grapnel_hal::{Image, Pass, Result, Screen, Target};
use wgpu::TextureUsages;

use crate::gpu::{Gpu, failed};
use crate::pipelines::{COLOR, DEPTH};
use crate::resources::{GpuTexture, extent, rows_of};

#[derive(Default)]
pub struct Screens([Option<Pictures>; Screen::ALL.len()]);

/// A screen's pictures, and what drawing them takes. Each is made when first needed.
pub struct Pictures {
    pub extents: Extents,
    pictures: [OnceCell<GpuTexture>; Picture::ALL.len()],
    depth: OnceCell<GpuTexture>,
    samples: OnceCell<GpuTexture>,
    staging: Option<wgpu::Buffer>,
}

impl Screens {
    pub fn get(&self, screen: Screen) -> Option<&Pictures> {
        self.0[screen as usize].as_ref()
    }

    pub fn forget(&mut self, screen: Screen) {
        self.0[screen as usize] = None;
    }

    pub fn prepare(&mut self, pass: Pass<'_>) {
        let (slot, extents) = (&mut self.0[pass.target.screen as usize], pass.extents());
        if slot.as_ref().is_none_or(|old| old.extents != extents) {
            let (pictures, depth, samples) = Default::default();
            *slot = Some(Pictures { extents, pictures, depth, samples, staging: None });
        }
    }

    pub fn read_back(&mut self, gpu: &Gpu, screen: Screen, image: &mut Image) -> Result<()> {
        let screen = self.0[screen as usize].as_mut().ok_or_else(|| failed("the screen has no picture"))?;
        let (row, height) = (image.size().width as usize * 4, image.size().height as usize);
        let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        // Taken, so that a buffer that fails while mapped is not used again.
        let buffer = screen.staging.take();
        let buffer =
            buffer.unwrap_or_else(|| gpu.buffer("read-back", stride * height, wgpu::BufferUsages::MAP_READ));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            screen.get(gpu, Picture::Finished).view.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows_of(stride as u32) },
            extent(image.size()),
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
        screen.staging = Some(buffer);
        Ok(())
    }
}

impl Pictures {
    pub fn get(&self, gpu: &Gpu, picture: Picture) -> &GpuTexture {
        let usage =
            TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        self.pictures[picture as usize]
            .get_or_init(|| GpuTexture::new(gpu, self.extents.size(picture), COLOR, usage, 1, 1))
    }

    pub fn depth(&self, gpu: &Gpu) -> &GpuTexture {
        self.depth.get_or_init(|| self.transient(gpu, DEPTH))
    }

    /// What the views draw on, if they are multisampled.
    pub fn samples(&self, gpu: &Gpu) -> Option<&GpuTexture> {
        self.extents.multisample.then(|| self.samples.get_or_init(|| self.transient(gpu, COLOR)))
    }

    /// An attachment that lives for one pass, and so takes no memory on a tiled GPU.
    fn transient(&self, gpu: &Gpu, format: wgpu::TextureFormat) -> GpuTexture {
        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        // Browsers that predate the flag refuse it.
        usage.set(TextureUsages::TRANSIENT_ATTACHMENT, !cfg!(target_family = "wasm"));
        let samples = if self.extents.multisample { Target::SAMPLES.len() as u32 } else { 1 };
        GpuTexture::new(gpu, self.extents.drawn, format, usage, 1, samples)
    }
}
