//! The walls, the floor and the ceiling of a room that is given as an outline.

use glam::{Vec2, Vec3, vec2, vec3};

use super::shape::{PATTERN_SIDE, Shape};
use crate::paint::Paint;
use crate::paint::canvas::encloses;

pub struct Shell {
    /// X and Z of each corner, in either order.
    pub corners: Vec<Vec2>,
    pub height: f32,
    pub wall: Paint,
    /// What covers the lower part of the walls, and how high it reaches.
    pub dado: Option<(Paint, f32)>,
    /// The skirting, the rail over the dado and the cornice.
    pub trim: Paint,
    pub floor: Paint,
    pub ceiling: Option<Paint>,
}

impl Default for Shell {
    fn default() -> Self {
        Self {
            corners: Vec::new(),
            height: 3.0,
            wall: Paint::pattern("plaster", 0xc0b8a0),
            dado: None,
            trim: Paint::pattern("wood", 0x44301e),
            floor: Paint::pattern("planks", 0x94704c),
            ceiling: Some(Paint::pattern("plaster", 0x9c9888)),
        }
    }
}

fn at_height(point: Vec2, height: f32) -> Vec3 {
    vec3(point.x, height, point.y)
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Twice the area of an outline. It is positive if the corners run clockwise on a plan that has north at its top.
pub fn double_area(corners: &[Vec2]) -> f32 {
    edges(corners).map(|[from, to]| from.perp_dot(to)).sum()
}

/// Whether two of an outline's sides cross.
pub fn crosses_itself(corners: &[Vec2]) -> bool {
    let parts = |[from, to]: [Vec2; 2], other: [Vec2; 2]| {
        other.map(|point| (to - from).perp_dot(point - from)).iter().product::<f32>() < 0.0
    };
    edges(corners).any(|first| edges(corners).any(|second| parts(first, second) && parts(second, first)))
}

/// The part of a convex polygon that lies on the room's side of a wall's line.
fn inner_part(polygon: &[Vec2], [from, to]: [Vec2; 2]) -> Vec<Vec2> {
    let mut part = Vec::new();
    for ends in edges(polygon) {
        let [here, there] = ends.map(|point| (to - from).perp_dot(point - from));
        part.extend((here >= 0.0).then_some(ends[0]));
        part.extend((here * there < 0.0).then(|| ends[0].lerp(ends[1], here / (here - there))));
    }
    part
}

impl Shell {
    pub fn build(mut self) -> Shape {
        if double_area(&self.corners) < 0.0 {
            self.corners.reverse();
        }
        let mut shape = Shape::default();
        for tile in self.tiles() {
            for second in (1..tile.len() - 1).step_by(2) {
                let corners =
                    [0, second, second + 1, (second + 2).min(tile.len() - 1)].map(|index| tile[index]);
                shape.quad(&self.floor, [3, 2, 1, 0].map(|index| at_height(corners[index], 0.0)));
                shape.solid.extend(shape.faces[shape.faces.len() - 1].triangles());
                if let Some(ceiling) = &self.ceiling {
                    shape.quad(ceiling, corners.map(|corner| at_height(corner, self.height)));
                }
            }
        }
        for ends in edges(&self.corners).filter(|[from, to]| from != to) {
            self.add_wall(ends, &mut shape);
        }
        shape
    }

    /// The floor as convex polygons. The lines between them pass through every corner, so a wall crosses a tile whole.
    fn tiles(&self) -> Vec<Vec<Vec2>> {
        let [columns, rows] = [0, 1].map(|axis| {
            let mut stops: Vec<f32> = self.corners.iter().map(|corner| corner[axis]).collect();
            stops.sort_by(f32::total_cmp);
            let mut lines = vec![stops[0]];
            for span in stops.windows(2) {
                let parts = ((span[1] - span[0]) / PATTERN_SIDE).ceil();
                lines.extend(
                    (1..=parts as u32)
                        .map(|part| span[1] - (span[1] - span[0]) * (1.0 - part as f32 / parts)),
                );
            }
            lines
        });
        let mut tiles = Vec::new();
        for (x, z) in columns.windows(2).flat_map(|x| rows.windows(2).map(move |z| (x, z))) {
            let square = [vec2(x[0], z[0]), vec2(x[1], z[0]), vec2(x[1], z[1]), vec2(x[0], z[1])];
            let middle = square[0].midpoint(square[2]);
            let crosses = |&[from, to]: &[Vec2; 2]| {
                let sides = square.map(|corner| (to - from).perp_dot(corner - from));
                let is_beside = middle.cmpgt(from.min(to)).all() && middle.cmplt(from.max(to)).all();
                is_beside && sides.iter().any(|&side| side > 0.0) && sides.iter().any(|&side| side < 0.0)
            };
            let tile = edges(&self.corners)
                .filter(crosses)
                .fold(square.to_vec(), |tile, wall| inner_part(&tile, wall));
            if tile.len() >= 3 && encloses(&self.corners, tile.iter().sum::<Vec2>() / tile.len() as f32) {
                tiles.push(tile);
            }
        }
        tiles
    }

    fn add_wall(&self, [from, to]: [Vec2; 2], shape: &mut Shape) {
        let inward = (to - from).perp().normalize();
        // A strip runs between two points of the wall's section, each a distance into the room and a height.
        let strip = |[low, high]: [[f32; 2]; 2]| {
            [(from, low), (to, low), (to, high), (from, high)]
                .map(|(end, [out, up])| at_height(end + inward * out, up))
        };
        let rail = self.dado.as_ref().map_or(0.0, |dado| dado.1.min(self.height));
        shape.quad(&self.wall, strip([[0.0, rail], [0.0, self.height]]));
        let (mut mouldings, mut trim) = (Vec::new(), Shape::default());
        if let Some((dado, _)) = &self.dado {
            shape.quad(dado, strip([[0.0, 0.0], [0.0, rail]]));
            mouldings.push([[0.018, rail - 0.07], [0.018, rail], [0.0, rail + 0.01]]);
        }
        if self.ceiling.is_some() {
            mouldings.push([[0.018, 0.0], [0.018, 0.14], [0.0, 0.15]]);
            trim.quad(&self.trim, strip([[0.0, self.height - 0.14], [0.12, self.height]]));
        }
        for section in mouldings.iter().flat_map(|moulding| moulding.windows(2)) {
            trim.quad(&self.trim, strip([section[0], section[1]]));
        }
        trim.make_slight();
        shape.faces.extend(trim.faces);
        // However low a wall looks, nobody gets over it.
        let [a, b, c, d] = strip([[0.0, 0.0], [0.0, self.height.max(2.5)]]);
        shape.solid.extend([[a, b, c], [a, c, d]]);
    }
}
