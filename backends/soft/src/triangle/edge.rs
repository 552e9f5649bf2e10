//! Exact edge functions and the top-left rule.

/// A point on the screen in 256ths of a pixel, with Y down.
pub(crate) type Point = [i32; 2];

/// The bits of a [`Point`] that lie below a pixel.
pub(crate) const FRACTION_BITS: u32 = 8;
/// One pixel in a [`Point`].
pub(crate) const PIXEL: i32 = 1 << FRACTION_BITS;
/// A pixel's centre, from its top left.
pub(crate) const CENTRE: Point = [PIXEL / 2; 2];
/// [`Target::SAMPLES`](grapnel_hal::Target::SAMPLES), from a pixel's top left.
pub(crate) const SAMPLES: [Point; 4] = [[96, 32], [224, 96], [32, 160], [160, 224]];

/// One side of a triangle that winds counter-clockwise on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    from: Point,
    /// How [`Self::value`] grows along X and Y.
    pub step: [i64; 2],
}

impl Edge {
    #[inline(always)]
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, step: [i64::from(to[1] - from[1]), i64::from(from[0] - to[0])] }
    }

    /// Twice the area that the edge spans with `point`: positive on the triangle's side.
    #[inline(always)]
    pub fn value(&self, point: Point) -> i64 {
        self.step[0] * i64::from(point[0] - self.from[0]) + self.step[1] * i64::from(point[1] - self.from[1])
    }

    /// Not negative exactly where the triangle owns `point`. Only a top or left edge owns the points on it.
    #[inline(always)]
    pub fn margin(&self, point: Point) -> i64 {
        let top_left = self.step[0] > 0 || (self.step[0] == 0 && self.step[1] > 0);
        self.value(point) - i64::from(!top_left)
    }
}
