//! Turns one finger, or the glove, into what the hand does.

use grapnel_runtime::Finger;
use grapnel_runtime::hal::Screen;
use grapnel_runtime::math::{Level, max};
use grapnel_runtime::prelude::*;
use grapnel_runtime::ui::Layout;
use pup_rules::{Ball, Command, Grip, Hand, Sim, Target, Toy, yard};

use crate::camera::Lens;
use crate::controls::{self, Glove};
use crate::keys::{self, Key};

/// Ticks after which a touch that has not moved is a hold.
const HOLD_TICKS: u32 = 21;
/// Units that a finger, and metres that the glove, may stray in a tap.
const FINGER_SLOP: f32 = 10.0;
const GLOVE_SLOP: f32 = 0.14;
/// Units by which a finger may miss something.
const SLACK: f32 = 14.0;
/// A touch this soon after a tap and this near to it, in ticks, units and metres, makes a double tap.
const DOUBLE_TICKS: u32 = 16;
const DOUBLE_UNITS: f32 = 40.0;
const DOUBLE_METRES: f32 = 0.2;
/// The ball leaves the glove this much faster than the glove moves.
const GLOVE_THROW: f32 = 1.9;

/// What has come down, and where: on the screen for a finger, and on the lawn for the glove.
#[derive(Clone, Copy)]
enum Source {
    Finger(u64, Vec2),
    Glove(Vec3),
}

#[derive(Clone, Copy)]
struct Touch {
    source: Source,
    target: Target,
    ticks: u32,
    is_second_tap: bool,
}

/// How a touch stands in one tick.
struct Motion {
    at: Vec3,
    velocity: Vec3,
    has_strayed: bool,
    has_lifted: bool,
}

/// The state of the player's hand. It follows one touch at a time, and ignores any that lands meanwhile.
#[derive(Clone)]
pub struct Gestures {
    /// The glove.
    pub glove: Glove,
    /// Where the finger is on the screen, while one is followed.
    pub finger: Option<Vec2>,
    /// The key that was last pressed, and the ticks since.
    pub(crate) pressed_key: Option<(Key, u32)>,
    hand: Hand,
    touch: Option<Touch>,
    /// The last tap, and the ticks since.
    tap: Option<(Source, u32)>,
}

impl Gestures {
    pub(crate) fn new() -> Self {
        let hand = Hand { at: yard::HOME + Vec3::Z, ..Hand::default() };
        Self { glove: Glove::START, finger: None, pressed_key: None, hand, touch: None, tap: None }
    }

    pub(crate) fn tick(&mut self, input: &Input, sim: &Sim, lens: &Lens, layout: &Layout) -> Hand {
        self.hand = Hand { has_landed: false, command: None, ..self.hand };
        self.tap = self.tap.map(|(source, ticks)| (source, ticks + 1)).filter(|tap| tap.1 <= DOUBLE_TICKS);
        self.pressed_key = self.pressed_key.map(|(key, ticks)| (key, ticks.saturating_add(1)));
        self.glove.tick(input);
        if self.touch.is_none() {
            self.begin(input, sim, lens, layout);
        }
        if let Some(touch) = self.touch {
            self.follow(touch, input, sim, lens);
        }
        self.hand
    }

    fn begin(&mut self, input: &Input, sim: &Sim, lens: &Lens, layout: &Layout) {
        let landing = |screen| input.fingers(screen).find(|finger| finger.ticks == 0);
        let buttons =
            [(controls::PLAY, Key::Play), (controls::WHISTLE, Key::Whistle), (controls::CARD, Key::Card)];
        let key = landing(layout.panel_screen).and_then(|finger| keys::at(finger.start, sim, lens, layout));
        if let Some(key) = key.or(buttons.into_iter().find(|own| input.pressed(own.0)).map(|own| own.1)) {
            self.pressed_key = Some((key, 0));
            self.hand.at = sim.pup.at + Vec3::Z;
            self.hand.has_landed = true;
            self.hand.command = key.command();
            return;
        }
        let (source, target) = if let Some(finger) = landing(Screen::Main) {
            self.glove.idle_ticks = None;
            (Source::Finger(finger.id, finger.start), target_under(finger.start, sim, lens))
        } else if input.pressed(controls::TOUCH) {
            (Source::Glove(self.glove.at), self.glove.target(sim))
        } else {
            return;
        };
        let is_second_tap = match (self.tap.take(), source) {
            (Some((Source::Finger(_, first), _)), Source::Finger(_, at)) => {
                (at - first).norm() < DOUBLE_UNITS
            }
            (Some((Source::Glove(first), _)), Source::Glove(at)) => (at - first).norm() < DOUBLE_METRES,
            _ => false,
        };
        self.touch = Some(Touch { source, target, ticks: 0, is_second_tap });
        self.hand.has_landed = true;
    }

