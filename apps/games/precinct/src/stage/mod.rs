//! Draws the room that a player is in, and all that is in it.

mod cast;
mod figure;

use alloc::format;

use grapnel_runtime::hal::{Beam, Blend, Command, Haze, HazeCurve, Light};
use grapnel_runtime::prelude::*;
use grapnel_runtime::scene::Shot;
use precinct_rules::body::Activity;
use precinct_rules::camera::ASPECT;
use precinct_rules::campaign::ThingKind;
use precinct_rules::light::LightGrid;
use precinct_rules::{Happening, ItemId};

use self::cast::Cast;
use self::figure::{Actor, Figure};
use crate::Game;
use crate::local::{LocalPlayer, Page};

/// Metres to what lies at the screen itself in stereo: about the nearest that a camera has a figure.
const CONVERGENCE: f32 = 2.5;
/// The share of its light that a room keeps behind an item on show.
const DIMMED: f32 = 0.22;
/// Radians from the bottom of the picture to its top, for that item.
const ITEM_FOV: f32 = 0.5;
const ITEM_LIGHT: Light = Light {
    ambient: Vec3::splat(0.26),
    beams: [
        Beam { direction: vec3(-0.48, 0.64, 0.6), color: vec3(0.42, 0.38, 0.3) },
        Beam { direction: vec3(0.8, -0.36, 0.48), color: vec3(0.08, 0.11, 0.18) },
    ],
};
/// A weapon in a hand, whose +Y runs along the fingers.
const GRIP: Transform =
    Transform::new(vec3(0.0, 0.07, 0.02), Quat::from_xyzw(-0.707_106_77, 0.0, 0.0, 0.707_106_77));
/// Tells apart players who share a figure.
const TINTS: [Color; 4] =
    [Color::WHITE, Color::rgb(170, 200, 255), Color::rgb(255, 190, 160), Color::rgb(180, 255, 180)];
/// Ticks between two glints of a pickup.
const GLINT_TICKS: u32 = 80;
const GLINT: ParticleKind = ParticleKind {
    color: Color::rgb(255, 246, 214),
    radii: [0.2, 0.05],
    ticks: 30,
    lift: 0.0,
    ..ParticleKind::SPARK
};
const FLASH: ParticleKind = ParticleKind { radii: [0.5, 0.25], ticks: 6, lift: 0.0, ..ParticleKind::SPARK };
const IMPACT: ParticleKind =
    ParticleKind { color: Color::rgb(255, 150, 90), radii: [0.12, 0.04], ticks: 16, ..ParticleKind::SPARK };

struct RoomModels {
    scenery: Model,
    props: Vec<Model>,
    light: Option<LightGrid>,
}

/// The pack's models, and the animation of those that move.
pub struct Stage {
    rooms: Vec<RoomModels>,
    items: Vec<Model>,
    cast: Cast,
}

impl Stage {
    pub fn load(host: &Host, game: &Game) -> Result<Self> {
        let mut rooms = Vec::new();
        for room in &game.campaign.rooms {
            let props = room.props.iter().map(|(name, _)| host.model(&format!("prop/{}/{name}", room.name)));
            let light = host.pack().game_blob(&format!("light/{}", room.name)).ok();
            rooms.push(RoomModels {
                scenery: host.model(&format!("room/{}", room.name))?,
                props: props.collect::<Result<_>>()?,
                light: light.and_then(|bytes| LightGrid::decode(&bytes)),
            });
        }
        let items = game.campaign.items.iter().map(|item| host.model(&format!("item/{}", item.name)));
        Ok(Self { rooms, items: items.collect::<Result<_>>()?, cast: Cast::load(host, game)? })
    }

    /// Takes up a state that does not follow from the last.
    pub fn reset(&mut self, game: &Game) {
        self.cast.reset(game);
    }

    pub fn tick(&mut self, game: &Game) {
        self.cast.tick(game);
    }

