//! Grows the town, sculpts its bodies, and cooks both into a pack.
//!
//! ```no_run
//! let profile = town_cook::TownProfile::named("psp")?;
//! let cooked = town_cook::cook(&profile, 1, &|progress| eprintln!("{}", progress.pass))?;
//! std::fs::write("town.pack", cooked.pack.bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bodies;
pub mod generator;
mod profile;
mod recipe;

use grapnel_cook::cache::{Cache, Found};
use grapnel_cook::ir::World;
use grapnel_cook::{CookError, Cooked, Source, Watcher};
use town_rules::pose::OUTFITS;
use town_rules::skeleton::GHOST_MODEL;

pub use self::profile::{TownProfile, Values};
pub use self::recipe::{HousesError, Recipe};

/// A hash of the sources that decide the town and its bodies.
const GENERATOR: &str = env!("TOWN_GENERATOR");

/// `world` with the bodies that the game needs to play in it.
pub fn source(name: String, world: World, values: &Values) -> Source {
    let models = bodies::build(values.models).into_iter().map(|model| {
        // Townsfolk and the ghost are drawn too seldom for a table to be worth its memory.
        let is_rare = model.name == GHOST_MODEL || OUTFITS.iter().any(|outfit| outfit.model == model.name);
        (model, !is_rare)
    });
    let textures = Vec::new();
    Source {
        hash: blake3::hash(name.as_bytes()),
        name,
        world,
        lit: false,
        models: models.collect(),
        textures,
    }
}

/// Cooks the town that grows from a seed or a recipe. The limit on its size is in proportion to its houses.
pub fn cook(profile: &TownProfile, recipe: impl Into<Recipe>, watcher: Watcher) -> Result<Cooked, CookError> {
    let (recipe, values, mut device) = (recipe.into(), &profile.values, profile.device.clone());
    device.limits.pack_bytes = recipe.scaled(device.limits.pack_bytes);
    let source = || source(recipe.to_string(), generator::generate(recipe, &values.town), values);
    grapnel_cook::cook(&device, source, watcher)
}

/// The same town from `cache`. It is cooked if it is missing or damaged.
pub fn cached(
    cache: &Cache,
    profile: &TownProfile,
    recipe: impl Into<Recipe>,
    watcher: Watcher,
) -> Result<Found, CookError> {
    let recipe = recipe.into();
    let key = blake3::hash(format!("{recipe} {profile:?} {GENERATOR} {}", grapnel_cook::COOKER).as_bytes());
    cache.find(&format!("{:.32}", key.to_hex()), || Ok(cook(profile, recipe, watcher)?.pack))
}

/// The bytes of the town's collision world, which are the same in every profile's pack. This is quick.
pub fn collision(recipe: impl Into<Recipe>) -> Result<Vec<u8>, CookError> {
    let World { collision, spawn, game_bytes, .. } = generator::solids(recipe);
    Ok(grapnel_sim::world::encode(&collision, spawn, &game_bytes)?)
}
