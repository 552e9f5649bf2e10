//! What a frame gave up to stay within its limit.

use glam::Vec3;

/// What a level with automatic detail lost in one frame. With several views, each field
/// is that of the view which lost most of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DetailReport {
    /// The largest error in pixels that the limit left in the picture. It is zero if the limit cost no detail.
    pub pixel_error: f32,
    /// The middle of what has that error, in metres.
    pub error_at: Vec3,
    /// What was drawn in its texture's mean colour, for lack of draws.
    pub untextured: Loss,
    /// What was in view and was not drawn.
    pub dropped: Loss,
}

/// Triangles that a frame did not draw as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    /// How many.
    pub triangles: u32,
    /// About how many pixels they would cover if they faced the eye and nothing stood before them.
    pub pixels: f32,
    /// The middle of the part of them that looks largest, in metres.
    pub at: Vec3,
}

impl DetailReport {
    /// Takes in another view of the same frame.
    pub(crate) fn include(&mut self, view: Self) {
        if view.pixel_error > self.pixel_error {
            self.pixel_error = view.pixel_error;
            self.error_at = view.error_at;
        }
        for (own, other) in [(&mut self.untextured, view.untextured), (&mut self.dropped, view.dropped)] {
            if other.pixels > own.pixels {
                *own = other;
            }
        }
    }
}

/// Adds up a [`Loss`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub loss: Loss,
    /// The pixels of its largest part.
    largest: f32,
}

impl Tally {
    pub fn add(&mut self, triangles: u32, pixels: f32, at: Vec3) {
        self.loss.triangles += triangles;
        self.loss.pixels += pixels;
        if pixels >= self.largest {
            self.largest = pixels;
            self.loss.at = at;
        }
    }
}
