//! What a player can use in a room: doors, things, pickups and people.

use glam::{Vec2, Vec3, Vec3Swizzles};
use grapnel_hal::UnknownName;
use grapnel_sim::math::{self, Norm};
use precinct_rules::body::yaw_of;
use precinct_rules::campaign::{Spot, Thing, ThingKind};
use precinct_rules::script::{Condition, Op};
use precinct_rules::{FactId, ItemId, OpId, PersonId, RoomId, ThingId};

use super::Compiler;
use super::declarations::titled;
use super::places::Placing;
use super::script::Script;
use crate::{Line, Mistake, floor};

const REACH: f32 = 1.3;
/// Metres from a thing at which a player stands to use it, and from a door on coming in.
const COMFORTABLE: f32 = 0.7;
/// A walker stops within about this many metres of where it meant to, so an approach leaves that much reach to spare.
const SPARE_REACH: f32 = 0.12;
/// By how much a thing must be the one that is meant, for the same reason.
const SPARE_MISS: f32 = 0.25;

/// What a thing's line says of its script.
pub(super) struct ThingSource<'a> {
    line: &'a Line,
    /// The condition and the key that open a door, and the name of the place that it leads to.
    opens: Condition,
    key: Option<ItemId>,
    arrive: Option<String>,
    /// How many a pickup gives, and the fact that it has been taken.
    count: u16,
    taken: FactId,
}

impl<'a> Compiler<'a> {
    pub(super) fn thing(
        &mut self,
        room: RoomId,
        line: &'a Line,
    ) -> Result<(Thing, ThingSource<'a>), Mistake> {
        let mut name = line.arguments().name("a name")?;
        let (mut title, mut words) = titled(line)?;
        let has_title = line.arguments().nth(1) != words.peek();
        let mut kind = match line.keyword().as_str() {
            "door" if words.accept("to") => ThingKind::Door(RoomId(self.rooms.read(&mut words)?)),
            "door" => return Err(words.expected("\"to\" and a room, after the door's name")),
            "pickup" => ThingKind::Pickup(self.item(&mut line.arguments())?),
            "person" => ThingKind::Person(PersonId(self.people.read(&mut line.arguments())?), None),
            _ => ThingKind::Scenery,
        };
        match kind {
            _ if has_title => {}
            ThingKind::Door(to) => title = titled(&self.source.rooms[to.index()].line)?.0,
            ThingKind::Pickup(item) => title.clone_from(&self.campaign[item].title),
            ThingKind::Person(person, _) => title.clone_from(&self.campaign[person].title),
            ThingKind::Scenery => {}
        }
        let mut source = ThingSource {
            line,
            opens: Condition::always(),
            key: None,
            arrive: None,
            count: 1,
            taken: FactId(0),
        };
        let mut placing = Placing::default();
        let mut when = Condition::always();
        let mut reach = REACH;
        while words.peek().is_some() {
            match &mut kind {
                _ if self.placing_option(room, &mut words, &mut placing)? => {}
                _ if words.accept("reach") => reach = words.number_in("the reach", 0.5..=10.0)?,
                _ if words.accept("name") => name = words.name("its name")?,
                ThingKind::Door(_) if words.accept("if") => {
                    source.opens = self.condition(line, &mut words)?
                }
                _ if words.accept("if") => when = self.condition(line, &mut words)?,
                ThingKind::Door(_) if words.accept("key") => {
                    source.key = Some(self.lasting_item(&mut words)?)
                }
                ThingKind::Door(_) if words.accept("arrive") => {
                    source.arrive = Some(words.name("a door or a marker")?)
                }
                ThingKind::Door(_) => return Err(words.expected("at, arrive, key, reach or if")),
                ThingKind::Pickup(item) if words.accept("count") => {
                    source.count = self.count_of(*item, &mut words)?
                }
                ThingKind::Pickup(_) => return Err(words.expected("count, name, at, facing, reach or if")),
                ThingKind::Person(_, pose) if words.accept("pose") => {
                    *pose = Some(words.word("a clip's name")?.into())
                }
                ThingKind::Person(..) => return Err(words.expected("name, at, facing, pose, reach or if")),
                ThingKind::Scenery => return Err(words.expected("at, reach or if")),
            }
        }
        if let ThingKind::Pickup(_) = kind {
            source.taken = self.new_fact(format!("pickup {}/{name}", self.source.rooms[room.index()].name));
            when = when.and(source.taken, false);
        }
        let placing = self.or_marker(room, placing, &name, line)?;
        let spot = Spot { room, position: placing.point(), yaw: placing.yaw.unwrap_or(std::f32::consts::PI) };
        let thing = Thing {
            name,
            title,
            kind,
            spot,
            reach,
            approach: Vec2::ZERO,
            when,
            script: OpId(0),
            with: Vec::new(),
        };
        Ok((thing, source))
    }

