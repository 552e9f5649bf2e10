//! Occlusion culling by rooms and portals.
//!
//! The cooker divides a level into rooms, and puts a rectangle, the portal, around each opening between two. A view
//! starts in the camera's room and passes through the portals that it sees, each of which narrows the part of the
//! picture in which the next room can show. Every rounding is toward showing more.

use alloc::{collections::VecDeque, vec, vec::Vec};

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, try_cast_slice};
use glam::{Affine3, Vec2, Vec3};
use grapnel_hal::Polygon;

use crate::math::{Aabb, max, min};
use crate::pack::{Hierarchy, Lists, MeshletPart, Refinement, Writer};
use crate::pvs::{self, Fork};
use crate::{Camera, Pack, Sphere};

/// The names of its blobs: the tree that finds a room, and each room's portals.
const BLOBS: [&str; 2] = ["portals/tree", "portals/rooms"];
/// The name of the blob of [`Lists`] that has the rooms of each refinement, and then those of each part.
pub const CONTENTS_BLOB: &str = "portals/contents";
/// In such a list, a room that always shows.
pub const ANY_ROOM: u32 = u32::MAX;
/// The most forks from the tree's root to a room.
pub const MOST_DEPTH: u8 = 64;
/// Metres by which a drawn corner may lie off the surface that the rooms were made from.
pub const SLACK: f32 = 0.04;
/// A view that meets more portals than this hides nothing, which bounds its time.
const MOST_VISITS: usize = 2048;

/// A rectangle through which one room sees into another.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Portal {
    /// Its middle.
    pub center: Vec3,
    /// The unit vector toward the side that it is looked through from.
    pub normal: Vec3,
    /// From its middle to the middles of two neighbouring sides.
    pub half_sides: [Vec3; 2],
    /// The room beyond it.
    pub room: u32,
}

impl Portal {
    /// A box that stands for many portals to one room. A view that meets it passes on without being narrowed.
    pub fn cuboid(center: Vec3, half_size: Vec3, room: u32) -> Self {
        Self { center, normal: Vec3::ZERO, half_sides: [half_size, Vec3::ZERO], room }
    }
}

/// Adds a level's rooms to a pack. `bounds` are the corners of the box that `forks` divide.
pub fn write(bounds: [Vec3; 2], forks: &[Fork], portals: &[&[Portal]], writer: &mut Writer) {
    writer.blob(BLOBS[0], &[bytes_of(&bounds), cast_slice(forks)].concat());
    writer.blob(BLOBS[1], &Lists::encode(portals));
}

/// Visits the link to each room under `root` that lies within about [`SLACK`] of a triangle, and any
/// [`Fork::OUTSIDE`] there.
pub fn touch(forks: &[Fork], root: i32, triangle: [Vec3; 3], visit: &mut impl FnMut(i32)) {
    descend(forks, root, &Polygon::new(triangle), visit);
}

fn descend(forks: &[Fork], mut link: i32, polygon: &Polygon<Vec3>, visit: &mut impl FnMut(i32)) {
    /// A polygon with this many corners has no room for another cut.
    const FULL: usize = 8;
    while let Some(&Fork { normal, distance, links }) = forks.get(link as usize) {
        let height = |corner: &Vec3| normal.dot(*corner) - distance;
        let heights = polygon.corners().iter().map(height);
        let (low, high) =
            heights.fold((f32::MAX, f32::MIN), |(low, high), own| (min(low, own), max(high, own)));
        if low >= SLACK || high <= -SLACK {
            link = links[usize::from(high <= -SLACK)];
            continue;
        }
        for (link, sign) in links.into_iter().zip([1.0, -1.0]) {
            let mut part = *polygon;
            if link >= 0 && part.corners().len() < FULL {
                part.cut(|corner| height(corner) * sign + SLACK, |a, b, share| a.lerp(*b, share));
            }
            descend(forks, link, &part, visit);
        }
        return;
    }
    visit(link);
}

