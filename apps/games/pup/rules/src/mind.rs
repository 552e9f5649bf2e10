//! What the pup does in each tick of each behaviour.

use core::f32::consts::TAU;

use glam::{Vec3, vec3};
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, approach, min};

use crate::Behaviour::*;
use crate::{Cue, Grip, Phase, Pup, Sim, Toy, yard};

/// Paces in metres a second.
const AMBLE: f32 = 0.42;
const PLOD: f32 = 0.9;
const TROT: f32 = 1.5;
const RUN: f32 = 2.6;
const DASH: f32 = 3.3;
/// It gives up on getting somewhere after this many ticks, and goes on from where it is.
const PATIENCE: u32 = 480;
/// Ticks of stroking after which it rolls over.
const ROLLOVER_TICKS: u32 = 108;
/// How far to the side of the player it sits, in radians.
const SITTING: f32 = 0.42;

impl Sim {
    pub(crate) fn behave(&mut self) {
        match self.pup.behaviour {
            Idle => self.idle(),
            Sniff => self.sniff(),
            Go => self.go(TROT),
            Come => self.go(RUN),
            Wiggle => self.wiggle(),
            Fetch => self.fetch(),
            Drink => self.drink(),
            Sleepy => self.sleepy(),
            Nap => self.nap(),
            Stretch => self.stretch(),
            Petted | Rollover => self.petted(),
            Beg => self.beg(),
            Eat => self.eat(),
            Tug => self.tug(),
            Parade => self.parade(),
            Playbow => self.playbow(),
            Zoomies => self.zoomies(),
            Flop => self.flop(),
        }
    }

    /// Gives a cue at the tick `first` of the phase, and then after each `period`.
    fn cue_every(&mut self, period: u32, first: u32, cue: Cue) {
        if self.pup.ticks % period == first {
            self.cue(cue);
        }
    }

    fn cue_at(&mut self, tick: u32, cue: Cue) {
        if self.pup.ticks == tick {
            self.cue(cue);
        }
    }

    /// Runs to a point, and says whether it is there or has given up.
    fn reach(&mut self, point: Vec3, pace: f32) -> bool {
        self.pup.run_to(point, pace) || self.pup.ticks > PATIENCE
    }

    fn rest_after(&mut self, ticks: u32) {
        if self.pup.ticks >= ticks {
            self.start(Idle);
        }
    }

    fn idle(&mut self) {
        self.pup.face_player(SITTING);
        let pup = &mut self.pup;
        if pup.wet > 0.0 && pup.shake == 0 && pup.ticks > 100 {
            pup.shake = Pup::SHAKE_TICKS;
            self.cue(Cue::Shake);
        } else if pup.energy == 0.0 && pup.ticks > 30 {
            self.start(Sleepy);
        } else if pup.ticks > 420 && pup.alert == 0 {
            let from = pup.at;
            let side = if from.x + self.chance(0) > 0.0 { -1.0 } else { 1.0 };
            self.pup.goal = vec3(from.x + side * 1.3, 0.0, 0.5 * from.z + 0.4 + 0.5 * self.chance(1));
            self.start(Sniff);
        }
    }

    fn sniff(&mut self) {
        self.cue_every(70, 20, Cue::Sniff);
        if self.pup.phase == Phase::Act {
            self.pup.brake();
            return self.rest_after(80);
        }
        let weave = Vec3::Z * (0.3 * math::sin(self.pup.ticks as f32 * 0.06));
        let left = min((self.pup.goal - self.pup.at).norm(), 1.0);
        if self.reach(self.pup.goal + weave * left, AMBLE) {
            self.pup.enter(Phase::Act);
        }
    }

    fn go(&mut self, pace: f32) {
        if self.hand.grip == Grip::Lead {
            self.pup.goal = self.hand.at;
            self.pup.enter(Phase::Approach);
            if self.pup.run_to(self.pup.goal, RUN) {
                self.pup.face_player(SITTING);
            }
        } else if self.pup.phase == Phase::Approach {
            if self.reach(self.pup.goal, pace) {
                self.pup.enter(Phase::Act);
                self.pup.hop(2.2);
                self.pup.cheer(0.05);
            }
        } else {
            self.pup.face_player(if self.pup.behaviour == Come { 0.1 } else { SITTING });
            if self.pup.behaviour == Come {
                self.cue_at(28, Cue::Bark);
            }
            self.rest_after(if self.pup.behaviour == Come { 130 } else { 60 });
        }
    }

