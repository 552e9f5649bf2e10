//! The giant trees outside the wall, and the ordinary ones of yards, quays and hedges.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use grapnel_cook::ir::Level;

use super::mesh::{Corner, LEAF_SURFACE, Mesh, Role, lift, polar};
use super::paint::{BARK, FOLIAGE, rgb};
use super::random::{Random, hash};
use super::shapes::part;

const LEAVES: [u32; 6] = [0x94b854, 0x80ac58, 0xa8c058, 0x78a45c, 0x94b854, 0xbcbc54];
const WOOD: Vec3 = rgb(0xb89874);

/// A rounded mass of leaves.
#[derive(Clone, Copy, Debug)]
struct Clump {
    middle: Vec3,
    radius: f32,
    half_height: f32,
    tint: Vec3,
}

impl Clump {
    /// The dark inside of a clump that is covered in sprays.
    fn core(self) -> Self {
        Self {
            radius: self.radius * 0.74,
            half_height: self.half_height * 0.76,
            tint: self.tint * 0.82,
            ..self
        }
    }

    /// Cut-out sprays of leaves, `size` metres across, spread over the surface and lit as part of it.
    fn sprays(self, mesh: &mut Mesh, anchor: Vec2, count: usize, size: f32) {
        let mut random = Random::new(self.middle.x.to_bits().into());
        let extent = vec3(self.radius, self.half_height, self.radius);
        let start = random.about(PI);
        mesh.object_on(LEAF_SURFACE, anchor, |mesh| {
            for index in 0..count {
                let height = 0.98 - 1.7 * (index as f32 + 0.5) / count as f32;
                let outward = lift(polar((1.0 - height * height).sqrt(), start + index as f32 * 2.4), height);
                let middle = self.middle + outward * extent * random.between(0.72, 0.9);
                let tilt = vec3(random.about(1.0), random.about(0.7), random.about(1.0));
                let (x, y) = ((outward / extent).normalize() + tilt * 0.9)
                    .normalize_or(Vec3::Y)
                    .any_orthonormal_pair();
                let spin = polar(size * random.between(0.42, 0.58), random.about(PI));
                let tint = self.tint * vec3(random.between(0.9, 1.15), random.between(0.95, 1.06), 1.0);
                let corners = mesh.grid(1, 1, |column, row| {
                    let uv = vec2(column as f32, row as f32);
                    let place = spin.rotate(uv * 2.0 - 1.0);
                    Corner(middle + x * place.x + y * place.y, uv, tint)
                });
                for corner in corners {
                    let normal = ((mesh.corner_at(corner).0 - self.middle) / extent).normalize_or(Vec3::Y);
                    mesh.bend(corner, (normal + Vec3::Y * 0.35).normalize());
                }
            }
        });
    }

    fn draw(self, mesh: &mut Mesh, [count, rings]: [usize; 2]) {
        let salt = self.middle.x.to_bits();
        // A coarse shape is swollen to cover as much as the round one.
        let swell = 1.0 + 2.4 / (count * rings) as f32;
        let scale = FOLIAGE.span / self.radius.clamp(3.0, 6.0);
        mesh.grid(count, rings, |side, ring| {
            let (side, up) = (side % count, part(ring, rings));
            let pole = ring % rings == 0;
            let lump = if pole { 0.0 } else { hash(side as i32, ring as i32, salt) - 0.5 };
            let section = polar(1.0, PI * (up - 0.5));
            let reach = if pole { 0.0 } else { section.x * self.radius * swell * (1.0 + 0.4 * lump) };
            let around = polar(reach, -TAU * (side as f32 + 0.5 * ring as f32) / count as f32);
            let height = (section.y + 0.35 * lump) * self.half_height * if up < 0.5 { 0.75 } else { 1.1 };
            let across = if pole { count as f32 / 4.0 } else { side.min(count - side + count % 2) as f32 };
            let u = FOLIAGE.u(TAU * self.radius * scale * across / count as f32) + (salt % 8) as f32 / 8.0;
            let tint = self.tint * (0.78 + 0.26 * up + 0.2 * lump);
            Corner(self.middle + lift(around, height), vec2(u, FOLIAGE.v(ring as f32)), tint)
        });
    }
}

