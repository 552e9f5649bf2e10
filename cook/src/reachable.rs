//! Finds the places that a visitor can walk to in a pack's level, and views from them.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::fmt;

use foldhash::fast::FixedState;
use glam::{Vec2, Vec3};
use grapnel_scene::{Camera, Pack};
use grapnel_sim::solids::{Hull, Impact};
use grapnel_sim::walker::EYE_HEIGHT;
use grapnel_sim::{MoverSettings, Solids, Viewpoint, World, math};

/// About how many places a level's floors are divided into, and the least metres between them.
const PLACES: f32 = 4000.0;
const LEAST_STRIDE: f32 = 1.0;
/// The flood ends after this many traces.
const MOST_TRACES: u32 = 150_000;
/// Metres to the side between tries for a way past an obstacle. No door is narrower.
const DOOR: f32 = 0.7;
/// The least upward part of a floor's normal.
const STEEPEST: f32 = 0.6;
/// Metres between the floors of one square that count as different places.
const STOREY: f32 = 2.0;
/// Metres that a traced point keeps from what it meets.
const GAP: f32 = 0.02;
const PERSON: MoverSettings = MoverSettings::PERSON;
/// The viewer's vertical fields of view in degrees, on foot and in orbit.
const WALKING_FOV: f32 = 63.0;
const ORBITING_FOV: f32 = 40.0;

/// A view that a visitor can have. It prints as `--view` takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReachableView {
    /// Where it is seen from.
    pub eye: Vec3,
    /// A point in the middle of the picture.
    pub target: Vec3,
    /// Degrees from the bottom of the picture to the top.
    pub fov: f32,
}

impl ReachableView {
    /// Rounds to centimetres, so that the printed view is the same view.
    fn new(eye: Vec3, target: Vec3, fov: f32) -> Self {
        let [eye, target] = [eye, target].map(|point| (point * 100.0).round() / 100.0 + 0.0);
        Self { eye, target, fov }
    }

    /// A walker's, with its angles in radians as [`math::direction`] takes them.
    pub fn on_foot(eye: Vec3, yaw: f32, pitch: f32) -> Self {
        Self::new(eye, eye + math::direction(yaw, pitch) * 10.0, WALKING_FOV)
    }

    /// The camera that shows it.
    pub fn camera(&self) -> Camera {
        Viewpoint::facing(self.eye, self.target - self.eye, Vec3::Y, self.fov.to_radians()).into()
    }
}

impl fmt::Display for ReachableView {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { eye, target, fov } = self;
        write!(out, "{},{},{},{},{},{},{fov}", eye.x, eye.y, eye.z, target.x, target.y, target.z)
    }
}

/// `count` views, spread over all that can be reached. Those of a model circle it. A pack with no level has none.
pub fn views(pack: &Pack, count: usize) -> Vec<ReachableView> {
    // Multiples of irrational numbers spread evenly, and alike on every run.
    let share = |index: usize, prime: f64| (index as f64 * prime.sqrt()).fract() as f32;
    let angles = |index: usize| (share(index, 5.0) * TAU, (0.5 - share(index, 2.0)) * 0.6);
    if pack.text("viewer") == Some("orbit") {
        let [x, y, z, radius] = ["focus_x", "focus_y", "focus_z", "focus_radius"]
            .map(|name| pack.number(name).unwrap_or_default());
        let center = Vec3::new(x, y, z);
        let circling = |(yaw, pitch): (f32, f32)| {
            let offset = math::direction(yaw, pitch - 0.3) * (radius * 3.0).clamp(0.5, 260.0);
            ReachableView::new(center - offset, center, ORBITING_FOV)
        };
        return (0..count).map(angles).map(circling).collect();
    }
    let Some(places) = Places::find(pack) else { return Vec::new() };
    let eyes = places.spread(count);
    let view = |index: usize| {
        let (yaw, pitch) = angles(index);
        ReachableView::on_foot(eyes[index % eyes.len()], yaw, pitch)
    };
    (0..count).map(view).collect()
}

