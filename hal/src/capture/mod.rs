//! Frames saved with their resources, to be drawn again on any backend.

mod old_formats;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::convert::Infallible;

use serde::{Deserialize, Serialize};

use crate::*;

/// Calls on a device, in order: usually some resources and one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capture {
    /// The calls. Their handles mean something only inside the capture.
    pub steps: Vec<Step>,
}

/// One call in a [`Capture`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// Creates or updates a mesh.
    SetMesh(MeshId, Mesh),
    /// Destroys a mesh.
    DestroyMesh(MeshId),
    /// Creates or updates a texture.
    SetTexture(TextureId, Texture),
    /// Destroys a texture.
    DestroyTexture(TextureId),
    /// Draws a frame.
    Submit(CommandList),
}

/// Why bytes are not a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum CaptureError {
    #[error("not a Grapnel capture")]
    NotACapture,
    #[error("capture format {0} is unknown to this release, which reads up to format {known}", known = Capture::VERSION)]
    Version(u32),
    #[error("the capture is cut short or damaged")]
    Damaged,
}

impl Capture {
    /// The first bytes of a capture file. The version and the CRC-32 of the rest follow as little-endian
    /// `u32`s, then the steps in postcard's encoding.
    pub const MAGIC: [u8; 8] = *b"GRPNLCAP";
    /// The format that this release writes. It also reads every earlier one.
    pub const VERSION: u32 = 3;

    /// The bytes of its file.
    pub fn encode(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let Ok(()) = self.write(|bytes| {
            file.extend_from_slice(bytes);
            Ok::<_, Infallible>(())
        });
        file
    }

    /// Gives `sink` the bytes of its file piece by piece, for a device that has no room for a second copy of them.
    pub fn write<E>(&self, mut sink: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let mut checksum = crc32fast::Hasher::new();
        self.write_body(&mut |bytes| checksum.update(bytes));
        sink(&Self::MAGIC)?;
        sink(&Self::VERSION.to_le_bytes())?;
        let mut outcome = sink(&checksum.finalize().to_le_bytes());
        self.write_body(&mut |bytes| {
            if outcome.is_ok() {
                outcome = sink(bytes);
            }
        });
        outcome
    }

    fn write_body(&self, sink: &mut dyn FnMut(&[u8])) {
        postcard::serialize_with_flavor(self, Pieces(sink)).expect("plain data always encodes");
    }

    /// Reads a file's bytes. What they draw is validated on replay.
    pub fn decode(bytes: &[u8]) -> Result<Self, CaptureError> {
        let rest = bytes.strip_prefix(&Self::MAGIC).ok_or(CaptureError::NotACapture)?;
        let (header, body) = rest.split_first_chunk::<8>().ok_or(CaptureError::Damaged)?;
        let [version, checksum] = bytemuck::cast::<_, [[u8; 4]; 2]>(*header).map(u32::from_le_bytes);
        if !(1..=Self::VERSION).contains(&version) {
            return Err(CaptureError::Version(version));
        }
        if checksum != crc32fast::hash(body) {
            return Err(CaptureError::Damaged);
        }
        let steps = match version {
            1 => old_formats::format_1(body),
            2 => old_formats::format_2(body),
            _ => postcard::from_bytes(body).ok(),
        };
        Ok(Self { steps: steps.ok_or(CaptureError::Damaged)? })
    }

    /// Its frames, in order.
    pub fn lists(&self) -> impl DoubleEndedIterator<Item = &CommandList> {
        self.steps.iter().filter_map(|step| if let Step::Submit(list) = step { Some(list) } else { None })
    }

    /// Its frames, for changing.
    pub fn lists_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut CommandList> {
        self.steps.iter_mut().filter_map(|step| if let Step::Submit(list) = step { Some(list) } else { None })
    }

    /// The screens that it draws, each once, in order.
    pub fn screens(&self) -> impl Iterator<Item = Screen> + use<> {
        let mut is_drawn = [false; Screen::ALL.len()];
        for pass in self.lists().flat_map(CommandList::passes) {
            is_drawn[pass.target.screen as usize] = true;
        }
        Screen::ALL.into_iter().filter(move |&screen| is_drawn[screen as usize])
    }

    /// Replays it, and reads back its screens one above another.
    pub fn draw(&self, device: &mut Device) -> Result<Image> {
        self.replay(device, |device, _| device.picture(self.screens()))
    }

