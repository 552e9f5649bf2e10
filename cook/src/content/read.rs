//! Reads all that a [`Content`] lists.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use super::assets::{Asset, Reader, ReadyAsset};
use super::patch::Patch;
use super::{Content, Entry, Item, Level, LevelOptions, about, manifest};
use crate::import::{self, Notes, Purpose};
use crate::ir::{Daylight, World};
use crate::passes::{self, Additions};
use crate::{CookError, Cooked, Inputs, Profile, Source, Watcher};

/// How deep generated content may lie in other generated content.
const MOST_DEPTH: usize = 16;

/// Content whose files have been read, and which is yet to go through the passes that take most of the time.
pub struct Sources {
    source: Source,
    additions: Additions,
    profile: Profile,
    notes: Vec<String>,
    seconds: f64,
}

impl Sources {
    /// The most bytes that the pack may have.
    pub(crate) fn size_limit(&self) -> u32 {
        self.profile.limits.pack_bytes
    }

    /// Does the second half of [`Content::cook`].
    pub fn cook(self, watcher: Watcher) -> Result<Cooked, CookError> {
        let mut cooked = passes::run(&self.profile, || self.source, self.additions, watcher)?;
        cooked.receipt.passes[0].seconds += self.seconds;
        cooked.notes.splice(..0, self.notes);
        Ok(cooked)
    }
}

impl Content {
    /// Does the first half of [`Self::cook`], and adds the files that it reads to `inputs`.
    pub fn read(&self, profile: &Profile, inputs: &Inputs) -> Result<Sources, CookError> {
        let start = Instant::now();
        let mut gathered = Gathered::default();
        gathered.add(self.clone(), 0, profile, inputs)?;
        let Gathered {
            name,
            file_name,
            level,
            daylight,
            size_limit,
            inner_bytes,
            assets,
            needs_probes,
            mut notes,
            ..
        } = gathered;

        let mut profile = profile.clone();
        profile.limits.pack_bytes =
            size_limit.unwrap_or(profile.limits.pack_bytes).saturating_add(inner_bytes);
        let additions = Additions { has_level: level.is_some(), needs_probes, assets };
        let ReadLevel { mut world, lit, is_own } = level.unwrap_or_else(ReadLevel::none);
        world.daylight = daylight.unwrap_or(world.daylight);
        if !is_own {
            let mut changes = Notes::new();
            profile = import::suited(&profile, &world, &mut changes);
            notes.extend(changes);
        }
        let name = name.or(file_name).unwrap_or_else(|| "content".into());
        let hashes = [self.key(), inputs.record().contents_hash()].map(<[u8; 32]>::from);
        let source = Source { name, hash: blake3::hash(hashes.as_flattened()), world, lit };
        Ok(Sources { source, additions, profile, notes, seconds: start.elapsed().as_secs_f64() })
    }
}

/// Reads content that has only blobs, values and warnings. It is `None` if it has anything else.
pub(super) fn patch(
    content: &Content,
    profile: &Profile,
    inputs: &Inputs,
) -> Result<Option<Patch>, CookError> {
    let mut all = Gathered::default();
    all.add(content.clone(), 0, profile, inputs)?;
    let changes_the_pack =
        all.level.is_some() || all.daylight.is_some() || all.size_limit.is_some() || all.name.is_some();
    let is_plain = all.names.iter().all(|(kind, _)| matches!(*kind, "blob" | "value"));
    Ok((is_plain && !changes_the_pack).then_some(Patch { assets: all.assets, notes: all.notes }))
}

struct ReadLevel {
    world: World,
    lit: bool,
    /// Whether the game made it to suit the profile as it is.
    is_own: bool,
}

impl ReadLevel {
    fn none() -> Self {
        Self { world: World { daylight: Daylight::NOON, ..World::default() }, lit: true, is_own: false }
    }
}

