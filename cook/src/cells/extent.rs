//! Boxes around things.

use glam::Vec3;
use grapnel_scene::pack::Bounds;

/// An axis-aligned box in metres, which may be empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub low: Vec3,
    pub high: Vec3,
}

impl Default for Extent {
    #[inline]
    fn default() -> Self {
        Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY }
    }
}

impl Extent {
    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::default(), |extent, point| extent.with(Self { low: point, high: point }))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline]
    pub fn center(self) -> Vec3 {
        (self.low + self.high) * 0.5
    }

    #[inline]
    pub fn size(self) -> Vec3 {
        (self.high - self.low).max(Vec3::ZERO)
    }

    /// The largest magnitude of any coordinate in it.
    pub fn reach(self) -> f32 {
        self.high.max(-self.low).max_element().max(0.0)
    }

    /// A box around it, in steps of `unit`.
    pub fn bounds(self, unit: f32) -> Bounds {
        let center = (self.center() / unit).round();
        let extent = (self.high / unit - center).max(center - self.low / unit).ceil();
        Bounds {
            center: center.to_array().map(|steps| steps as i16),
            extent: extent.to_array().map(|steps| steps as u16),
        }
    }
}

impl FromIterator<Self> for Extent {
    fn from_iter<I: IntoIterator<Item = Self>>(extents: I) -> Self {
        extents.into_iter().fold(Self::default(), Self::with)
    }
}
