//! Measures how much a level's rooms hide, with the scene's own code.

use glam::{DVec3, Vec3};
use grapnel_hal::{CommandList, Device, Recorder};
use grapnel_scene::pack::{Tree, Writer};
use grapnel_scene::{Daylight, Pack, Scene, Shot, Sphere, Visibility};
use grapnel_sim::walker::EYE_HEIGHT;

use super::RoomGraph;
use super::walls::Wall;
use crate::Profile;
use crate::ir::World;
use crate::reachable::ReachableView;

/// About how many views are tried, and how many of the level's corners in each.
const VIEWS: usize = 64;
const CORNERS: usize = 256;
/// The metres around a corner that stand for what is culled with it.
const CLUSTER_RADIUS: f32 = 0.5;

/// Points over the floors. A large floor has more of them, but not in proportion, so that the ground around a house
/// does not outweigh its rooms.
pub fn eyes(walls: &[Wall]) -> Vec<Vec3> {
    let floors = || walls.iter().filter(|wall| wall.plane.normal.y > 0.7 && wall.area > 1.0);
    let step = floors().map(|floor| floor.area.sqrt()).sum::<f64>() / VIEWS as f64;
    let mut eyes = Vec::new();
    let mut due = 0.0;
    for floor in floors() {
        due += floor.area.sqrt() / step;
        while (eyes.len() as f64) < due {
            let middle = floor.outline.iter().sum::<DVec3>() / floor.outline.len() as f64;
            let [first, second] = [0, 1].map(|next| floor.outline[(eyes.len() + next) % floor.outline.len()]);
            // Multiples of irrational numbers spread evenly, and alike on every run.
            let [along, out] = [2.0f64, 3.0].map(|prime| (eyes.len() as f64 * prime.sqrt()).fract());
            let point = middle.lerp(first.lerp(second, along), out.sqrt() * 0.9);
            eyes.push(point.as_vec3() + Vec3::Y * EYE_HEIGHT);
        }
    }
    eyes
}

/// The share of the corners in view from `eyes` that the rooms hide; `None` if none is in view.
pub fn hidden_share(graph: &RoomGraph, world: &World, eyes: &[Vec3], profile: &Profile) -> Option<f32> {
    let mut writer = Writer::new(profile.tuning(), Daylight { to_sun: Vec3::Y, ..Daylight::default() });
    graph.write(&mut writer);
    let bytes = writer.finish(Vec::new(), Vec::new(), Tree { unit: 1.0, cell: 1.0, ..Tree::default() })?;
    // A profile that no pack can have is reported when the real one is written.
    let mut scene = Scene::new(Pack::open(bytes).ok()?, &mut Device::new(Recorder::default())).ok()?;
    scene.visibility = Visibility::Frustum;

    let vertices = || world.patches.iter().flat_map(|patch| &patch.vertices);
    let corners = vertices().step_by(vertices().count() / CORNERS + 1);
    let balls: Vec<Sphere> =
        corners.map(|corner| Sphere { center: corner.position, radius: CLUSTER_RADIUS }).collect();
    let mut list = CommandList::default();
    let mut in_view = 0;
    let mut hidden = 0;
    for (index, &eye) in eyes.iter().enumerate() {
        let camera = ReachableView::on_foot(eye, index as f32 * 2.4, 0.0).camera();
        let frame = scene.frame(&mut list, &Shot::new(camera, profile.tuning().screen));
        for &ball in balls.iter().filter(|&&ball| frame.is_visible(ball)) {
            in_view += 1;
            hidden += u32::from(!frame.is_unoccluded(ball));
        }
    }
    (in_view > 0).then(|| hidden as f32 / in_view as f32)
}
