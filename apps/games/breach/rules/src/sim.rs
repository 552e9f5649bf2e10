//! One match.

use alloc::{rc::Rc, vec::Vec};

use glam::{Vec2, Vec3};
use grapnel_fps::{Body, Intent, Launch, PlayerSize};
use grapnel_script::ScriptError;
use grapnel_sim::TICK_RATE;
use grapnel_sim::math::{self, Level as _, Norm};
use grapnel_sim::world::Stand;
use serde::Serialize;

use crate::bot::{Bot, Planner, Situation};
use crate::random::Random;
use crate::rules::Happening;
use crate::{Arena, Event, Grenade, Orders, Player, Rules, SHIPPED_RULES, Source, Weapon};

/// The most players in a match.
pub const MOST_PLAYERS: usize = 16;

const NAMES: [&str; MOST_PLAYERS] = [
    "You", "Jackal", "Heron", "Viper", "Otter", "Scarab", "Marlin", "Gecko", "Petrel", "Dingo", "Tern",
    "Kite", "Orca", "Oryx", "Skua", "Fennec",
];
/// The share of the top speed at which a player walks, and above which its steps are heard.
const WALKING_SHARE: f32 = 0.52;
const LOUD_SHARE: f32 = 0.7;
/// Metres from one footstep to the next.
const STRIDE: f32 = 1.9;
/// Lava and the like hurt once in so many ticks.
const HARM_TICKS: u32 = 15;

/// Who plays a match.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    /// How many, with player 0. It is kept from 2 to [`MOST_PLAYERS`].
    pub players: usize,
    /// The place in [`SKILLS`](crate::SKILLS) of the players with even numbers, and of those with odd ones.
    pub skills: [usize; 2],
    /// The main weapon that player 0 would like.
    pub choice: Weapon,
    /// Decides all that is left to chance.
    pub seed: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Self { players: 8, skills: [1; 2], choice: Weapon::Rifle, seed: 1 }
    }
}

/// Who has won a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Winner {
    /// It is a draw.
    Nobody,
    /// The players whose [`Player::team`] is this.
    Team(usize),
}

/// Words that the script has put on the screen.
#[derive(Clone, Debug)]
pub struct Announcement {
    /// What it says.
    pub text: Rc<str>,
    /// The ticks in which it comes and goes.
    pub ticks: [u32; 2],
}

/// How a match stands.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    /// The rounds that each team has won.
    pub wins: [u32; 2],
    /// Ticks left on the clock, while it runs.
    pub clock: Option<u32>,
    /// Whether players can only look around.
    pub is_frozen: bool,
    /// It is set when the match is over.
    pub winner: Option<Winner>,
    /// The latest, which may have gone by now.
    #[serde(skip)]
    pub announcement: Option<Announcement>,
}

/// A match: its players, their bots and its script.
pub struct Sim {
    /// Where it is played.
    pub arena: Arena,
    /// The script in force.
    pub rules: Rules,
    /// The first obeys the orders that [`Self::tick`] is given.
    pub players: Vec<Player>,
    /// Those in flight.
    pub grenades: Vec<Grenade>,
    /// The score and the clock.
    pub standing: Standing,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    /// Since it was made.
    pub ticks: u32,
    /// The rounds that have ended, over all matches.
    pub total_rounds: u32,
    /// The players that others have killed, over all matches.
    pub total_kills: u32,
    /// Why the script that it was given has been stopped, and in which tick.
    pub failure: Option<(ScriptError, u32)>,
    pub(crate) random: Random,
    /// What the script has yet to be told.
    pub(crate) happenings: Vec<Happening>,
    /// The shipped rules, which take over from a script that fails.
    pub(crate) fallback: Option<Rules>,
    setup: Setup,
    bots: Vec<Bot>,
    planner: Planner,
}

