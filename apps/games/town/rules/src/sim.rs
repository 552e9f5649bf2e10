//! The whole state of a run, and the order of a tick.

use alloc::vec::Vec;

use glam::Vec3;
use grapnel_sim::math::{self, Level, Norm, max};

use crate::camera::Camera;
use crate::event::{Event, Events};
use crate::giant::{self, Giant};
use crate::player::{Intent, Player, TANK};
use crate::search::{COLUMNS, Fan, Marks, Outlook};
use crate::solids::Solids;
use crate::wire::{self, Anchor, Side, Wire};
use crate::{Buttons, Input, World};

/// The least speed that cuts, in m/s.
const CUT_SPEED: f32 = 9.0;
/// The farthest from a nape that cuts, in metres.
pub(crate) const CUT_RANGE: f32 = 4.0;
/// A depot fills the tank within this many metres of its axis, up to [`DEPOT_HEIGHT`] over its foot.
const DEPOT_RADIUS: f32 = 7.0;
const DEPOT_HEIGHT: f32 = 12.0;
/// Giants farther than this, in metres, are left alone.
const GIANT_RANGE: f32 = giant::WATCH_RANGE + 40.0;
/// This far below the lowest triangle the player is lost, in metres.
const ABYSS: f32 = 30.0;
/// A held button fires again this many ticks after its hook slipped.
const REFIRE_TICKS: u32 = 6;

/// The race to fell every giant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The clock, in ticks. It stops at the last cut.
    pub ticks: u32,
    /// Giants cut so far.
    pub giants_cut: usize,
    /// Whether the last giant has been cut. Never true in a world with none.
    pub finished: bool,
}

/// One player's game. Two made from one [`World`] and given the same inputs stay the same, bit for bit.
#[derive(Clone, Debug)]
pub struct Sim {
    /// Ticks since the start.
    pub ticks: u32,
    /// The player.
    pub player: Player,
    /// The left wire, then the right.
    pub wires: [Wire; 2],
    /// Where hooks would bite.
    pub marks: Marks,
    /// The camera.
    pub camera: Camera,
    /// The giants, in the order of the world's sites.
    pub giants: Vec<Giant>,
    /// The clock and the count.
    pub run: Run,
    held: Buttons,
    fans: [Fan; 2],
    near: Vec<usize>,
    events: Events,
}

impl Sim {
    /// The start of a run.
    pub fn new(world: &World) -> Self {
        Self::reusing(world, Vec::new(), Vec::with_capacity(world.sites().giants.len()))
    }

    /// Goes back to the start of a run, without allocating.
    pub fn restart(&mut self, world: &World) {
        *self = Self::reusing(world, core::mem::take(&mut self.giants), core::mem::take(&mut self.near));
    }

    fn reusing(world: &World, mut giants: Vec<Giant>, near: Vec<usize>) -> Self {
        giants.clear();
        giants.extend(world.sites().giants.iter().copied().map(Giant::new));
        let player = Player::new(world.sites().spawn);
        Self {
            ticks: 0,
            wires: [Wire::default(); 2],
            marks: Marks::default(),
            camera: Camera::new(&player, &Solids { world, giants: &[], near: &[] }),
            player,
            giants,
            run: Run::default(),
            held: Buttons::empty(),
            fans: [Fan::EMPTY; 2],
            near,
            events: Events::NONE,
        }
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        self.events.as_slice()
    }

