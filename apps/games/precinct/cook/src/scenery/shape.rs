//! Faces, lights and markers, on their way to being a room or an item.

use glam::{Affine3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use grapnel_cook::ir::{self, Vertex};
use grapnel_cook::paint::bytes;
use grapnel_cook::shapes;
use grapnel_scene::pack::Marker;
use grapnel_sim::math::{self, Level};
use precinct_reader::{Line, Mistake};

use super::light::Lamp;
use crate::paint::{Finish, Material, Paint, Texture};

/// The longest side of a face's parts. A PSP would have to cut longer ones as it draws.
pub const LONGEST_SIDE: f32 = 1.25;
/// The same for a face with a pattern.
pub const PATTERN_SIDE: f32 = 0.85;
/// The most parts in a room or an item.
const MOST_PARTS: f32 = 40_000.0;

/// A triangle or a four-sided face, counter-clockwise from its lower left. A triangle repeats its last corner.
#[derive(Clone)]
pub struct Face {
    pub paint: Paint,
    /// Their UVs cover the face once.
    pub corners: [Vertex; 4],
    /// Whether it is too slight to cast a shadow. Behind a sign, the wall's dark vertices would show as smudges.
    pub is_slight: bool,
}

impl Face {
    fn positions(&self) -> [Vec3; 4] {
        self.corners.map(|corner| corner.position)
    }

    /// Its width and its height, each at the longer of two sides.
    pub fn size(&self) -> Vec2 {
        let [a, b, c, d] = self.positions();
        vec2(a.distance(b).max(d.distance(c)), a.distance(d).max(b.distance(c)))
    }

    pub fn triangles(&self) -> [[Vec3; 3]; 2] {
        let [a, b, c, d] = self.positions();
        [[a, b, c], [a, c, d]]
    }

    /// How many parts it is drawn in, across and up.
    fn parts(&self) -> Vec2 {
        let material = &self.paint.material;
        // The PlayStation's way of drawing bends a texture's straight lines, and less so in smaller parts.
        let longest = match material.texture {
            _ if material.finish != Finish::Lit || material.flow != Vec2::ZERO => LONGEST_SIDE,
            Texture::Plain => LONGEST_SIDE,
            Texture::Pattern(_) => PATTERN_SIDE,
            _ => LONGEST_SIDE / 2.0,
        };
        (self.size() / longest - 0.01).ceil().max(Vec2::ONE)
    }

    /// Its triangles as they are drawn: none is too long, and each has its colour and its place in the texture.
    fn finish(&self, triangles: &mut Vec<[Vertex; 3]>) {
        let Paint { material, color, tiles } = &self.paint;
        let [a, b, c, d] = self.corners;
        let axis = (c.position - a.position).cross(d.position - b.position).abs().max_position();
        let parts = self.parts();
        let corner = |column: u32, row: u32| {
            let share = vec2(column as f32, row as f32) / parts;
            let mix =
                |of: fn(Vertex) -> Vec3| of(a).lerp(of(b), share.x).lerp(of(d).lerp(of(c), share.x), share.y);
            // Neighbours must agree on the points that they share, whichever end they count from.
            let position = (mix(|own| own.position) * 8192.0).round() / 8192.0;
            let uv = match (tiles, material.texture.metres()) {
                (None, Some(metres)) => {
                    [position.zy(), position.xz(), position.xy()][axis] * vec2(1.0, -1.0) / metres
                }
                _ => mix(|own| own.uv.extend(0.0)).xy() * tiles.unwrap_or(Vec2::ONE),
            };
            Vertex { position, normal: mix(|own| own.normal).normalize_or(Vec3::Y), uv, color: bytes(*color) }
        };
        for row in 0..parts.y as u32 {
            for column in 0..parts.x as u32 {
                let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| corner(column + x, row + y));
                let has_area = |[a, b, c]: &[Vertex; 3]| {
                    (b.position - a.position).cross(c.position - a.position) != Vec3::ZERO
                };
                triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(has_area));
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Shape {
    pub faces: Vec<Face>,
    pub lamps: Vec<Lamp>,
    /// One without a name is where the name of the piece goes.
    pub markers: Vec<Marker>,
    /// What stops a walker.
    pub solid: Vec<[Vec3; 3]>,
}

impl Shape {
    pub fn quad(&mut self, paint: &Paint, corners: [Vec3; 4]) {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or(Vec3::Y);
        let uvs = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
        let corner =
            |index: usize| Vertex { position: corners[index], normal, uv: uvs[index], color: [255; 4] };
        self.faces.push(Face { paint: paint.clone(), corners: [0, 1, 2, 3].map(corner), is_slight: false });
    }

    /// A box whose top is `taper` times as wide and as deep as its bottom. One that stands at zero has no bottom.
    pub fn block(&mut self, paint: &Paint, [low, high]: [Vec3; 2], taper: f32) {
        let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
        let ring = |height: f32, share: f32| {
            let sides =
                [vec3(-1.0, 0.0, 1.0), vec3(1.0, 0.0, 1.0), vec3(1.0, 0.0, -1.0), vec3(-1.0, 0.0, -1.0)];
            sides.map(|side| (middle + side * half * share).with_y(height))
        };
        let (bottom, top) = (ring(low.y, 1.0), ring(high.y, taper));
        for (side, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.quad(paint, [bottom[side], bottom[next], top[next], top[side]]);
        }
        self.quad(paint, top);
        if low.y != 0.0 {
            self.quad(paint, [3, 2, 1, 0].map(|corner| bottom[corner]));
        }
    }

    /// An outline of radii and heights, turned about +Y and then placed.
    pub fn lathe(&mut self, paint: &Paint, outline: &[[f32; 2]], sides: u32, place: Affine3) {
        let mut turned = Self::default();
        for band in 0..outline.len() - 1 {
            turned.band(paint, outline, band, sides);
        }
        self.add(&turned, place);
    }

    fn band(&mut self, paint: &Paint, outline: &[[f32; 2]], band: usize, sides: u32) {
        let normals: Vec<Vec2> = outline
            .windows(2)
            .map(|ends| (Vec2::from(ends[0]) - Vec2::from(ends[1])).perp().normalize_or(Vec2::X))
            .collect();
        let corner = |end: usize, side: u32| {
            let own = normals[band];
            let neighbour = (band + 2 * end).checked_sub(1).and_then(|other| normals.get(other));
            let normal = own + neighbour.copied().filter(|other| other.dot(own) > 0.6).unwrap_or_default();
            let (sin, cos) =
                math::sin_cos(std::f32::consts::TAU * ((side % sides) as f32 + 0.5) / sides as f32);
            let turned = |flat: Vec2| vec3(sin * flat.x, flat.y, cos * flat.x);
            let uv = vec2(side as f32 / sides as f32, 1.0 - end as f32);
            Vertex {
                position: turned(outline[band + end].into()),
                normal: turned(normal.normalize()),
                uv,
                color: [255; 4],
            }
        };
        for side in 0..sides {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(end, step)| corner(end, side + step));
            self.faces.push(Face { paint: paint.clone(), corners, is_slight: false });
        }
    }

    /// Adds a copy of another shape.
    pub fn add(&mut self, other: &Self, place: Affine3) {
        let (to_normal, is_mirrored) =
            (place.matrix3.inverse().transpose(), place.matrix3.determinant() < 0.0);
        for face in &other.faces {
            let mut corners = face.corners.map(|corner| Vertex {
                position: place.transform_point3(corner.position),
                normal: (to_normal * corner.normal).normalize_or(Vec3::Y),
                ..corner
            });
            if is_mirrored {
                // The UVs stay in their order, so that writing does not read backward.
                let own = corners;
                corners = [0, 1, 2, 3].map(|index| Vertex { uv: own[index].uv, ..own[index ^ 1] });
            }
            self.faces.push(Face { corners, ..face.clone() });
        }
        self.lamps.extend(other.lamps.iter().map(|lamp| lamp.placed(place)));
        self.solid
            .extend(other.solid.iter().map(|triangle| triangle.map(|corner| place.transform_point3(corner))));
        for marker in &other.markers {
            let ahead = place.transform_vector3(marker.rotation * Vec3::NEG_Z);
            self.markers.push(marker_at(&marker.name, place.transform_point3(marker.position), ahead));
        }
    }

    /// The box around all but its beams of light.
    pub fn bounds(&self) -> [Vec3; 2] {
        let faces = self.faces.iter().filter(|face| face.paint.material.finish != Finish::Shining);
        let corners = faces.flat_map(Face::positions);
        corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], corner| [low.min(corner), high.max(corner)])
    }

    pub fn make_slight(&mut self) {
        for face in &mut self.faces {
            face.is_slight = true;
        }
    }

    /// Makes the box around it solid.
    pub fn make_solid(&mut self) {
        let [low, high] = self.bounds();
        if low.cmple(high).all() {
            let cuboid =
                ir::Model::from(shapes::cuboid((high - low).max(Vec3::splat(0.02))).at(low.midpoint(high)));
            let triangles = cuboid.mesh.triangles.into_values().flatten();
            self.solid.extend(triangles.map(|triangle| triangle.map(|corner| corner.vertex.position)));
        }
    }

    /// Checks that it is small enough to be drawn. The mistake is in the line that it belongs to.
    pub fn check_size(&self, owner: &Line) -> Result<(), Mistake> {
        let parts: f32 = self.faces.iter().map(|face| face.parts().element_product()).sum();
        let cause = || {
            format!(
                "its faces are drawn in {parts} parts of about a square metre, over the limit of {MOST_PARTS}"
            )
        };
        if parts <= MOST_PARTS { Ok(()) } else { Err(owner.mistake(cause())) }
    }

    /// Adds what is drawn of it to a mesh.
    pub fn finish(&self, mesh: &mut Mesh) {
        let mut groups: Vec<(&Material, Vec<[Vertex; 3]>)> = Vec::new();
        for face in &self.faces {
            let material = &face.paint.material;
            let index = groups.iter().position(|group| group.0 == material).unwrap_or_else(|| {
                groups.push((material, Vec::new()));
                groups.len() - 1
            });
            face.finish(&mut groups[index].1);
        }
        for (material, triangles) in groups {
            mesh.groups.push((material.surface(&mut mesh.textures), triangles));
        }
    }
}

/// An upright marker that faces along `ahead`.
pub fn marker_at(name: &str, position: Vec3, ahead: Vec3) -> Marker {
    Marker { position, rotation: math::rotation(Vec3::Y, ahead.yaw()), ..Marker::new(name) }
}

/// Triangles by their surface.
#[derive(Clone, Default)]
pub struct Mesh {
    pub textures: Vec<ir::Texture>,
    pub groups: Vec<(ir::Surface, Vec<[Vertex; 3]>)>,
}

impl Mesh {
    /// `lit` says that its colours hold their light.
    pub fn into_model(self, lit: bool) -> ir::Model {
        let mut model = ir::Model { textures: self.textures, lit, ..ir::Model::default() };
        for (surface, triangles) in self.groups.into_iter().filter(|group| !group.1.is_empty()) {
            model.surfaces.push(surface);
            model.add_triangles(ir::Model::ROOT, model.surfaces.len() - 1, triangles);
        }
        model
    }
}
