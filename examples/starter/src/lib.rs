//! Collect every coin, against the clock.

#![no_std]

use grapnel_runtime::prelude::*;

const JUMP: Action = Action::new("Jump", &[Button::South, Button::Space]);
const BODY: MoverSettings = MoverSettings { radius: 0.4, height: 1.0, speed: 6.0, ..MoverSettings::PERSON };

/// The whole state of the game.
pub struct Starter {
    world: World,
    player: Mover,
    camera: FollowCamera,
    coins: Vec<Vec3>,
    collected: usize,
    sparks: Particles,
    player_model: Model,
    coin_model: Model,
    /// The time taken, and the best time, in ticks.
    ticks: u32,
    best: Option<u32>,
}

impl App for Starter {
    const INFO: Info = Info {
        actions: &[JUMP],
        moves: true,
        looks: true,
        has_title_page: true,
        ..Info::new("starter", "Starter")
    };

    fn new(host: &mut Host) -> Result<Self> {
        let world = host.pack().collision()?;
        let player = Mover::new(world.spawn().position, BODY);
        let mut camera = FollowCamera::behind(&player);
        camera.distance = 5.5;
        camera.pitch = -0.4;
        let mut best = None;
        host.saves().load("best", &mut best);
        Ok(Self {
            coins: host.pack().markers()?.named("coin")?.map(|marker| marker.position).collect(),
            collected: 0,
            sparks: Particles::new(64),
            player_model: host.model("player")?,
            coin_model: host.model("coin")?,
            ticks: 0,
            best,
            camera,
            player,
            world,
        })
    }

    fn tick(&mut self, host: &mut Host, input: &Input) {
        if self.player.step(&self.world, self.camera.wish(input.movement), input.pressed(JUMP)).jumped {
            host.mixer().play(Tone::JUMP);
        }
        if self.player.position.y < self.world.bounds()[0].y - 5.0 {
            self.player.teleport(self.world.spawn().position);
        }
        self.camera.follow(&self.world, &self.player, input.look);
        self.sparks.tick();
        self.ticks += u32::from(!self.coins.is_empty());

        let middle = self.player.position + Vec3::Y * 0.5;
        let Some(index) = self.coins.iter().position(|&coin| (coin - middle).norm() < 1.0) else { return };
        self.sparks.emit(&ParticleKind::SPARK, 24, self.coins.remove(index), Vec3::Y * 3.0, 3.0);
        self.collected += 1;
        host.mixer().play(Tone::COIN);
        if self.coins.is_empty() {
            if host.is_played() {
                let ticks = self.ticks;
                host.saves()
                    .update("best", &mut self.best, |best| *best = Some(best.unwrap_or(ticks).min(ticks)));
            }
            host.finish();
        }
    }

    fn draw(&mut self, host: &mut Host, list: &mut CommandList, between_ticks: f32) -> Result<()> {
        let seconds = host.seconds();
        let waddle = math::sin(seconds * 18.0) * self.player.speed() * 0.03;
        let feet = self.player.position_at(between_ticks);
        let mut frame = host.frame(list, self.camera.view(between_ticks));
        frame.place(&self.player_model, Transform::at(feet).facing(math::facing(self.player.yaw + waddle)));
        for &coin in &self.coins {
            frame.place(&self.coin_model, Transform::at(coin).turned(seconds * 3.0));
        }
        frame.particles(&self.sparks);
        frame.end();
        Ok(())
    }

    fn hud(&self, ui: &mut Ui) {
        let coins =
            Label::new(format_args!("Coins {}/{}", self.collected, self.collected + self.coins.len()));
        let right = ui.area().max.x - 14.0;
        ui.text(&coins, vec2(14.0, 22.0), theme::FIGURE.shadowed());
        ui.text(&Label::new(theme::Time(self.ticks)), vec2(right, 22.0), theme::FIGURE.right().shadowed());
        ui.opening_hints(&[(&[JUMP], "JUMP")]);
    }

    fn decorate(&self, ui: &mut Ui, decoration: Decoration) {
        match (decoration, self.best) {
            (Decoration::Score(at), _) => {
                _ = ui.text(&Label::new(theme::Time(self.ticks)), at, theme::DISPLAY)
            }
            (Decoration::Tagline(at), Some(best)) => {
                ui.text(&Label::new(format_args!("Best time {}", theme::Time(best))), at, theme::BODY);
            }
            _ => ui.decorate_plainly(decoration),
        }
    }

    /// Heads for the next coin, and jumps at one that is overhead.
    fn autopilot(&mut self, input: &mut Input) {
        let Some(&coin) = self.coins.first() else { return };
        let way = coin - self.player.position;
        input.movement = vec2(way.dot(self.camera.wish(Vec2::X)), way.dot(self.camera.wish(Vec2::Y))).unit();
        if way.y > 1.6 && way.norm() < 4.0 {
            input.press(JUMP);
        }
    }

    fn hash(&self) -> u64 {
        hash(&(self.player.position, self.player.velocity, self.camera.yaw, &self.coins, self.ticks))
    }
}
