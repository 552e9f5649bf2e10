//! Runs the passes in order.

use std::time::Instant;

use grapnel_hal::{Color, Rule};
use grapnel_scene::pack::{Markers, Surface, Value, Writer};
use grapnel_scene::{Daylight, Pack, PackError};

use crate::cells::{self, Paging};
use crate::content::ReadyAsset;
use crate::ir::{Brush, Fog, Showing, World};
use crate::model::{CookedSurface, ModelError};
use crate::receipt::{Receipt, Timing};
use crate::{Profile, bake, font, hierarchy, map, materials, model, probes, visibility};

/// Each pass, with roughly its share of the time.
const PASSES: [(&str, f32); 10] = [
    ("source", 0.08),
    ("bake", 0.42),
    ("textures", 0.07),
    ("merge", 0.03),
    ("visibility", 0.1),
    ("quantise", 0.03),
    ("models", 0.18),
    ("collision", 0.03),
    ("interface", 0.04),
    ("write", 0.02),
];

/// Why a world did not become a pack.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
pub enum CookError {
    #[error("{what} is {figure}, over the limit of {limit} in profile {profile} ({key})")]
    Budget { what: &'static str, figure: u64, limit: u32, profile: String, key: &'static str },
    #[error("{0}")]
    Content(String),
    #[error("the world cannot be cooked: {0}")]
    World(String),
    #[error("the model \"{name}\" cannot be cooked: {cause}")]
    Model { name: String, cause: ModelError },
    #[error(transparent)]
    Resource(#[from] Rule),
    #[error(transparent)]
    Collision(#[from] grapnel_sim::world::WorldError),
    #[error(transparent)]
    Pack(#[from] PackError),
}

/// How far a cook has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The pass that is running.
    pub pass: &'static str,
    /// The share of the whole cook that is done, from 0 to 1.
    pub done: f32,
}

impl Progress {
    /// The start of the first pass.
    pub(crate) const START: Self = Self { pass: PASSES[0].0, done: 0.0 };
}

/// Is told how a cook goes, from any thread.
pub type Watcher<'a> = &'a (dyn Fn(Progress) + Sync);

/// What a source hands to the passes.
pub struct Source {
    /// What the receipt calls it.
    pub name: String,
    /// Of all its input.
    pub hash: blake3::Hash,
    /// Its world.
    pub world: World,
    /// Whether its vertex colours already hold their light.
    pub lit: bool,
}

/// A pack with its receipt.
pub struct Cooked {
    /// The pack, checked as it is on loading.
    pub pack: Pack,
    /// Its receipt.
    pub receipt: Receipt,
    /// What its sources had that was left out or changed, each with its file.
    pub notes: Vec<String>,
}

/// What goes in a pack beside its world.
pub(crate) struct Additions {
    /// Without a level the world is empty, and the pack gets no sky, map or collision.
    pub has_level: bool,
    /// Whether any of the assets is a model or a sprite, which needs the level's light probes.
    pub needs_probes: bool,
    pub assets: Vec<ReadyAsset>,
}

/// What is drawn of a world and does not move.
enum Geometry {
    /// Cells, with the source's own levels of detail. Their meshes are in the pack already.
    Cells(cells::Merged, cells::Quantised),
    /// A level with automatic detail. It goes in last, since it gives up its finest detail if the pack is full.
    Hierarchy(hierarchy::Level, hierarchy::Encoded),
}

/// Times the passes and reports them.
struct Clock<'a> {
    watcher: Watcher<'a>,
    timings: Vec<Timing>,
}

impl Clock<'_> {
    /// Runs the next pass, which may report the share of itself that is done.
    fn pass<T>(&mut self, work: impl FnOnce(&(dyn Fn(f32) + Sync)) -> T) -> T {
        let (before, [(name, share), ..]) = PASSES.split_at(self.timings.len()) else {
            unreachable!("too many passes")
        };
        let before: f32 = before.iter().map(|(_, share)| share).sum();
        let report = |done: f32| (self.watcher)(Progress { pass: name, done: before + share * done });
        report(0.0);
        let start = Instant::now();
        let result = work(&report);
        self.timings.push(Timing { name, seconds: start.elapsed().as_secs_f64() });
        result
    }
}

