//! What the two ends say, in postcard's encoding.
//!
//! The device speaks first, with [`Reply::Hello`]. After that it answers each [`Request`] in order, with
//! [`Reply::Done`] unless the request says otherwise, or with [`Reply::Failed`].

use alloc::{string::String, vec::Vec};

use grapnel_runtime::hal::glam::{Vec2, Vec3};
use grapnel_runtime::hal::{
    Bytes, Capabilities, CommandList, Features, FrameStats, Image, Limits, Mesh, MeshId,
};
use grapnel_runtime::hal::{Precision, Screen, Step, Texture, TextureFormat, TextureId, VertexLayout};
use grapnel_runtime::scene::pack::Section;
use grapnel_runtime::{Preset, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::Error;

/// The most ticks that one request may run, so that none keeps a device from answering for long.
pub const MOST_TICKS: u32 = 3600;
/// The most frames that one request may measure.
pub const MOST_FRAMES: u32 = 30;
/// The most bytes that one request may copy from the pack.
pub const MOST_COPIED_BYTES: u32 = 120 << 10;

/// What the desk asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Shows that the desk is still there. It has no reply.
    KeepAlive,
    /// Does nothing. Its reply says whether the requests before it that have none were carried out.
    Check,
    /// Gets a [`Reply::Status`].
    Status,
    /// Gets a [`Reply::Log`] of what has been written since this many bytes.
    Log(u64),
    /// Stands in for the player, until the connection ends.
    Input(Input),
    /// Hands play to the autopilot, or gives it back.
    Autopilot(bool),
    /// Fixes the camera, or gives it back to the game.
    View(Option<View>),
    /// Changes the look.
    Look(Preset),
    /// Gets a [`Reply::Picture`] of the game's screens.
    Shot,
    /// Gets a [`Reply::Step`] for each step of a capture of the game's frame, and then [`Reply::Done`].
    Capture,
    /// Gets a [`Reply::File`] with the compiled shader of this name.
    Shader(String),

    /// Puts the game aside for an unattended run of it, until the connection ends.
    StartRun(Run),
    /// Runs this many ticks of that run.
    Advance(u32),
    /// Gets [`Reply::Samples`] of its next frames, which lie `every` ticks apart.
    Measure {
        /// How many frames.
        frames: u32,
        /// The ticks from one to the next.
        every: u32,
    },

    /// Puts the game aside until the connection ends, opens the backend afresh, and gets its [`Reply::Capabilities`].
    OpenBackend,
    /// Has the device keep a resource under a number. It has no reply.
    Keep(u32, Resource),
    /// Has it forget the resources with these numbers. It has no reply.
    Forget(Vec<u32>),
    /// Gets a [`Reply::Picture`] of a capture.
    Draw(Vec<Call>),

    /// Gets the [`Reply::Sections`] of the game's pack.
    Sections,
    /// Begins a file of this many bytes. The one that it replaces stays in use until [`Self::FinishUpload`].
    StartUpload(Upload, u32),
    /// The file's next bytes. It has no reply.
    UploadPart(Bytes),
    /// The file's next bytes are these of the game's pack. It has no reply.
    UploadCopy {
        /// Where they start in the pack.
        offset: u32,
        /// How many they are.
        len: u32,
    },
    /// Takes up the file if this is its BLAKE3 hash, and otherwise gets [`Reply::Mismatch`].
    FinishUpload([u8; 32]),
}

impl Request {
    /// Whether the device answers it. If one that is not answered fails, the next that is fails in its place.
    pub fn has_reply(&self) -> bool {
        !matches!(
            self,
            Self::KeepAlive
                | Self::Keep(..)
                | Self::Forget(_)
                | Self::UploadPart(_)
                | Self::UploadCopy { .. }
        )
    }
}

/// What the device says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// Who it is.
    Hello(Identity),
    /// The request was carried out.
    Done,
    /// It was not, for this reason.
    Failed(String),
    /// The backend ran out of this, and stays usable.
    Exhausted(String),
    /// Names, each with its value in JSON.
    Status(Vec<(String, String)>),
    /// The newest part of the log, and how many bytes have been written in all.
    Log(String, u64),
    /// Screens, one above another.
    Picture(#[serde(with = "picture")] Image),
    /// One step of a capture.
    Step(Step),
    /// A file's contents.
    File(Bytes),
    /// One for each frame.
    Samples(Vec<Sample>),
    /// What the backend declares.
    Capabilities(Declaration),
    /// The sections of a pack, or none if no game is running.
    Sections(Vec<Section>),
    /// The file that has arrived is not the one that was meant, and has been given up.
    Mismatch,
}

/// Which device, firmware and build are at the other end, and how much they take.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The kind of device, such as `New 3DS`.
    pub model: String,
    /// The version of its firmware or operating system.
    pub firmware: String,
    /// The name of the backend that draws on it.
    pub backend: String,
    /// The game's id.
    pub game: String,
    /// What the program was built from.
    pub build: String,
    /// The most bytes in a request.
    pub most_request_bytes: u32,
    /// The most bytes of resources that it keeps at once.
    pub most_kept_bytes: u32,
}

