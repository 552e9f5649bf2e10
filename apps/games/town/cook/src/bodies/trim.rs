//! Parts that are meshed directly: tubes for gear and horns, decals for eyes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use grapnel_cook::sculpt::field::Color;
use grapnel_cook::sculpt::surface::Surface;
use town_rules::skeleton::Bone;

/// Rigid triangles with their own normals.
#[derive(Clone, Debug)]
pub struct Trim {
    /// Position, normal and colour.
    pub corners: Vec<(Vec3, Vec3, Color)>,
    pub triangles: Vec<[u32; 3]>,
    pub bone: Bone,
}

/// A cross-section of a [`Tube`]; the colour is that of the stretch before it.
#[derive(Clone, Copy, Debug)]
pub struct Hoop {
    pub centre: Vec3,
    pub radius: f32,
    pub color: Color,
}

/// A skin over a row of hoops. An end is closed by a hoop of no radius.
#[derive(Clone, Debug)]
pub struct Tube {
    pub hoops: Vec<Hoop>,
    pub sides: u32,
    /// The direction in which hoops are squashed.
    pub across: Vec3,
    /// Their width in that direction over their width in the other.
    pub flatness: f32,
    /// The direction that all hoops face; without one they follow the path.
    pub axis: Option<Vec3>,
    pub bone: Bone,
}

impl Tube {
    /// Its triangles, creased where the colour changes or the profile turns sharply.
    pub fn mesh(&self) -> Trim {
        let hoops = &self.hoops;
        let mut across = self.across;
        let frames: Vec<[Vec3; 3]> = (0..hoops.len())
            .map(|index| {
                let chord =
                    hoops[(index + 1).min(hoops.len() - 1)].centre - hoops[index.saturating_sub(1)].centre;
                let along = self.axis.unwrap_or_else(|| chord.normalize());
                across = across
                    .reject_from_normalized(along)
                    .try_normalize()
                    .unwrap_or(along.any_orthonormal_vector());
                [across, along.cross(across), along]
            })
            .collect();
        // The normal of each stretch, as its parts outward and along the tube.
        let slopes: Vec<Vec2> = (hoops.windows(2).zip(&frames))
            .map(|(pair, frame)| {
                Vec2::new((pair[1].centre - pair[0].centre).dot(frame[2]), pair[0].radius - pair[1].radius)
                    .normalize()
            })
            .collect();
        let is_smooth = |a: usize, b: usize| slopes.get(b).is_some_and(|slope| slope.dot(slopes[a]) > 0.75);
        let mut trim = Trim { corners: Vec::new(), triangles: Vec::new(), bone: self.bone };
        for stretch in 0..slopes.len() {
            let color = hoops[stretch + 1].color;
            let before = stretch.wrapping_sub(1);
            let shares_hoop = is_smooth(stretch, before) && hoops[stretch].color == color;
            for (end, neighbour) in
                [(stretch, before), (stretch + 1, stretch + 1)].into_iter().skip(shares_hoop.into())
            {
                let slope =
                    slopes[stretch] + slopes[if is_smooth(stretch, neighbour) { neighbour } else { stretch }];
                let [across, up, along] = frames[end];
                trim.corners.extend((0..self.sides).map(|side| {
                    let turn = Vec2::from_angle(TAU * side as f32 / self.sides as f32);
                    let outward = (across * turn.x + up * turn.y * self.flatness).normalize();
                    let offset = across * turn.x * self.flatness + up * turn.y;
                    let normal = (outward * slope.x + along * slope.y).normalize();
                    (hoops[end].centre + offset * hoops[end].radius, normal, color)
                }));
            }
            let first = trim.corners.len() as u32 - 2 * self.sides;
            for side in 0..self.sides {
                let (a, b) = (first + side, first + (side + 1) % self.sides);
                if hoops[stretch].radius > 0.0 {
                    trim.triangles.push([a, b, b + self.sides]);
                }
                if hoops[stretch + 1].radius > 0.0 {
                    trim.triangles.push([a, b + self.sides, a + self.sides]);
                }
            }
        }
        trim
    }
}

/// A convex patch of colour, cast from the front onto a surface after that has been simplified.
#[derive(Clone, Debug)]
pub struct Decal {
    pub outline: Vec<Vec3>,
    pub lift: f32,
    pub color: Color,
    /// The index of the field that it lands on.
    pub field: usize,
    pub bone: Bone,
}

impl Decal {
    /// A fan from its centre.
    pub fn mesh(&self, surface: &Surface) -> Trim {
        let count = self.outline.len() as u32;
        let centre = self.outline.iter().sum::<Vec3>() / count as f32;
        let mut points: Vec<_> = self.outline.iter().copied().chain([centre]).collect();
        let (low, high) = points.iter().fold((centre, centre), |(low, high), &p| (low.min(p), high.max(p)));
        for triangle in &surface.triangles {
            let corners = triangle.map(|corner| &surface.corners[corner as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            let is_apart = a.min(b).min(c).cmpgt(high).bitmask() | a.max(b).max(c).cmplt(low).bitmask();
            if corners[0].field != self.field || is_apart & 0b11 != 0 {
                continue;
            }
            for point in &mut points {
                let [to_a, to_b, to_c] = [a, b, c].map(|corner| (corner - *point).truncate());
                let shares = Vec3::new(to_c.perp_dot(to_b), to_a.perp_dot(to_c), to_b.perp_dot(to_a));
                if shares.min_element() >= 0.0 && shares.element_sum() > 0.0 {
                    let depth = shares.dot(Vec3::new(a.z, b.z, c.z)) / shares.element_sum();
                    point.z = point.z.min(depth - self.lift);
                }
            }
        }
        // A fan that dips into a hollow would be cut by the layers under it.
        let rim = points[..count as usize].iter().map(|point| point.z).sum::<f32>() / count as f32;
        points[count as usize].z = points[count as usize].z.min(rim);
        let fan = (0..count).map(|index| [count, index, (index + 1) % count]);
        let faces_back = |&[a, b, c]: &[u32; 3]| {
            let [a, b, c] = [a, b, c].map(|corner| points[corner as usize]);
            (b - a).cross(c - a).z > 0.0
        };
        Trim {
            triangles: fan.map(|t| if faces_back(&t) { [t[0], t[2], t[1]] } else { t }).collect(),
            corners: points
                .into_iter()
                .map(|point| (point, Vec3::new(0.0, 0.28, -0.96), self.color))
                .collect(),
            bone: self.bone,
        }
    }
}
