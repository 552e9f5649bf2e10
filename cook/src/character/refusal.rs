//! Why a picture gives no model.

use std::fmt;

use image::RgbImage;

/// A picture that gave no model.
#[derive(thiserror::Error)]
#[error("{cause}")]
pub struct Refusal {
    /// What is wrong.
    pub cause: Cause,
    /// The picture beside what was taken for its subject, unless the fault is in the options.
    pub preview: Option<RgbImage>,
}

impl fmt::Debug for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Refusal").field("cause", &self.cause).finish_non_exhaustive()
    }
}

/// What is wrong with a picture, or with its options.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message is its variant's documentation")]
#[non_exhaustive]
pub enum Cause {
    #[error("there is no figure: nothing stands out from the background")]
    Nothing,
    #[error("there is no figure: what stands out from the background is too small")]
    TooSmall,
    #[error("no figure can be told from so busy a background; use a plain wall, or give a mask")]
    Cluttered,
    #[error("there are several figures ({0}); crop the picture to one, or give a mask")]
    Several(usize),
    #[error("the figure is cut off at the {0}; all of it must be in the picture")]
    CutOff(Edge),
    #[error("there is no figure that stands facing the camera: {0}")]
    NotStanding(&'static str),
    #[error("the model would be misshapen: its outline overlaps the picture's by only {:.0} %", (.0 * 100.0).floor())]
    Misfit(f32),
    #[error("the mask is not of the picture's shape")]
    MaskShape,
    #[error("{0} m is not a size from 1 mm to 1 km")]
    Size(f32),
}

/// An edge of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

impl fmt::Display for Edge {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}
