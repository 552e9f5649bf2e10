//! A wire as it is seen: a 14-point rope that whips out, twangs and sags.

use core::f32::consts::PI;

use glam::Vec3;
use grapnel_sim::DT;
use grapnel_sim::math::{self, Level, Norm, min, ramp};

use crate::wire::{Phase, Wire};

const POINTS: usize = 14;

/// A rope from a winch to its hook.
///
/// Only each point's displacement from the straight line is simulated, as a damped string. That stays
/// stable while the ends fly apart at 190 m/s, which a chain of links would not.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rope {
    /// From the winch to the hook, in the world.
    pub points: [Vec3; POINTS],
    phase: Phase,
    offsets: [Vec3; POINTS],
    velocities: [Vec3; POINTS],
}

impl Rope {
    /// Points from end to end.
    pub const POINTS: usize = POINTS;

    /// Whether any of it is out of the winch.
    pub fn is_out(&self) -> bool {
        self.phase != Phase::Stowed
    }

    pub(super) fn tick(&mut self, winch: Vec3, wire: &Wire, acceleration: Vec3) {
        let before = core::mem::replace(&mut self.phase, wire.phase);
        if !self.is_out() {
            return;
        }
        let span = wire.hook - winch;
        let length = span.norm();
        if wire.phase == Phase::Flying && before != Phase::Flying {
            self.coil((wire.anchor.point - winch).unit());
        }
        // Tension is per tick squared, and must stay under one for the string to be stable.
        let (tension, damping, weight) = match wire.phase {
            Phase::Attached => (0.7, 0.88, 1.0 + 40.0 * ramp(0.0, 0.1 * length + 0.1, wire.length - length)),
            Phase::Flying => (0.05, 0.97, 4.0),
            _ => (0.08, 0.97, 90.0),
        };
        let load = (Vec3::NEG_Y * weight - acceleration * 0.1) * (DT * DT);
        for index in 1..POINTS - 1 {
            let bend = self.offsets[index - 1] + self.offsets[index + 1] - self.offsets[index] * 2.0;
            self.velocities[index] = (self.velocities[index] + bend * tension + load) * damping;
        }
        let slack = min(length / 20.0, 1.0);
        for index in 0..POINTS {
            self.offsets[index] += self.velocities[index];
            // Points crowd toward the winch, where the camera is.
            let t = index as f32 / (POINTS - 1) as f32;
            self.points[index] = winch + span * (t * (0.3 + 0.7 * t)) + self.offsets[index] * slack;
        }
    }

    /// Winds the rope in a loose spiral about its line of flight, as it comes off the drum.
    fn coil(&mut self, along: Vec3) {
        let right = along.to_right().unit_or(Vec3::X);
        self.velocities = [Vec3::ZERO; POINTS];
        for index in 1..POINTS - 1 {
            let t = index as f32 / (POINTS - 1) as f32;
            let (sin, cos) = math::sin_cos(t * 4.0 * PI);
            self.offsets[index] = (right * sin + right.cross(along) * cos) * (0.75 * t * math::sin(PI * t));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_whips_out_then_settles_straight_between_its_ends() {
        let (mut rope, mut wire) = (Rope::default(), Wire::default());
        (wire.phase, wire.hook, wire.length) = (Phase::Flying, Vec3::X * 40.0, 40.0);
        wire.anchor.point = wire.hook;
        let mut stray_after = |ticks: u32, wire: &Wire| {
            (0..ticks).for_each(|_| rope.tick(Vec3::ZERO, wire, Vec3::ZERO));
            assert_eq!(rope.points[0], Vec3::ZERO);
            assert!(rope.points[POINTS - 1].distance(wire.hook) < 1e-4);
            rope.points.iter().map(|point| point.with_x(0.0).length()).fold(0.0, f32::max)
        };
        assert!(stray_after(3, &wire) > 0.2);
        wire.phase = Phase::Attached;
        assert!(stray_after(90, &wire) < 0.03);
        wire.length = 50.0;
        assert!((0.2..1.0).contains(&stray_after(10_000, &wire)), "a slack rope sags, and only so far");
    }
}