impl Sim {
    /// Starts a match. If the script cannot be loaded, the shipped one is used and [`Self::failure`] says why.
    pub fn new(arena: Arena, source: Source, setup: Setup) -> Self {
        let shipped = Rules::load(SHIPPED_RULES[0], None, setup.seed).expect("the shipped rules load");
        let (rules, fallback, failure) = match Rules::load(source, Some(&shipped), setup.seed) {
            Ok(rules) => (rules, Some(shipped), None),
            Err(error) => (shipped, None, Some((error, 0))),
        };
        let count = setup.players.clamp(2, MOST_PLAYERS);
        let mut random = Random::new(setup.seed);
        let mut sim = Self {
            bots: (0..count).map(|index| Bot::new(index, &arena.graph, random.bits())).collect(),
            planner: Planner::new(&arena.graph),
            players: (0..count).map(|_| Player { choice: setup.choice, ..Player::default() }).collect(),
            grenades: Vec::with_capacity(2 * MOST_PLAYERS),
            events: Vec::with_capacity(16 * MOST_PLAYERS),
            happenings: Vec::with_capacity(2 * MOST_PLAYERS),
            standing: Standing::default(),
            ticks: 0,
            total_rounds: 0,
            total_kills: 0,
            arena,
            rules,
            failure,
            random,
            fallback,
            setup,
        };
        sim.start_match();
        sim.consult_script();
        sim
    }

    /// Clears the score, and tells the script to start in the next tick.
    pub fn start_match(&mut self) {
        for (index, player) in self.players.iter_mut().enumerate() {
            let team = if self.rules.has_teams { index % 2 } else { index };
            let choices = [Weapon::Rifle, Weapon::Smg, Weapon::Rifle, Weapon::Scoped];
            let choice = if index == 0 { player.choice } else { choices[index / 2 % choices.len()] };
            // A script that spawns nobody still leaves a place to look from.
            let body = Body::new(self.arena.lone_spawns[0].position, self.arena.level.size());
            *player =
                Player { name: NAMES[index], team, choice, body, died_at: self.ticks, ..Player::default() };
        }
        self.standing = Standing::default();
        self.reset_map();
        self.happenings.clear();
        self.happenings.push(Happening::Start);
    }

    /// Plays a sixtieth of a second.
    pub fn tick(&mut self, orders: &Orders) {
        self.events.clear();
        self.ticks += 1;
        self.planner.start_tick();
        self.arena.level.tick();
        self.separate_players();
        for index in 0..self.players.len() {
            let orders = if index == 0 { *orders } else { self.think(index) };
            self.obey(index, &orders);
        }
        self.move_grenades();
        self.events.extend(self.arena.level.take_events().map(Event::Level));
        for event in &self.events {
            for bot in &mut self.bots {
                bot.hear(event, &self.players, self.ticks);
            }
        }
        self.standing.clock = self.standing.clock.map(|left| left.saturating_sub(1));
        if self.standing.clock.take_if(|left| *left == 0).is_some() {
            self.happenings.push(Happening::Time);
        }
        if self.standing.winner.is_none()
            && (!self.happenings.is_empty() || self.ticks.is_multiple_of(TICK_RATE / 2))
        {
            self.consult_script();
        }
    }

    /// What a bot would have player 0 do in the next tick.
    pub fn advice(&mut self) -> Orders {
        self.think(0)
    }

    /// How many bots have at some time wanted to move, and could not for ten seconds.
    pub fn stuck_bots(&self) -> usize {
        self.bots.iter().filter(|bot| bot.has_been_stuck()).count()
    }

    /// Where a player's bot believes another player to be.
    pub fn belief(&self, bot: usize, about: usize) -> Option<Vec3> {
        self.bots[bot].belief(about)
    }

    /// All that decides what happens next, but for what bots and the script remember, which soon shows in it.
    pub fn state(&self) -> impl Serialize {
        (&self.players, &self.grenades, &self.standing, self.ticks, self.random)
    }

    fn think(&mut self, index: usize) -> Orders {
        let me = &self.players[index];
        if !me.is_alive() || self.standing.is_frozen {
            return Orders::default();
        }
        let situation = Situation {
            me,
            arena: &self.arena,
            weapon: self.rules.weapon(me.weapon),
            skill: self.rules.skill(self.setup.skills[index % 2]),
            has_teams: self.rules.has_teams,
            now: self.ticks,
        };
        self.bots[index].look(&situation, &self.players);
        self.bots[index].decide(&situation, &mut self.planner)
    }

    fn obey(&mut self, index: usize, orders: &Orders) {
        let player = &mut self.players[index];
        if orders.reload && (self.standing.is_frozen || !player.is_alive()) {
            player.choice = player.choice.next_choice();
            self.happenings.push(Happening::Choice(index));
        }
        if !player.is_alive() {
            // A corpse only has to fall, and slide to a stop.
            if self.ticks - player.died_at < 3 * TICK_RATE {
                player.body.step(&self.arena.level, &Intent::default());
            }
            return;
        }
        player.yaw = math::wrap_angle(player.yaw - orders.turn.x);
        player.pitch = (player.pitch + orders.turn.y).clamp(-1.5, 1.5);
        self.use_weapon(index, orders);
        self.move_player(index, orders);
    }

