//! A room's cameras.

use glam::{Vec2, Vec3, Vec3Swizzles};
use precinct_rules::RoomId;
use precinct_rules::camera::{Camera, Coverage, Motion};

use super::Compiler;
use crate::{Line, Mistake, Words};

/// How a line says that its camera is aimed.
enum Aim {
    At(Vec3),
    Tracking,
    Moving(Motion),
}

impl Compiler<'_> {
    pub(super) fn camera(&self, room: RoomId, line: &Line) -> Result<Camera, Mistake> {
        line.childless()?;
        let mut words = line.arguments();
        let name = words.name("the camera's name")?;
        let mut eye = None;
        let mut aims = Vec::new();
        let mut coverage = Coverage::Elsewhere;
        let (mut fov, mut roll, mut is_smooth) = (50.0, 0.0, false);
        while words.peek().is_some() {
            match () {
                _ if words.accept("at") => eye = Some(self.place(room, &mut words)?),
                _ if words.accept("look") => aims.push(Aim::At(self.place(room, &mut words)?.0)),
                _ if words.accept("tracking") => aims.push(Aim::Tracking),
                _ if words.accept("rail") => aims.push(Aim::Moving(self.rail(room, &mut words)?)),
                _ if words.accept("following") => {
                    let mut offset = || words.number_in("its distance from the player", -30.0..=30.0);
                    aims.push(Aim::Moving(Motion::Following(Vec3::new(offset()?, offset()?, offset()?))));
                }
                _ if words.accept("area") => coverage = self.area(room, &mut words)?,
                _ if words.accept("scripted") => coverage = Coverage::Scripted,
                _ if words.accept("fov") => fov = words.number_in("the field of view", 10.0..=110.0)?,
                _ if words.accept("roll") => roll = words.number_in("the roll", -90.0..=90.0)?,
                _ if words.accept("smooth") => is_smooth = true,
                _ => {
                    return Err(words.expected(
                        "at, look, tracking, rail, following, area, fov, roll, smooth or scripted",
                    ));
                }
            }
        }
        if aims.len() > 1 {
            return Err(line.mistake("a camera has only one of look, tracking, rail and following"));
        }
        let own_marker = || self.marker(room, &name).map(|marker| (marker.position, Some(marker)));
        let eye = eye
            .map_or_else(own_marker, Ok)
            .map_err(|unknown| line.mistake(format!("it has no \"at\", and {unknown}")));
        let motion = match (aims.pop(), eye) {
            (Some(Aim::Moving(motion)), _) => motion,
            (_, Err(mistake)) => return Err(mistake),
            (Some(Aim::At(target)), Ok((eye, _))) => Motion::Fixed(eye, target),
            (Some(Aim::Tracking), Ok((eye, _))) => Motion::Tracking(eye),
            (None, Ok((eye, Some(marker)))) => Motion::Fixed(eye, eye + marker.rotation * Vec3::NEG_Z),
            (None, Ok((_, None))) => return Err(line.mistake("it needs look, tracking, rail or following")),
        };
        Ok(Camera {
            name,
            motion,
            coverage,
            fov: f32::to_radians(fov),
            roll: f32::to_radians(roll),
            is_smooth,
        })
    }

    fn rail(&self, room: RoomId, words: &mut Words) -> Result<Motion, Mistake> {
        let mut points = vec![self.place(room, words)?.0];
        while words.accept("to") {
            points.push(self.place(room, words)?.0);
        }
        if points.len() > 1 {
            Ok(Motion::Rail(points))
        } else {
            Err(words.expected("\"to\" and the rail's other end"))
        }
    }

    fn area(&self, room: RoomId, words: &mut Words) -> Result<Coverage, Mistake> {
        let Some(first) = words.maybe_number() else {
            let name = words.word("an area: X Z X Z, or a marker")?;
            let marker = self.marker(room, name).map_err(|unknown| words.mistake(unknown))?;
            let axes = marker.transform().matrix3;
            let half = (axes.x_axis.abs() + axes.y_axis.abs() + axes.z_axis.abs()).xz();
            return Ok(Coverage::Area(marker.position.xz() - half, marker.position.xz() + half));
        };
        let mut number = || words.number("the area's corners, as X Z X Z");
        let (a, b) = (Vec2::new(first, number()?), Vec2::new(number()?, number()?));
        Ok(Coverage::Area(a.min(b), a.max(b)))
    }
}
