//! Dynamic resolution: chooses how many pixels the CPU draws, so that play holds 60 frames a second.

use std::time::Duration;

use grapnel_hal::Size;

/// A frame that takes longer has too little of its 16.7 ms to spare.
const SLOW_FRAME: Duration = Duration::from_millis(15);
/// What a change aims for. The gap to [`SLOW_FRAME`] keeps one change from calling for the opposite one.
const AIM: Duration = Duration::from_millis(13);
/// Drawing may always take this long, since a blurred picture cannot cure a game that is slow elsewhere.
const LEAST_DRAWING: Duration = Duration::from_millis(5);

/// The shares of the window's width and height, in sixteenths. Stretching from 15 would cost more than it saves.
const SIXTEENTHS: [u8; 14] = [16, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2];
/// The smallest picture worth playing on.
const LEAST_PIXELS: f32 = 480.0 * 270.0;

/// Frames are judged in runs of this many, by the median, so that a hitch changes nothing.
const RUN: usize = 9;
/// The runs that must all have time to spare before the resolution rises: two seconds at first, and at most 32.
const LEAST_PATIENCE: u32 = 14;
const MOST_PATIENCE: u32 = 16 * LEAST_PATIENCE;
/// A rise was a mistake if a fall follows within this many runs, which is ten seconds.
const TRIAL: u32 = 70;

/// How long one frame took.
#[derive(Clone, Copy)]
pub struct FrameTime {
    /// All of it, but for the wait until the next.
    pub whole: Duration,
    /// The part that fewer pixels would shorten.
    pub drawing: Duration,
}

/// Falls as soon as frames are slow, and rises only after they have long been quick.
pub struct Resolution {
    /// Counting pixels lets the choice carry over to a window of another size.
    most_pixels: f32,
    run: Vec<FrameTime>,
    /// The runs in a row that could have afforded a rise, and the pixels that all of them could.
    quick_runs: u32,
    affordable_pixels: f32,
    patience: u32,
    /// The runs that are left of the last rise's [`TRIAL`].
    trial: u32,
    changes: u32,
}

impl Default for Resolution {
    fn default() -> Self {
        Self {
            most_pixels: f32::INFINITY,
            run: Vec::with_capacity(RUN),
            quick_runs: 0,
            affordable_pixels: f32::INFINITY,
            patience: LEAST_PATIENCE,
            trial: 0,
            changes: 0,
        }
    }
}

impl Resolution {
    /// The share of the window's width and height to draw.
    pub fn scale(&self, window: Size) -> f32 {
        scale_within(window, self.most_pixels)
    }

    /// How often it has fallen or risen.
    pub fn changes(&self) -> u32 {
        self.changes
    }

    /// Counts a frame that was drawn at [`Self::scale`].
    pub fn record(&mut self, window: Size, time: FrameTime) {
        self.run.push(time);
        if self.run.len() == RUN {
            self.run.sort_unstable_by_key(|time| time.whole);
            let median = self.run[RUN / 2];
            self.run.clear();
            self.judge(window, median);
        }
    }

    fn judge(&mut self, window: Size, FrameTime { whole, drawing }: FrameTime) {
        let scale = self.scale(window);
        let allowed = (AIM + drawing).saturating_sub(whole).max(LEAST_DRAWING);
        let affordable = pixels(window, scale) * allowed.div_duration_f32(drawing);
        let wanted = scale_within(window, affordable);

        if wanted < scale && whole > SLOW_FRAME {
            if self.trial > 0 {
                self.patience = (self.patience * 2).min(MOST_PATIENCE);
            }
            self.trial = 0;
            return self.change(affordable);
        }
        if self.trial == 1 {
            self.patience = LEAST_PATIENCE;
        }
        self.trial = self.trial.saturating_sub(1);
        if wanted <= scale {
            return self.wait_anew();
        }
        self.quick_runs += 1;
        self.affordable_pixels = self.affordable_pixels.min(affordable);
        if self.quick_runs >= self.patience {
            self.trial = TRIAL;
            self.change(self.affordable_pixels);
        }
    }

    fn change(&mut self, most_pixels: f32) {
        self.most_pixels = most_pixels;
        self.changes += 1;
        self.wait_anew();
    }

