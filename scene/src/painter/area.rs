//! Rectangles for layout.

use glam::{Vec2, vec2};

/// An upright rectangle in a painter's units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Area {
    /// `width` × `height` with its top left at (`x`, `y`).
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: vec2(x, y), max: vec2(x + width, y + height) }
    }

    /// Reaches `half` to each side of `centre`.
    pub fn around(centre: Vec2, half: Vec2) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn centre(self) -> Vec2 {
        self.at(0.5, 0.5)
    }

    /// The point at these shares of its width and height.
    pub fn at(self, across: f32, down: f32) -> Vec2 {
        self.min + self.size() * vec2(across, down)
    }

    /// With each side moved inward.
    pub fn inset(self, x: f32, y: f32) -> Self {
        Self { min: self.min + vec2(x, y), max: self.max - vec2(x, y) }
    }

    /// Moved by `offset`.
    pub fn moved(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Whether `point` lies in it.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }
}
