//! Turns input into a soldier's orders, and back again for the autopilot.

use breach_rules::{Orders, Player, Sim, Weapon, Zone};
use grapnel_runtime::Scheme;
use grapnel_runtime::hal::Screen;
use grapnel_runtime::math::Level as _;
use grapnel_runtime::prelude::*;

pub const FIRE: Action =
    Action::new("Fire", &[Button::RightShoulder, Button::RightTrigger, Button::MouseLeft, Button::F])
        .aiming()
        .touch_key(0, "FIRE");
pub const JUMP: Action = Action::new("Jump", &[Button::South, Button::Space]).touch_key(1, "JUMP");
pub const RELOAD: Action = Action::new("Reload", &[Button::West, Button::R])
    .note("Before a round, picks your gun")
    .touch_key(2, "LOAD");
pub const SCOPE: Action =
    Action::new("Scope", &[Button::LeftShoulder, Button::LeftTrigger, Button::MouseRight, Button::E])
        .note("With no scope, hold to walk")
        .touch_key(3, "SCOPE");
pub const CROUCH: Action =
    Action::new("Crouch", &[Button::East, Button::C, Button::ControlLeft]).latching().touch_key(5, "DUCK");
pub const NEXT: Action = Action::new("Weapon", &[Button::North, Button::Q]).touch_key(4, "GUN");
pub const WALK: Action = Action::new("Walk", &[Button::ShiftLeft]).note("Nobody hears you");
pub const SCORES: Action = Action::new("Scores", &[Button::Select, Button::Tab]);
pub const ACTIONS: &[Action] = &[FIRE, JUMP, RELOAD, SCOPE, NEXT, CROUCH, WALK, SCORES];

/// The key of each of [`Weapon::ALL`]. One takes out whichever main weapon the player has.
const WEAPON_KEYS: [Button; 6] =
    [Button::Digit3, Button::Digit2, Button::Digit5, Button::Digit6, Button::Digit7, Button::Digit4];
/// Radians for a unit that a finger drags over the second screen.
const DRAG_TURN: f32 = 0.009;
/// Aim help acts on an enemy within so many radians of the crosshair.
const HELP_ANGLE: f32 = 0.13;

pub fn orders(host: &mut Host, input: &Input, sim: &Sim) -> Orders {
    let me = &sim.players[0];
    let stats = sim.rules.weapon(me.weapon);
    let mut orders = Orders {
        movement: input.movement,
        turn: input.look,
        fire: input.held(FIRE),
        jump: input.held(JUMP),
        crouch: input.held(CROUCH),
        walk: input.held(WALK) || (input.held(SCOPE) && !stats.has_scope()),
        scope: input.pressed(SCOPE),
        reload: input.pressed(RELOAD),
        select: selection(input, me),
    };
    if !host.is_played() {
        return orders;
    }
    if !me.is_alive() {
        host.unlatch(CROUCH);
    }
    let settings = host.settings();
    let dragged: Vec2 = input.fingers(Screen::Second).map(|finger| finger.travel).sum();
    orders.turn += dragged * vec2(DRAG_TURN, -DRAG_TURN) * settings.look_gain();
    if me.is_scoped {
        orders.turn /= math::max(stats.zoom, 1.0);
    }
    if host.scheme() != Scheme::Keyboard && settings.switch(crate::AIM_HELP) && me.is_alive() {
        let has_one_stick = host.pack().number("sticks") == Some(1.0);
        help_aim(
            sim,
            if has_one_stick || host.scheme() == Scheme::Touch { 0.09 } else { 0.025 },
            &mut orders,
        );
    }
    orders
}

fn selection(input: &Input, me: &Player) -> Option<Weapon> {
    let count = Weapon::ALL.len();
    let stride = match input.wheel {
        _ if input.pressed(Button::Digit1) => return Some(me.best_weapon()),
        _ if input.pressed(NEXT) => count - 1,
        0.0 => return Weapon::ALL.into_iter().find(|&weapon| input.pressed(WEAPON_KEYS[weapon as usize])),
        ..0.0 => count - 1,
        _ => 1,
    };
    (1..count)
        .map(|step| Weapon::ALL[(me.weapon as usize + step * stride) % count])
        .find(|&weapon| me.can_use(weapon))
}

/// Slows the turn over an enemy in plain sight, and while the player acts, closes the share `pull` of the gap.
fn help_aim(sim: &Sim, pull: f32, orders: &mut Orders) {
    let me = &sim.players[0];
    let (eye, aim) = (me.body.eye(), me.aim());
    let enemies = sim.players.iter().filter(|other| other.team != me.team && other.is_alive());
    let chests = enemies.map(|enemy| enemy.centre_of(Zone::Chest, sim.arena.scale()));
    let nearest = chests.max_by(|a, b| (*a - eye).unit().dot(aim).total_cmp(&(*b - eye).unit().dot(aim)));
    let is_aimed_at = |&chest: &Vec3| {
        (chest - eye).unit().dot(aim) > math::cos(HELP_ANGLE) && sim.arena.is_clear(eye, chest)
    };
    let Some(way) = nearest.filter(is_aimed_at).map(|chest| chest - eye) else { return };
    if orders.fire || orders.turn != Vec2::ZERO || orders.movement != Vec2::ZERO {
        let gap = vec2(math::wrap_angle(aim.yaw() - way.yaw()), way.pitch() - aim.pitch());
        orders.turn = orders.turn * 0.6 + gap * pull;
    }
}

/// Fills in the input that gives these orders.
pub fn imitate(orders: &Orders, input: &mut Input) {
    input.movement = orders.movement;
    input.look = orders.turn;
    for (action, is_held) in
        [(FIRE, orders.fire), (JUMP, orders.jump), (CROUCH, orders.crouch), (WALK, orders.walk)]
    {
        if is_held {
            input.hold(action);
        }
    }
    for (action, is_pressed) in [(SCOPE, orders.scope), (RELOAD, orders.reload)] {
        if is_pressed {
            input.press(action);
        }
    }
    if let Some(weapon) = orders.select {
        input.press(WEAPON_KEYS[weapon as usize]);
    }
}
