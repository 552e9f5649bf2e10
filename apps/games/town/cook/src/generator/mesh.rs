//! Collects patches. Every object draws itself once for each level and once more as solid shapes.

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_cook::ir::{Level, Patch, Vertex};

use super::Detail;
use super::paint::bytes;

/// Index of the surface that everything but water has.
pub const ATLAS_SURFACE: usize = 0;
/// Index of the surface that drifts.
pub const WATER_SURFACE: usize = 1;
/// Index of the surface of cut-out leaves, which only a town with ornaments has.
pub const LEAF_SURFACE: usize = 2;

/// The point of the plan at `radius` and `angle`; angles turn from +X (east) toward +Z (south).
pub fn polar(radius: f32, angle: f32) -> Vec2 {
    vec2(libm::cosf(angle), libm::sinf(angle)) * radius
}

/// A point of the plan, raised to `height`.
pub fn lift(point: Vec2, height: f32) -> Vec3 {
    vec3(point.x, height, point.y)
}

/// Local axes on the plan: x to the right of someone who faces the object, z toward them.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub origin: Vec2,
    pub front: Vec2,
}

impl Frame {
    pub fn facing(origin: Vec2, front: Vec2) -> Self {
        Self { origin, front: front.normalize() }
    }

    pub fn at(self, x: f32, z: f32) -> Vec2 {
        self.origin - self.front.perp() * x + self.front * z
    }

    pub fn point(self, x: f32, y: f32, z: f32) -> Vec3 {
        lift(self.at(x, z), y)
    }

    pub fn moved(self, x: f32, z: f32) -> Self {
        Self { origin: self.at(x, z), ..self }
    }

    /// A quarter turn, to face its own right.
    pub fn turned(self) -> Self {
        Self { front: -self.front.perp(), ..self }
    }

    /// Front left, front right, back right, back left: counter-clockwise from above.
    pub fn rect(self, width: f32, depth: f32) -> [Vec2; 4] {
        let (x, z) = (width / 2.0, depth / 2.0);
        [self.at(-x, z), self.at(x, z), self.at(x, -z), self.at(-x, -z)]
    }

    /// A regular polygon with a side to the front, counter-clockwise from above.
    pub fn polygon(self, radius: f32, sides: usize) -> Vec<Vec2> {
        let corner = |i| polar(radius, (i as f32 - 0.5) * std::f32::consts::TAU / sides as f32);
        (0..sides).map(corner).map(|p| self.at(p.y, p.x)).collect()
    }
}

/// A vertex before it has a normal.
#[derive(Clone, Copy, Debug)]
pub struct Corner(pub Vec3, pub Vec2, pub Vec3);

/// What a shape does besides being seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Stops the player and the light.
    Solid,
    /// Stops the player alone.
    Barrier,
    /// Stops the light alone.
    Shade,
    /// Stops neither.
    Trim,
}

/// One pass over the town.
pub struct Mesh {
    /// `None` in the pass that gathers solid shapes.
    pub level: Option<Level>,
    pub detail: Detail,
    pub patches: Vec<Patch>,
    pub collision: Vec<[Vec3; 3]>,
    pub shadow_casters: Vec<[Vec3; 3]>,
    role: Role,
    anchor: Vec3,
    surface: usize,
    corners: Vec<Corner>,
    /// Corners that are lit as if they faced another way.
    bent: Vec<(u32, Vec3)>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn new(level: Option<Level>, detail: Detail) -> Self {
        Self {
            level,
            detail,
            patches: Vec::new(),
            collision: Vec::new(),
            shadow_casters: Vec::new(),
            role: Role::Solid,
            anchor: Vec3::ZERO,
            surface: ATLAS_SURFACE,
            corners: Vec::new(),
            bent: Vec::new(),
            triangles: Vec::new(),
        }
    }

    pub fn is_near(&self) -> bool {
        self.level == Some(Level::Near)
    }

    /// Near, on a profile that can afford ornaments.
    pub fn is_ornate(&self) -> bool {
        self.is_near() && self.detail.ornaments
    }

    /// Far or horizon.
    pub fn is_distant(&self) -> bool {
        self.level > Some(Level::Middle)
    }

    pub fn is_solid(&self) -> bool {
        self.level.is_none()
    }

    /// The value for this pass, of those for ornate, near, middle or solid, and distant.
    pub fn by_level<T>(&self, [ornate, near, middle, distant]: [T; 4]) -> T {
        match self.level {
            Some(Level::Near) if self.detail.ornaments => ornate,
            Some(Level::Near) => near,
            Some(Level::Middle) | None => middle,
            Some(Level::Far | Level::Horizon) => distant,
        }
    }