/// A tapering branch through (point, radius) pairs. `girth` swells it by ring and angle.
fn bough(mesh: &mut Mesh, path: &[(Vec3, f32)], count: usize, girth: impl Fn(usize, usize) -> (f32, Vec3)) {
    let axis = (path[path.len() - 1].0 - path[0].0).normalize();
    let x = if axis.y > 0.9 { Vec3::X } else { axis.cross(Vec3::Y).normalize() };
    let y = if axis.y > 0.9 { Vec3::NEG_Z } else { axis.cross(x) };
    mesh.grid(count, path.len() - 1, |side, ring| {
        let ((point, radius), (swell, shade)) = (path[ring], girth(ring, side % count));
        let around = polar(radius * swell, TAU * part(side % count, count));
        let turn = (side % 2) as f32 * (path[0].1 / 1.5).min(1.0);
        let uv = vec2(BARK.u(point.distance(path[0].0)) * 1.4, BARK.v(turn));
        Corner(point + x * around.x + y * around.y, uv, WOOD * shade)
    });
}

/// An ordinary tree, or a bush.
#[derive(Clone, Copy, Debug)]
pub struct Tree {
    foot: Vec3,
    crown: Clump,
    sprays: usize,
}

impl Tree {
    pub fn new(foot: Vec3, random: &mut Random) -> Self {
        let (radius, poplar) = (random.between(2.8, 4.2), random.chance(0.15));
        let (radius, half_height) =
            if poplar { (radius * 0.6, radius * 1.5) } else { (radius, radius * 0.95) };
        let tint = rgb(if random.chance(0.1) { 0xe0a040 } else { random.pick(&LEAVES) });
        let middle = foot + Vec3::Y * (3.0 + half_height * 0.75);
        Self { foot, crown: Clump { middle, radius, half_height, tint }, sprays: 7 }
    }

    /// With more leaves, for a tree that people walk under.
    pub fn fuller(self) -> Self {
        Self { sprays: 16, ..self }
    }

    pub fn bush(foot: Vec2, random: &mut Random) -> Self {
        let (radius, tint) = (random.between(1.6, 3.4), rgb(random.pick(&LEAVES)));
        let crown = Clump { middle: lift(foot, radius * 0.3), radius, half_height: radius * 0.7, tint };
        Self { foot: crown.middle, crown, sprays: 6 }
    }

    pub fn draw(&self, mesh: &mut Mesh) {
        let (anchor, is_bush) = (vec2(self.foot.x, self.foot.z), self.foot == self.crown.middle);
        if mesh.is_distant() || (is_bush && !mesh.is_near()) {
            return;
        }
        mesh.object(anchor, |mesh| {
            let crown = if mesh.is_ornate() { self.crown.core() } else { self.crown };
            mesh.with(Role::Shade, |mesh| crown.draw(mesh, mesh.by_level([[5, 3], [6, 3], [5, 2], [4, 2]])));
            if mesh.is_near() && !is_bush {
                let path = [(self.foot - Vec3::Y * 0.3, 0.4), (self.crown.middle, 0.18)];
                bough(mesh, &path, if mesh.is_ornate() { 4 } else { 3 }, |_, _| (1.0, Vec3::splat(0.8)));
            }
        });
        if mesh.is_ornate() {
            let size =
                (self.crown.radius + self.crown.half_height) * if self.sprays > 10 { 0.62 } else { 0.9 };
            self.crown.sprays(mesh, anchor, self.sprays, size);
        }
    }
}

/// One of the trees that overtop the wall.
#[derive(Clone, Debug)]
pub struct GiantTree {
    pub foot: Vec2,
    pub height: f32,
    lean: Vec2,
    /// Where each limb leaves the trunk, and its tip.
    limbs: Vec<[Vec3; 2]>,
    tint: Vec3,
}

impl GiantTree {
    pub fn new(foot: Vec2, random: &mut Random) -> Self {
        let (height, lean) = (random.between(56.0, 86.0), vec2(random.about(3.0), random.about(3.0)));
        let tint = rgb(random.pick(&LEAVES[..5]));
        let mut tree = Self { foot, height, lean, limbs: Vec::new(), tint };
        let mut bearing = random.between(0.0, TAU);
        for index in 0..6 {
            let up = part(index, 5);
            let root = tree.axis(26.0 + (height * 0.76 - 26.0) * up);
            let length = height * (0.27 - 0.09 * up) * random.between(0.85, 1.15);
            tree.limbs.push([root, root + lift(polar(length, bearing), length * (0.16 + 0.2 * up))]);
            bearing += 2.4 + random.about(0.3);
        }
        tree
    }