    /// Places all that one player sees.
    pub fn place(&self, frame: &mut Frame, game: &Game, local: &LocalPlayer, between_ticks: f32) {
        let Game { campaign, state, .. } = game;
        let id = state.bodies[local.number].room;
        let (room, models, facts) = (&campaign[id], &self.rooms[id.index()], &state.story.facts);
        let on_show = local.item_on_show(game);
        let brightness = if on_show.is_some() { DIMMED } else { 1.0 };
        let shade = |color: Color| dimmed(color, brightness);
        let light_at = |point: Vec3| models.light.as_ref().map_or(ITEM_LIGHT, |grid| grid.at(point));

        let props = room.props.iter().zip(&models.props).filter(|((_, when), _)| when.holds(facts));
        for model in [&models.scenery].into_iter().chain(props.map(|(_, model)| model)) {
            frame.place(model, Transform::IDENTITY).tinted(shade(Color::WHITE)).without_shadow();
        }
        for thing in room.thing_ids().map(|id| &campaign[id]).filter(|thing| thing.when.holds(facts)) {
            if let ThingKind::Pickup(item) = thing.kind {
                let transform = Transform::at(thing.spot.position).facing(math::facing(thing.spot.yaw));
                let placed = frame.place(&self.items[item.index()], transform);
                placed.lit_by(light_at(thing.spot.position)).tinted(shade(Color::WHITE)).without_shadow();
            }
        }
        let mut place_actor = |figure: &Figure, actor: &Actor, tint: Color, held: Option<ItemId>| {
            let transform = actor.transform(between_ticks);
            let placed = frame.place(&figure.model, transform).animated(&actor.animator);
            let placed = placed
                .lit_by(light_at(transform.position))
                .tinted(shade(tint))
                .shadow_at(transform.position.y);
            if let Some((item, hand)) = held.zip(figure.hand) {
                placed.attach_at(&self.items[item.index()], hand, GRIP);
            }
        };
        for bystander in &self.cast.bystanders {
            let thing = &campaign[bystander.thing];
            if thing.spot.room == id && thing.when.holds(facts) {
                place_actor(
                    &self.cast.people[bystander.person.index()],
                    &bystander.actor,
                    Color::WHITE,
                    None,
                );
            }
        }
        for enemy in room.enemy_ids() {
            let is_fallen = state.enemies[enemy.index()].health == 0;
            if is_fallen || campaign[enemy].when.holds(facts) {
                let figure = &self.cast.enemy_kinds[campaign[enemy].kind.index()];
                place_actor(figure, &self.cast.enemies[enemy.index()], Color::WHITE, None);
            }
        }
        let players = state.present().filter(|&player| state.bodies[player].room == id);
        for player in players.filter(|&player| !spoils_the_shot(game, local, player)) {
            let is_armed = matches!(state.bodies[player].activity, Activity::Aiming | Activity::Attacking)
                || state.threats(campaign, id).next().is_some();
            let held = state.weapon(campaign, player).0.filter(|_| is_armed && on_show.is_none());
            let figure = &self.cast.people[campaign.player(player).index()];
            place_actor(figure, &self.cast.players[player], TINTS[player / campaign.players.len()], held);
        }
        match on_show {
            Some(item) => self.place_item(frame, item, local, between_ticks),
            None => frame.particles(&local.particles),
        }
    }

    /// Fills the picture with an item, which the player turns or which turns by itself.
    fn place_item(&self, frame: &mut Frame, item: ItemId, local: &LocalPlayer, between_ticks: f32) {
        /// Farther off, a PSP's depth buffer could not tell a label from the box that it is on.
        const DISTANCE: f32 = 0.2;
        /// An item is modelled lying down, so it is tipped toward the eye, and turned to show a side.
        const TIP: f32 = 0.75;
        const ASKEW: f32 = -0.45;
        let model = &self.items[item.index()];
        let ticks = local.age as f32 + between_ticks;
        let (turn, size) = match local.page() {
            Page::Examine(own) if own == item => (local.item_turn, 1.0),
            _ => (vec2(0.6 * math::sin(ticks * 0.025), 0.0), 0.3 + 0.7 * theme::ease(0.0, 14.0, ticks)),
        };
        let rotation = math::rotation(Vec3::X, -turn.y)
            * math::rotation(Vec3::Y, turn.x)
            * math::rotation(Vec3::X, TIP)
            * math::rotation(Vec3::Y, ASKEW);
        let scale = 0.165 * DISTANCE * size / math::max(model.bounds().radius, 0.001);
        let position = vec3(0.0, 0.055, -1.0) * DISTANCE - rotation * model.bounds().center * scale;
        // Its light is given in the world, and should come from the same side of the picture for every camera.
        let to_world = frame.camera().view_from_world.matrix3.transpose();
        let beams = ITEM_LIGHT.beams.map(|beam| Beam { direction: to_world * beam.direction, ..beam });
        let placed = frame.place_in_front(model, Transform::new(position, rotation).scaled(scale), ITEM_FOV);
        placed.lit_by(Light { beams, ..ITEM_LIGHT }).in_full_detail();
    }
}

