//! Trades distance, and layers of fur, for frame rate.

/// Pulls the middle and far distances in while frames are late, and lets them out again once they are not.
///
/// It moves only when told about frames, so a measurement simply does not tell it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Governor {
    scale: f32,
    eased: f32,
    frames: u32,
    late: u32,
    clean_windows: u32,
}

impl Default for Governor {
    fn default() -> Self {
        Self { scale: 1.0, eased: 1.0, frames: 0, late: 0, clean_windows: 0 }
    }
}

impl Governor {
    const WINDOW: u32 = 60;
    const LATE_ALLOWED: u32 = 3;
    const CLEAN_WINDOWS_NEEDED: u32 = 3;
    const LEAST: f32 = 0.55;
    /// A step of 8 % takes a third of a second, so that the haze does not jump.
    const EASING: f32 = 0.004;

    /// Counts one frame, which was `late` if it missed its turn on the screen.
    pub fn record(&mut self, late: bool) {
        self.frames += 1;
        self.late += u32::from(late);
        if self.frames == Self::WINDOW {
            self.clean_windows = if self.late == 0 { self.clean_windows + 1 } else { 0 };
            if self.late > Self::LATE_ALLOWED {
                self.scale *= 0.92;
            } else if self.clean_windows == Self::CLEAN_WINDOWS_NEEDED {
                self.scale *= 1.04;
                self.clean_windows = 0;
            }
            self.scale = self.scale.clamp(Self::LEAST, 1.0);
            (self.frames, self.late) = (0, 0);
        }
        self.eased = self.scale.clamp(self.eased - Self::EASING, self.eased + Self::EASING);
    }

    /// The share of the profile's distances that it has settled on, from 0.55 to 1.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// How many of `most` layers of fur frames can afford: eight fewer for each of its first steps in, and then four.
    pub fn layers(&self, most: u32) -> u32 {
        let steps = [0.96, 0.88, 0.72].iter().filter(|&&below| self.scale < below).count() as u32;
        most.saturating_sub(8 * steps).max(if steps < 3 { 8 } else { 4 }).min(most)
    }

    /// The share that frames use, which follows [`Self::scale`].
    pub(crate) fn eased(&self) -> f32 {
        self.eased
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scale after windows with these counts of late frames.
    fn after(windows: &[u32]) -> f32 {
        let mut governor = Governor::default();
        windows.iter().for_each(|&late| (0..60).for_each(|frame| governor.record(frame < late)));
        governor.scale()
    }

    #[test]
    fn more_than_three_late_frames_pull_in_by_8_percent() {
        assert_eq!(after(&[3, 3]), 1.0);
        assert_eq!(after(&[4]), 0.92);
    }

    #[test]
    fn three_clean_windows_in_a_row_let_out_by_4_percent() {
        assert_eq!(after(&[4, 0, 0, 1, 0, 0]), 0.92);
        assert_eq!(after(&[4, 0, 0, 0, 0, 0]), 0.92 * 1.04);
    }

    #[test]
    fn late_frames_take_layers_off_and_clean_ones_put_them_back() {
        let layers = |windows: &[u32]| Governor { scale: after(windows), ..Governor::default() }.layers(24);
        assert_eq!([0, 1, 2, 3, 4].map(|late| layers(&[60; 4][..late])), [24, 16, 8, 8, 4]);
        assert_eq!(layers(&[60, 0, 0, 0, 0, 0, 0]), 24);
    }

    #[test]
    fn it_stays_between_55_and_100_percent() {
        assert_eq!(after(&[60; 20]), 0.55);
        assert_eq!(after(&[0; 20]), 1.0);
    }
}
