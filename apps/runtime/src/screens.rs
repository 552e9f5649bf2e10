//! The screens that a game is shown on.

use anyhow::{Result, bail};
use grapnel_hal::{Screen, Size};
use grapnel_scene::Pack;
use grapnel_scene::painter::Area;
use grapnel_sim::math::floor;

use crate::PadLabels;
use crate::ui::Layout;

/// The least side of something that a finger must hit, in points: a phone's or a browser's pixels before zooming.
pub(crate) const FINGER_POINTS: f32 = 44.0;

/// How the interface is laid out, which a pack's profile chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presentation {
    /// One screen, and buttons.
    Single,
    /// The menus are on a second screen, which takes taps.
    Dual,
    /// One screen, with a stick and keys on it.
    Touch,
}

/// Whether a pack is for a window of any size, rather than for a device's screen.
pub fn follows_window(pack: &Pack) -> bool {
    pack.text("sizing") == Some("window")
}

/// What a pack says of its device's screens and pad.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Screens {
    pub presentation: Presentation,
    pub main: Size,
    pub second: Option<Size>,
    pub follows_window: bool,
    pub pad: PadLabels,
}

/// What a shell says of the glass that the screens are shown on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Display {
    /// Points for each pixel of the main screen and of the second.
    pub pixel_ratios: [f32; 2],
    /// Whether the player touches it.
    pub is_touched: bool,
}

impl Screens {
    pub fn of(pack: &Pack) -> Result<Self> {
        let tuning = pack.tuning();
        let (presentation, second) = match (pack.text("interface"), tuning.second_screen) {
            (Some("single"), _) => (Presentation::Single, None),
            (Some("touch"), _) => (Presentation::Touch, None),
            (Some("dual"), second @ Some(_)) => (Presentation::Dual, second),
            _ => bail!("the pack has no usable interface; cook it again"),
        };
        let pad = match presentation {
            Presentation::Dual => PadLabels::A_EAST,
            _ if pack.number("sticks") == Some(1.0) => PadLabels::SHAPES_ONE_STICK,
            _ => PadLabels::SHAPES,
        };
        Ok(Self { presentation, main: tuning.screen, second, follows_window: follows_window(pack), pad })
    }

    /// `scale` is the pixels in a unit.
    pub fn layout(&self, display: Display, scale: f32) -> Layout {
        let area = |size: Size| Area { max: size.to_vec2() / scale, ..Area::default() };
        // A window has no buttons beside it, so on a touch screen it gets them on the picture.
        let presentation = match self.presentation {
            Presentation::Single if self.follows_window && display.is_touched => Presentation::Touch,
            own => own,
        };
        let takes_taps = presentation != Presentation::Single || display.is_touched;
        let pixel_ratio = display.pixel_ratios[usize::from(self.second.is_some())];
        Layout {
            presentation,
            main: area(self.main),
            panel: area(self.second.unwrap_or(self.main)),
            panel_screen: if self.second.is_some() { Screen::Second } else { Screen::Main },
            scale,
            finger: if takes_taps { -floor(-FINGER_POINTS / (pixel_ratio * scale)) } else { 0.0 },
        }
    }
}
