//! The yard with all that is in it, and how the hand changes the pup's mind.

use glam::{Vec3, vec3};
use grapnel_sim::math::{self, Level, Norm};
use serde::Serialize;

use crate::{Ball, Behaviour, Command, Grip, Hand, Phase, Pup, Target, Toy, yard};

/// Something that happens in one tick, to be heard or shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named for its sound")]
pub enum Cue {
    Bark,
    Yip,
    Whistle,
    Squeak,
    Growl,
    Chomp,
    Snore,
    Whine,
    Yawn,
    Lap,
    Sniff,
    Shake,
    Bounce,
    /// A beat of being petted.
    Love,
}

/// The whole state of the game.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sim {
    /// The pup.
    pub pup: Pup,
    /// The ball.
    pub ball: Ball,
    /// The middle of the rope, on the ground.
    pub rope: Vec3,
    /// The point of the ground over which the rope's end is held in a tug.
    pub rope_end: Vec3,
    /// The treat, from when it is held out until it is in the mouth.
    pub treat: Option<Vec3>,
    /// The hand in the last tick.
    pub hand: Hand,
    /// Ticks since the game began.
    pub ticks: u32,
    /// Where the ball is to be brought.
    pub(crate) thrower: Vec3,
    /// What the pup will do when it has stretched.
    pub(crate) after_stretch: Behaviour,
    /// A bit for each behaviour.
    seen: u32,
    cues: u32,
}

impl Sim {
    /// A pup that sits at home, with this joy and energy.
    pub fn new(joy: f32, energy: f32) -> Self {
        let rope = yard::HOME + vec3(-0.2, 0.0, 0.9);
        Self {
            pup: Pup::new(joy, energy),
            ball: Ball::resting(yard::HOME + vec3(0.48, 0.0, 0.55)),
            rope,
            rope_end: rope,
            treat: None,
            hand: Hand::default(),
            ticks: 0,
            thrower: yard::HOME,
            after_stretch: Behaviour::Idle,
            seen: 1 << Behaviour::Idle as u32,
            cues: 0,
        }
    }

    /// Advances by a sixtieth of a second.
    pub fn tick(&mut self, hand: &Hand) {
        let before = self.hand.grip;
        self.hand = Hand { at: yard::inside(hand.at), ..*hand };
        self.cues = 0;
        self.ticks = self.ticks.wrapping_add(1);
        if hand.has_landed {
            self.pup.alert = Pup::ALERT_TICKS;
        }
        if hand.grip != before {
            self.follow_grip(before);
        }
        if let Some(command) = hand.command {
            self.obey(command);
        }
        self.behave();
        self.pup.advance();
        self.move_toys();
        self.seen |= 1 << self.pup.behaviour as u32;
    }

    /// Whether this happened in the last tick.
    pub fn has_cue(&self, cue: Cue) -> bool {
        self.cues >> cue as u32 & 1 != 0
    }

    /// The behaviours that it has been in.
    pub fn seen(&self) -> impl Iterator<Item = Behaviour> {
        Behaviour::ALL.into_iter().filter(|&behaviour| self.seen >> behaviour as u32 & 1 != 0)
    }

    /// Counts only the behaviour that it is in as seen.
    pub fn forget_seen(&mut self) {
        self.seen = 1 << self.pup.behaviour as u32;
    }

    pub(crate) fn cue(&mut self, cue: Cue) {
        self.cues |= 1 << cue as u32;
    }

    /// A number from −1 to 1 that differs with the tick and with `salt`.
    pub(crate) fn chance(&self, salt: u32) -> f32 {
        2.0 * math::chance(self.ticks.wrapping_mul(8).wrapping_add(salt)) - 1.0
    }

    /// Starts a behaviour, after a stretch if the pup is asleep.
    pub(crate) fn start(&mut self, mut behaviour: Behaviour) {
        use Behaviour::*;
        let pup = &mut self.pup;
        let is_stretching = pup.behaviour == Stretch;
        if is_stretching || pup.behaviour == Nap {
            self.after_stretch = behaviour;
            if is_stretching {
                return;
            }
            behaviour = Stretch;
        }
        let keeps = match pup.carries {
            Some(Toy::Ball) => matches!(behaviour, Go | Come | Fetch | Wiggle),
            Some(Toy::Rope) if pup.behaviour == Tug => matches!(behaviour, Tug | Parade),
            _ => matches!(behaviour, Go | Come | Tug | Parade | Wiggle),
        };
        pup.behaviour = behaviour;
        let has_way_to_go = matches!(behaviour, Sniff | Go | Fetch | Drink | Sleepy | Beg | Eat | Tug | Come);
        pup.enter(if has_way_to_go { Phase::Approach } else { Phase::Act });
        if !keeps {
            self.drop_toy();
        }
    }