    /// How many lit pieces `length` is cut into, on a surface `coarseness` times coarser than a street.
    pub fn cuts(&self, length: f32, coarseness: f32) -> usize {
        let near = self.detail.light_step * coarseness;
        let step = match self.level {
            Some(Level::Near) => near,
            Some(Level::Middle) => (near * 5.5).min(26.0),
            _ => return 1,
        };
        ((length / step + 0.5) as usize).max(1)
    }

    /// Draws one patch.
    pub fn object(&mut self, anchor: Vec2, draw: impl FnOnce(&mut Self)) {
        self.object_on(ATLAS_SURFACE, anchor, draw);
    }

    pub fn object_on(&mut self, surface: usize, anchor: Vec2, draw: impl FnOnce(&mut Self)) {
        (self.anchor, self.surface) = (lift(anchor, 0.0), surface);
        draw(self);
        if let (Some(level), false) = (self.level, self.triangles.is_empty()) {
            let (vertices, triangles) = (self.vertices(), self.triangles.clone());
            self.patches.push(Patch { surface, level, anchor: self.anchor, vertices, triangles });
        }
        self.corners.clear();
        self.bent.clear();
        self.triangles.clear();
    }

    fn vertices(&self) -> Vec<Vertex> {
        let mut normals = vec![Vec3::ZERO; self.corners.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.corners[index as usize].0);
            triangle.iter().for_each(|&index| normals[index as usize] += (b - a).cross(c - a));
        }
        self.bent.iter().for_each(|&(index, normal)| normals[index as usize] = normal);
        let vertex = |(&Corner(position, uv, tint), normal): (&Corner, Vec3)| Vertex {
            position,
            normal: normal.normalize_or(Vec3::Y),
            uv,
            color: bytes(tint),
        };
        self.corners.iter().zip(normals).map(vertex).collect()
    }

    /// Draws shapes that are not [`Role::Solid`].
    pub fn with(&mut self, role: Role, draw: impl FnOnce(&mut Self)) {
        if self.is_solid() && role == Role::Trim {
            return;
        }
        let outer = std::mem::replace(&mut self.role, role);
        draw(self);
        self.role = outer;
    }

    pub fn corner(&mut self, corner: Corner) -> u32 {
        self.corners.push(corner);
        self.corners.len() as u32 - 1
    }

    pub fn bend(&mut self, index: u32, normal: Vec3) {
        self.bent.push((index, normal));
    }

    pub fn corner_at(&self, index: u32) -> Corner {
        self.corners[index as usize]
    }

    /// Adds a counter-clockwise triangle, unless it has no area.
    pub fn triangle(&mut self, indices: [u32; 3]) {
        let points @ [a, b, c] = indices.map(|index| self.corners[index as usize].0);
        if (b - a).cross(c - a).length_squared() < 1e-8 {
            return;
        }
        if !self.is_solid() {
            return self.triangles.push(indices);
        }
        if matches!(self.role, Role::Solid | Role::Barrier) {
            self.collision.push(points);
        }
        if matches!(self.role, Role::Solid | Role::Shade) {
            self.shadow_casters.push(points);
        }
    }

    /// A convex, counter-clockwise polygon.
    pub fn face(&mut self, corners: impl IntoIterator<Item = Corner>) {
        let first = self.corners.len() as u32;
        self.corners.extend(corners);
        (first + 2..self.corners.len() as u32).for_each(|last| self.triangle([first, last - 1, last]));
    }

    /// A smooth surface whose columns go right and whose rows go up, seen from the front. A corner that
    /// lies on its row's first is shared with it, which closes tubes and pinches poles. Returns the
    /// corners' indices, row by row.
    pub fn grid(&mut self, columns: usize, rows: usize, at: impl Fn(usize, usize) -> Corner) -> Vec<u32> {
        let mut indices = Vec::with_capacity((columns + 1) * (rows + 1));
        for row in 0..=rows {
            let first = self.corner(at(0, row));
            indices.push(first);
            for corner in (1..=columns).map(|column| at(column, row)) {
                indices.push(if corner.0 == self.corner_at(first).0 { first } else { self.corner(corner) });
            }
        }
        for low in (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column)) {
            let high = low + columns + 1;
            self.triangle([indices[low], indices[low + 1], indices[high + 1]]);
            self.triangle([indices[low], indices[high + 1], indices[high]]);
        }
        indices
    }
}
