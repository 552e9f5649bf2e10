//! Reads each kind of named thing, and adds it to a pack.

use std::path::{Path, PathBuf};

use grapnel_audio::{Music, Sound};
use grapnel_scene::facing;
use grapnel_scene::pack::{Role, Value, Writer};

use super::{FileOr, FontOptions, Samples, about};
use crate::import::{self, images};
use crate::inputs::MOST_BYTES;
use crate::passes::budget;
use crate::shapes::Picture;
use crate::{Inputs, Profile, font, groom, ir, model, skinned, sound, sprite, visibility};

/// The largest file of a font's characters.
const MOST_TEXT_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub(super) enum Asset {
    Model(Box<FileOr<ir::Model>>, model::Options),
    Sprite(FileOr<Picture>),
    Font(PathBuf, FontOptions),
    Sound(FileOr<Samples>),
    Music(FileOr<Samples>),
    Blob(FileOr<Vec<u8>>),
    Value(Value),
    Mesh(skinned::Body, bool),
    EncodedMesh(EncodedMesh),
    Groom(groom::GroomedBody),
}

#[derive(Clone)]
pub(super) struct EncodedMesh(pub grapnel_hal::Mesh);

/// A mesh shows only how many bytes it has, and the key of a [`Content`](super::Content) must change with them.
impl std::fmt::Debug for EncodedMesh {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let hash = blake3::Hasher::new().update(&self.0.vertices).update(&self.0.indices).finalize();
        write!(out, "{:?} {hash}", self.0)
    }
}

type Result<T> = std::result::Result<T, String>;
type Add = Box<
    dyn FnOnce(&str, &Profile, &mut Writer) -> std::result::Result<(), Box<dyn std::error::Error>> + Send,
>;

/// An asset whose files have been read.
pub(crate) struct ReadyAsset {
    /// What an error about it starts with.
    pub(super) place: String,
    pub(super) name: String,
    pub(super) add: Add,
}

impl ReadyAsset {
    /// A pack within the pack: a blob with its length, and a streamed blob with its bytes.
    pub(super) fn inner_pack(place: String, name: String, pack: grapnel_scene::Pack) -> Self {
        /// The runtime reads chunks of this many bytes.
        const CHUNK: usize = 1 << 18;
        let add = infallible(move |name, writer| {
            writer.blob(&format!("pack/{name}"), &(pack.bytes().len() as u32).to_le_bytes());
            writer.streamed_blob(
                &format!("stream/pack/{name}"),
                &pack.bytes().chunks(CHUNK).collect::<Vec<_>>(),
            );
        });
        Self { place, name, add }
    }

    pub fn add_to(self, profile: &Profile, writer: &mut Writer) -> Result<()> {
        (self.add)(&self.name, profile, writer).map_err(|cause| format!("{}: {cause}", self.place))
    }
}

/// Reads the files of one entry.
pub(super) struct Reader<'a> {
    pub folder: &'a Path,
    pub profile: &'a Profile,
    pub inputs: &'a Inputs,
    pub notes: &'a mut Vec<String>,
}

impl Asset {
    /// What messages call it. Names need differ only within a kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Model(..) => "model",
            Self::Sprite(_) => "sprite",
            Self::Font(..) => "font",
            Self::Sound(_) => "sound",
            Self::Music(_) => "music",
            Self::Blob(_) => "blob",
            Self::Value(_) => "value",
            Self::Mesh(..) | Self::EncodedMesh(_) | Self::Groom(_) => "mesh",
        }
    }
}

