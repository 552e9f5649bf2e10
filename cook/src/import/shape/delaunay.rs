//! A Delaunay triangulation of a convex polygon, which takes more points one at a time.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec2;

/// Counter-clockwise triangles that are as far from slivers as their corners allow.
pub struct Triangulation {
    pub points: Vec<DVec2>,
    pub triangles: Vec<[usize; 3]>,
    /// The triangle to the left of each edge.
    left_of: HashMap<[usize; 2], usize, FixedState>,
    /// The triangles that were made or changed since the caller last emptied this.
    pub changed: Vec<usize>,
}

impl Triangulation {
    /// Improves any triangulation of `points`.
    pub fn new(points: Vec<DVec2>, triangles: Vec<[usize; 3]>) -> Self {
        let mut own = Self { points, triangles, left_of: HashMap::default(), changed: Vec::new() };
        for index in 0..own.triangles.len() {
            own.set(index, own.triangles[index]);
        }
        own.flip(own.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect());
        own
    }

    /// Adds a point that lies in `triangle`, and not on the polygon's outline.
    pub fn insert(&mut self, point: DVec2, triangle: usize) {
        let [a, b, c] = self.triangles[triangle];
        let new = self.points.len();
        self.points.push(point);
        self.set(triangle, [a, b, new]);
        for corners in [[b, c, new], [c, a, new]] {
            self.triangles.push(corners);
            self.set(self.triangles.len() - 1, corners);
        }
        self.flip(vec![[a, b], [b, c], [c, a]]);
    }

    fn set(&mut self, index: usize, corners @ [a, b, c]: [usize; 3]) {
        self.triangles[index] = corners;
        self.left_of.extend([([a, b], index), ([b, c], index), ([c, a], index)]);
        self.changed.push(index);
    }

    /// Flips edges, starting with these, until no triangle's circle holds the far corner of its neighbour.
    fn flip(&mut self, mut edges: Vec<[usize; 2]>) {
        while let Some([a, b]) = edges.pop() {
            let (Some(&left), Some(&right)) = (self.left_of.get(&[a, b]), self.left_of.get(&[b, a])) else {
                continue;
            };
            let [c, d] = [left, right].map(|side| self.triangles[side].iter().sum::<usize>() - a - b);
            if is_better_flipped([a, b, c, d].map(|corner| self.points[corner])) {
                self.left_of.remove(&[a, b]);
                self.left_of.remove(&[b, a]);
                self.set(left, [c, a, d]);
                self.set(right, [d, b, c]);
                edges.extend([[c, a], [a, d], [d, b], [b, c]]);
            }
        }
    }
}

/// Whether the triangles on the left (`c`) and the right (`d`) of the edge from `a` to `b` should share `c` and `d`.
fn is_better_flipped([a, b, c, d]: [DVec2; 4]) -> bool {
    let [a, b, c] = [a - d, b - d, c - d];
    let terms = [
        a.length_squared() * b.perp_dot(c),
        b.length_squared() * c.perp_dot(a),
        c.length_squared() * a.perp_dot(b),
    ];
    // Without a margin, rounding could flip the diagonal of a square for ever.
    let margin = 1e-9 * (a.length_squared() + b.length_squared() + c.length_squared()).powi(2);
    terms.iter().sum::<f64>() > margin && c.perp_dot(a) > 0.0 && b.perp_dot(c) > 0.0
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn a_lattice_in_any_order_becomes_half_squares() {
        let rim = (0..4).map(|i| [i, 0]).chain((0..4).map(|i| [4, i]));
        let rim = rim.clone().chain(rim.map(|[x, y]| [4 - x, 4 - y]));
        let rim: Vec<DVec2> = rim.map(|[x, y]| dvec2(x.into(), y.into())).collect();
        let ears = crate::import::shape::triangulate(&Vec::from_iter(rim.iter().map(|at| at.extend(0.0))));
        let mut mesh = Triangulation::new(rim, ears);
        let corners = |mesh: &Triangulation, index: usize| mesh.triangles[index].map(|at| mesh.points[at]);
        for place in [4, 0, 8, 5, 1, 6, 2, 7, 3] {
            let point = dvec2((1 + place % 3).into(), (1 + place / 3).into());
            let holds = |&index: &usize| {
                let [a, b, c] = corners(&mesh, index).map(|corner| corner - point);
                a.perp_dot(b).min(b.perp_dot(c)).min(c.perp_dot(a)) >= 0.0
            };
            mesh.insert(point, (0..mesh.triangles.len()).find(holds).unwrap());
        }
        assert_eq!(mesh.triangles.len(), 32);
        for [a, b, c] in (0..32).map(|index| corners(&mesh, index)) {
            assert_eq!((b - a).perp_dot(c - a), 1.0);
            assert!(a.distance(b).max(b.distance(c)).max(c.distance(a)) < 1.5);
        }
    }
}