/// Cooks the world that `source` makes, and nothing else. A game cooks its [`Content`](crate::Content).
pub fn cook(
    profile: &Profile,
    source: impl FnOnce() -> Source,
    watcher: Watcher,
) -> Result<Cooked, CookError> {
    run(profile, source, Additions { has_level: true, needs_probes: false, assets: Vec::new() }, watcher)
}

pub(crate) fn run(
    profile: &Profile,
    source: impl FnOnce() -> Source,
    Additions { has_level, needs_probes, assets }: Additions,
    watcher: Watcher,
) -> Result<Cooked, CookError> {
    let mut clock = Clock { watcher, timings: Vec::new() };
    let Source { name, hash, mut world, lit } = clock.pass(|_| source());
    crate::check::check(&world).map_err(CookError::World)?;
    let solid = if has_level { Some(solid_within_limit(&world, profile)?) } else { None };
    clock.pass(|report| {
        (!lit).then(|| bake::bake(&mut world, |done, total| report(done as f32 / total as f32)))
    });

    let mut daylight = daylight(&world);
    let mut tuning = profile.tuning();
    if let Some(Fog { color: [r, g, b], curve }) = world.fog {
        daylight.haze = Color::rgb(r, g, b);
        tuning.haze = curve;
    }
    let mut writer = Writer::new(tuning, daylight);
    if needs_probes {
        probes::add(&world, lit, &mut writer);
    }
    let (surfaces, paging) = clock.pass(|_| match has_level {
        true => materials::add(&mut world, &daylight, profile, &mut writer),
        false => Ok(Default::default()),
    })?;
    let geometry = if world.automatic_detail {
        let materials = hierarchy::materials(&world, &surfaces, &paging, profile);
        let built = clock.pass(|_| hierarchy::build(&world, &paging, materials, profile));
        let level = clock.pass(|_| {
            let graph = crate::occlusion::add_rooms(&world, profile, &mut writer);
            world.patches = Vec::new();
            hierarchy::Level::new(built, world.rooms.as_ref(), graph.as_ref())
        });
        let other_bytes = writer.size() + solid.as_ref().map_or(0, Vec::len);
        let whole = clock.pass(|_| level.encode(0.0, other_bytes, profile))?;
        Geometry::Hierarchy(level, whole)
    } else {
        let mut merged = clock.pass(|_| cells::merge(&world, &paging, profile));
        world.patches = Vec::new();
        let occluders =
            clock.pass(|_| visibility::cook(&world, &mut merged, &surfaces, profile, &mut writer));
        let quantised = clock.pass(|_| cells::quantise(&merged, &occluders, &profile.cells, &mut writer))?;
        Geometry::Cells(merged, quantised)
    };
    clock.pass(|_| {
        add_placed_models(&world, &surfaces, &paging, profile, &mut writer)?;
        assets
            .into_iter()
            .try_for_each(|asset| asset.add_to(profile, &mut writer))
            .map_err(CookError::Content)
    })?;
    clock.pass(|_| solid.map_or(Ok(()), |solid| add_collision(&world, &solid, &mut writer)))?;
    clock.pass(|_| {
        let game = &profile.game;
        let (font, map) = rayon::join(
            || font::cook(&game.font_scales),
            || has_level.then(|| map::cook(&world, game.map_side)),
        );
        if let Some(hull) = &world.hull {
            writer.blob(grapnel_sim::walker::Hull::BLOB, hull);
        }
        writer.blob("font", &font.encode());
        if let Some(map) = map {
            writer.blob("map", &map.encode());
        }
        Markers::write(&world.markers, &mut writer);
        writer.value("profile", Value::Text(profile.name.clone()));
        writer.value("source", Value::Text(name.clone()));
        writer.value("interface", Value::Text(game.interface.clone()));
        let sizing = if profile.screen.follows_window { "window" } else { "fixed" };
        writer.value("sizing", Value::Text(sizing.into()));
        if let Some(sticks) = game.sticks {
            writer.value("sticks", Value::Number(sticks as f32));
        }
        writer.value("sound_rate", Value::Number(game.sound_rate as f32));
        if let Some(Showing { orbits, focus }) = world.showing {
            writer.value("viewer", Value::Text(if orbits { "orbit" } else { "walk" }.into()));
            let numbers = focus.center.extend(focus.radius).to_array();
            for (name, number) in ["focus_x", "focus_y", "focus_z", "focus_radius"].into_iter().zip(numbers) {
                writer.value(name, Value::Number(number));
            }
        }
    });
    let mut notes = Vec::new();
    let pack = clock.pass(|_| {
        let bytes = match geometry {
            Geometry::Cells(merged, quantised) => {
                writer.finish(surfaces, quantised.groups.clone(), quantised.tree(&merged))
            }
            Geometry::Hierarchy(level, whole) => {
                let (groups, tree) = level.fit(whole, writer.size(), profile, &mut notes)?.write(&mut writer);
                writer.finish(surfaces, groups, tree)
            }
        };
        let len = bytes.as_ref().map_or(1 << 32, |bytes| bytes.len() as u64);
        budget(profile, "the pack's size in bytes", len, "limits.pack_bytes", profile.limits.pack_bytes)?;
        Ok::<_, CookError>(Pack::open(bytes.unwrap_or_default())?)
    })?;
    let receipt = Receipt::new(&pack, profile, name, hash, clock.timings);
    notes.extend_from_slice(receipt.warnings());
    Ok(Cooked { pack, receipt, notes })
}