/// Whether a player stands between a script's camera and what it was set up to show. An author cannot know from which
/// side a thing will be used.
fn spoils_the_shot(Game { campaign, state, .. }: &Game, local: &LocalPlayer, player: usize) -> bool {
    const SHOULDER: f32 = 0.38;
    let Some(thing) = state.players[local.number].talk.and_then(|talk| talk.camera.and(talk.thing)) else {
        return false;
    };
    let (eye, subject) = (local.director.view(1.0).eye, campaign[thing].spot.position);
    let feet = state.bodies[player].position;
    let nearest = math::nearest_on_segment(feet, eye.with_y(feet.y), subject.with_y(feet.y));
    nearest.distance_squared(feet) < SHOULDER * SHOULDER && nearest != subject.with_y(feet.y)
}

fn dimmed(color: Color, brightness: f32) -> Color {
    Color::from_vec4((color.to_vec3() * brightness).extend(1.0))
}

/// What a player's camera shows, on all of the screen or on one of so many equal parts of it.
pub fn shot(host: &mut Host, local: &LocalPlayer, part: Option<[u32; 2]>, between_ticks: f32) -> Shot {
    let mut shot =
        Shot { post: false, ..host.shot(local.director.view(between_ticks)) }.converged_at(CONVERGENCE);
    if let Some([index, count]) = part {
        shot = shot.split(index, count);
    }
    // A PSP cuts no triangle of a room while the near plane is this far out, which a long lens can well afford.
    shot.nearest = math::max(0.46, 0.2 / math::tan(shot.camera.fov_y * 0.5));
    // A narrow picture is made taller, so that it still has the width that the camera was composed for.
    let size = shot.viewport.map_or(shot.size, |viewport| viewport.size()).to_vec2();
    if size.x < size.y * ASPECT && host.fixed_view().is_none() {
        shot.camera.fov_y = 2.0 * math::atan2(math::tan(shot.camera.fov_y * 0.5) * ASPECT * size.y, size.x);
    }
    shot
}

/// Gives the room's own fog to the views of `shot` in a frame that has ended.
pub fn add_fog(list: &mut CommandList, shot: &Shot, game: &Game, local: &LocalPlayer) {
    let fog = game.campaign[game.state.bodies[local.number].room].fog;
    let color = dimmed(fog.color, if local.item_on_show(game).is_some() { DIMMED } else { 1.0 });
    for command in &mut list.commands {
        match command {
            Command::Target(target) => target.clear = color,
            Command::View(view)
                if view.haze.is_some() && shot.viewport.is_none_or(|own| own == view.viewport) =>
            {
                view.haze = Some(Haze { color, curve: HazeCurve::Linear { start: fog.start, end: fog.end } });
            }
            // Haze comes before blending, so a beam of light would add the fog's colour as a box.
            Command::Draw(draw) if draw.material.blend == Blend::Additive => draw.material.hazed = false,
            _ => {}
        }
    }
}

/// Moves one player's particles on by a tick, with new ones for the pickups of their room and for what has happened in it.
pub fn emit_particles(particles: &mut Particles, game: &Game, player: usize, ticks: u32) {
    let Game { campaign, state, events, .. } = game;
    let room = state.bodies[player].room;
    particles.tick();
    for id in campaign[room]
        .thing_ids()
        .filter(|id| ticks.wrapping_add(23 * u32::from(id.0)).is_multiple_of(GLINT_TICKS))
    {
        if matches!(campaign[id].kind, ThingKind::Pickup(_)) && campaign[id].when.holds(&state.story.facts) {
            particles.emit(&GLINT, 1, campaign[id].spot.position + Vec3::Y * 0.12, Vec3::ZERO, 0.0);
        }
    }
    for event in events.iter().filter(|event| event.room == room) {
        match (event.what, state.bodies.get(usize::from(event.player))) {
            (Happening::Fired, Some(body)) => {
                particles.emit(
                    &FLASH,
                    1,
                    body.position + math::facing(body.yaw) * 0.75 + Vec3::Y * 1.38,
                    Vec3::ZERO,
                    0.0,
                );
            }
            (Happening::Hit(id) | Happening::Defeated(id), _)
                if let Some(enemy) = state.enemies.get(id.index()) =>
            {
                particles.emit(&IMPACT, 5, enemy.position + Vec3::Y * 1.25, Vec3::Y, 1.8);
            }
            _ => {}
        }
    }
}
