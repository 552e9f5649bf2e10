//! The adapter, its device and their errors.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use grapnel_hal::{Capabilities, Error, Limits, Result, Size, TextureFormat};

use crate::pipelines::Layouts;

/// An open device.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub layouts: Layouts,
    /// Whether wgpu hands debug groups on to the driver, as it does in a debug build or with `WGPU_DEBUG=1`.
    pub has_debug_groups: bool,
    faults: Arc<Faults>,
}

#[derive(Default)]
struct Faults {
    /// The first since the last check; those after it are its consequences.
    error: Mutex<Option<String>>,
    lost: OnceLock<String>,
}

pub fn instance() -> Result<wgpu::Instance> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Err(unavailable("wgpu supports no graphics API on this system"));
    }
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // There are no indirect draws, and checking them costs two shader compilations at every start.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    Ok(wgpu::Instance::new(descriptor))
}

pub fn unavailable(reason: impl Display) -> Error {
    Error::Unavailable(reason.to_string())
}

pub fn failed(reason: impl Display) -> Error {
    Error::Device(reason.to_string())
}

pub fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

impl Gpu {
    pub async fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'static>>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(unavailable)?;
        let required_features = adapter.features() & wgpu::Features::TEXTURE_COMPRESSION_BC;
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(unavailable)?;

        let faults = Arc::new(Faults::default());
        let (on_error, on_loss) = (faults.clone(), faults.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error
                .error
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert_with(|| error.to_string());
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.lost.get_or_init(|| format!("the GPU was lost ({reason:?}) {message}").trim_end().into());
        });
        let has_debug_groups = wgpu::InstanceFlags::default().with_env().contains(wgpu::InstanceFlags::DEBUG);
        Ok(Self { layouts: Layouts::new(&device), has_debug_groups, adapter, device, queue, faults })
    }

    pub fn capabilities(&self) -> Capabilities {
        let info = self.adapter.get_info();
        let mut capabilities = Capabilities::full(format!("{} ({:?})", info.name, info.backend));
        let (side, most) = (self.device.limits().max_texture_dimension_2d, Limits::MAX);
        capabilities.limits.target = Size::new(side.min(most.target.width), side.min(most.target.height));
        capabilities.limits.texture_side = side.min(most.texture_side);
        // A CPU would decode a block at every sample, so it is faster with textures decoded once.
        if self.device.features().contains(wgpu::Features::TEXTURE_COMPRESSION_BC)
            && !is_software(&self.adapter)
        {
            capabilities.formats = &[TextureFormat::Rgba8, TextureFormat::Bc1Morton];
        }
        const NVIDIA: u32 = 0x10de;
        if info.vendor == NVIDIA {
            capabilities.precision.footprint = grapnel_hal::Footprint::Octagonal;
        }
        capabilities
    }

    /// Returns what has gone wrong since the last check.
    pub fn check(&self) -> Result<()> {
        let error = self.faults.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.faults.lost.get().cloned().or(error).map_or(Ok(()), |message| Err(Error::Device(message)))
    }

    /// Waits for all that has been submitted, except in a browser.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        // A device that is lost during the wait makes wgpu panic, with or without a handler.
        let polled = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        self.check()?;
        polled.map_err(|_| failed("the GPU stopped while it was drawing"))?.map(drop).map_err(failed)
    }

    /// A bind group with these resources, at bindings that count from zero.
    pub fn group<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource<'_>; N],
    ) -> wgpu::BindGroup {
        let entries =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let entries = &entries.collect::<Vec<_>>();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    pub fn buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }
}