    fn wiggle(&mut self) {
        self.pup.face_player(0.5);
        if matches!(self.pup.ticks, 6 | 46) {
            self.pup.hop(2.3);
            self.pup.cheer(0.06);
            self.cue(Cue::Yip);
        }
        self.rest_after(100);
    }

    fn fetch(&mut self) {
        let (ball, pup) = (self.ball, &mut self.pup);
        match pup.phase {
            _ if self.hand.grip == Grip::Ball => {
                pup.face_point(ball.at);
                if pup.ticks % 70 == 40 {
                    pup.hop(1.7);
                    self.cue(Cue::Yip);
                }
            }
            Phase::Approach => {
                // It runs to where the ball will be by the time that it gets there.
                let gap = (ball.at.level() - pup.at).norm();
                pup.goal = yard::inside(ball.at + ball.velocity * min(gap / RUN, 0.45));
                pup.run_to(pup.goal, RUN);
                let is_ahead = (ball.at.level() - pup.at).dot(pup.forward()) > 0.6 * gap || gap < 0.25;
                if gap < Pup::REACH + 0.08 && is_ahead && ball.at.y < 0.6 && pup.ticks > 24 {
                    pup.carries = Some(Toy::Ball);
                    pup.enter(Phase::Act);
                    self.cue(Cue::Squeak);
                }
            }
            Phase::Act => {
                pup.brake();
                if pup.ticks > 14 {
                    pup.enter(Phase::Return);
                }
            }
            Phase::Return => {
                if self.reach(self.thrower - Vec3::Z * (Pup::REACH + 0.25), TROT + 0.3) {
                    self.pup.enter(Phase::Finish);
                }
            }
            Phase::Finish => {
                pup.face_player(0.1);
                if pup.ticks == 55 {
                    pup.cheer(0.15);
                    self.drop_toy();
                }
                self.cue_at(72, Cue::Bark);
                self.rest_after(110);
            }
        }
    }

    fn drink(&mut self) {
        if self.pup.phase == Phase::Approach {
            if self.reach(yard::BOWL + vec3(-0.36, 0.0, -0.4), TROT) {
                self.pup.enter(Phase::Act);
            }
            return;
        }
        self.pup.face_point(yard::BOWL);
        if self.pup.ticks > 24 {
            self.cue_every(16, 0, Cue::Lap);
            self.pup.wet = approach(self.pup.wet, 1.0, 2.0 * DT);
            self.pup.energy = approach(self.pup.energy, 1.0, 0.04 * DT);
        }
        self.rest_after(190);
    }

    fn sleepy(&mut self) {
        if self.pup.phase == Phase::Approach {
            if self.reach(yard::BED - Vec3::Z * 0.05, PLOD) {
                self.pup.enter(Phase::Act);
            }
            return;
        }
        self.pup.face(SITTING);
        self.cue_at(40, Cue::Yawn);
        if self.pup.ticks > 150 {
            self.start(Nap);
        }
    }

    fn nap(&mut self) {
        self.pup.face(1.4);
        self.cue_every(180, 60, Cue::Snore);
        self.pup.energy = approach(self.pup.energy, 1.0, 0.05 * DT);
        if self.pup.energy == 1.0 && self.pup.ticks > 900 {
            self.start(Idle);
        }
    }

    fn stretch(&mut self) {
        self.pup.face(1.2);
        self.cue_at(12, Cue::Yawn);
        if self.pup.ticks > 90 {
            self.pup.behaviour = Idle;
            self.start(self.after_stretch);
        }
    }

    fn petted(&mut self) {
        let is_over = self.pup.behaviour == Rollover;
        self.pup.face_player(if is_over { 1.45 } else { SITTING });
        if self.hand.grip != Grip::Stroke {
            if self.pup.phase == Phase::Act {
                self.pup.enter(Phase::Finish);
            }
            return self.rest_after(if is_over { 50 } else { 24 });
        }
        self.pup.cheer(0.15 * DT);
        self.cue_every(20, 4, Cue::Love);
        if !is_over && self.pup.ticks >= ROLLOVER_TICKS {
            self.cue(Cue::Yip);
            self.start(Rollover);
        }
    }

    /// Where it sits to have the treat before its nose, and a little to the side so that its face shows.
    fn seat_for_treat(&self) -> Vec3 {
        self.treat.map_or(self.pup.at, |treat| treat - vec3(0.36, 0.0, 0.34))
    }

