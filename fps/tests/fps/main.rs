//! Bodies, entities and paths, in levels that are built from boxes. Lengths are in metres, and a map unit is 1/40 of one.

mod entities;
mod movement;
mod paths;

use glam::{Vec2, Vec3};
use grapnel_cook::ir;
use grapnel_fps::cook::{self, Prepared};
use grapnel_fps::{Body, Intent, Launch, Level, PlayerSize};
use grapnel_scene::pack::{Brush, Marker};
use grapnel_sim::World;

const UNIT: f32 = PlayerSize::METRIC.unit;
const STILL: Intent =
    Intent { movement: Vec2::ZERO, yaw: 0.0, pitch: 0.0, speed: 320.0, jump: false, crouch: false };
/// Toward −Z.
const FORWARD: Intent = Intent { movement: Vec2::Y, ..STILL };

/// Two opposite corners.
type Corners = [[f32; 3]; 2];

fn triangles([low, high]: Corners) -> Vec<[Vec3; 3]> {
    World::cuboid(low.into(), high.into()).unwrap().triangles().collect()
}

/// A level in the making, whose players start at the origin.
struct Builder(ir::World);

impl Builder {
    /// A floor that reaches so far along X and Z.
    fn floor(across: f32, along: f32) -> Self {
        Self(ir::World::default()).solid([[-across, -1.0, -along], [across, 0.0, along]])
    }

    fn solid(mut self, corners: Corners) -> Self {
        self.0.collision.extend(triangles(corners));
        self
    }

    /// A brush entity. Its `targetname` is among its keys, and its marker lies at its low corner.
    fn entity(mut self, class: &str, corners: Corners, keys: &[(&str, &str)]) -> Self {
        let position = Vec3::from(corners[0]);
        let size = Vec3::from(corners[1]) - position;
        let name = format!("*{}", self.0.brushes.len());
        let is_solid = class.starts_with("func_") && !["func_ladder", "func_water"].contains(&class);
        let mut marker = Marker { position, ..Marker::new(class) };
        marker.properties = keys.iter().map(|&(key, text)| (key.into(), text.into())).collect();
        marker.name = marker.text("targetname").unwrap_or_default().into();
        marker.brush =
            Some(Brush { name: name.clone(), bounds: [Vec3::ZERO, size], is_drawn: false, is_solid });
        self.0.markers.push(marker);
        self.0.brushes.push(ir::Brush { name, mesh: None, collision: triangles([[0.0; 3], size.into()]) });
        self
    }

    fn destination(mut self, name: &str, position: [f32; 3]) -> Self {
        let class = "info_teleport_destination".into();
        self.0.markers.push(Marker { position: position.into(), class, ..Marker::new(name) });
        self
    }

    fn prepare(&self, warnings: &mut Vec<String>) -> Prepared {
        cook::prepare(&self.0, &[ir::Stand::default()], |_| false, warnings).unwrap()
    }

    fn play(&self) -> Play {
        let Prepared { data, graph, .. } = self.prepare(&mut Vec::new());
        let level = cook::level(&self.0, data).unwrap();
        let mut play = Play { body: Body::new(Vec3::Y * 0.01, level.size()), level, graph };
        play.run(&STILL, 10);
        play
    }
}

/// One body in a level.
struct Play {
    level: Level,
    graph: grapnel_fps::paths::Graph,
    body: Body,
}

impl Play {
    /// Gives the fall damage, and any launch.
    fn tick(&mut self, intent: &Intent) -> (f32, Option<Launch>) {
        self.level.tick();
        self.level.carry(&mut self.body);
        let moved = self.body.step(&self.level, intent);
        self.level.touch(&self.body);
        (moved.fall_damage(), self.level.launch(&mut self.body))
    }

    /// Gives the highest that the feet have been, in map units.
    fn run(&mut self, intent: &Intent, ticks: u32) -> f32 {
        let height = |_| {
            self.tick(intent);
            self.body.position.y / UNIT
        };
        (0..ticks).map(height).fold(f32::MIN, f32::max)
    }

    /// Along the ground, in map units a second.
    fn speed(&self) -> f32 {
        self.body.velocity.with_y(0.0).length() / UNIT
    }
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}