    fn move_player(&mut self, index: usize, orders: &Orders) {
        let (player, level) = (&mut self.players[index], &mut self.arena.level);
        let top_speed = self.rules.weapon(player.weapon).speed;
        let is_free = !self.standing.is_frozen;
        let intent = Intent {
            movement: if is_free { orders.movement.at_most(1.0) } else { Vec2::ZERO },
            yaw: player.yaw,
            pitch: player.pitch,
            speed: top_speed * if orders.walk || player.is_scoped { WALKING_SHARE } else { 1.0 },
            jump: orders.jump && is_free,
            crouch: orders.crouch,
        };
        level.carry(&mut player.body);
        let moved = player.body.step(level, &intent);
        level.touch(&player.body);
        if let Some(launch) = level.launch(&mut player.body) {
            self.bots[index].note_launch();
            if let Launch::Teleported(yaw) = launch {
                player.yaw = yaw;
            }
        }

        let speed = player.body.velocity.norm();
        if speed > LOUD_SHARE * top_speed * level.size().unit
            && (player.body.is_on_ground || player.body.is_on_ladder)
        {
            player.stride += speed * grapnel_sim::DT;
        }
        if player.stride > STRIDE || moved.landed.is_some_and(|fall| fall > 200.0) {
            player.stride = 0.0;
            self.events.push(Event::Stepped(index));
        }
        let mut damage = moved.fall_damage();
        if (self.ticks + index as u32).is_multiple_of(HARM_TICKS) {
            damage += level.harm(&player.body) * HARM_TICKS as f32 / TICK_RATE as f32;
            damage += if level.is_fallen_out(player.body.position) { player.health } else { 0.0 };
        }
        if damage > 0.0 {
            self.hurt_by_level(index, damage);
        }
    }

    /// Players push one another apart and do not block, so that nobody can cork a doorway.
    fn separate_players(&mut self) {
        let width = 1.8 * PlayerSize::RADIUS * self.arena.level.size().unit;
        for index in 1..self.players.len() {
            let (earlier, later) = self.players.split_at_mut(index);
            let player = &mut later[0];
            for other in earlier {
                let offset = player.body.position - other.body.position;
                if offset.length_squared() < width * width && player.is_alive() && other.is_alive() {
                    let push = offset.level().unit_or(math::facing(index as f32))
                        * (0.9 * (1.0 - offset.norm() / width));
                    player.body.velocity += push;
                    other.body.velocity -= push;
                }
            }
        }
    }

    pub(crate) fn reset_map(&mut self) {
        self.arena.level.reset();
        self.grenades.clear();
        self.events.push(Event::MapReset);
    }

    /// Brings a player to life with no armour and no weapon.
    pub(crate) fn spawn(&mut self, index: usize) {
        let Stand { position, yaw } = self.choose_spawn(index);
        let Player { name, team, choice, kills, deaths, score, .. } = self.players[index];
        let body = Body::new(position, self.arena.level.size());
        self.players[index] = Player {
            name,
            team,
            choice,
            kills,
            deaths,
            score,
            body,
            yaw,
            health: 100.0,
            ..Player::default()
        };
        self.bots[index].start_life(position);
        self.events.push(Event::Spawned(index));
    }

    fn choose_spawn(&mut self, index: usize) -> Stand {
        if self.rules.has_teams {
            let spawns = &self.arena.team_spawns[index % 2];
            let team_size = self.players.len().div_ceil(2);
            return spawns[(index / 2 + self.total_rounds as usize) % team_size % spawns.len()];
        }
        // The safest of a few is safe enough, and cannot be foreseen.
        let spawns = &self.arena.lone_spawns;
        let tries: [Stand; 4] = core::array::from_fn(|_| spawns[self.random.below(spawns.len())]);
        let room = |stand: &Stand| {
            let living = self.players.iter().filter(|player| player.is_alive());
            living
                .map(|player| player.body.position.distance_squared(stand.position))
                .fold(f32::MAX, math::min)
        };
        tries.into_iter().fold(tries[0], |best, own| if room(&own) > room(&best) { own } else { best })
    }
}
