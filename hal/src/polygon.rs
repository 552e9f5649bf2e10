//! Triangle clipping, for the backends that must do it themselves.

/// What is left of a triangle after up to six cuts.
///
/// Where colour or haze is interpolated linearly on screen, the picture depends on how a triangle was cut.
/// Backends agree by cutting in this order: near, far, then the guard band's left, right, bottom and top.
#[derive(Clone, Copy, Debug)]
pub struct Polygon<V> {
    corners: [V; 9],
    len: usize,
}

impl<V: Copy> Polygon<V> {
    /// A whole triangle.
    pub fn new([a, b, c]: [V; 3]) -> Self {
        Self { corners: [a, b, c, a, a, a, a, a, a], len: 3 }
    }

    /// Keeps the part where `distance` is not negative. `mix(inside, outside, share)` makes each new corner;
    /// starting from the inside gives two triangles the same corner on the edge that they share.
    pub fn cut(&mut self, distance: impl Fn(&V) -> f32, mix: impl Fn(&V, &V, f32) -> V) {
        let mut distances = [0.0; 9];
        for (slot, corner) in distances.iter_mut().zip(self.corners()) {
            *slot = distance(corner);
        }
        if distances.iter().all(|&distance| distance >= 0.0) {
            return;
        }
        let (old, len) = (self.corners, core::mem::take(&mut self.len));
        for here in 0..len {
            let next = if here + 1 == len { 0 } else { here + 1 };
            let kept = distances[here] >= 0.0;
            if kept {
                self.push(old[here]);
            }
            if kept != (distances[next] >= 0.0) {
                let (inside, outside) = if kept { (here, next) } else { (next, here) };
                self.push(mix(
                    &old[inside],
                    &old[outside],
                    distances[inside] / (distances[inside] - distances[outside]),
                ));
            }
        }
    }

    /// Rounding can make a sliver concave, and give it more corners than there is room for.
    fn push(&mut self, corner: V) {
        if let Some(slot) = self.corners.get_mut(self.len) {
            *slot = corner;
            self.len += 1;
        }
    }

    /// The corners, in the triangle's winding.
    pub fn corners(&self) -> &[V] {
        &self.corners[..self.len]
    }

    /// A fan from the first corner.
    pub fn triangles(&self) -> impl Iterator<Item = [V; 3]> {
        (2..self.len).map(|last| [self.corners[0], self.corners[last - 1], self.corners[last]])
    }
}
