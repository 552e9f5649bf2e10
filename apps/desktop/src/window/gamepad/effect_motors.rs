//! The pads' motors on Windows and macOS, where a thread of gilrs times each pulse.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{GamepadId, Gilrs};

/// The effect that is playing, which stops when it is dropped.
pub struct Motors(Option<Effect>);

impl Motors {
    pub const NEEDS_FORCE_FEEDBACK: bool = true;

    pub fn find() -> Self {
        Self(None)
    }

    pub fn pulse(&mut self, library: &mut Gilrs, pad: GamepadId, magnitude: u16, milliseconds: u32) {
        let play_for = Ticks::from_ms(milliseconds);
        // gilrs stops an effect two of its ticks late, by when it would have begun again but for this delay.
        let scheduling = Replay { play_for, with_delay: Ticks::from_ms(200), ..Replay::default() };
        self.0 = EffectBuilder::new()
            .add_effect(BaseEffect {
                kind: BaseEffectType::Weak { magnitude },
                scheduling,
                ..BaseEffect::default()
            })
            .repeat(Repeat::For(play_for))
            .gamepads(&[pad])
            .finish(library)
            .and_then(|effect| effect.play().map(|()| effect))
            .ok();
    }
}
