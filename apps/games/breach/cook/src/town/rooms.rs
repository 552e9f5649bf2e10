//! Works out from the plan what can be seen from where. The streets are open to the sky, so the cooker's portals
//! would hide little.

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use grapnel_cook::ir::Rooms;
use grapnel_scene::pvs::Fork;

use super::buildings::{SIDE, metres, skyline};

/// The heights between the layers of rooms. A player who jumps from the street stays in the first layer, and one who
/// jumps from the flat roof in the second. The rest see everything.
const HEIGHTS: [f32; 5] = [-1.0, 2.9, 5.9, 9.2, 30.0];
const LAYERS_WITH_PLAYERS: i32 = 2;
/// The cells by which houses are shrunk, so that a sightline that grazes one is kept.
const MARGIN: f32 = 0.12;

/// A box of cells, and of layers along Y.
#[derive(Clone, Copy)]
struct Room {
    low: IVec3,
    high: IVec3,
}

impl Room {
    /// The corners of its ceiling, in cells across and in metres up. No point of it is seen better than those.
    fn top_corners(&self) -> [Vec3; 4] {
        let (low, high) = (self.low.as_vec3() + 0.02, self.high.as_vec3() - 0.02);
        [low, low.with_x(high.x), low.with_z(high.z), high]
            .map(|corner| corner.with_y(HEIGHTS[self.high.y as usize]))
    }
}

pub fn build() -> Rooms {
    let mut forks = Vec::new();
    let mut rooms = Vec::new();
    let whole = Room { low: IVec3::ZERO, high: IVec3::new(SIDE, HEIGHTS.len() as i32 - 1, SIDE) };
    divide(whole, &mut forks, &mut rooms);
    let sees = |viewer: &Room| {
        let shows = |room: &Room| {
            let is_seen_from = |eye: Vec3| room.top_corners().into_iter().any(|corner| is_clear(eye, corner));
            viewer.low.y >= LAYERS_WITH_PLAYERS || viewer.top_corners().into_iter().any(is_seen_from)
        };
        let byte = |eight: &[Room]| eight.iter().rfold(0, |bits, room| bits << 1 | u8::from(shows(room)));
        rooms.chunks(8).map(byte).collect()
    };
    Rooms { forks, sees: rooms.iter().map(sees).collect() }
}

/// Halves a box until it is a room, and gives the link to it.
fn divide(room: Room, forks: &mut Vec<Fork>, rooms: &mut Vec<Room>) -> i32 {
    let size = room.high - room.low;
    let widest = if room.low.y < LAYERS_WITH_PLAYERS { 1 } else { 2 };
    if size.y == 1 && size.max_element() <= widest {
        if widest == 1 && skyline(room.low.xz()) > HEIGHTS[room.high.y as usize] {
            return Fork::OUTSIDE;
        }
        rooms.push(room);
        return !(rooms.len() as i32 - 1);
    }
    let axis = if size.y > 1 { 1 } else { size.max_position() };
    let middle = room.low[axis] + size[axis] / 2;
    let distance = if axis == 1 { HEIGHTS[middle as usize] } else { metres(Vec2::splat(middle as f32)).x };
    let (mut front, mut back) = (room, room);
    front.low[axis] = middle;
    back.high[axis] = middle;
    let own = forks.len();
    forks.push(Fork { normal: Vec3::AXES[axis], distance, links: [0; 2] });
    forks[own].links = [divide(front, forks, rooms), divide(back, forks, rooms)];
    own as i32
}

fn is_clear(from: Vec3, to: Vec3) -> bool {
    let steps = (2.0 * from.xz().distance(to.xz())) as u32;
    (1..steps).all(|step| {
        let point = from.lerp(to, step as f32 / steps as f32);
        let offsets = [IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)];
        offsets
            .into_iter()
            .any(|offset| skyline((point.xz() + offset.as_vec2() * MARGIN).as_ivec2()) <= point.y)
    })
}
