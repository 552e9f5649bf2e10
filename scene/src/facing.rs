//! Which triangles of a skinned model face the eye, as the cooker found them.
//!
//! Each bone's triangles are a limb. Seen from the limb, the eye lies in one square of a cube's faces, and that
//! square's row of the table has a bit for each triangle that can face it from there. The few
//! that can also face the opposite square lie along the silhouette, and their planes decide.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{Affine3, Vec2, Vec3};

use crate::limbs;
pub use crate::limbs::{Limb, Limbs};
use crate::math::{Aabb, round};

/// Squares along the edge of a face.
const SIDE: usize = 6;
/// Squares on the cube, and rows in a table.
pub const SQUARES: usize = 6 * SIDE * SIDE;
/// About the angle in radians by which a triangle may turn on its limb as the skin bends, or an eye lie aside.
pub const GIVE: f32 = 0.025;

/// The name of a model's blob in a pack.
pub fn blob_name(model: &str) -> String {
    format!("facing/{model}")
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    limbs: u32,
    words: u32,
}

/// The planes of 32 triangles, each at the [`place_of`] its bit. A plane's product with a point in front is positive.
pub type Planes = [[f32; 4]; 32];

/// The blob for a limb of each bone and the planes of all triangles.
/// `words` says which 32 triangles each column is for, and `table` is row after row.
pub fn encode(limbs: &[Limb], planes: &[Planes], words: &[u32], table: &[u32]) -> Vec<u8> {
    let header = Header { limbs: limbs.len() as u32, words: planes.len() as u32 };
    [bytes_of(&header), cast_slice(limbs), cast_slice(planes), cast_slice(words), cast_slice(table)].concat()
}

/// The corners of a square on the cube from −1 to 1.
pub fn corners(square: usize) -> [Vec3; 4] {
    let (face, row, column) = (square / (SIDE * SIDE), square / SIDE % SIDE, square % SIDE);
    [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[right, down]| {
        let place = Vec2::new((column + right) as f32, (row + down) as f32) * (2.0 / SIDE as f32) - 1.0;
        let mut corner = [if face % 2 == 0 { 1.0 } else { -1.0 }, place.x, place.y];
        corner.rotate_right(face / 2);
        corner.into()
    })
}

/// The square that `offset` points through, and the greatest of its magnitudes.
#[inline(always)]
fn square(offset: Vec3) -> (usize, f32) {
    let (Vec3 { x, y, z }, size) = (offset, offset.abs());
    let (axis, along, across) = match (size.x > size.y && size.x > size.z, size.y > size.z) {
        (true, _) => (0, x, [y, z]),
        (_, true) => (1, y, [z, x]),
        _ => (2, z, [x, y]),
    };
    let (half, face) = (SIDE as f32 * 0.5, 2 * axis + usize::from(along < 0.0));
    let scale = half / along.abs();
    let [column, row] = across.map(|to| round(to * scale + (half - 0.5)).clamp(0, SIDE as i32 - 1) as usize);
    ((face * SIDE + row) * SIDE + column, along.abs())
}

/// The square on the other side of the cube.
fn opposite(square: usize) -> usize {
    let (face, place) = (square / (SIDE * SIDE), square % (SIDE * SIDE));
    ((face ^ 1) + 1) * SIDE * SIDE - 1 - place
}

/// One model's table.
pub(crate) struct Facing<'a> {
    limbs: &'a [Limb],
    planes: &'a [Planes],
    words: &'a [u32],
    table: &'a [u32],
}

impl<'a> Facing<'a> {
    pub fn read(blob: &'a [u32]) -> Option<Self> {
        let (header, rest) = blob.split_first_chunk()?;
        let Header { limbs, words } = bytemuck::cast::<[u32; 2], _>(*header);
        let (limbs, rest) = rest.split_at_checked((limbs as usize).checked_mul(size_of::<Limb>() / 4)?)?;
        let (planes, rest) = rest.split_at_checked((words as usize).checked_mul(size_of::<Planes>() / 4)?)?;
        let (words, table) = rest.split_at(rest.len() / (SQUARES + 1));
        Some(Self { limbs: cast_slice(limbs), planes: cast_slice(planes), words, table })
    }

    /// Sets the bit of each triangle that may show from `eye`. `shows` says whether a box in the world may.
    pub fn mark(&self, bones: &[Affine3], eye: Vec3, shows: impl Fn(&Aabb) -> bool, marks: &mut [u32]) {
        limbs::visit_shown(self.limbs, bones, eye, shows, |limb, columns, offset| {
            self.mark_limb(limb, columns, offset, marks)
        });
    }

    /// `offset` leads from the limb's centre to the eye, in the mesh.
    #[inline(never)]
    fn mark_limb(&self, limb: &Limb, columns: Range<usize>, offset: Vec3, marks: &mut [u32]) {
        let row = |row: usize| self.table[row * self.words.len()..].get(columns.clone()).unwrap_or_default();
        let (square, distance) = square(offset);
        let words = self.words.get(columns.clone()).unwrap_or_default();
        let (eye, give) = (limb.center + offset, GIVE * distance);
        let (front, back) = (row(square), row(opposite(square)));
        let columns = words.iter().zip(front).zip(back);
        if distance <= limb.nearest {
            // Each triangle faces one square or the other, so this is all of the limb.
            for ((&word, front), back) in columns {
                if let Some(marks) = marks.get_mut(word as usize) {
                    *marks |= front | back;
                }
            }
            return;
        }
        for ((&word, front), back) in columns {
            let (Some(marks), Some(planes)) = (marks.get_mut(word as usize), self.planes.get(word as usize))
            else {
                return;
            };
            let (mut bits, mut doubtful) = (*marks | front, front & back & !*marks);
            while doubtful != 0 {
                let lowest = doubtful & doubtful.wrapping_neg();
                let [x, y, z, w] = planes[place_of(lowest)];
                // The sign bit, since comparing floats stalls a small FPU.
                let behind = (x * eye.x + y * eye.y + (z * eye.z + (w + give))).to_bits() as i32 >> 31;
                (bits, doubtful) = (bits ^ lowest & behind as u32, doubtful ^ lowest);
            }
            *marks = bits;
        }
    }
}

/// Where among 32 planes lies the one for this single bit. A de Bruijn sequence gives each bit a place of its own,
/// sooner than a small CPU could count to it.
#[inline(always)]
pub fn place_of(bit: u32) -> usize {
    (bit.wrapping_mul(0x077c_b531) >> 27) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bit_has_a_place_of_its_own() {
        assert_eq!((0..32).fold(0u32, |taken, bit| taken | 1 << place_of(1 << bit)), u32::MAX);
    }

    #[test]
    fn each_square_holds_its_own_middle() {
        for number in 0..SQUARES {
            assert_eq!(square(corners(number).into_iter().sum()), (number, 4.0));
            assert_eq!(square(-corners(number).into_iter().sum::<Vec3>()).0, opposite(number));
        }
    }
}