/// Whether every fork but the first is linked from one earlier fork, within the greatest depth.
fn is_tree(forks: &[Fork]) -> bool {
    let mut depths = vec![0; forks.len()];
    for (index, fork) in forks.iter().enumerate() {
        let below = depths[index] + 1;
        for link in fork.links.into_iter().filter_map(|link| usize::try_from(link).ok()) {
            match depths.get_mut(link) {
                Some(depth @ 0) if link > index && below < MOST_DEPTH => *depth = below,
                _ => return false,
            }
        }
    }
    !forks.is_empty()
}

/// A rectangle of the picture, in tangents of the angles right and up from its centre.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    low: Vec2,
    high: Vec2,
}

impl Window {
    const EMPTY: Self = Self { low: Vec2::MAX, high: Vec2::MIN };

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.low.x > self.high.x || self.low.y > self.high.y
    }

    #[inline(always)]
    fn contains(self, other: Self) -> bool {
        self.low.cmple(other.low).all() && self.high.cmpge(other.high).all()
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    fn intersection(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }
}

/// The rays that a view's pixels look along.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rays {
    eye: Vec3,
    view_from_world: Affine3,
    /// Right, up and forward.
    axes: [Vec3; 3],
    half_extent: Vec2,
    /// The depth in metres at which they start.
    near: f32,
    /// Metres by which either eye of a stereo pair lies to the side.
    aside: f32,
}

impl Rays {
    pub fn new(camera: &Camera, half_extent: Vec2, near: f32, eye_separation: f32) -> Self {
        let Camera { eye, view_from_world, .. } = *camera;
        let axes = [camera.right(), camera.up(), camera.forward()];
        Self { eye, view_from_world, axes, half_extent, near, aside: eye_separation * 0.5 }
    }

    fn whole(&self) -> Window {
        Window { low: -self.half_extent, high: self.half_extent }
    }

    /// The two triangles of the near plane.
    fn starts(&self) -> [[Vec3; 3]; 2] {
        let [right, up, forward] = self.axes;
        let center = self.eye + forward * self.near;
        let across = right * (self.half_extent.x * self.near + self.aside);
        let above = up * (self.half_extent.y * self.near);
        let rising = [center - across - above, center + across + above];
        [center + across - above, center - across + above].map(|third| [rising[0], rising[1], third])
    }

    /// Those of a window's rays that may pass through a portal.
    fn through(&self, outer: Window, portal: &Portal) -> Window {
        let mut window = Window::EMPTY;
        if portal.normal.dot(self.eye - portal.center) < -self.aside - SLACK {
            return window;
        } else if portal.normal == Vec3::ZERO {
            let is_met = self.meet(outer, &Aabb { center: portal.center, extent: portal.half_sides[0] });
            return if is_met { outer } else { window };
        }
        let center = self.view_from_world.transform_point3(portal.center);
        let [u, v] = portal.half_sides.map(|side| self.view_from_world.transform_vector3(side));
        let corners = [center + u + v, center + u - v, center - u - v, center - u + v];
        let mut add = |point: Vec3| {
            let inverse = -1.0 / point.z;
            let aside = Vec2::new(self.aside, 0.0);
            let [low, high] = [point.truncate() - aside, point.truncate() + aside];
            window = window.union(Window { low: low * inverse, high: high * inverse });
        };
        let mut last = corners[3];
        for corner in corners {
            let is_ahead = -corner.z >= self.near;
            if is_ahead != (-last.z >= self.near) {
                add(last.lerp(corner, (last.z + self.near) / (last.z - corner.z)).with_z(-self.near));
            }
            if is_ahead {
                add(corner);
            }
            last = corner;
        }
        window.intersection(outer)
    }

    /// Whether any of a window's rays may meet a box.
    #[inline(always)]
    fn meet(&self, window: Window, aabb: &Aabb) -> bool {
        let ([right, up, forward], offset) = (self.axes, aabb.center - self.eye);
        let is_inside = |normal: Vec3| {
            (normal.dot(offset) + normal.abs().dot(aabb.extent) + self.aside).is_sign_positive()
        };
        is_inside(right - forward * window.low.x)
            && is_inside(forward * window.high.x - right)
            && is_inside(up - forward * window.low.y)
            && is_inside(forward * window.high.y - up)
    }
}