/// The world's collision, encoded. It fails before the slow passes if the pack cannot hold the world.
fn solid_within_limit(world: &World, profile: &Profile) -> Result<Vec<u8>, CookError> {
    let check = |bytes: usize| {
        let what = "the least size in bytes of the level with its textures";
        budget(profile, what, bytes as u64, "limits.pack_bytes", profile.limits.pack_bytes)
    };
    let drawn = if world.automatic_detail { hierarchy::least_bytes(world, profile) } else { 0 };
    check(drawn)?;
    let solid = grapnel_sim::world::encode(&world.collision, world.spawn, &world.game_bytes)?.to_vec();
    if world.automatic_detail {
        check(drawn + solid.len())?;
    }
    Ok(solid)
}

pub(crate) fn budget(
    profile: &Profile,
    what: &'static str,
    figure: u64,
    key: &'static str,
    limit: u32,
) -> Result<(), CookError> {
    if figure > limit.into() {
        return Err(CookError::Budget { what, figure, limit, profile: profile.name.clone(), key });
    }
    Ok(())
}

fn daylight(world: &World) -> Daylight {
    let crate::ir::Daylight { to_sun, sun, above, below, zenith, haze, glow } = world.daylight;
    let [zenith, haze, glow] = [zenith, haze, glow].map(|[r, g, b]| Color::rgb(r, g, b));
    Daylight { to_sun: to_sun.normalize_or(glam::Vec3::Y), sun, above, below, zenith, haze, glow }
}

/// Adds the world's figure and its brushes.
fn add_placed_models(
    world: &World,
    surfaces: &[Surface],
    paging: &[Paging],
    profile: &Profile,
    writer: &mut Writer,
) -> Result<(), CookError> {
    let fail = |name: &str, cause| CookError::Model { name: name.into(), cause };
    let mut add = |name: &str, mesh, lit| {
        let texture = |paging: &Paging| surfaces[paging.first as usize].texture;
        let own = world.surfaces.iter().zip(paging);
        let own: Vec<_> =
            own.map(|(surface, paging)| CookedSurface::new(surface, texture(paging), lit)).collect();
        model::add_from_world(name, mesh, &own, profile, writer).map_err(|cause| fail(name, cause))
    };
    if let Some(figure) = &world.figure {
        add(grapnel_scene::Model::FIGURE, figure, false)?;
    }
    for Brush { name, mesh, .. } in &world.brushes {
        if let Some(mesh) = mesh {
            add(name, mesh, true)?;
        }
    }
    Ok(())
}

fn add_collision(world: &World, solid: &[u8], writer: &mut Writer) -> Result<(), CookError> {
    use grapnel_sim::world::encode;
    writer.blob(grapnel_sim::World::BLOB, solid);
    for Brush { name, collision, .. } in &world.brushes {
        writer.brush_collision(name, &encode(collision, Default::default(), &[])?);
    }
    Ok(())
}
