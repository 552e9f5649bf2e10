//! Where a world puts the things that the rules need.

use alloc::vec::Vec;

use glam::Vec3;
pub use grapnel_sim::world::Stand;
use grapnel_sim::world::{MAX_COORDINATE, is_in_range};
use serde::{Deserialize, Serialize};

use crate::world::WorldError;

/// The most giants that a world may have.
pub const MAX_GIANTS: usize = 32;

/// A giant's figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Build {
    /// Long-limbed and thin.
    Lanky,
    /// Short and heavy.
    Stout,
    /// Broad in the shoulder.
    Brawny,
}

/// Where one giant stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GiantSite {
    /// Its feet and facing.
    pub stand: Stand,
    /// Its figure.
    pub build: Build,
    /// Metres from sole to crown.
    pub height: f32,
}

/// A stretch of street that townsfolk and carts travel back and forth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// The centre line, on the ground.
    pub points: Vec<Vec3>,
    /// Clear width in metres.
    pub width: f32,
}

/// Everything a world tells the rules besides its solid surfaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sites {
    /// Where a run starts. The collision world stores it, ahead of the rest.
    #[serde(skip)]
    pub spawn: Stand,
    /// The giants to fell.
    pub giants: Vec<GiantSite>,
    /// The feet of the gas depots.
    pub depots: Vec<Vec3>,
    /// A loop of points in open air, with a clear line between neighbours, for the autopilot's tour.
    pub route: Vec<Vec3>,
    /// Streets for townsfolk and carts.
    pub lanes: Vec<Lane>,
    /// Points that birds circle.
    pub roosts: Vec<Vec3>,
    /// The player is kept within this many metres of the Y axis.
    pub radius: f32,
}

impl Sites {
    /// All but the spawn, as the game's bytes of a collision world.
    pub fn encode(&self) -> Result<Vec<u8>, WorldError> {
        self.check()?;
        postcard::to_allocvec(self).map_err(|_| WorldError::BadSites("they cannot be written"))
    }

    /// Reads and checks what [`Self::encode`] wrote.
    pub fn decode(spawn: Stand, bytes: &[u8]) -> Result<Self, WorldError> {
        let sites = match postcard::take_from_bytes(bytes) {
            Ok((sites, [])) => Self { spawn, ..sites },
            _ if bytes.is_empty() => return Err(WorldError::NoSites),
            _ => return Err(WorldError::BadSites("they cannot be read")),
        };
        sites.check()?;
        Ok(sites)
    }

    fn check(&self) -> Result<(), WorldError> {
        let Self { spawn, giants, depots, route, lanes, roosts, radius } = self;
        let mut stands = giants.iter().map(|giant| &giant.stand).chain([spawn]);
        let mut points =
            depots.iter().chain(route).chain(roosts).chain(lanes.iter().flat_map(|lane| &lane.points));
        let rules = [
            (giants.len() <= MAX_GIANTS, "there are more than 32 giants"),
            (
                giants.iter().all(|giant| (1.0..=100.0).contains(&giant.height)),
                "a giant is not 1 to 100 m tall",
            ),
            (stands.all(Stand::is_in_range), "a stand is out of range"),
            (points.all(|&point| is_in_range(point)), "a point is out of range"),
            (lanes.iter().all(|lane| (0.0..=100.0).contains(&lane.width)), "a lane is not 0 to 100 m wide"),
            ((0.0..=2.0 * MAX_COORDINATE).contains(radius), "the radius is out of range"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, rule)| Err(WorldError::BadSites(rule)))
    }
}
