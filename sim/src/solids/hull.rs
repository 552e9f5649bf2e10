//! Where a character's feet cannot be, as trees of planes. A Quake map calls this its clip hull.
//!
//! The planes already stand off from the walls by the size of the body, so a point is all that is traced.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, try_cast_slice};
use glam::Vec3;

use super::Impact;
use crate::math::{max, min};

/// Metres that are kept between the feet and a plane.
const SKIN: f32 = 1.0 / 1024.0;
/// Past this many planes in one sweep, which no compiled map comes near, the way counts as shut.
const MOST_VISITS: u32 = 8192;

/// A plane that divides space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    /// Points to its front.
    pub normal: Vec3,
    /// From its body's origin, along the normal.
    pub distance: f32,
    /// What lies in front and behind: another plane, [`Self::OPEN`] or [`Self::SOLID`].
    pub links: [i32; 2],
}

impl Plane {
    /// Room to stand.
    pub const OPEN: i32 = -1;
    /// No room.
    pub const SOLID: i32 = -2;
}

/// One tree of planes, placed in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Body {
    /// The low and high corners of a box in the world, outside which it stops nothing.
    pub bounds: [Vec3; 2],
    /// Where its planes are measured from.
    pub origin: Vec3,
    /// A link to its first plane.
    pub root: i32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    eye_height: f32,
    bodies: u32,
}

/// A world's hull, read in place.
#[derive(Clone, Copy)]
pub struct Hull<'a> {
    /// Metres from the feet to the eye of the person that it was made for.
    pub eye_height: f32,
    /// The world's own, and whatever stands in it.
    pub bodies: &'a [Body],
    /// Those of every body.
    pub planes: &'a [Plane],
}

impl<'a> Hull<'a> {
    /// The name of its blob in a pack.
    pub const BLOB: &'static str = "hull";

    /// Its blob.
    pub fn encode(&self) -> Vec<u8> {
        let header = Header { eye_height: self.eye_height, bodies: self.bodies.len() as u32 };
        [bytes_of(&header), cast_slice(self.bodies), cast_slice(self.planes)].concat()
    }

    /// `None` if the blob is damaged or not aligned to four bytes.
    pub fn read(blob: &'a [u8]) -> Option<Self> {
        let (header, rest) = blob.split_at_checked(size_of::<Header>())?;
        let Header { eye_height, bodies } = bytemuck::pod_read_unaligned(header);
        let (bodies, planes) = rest.split_at_checked((bodies as usize).checked_mul(size_of::<Body>())?)?;
        let (bodies, planes) = (try_cast_slice(bodies).ok()?, try_cast_slice(planes).ok()?);
        (0.0..=10.0).contains(&eye_height).then_some(Self { eye_height, bodies, planes })
    }

    /// Whether there is room to stand with the feet at this point.
    pub fn has_room(&self, feet: Vec3) -> bool {
        self.sweep(feet, Vec3::ZERO).is_none()
    }

    /// What stops the feet on their way. Its normal is zero if they begin inside it.
    pub(super) fn sweep(&self, from: Vec3, way: Vec3) -> Option<Impact> {
        let (low, high) = (from.min(from + way), from.max(from + way));
        let (mut share, mut normal) = (1.0, Vec3::ZERO);
        for body in self.bodies {
            let [least, most] = &body.bounds;
            if (0..3).all(|axis| low[axis] <= most[axis] && high[axis] >= least[axis]) {
                let hit = self.first_solid(body.root, from - body.origin, way);
                (share, normal) = hit.filter(|hit| hit.0 < share).unwrap_or((share, normal));
            }
        }
        let fraction = max(share - SKIN / max(-normal.dot(way), 1e-9), 0.0);
        (share < 1.0).then(|| Impact { fraction, position: from + way * fraction, normal, solid: None })
    }

    /// The share of the way at which it enters what is solid, and the normal there. Each open leaf that it
    /// crosses starts again from the root, so it needs no stack.
    fn first_solid(&self, root: i32, from: Vec3, way: Vec3) -> Option<(f32, Vec3)> {
        let (mut entry, mut exit, mut link) = ((0.0, Vec3::ZERO), (1.0, Vec3::ZERO), root);
        for _ in 0..MOST_VISITS {
            let Some(plane) = self.planes.get(link as usize) else {
                if link != Plane::OPEN {
                    break;
                } else if exit.0 == 1.0 {
                    return None;
                }
                (entry, exit, link) = (exit, (1.0, Vec3::ZERO), root);
                continue;
            };
            let (height, climb) = (plane.normal.dot(from) - plane.distance, plane.normal.dot(way));
            let mut behind = height < 0.0;
            if behind != (height + climb < 0.0) {
                let crossing = min(-height / climb, 0.999_999);
                if crossing <= entry.0 {
                    behind = !behind;
                } else if crossing < exit.0 {
                    exit = (crossing, if behind { -plane.normal } else { plane.normal });
                }
            }
            link = plane.links[usize::from(behind)];
        }
        Some(entry)
    }
}
