//! A game whose status shows what it was given. `GAME_FOLDER` stands in for the folder that it was built in.

mod faulty;

use std::process::ExitCode;

use grapnel_desktop::runtime::prelude::*;
use grapnel_desktop::runtime::{PADS, Pad, Program};
use grapnel_desktop::shapes::cuboid;
use grapnel_desktop::{Choices, Content, Game, Origin, clap};

struct TestGame {
    speed: f32,
    width: f32,
    bots: u32,
    distance: f32,
    typed: String,
    wheel: f32,
    middle_clicks: u32,
    pads: [Pad; PADS],
}

impl App for TestGame {
    const INFO: Info = Info { looks: true, vibrates: true, ..Info::new("test-game", "Test game") };

    fn new(host: &mut Host) -> Result<Self> {
        Ok(Self {
            speed: host.pack().game_number("speed")?,
            width: host.pack().game_number("width").unwrap_or(0.0),
            bots: host.option("bots").unwrap_or(0),
            distance: 0.0,
            typed: String::new(),
            wheel: 0.0,
            middle_clicks: 0,
            pads: Default::default(),
        })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        self.distance += self.speed;
        self.typed += input.typed();
        self.wheel += input.wheel;
        self.middle_clicks += u32::from(input.pressed(Button::MouseMiddle));
        if host.ticks() == 30 || input.pressed(Button::F2) {
            host.mixer().play(Tone::COIN);
        }
        if input.pressed(Button::North) {
            host.vibrate(Vibration::TAP);
        }
        if input.pressed(Button::Enter) {
            host.log(format_args!("the speed is {}", self.speed));
            let Self { speed, typed, wheel, middle_clicks, .. } = self;
            println!("speed {speed}, typed {typed:?}, wheel {wheel}, middle clicks {middle_clicks}");
        }
        for (number, (before, now)) in self.pads.iter().zip(&input.pads).enumerate() {
            print_changes(number, before, now);
        }
        self.pads = input.pads;
    }

    fn event(&mut self, _: &mut Host, event: Event) -> Result<()> {
        if let Event::PadLost(number) = event {
            println!("pad {number} lost");
        }
        Ok(())
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, _: f32) -> Result<()> {
        host.frame(list, Camera::look_at(vec3(5.0, 4.0, 8.0), Vec3::ZERO, 1.0)).end();
        Ok(())
    }

    fn hash(&self) -> u64 {
        hash(&self.distance)
    }

    fn status(&self) -> Status {
        vec![("distance", self.distance.into()), ("width", self.width.into()), ("bots", self.bots.into())]
    }
}

fn print_changes(number: usize, before: &Pad, now: &Pad) {
    use Button::*;
    let shoulders = [LeftShoulder, RightShoulder, LeftTrigger, RightTrigger, LeftStick, RightStick];
    let others = [South, East, West, North, PadUp, PadDown, PadLeft, PadRight];
    for button in shoulders.into_iter().chain(others) {
        if now.pressed.has_any(button) {
            println!("pad {number} pressed {button:?}");
        }
        if before.held.has_any(button) && !now.held.has_any(button) {
            println!("pad {number} released {button:?}");
        }
    }
    if now.sticks != before.sticks {
        let [left, right] = now.sticks.map(|stick| stick.round().as_ivec2());
        println!("pad {number} sticks {left} {right}");
    }
}

#[derive(clap::Args)]
struct ContentOptions {
    /// The floor's width in metres
    #[arg(long, default_value_t = 4.0)]
    width: f32,
}

#[derive(clap::Args)]
struct PlayOptions {
    /// How many opponents
    #[arg(long, default_value_t = 2)]
    bots: u32,
}

fn floor(content: Content, choices: &Choices) -> Result<Content> {
    let ContentOptions { width } = choices.options()?;
    Ok(content.number("width", width).generated(&format!("floor {width}"), move |_| {
        eprintln!("making the floor");
        Content::new().level(cuboid([width, 1.0, 4.0]).color(0x7fb757))
    }))
}

fn main() -> ExitCode {
    let folder = std::env::var("GAME_FOLDER").expect("GAME_FOLDER names a folder").leak();
    let origin = Origin { app_type: "TestGame", package: "test-game", version: "1.0.0", folder };
    let game = Game::new(Program::of::<TestGame>(), origin).options::<PlayOptions>();
    let game = if std::env::var_os("FAULT").is_some() { game.backends(&[faulty::DRIVER]) } else { game };
    if std::env::var_os("MANIFEST_ONLY").is_some() {
        game.main()
    } else {
        game.content_options::<ContentOptions>().content_with(floor).main()
    }
}
