//! Finds floor on which a player would not be seen.

use std::collections::HashSet;

use glam::{IVec2, Vec3};
use grapnel_sim::world::{self, Stand};
use grapnel_sim::{Viewpoint, World, math};
use precinct_rules::camera::{self, ASPECT, Coverage};
use precinct_rules::floor::{CELL, Floor};
use precinct_rules::{CameraId, RoomId};

use crate::floor::{feet, roomy_cells, spread};
use crate::{Compiled, Mistake, Survey};

/// The heights of a head, a chest and hips. A player is seen if any of them is.
const HEIGHTS: [f32; 3] = [1.55, 1.15, 0.8];
/// Metres from a camera within which nothing is drawn.
const NEAREST: f32 = 0.4;
/// A patch under a quarter of a square metre is crossed in a step, as behind a pillar.
const LEAST_CELLS: usize = 16;

pub(super) fn check(compiled: &Compiled, room: RoomId, survey: &Survey) -> Vec<Mistake> {
    let (campaign, locations) = (&compiled.campaign, &compiled.locations);
    let (floor, fog) = (&campaign[room].floor, campaign[room].fog);
    let opaque = world::encode(&survey.opaque, Stand::default(), &[]).and_then(World::open).ok();
    let shows = |view: &Viewpoint, point: Vec3| {
        let (offset, half_height) = (point - view.eye, math::tan(view.fov / 2.0));
        let depth = offset.dot(view.forward);
        (NEAREST..fog.end).contains(&depth)
            && offset.dot(view.up).abs() <= depth * half_height
            && offset.dot(view.forward.cross(view.up)).abs() <= depth * half_height * ASPECT
            && opaque.as_ref().is_none_or(|opaque| opaque.is_clear(view.eye, point))
    };
    // A camera that has the player keeps them throughout its area, even where another's overlaps it.
    let has =
        |id: CameraId, cell: IVec2| camera::choose(campaign, room, feet(floor, cell), Some(id)) == Some(id);

    let bare =
        roomy_cells(floor).filter(|&cell| camera::choose(campaign, room, feet(floor, cell), None).is_none());
    let bare = patches(floor, bare)
        .map(|patch| format!("no camera shows the floor {patch}: it is in no camera's area"));
    let mut mistakes: Vec<Mistake> = bare.map(|cause| locations.rooms[room.index()].mistake(cause)).collect();
    for id in campaign[room].camera_ids().filter(|&id| campaign[id].coverage != Coverage::Scripted) {
        let location = &locations.cameras[id.index()];
        let mut own = roomy_cells(floor).filter(|&cell| has(id, cell)).peekable();
        if own.peek().is_none() {
            mistakes.push(location.mistake("this camera is never used, since no floor is its own"));
        }
        let unseen = own.filter(|&cell| {
            let (feet, view) = (feet(floor, cell), campaign[id].view(feet(floor, cell)));
            !HEIGHTS.iter().any(|&height| shows(&view, feet + Vec3::Y * height))
        });
        let causes = patches(floor, unseen)
            .map(|patch| format!("this camera does not show a player on its floor {patch}"));
        mistakes.extend(causes.map(|cause| location.mistake(cause)));
    }
    mistakes
}

/// Says where each patch of touching cells is.
fn patches(floor: &Floor, cells: impl Iterator<Item = IVec2>) -> impl Iterator<Item = String> {
    let cells: Vec<IVec2> = cells.collect();
    let mut left: HashSet<IVec2> = cells.iter().copied().collect();
    let patches = cells.into_iter().map(move |first| spread(first, |cell| left.remove(&cell)));
    patches.filter(|patch| patch.len() >= LEAST_CELLS).map(|patch| {
        let corners = [IVec2::min, IVec2::max].map(|extreme| patch.iter().copied().fold(patch[0], extreme));
        let [low, high] = corners.map(|cell| floor.middle(cell));
        let area = patch.len() as f32 * CELL * CELL;
        format!("between {:.1} {:.1} and {:.1} {:.1} ({area:.1} m²)", low.x, low.y, high.x, high.y)
    })
}