    fn follow(&mut self, touch: Touch, input: &Input, sim: &Sim, lens: &Lens) {
        self.finger = None;
        let motion = match touch.source {
            Source::Glove(start) => Motion {
                at: self.glove.at,
                velocity: self.glove.velocity * GLOVE_THROW,
                has_strayed: (self.glove.at - start).norm() > GLOVE_SLOP,
                has_lifted: !input.held(controls::TOUCH),
            },
            Source::Finger(id, _) => {
                let is_it = |finger: &&Finger| finger.id == id && finger.ticks == touch.ticks;
                let Some(finger) = input.fingers(Screen::Main).find(is_it) else {
                    // A pause has taken it away, so it was neither a tap nor a throw.
                    (self.touch, self.hand.grip) = (None, Grip::None);
                    return;
                };
                self.finger = (!finger.lifted).then_some(finger.at);
                finger_motion(finger, touch.target, sim, lens)
            }
        };
        let hand = &mut self.hand;
        hand.at = motion.at;
        if hand.grip == Grip::None && (motion.has_strayed || touch.ticks >= HOLD_TICKS) {
            hand.grip = match touch.target {
                Target::Pup => Grip::Stroke,
                Target::Ball => Grip::Ball,
                Target::Rope => Grip::Rope,
                _ if motion.has_strayed => Grip::Lead,
                Target::Grass => Grip::Treat,
                Target::Bowl | Target::Bed => Grip::None,
            };
        }
        self.touch = (!motion.has_lifted).then_some(Touch { ticks: touch.ticks + 1, ..touch });
        if motion.has_lifted {
            hand.command = match core::mem::take(&mut hand.grip) {
                Grip::Ball => Some(Command::Throw(motion.velocity)),
                Grip::Lead => Some(Command::Tap(Target::Grass)),
                Grip::None if touch.is_second_tap => Some(Command::Play),
                Grip::None => {
                    self.tap = Some((touch.source, 0));
                    Some(Command::Tap(touch.target))
                }
                // A swipe can be over before any tick has seen it hold on.
                _ if sim.hand.grip == Grip::None && touch.target != Target::Grass => {
                    Some(Command::Tap(touch.target))
                }
                _ => None,
            };
        }
    }
}

fn finger_motion(finger: &Finger, target: Target, sim: &Sim, lens: &Lens) -> Motion {
    let has_strayed = (finger.at - finger.start).norm() > FINGER_SLOP;
    let is_holding = matches!(sim.hand.grip, Grip::Ball | Grip::Rope);
    let height = if is_holding { Hand::HEIGHT } else { 0.0 };
    let at = if target == Target::Pup { sim.pup.at + Vec3::Z * 0.6 } else { lens.ground(finger.at, height) };
    // The ball must seem to go on as the finger went, so the finger's way is laid on the ground where the ball is.
    let ball = lens.project(sim.ball.at.with_y(Hand::HEIGHT));
    let way = lens.ground(ball + finger.velocity.unit(), Hand::HEIGHT) - lens.ground(ball, Hand::HEIGHT);
    let speed = finger.velocity.norm() / lens.scale_at(sim.ball.at);
    Motion { at, velocity: way.unit() * speed, has_strayed, has_lifted: finger.lifted }
}

/// The pup, else a thing, else the grass. What is hit squarely comes before what is only near.
pub(crate) fn target_under(place: Vec2, sim: &Sim, lens: &Lens) -> Target {
    // Units from the place to an oval, which lies flat if it is squashed.
    let gap = |centre: Vec3, radius: f32, squash: f32| {
        let offset = (place - lens.project(centre)) / vec2(1.0, squash);
        (offset.norm() - radius * lens.scale_at(centre)) * squash
    };
    let [rump, head] = sim.pup.outline();
    let lies = |toy, gap: f32| if sim.pup.carries == Some(toy) { f32::MAX } else { gap };
    let chest = rump.midpoint(head.level().with_y(max(0.5 * head.y, 0.2)));
    let gaps = [
        (
            Target::Pup,
            math::min(gap(head, 0.32, 0.9), math::min(gap(rump, 0.23, 1.0), gap(chest, 0.26, 1.0))),
        ),
        (Target::Ball, lies(Toy::Ball, gap(sim.ball.at, Ball::RADIUS, 1.0))),
        (Target::Rope, lies(Toy::Rope, gap(sim.rope.with_y(0.04), 0.6 * yard::ROPE_LENGTH, 0.3))),
        (Target::Bowl, gap(yard::BOWL.with_y(0.06), yard::BOWL_RADIUS, 0.6)),
        (Target::Bed, gap(yard::BED.with_y(0.1), yard::BED_RADIUS, 0.4)),
    ];
    let within = |slack: f32| gaps.iter().find(|(_, gap)| *gap <= slack).map(|found| found.0);
    within(0.0).or(within(SLACK)).unwrap_or(Target::Grass)
}