    fn wait_anew(&mut self) {
        self.quick_runs = 0;
        self.affordable_pixels = f32::INFINITY;
    }
}

fn pixels(window: Size, scale: f32) -> f32 {
    window.area() as f32 * scale * scale
}

/// The largest scale that has at most `most_pixels`, or else the smallest that is allowed.
fn scale_within(window: Size, most_pixels: f32) -> f32 {
    let scales = SIXTEENTHS.into_iter().map(|share| f32::from(share) / 16.0);
    let mut allowed = scales.filter(|&scale| pixels(window, scale) >= LEAST_PIXELS);
    let fitting = allowed.clone().find(|&scale| pixels(window, scale) <= most_pixels);
    fitting.or(allowed.next_back()).unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WINDOW: Size = Size::new(1920, 1080);

    /// Plays for some seconds. `cost` gives a frame's milliseconds of other work, and of drawing the whole window.
    /// Returns the share of the frames that were late.
    fn play(resolution: &mut Resolution, seconds: u32, cost: impl Fn(u32) -> [f32; 2]) -> f32 {
        let mut late = 0;
        for frame in 0..seconds * 60 {
            let [other, full] = cost(frame).map(|milliseconds| Duration::from_secs_f32(milliseconds / 1e3));
            // Some of the drawing goes by triangles and not by pixels.
            let drawing = full.mul_f32(0.1 + 0.9 * resolution.scale(WINDOW).powi(2));
            late += u32::from(other + drawing > Duration::from_secs(1) / 60);
            resolution.record(WINDOW, FrameTime { whole: other + drawing, drawing });
        }
        late as f32 / (seconds * 60) as f32
    }

    #[test]
    fn hitches_change_nothing() {
        let mut resolution = Resolution::default();
        play(&mut resolution, 60, |frame| [2.0, if frame % 50 < 4 { 80.0 } else { 12.0 }]);
        assert_eq!((resolution.scale(WINDOW), resolution.changes()), (1.0, 0));
    }

    #[test]
    fn a_slow_machine_settles_within_a_second_and_stays() {
        for full in [16.0, 25.0, 40.0, 60.0] {
            let mut resolution = Resolution::default();
            let noisy = |frame| [2.0, full * (0.95 + (frame * 7 % 11) as f32 / 100.0)];
            play(&mut resolution, 1, noisy);
            let settled = resolution.changes();
            assert!(play(&mut resolution, 60, noisy) < 0.01, "{full} ms");
            assert_eq!(resolution.changes(), settled, "{full} ms");
        }
    }

    #[test]
    fn it_rises_again_when_the_load_has_gone() {
        let mut resolution = Resolution::default();
        play(&mut resolution, 1, |_| [2.0, 40.0]);
        play(&mut resolution, 1, |_| [2.0, 6.0]);
        assert!(resolution.scale(WINDOW) < 0.6);
        play(&mut resolution, 6, |_| [2.0, 6.0]);
        assert_eq!(resolution.scale(WINDOW), 1.0);
    }

    #[test]
    fn a_load_that_comes_and_goes_is_not_chased() {
        let mut resolution = Resolution::default();
        let late = play(&mut resolution, 300, |frame| [2.0, if frame % 360 < 60 { 30.0 } else { 12.0 }]);
        assert!(resolution.changes() <= 6 && late < 0.01, "{} changes, {late} late", resolution.changes());
    }

    #[test]
    fn a_game_that_is_slow_elsewhere_keeps_its_picture() {
        let mut resolution = Resolution::default();
        play(&mut resolution, 10, |_| [30.0, 4.0]);
        assert_eq!(resolution.scale(WINDOW), 1.0);
    }

    #[test]
    fn the_pixels_carry_over_to_another_window_and_have_a_floor() {
        let mut resolution = Resolution::default();
        play(&mut resolution, 5, |_| [2.0, 500.0]);
        let scale = |width, height| resolution.scale(Size::new(width, height));
        assert_eq!([scale(1920, 1080), scale(960, 540), scale(400, 240), scale(0, 0)], [0.25, 0.5, 1.0, 1.0]);
    }
}
