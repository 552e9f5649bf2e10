//! Lays out each room: its floor, and where its things, enemies and cameras are.

use glam::{Vec3, Vec3Swizzles};
use precinct_rules::camera::Coverage;
use precinct_rules::campaign::{EnemyStart, Room, Spot, ThingKind};
use precinct_rules::script::Condition;
use precinct_rules::{EnemyKindId, RoomId};

use super::declarations::{Start, only_title};
use super::names::{FlagUse, Names};
use super::places::Placing;
use super::things::ThingSource;
use super::{Compiler, MOST_MISTAKES};
use crate::floor::{self, Site};
use crate::{Line, Mistake};

const MOST_THINGS: usize = 100;
const MOST_ENEMIES: usize = 12;
const MOST_CAMERAS: usize = 32;
/// Metres by which a body that is placed where it does not fit is moved without complaint.
const MOST_NUDGE: f32 = 0.75;

/// What is kept of a room's lines until its scripts are compiled.
pub(super) struct Layout<'a> {
    pub things: Vec<ThingSource<'a>>,
    pub enter: Option<&'a Line>,
    thing_names: Names,
    enemy_names: Names,
    camera_names: Names,
}

/// Adds a name to those of a room.
fn add_name(names: &mut Names, name: &str, most: usize, line: &Line) -> Result<(), Mistake> {
    let keyword = line.keyword();
    if names.list.len() == most {
        return Err(line.mistake(format!("a room has at most {most} lines like this")));
    }
    match names.add(name.into()) {
        true => Ok(()),
        false if matches!(keyword.as_str(), "pickup" | "person" | "enemy") => {
            Err(line
                .mistake(format!("this room already has a \"{name}\"; tell them apart with: name {name}_2")))
        }
        false => Err(line.mistake(format!("this room already has a \"{name}\""))),
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn lay_out_rooms(&mut self, start: Option<Start>) -> Vec<Layout<'a>> {
        let rooms = (0..self.source.rooms.len() as u16).map(RoomId);
        rooms.map(|room| self.lay_out(room, start.as_ref().filter(|start| start.room == room))).collect()
    }

    fn lay_out(&mut self, id: RoomId, start: Option<&Start>) -> Layout<'a> {
        let source = &self.source.rooms[id.index()];
        let mistakes_before = self.mistakes.0.len();
        let ends = |own: &Self| {
            [own.campaign.things.len(), own.campaign.enemies.len(), own.campaign.cameras.len()]
                .map(|end| end as u16)
        };
        let firsts = ends(self);
        let mut room = Room {
            name: source.name.clone(),
            title: self.mistakes.note(only_title(&source.line)).unwrap_or_default(),
            fog: self.surveys[id.index()].fog,
            ..Room::default()
        };
        let none = |kind| Names::new(kind, [""; 0]);
        let mut layout = Layout {
            things: Vec::new(),
            enter: None,
            thing_names: none("thing"),
            enemy_names: none("enemy"),
            camera_names: none("camera"),
        };
        for line in &source.line.children {
            self.attempt(|own| own.room_line(id, line, &mut room, &mut layout));
        }
        let lasts = ends(self);
        [room.things, room.enemies, room.cameras] = [0, 1, 2].map(|list| firsts[list]..lasts[list]);
        let has_camera = room.camera_ids().any(|camera| self.campaign[camera].coverage != Coverage::Scripted);
        self.campaign.rooms.push(room);
        self.locations.rooms.push(source.line.location());
        if self.mistakes.0.len() == mistakes_before && mistakes_before < MOST_MISTAKES {
            if !has_camera {
                self.mistakes.0.push(source.line.mistake("this room has no camera"));
            }
            self.attempt(|own| own.lay_floor(id, start));
        }
        layout
    }

    fn room_line(
        &mut self,
        id: RoomId,
        line: &'a Line,
        room: &mut Room,
        layout: &mut Layout<'a>,
    ) -> Result<(), Mistake> {
        let mut words = line.arguments();
        match line.keyword().as_str() {
            "door" | "thing" | "pickup" | "person" => {
                let (thing, source) = self.thing(id, line)?;
                add_name(&mut layout.thing_names, &thing.name, MOST_THINGS, line)?;
                layout.things.push(source);
                self.campaign.things.push(thing);
                self.locations.things.push(line.location());
            }
            "enemy" => {
                let enemy = self.enemy(id, line)?;
                add_name(&mut layout.enemy_names, &enemy.name, MOST_ENEMIES, line)?;
                self.campaign
                    .enemies
                    .push(EnemyStart { name: format!("{}/{}", room.name, enemy.name), ..enemy });
                self.locations.enemies.push(line.location());
            }
            "camera" => {
                let camera = self.camera(id, line)?;
                add_name(&mut layout.camera_names, &camera.name, MOST_CAMERAS, line)?;
                self.campaign.cameras.push(camera);
                self.locations.cameras.push(line.location());
            }
            "prop" => {
                let name = words.name("the prop's name")?;
                let when =
                    if words.accept("if") { self.condition(line, &mut words)? } else { Condition::always() };
                words.end()?;
                room.props.push((name, when));
            }
            "music" => {
                room.music = Some(self.music.list[usize::from(self.music.read(&mut words)?)].clone());
                words.end().and(line.childless())?;
            }
            "enter" if layout.enter.replace(line).is_some() => {
                return Err(line.mistake("there is another enter line"));
            }
            "enter" => words.end()?,
            _ => {}
        }
        Ok(())
    }

    fn enemy(&mut self, room: RoomId, line: &Line) -> Result<EnemyStart, Mistake> {
        line.childless()?;
        let mut words = line.arguments();
        let kind = EnemyKindId(self.enemy_kinds.read(&mut words)?);
        let mut name = self.campaign[kind].name.clone();
        let mut placing = Placing::default();
        let mut when = Condition::always();
        let mut sets = None;
        while words.peek().is_some() {
            match () {
                _ if self.placing_option(room, &mut words, &mut placing)? => {}
                _ if words.accept("name") => name = words.name("its name")?,
                _ if words.accept("sets") => sets = Some(self.flag(line, &mut words, FlagUse::Set)?),
                _ if words.accept("if") => when = self.condition(line, &mut words)?,
                _ => return Err(words.expected("name, at, facing, sets or if")),
            }
        }
        let placing = self.or_marker(room, placing, &name, line)?;
        let spot = Spot { room, position: placing.point(), yaw: placing.yaw.unwrap_or_default() };
        Ok(EnemyStart { name, kind, spot, when, sets })
    }

    /// Works out the floor, and stands on it all that walks.
    fn lay_floor(&mut self, id: RoomId, start: Option<&Start>) -> Result<(), Mistake> {
        let (room, survey) = (&self.campaign[id], &self.surveys[id.index()]);
        let things = room.thing_ids().map(|thing| &self.campaign[thing]);
        let doors = things.clone().filter(|thing| matches!(thing.kind, ThingKind::Door(_)));
        let mut entrances: Vec<Vec3> = start
            .map(|start| start.placing.point())
            .into_iter()
            .chain(doors.map(|door| door.spot.position))
            .collect();
        if entrances.is_empty() {
            entrances.extend(survey.markers.iter().map(|marker| marker.position));
        }
        let standing = things
            .clone()
            .filter(|thing| matches!(thing.kind, ThingKind::Person(..)) && thing.when.is_always());
        let site = Site {
            solid: &survey.solid,
            people: standing.map(|person| person.spot.position.xz()).collect(),
            sights: things
                .map(|thing| thing.spot.position)
                .chain(entrances.first().copied())
                .map(Vec3::xz)
                .collect(),
            entrances,
        };
        let floor = floor::build(&site).map_err(|cause| self.locations.rooms[id.index()].mistake(cause))?;
        self.campaign.rooms[id.index()].floor = floor;
        self.choose_approaches(id);
        for enemy in self.campaign[id].enemy_ids() {
            let spot = self.stand(self.campaign[enemy].spot);
            let spot = self
                .mistakes
                .note(spot.map_err(|cause| self.locations.enemies[enemy.index()].mistake(cause)));
            self.campaign.enemies[enemy.index()].spot = spot.unwrap_or_default();
        }
        if let Some(Start { placing, line, .. }) = start {
            let spot = Spot { room: id, position: placing.point(), yaw: placing.yaw.unwrap_or_default() };
            self.campaign.start = self.stand(spot).map_err(|cause| line.mistake(cause))?;
        }
        Ok(())
    }

    /// The nearest spot where a body fits.
    pub(super) fn stand(&self, spot: Spot) -> Result<Spot, String> {
        let position = floor::nearest(&self.campaign[spot.room].floor, spot.position.xz());
        match position.xz().distance(spot.position.xz()) {
            ..=MOST_NUDGE => Ok(Spot { position, ..spot }),
            _ => Err(format!(
                "nobody can stand there; the nearest floor is at {:.1} {:.1}",
                position.x, position.z
            )),
        }
    }
}
