//! Grows the walled town from a seed.

mod atlas;
mod country;
mod furniture;
mod girth;
mod house;
mod landmarks;
mod mesh;
mod paint;
mod plan;
mod props;
mod random;
mod rows;
mod shapes;
mod sites;
mod streets;
#[cfg(test)]
mod tests;
mod trees;
mod wall;

use glam::{vec2, vec3};
use grapnel_cook::ir::{Alpha, Daylight, Level, MapArea, Surface, World};
use rayon::prelude::*;
use serde::Deserialize;
use town_rules::sites::Sites;

use self::country::Country;
use self::furniture::Furniture;
use self::girth::Girth;
use self::mesh::Mesh;
use self::plan::Plan;
use self::random::Random;
use self::rows::Row;
use crate::Recipe;

/// Late afternoon: the sun stands 25° up, a little south of west.
const DAYLIGHT: Daylight = Daylight {
    to_sun: vec3(-0.827_953, 0.422_618, 0.368_629),
    sun: vec3(2.25, 1.6, 0.86),
    above: vec3(0.42, 0.52, 0.78),
    below: vec3(0.62, 0.5, 0.38),
    zenith: [84, 134, 200],
    haze: [218, 212, 204],
    glow: [255, 222, 160],
};

/// The level that stands in for the town at a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Coarsest {
    /// Every house by itself, and mountains out to 1,900 m.
    Far,
    /// Runs of houses as single masses, and nothing beyond 1,360 m.
    Horizon,
}

/// How much geometry a profile can afford.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Detail {
    /// Metres between the lit points of a nearby street, from 1 to 16.
    pub light_step: f32,
    /// Whether there are dormers, signs, bunting, lamps, and trees with cut-out leaves.
    pub ornaments: bool,
    /// The level beyond the middle one.
    pub coarsest: Coarsest,
}

/// Everything that a recipe decides.
struct Town {
    plan: Plan,
    rows: Vec<Row>,
    sites: Sites,
    country: Country,
    furniture: Furniture,
}

impl Town {
    fn new(recipe: Recipe) -> Self {
        let mut random = Random::new(recipe.seed());
        let plan = Plan::new(Girth::new(recipe.houses()), &mut random);
        let sites = sites::choose(&plan, &mut random.fork());
        Self {
            rows: rows::lay_out(&plan.blocks, recipe.houses()),
            country: Country::new(plan.girth, &mut random.fork(), &sites::glades(&sites)),
            furniture: Furniture::new(&plan, &mut random.fork(), sites::clearings(&sites, 9.0)),
            plan,
            sites,
        }
    }

    fn draw(&self, level: Option<Level>, detail: Detail) -> Mesh {
        let mut mesh = Mesh::new(level, detail);
        streets::draw(&mut mesh, &self.plan);
        for row in &self.rows {
            match level {
                Some(Level::Horizon) => row.draw_runs(&mut mesh),
                _ => row.houses.iter().for_each(|house| house.draw(&mut mesh)),
            }
        }
        self.plan.blocks.iter().for_each(|block| landmarks::draw(&mut mesh, block));
        wall::draw(&mut mesh, self.plan.girth);
        self.furniture.draw(&mut mesh);
        self.sites.depots.iter().for_each(|&foot| props::depot(&mut mesh, foot));
        self.country.draw(&mut mesh);
        mesh
    }

    fn solids(&self) -> World {
        // No profile has a say in what is solid.
        let fixed = Detail { light_step: 1.0, ornaments: false, coarsest: Coarsest::Far };
        let Mesh { collision, shadow_casters, .. } = self.draw(None, fixed);
        World {
            collision,
            shadow_casters,
            spawn: self.sites.spawn,
            game_bytes: self.sites.encode().expect("a town's sites are in range"),
            map_area: Some(map_area(&self.sites)),
            daylight: DAYLIGHT,
            ..World::default()
        }
    }
}

/// The square around the giants, the depots and the start.
fn map_area(sites: &Sites) -> MapArea {
    let stands = sites.giants.iter().map(|giant| giant.stand).chain([sites.spawn]);
    let places = stands.map(|stand| stand.position).chain(sites.depots.iter().copied());
    MapArea::around(places, 60.0)
}

/// The whole town, not yet lit.
pub fn generate(recipe: impl Into<Recipe>, detail: &Detail) -> World {
    let town = Town::new(recipe.into());
    let coarsest = if detail.coarsest == Coarsest::Far { Level::Far } else { Level::Horizon };
    let levels = [Level::Near, Level::Middle, coarsest].into_par_iter();
    let (patches, (mut textures, solids)) = rayon::join(
        || levels.flat_map_iter(|level| town.draw(Some(level), *detail).patches).collect(),
        || rayon::join(|| vec![atlas::paint()], || town.solids()),
    );
    let still = Surface { texture: Some(0), ..Surface::default() };
    let mut surfaces = vec![still.clone(), Surface { scroll: vec2(0.004, 0.0), ..still }];
    if detail.ornaments {
        textures.push(atlas::spray());
        surfaces.push(Surface {
            texture: Some(1),
            alpha: Alpha::CutOut,
            two_sided: true,
            ..Surface::default()
        });
    }
    World { textures, surfaces, patches, ..solids }
}

/// The town's collision and sites without its looks, the same as [`generate`] gives for any [`Detail`].
pub fn solids(recipe: impl Into<Recipe>) -> World {
    Town::new(recipe.into()).solids()
}
