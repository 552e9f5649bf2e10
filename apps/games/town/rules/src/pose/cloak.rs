//! The cloak: a 7 × 8 cloth pinned across the shoulders.

use core::f32::consts::TAU;

use glam::{Vec3, vec3};
use grapnel_sim::DT;
use grapnel_sim::animation::Transform;
use grapnel_sim::math::{self, Norm, lerp, max, ramp};

use crate::skeleton::{BONES, Bone};

const COLUMNS: usize = 7;
const ROWS: usize = 8;

/// Metres between rows.
const DROP: f32 = 0.112;
/// Metres between columns at the shoulders and at the hem.
const SPACING: [f32; 2] = [0.06, 0.125];
/// Faster air than this, in m/s, would only hold the cloth rigid.
const GALE: f32 = 13.0;

/// A cloth that hangs from the player's shoulders and streams in the wind.
///
/// It is simulated around the chest, in the world's axes, so the player's speed reaches it only as wind.
/// Each column is pulled to its exact length from the top down, so it cannot stretch or blow up.
#[derive(Clone, Debug, Default)]
pub struct Cloak {
    /// The point in the world that [`Self::points`] are measured from.
    pub origin: Vec3,
    /// Rows from the shoulders to the hem, each from the player's left to right.
    pub points: [[Vec3; COLUMNS]; ROWS],
    previous: [[Vec3; COLUMNS]; ROWS],
    ripple: f32,
}

impl Cloak {
    /// Points across.
    pub const COLUMNS: usize = COLUMNS;
    /// Points down.
    pub const ROWS: usize = ROWS;

    pub(super) fn tick(&mut self, joints: &[Transform; BONES], velocity: Vec3, acceleration: Vec3) {
        let (chest, pelvis) = (joints[Bone::Chest as usize], joints[Bone::Pelvis as usize]);
        self.origin = chest.position;
        let [right, up, back] = Vec3::AXES.map(|axis| chest.rotation * axis);
        let across = |column: usize| column as f32 / (COLUMNS / 2) as f32 - 1.0;
        for (column, pin) in self.points[0].iter_mut().enumerate() {
            let x = across(column);
            *pin = right * (0.175 * x) + up * (0.185 - 0.012 * x * x) + back * (0.095 - 0.055 * x * x);
        }

        let wind = (vec3(0.5, 0.0, 0.3) - velocity).at_most(GALE);
        let force = wind.norm() / GALE;
        self.ripple = math::fract(self.ripple + lerp(0.5, 4.6, force) * DT);
        // The body's wake lifts the cloth off the back.
        let steady = wind * 4.2 + back * (9.0 * force) - acceleration * 0.2 - Vec3::Y * 12.0;
        let billow = right.cross(steady).unit() * (2.0 + 105.0 * force);
        let (tank, tank_back) = (pelvis.position - self.origin, pelvis.rotation * Vec3::Z);
        for row in 1..ROWS {
            let down = row as f32 / (ROWS - 1) as f32;
            let (above, rest) = self.points.split_at_mut(row);
            let (above, points) = (&above[row - 1], &mut rest[0]);
            for (column, (point, previous)) in points.iter_mut().zip(&mut self.previous[row]).enumerate() {
                let x = across(column);
                let wave = math::sin(TAU * (self.ripple - 1.15 * down) + 1.1 * x + 1.7 * x * x);
                let push = steady + billow * (wave * down) + right * (x * (2.0 + 13.0 * force));
                (*previous, *point) = (*point, *point + (*point - *previous) * 0.86 + push * (DT * DT));
            }
            let spacing = lerp(SPACING[0], SPACING[1], down);
            for column in [3, 2, 4, 1, 5, 0] {
                let gap = points[column + 1] - points[column];
                // The second term keeps the columns in order, so that the cloth cannot knot.
                let fix = (gap - gap.at_most(spacing)) * 0.5
                    - right * max(0.2 * spacing - 0.5 * gap.dot(right), 0.0);
                points[column] += fix;
                points[column + 1] -= fix;
            }
            for (column, (point, above)) in points.iter_mut().zip(above).enumerate() {
                // The back and the tank are walls rather than solids, so nothing can pass through them.
                let (x, pleat) = (across(column), if column % 2 == 0 { 0.0 } else { 0.03 * down });
                *point +=
                    back * max(0.14 - 0.06 * x * x - point.dot(back), 0.0) * ramp(-0.3, -0.15, point.dot(up));
                let clear =
                    0.225 - 0.07 * x * x * x * x + pleat - 0.3 * max((*point - tank).dot(up) - 0.08, 0.0);
                *point += tank_back * max(clear - (*point - tank).dot(tank_back), 0.0);
                let hung = *above + (*point - *above).unit_or(-up) * DROP;
                // Pulling only the lower point would whip the hem about; the upper one takes the recoil.
                self.previous[row - 1][column] += (hung - *point) * 0.68;
                *point = hung;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::rig::{pitch, yaw};
    use super::*;
    use crate::skeleton::{PLAYER_HEIGHT, Proportions};

    fn joints(rotation: glam::Quat) -> [Transform; BONES] {
        let pelvis = Transform::new(Vec3::ZERO, rotation);
        Proportions::PLAYER.place(pelvis, &[glam::Quat::IDENTITY; BONES], PLAYER_HEIGHT)
    }

    fn hem_after_two_seconds(velocity: Vec3) -> Vec3 {
        let mut cloak = Cloak::default();
        (0..120).for_each(|_| cloak.tick(&joints(yaw(0.0)), velocity, Vec3::ZERO));
        cloak.points[ROWS - 1][3] - cloak.points[0][3]
    }

    #[test]
    fn it_hangs_at_rest_and_streams_at_speed() {
        assert!(hem_after_two_seconds(Vec3::ZERO).y < -0.6);
        assert!(hem_after_two_seconds(Vec3::NEG_Z * 40.0).z > 0.55);
    }

    #[test]
    fn it_keeps_its_size_and_recovers_however_it_is_shaken() {
        let mut cloak = Cloak::default();
        for tick in 0..5_000 {
            let chance = |salt: u32| math::chance(tick / 7 * 8 + salt) * 2.0 - 1.0;
            let shove = vec3(chance(0), chance(1), chance(2)) * 70.0;
            cloak.tick(&joints(yaw(chance(3) * 3.0) * pitch(chance(4) * 3.0)), shove, shove);
            for (above, row) in cloak.points.iter().zip(&cloak.points[1..]) {
                assert!(above.iter().zip(row).all(|(a, b)| (a.distance(*b) - DROP).abs() < 1e-4));
            }
        }
        (0..180).for_each(|_| cloak.tick(&joints(yaw(0.0)), Vec3::ZERO, Vec3::ZERO));
        let hem = cloak.points[ROWS - 1];
        assert!(hem.is_sorted_by(|left, right| left.x < right.x), "knotted: {hem:?}");
        assert!(hem.iter().all(|point| point.y < -0.35 && point.z > 0.1), "caught: {hem:?}");
    }
}
