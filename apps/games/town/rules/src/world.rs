//! The engine's collision world, with the town's [`Sites`] in the bytes that it leaves to the game.

use alloc::vec::Vec;
use core::ops::Deref;

use glam::Vec3;

use crate::sites::Sites;

/// Why a world could not be encoded or opened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WorldError {
    /// Its triangles or its spawn are at fault.
    #[error(transparent)]
    Collision(#[from] grapnel_sim::world::WorldError),
    /// It is some other level.
    #[error("the world is not a town, so it can only be viewed")]
    NoSites,
    /// The sites break this rule.
    #[error("the world's sites are not usable: {0}")]
    BadSites(&'static str),
}

/// Encodes solid triangles and sites. The same input gives the same bytes.
pub fn encode(triangles: &[[Vec3; 3]], sites: &Sites) -> Result<Vec<u8>, WorldError> {
    Ok(grapnel_sim::world::encode(triangles, sites.spawn, &sites.encode()?)?)
}

/// A checked collision world and its sites. Any number of [`Sim`](crate::Sim)s may share one.
pub struct World {
    collision: grapnel_sim::World,
    sites: Sites,
}

impl World {
    /// Checks bytes that [`encode`] wrote and keeps them.
    pub fn open(bytes: impl AsRef<[u8]> + 'static) -> Result<Self, WorldError> {
        let collision = grapnel_sim::World::open(bytes)?;
        let sites = Sites::decode(collision.spawn(), collision.game_bytes())?;
        // A world that is only walked in casts too few rays for tiles to be worth their memory.
        let is_flown = !(sites.giants.is_empty() && sites.route.is_empty());
        Ok(Self { collision: if is_flown { collision.with_tiles() } else { collision }, sites })
    }

    /// Any collision world, with no site but its spawn.
    pub fn without_sites(collision: grapnel_sim::World) -> Self {
        Self { sites: Sites { spawn: collision.spawn(), ..Sites::default() }, collision }
    }

    /// Where the game's things are.
    pub fn sites(&self) -> &Sites {
        &self.sites
    }
}

impl Deref for World {
    type Target = grapnel_sim::World;

    fn deref(&self) -> &Self::Target {
        &self.collision
    }
}