    /// Finds, for each thing of a room, a place from which it and no other is used.
    pub(super) fn choose_approaches(&mut self, room: RoomId) {
        for id in self.campaign[room].thing_ids() {
            let (thing, floor) = (&self.campaign[id], &self.campaign[room].floor);
            let others = self.campaign[room]
                .thing_ids()
                .filter(|&other| other != id)
                .map(|other| &self.campaign[other]);
            let near: Vec<&Thing> = others
                .filter(|other| other.distance(thing.spot.position) < thing.reach + other.reach)
                .collect();
            let rivals = |feet: Vec3, spare: f32| {
                let yaw = yaw_of((thing.spot.position - feet).xz());
                let own = thing.miss(feet, yaw).unwrap_or_default();
                near.iter().filter(move |other| other.miss(feet, yaw).is_some_and(|miss| miss <= own + spare))
            };
            let cost = |feet: Vec3| {
                let is_behind_a_wall = !floor.can_see(feet.xz(), feet.lerp(thing.spot.position, 0.5).xz());
                let rivals =
                    rivals(feet, SPARE_MISS).map(|other| if other.when.is_always() { 20.0 } else { 10.0 });
                let awkwardness =
                    (thing.distance(feet) - COMFORTABLE).abs() - floor.clearance(feet.xz()).min(0.4);
                rivals.sum::<f32>() + awkwardness + 5.0 * f32::from(is_behind_a_wall)
            };
            let within = floor::places_within(floor, thing.spot.position.xz(), thing.reach - SPARE_REACH);
            let best = within.map(|feet| (cost(feet), feet)).min_by(|a, b| a.0.total_cmp(&b.0));
            let feet = best.map_or_else(|| floor::nearest(floor, thing.spot.position.xz()), |(_, feet)| feet);
            let flaw = match rivals(feet, 0.0).find(|other| other.when.is_always()) {
                _ if best.is_none() => Some(format!(
                    "nobody can reach \"{}\": the nearest floor is {:.1} m from it, at {:.1} {:.1}; move it, or give it more reach",
                    thing.name,
                    thing.distance(feet),
                    feet.x,
                    feet.z
                )),
                Some(other) => Some(format!(
                    "\"{}\" is so close that it is always used in place of \"{}\"",
                    other.name, thing.name
                )),
                None => None,
            };
            self.flaws.extend(flaw.map(|cause| self.locations.things[id.index()].mistake(cause)));
            self.campaign.things[id.index()].approach = feet.xz();
        }
    }

    pub(super) fn doors(&self, room: RoomId) -> impl Iterator<Item = &Thing> + Clone {
        let things = self.campaign[room].thing_ids().map(|id| &self.campaign[id]);
        things.filter(|thing| matches!(thing.kind, ThingKind::Door(_)))
    }

    /// Where a player stands who comes in by the door or at the marker with this name.
    pub(super) fn arrival(&self, room: RoomId, name: &str) -> Result<Spot, String> {
        if let Some(door) = self.doors(room).find(|door| door.name == name) {
            return Ok(self.inside(door));
        }
        let marker = self.marker(room, name).map_err(|unknown| {
            let names = self.doors(room).map(|door| &door.name).chain(&unknown.nearest);
            format!("in {}, {}", self.campaign[room].name, UnknownName::new("door or marker", name, names))
        })?;
        self.stand(Spot { room, position: marker.position, yaw: marker.yaw() })
    }