    /// The standing giant whose nape is nearest, and how many metres away that is.
    pub fn nearest_giant(&self) -> Option<(&Giant, f32)> {
        let standing = self.giants.iter().filter(|giant| giant.is_standing());
        let gaps = standing.map(|giant| (giant, giant.nape().distance_squared(self.player.position)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(giant, squared)| (giant, math::sqrt(squared)))
    }

    /// Advances by 1/60 s. `world` must be the one that the run started in.
    pub fn tick(&mut self, world: &World, input: Input) {
        self.events.clear();
        self.ticks = self.ticks.wrapping_add(1);
        self.run.ticks = self.run.ticks.saturating_add((!self.run.finished).into());
        self.camera.turn(input.turn(), self.player.velocity);
        let (ahead, tilt) = (math::facing(self.camera.yaw), input.tilt());
        let intent = Intent {
            held: input.buttons,
            pressed: input.buttons - self.held,
            wish: ahead.to_right() * tilt.x + ahead * tilt.y,
            pitch: self.camera.pitch,
        };
        self.held = input.buttons;

        self.move_giants();
        self.work_wires(world, intent, ahead);
        self.move_player(world, intent);
        if self.player.slash(intent, &mut self.events) {
            self.cut();
        }
        self.visit_depots(world);
    }

    fn move_giants(&mut self) {
        self.near.clear();
        for (index, giant) in self.giants.iter_mut().enumerate() {
            if let Some(ticks) = &mut giant.felled {
                *ticks = ticks.saturating_add(1);
                if *ticks == giant::TOPPLE_TICKS {
                    self.events.push(Event::Toppled(index));
                }
                continue;
            }
            let squared = (giant.site.stand.position - self.player.position).level().length_squared();
            if squared < GIANT_RANGE * GIANT_RANGE {
                giant.watch(self.player.position, math::sqrt(squared));
                self.near.push(index);
            }
        }
    }

    fn work_wires(&mut self, world: &World, intent: Intent, ahead: Vec3) {
        let Self { player, wires, marks, camera, fans, events, .. } = self;
        let solids = Solids { world, giants: &self.giants, near: &self.near };
        // The stick swings the search by up to 45°, so a wire can start a turn before the camera follows.
        let heading = (ahead + intent.wish * 0.7).unit_or(ahead);
        let outlook = Outlook { from: player.position, heading, speed: player.speed() };
        let diving = intent.held.contains(Buttons::DIVE);
        let aiming = intent.held.contains(Buttons::AIMED) && !diving;
        if aiming || self.ticks.is_multiple_of(4) {
            marks.aimed = aim(camera, player, &solids);
        }

        for (side, button) in Side::BOTH.into_iter().zip([Buttons::LEFT_WIRE, Buttons::RIGHT_WIRE]) {
            let index = side as usize;
            let (wire, fan, mark) = (&mut wires[index], &mut fans[index], &mut marks.sides[index]);
            let wanted = aiming || (intent.held.contains(button) && !diving);
            let pressed = wanted && intent.pressed.intersects(if aiming { Buttons::AIMED } else { button });
            if !wanted || pressed || wire.aimed != aiming {
                wire.release(side, events);
            }
            let fires = wanted && !wire.is_out() && (pressed || wire.age >= REFIRE_TICKS);

            // The sides take turns. A press that finds nothing cannot wait, and casts the whole fan.
            let has_turn = self.ticks as usize % 2 == index;
            if has_turn {
                fan.cast(side, outlook, &solids);
            }
            if has_turn || fires {
                *mark = fan.choose(side, *mark, outlook, &solids);
            }
            if pressed && !aiming && mark.is_none() {
                (0..COLUMNS).for_each(|_| fan.cast(side, outlook, &solids));
                *mark = fan.choose(side, None, outlook, &solids);
            }

            match if aiming { marks.aimed } else { *mark } {
                Some(anchor) if fires => {
                    wire.fire(player.position, anchor, aiming, &solids);
                    events.push(Event::Fired(side));
                }
                None if pressed => events.push(Event::Missed(side)),
                _ => {}
            }
            wire.advance(side, player, &solids, events);
        }
    }

    fn move_player(&mut self, world: &World, intent: Intent) {
        let Self { player, wires, camera, events, .. } = self;
        let solids = Solids { world, giants: &self.giants, near: &self.near };
        let (before, wired) = (player.velocity, wires.iter().any(Wire::is_attached));
        player.use_gas(intent, wired, events);
        player.accelerate(intent, wired);
        wire::pull(wires, player);
        player.travel(&solids, events);
        player.follow_travel(events);
        camera.feel(player, player.velocity - before);
        if player.position.y < world.bounds()[0].y - ABYSS {
            (*player, *wires) = (Player::new(world.sites().spawn), [Wire::default(); 2]);
            events.push(Event::Respawned);
        }
        camera.place(player, &solids);
    }

    fn cut(&mut self) {
        if self.player.speed() < CUT_SPEED {
            return;
        }
        let total = self.giants.len();
        for &index in &self.near {
            let giant = &mut self.giants[index];
            if giant.nape().distance_squared(self.player.position) <= CUT_RANGE * CUT_RANGE {
                giant.felled = Some(0);
                self.events.push(Event::Cut(index));
                self.run.giants_cut += 1;
                if self.run.giants_cut == total {
                    self.run.finished = true;
                    self.events.push(Event::Finished);
                }
            }
        }
    }

    fn visit_depots(&mut self, world: &World) {
        let at_depot = world.sites().depots.iter().map(|&foot| self.player.position - foot).any(|offset| {
            offset.level().length_squared() < DEPOT_RADIUS * DEPOT_RADIUS
                && (-1.0..DEPOT_HEIGHT).contains(&offset.y)
        });
        if at_depot {
            if self.player.gas < TANK * 0.95 {
                self.events.push(Event::Refilled);
            }
            self.player.gas = TANK;
        }
    }

    /// A digest of the state, to compare runs across targets. The pose, the sound and the townsfolk are not in it.
    pub fn hash(&self) -> u64 {
        // FNV-1a, a word at a time.
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        let mut add = |words: &[u32]| {
            for &word in words {
                hash = (hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
                hash ^= hash >> 32;
            }
        };
        let bits = |vector: Vec3| vector.to_array().map(f32::to_bits);
        let Self { player, camera, run, .. } = self;
        add(&[self.ticks, run.ticks, run.giants_cut as u32, self.held.bits().into(), camera.idle]);
        add(&[player.motion as u32, player.since_slash, player.since_ground, player.since_gas]);
        add(&[player.yaw, player.gas, player.stride, player.clearance].map(f32::to_bits));
        add(&[camera.yaw, camera.pitch, camera.roll, camera.rush, camera.extent, camera.sag]
            .map(f32::to_bits));
        add([player.position, player.velocity, camera.eye].map(bits).as_flattened());
        for (wire, mark) in self.wires.iter().zip(self.marks.sides) {
            add(&[wire.phase as u32, wire.age, wire.length.to_bits()]);
            add([wire.hook, mark.unwrap_or_default().point].map(bits).as_flattened());
        }
        for giant in &self.giants {
            add(&bits(giant.gaze.extend(giant.yaw)));
            add(&[giant.felled.unwrap_or(u32::MAX)]);
        }
        hash
    }
}

/// The surface under the centre of the screen, beyond the player and within a wire's reach.
fn aim(camera: &Camera, player: &Player, solids: &Solids) -> Option<Anchor> {
    let forward = camera.forward();
    let beside = max((player.position - camera.eye).dot(forward), 0.0);
    let surface = solids.ray(camera.eye, forward, beside + wire::REACH)?;
    (surface.hit.distance > beside).then(|| surface.into())
}