    pub(crate) fn drop_toy(&mut self) {
        if self.pup.carries.take() == Some(Toy::Ball) {
            self.ball.velocity = (self.pup.forward() * 0.6).with_y(0.8);
        }
    }

    fn follow_grip(&mut self, before: Grip) {
        if before == Grip::Treat {
            self.start(Behaviour::Eat);
        }
        match self.hand.grip {
            Grip::None => {}
            Grip::Stroke => self.start(Behaviour::Petted),
            Grip::Treat => {
                self.treat = Some(self.hand.at);
                self.start(Behaviour::Beg);
            }
            Grip::Lead => self.start(Behaviour::Go),
            Grip::Rope => self.start(Behaviour::Tug),
            Grip::Ball => {
                self.pup.carries.take_if(|toy| *toy == Toy::Ball);
                self.thrower = self.hand.at;
                self.cue(Cue::Squeak);
                self.start(Behaviour::Fetch);
            }
        }
    }

    fn obey(&mut self, command: Command) {
        let behaviour = match command {
            Command::Tap(Target::Pup) => Behaviour::Wiggle,
            Command::Tap(Target::Bowl) => Behaviour::Drink,
            Command::Tap(Target::Bed) if self.pup.behaviour == Behaviour::Nap => Behaviour::Idle,
            Command::Tap(Target::Bed) => Behaviour::Sleepy,
            Command::Tap(Target::Grass) => {
                self.pup.goal = self.hand.at;
                Behaviour::Go
            }
            Command::Tap(Target::Rope) => {
                self.rope_end = self.rope;
                Behaviour::Tug
            }
            Command::Tap(Target::Ball) => {
                let across = vec3(1.6 * self.chance(0), 0.0, if self.ball.at.z > -0.8 { -1.6 } else { 1.6 });
                self.thrower = self.hand.at;
                self.throw((across - self.ball.at.level()).unit() * 2.8);
                Behaviour::Fetch
            }
            Command::Throw(velocity) => {
                self.throw(velocity);
                Behaviour::Fetch
            }
            Command::Play => Behaviour::Playbow,
            Command::Whistle => {
                self.cue(Cue::Whistle);
                self.pup.alert = Pup::ALERT_TICKS;
                self.pup.goal = yard::HOME + Vec3::Z * 0.5;
                self.hand.at = self.pup.goal + Vec3::Z;
                Behaviour::Come
            }
        };
        self.start(behaviour);
    }

    fn throw(&mut self, velocity: Vec3) {
        self.pup.carries.take_if(|toy| *toy == Toy::Ball);
        self.ball.throw(velocity);
        self.cue(Cue::Squeak);
    }

    fn move_toys(&mut self) {
        let mouth = yard::clear(self.pup.mouth(), Ball::RADIUS);
        if self.hand.grip == Grip::Ball {
            let held = yard::clear(self.hand.at, Ball::RADIUS).with_y(Hand::HEIGHT);
            self.ball = Ball { at: self.ball.at.lerp(held, 0.6), velocity: Vec3::ZERO };
        } else if self.pup.carries == Some(Toy::Ball) {
            self.ball = Ball { at: mouth.with_y(0.5), velocity: Vec3::ZERO };
        } else {
            self.ball.nudge(self.pup.at, self.pup.speed.abs());
            if self.ball.fly() {
                self.cue(Cue::Bounce);
            }
        }
        if self.hand.grip == Grip::Rope {
            self.rope_end = self.hand.at;
            self.rope = yard::clear(self.hand.at, 0.15);
        }
        if self.pup.carries == Some(Toy::Rope) {
            self.rope = mouth;
        }
        let is_waking = self.pup.behaviour == Behaviour::Stretch;
        let wanted = if is_waking { self.after_stretch } else { self.pup.behaviour };
        if self.hand.grip == Grip::Treat {
            self.treat = Some(self.hand.at);
        } else if wanted != Behaviour::Eat {
            self.treat = None;
        }
    }
}
