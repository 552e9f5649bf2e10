//! The player, the giants and the townsfolk, as skinned models.
//!
//! Each is sculpted on the bind pose from signed-distance primitives, meshed by surface nets, cut along
//! its colour borders and simplified to the profile's triangle count. Eyes, horns and gear are too fine
//! for a grid and are meshed directly.

mod anatomy;
mod brawny;
mod finish;
mod folk;
mod lanky;
mod player;
mod sculpt;
mod skin;
mod stout;
mod trim;

use grapnel_cook::skinned::Body;
use rayon::prelude::*;
use serde::Deserialize;
use town_rules::pose::OUTFITS;
use town_rules::sites::Build;
use town_rules::skeleton::{GHOST_MODEL, PLAYER_MODEL, Proportions, giant_models};

use self::finish::{Rig, finish};
use self::sculpt::{Detail, Sculptor};

/// How many triangles a profile spends on each body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Density {
    /// The player.
    pub player: u32,
    /// A giant close by.
    pub giant_near: u32,
    /// A giant in the distance, a townsperson, and the ghost of the best run.
    pub giant_far: u32,
    /// Whether each vertex of a far giant follows one bone only.
    pub rigid_far: bool,
}

impl Density {
    /// A body has at least this many triangles, whatever is asked: fewer cannot hold its face and gear.
    pub const LEAST: u32 = 900;
    /// A body has at most this many, which keeps its vertices within 16-bit indices.
    pub const MOST: u32 = 80_000;
}

/// Every model that the game draws.
pub fn build(density: Density) -> Vec<Body> {
    type Design<'a> = Box<dyn Fn(&mut Sculptor) + Send + 'a>;
    let (human, far_rig) = (&Proportions::PLAYER, if density.rigid_far { Rig::Rigid } else { Rig::Reduced });
    let mut orders: Vec<(_, _, Design, _, _)> = vec![
        (PLAYER_MODEL, human, Box::new(player::sculpt), density.player, Rig::Full),
        (GHOST_MODEL, human, Box::new(player::sculpt), density.giant_far, Rig::Reduced),
    ];
    for build in [Build::Lanky, Build::Stout, Build::Brawny] {
        let design = match build {
            Build::Lanky => lanky::sculpt,
            Build::Stout => stout::sculpt,
            Build::Brawny => brawny::sculpt,
        };
        let ([near, far], skeleton) = (giant_models(build), Proportions::giant(build));
        orders.push((near, skeleton, Box::new(design), density.giant_near, Rig::Full));
        orders.push((far, skeleton, Box::new(design), density.giant_far, far_rig));
    }
    for outfit in &OUTFITS {
        orders.push((
            outfit.model,
            human,
            Box::new(|s| folk::sculpt(s, outfit)),
            density.giant_far,
            Rig::Reduced,
        ));
    }
    let models = orders.into_par_iter().map(|(name, skeleton, design, triangles, rig)| {
        let triangles = triangles.clamp(Density::LEAST, Density::MOST);
        let mut sculptor = Sculptor::new(skeleton, Detail::for_triangles(triangles));
        design(&mut sculptor);
        finish(name, &sculptor, triangles, rig)
    });
    models.collect()
}

#[cfg(test)]
mod tests;