impl Reader<'_> {
    /// Decodes an asset, and gives the way to add it to a pack.
    pub fn read(&mut self, asset: Asset) -> Result<Add> {
        Ok(match asset {
            Asset::Model(source, options) => {
                let model = self.model(*source, &options)?;
                Box::new(move |name, profile, writer| {
                    Ok(model::add(name, &model, &options, profile, writer)?)
                })
            }
            Asset::Sprite(source) => {
                let decode = |bytes: Vec<u8>| images::decode(&bytes, images::LONGEST_SIDE).map(Picture::from);
                let picture = self.decode(source, decode)?;
                Box::new(move |name, profile, writer| {
                    Ok(sprite::add(name, picture.image(), profile, writer)?)
                })
            }
            Asset::Font(file, options) => {
                let font = self.font(&file, options)?;
                infallible(move |name, writer| font.write(name, writer))
            }
            Asset::Sound(source) => {
                let sound = self.sound(source)?;
                infallible(move |name, writer| sound.write(name, writer))
            }
            Asset::Music(source) => {
                let sound = self.sound(source)?;
                infallible(move |name, writer| Music::write(&sound, name, writer))
            }
            Asset::Blob(source) => {
                let bytes = self.decode(source, Ok)?;
                infallible(move |name, writer| writer.game_blob(name, &bytes))
            }
            Asset::Value(value) => infallible(move |name, writer| writer.game_value(name, value)),
            Asset::Mesh(mesh, sightlines) => {
                Box::new(move |_, profile, writer| Ok(add_mesh(mesh, sightlines, profile, writer)?))
            }
            Asset::Groom(groomed) => {
                Box::new(move |_, profile, writer| Ok(groom::add(&groomed, profile.models.layout, writer)?))
            }
            Asset::EncodedMesh(EncodedMesh(mesh)) => {
                mesh.validate(&grapnel_hal::Limits::MAX).map_err(|rule| rule.to_string())?;
                infallible(move |name, writer| _ = writer.mesh(Role::Model(name.into()), mesh))
            }
        })
    }

    fn decode<T>(&self, source: FileOr<T>, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        match source {
            FileOr::File(file) => self.decode_file(&file, decode),
            FileOr::Made(made) => Ok(made),
        }
    }

    fn decode_file<T>(&self, file: &Path, decode: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
        let path = self.inputs.locate(self.folder, file)?;
        let bytes = self.inputs.read(&path, MOST_BYTES).map_err(|error| about(&path, error))?;
        decode(bytes).map_err(|cause| about(&path, cause))
    }

    fn model(&mut self, source: FileOr<ir::Model>, options: &model::Options) -> Result<ir::Model> {
        let path = match source {
            FileOr::File(file) => self.inputs.locate(self.folder, &file)?,
            FileOr::Made(model) => return Ok(model),
        };
        let mut notes = import::Notes::new();
        let model = import::read_model(&path, options, self.profile, self.inputs, &mut notes);
        self.notes.extend(notes.iter().map(|note| about(&path, note)));
        model.map_err(|cause| about(&path, cause))
    }

    fn sound(&self, source: FileOr<Samples>) -> Result<Sound> {
        let rate = self.profile.game.sound_rate;
        match source {
            FileOr::File(file) => {
                self.decode_file(&file, |bytes| sound::cook(&bytes, rate).map_err(|error| error.to_string()))
            }
            FileOr::Made(Samples { rate, channels }) => {
                Sound::encode(rate, &channels).map_err(|error| error.to_string())
            }
        }
    }

    fn font(&mut self, file: &Path, options: FontOptions) -> Result<grapnel_scene::painter::Font> {
        let mut text = options.characters;
        if let Some(file) = &options.characters_from {
            let path = self.inputs.locate(self.folder, file)?;
            let more = self.inputs.read_text(&path, MOST_TEXT_BYTES).map_err(|cause| about(&path, cause))?;
            text.get_or_insert_default().push_str(&more);
        }
        let size = options.size.unwrap_or(font::DEFAULT_SIZE);
        let cooked = self.decode_file(file, |bytes| {
            let cooked = font::cook_custom(&bytes, size, text.as_deref(), &self.profile.game.font_scales);
            cooked.map_err(|error| error.to_string())
        })?;
        self.notes.extend(cooked.warning().map(|warning| about(&self.folder.join(file), warning)));
        Ok(cooked.font)
    }
}

fn infallible(add: impl FnOnce(&str, &mut Writer) + Send + 'static) -> Add {
    Box::new(move |name, _, writer| {
        add(name, writer);
        Ok(())
    })
}

fn add_mesh(
    model: skinned::Body,
    sightlines: bool,
    profile: &Profile,
    writer: &mut Writer,
) -> std::result::Result<(), crate::CookError> {
    if model.triangles.as_flattened().iter().any(|&corner| corner as usize >= model.vertices.len()) {
        return Err(grapnel_hal::Rule::Malformed("a triangle names a vertex that is not there").into());
    }
    let mesh = skinned::encode(&model, profile.models.layout)?;
    let most = profile.limits.frame;
    budget(
        profile,
        "its triangle count",
        model.triangles.len() as u64,
        "limits.frame.triangles",
        most.triangles,
    )?;
    budget(profile, "its draw count", mesh.batches.len() as u64, "limits.frame.draws", most.draws)?;
    if sightlines && profile.cells.sightlines {
        writer.blob(&facing::blob_name(&model.name), &visibility::facing::table(&mesh));
    } else if sightlines && profile.cells.triangle_planes {
        writer.blob(&grapnel_scene::triangle_planes::blob_name(&model.name), &[]);
    }
    writer.mesh(Role::Model(model.name), mesh);
    Ok(())
}
