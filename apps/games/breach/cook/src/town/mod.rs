//! Sandgate, the desert town. North is −Z, and lengths are in metres.

mod buildings;
mod props;
mod rooms;
pub mod textures;

use glam::{Vec3, vec3};
use grapnel_cook::bake::Refinement;
use grapnel_cook::shapes::*;
use grapnel_cook::{Content, Profile, ir};
use grapnel_scene::pack::Brush;
use grapnel_sim::math::{self, Level as _};

use self::textures::Textures;

const DAYLIGHT: ir::Daylight = ir::Daylight {
    to_sun: vec3(-0.45, 0.8, 0.396_863),
    sun: vec3(1.05, 0.92, 0.68),
    above: vec3(0.38, 0.43, 0.58),
    below: vec3(0.6, 0.48, 0.34),
    zenith: [70, 128, 204],
    haze: [226, 220, 204],
    glow: [255, 240, 205],
};

/// Each has its place, its turn in degrees, its width, that of its opening, and its height.
const ARCHES: [([f32; 3], f32, f32, f32, f32); 6] = [
    ([-16.0, 0.0, 8.0], 0.0, 8.0, 5.6, 5.5),
    ([-9.0, 0.0, -2.0], 90.0, 4.0, 3.0, 5.5),
    ([13.0, 0.0, 4.0], 90.0, 4.0, 3.0, 5.5),
    ([19.0, 0.0, -13.0], 0.0, 6.0, 4.6, 6.0),
    ([19.0, 0.0, 13.0], 0.0, 6.0, 4.6, 5.5),
    ([-19.0, 0.0, -14.0], 0.0, 6.0, 4.6, 6.0),
];
const GATE: [f32; 3] = [0.0, 0.0, 9.6];

/// What is seen of a part of the town, and the simpler shapes that stop players and bullets.
#[derive(Clone, Default)]
struct Part {
    seen: MeshBuilder,
    solid: MeshBuilder,
}

impl Part {
    fn both(shape: MeshBuilder) -> Self {
        Self { seen: shape.clone(), solid: shape }
    }

    /// Adds another, which is turned by so many degrees and then moved.
    fn put(&mut self, other: Self, place: [f32; 3], degrees: f32) {
        self.seen += other.seen.turned(degrees).at(place);
        self.solid += other.solid.turned(degrees).at(place);
    }
}

fn triangles(shape: MeshBuilder) -> Vec<[Vec3; 3]> {
    shape.into_triangles().iter().map(|triangle| triangle.map(|corner| corner.position)).collect()
}

pub fn content(profile: &Profile) -> Content {
    let is_small = profile.limits.frame.triangles < 100_000;
    let textures = &Textures::paint(if is_small { 128 } else { 512 });
    let step = if is_small { 2.4 } else { 0.6 };
    let spans = ARCHES
        .map(|(place, degrees, width, ..)| (place, degrees, width))
        .into_iter()
        .chain([(GATE, 0.0, 4.0)]);
    let piers = spans.flat_map(|(place, degrees, width)| {
        [-0.5, 0.5]
            .map(|side| Vec3::from(place) + math::facing((degrees + 90.0).to_radians()) * (side * width))
    });
    let mut town = buildings::build(textures, &piers.collect::<Vec<_>>());
    furnish(&mut town, textures);
    let movers = [("door", props::door_leaf(textures)), ("box", props::wooden_box(textures, 0.7))];
    let solids = movers.clone().map(|(name, part)| (name, triangles(part.solid)));
    let collision = triangles(town.solid);
    let content =
        Content::new().level(town.seen.passable() + entities()).daylight(DAYLIGHT).named("Sandgate");
    let content = content.derived("solids", move |world, _| {
        world.collision.clone_from(&collision);
        world.rooms = Some(rooms::build());
        world.refinement = world.refinement.map(|usual| Refinement { step, finest: step, ..usual });
        for (name, collision) in &solids {
            give_brush(world, name, collision);
        }
        Ok(Content::new())
    });
    let options = grapnel_cook::model::Options { shadow: false, ..Default::default() };
    movers
        .into_iter()
        .fold(content, |content, (name, part)| content.model_with(name, part.seen, options.clone()))
}

/// Makes brush entities of the markers whose `model` is `name`.
fn give_brush(world: &mut ir::World, name: &str, collision: &[[Vec3; 3]]) {
    let corners = || collision.as_flattened().iter().copied();
    let bounds = [corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max)];
    for marker in world.markers.iter_mut().filter(|marker| marker.text("model") == Some(name)) {
        marker.brush = Some(Brush { name: name.into(), bounds, is_drawn: true, is_solid: true });
        marker.name.clear();
    }
    world.brushes.push(ir::Brush { name: name.into(), mesh: None, collision: collision.to_vec() });
}

fn entities() -> MeshBuilder {
    let mut all = marker("spawn").at([0.0, 0.0, 23.0]);
    for [x, z] in
        [[0.0, 1.5], [1.5, -2.5], [5.0, -2.0], [-5.0, -2.0], [6.0, 0.5], [-3.0, 1.5], [3.0, 1.5], [-7.0, 0.0]]
    {
        // Each faces its team's way to the square.
        let spawn = |class, place: Vec3, exit: Vec3| {
            marker(class).turned((exit - place).yaw().to_degrees()).at(place)
        };
        all += spawn("info_player_team1", vec3(x + 2.0, 0.0, 23.5 + z), vec3(7.0, 0.0, 16.0));
        all += spawn("info_player_team2", vec3(x, 0.0, -23.5 - z), vec3(-2.0, 0.0, -16.0));
    }
    let door =
        marker("func_door_rotating").property("model", "door").property("speed", 220).property("wait", 4);
    all += (door.clone().at([-1.5, 0.0, 0.0]) + door.turned(180.0).at([1.5, 0.0, 0.0])).at(GATE);
    all += marker("func_ladder").scaled([0.08, 1.55, 0.45]).at([9.92, 1.55, -5.0]);
    for [x, z, degrees] in
        [[-25.2, -6.6, 10.0], [-12.7, 2.9, -20.0], [9.2, 7.1, 5.0], [25.2, -9.2, 30.0], [-23.2, 11.0, 0.0]]
    {
        all += marker("func_breakable")
            .property("model", "box")
            .property("health", 60)
            .turned(degrees)
            .at([x, 0.0, z]);
    }
    all
}