#[derive(Default)]
struct Gathered {
    name: Option<String>,
    /// Of the first manifest or level.
    file_name: Option<String>,
    level: Option<ReadLevel>,
    daylight: Option<Daylight>,
    size_limit: Option<u32>,
    /// The size of the packs that it holds.
    inner_bytes: u32,
    assets: Vec<ReadyAsset>,
    /// The kind and name of each asset.
    names: BTreeSet<(&'static str, String)>,
    needs_probes: bool,
    notes: Vec<String>,
}

impl Gathered {
    fn add(
        &mut self,
        content: Content,
        depth: usize,
        profile: &Profile,
        inputs: &Inputs,
    ) -> Result<(), CookError> {
        if depth > MOST_DEPTH {
            return Err(CookError::Content(format!("generated content is nested over {MOST_DEPTH} deep")));
        }
        for Entry { line, folder, item } in content.entries {
            let start = line.map(|line| line + ": ").unwrap_or_default();
            let fail = |cause: String| CookError::Content(format!("{start}{cause}"));
            match item {
                Item::Manifest(file) => {
                    let path = inputs.locate(&folder, &file).map_err(fail)?;
                    self.name_after(&path);
                    self.add(manifest::read(&path, inputs).map_err(fail)?, depth + 1, profile, inputs)?;
                }
                Item::Generated(generator) => {
                    self.add((generator.make)(profile), depth + 1, profile, inputs)?
                }
                Item::Patch(content) => self.add(content, depth + 1, profile, inputs)?,
                Item::Derived(deriver) => {
                    let level = self
                        .level
                        .as_mut()
                        .ok_or_else(|| fail("derived content needs a level before it".into()))?;
                    let content = (deriver.make)(&mut level.world, &mut self.notes).map_err(fail)?;
                    self.add(content, depth + 1, profile, inputs)?;
                }
                Item::Pack(name, content) => {
                    let place = format!("{start}pack {name:?}");
                    if !self.names.insert(("pack", name.clone())) {
                        return Err(CookError::Content(format!("{place}: another has the same name")));
                    }
                    let Cooked { pack, notes, .. } = content.read(profile, inputs)?.cook(&|_| ())?;
                    self.notes.extend(notes);
                    self.inner_bytes = self.inner_bytes.saturating_add(pack.bytes().len() as u32);
                    self.assets.push(ReadyAsset::inner_pack(place, name, pack));
                }
                Item::Level(_) if self.level.is_some() => {
                    return Err(fail("a pack has only one level".into()));
                }
                Item::Level(level) => {
                    self.level = Some(self.read_level(level, &folder, profile, inputs).map_err(fail)?)
                }
                Item::Asset(name, asset) => {
                    let place = format!("{start}{} {name:?}", asset.kind());
                    let fail = |cause: &str| CookError::Content(format!("{place}: {cause}"));
                    if !self.names.insert((asset.kind(), name.clone())) {
                        return Err(fail("another has the same name"));
                    }
                    self.needs_probes |= matches!(asset, Asset::Model(..) | Asset::Sprite(_));
                    let mut reader = Reader { folder: &folder, profile, inputs, notes: &mut self.notes };
                    let add = reader.read(asset).map_err(|cause| fail(&cause))?;
                    self.assets.push(ReadyAsset { place, name, add });
                }
                Item::Name(name) => self.name = Some(name),
                Item::Daylight(daylight) => self.daylight = Some(daylight),
                Item::SizeLimit(bytes) => self.size_limit = Some(bytes),
                Item::Warning(text) => self.notes.push(text),
                Item::Failure(cause) => return Err(fail(cause)),
            }
        }
        Ok(())
    }

    fn name_after(&mut self, path: &Path) {
        self.file_name.get_or_insert_with(|| path.file_name().unwrap_or_default().to_string_lossy().into());
    }

    fn read_level(
        &mut self,
        level: Level,
        folder: &Path,
        profile: &Profile,
        inputs: &Inputs,
    ) -> Result<ReadLevel, String> {
        let (path, options, purpose) = match level {
            Level::World(world) => return Ok(ReadLevel { world: *world, lit: false, is_own: true }),
            Level::Shapes(shapes) => {
                let mut notes = Notes::new();
                let world =
                    shapes.into_world(profile, &mut notes).map_err(|cause| format!("the level: {cause}"))?;
                self.notes.extend(notes.into_iter().map(|note| format!("the level: {note}")));
                return Ok(ReadLevel { world, lit: false, is_own: false });
            }
            Level::Viewed(path, options) => (path, options, Purpose::Viewing),
            Level::File(file, LevelOptions { scale, allow_outside, search, whole, deathmatch }) => {
                if scale.is_some_and(|scale| !(1e-6..=1e6).contains(&scale)) {
                    return Err("the level's scale is not between a millionth and a million".into());
                }
                let search =
                    search.iter().map(|path| inputs.locate(folder, path)).collect::<Result<_, _>>()?;
                let options = import::Options { scale, allow_outside, search };
                (inputs.locate(folder, &file)?, options, Purpose::Game { whole, deathmatch })
            }
        };
        self.name_after(&path);
        let mut notes = Notes::new();
        let source = import::read_for(purpose, &path, profile, &options, inputs, &mut notes);
        self.notes.extend(notes.iter().map(|note| about(&path, note)));
        let Source { world, lit, .. } =
            source.map_err(|cause| format!("cannot cook {}", about(&path, cause)))?;
        Ok(ReadLevel { world, lit, is_own: false })
    }
}
