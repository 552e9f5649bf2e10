//! The list of what goes in a game's pack. `docs/content.md` is the guide.

mod assets;
mod manifest;
mod options;
mod patch;
mod read;

use std::fmt;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use grapnel_scene::pack::Value;

use self::assets::Asset;
pub(crate) use self::assets::ReadyAsset;
pub use self::options::{FileOr, FontOptions, LevelOptions, Samples};
pub use self::read::Sources;
use crate::shapes::{MeshBuilder, Picture};
use crate::{CookError, Cooked, Inputs, Profile, Watcher, import, ir, model, skinned};

/// What goes in one pack: at most one level, and any number of named things.
///
/// Making the list reads nothing, so every mistake is reported by [`Self::cook`] or the [`Cache`](crate::cache::Cache).
///
/// ```
/// use grapnel_cook::{Content, Profile, shapes::cuboid};
///
/// let content = Content::new().model("cube", cuboid([1.0; 3]).color(0xe8743b));
/// let cooked = content.cook(&Profile::named("psp")?, &|_| ())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// Where the paths of the entries that are added next start.
    folder: PathBuf,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    /// The manifest and line that it came from.
    line: Option<String>,
    folder: PathBuf,
    item: Item,
}

#[derive(Clone, Debug)]
enum Item {
    Manifest(PathBuf),
    Generated(Generator),
    Derived(Deriver),
    Pack(String, Content),
    Patch(Content),
    Level(Level),
    Asset(String, Asset),
    Name(String),
    Daylight(ir::Daylight),
    SizeLimit(u32),
    Warning(String),
    Failure(String),
}

#[derive(Clone, Debug)]
enum Level {
    File(PathBuf, LevelOptions),
    Viewed(PathBuf, import::Options),
    Shapes(MeshBuilder),
    World(Box<ir::World>),
}

#[derive(Clone)]
struct Generator {
    key: String,
    /// Whether the key changes with the code that makes the content.
    is_versioned: bool,
    make: Arc<dyn Fn(&Profile) -> Content + Send + Sync>,
}

impl fmt::Debug for Generator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.key.fmt(out)
    }
}

/// What [`Content::derived`] runs.
type Derive = dyn Fn(&mut ir::World, &mut Vec<String>) -> Result<Content, String> + Send + Sync;

#[derive(Clone)]
struct Deriver {
    key: String,
    make: Arc<Derive>,
}

impl fmt::Debug for Deriver {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.key.fmt(out)
    }
}

