//! Whether the frames stay within what the device allows.

use grapnel_scene::Load;
use serde::Serialize;

use super::{Figure, Track};

/// The most that a figure should be in any frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limit {
    /// What is limited.
    pub figure: Figure,
    /// In the figure's unit.
    pub most: f64,
}

/// How one backend's frames stand to a limit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LimitVerdict {
    /// The limit.
    #[serde(flatten)]
    pub limit: Limit,
    /// How many frames are over it.
    pub over: usize,
    /// That, as a sentence.
    pub text: String,
}

impl Limit {
    /// Sixty frames a second.
    pub const FRAME_TIME: Self = Self { figure: Figure::Frame, most: 1000.0 / 60.0 };

    /// A profile's limits.
    pub fn of_load(Load { triangles, draws }: Load) -> [Self; 2] {
        [(Figure::Triangles, triangles), (Figure::Draws, draws)]
            .map(|(figure, most)| Self { figure, most: most.into() })
    }

    /// `None` if the track lacks the figure. A modelled device's frame time is not known.
    pub fn judge(self, track: &Track) -> Option<LimitVerdict> {
        let Self { figure, most } = self;
        let spread = track.spread(figure).filter(|_| figure != Figure::Frame || !track.is_modelled())?;
        let over = track.values(figure).filter(|&value| value > most).count();
        let (decimals, unit) = if figure.name().ends_with("_ms") {
            (1, "ms".into())
        } else {
            (0, figure.title().to_lowercase())
        };
        let (limit, largest) = (format!("{most:.decimals$} {unit}"), format!("{:.decimals$}", spread.max));
        let text = match over {
            0 => format!("Every frame is within {limit}; the most is {largest}."),
            1 => format!("1 frame of {} is over {limit}, with {largest}.", track.samples().len()),
            _ => {
                format!("{over} frames of {} are over {limit}; the most is {largest}.", track.samples().len())
            }
        };
        Some(LimitVerdict { limit: self, over, text })
    }
}