/// A change to the controls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// A button, by its [code](grapnel_runtime::Button::from_code), and whether it is down.
    Button(String, bool),
    /// The tilt of the left stick and of the right.
    Sticks([Vec2; 2]),
    /// A finger at a screen's pixel, or none.
    Finger(Option<(Screen, Vec2)>),
}

/// A [`Viewpoint`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View([Vec3; 3], f32);

impl From<Viewpoint> for View {
    fn from(Viewpoint { eye, forward, up, fov }: Viewpoint) -> Self {
        Self([eye, forward, up], fov)
    }
}

impl From<View> for Viewpoint {
    fn from(View([eye, forward, up], fov): View) -> Self {
        Self { eye, forward, up, fov }
    }
}

/// How an unattended run is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// Replaces the game's camera.
    pub view: Option<View>,
    /// The [name](grapnel_runtime::Page::name) of the page to show, or `None` for no interface.
    pub page: Option<String>,
    /// The look to draw in.
    pub look: Preset,
    /// Whether both eyes are drawn.
    pub stereo: bool,
    /// The name and value of each of the game's own options that was given.
    pub options: Vec<(String, String)>,
}

/// What one frame cost the device. Times are in microseconds by its own clock, without waiting for the display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// One tick.
    pub rules: u32,
    /// Building the list.
    pub scene: u32,
    /// Validating and lowering it.
    pub lowering: u32,
    /// Waiting for the GPU to draw it.
    pub gpu_wait: u32,
    /// What it would take in play: the longer of the CPU's time and the GPU's where they overlap, or else both.
    pub frame: u32,
    /// What the GPU was given.
    pub stats: FrameStats,
    /// The optional features that it used.
    pub features: Features,
    /// The pixels of the frame's targets.
    pub pixels: u32,
    /// The bytes of memory in use after it, if the system says.
    pub memory: Option<u64>,
}

/// What is too large to send for each capture that uses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named for what it holds")]
pub enum Resource {
    Mesh(Mesh),
    Texture(Texture),
}

impl Resource {
    /// The bytes that it counts for against [`Identity::most_kept_bytes`].
    pub fn cost(&self) -> usize {
        size_of::<[u64; 32]>()
            + match self {
                Self::Mesh(mesh) => mesh.vertices.len() + mesh.indices.len(),
                Self::Texture(texture) => texture.texels.len() + texture.palette.len(),
            }
    }
}

/// A [`Step`] that names its resource by the number under which the device keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is the step of that name")]
pub enum Call {
    SetMesh(MeshId, u32),
    DestroyMesh(MeshId),
    SetTexture(TextureId, u32),
    DestroyTexture(TextureId),
    Submit(CommandList),
}

/// A kind of file that the desk can replace. The device chooses its name, so the desk never gives a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Upload {
    /// The game's content.
    Pack,
    /// The program that the system starts.
    Program,
}

/// [`Capabilities`], with lists of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    adapter: String,
    modelled: bool,
    features: Features,
    limits: Limits,
    precision: Precision,
    layouts: Vec<VertexLayout>,
    formats: Vec<TextureFormat>,
}

impl Declaration {
    /// What a backend declares.
    pub fn of(capabilities: &Capabilities) -> Self {
        let Capabilities { adapter, modelled, features, limits, precision, layouts, formats, .. } =
            capabilities.clone();
        Self {
            adapter,
            modelled,
            features,
            limits,
            precision,
            layouts: layouts.into(),
            formats: formats.into(),
        }
    }

    /// The capabilities again. Their two short lists are never freed.
    pub fn into_capabilities(self) -> Capabilities {
        let Self { adapter, modelled, features, limits, precision, layouts, formats } = self;
        Capabilities {
            modelled,
            features,
            limits,
            precision,
            layouts: layouts.leak(),
            formats: formats.leak(),
            ..Capabilities::core(adapter)
        }
    }
}

/// A message's bytes. It takes no more memory than they need, and fails rather than run out.
pub fn encode(message: &impl Serialize) -> Result<Vec<u8>, Error> {
    let size = postcard::ser_flavors::Size::default();
    let len: usize = postcard::serialize_with_flavor(message, size).map_err(|_| Error::Malformed)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len).map_err(|_| Error::OutOfMemory(len))?;
    bytes.resize(len, 0);
    postcard::to_slice(message, &mut bytes).map_err(|_| Error::Malformed)?;
    Ok(bytes)
}

/// Reads a message that is all of `bytes`.
pub fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((message, [])) => Ok(message),
        _ => Err(Error::Malformed),
    }
}

/// A picture as its size and its RGBA bytes.
mod picture {
    use grapnel_runtime::hal::{Image, Limits, Screen, Size};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    struct Pixels<'a>(&'a [u8]);

    impl Serialize for Pixels<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_bytes(self.0)
        }
    }

    pub fn serialize<S: Serializer>(picture: &Image, serializer: S) -> Result<S::Ok, S::Error> {
        (picture.size(), Pixels(picture.bytes())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Image, D::Error> {
        let (size, pixels) = <(Size, &[u8])>::deserialize(deserializer)?;
        let screen = Limits::MAX.target;
        let largest = Size::new(screen.width, screen.height * Screen::ALL.len() as u32);
        let picture = size.fits(largest).then(|| Image::from_bytes(size, pixels)).flatten();
        picture.ok_or_else(|| D::Error::custom("not a picture"))
    }
}
