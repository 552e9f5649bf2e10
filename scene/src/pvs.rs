//! Which clusters can be seen from each room of a world that comes divided into rooms.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec3;
use grapnel_hal::Bytes;

use crate::Sphere;
use crate::portals::Contents;

/// The name of its blob in a pack.
pub const BLOB: &str = "pvs";
/// The name of a blob of the same form whose bits stand for rooms, by which actors are hidden.
pub const ROOMS_BLOB: &str = "pvs rooms";

/// A plane that divides space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Fork {
    /// Points to its front.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub distance: f32,
    /// What lies in front and behind: a later fork, the complement of a room's index, or [`Self::OUTSIDE`].
    pub links: [i32; 2],
}

impl Fork {
    /// A place in no room, from which everything may show.
    pub const OUTSIDE: i32 = i32::MIN;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    forks: u32,
    row_len: u32,
    shift: u32,
}

/// The blob for a tree and its rooms' rows, in which a bit stands for 2^`shift` consecutive clusters.
pub fn encode(forks: &[Fork], rows: &[Vec<u8>], shift: u32) -> Vec<u8> {
    let header =
        Header { forks: forks.len() as u32, row_len: rows.first().map_or(0, Vec::len) as u32, shift };
    [bytemuck::bytes_of(&header), cast_slice(forks), &rows.concat()].concat()
}

/// What can be seen from one place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row<'a> {
    forks: &'a [Fork],
    bits: &'a [u8],
    shift: u32,
    portals: Option<Contents<'a>>,
}

impl<'a> Row<'a> {
    /// `None` outside every room.
    pub fn at(blob: &'a Bytes, eye: Vec3) -> Option<Self> {
        let (header, rest) = blob.split_at_checked(size_of::<Header>())?;
        let Header { forks, row_len, shift } = *bytemuck::try_from_bytes(header).ok()?;
        let (forks, rows) = rest.split_at_checked((forks as usize).checked_mul(size_of::<Fork>())?)?;
        let (forks, mut link): (&[Fork], i32) = (bytemuck::try_cast_slice(forks).ok()?, 0);
        while link >= 0 {
            let fork = forks.get(link as usize)?;
            let next = fork.links[usize::from(fork.normal.dot(eye) <= fork.distance)];
            link = Some(next).filter(|&next| next > link || (next < 0 && next != Fork::OUTSIDE))?;
        }
        let bits = rows.get((!link as usize).checked_mul(row_len as usize)?..)?.get(..row_len as usize)?;
        Some(Self { forks, bits, shift: shift.min(31), portals: None })
    }

    /// Also hides the clusters that do not show through a view's portals.
    pub fn through(self, portals: Option<Contents<'a>>) -> Self {
        Self { portals, ..self }
    }

    /// Whether every room that a ball touches is hidden, in a row of [`ROOMS_BLOB`].
    pub fn hides_ball(&self, ball: Sphere) -> bool {
        is_hidden_in_every_room(self.forks, ball, |room| self.hides(room))
    }

    #[inline(always)]
    pub fn hides(&self, cluster: u32) -> bool {
        let bit = cluster >> self.shift;
        self.bits.get(bit as usize / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 0)
            || self.portals.as_ref().is_some_and(|portals| portals.hides(cluster))
    }
}

/// Whether a ball touches a room, and `hides` holds for each that it touches.
pub(crate) fn is_hidden_in_every_room(forks: &[Fork], ball: Sphere, hides: impl Fn(u32) -> bool) -> bool {
    /// A ball that meets more planes than this is taken to show.
    const MOST_VISITS: usize = 256;
    let mut waiting = [0; 32];
    let mut count = 1;
    let mut touches_a_room = false;
    for _ in 0..MOST_VISITS {
        if count == 0 {
            return touches_a_room;
        }
        count -= 1;
        let link = waiting[count];
        if link == Fork::OUTSIDE {
            continue;
        } else if link < 0 {
            if !hides(!link as u32) {
                return false;
            }
            touches_a_room = true;
            continue;
        }
        let Some(fork) = forks.get(link as usize).filter(|_| count + 2 <= waiting.len()) else {
            break;
        };
        let height = fork.normal.dot(ball.center) - fork.distance;
        for (link, reaches) in fork.links.into_iter().zip([height > -ball.radius, height < ball.radius]) {
            waiting[count] = link;
            count += usize::from(reaches);
        }
    }
    false
}