fn furnish(town: &mut Part, textures: &Textures) {
    for (place, degrees, width, opening, height) in ARCHES {
        town.put(props::arch(textures, width, opening, height), place, degrees);
    }
    town.put(props::gate(textures), GATE, 0.0);
    town.put(props::tunnel_mouth(textures), [4.0, 0.0, -8.0], 0.0);
    town.put(props::tunnel_mouth(textures), [-2.0, 0.0, -18.0], 180.0);
    for (place, degrees) in [([-4.0, 2.1, -13.0], 90.0), ([6.0, 2.1, -12.0], -90.0)] {
        town.put(props::lamp(), place, degrees);
    }
    town.put(props::ladder(textures, 3.0), [10.0, 0.0, -5.0], -90.0);
    town.put(props::low_wall(textures, 2.0), [10.2, 3.0, -7.0], 90.0);
    town.put(props::low_wall(textures, 2.0), [10.2, 3.0, -3.0], 90.0);
    town.put(props::low_wall(textures, 3.0), [13.8, 3.0, -3.5], 90.0);
    town.put(props::low_wall(textures, 4.0), [20.2, 1.2, 1.0], 90.0);
    town.put(props::stairs(textures, 4.0), [24.0, 0.0, 6.0], 0.0);
    town.put(props::stairs(textures, 4.0), [24.0, 0.0, -4.0], 180.0);
    town.put(props::well(textures), [2.0, 0.0, 0.0], 0.0);

    // Each has its place, its turn and its side.
    let boxes = [
        ([-4.9, 0.0, -6.9], 0.0, 1.8),
        ([-3.2, 0.0, -7.2], 12.0, 1.1),
        ([-4.9, 1.8, -6.9], 20.0, 1.1),
        ([5.6, 0.0, 4.6], 15.0, 1.8),
        ([-3.6, 0.0, 5.0], -10.0, 1.1),
        ([-19.5, 0.0, -3.5], 25.0, 1.8),
        ([-18.0, 0.0, -2.3], 5.0, 1.1),
        ([-13.1, 0.0, -10.9], 0.0, 1.8),
        ([-22.9, 0.0, 17.0], 0.0, 1.8),
        ([-15.0, 0.0, 12.9], 8.0, 1.1),
        ([19.0, 0.0, -7.5], -15.0, 1.8),
        ([16.7, 0.0, 9.0], 0.0, 1.1),
        ([25.0, 1.2, 1.0], 10.0, 1.1),
        ([13.0, 0.0, 21.0], 0.0, 1.8),
        ([-9.0, 0.0, 25.0], 0.0, 1.8),
        ([-7.3, 0.0, 25.3], 14.0, 1.1),
        ([-11.0, 0.0, -21.0], 0.0, 1.8),
        ([13.0, 0.0, -18.7], 6.0, 1.1),
        ([9.0, 0.0, -25.0], 0.0, 1.8),
        ([0.7, 0.0, -13.35], 0.0, 1.1),
        ([7.3, 0.0, 12.7], 0.0, 1.1),
    ];
    for (place, degrees, side) in boxes {
        town.put(props::wooden_box(textures, side), place, degrees);
    }
    let jars = [
        [-5.4, 7.4],
        [-25.3, 3.3],
        [-24.5, 3.5],
        [9.4, -0.5],
        [21.4, 21.4],
        [-21.4, -21.4],
        [9.3, 25.3],
        [-7.4, -25.4],
        [25.4, 9.4],
    ];
    for [x, z] in jars {
        town.put(props::jar(), [x, 0.0, z], 40.0 * x);
    }
    for (place, degrees) in
        [([-24.9, 0.0, -2.5], 90.0), ([-24.9, 0.0, 1.0], 90.0), ([-13.1, 0.0, -6.5], -90.0)]
    {
        town.put(props::stall(textures), place, degrees);
    }
    let palms = [
        [-4.6, 2.2, 7.5],
        [8.4, -7.0, 8.5],
        [-24.6, -10.6, 8.0],
        [24.6, -7.0, 9.0],
        [8.4, 19.2, 7.5],
        [-6.6, -24.4, 8.0],
        [-22.6, 20.8, 8.5],
    ];
    for [x, z, height] in palms {
        town.put(props::palm(textures, height), [x, 0.0, z], 70.0 * x + 31.0 * z);
    }
    town.put(props::tower(textures), [-2.0, 7.5, -11.0], 0.0);
    town.put(props::dome(textures, 3.0, 0x3a9aa4), [-9.0, 6.0, 5.0], 0.0);
    town.put(props::dome(textures, 2.6, 0xf0e6d0), [13.0, 6.0, -13.0], 0.0);
    town.put(props::dome(textures, 2.6, 0xd8a850), [13.0, 5.5, 12.0], 0.0);
}