/// Where a visitor can stand.
pub(crate) struct Places {
    level: World,
    /// Whether a map's hull has found room at each.
    have_room: bool,
    eye_height: f32,
    /// In the order in which they were reached, from the spawn.
    feet: Vec<Vec3>,
}

impl Places {
    /// Floods the level from its spawn, and then from its markers, which lie beyond doors, lifts and teleporters.
    pub fn find(pack: &Pack) -> Option<Self> {
        let level = pack.collision().ok()?;
        let blob = pack.blob(Hull::BLOB);
        let hull = blob.as_deref().and_then(Hull::read);
        let floor_area: f32 = level.triangles().map(|[a, b, c]| (b - a).cross(c - a).y.max(0.0) / 2.0).sum();
        let mut flood = Flood {
            solids: hull.map_or(Solids::new(&level), |hull| Solids::new(&level).with_hull(hull)),
            hull,
            bottom: level.bounds()[0].y - 1.0,
            stride: (floor_area / PLACES).sqrt().max(LEAST_STRIDE),
            traces: 0,
            known: HashSet::default(),
            feet: Vec::new(),
        };
        let spawn = level.spawn().position;
        flood.start(spawn, f32::INFINITY);
        if flood.feet.is_empty() {
            flood.feet.push(spawn);
        }
        for marker in pack.markers().unwrap_or_default().iter() {
            // A lamp or a camera may hang over a ledge that nobody gets to.
            let is_scenery =
                ["light", "env_", "ambient", "info_null", "info_notnull", "info_intermission", "worldspawn"]
                    .iter()
                    .any(|class| marker.class.starts_with(class));
            if marker.brush.is_none() && !is_scenery {
                flood.start(marker.position, STOREY);
            }
        }
        flood.spread();
        let feet = flood.feet;
        let eye_height = hull.map_or(EYE_HEIGHT, |hull| hull.eye_height);
        Some(Self { level, have_room: hull.is_some(), eye_height, feet })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.feet.len()
    }

    /// The eye at a place, if a whole person fits there.
    fn eye(&self, feet: Vec3) -> Option<Vec3> {
        let eye = feet + Vec3::Y * self.eye_height;
        (self.have_room || self.level.nearest(eye, PERSON.radius).is_none()).then_some(eye)
    }

    /// The eyes at up to `count` places, spread evenly from the spawn's on. There is at least one.
    pub fn spread(&self, count: usize) -> Vec<Vec3> {
        let count = count.clamp(1, self.feet.len());
        let start = |part: usize| part * self.feet.len() / count;
        let mut eyes = vec![self.feet[0] + Vec3::Y * self.eye_height];
        for part in 1..count {
            eyes.extend(self.feet[start(part)..start(part + 1)].iter().find_map(|&feet| self.eye(feet)));
        }
        eyes
    }

    /// The eyes at up to `count` of the places that are nearest to `eye`, from every `step`th of them.
    pub fn around(&self, eye: Vec3, count: usize, step: usize) -> Vec<Vec3> {
        let distance = |feet: &Vec3| (*feet + Vec3::Y * self.eye_height).distance_squared(eye).to_bits();
        let mut nearest: Vec<(u32, usize)> = self.feet.iter().map(distance).zip(0..).collect();
        if nearest.len() > count * step {
            nearest.select_nth_unstable(count * step);
            nearest.truncate(count * step);
        }
        nearest.sort_unstable();
        nearest.iter().step_by(step).filter_map(|&(_, place)| self.eye(self.feet[place])).collect()
    }
}

/// Walks outward from some starts, and keeps one place in each square of each storey.
struct Flood<'a> {
    solids: Solids<'a>,
    /// With one, a whole person is traced. Without, a point is, which costs far less and finds every door.
    hull: Option<Hull<'a>>,
    /// The height under all floors.
    bottom: f32,
    /// Metres along a square.
    stride: f32,
    traces: u32,
    known: HashSet<[i32; 3], FixedState>,
    feet: Vec<Vec3>,
}