    /// Makes its calls, and leaves what it created on the device.
    pub fn play(&self, device: &mut Device) -> Result<()> {
        let mut playback = Playback::default();
        self.steps.iter().try_for_each(|step| playback.step(device, step))
    }

    /// Makes its calls, runs `then` with the last frame in this device's handles, and destroys what it created.
    pub fn replay<T>(
        &self,
        device: &mut Device,
        then: impl FnOnce(&mut Device, &CommandList) -> Result<T>,
    ) -> Result<T> {
        let mut playback = Playback::default();
        let result = self.steps.iter().try_for_each(|step| playback.step(device, step));
        let result = result.and_then(|()| then(device, &playback.list));
        // A failed update has destroyed its resource already, and that error is the one to report.
        playback.meshes.into_values().for_each(|mesh| _ = device.destroy_mesh(mesh));
        playback.textures.into_values().for_each(|texture| _ = device.destroy_texture(texture));
        result
    }
}

/// Hands on what postcard encodes, and keeps none of it.
struct Pieces<'a>(&'a mut dyn FnMut(&[u8]));

impl postcard::ser_flavors::Flavor for Pieces<'_> {
    type Output = ();

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0(bytes);
        Ok(())
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// The device's handle for each of the capture's, and the last frame.
#[derive(Default)]
struct Playback {
    meshes: BTreeMap<MeshId, MeshId>,
    textures: BTreeMap<TextureId, TextureId>,
    list: CommandList,
}

impl Playback {
    fn step(&mut self, device: &mut Device, step: &Step) -> Result<()> {
        let unknown = |kind| Error::Call { call: "replay", rule: Rule::DeadHandle(kind) };
        match step {
            Step::SetMesh(id, mesh) => match self.meshes.get(id) {
                Some(&live) => device.update_mesh(live, mesh.clone()),
                None => device.create_mesh(mesh.clone()).map(|live| _ = self.meshes.insert(*id, live)),
            },
            Step::SetTexture(id, texture) => match self.textures.get(id) {
                Some(&live) => device.update_texture(live, texture.clone()),
                None => {
                    device.create_texture(texture.clone()).map(|live| _ = self.textures.insert(*id, live))
                }
            },
            Step::DestroyMesh(id) => device.destroy_mesh(self.meshes.remove(id).ok_or(unknown("mesh"))?),
            Step::DestroyTexture(id) => {
                device.destroy_texture(self.textures.remove(id).ok_or(unknown("texture"))?)
            }
            Step::Submit(list) => {
                self.list.clone_from(list);
                for command in &mut self.list.commands {
                    if let Some(mesh) = command.mesh_mut() {
                        *mesh = *self.meshes.get(mesh).ok_or(unknown("mesh"))?;
                    }
                    if let Some(texture) =
                        command.material_mut().and_then(|material| material.texture.as_mut())
                    {
                        *texture = *self.textures.get(texture).ok_or(unknown("texture"))?;
                    }
                }
                device.submit(&self.list).map(drop)
            }
        }
    }
}

/// A backend that draws nothing and keeps every call.
pub struct Recorder {
    /// The calls so far.
    pub capture: Capture,
    capabilities: Capabilities,
}

impl Recorder {
    /// A recorder that accepts what `capabilities` do, and keeps resources in the formats they come in.
    pub fn like(capabilities: &Capabilities) -> Self {
        let capabilities =
            Capabilities { layouts: VertexLayout::ALL, formats: TextureFormat::ALL, ..capabilities.clone() };
        Self { capture: Capture::default(), capabilities }
    }

    fn record(&mut self, step: Step) -> Result<()> {
        self.capture.steps.push(step);
        Ok(())
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::like(&Capabilities::full("recorder"))
    }
}

impl Backend for Recorder {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }
    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.record(Step::SetMesh(id, mesh.clone()))
    }
    fn update_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.create_mesh(id, mesh)
    }
    fn destroy_mesh(&mut self, id: MeshId) {
        self.capture.steps.push(Step::DestroyMesh(id));
    }
    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.record(Step::SetTexture(id, texture.clone()))
    }
    fn update_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.create_texture(id, texture)
    }
    fn destroy_texture(&mut self, id: TextureId) {
        self.capture.steps.push(Step::DestroyTexture(id));
    }
    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        self.record(Step::Submit(list.clone())).map(|()| FrameStats::default())
    }
    fn read_back(&mut self, _: Screen, _: &mut Image) -> Result<()> {
        Err(Error::Device("a recorder draws no pictures".into()))
    }
}