impl Content {
    /// An empty list, whose paths start at the current folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty list, whose paths start at `folder`. A game's is usually `env!("CARGO_MANIFEST_DIR")`.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), entries: Vec::new() }
    }

    /// A glTF file or a map alone, as the viewer shows it: a map is whole, and a small glTF is a model to orbit.
    pub fn for_viewing(file: impl Into<PathBuf>, options: import::Options) -> Self {
        Self::new().with(Item::Level(Level::Viewed(file.into(), options)))
    }

    /// Adds all that a manifest lists. Its paths start at its own folder.
    pub fn manifest(self, file: impl Into<PathBuf>) -> Self {
        self.with(Item::Manifest(file.into()))
    }

    /// Sets the level: a glTF file, a map, or [shapes](crate::shapes).
    pub fn level(self, level: impl Into<FileOr<MeshBuilder>>) -> Self {
        match level.into() {
            FileOr::File(file) => self.level_with(file, LevelOptions::default()),
            FileOr::Made(shapes) => self.with(Item::Level(Level::Shapes(shapes))),
        }
    }

    /// Sets the level to a file that is read with these options.
    pub fn level_with(self, file: impl Into<PathBuf>, options: LevelOptions) -> Self {
        self.with(Item::Level(Level::File(file.into(), options)))
    }

    /// Sets the level to a world whose patches, levels of detail and collision the game has made itself. The cooker
    /// lights it.
    pub fn world(self, world: ir::World) -> Self {
        self.with(Item::Level(Level::World(Box::new(world))))
    }

    /// Adds a character or a prop: a glTF file, [shapes](crate::shapes) or an [`ir::Model`].
    pub fn model(self, name: &str, model: impl Into<FileOr<ir::Model>>) -> Self {
        self.model_with(name, model, model::Options::default())
    }

    /// Adds a model that is cooked with these options.
    pub fn model_with(
        self,
        name: &str,
        model: impl Into<FileOr<ir::Model>>,
        options: model::Options,
    ) -> Self {
        self.asset(name, Asset::Model(Box::new(model.into()), options))
    }

    /// Adds a picture: a PNG, JPEG, WebP, KTX2 or TGA file, or an image.
    pub fn sprite(self, name: &str, picture: impl Into<FileOr<Picture>>) -> Self {
        self.asset(name, Asset::Sprite(picture.into()))
    }

    /// Adds a TrueType or OpenType font.
    pub fn font(self, name: &str, file: impl Into<PathBuf>, options: FontOptions) -> Self {
        self.asset(name, Asset::Font(file.into(), options))
    }

    /// Adds a sound, which is held in memory: a WAV or Ogg Vorbis file, or [`Samples`].
    pub fn sound(self, name: &str, sound: impl Into<FileOr<Samples>>) -> Self {
        self.asset(name, Asset::Sound(sound.into()))
    }

    /// Adds music, which is read from the pack as it plays.
    pub fn music(self, name: &str, music: impl Into<FileOr<Samples>>) -> Self {
        self.asset(name, Asset::Music(music.into()))
    }

    /// Adds a file or some bytes as they are, for [`Pack::game_blob`](grapnel_scene::Pack::game_blob).
    pub fn blob(self, name: &str, bytes: impl Into<FileOr<Vec<u8>>>) -> Self {
        self.asset(name, Asset::Blob(bytes.into()))
    }

    /// Adds a number, for [`Pack::game_number`](grapnel_scene::Pack::game_number).
    pub fn number(self, name: &str, number: f32) -> Self {
        self.asset(name, Asset::Value(Value::Number(number)))
    }

    /// Adds a text, for [`Pack::game_text`](grapnel_scene::Pack::game_text).
    pub fn text(self, name: &str, text: &str) -> Self {
        self.asset(name, Asset::Value(Value::Text(text.into())))
    }

    /// Keeps the value of one of the game's options, if it was given, such as `bots` for `--bots 3`. `Host::option`
    /// then has it on a device with no command line.
    pub fn option(self, name: &str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.patch(Self::new().text(&format!("--{name}"), &value.to_string())),
            None => self,
        }
    }

    /// Adds a bare skinned mesh, which the game poses with its own matrices. With `sightlines`, frames drop the
    /// triangles that face away, where the profile has `cells.sightlines` or `cells.triangle_planes`.
    pub fn mesh(self, mesh: skinned::Body, sightlines: bool) -> Self {
        self.asset(&mesh.name.clone(), Asset::Mesh(mesh, sightlines))
    }

    /// Adds a body with an ink line and fur of its own, for [`Groom`](grapnel_scene::looks::Groom).
    pub fn groom(self, groomed: crate::groom::GroomedBody) -> Self {
        self.asset(&groomed.body.name.clone(), Asset::Groom(groomed))
    }

    /// Adds a mesh that the game has encoded itself, static or skinned, for
    /// [`Scene::mesh`](grapnel_scene::Scene::mesh). Nothing lights or simplifies it.
    pub fn encoded_mesh(self, name: &str, mesh: grapnel_hal::Mesh) -> Self {
        self.asset(name, Asset::EncodedMesh(assets::EncodedMesh(mesh)))
    }

    /// Adds content that is slow to make. `make` runs only when the cache has no pack from this build of the program,
    /// so `key` must name all else that decides its result for a profile, such as a seed.
    pub fn generated(self, key: &str, make: impl Fn(&Profile) -> Self + Send + Sync + 'static) -> Self {
        self.with(Item::Generated(Generator { key: key.into(), is_versioned: false, make: Arc::new(make) }))
    }

    /// As [`Self::generated`], but the pack outlasts a new build, so `key` must also change with the code of `make`.
    pub fn generated_versioned(
        self,
        key: &str,
        make: impl Fn(&Profile) -> Self + Send + Sync + 'static,
    ) -> Self {
        self.with(Item::Generated(Generator { key: key.into(), is_versioned: true, make: Arc::new(make) }))
    }

    /// Adds content that is worked out from the level, such as paths through it. The level must be listed first.
    ///
    /// `make` may change the level and add warnings. It runs when that of [`Self::generated`] would.
    pub fn derived(
        self,
        key: &str,
        make: impl Fn(&mut ir::World, &mut Vec<String>) -> Result<Self, String> + Send + Sync + 'static,
    ) -> Self {
        self.with(Item::Derived(Deriver { key: key.into(), make: Arc::new(make) }))
    }

    /// Adds a whole other pack, such as one more level, which the game changes to with `Host::open_pack`. It has only
    /// what `content` lists, and does not count against this pack's size.
    pub fn pack(self, name: &str, content: Self) -> Self {
        self.with(Item::Pack(name.into(), content))
    }

    /// Adds blobs, numbers and texts that are edited often, such as a script. The [cache](crate::cache::Cache) also keeps
    /// the pack without them, so a change to them alone cooks nothing else again.
    pub fn patch(self, content: Self) -> Self {
        self.with(Item::Patch(content))
    }

    /// Sets the sun and the sky, in place of [`Daylight::NOON`](ir::Daylight::NOON) or the level's own.
    pub fn daylight(self, daylight: ir::Daylight) -> Self {
        self.with(Item::Daylight(daylight))
    }

    /// Sets what the pack and its receipt call their source.
    pub fn named(self, name: &str) -> Self {
        self.with(Item::Name(name.into()))
    }

    /// Lets the pack have this many bytes, in place of the profile's `limits.pack_bytes`.
    pub fn size_limit(self, bytes: u32) -> Self {
        self.with(Item::SizeLimit(bytes))
    }

    /// Adds a warning to those of the cook, as for something that [generated](Self::generated) content leaves out.
    pub fn warning(self, text: &str) -> Self {
        self.with(Item::Warning(text.into()))
    }

    /// Makes the cook fail with this cause, as for a mistake that [generated](Self::generated) content finds.
    pub fn failure(self, cause: &str) -> Self {
        self.with(Item::Failure(cause.into()))
    }

    /// Reads every source and cooks the pack.
    pub fn cook(&self, profile: &Profile, watcher: Watcher) -> Result<Cooked, CookError> {
        watcher(crate::Progress::START);
        self.read(profile, &Inputs::default())?.cook(watcher)
    }

    /// A hash of the list, with all that was made in code and the paths of the files, but not their contents.
    pub(crate) fn key(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let mut text = BufWriter::new(&mut hasher);
        // `Debug` spells every number exactly, and cannot forget a field.
        write!(text, "{:?}", self.entries).expect("a hasher takes any bytes");
        drop(text);
        hasher.finalize()
    }

    /// Whether an edit to the program could change the pack and leave [`Self::key`] as it is.
    pub(crate) fn depends_on_build(&self) -> bool {
        self.entries.iter().any(|entry| match &entry.item {
            Item::Generated(generator) => !generator.is_versioned,
            Item::Derived(_) => true,
            Item::Pack(_, content) | Item::Patch(content) => content.depends_on_build(),
            _ => false,
        })
    }

    fn asset(self, name: &str, asset: Asset) -> Self {
        self.with(Item::Asset(name.into(), asset))
    }

    fn with(mut self, item: Item) -> Self {
        self.entries.push(Entry { line: None, folder: self.folder.clone(), item });
        self
    }
}

/// A cause with the file that it is about.
fn about(file: &Path, cause: impl fmt::Display) -> String {
    format!("{}: {cause}", file.display())
}