impl Flood<'_> {
    fn square(&self, feet: Vec3) -> [i32; 3] {
        (feet / Vec3::new(self.stride, STOREY, self.stride) + 0.37).floor().as_ivec3().to_array()
    }

    fn add(&mut self, feet: Vec3) {
        let has_headroom = |flood: &mut Self| {
            flood.hull.is_some() || flood.trace(feet, feet + Vec3::Y * PERSON.height).is_none()
        };
        if !self.known.contains(&self.square(feet)) && has_headroom(self) {
            self.known.insert(self.square(feet));
            self.feet.push(feet);
        }
    }

    /// Adds the floor within `drop` metres under a point, which may be where a person's feet or middle are.
    fn start(&mut self, point: Vec3, drop: f32) {
        let mut tries = [0.1, -0.7, 0.6].into_iter().map(|rise| point + Vec3::Y * rise);
        if let Some(free) = tries.find(|&feet| self.hull.is_none_or(|hull| hull.has_room(feet)))
            && let Some(feet) = self.floor_under(free).filter(|feet| free.y - feet.y <= drop)
        {
            self.add(feet);
        }
    }

    fn spread(&mut self) {
        let mut next = 0;
        while self.traces < MOST_TRACES
            && let Some(&from) = self.feet.get(next)
        {
            next += 1;
            for way in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
                if !self.known.contains(&self.square(from + way * self.stride))
                    && let Some(feet) = self.step(from, way)
                {
                    self.add(feet);
                }
            }
        }
    }

    /// Goes one stride along `way`, first stepping aside if something is in the way.
    fn step(&mut self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let ahead = way * self.stride;
        if let Some(feet) = self.walk(from, ahead) {
            return Some(feet);
        }
        let tries = ((self.stride / DOOR / 2.0).ceil() as u32).min(4);
        let aside = Vec2::new(way.z, -way.x) * (self.stride / 2.0 / tries as f32);
        let mut offsets = (1..=tries).flat_map(|count| [aside * count as f32, aside * -(count as f32)]);
        offsets.find_map(|offset| {
            let beside = self.walk(from, Vec3::new(offset.x, 0.0, offset.y))?;
            self.walk(beside, ahead)
        })
    }

    /// Where a level move ends, up stairs and ledges and down any drop.
    fn walk(&mut self, mut feet: Vec3, mut way: Vec3) -> Option<Vec3> {
        /// Each climbs one ledge.
        const MOST_HOPS: usize = 12;
        for _ in 0..MOST_HOPS {
            let mut farthest = (0.0, feet);
            // A jump clears the most, but would meet the lintel of a low door.
            for rise in [PERSON.jump_height, PERSON.step_height / 2.0] {
                let raised = self.advance(feet, Vec3::Y * rise).1;
                let (share, end) = self.advance(raised, way);
                if share == 1.0 {
                    return self.floor_under(end);
                } else if share > farthest.0 {
                    farthest = (share, end);
                }
                if self.hull.is_none() {
                    break;
                }
            }
            let landed = self.floor_under(farthest.1).filter(|landed| landed.y > feet.y + GAP * 4.0)?;
            way *= 1.0 - farthest.0;
            feet = landed;
        }
        None
    }

    fn floor_under(&mut self, point: Vec3) -> Option<Vec3> {
        let floor = self.trace(point, point.with_y(self.bottom.min(point.y)))?;
        (floor.normal.y > STEEPEST).then_some(floor.position + Vec3::Y * GAP)
    }

    /// The share of `way` that is free, and where that ends.
    fn advance(&mut self, from: Vec3, way: Vec3) -> (f32, Vec3) {
        let impact = self.trace(from, from + way);
        let share = impact.map_or(1.0, |impact| (impact.fraction - GAP / way.length()).max(0.0));
        (share, from + way * share)
    }

    fn trace(&mut self, from: Vec3, to: Vec3) -> Option<Impact> {
        self.traces += 1;
        match self.hull {
            Some(_) => self.solids.sweep_cylinder(PERSON.cylinder(), from, to),
            None => self.solids.ray(from, to),
        }
    }
}