    /// The trunk's centre at `height`.
    fn axis(&self, height: f32) -> Vec3 {
        let up = height.max(0.0) / self.height;
        lift(self.foot + self.lean * up * up, height)
    }

    fn radius(&self, height: f32) -> f32 {
        let flare = 1.0 + 0.9 / (1.0 + height * height / 9.0);
        self.height * 0.052 * (1.0 - 0.8 * height / self.height) * flare
    }

    /// The great masses of the crown: one over each limb's end and one on top.
    fn masses(&self) -> Vec<Clump> {
        let size = self.height / 70.0;
        let mass = |middle, radius: f32, half_height: f32| Clump {
            middle,
            radius: radius * size,
            half_height: half_height * size,
            tint: self.tint,
        };
        let mut masses = vec![mass(self.axis(self.height - 9.0 * size), 13.0, 8.6)];
        masses.extend(self.limbs.iter().rev().map(|[_, tip]| mass(*tip + Vec3::Y * 3.4 * size, 10.5, 5.8)));
        masses
    }

    pub fn draw(&self, mesh: &mut Mesh) {
        mesh.object(self.foot, |mesh| {
            self.trunk(mesh);
            if !mesh.is_distant() {
                self.limbs.iter().for_each(|&limb| self.limb(mesh, limb));
            }
            for mass in self.masses() {
                if mesh.is_ornate() {
                    mass.core().draw(mesh, [6, 3]);
                } else if mesh.level == Some(Level::Horizon) {
                    // With no limbs to hold them, the masses close in on the trunk.
                    let middle = mass.middle.lerp(self.axis(mass.middle.y), 0.3);
                    Clump { middle, half_height: mass.half_height * 1.5, ..mass }.draw(mesh, [4, 2]);
                } else {
                    let middle = if mesh.is_solid() { [6, 2] } else { [6, 3] };
                    mass.draw(mesh, mesh.by_level([[8, 4], [8, 4], middle, [5, 2]]));
                }
            }
        });
        if mesh.is_ornate() {
            self.masses().iter().for_each(|mass| mass.sprays(mesh, self.foot, 21, mass.radius * 0.95));
        }
    }

    fn trunk(&self, mesh: &mut Mesh) {
        let top = self.height * 0.86;
        let rings: [&[f32]; 4] = [
            &[-0.3, 1.2, 3.0, 6.0, 11.0, 17.0, 24.0, 32.0, 41.0, top],
            &[-0.3, 2.5, 7.0, 18.0, 32.0, top],
            &[-0.3, 6.0, top],
            &[-0.3, top],
        ];
        let heights = mesh.by_level(rings);
        let slim = if mesh.is_distant() { 0.68 } else { 1.0 };
        let path: Vec<_> = heights.iter().map(|&y| (self.axis(y), self.radius(y) * slim)).collect();
        let count = if mesh.is_solid() { 8 } else { mesh.by_level([14, 10, 6, 4]) };
        let near = mesh.is_near();
        bough(mesh, &path, count, |ring, side| {
            let foot = (1.0 - heights[ring] / 9.0).max(0.0);
            let root =
                if side % 2 == 0 { 0.3 } else { -0.22 } * (0.5 + hash(side as i32, 0, self.height as u32));
            let swell = if near { 1.0 + root * (0.14 + foot * foot) } else { 1.0 };
            (swell, Vec3::ONE.lerp(rgb(0xb0d090), foot * 0.8))
        });
    }

    /// Nearly level where it leaves the trunk, to stand on, and rising into its leaves.
    fn limb(&self, mesh: &mut Mesh, [root, tip]: [Vec3; 2]) {
        let pieces = if mesh.is_solid() { 2 } else { mesh.by_level([3, 2, 1, 1]) };
        let thickness = self.radius(root.y) * 0.62;
        let ring = |index| {
            let t = part(index, pieces);
            let point = root.lerp(tip, t).with_y(root.y + (tip.y + 1.5 - root.y) * t * t);
            (point, thickness * (1.0 - 0.68 * t))
        };
        let path: Vec<_> = (0..=pieces).map(ring).collect();
        bough(mesh, &path, mesh.by_level([6, 4, 4, 4]), |_, _| (1.0, Vec3::ONE));
    }
}
