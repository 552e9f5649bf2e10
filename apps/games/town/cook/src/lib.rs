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
use grapnel_cook::{Content, CookError, Cooked, Inputs, Profile, Watcher};
use town_rules::pose::OUTFITS;
use town_rules::skeleton::GHOST_MODEL;

pub use self::profile::{TownProfile, Values};
pub use self::recipe::{HousesError, Recipe};

/// A hash of the sources that decide the town and its bodies.
const GENERATOR: &str = env!("TOWN_GENERATOR");

/// The town that grows from a seed or a recipe. The limit on its size is in proportion to its houses.
pub fn content(profile: &TownProfile, recipe: impl Into<Recipe>) -> Content {
    let recipe = recipe.into();
    let values = profile.values;
    let grow = move |_: &Profile| {
        with_bodies(Content::new(), &values).world(generator::generate(recipe, &values.town))
    };
    Content::new()
        .named(&recipe.to_string())
        .size_limit(recipe.scaled(profile.device.limits.pack_bytes))
        .generated_versioned(&format!("{recipe} {values:?} {GENERATOR}"), grow)
}

/// The town without its looks, which is all that the rules read. It cooks quickly.
pub fn rules_content(recipe: Recipe) -> Content {
    let solids = move |_: &Profile| {
        Content::new().world(World { shadow_casters: Vec::new(), ..generator::solids(recipe) })
    };
    Content::new().size_limit(u32::MAX).generated_versioned(&format!("{recipe} solids {GENERATOR}"), solids)
}

/// Adds the bodies that the game needs in any world.
pub fn with_bodies(mut content: Content, values: &Values) -> Content {
    for model in bodies::build(values.models) {
        // Townsfolk and the ghost are drawn too seldom for a table to be worth its memory.
        let is_rare = model.name == GHOST_MODEL || OUTFITS.iter().any(|outfit| outfit.model == model.name);
        content = content.mesh(model, !is_rare);
    }
    content
}

/// Cooks the town's [`content`].
pub fn cook(profile: &TownProfile, recipe: impl Into<Recipe>, watcher: Watcher) -> Result<Cooked, CookError> {
    content(profile, recipe).cook(&profile.device, watcher)
}

/// The same town from `cache`. It is cooked if it is missing or damaged.
pub fn cached(
    cache: &Cache,
    profile: &TownProfile,
    recipe: impl Into<Recipe>,
    watcher: Watcher,
) -> Result<Found, CookError> {
    cache.get(&content(profile, recipe), &profile.device, &Inputs::default(), watcher)
}

/// The bytes of the town's collision world, which are the same in every profile's pack. This is quick.
pub fn collision(recipe: impl Into<Recipe>) -> Result<Vec<u8>, CookError> {
    let World { collision, spawn, game_bytes, .. } = generator::solids(recipe);
    Ok(grapnel_sim::world::encode(&collision, spawn, &game_bytes)?)
}