#[derive(Clone, Copy)]
struct Room {
    /// Holds all of it that shows.
    window: Window,
    is_waiting: bool,
}

/// Which of a pack's rooms show in one view, and where.
#[derive(Default)]
pub(crate) struct Portals {
    /// Those of [`BLOBS`]; `None` in a pack without rooms.
    sections: Option<[u32; 2]>,
    /// That of [`CONTENTS_BLOB`].
    contents: Option<u32>,
    rays: Rays,
    rooms: Vec<Room>,
    /// The rooms that show. With none, nothing is known to be hidden.
    shown: Vec<u32>,
    /// The rooms whose windows have grown since their portals were looked through.
    waiting: VecDeque<u32>,
}

/// The box that a pack's rooms fill, and their tree.
fn tree(pack: &Pack, section: u32) -> Option<([Vec3; 2], &[Fork])> {
    let (bounds, forks) = pack.array::<u8>(section)?.split_at_checked(size_of::<[Vec3; 2]>())?;
    Some((bytemuck::pod_read_unaligned(bounds), try_cast_slice(forks).ok()?))
}

fn is_within([low, high]: [Vec3; 2], center: Vec3, radius: f32) -> bool {
    (center - radius).cmpge(low).all() && (center + radius).cmple(high).all()
}

impl Portals {
    pub fn new(pack: &Pack) -> Self {
        let [forks, portals] = BLOBS.map(|name| pack.blob_section(name));
        let open = || {
            let sections = [forks?, portals?];
            let (_, forks) = tree(pack, sections[0]).filter(|(_, forks)| is_tree(forks))?;
            let portals = Lists::<Portal>::read(pack.array(sections[1])?)?;
            let count = (0..=forks.len()).take_while(|&room| portals.get(room).is_some()).count();
            Some(Self {
                sections: Some(sections),
                contents: pack.blob_section(CONTENTS_BLOB),
                rays: Rays::default(),
                rooms: vec![Room { window: Window::EMPTY, is_waiting: false }; count],
                shown: Vec::with_capacity(count),
                waiting: VecDeque::with_capacity(count),
            })
        };
        open().unwrap_or_default()
    }

    /// Finds the rooms that show in a view.
    pub fn look(&mut self, pack: &Pack, rays: impl FnOnce() -> Rays) {
        profiling::scope!("scene::walk_portals");
        let Some(sections) = self.sections else { return };
        self.clear();
        self.rays = rays();
        if self.flood(pack, sections).is_none() {
            self.clear();
        }
    }

    fn clear(&mut self) {
        self.waiting.clear();
        for room in self.shown.drain(..) {
            self.rooms[room as usize] = Room { window: Window::EMPTY, is_waiting: false };
        }
    }

    /// `None` if the view starts outside the rooms, or meets too many portals.
    fn flood(&mut self, pack: &Pack, sections: [u32; 2]) -> Option<()> {
        let (bounds, forks) = tree(pack, sections[0])?;
        let portals = Lists::<Portal>::read(pack.array(sections[1])?)?;
        // Starting at the near plane, and not at the eye, allows for a wall that the plane cuts open.
        let starts = self.rays.starts();
        let mut is_inside = starts.as_flattened().iter().all(|&corner| is_within(bounds, corner, 0.0));
        for triangle in is_inside.then_some(starts)? {
            touch(forks, 0, triangle, &mut |link| {
                is_inside &= self.show(!link as u32, self.rays.whole()).is_some()
            });
        }
        let mut visits = is_inside.then_some(MOST_VISITS)?;
        while let Some(index) = self.waiting.pop_front() {
            let room = &mut self.rooms[index as usize];
            room.is_waiting = false;
            let window = room.window;
            let own = portals.get(index as usize)?;
            visits = visits.checked_sub(own.len())?;
            for portal in own {
                if !self.rooms.get(portal.room as usize)?.window.contains(window) {
                    self.show(portal.room, self.rays.through(window, portal))?;
                }
            }
        }
        Some(())
    }

