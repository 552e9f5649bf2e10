//! Which clusters can be seen from each room of a world that comes divided into rooms.

use alloc::vec::Vec;

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec3;
use grapnel_hal::Bytes;

/// The name of its blob in a pack.
pub const BLOB: &str = "pvs";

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
    bits: &'a [u8],
    shift: u32,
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
        Some(Self { bits, shift: shift.min(31) })
    }

    #[inline(always)]
    pub fn hides(&self, cluster: u32) -> bool {
        let bit = cluster >> self.shift;
        self.bits.get(bit as usize / 8).is_some_and(|byte| byte >> (bit % 8) & 1 == 0)
    }
}
