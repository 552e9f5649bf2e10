//! Gamepads, which may come and go.

use gilrs::{Axis, EventType, Gilrs};
use grapnel_runtime::{Button, PadLabels, Runner, Stick};

/// The USB vendor whose pads carry shapes.
const SONY: u16 = 0x054c;

pub struct Gamepads(Gilrs);

impl Gamepads {
    pub fn open() -> anyhow::Result<Self> {
        Gilrs::new().map(Self).map_err(|error| anyhow::anyhow!("{error}"))
    }

    /// Passes on what every pad has done since the last call.
    pub fn poll(&mut self, game: &mut Runner, device: &mut grapnel_hal::Device) -> anyhow::Result<()> {
        while let Some(event) = self.0.next_event() {
            let pad = self.0.gamepad(event.id);
            match event.event {
                EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => {
                    let Some(button) = translate(button) else { continue };
                    game.controls().set(button, matches!(event.event, EventType::ButtonPressed(..)));
                }
                EventType::AxisChanged(..) => {
                    let tilt = |x, y| glam::vec2(pad.value(x), pad.value(y));
                    game.controls().tilt(Stick::Left, tilt(Axis::LeftStickX, Axis::LeftStickY));
                    game.controls().tilt(Stick::Right, tilt(Axis::RightStickX, Axis::RightStickY));
                }
                EventType::Disconnected => {
                    game.lose_pad(device, 0)?;
                    continue;
                }
                _ => continue,
            }
            game.set_pad(if pad.vendor_id() == Some(SONY) { PadLabels::SHAPES } else { PadLabels::A_SOUTH });
        }
        Ok(())
    }
}

fn translate(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button as Pad;
    Some(match button {
        Pad::South => Button::South,
        Pad::East => Button::East,
        Pad::West => Button::West,
        Pad::North => Button::North,
        Pad::LeftTrigger | Pad::LeftTrigger2 => Button::LeftShoulder,
        Pad::RightTrigger | Pad::RightTrigger2 => Button::RightShoulder,
        Pad::Start => Button::Start,
        Pad::DPadUp => Button::PadUp,
        Pad::DPadDown => Button::PadDown,
        Pad::DPadLeft => Button::PadLeft,
        Pad::DPadRight => Button::PadRight,
        _ => return None,
    })
}
