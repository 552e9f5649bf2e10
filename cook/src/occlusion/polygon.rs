//! Planes and convex polygons in space.

use glam::{DVec2, DVec3};

use crate::import::shape;

/// Metres within which a corner lies on a plane, and under which a gap lets no sight through.
pub const FLUSH: f64 = 0.004;

/// The corners of a convex polygon. One with fewer than three is empty.
pub type Outline = Vec<DVec3>;

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// The unit vector to its front.
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    /// The plane that stands on this one along an edge, with its front to the left as seen from this one's front.
    pub fn along(self, from: DVec3, to: DVec3) -> Option<Self> {
        Some(Self::through(from, self.normal.cross(to - from).try_normalize()?))
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// Whether any of `points` is more than `margin` in front, and the same behind.
    pub fn sides(self, points: &[DVec3], margin: f64) -> [bool; 2] {
        let mut sides = [false; 2];
        for &point in points {
            let height = self.height(point);
            sides = [sides[0] | (height > margin), sides[1] | (height < -margin)];
        }
        sides
    }

    /// The parts of a polygon in front and behind. One that lies in the plane is in both.
    pub fn split(self, outline: Outline) -> [Outline; 2] {
        match self.sides(&outline, FLUSH / 16.0) {
            [true, false] => [outline, Vec::new()],
            [false, true] => [Vec::new(), outline],
            [false, false] => [outline.clone(), outline],
            [true, true] => {
                shape::split(&outline, |&point| -self.height(point), |a, b, share| a.lerp(*b, share))
            }
        }
    }

    /// Two directions in it, counter-clockwise from its front. The first is level, as the edges of most openings are.
    pub fn axes(self) -> [DVec3; 2] {
        let pole = if self.normal.y.abs() < 0.999 { DVec3::Y } else { DVec3::Z };
        let level = pole.cross(self.normal).normalize();
        [level, self.normal.cross(level)]
    }

    /// The rectangle along its axes that holds what lies over `points`.
    pub fn rectangle(self, points: impl IntoIterator<Item = DVec3>) -> Rectangle {
        let [u, v] = self.axes();
        let places = points.into_iter().map(|point| DVec2::new(u.dot(point), v.dot(point)));
        let none = Rectangle { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };
        places.fold(none, |all, place| all.with(Rectangle { low: place, high: place }))
    }

    /// The corners of one of its rectangles, counter-clockwise from its front.
    pub fn outline(self, Rectangle { low, high }: Rectangle) -> Outline {
        let [u, v] = self.axes();
        let corners = [low, low.with_x(high.x), high, high.with_x(low.x)];
        corners.map(|place| self.normal * self.distance + u * place.x + v * place.y).into()
    }
}

/// A rectangle along a plane's [axes](Plane::axes).
#[derive(Clone, Copy, Debug)]
pub struct Rectangle {
    pub low: DVec2,
    pub high: DVec2,
}

impl Rectangle {
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn area(self) -> f64 {
        (self.high - self.low).element_product()
    }

    /// Whether they have more than an edge in common.
    pub fn overlaps(self, other: Self) -> bool {
        (self.high.min(other.high) - self.low.max(other.low)).min_element() > FLUSH / 16.0
    }
}

/// Each side of a polygon, as its two ends.
pub fn edges(outline: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

pub fn area(outline: &[DVec3]) -> f64 {
    let fan = edges(outline).map(|(from, to)| (from - outline[0]).cross(to - outline[0]));
    fan.sum::<DVec3>().length() / 2.0
}

/// Whether a polygon is empty, or on the whole narrower than [`FLUSH`].
pub fn is_sliver(outline: &[DVec3]) -> bool {
    let perimeter: f64 = edges(outline).map(|(from, to)| from.distance(to)).sum();
    area(outline) * 2.0 <= FLUSH * perimeter
}