    fn beg(&mut self) {
        let seat = yard::clear(self.seat_for_treat(), crate::pup::GIRTH);
        if self.pup.phase == Phase::Approach {
            if self.reach(seat, RUN) {
                self.pup.enter(Phase::Act);
            }
        } else if (seat - self.pup.at).norm() > 0.45 {
            self.pup.enter(Phase::Approach);
        } else {
            self.pup.face(0.25);
            self.cue_every(120, 30, Cue::Whine);
        }
    }

    fn eat(&mut self) {
        if self.pup.phase == Phase::Approach {
            let seat = self.seat_for_treat();
            if (seat - self.pup.at).norm() < 0.4 || self.reach(seat, RUN) {
                self.pup.enter(Phase::Act);
                self.pup.hop(2.0);
            }
            return;
        }
        self.pup.face(0.25);
        if self.pup.ticks == 10 {
            self.treat = None;
            self.pup.cheer(0.2);
            self.pup.energy = approach(self.pup.energy, 1.0, 0.1);
        }
        if self.pup.ticks < 100 {
            self.cue_every(20, 10, Cue::Chomp);
        }
        self.rest_after(140);
    }

    fn tug(&mut self) {
        let is_held = self.hand.grip == Grip::Rope;
        let length = Pup::REACH + 0.8 * yard::ROPE_LENGTH;
        if self.pup.phase == Phase::Approach {
            // From behind and to one side, both its face and the rope show.
            let side = if self.rope_end.x > self.pup.at.x { -1.0 } else { 1.0 };
            let stand = self.rope_end + vec3(0.66 * side, 0.0, -0.75) * length;
            if self.pup.carries == Some(Toy::Rope) || self.reach(stand, RUN) {
                self.pup.carries = Some(Toy::Rope);
                self.pup.enter(Phase::Act);
            }
            return;
        }
        let pup = &mut self.pup;
        let speed = pup.speed;
        pup.face_point(self.rope_end);
        let heave = 0.06 * math::sin(pup.ticks as f32 * (TAU / 45.0));
        let slack = (self.rope_end - pup.at).norm() - length + heave;
        pup.speed = approach(speed, (slack * 8.0).clamp(-1.2, RUN), 20.0 * DT);
        pup.cheer(0.04 * DT);
        self.cue_every(75, 10, Cue::Growl);
        if is_held && self.pup.ticks > 0 {
            self.pup.phase = Phase::Finish;
        } else if !is_held && (self.pup.phase == Phase::Finish || self.pup.ticks > 170) {
            self.start(Parade);
        }
    }

    fn parade(&mut self) {
        if self.pup.ticks == 0 && self.pup.phase == Phase::Act {
            self.pup.goal = self.pup.at.clamp(yard::MIN * 0.45, yard::MAX * 0.45);
        }
        if self.pup.phase == Phase::Act {
            let (sin, cos) = math::sin_cos(self.pup.ticks as f32 * 0.027 - 1.9);
            self.pup.run_to(self.pup.goal + vec3(0.9 * sin, 0.0, 0.6 * cos), 1.15);
            if self.pup.ticks > 250 {
                self.pup.enter(Phase::Finish);
                self.pup.cheer(0.15);
            }
        } else {
            self.pup.face_player(SITTING);
            self.rest_after(70);
        }
    }

    fn playbow(&mut self) {
        self.pup.face_player(1.25);
        self.cue_at(22, Cue::Bark);
        self.cue_at(44, Cue::Bark);
        if self.pup.ticks > 85 {
            self.pup.cheer(0.2);
            self.start(Zoomies);
        }
    }

    fn zoomies(&mut self) {
        const MIDDLE: Vec3 = vec3(-0.1, 0.0, 0.55);
        const RADII: Vec3 = vec3(1.75, 1.0, 1.15);
        // It chases a point that is always some way ahead of it on the ring.
        let from = (self.pup.at - MIDDLE) / RADII;
        let angle = math::atan2(from.x, from.z);
        let (sin, cos) = math::sin_cos(angle + 0.8);
        self.pup.run_to(MIDDLE + vec3(sin, 0.0, cos) * RADII, DASH);
        self.cue_every(110, 50, Cue::Yip);
        if self.pup.ticks > 270 && (-1.2..-0.6).contains(&angle) || self.pup.ticks > PATIENCE {
            self.start(Flop);
        }
    }

    fn flop(&mut self) {
        self.pup.face_player(1.0);
        self.rest_after(220);
    }
}