    /// A step inside a door, with one's back to it.
    pub(super) fn inside(&self, door: &Thing) -> Spot {
        let floor = &self.campaign[door.spot.room].floor;
        let threshold = floor::nearest(floor, door.spot.position.xz()).xz();
        let own = math::facing(door.spot.yaw).xz();
        let leads_in =
            floor.can_walk(threshold, threshold + own * 0.5) && !floor.can_walk(threshold, threshold - own);
        let inward = if leads_in { own } else { floor.sample(threshold).1.unit_or(own) };
        let mut point = threshold;
        for _ in 0..14 {
            if point.distance(door.spot.position.xz()) < COMFORTABLE {
                point = floor.slide(point, inward * 0.05);
            }
        }
        Spot {
            room: door.spot.room,
            position: Vec3::new(point.x, floor.height(point), point.y),
            yaw: yaw_of(inward),
        }
    }

    pub(super) fn compile_thing(&mut self, id: ThingId, source: &ThingSource) {
        let Thing { name, kind, spot, .. } = self.campaign[id].clone();
        let line = source.line;
        let mut script = Script::new(format!("{}/{name}", self.campaign[spot.room].name), Some(spot.room));
        let (withs, lines): (Vec<&Line>, Vec<&Line>) =
            line.children.iter().partition(|child| child.keyword() == "@with");
        let start = self.here();
        match kind {
            ThingKind::Door(to) => _ = self.attempt(|own| own.open_door(id, to, source)),
            ThingKind::Pickup(item) => {
                self.emit(Op::Set(source.taken, true), line);
                self.give(item, source.count, line);
            }
            ThingKind::Scenery | ThingKind::Person(..) => {}
        }
        match kind {
            _ if !lines.is_empty() => self.block(&lines, &mut script),
            ThingKind::Door(_) => _ = self.emit(Op::Say(None, "It is locked.".into()), line),
            ThingKind::Pickup(_) => {}
            _ => _ = self.emit(Op::Say(None, "Nothing of note.".into()), line),
        }
        self.emit(Op::Stop, line);
        let mut with: Vec<(ItemId, OpId)> = Vec::new();
        for line in withs {
            self.attempt(|own| {
                let mut words = line.arguments();
                let item = own.lasting_item(&mut words)?;
                words.end()?;
                if with.iter().any(|(other, _)| *other == item) {
                    return Err(line.mistake("there is another @with for this item"));
                }
                with.push((item, own.whole_script(line, &mut script)));
                Ok(())
            });
        }
        with.extend(
            source.key.filter(|key| with.iter().all(|(item, _)| item != key)).map(|key| (key, start)),
        );
        let thing = &mut self.campaign.things[id.index()];
        thing.script = start;
        thing.with = with;
    }

    /// Emits the way through a door. What is emitted next runs if it stays shut.
    fn open_door(&mut self, id: ThingId, to: RoomId, source: &ThingSource) -> Result<(), Mistake> {
        let (line, from) = (source.line, self.campaign[id].spot.room);
        let backs: Vec<&Thing> = self.doors(to).filter(|door| door.kind == ThingKind::Door(from)).collect();
        let arrival = match (&source.arrive, backs.as_slice()) {
            (Some(name), _) => self.arrival(to, name).map_err(|cause| line.mistake(cause))?,
            (None, [only]) => self.inside(only),
            (None, backs) => {
                let count = if backs.is_empty() { "no door" } else { "more than one door" };
                let room = &self.campaign[to].name;
                return Err(line.mistake(format!(
                    "{count} of {room} leads back here; say where the player comes in, with \"arrive\""
                )));
            }
        };
        let mut to_shut = vec![self.emit(Op::Unless(source.opens.clone(), OpId(0)), line)];
        if let Some(key) = source.key {
            let unlocked =
                self.new_fact(format!("lock {}/{}", self.campaign[from].name, self.campaign[id].name));
            let past_lock = self.emit(Op::Unless(Condition::of(unlocked, false), OpId(0)), line);
            to_shut.push(self.emit(Op::Unless(Condition::of(key.fact(), true), OpId(0)), line));
            self.emit(Op::Set(unlocked, true), line);
            self.play("unlock", line);
            self.emit(Op::Say(None, format!("You used the {}.", self.campaign[key].title)), line);
            self.patch(past_lock, self.here());
        }
        self.play("door", line);
        self.emit(Op::Go(arrival), line);
        for op in to_shut {
            self.patch(op, self.here());
        }
        self.play("locked", line);
        Ok(())
    }
}