    /// Widens a room's window. `None` if there is no such room.
    fn show(&mut self, index: u32, window: Window) -> Option<()> {
        let room = self.rooms.get_mut(index as usize)?;
        if window.is_empty() || room.window.contains(window) {
            return Some(());
        }
        if room.window.is_empty() {
            self.shown.push(index);
        }
        room.window = room.window.union(window);
        if !core::mem::replace(&mut room.is_waiting, true) {
            self.waiting.push_back(index);
        }
        Some(())
    }

    #[inline(always)]
    fn hides_in(&self, room: u32, aabb: impl FnOnce() -> Aabb) -> bool {
        self.rooms.get(room as usize).is_some_and(|&Room { window, .. }| {
            window.is_empty() || (window != self.rays.whole() && !self.rays.meet(window, &aabb()))
        })
    }

    /// Whether a ball is hidden in every room that it touches.
    pub fn hides_ball(&self, pack: &Pack, ball: Sphere) -> bool {
        let sections = self.sections.filter(|_| !self.shown.is_empty());
        let Some((bounds, forks)) = sections.and_then(|sections| tree(pack, sections[0])) else {
            return false;
        };
        let ball = Sphere { radius: ball.radius + SLACK, ..ball };
        is_within(bounds, ball.center, ball.radius)
            && pvs::is_hidden_in_every_room(forks, ball, |room| self.hides_in(room, || ball.aabb(1.0)))
    }

    /// The test of a level's refinements and parts for this view; `None` if it would hide none.
    pub fn contents<'a>(&'a self, pack: &'a Pack, hierarchy: Hierarchy<'a>) -> Option<Contents<'a>> {
        let section = self.contents.filter(|_| !self.shown.is_empty())?;
        let Hierarchy { refinements, parts, .. } = hierarchy;
        let rooms = Lists::read(pack.array(section)?)?;
        Some(Contents { portals: self, rooms, refinements, parts, unit: pack.tree().unit })
    }
}

/// Tells what lies outside the windows of all its rooms.
#[derive(Clone, Copy)]
pub(crate) struct Contents<'a> {
    portals: &'a Portals,
    rooms: Lists<'a, u32>,
    refinements: &'a [Refinement],
    parts: &'a [MeshletPart],
    unit: f32,
}

impl Contents<'_> {
    /// `item` counts the refinements, and then the parts.
    #[inline(never)]
    pub fn hides(&self, item: u32) -> bool {
        let bounds = match (item as usize).checked_sub(self.refinements.len()) {
            Some(part) => self.parts.get(part).map(|part| &part.cluster.bounds),
            None => Some(&self.refinements[item as usize].bounds),
        };
        let Some((rooms, bounds)) = self.rooms.get(item as usize).zip(bounds) else { return false };
        let aabb = || {
            let Aabb { center, extent } = bounds.aabb();
            Aabb { center: center * self.unit, extent: extent * self.unit }
        };
        rooms.iter().all(|&room| self.portals.hides_in(room, aabb))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forks_that_loop_or_meet_are_no_tree() {
        let forks = |links: &[[i32; 2]]| -> Vec<Fork> {
            links.iter().map(|&links| Fork { links, ..Fork::default() }).collect()
        };
        assert!(is_tree(&forks(&[[1, !0], [!1, Fork::OUTSIDE]])));
        for faulty in [&[[0, !0]][..], &[[1, 1], [!0, !1]], &[[2, !0], [!0, !1]], &[]] {
            assert!(!is_tree(&forks(faulty)), "{faulty:?}");
        }
        let chain: Vec<_> = (1..=100).map(|next| [if next < 100 { next } else { !0 }, !0]).collect();
        assert!(!is_tree(&forks(&chain)));
    }
}
