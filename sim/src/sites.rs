//! Where a world puts the things that the rules need.

use alloc::vec::Vec;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A place to stand and a direction to face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stand {
    /// The point between the feet.
    pub position: Vec3,
    /// Radians about +Y, counter-clockwise from above; zero faces −Z.
    pub yaw: f32,
}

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
    /// Where a run starts.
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
