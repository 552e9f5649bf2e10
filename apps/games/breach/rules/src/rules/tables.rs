//! Reads a script's `weapons` and `skills`.

use alloc::{format, string::String, vec::Vec};

use grapnel_script::{Field, Script, ScriptError, Value};

use crate::{Weapon, WeaponStats};

/// The names of the bots' levels of skill.
pub const SKILLS: [&str; 3] = ["easy", "normal", "hard"];

/// One row of `skills`. Times are in seconds and angles in degrees.
#[derive(Clone, Debug, Default)]
pub struct Skill {
    /// From first seeing an enemy to acting on it.
    pub reaction: f32,
    /// How far its first aim may be off.
    pub aim_error: f32,
    pub turn_speed: f32,
    pub field_of_view: f32,
    /// The share of recoil that it pulls against.
    pub recoil_control: f32,
    /// The share of fights in which it aims for the head.
    pub head_share: f32,
    /// How readily it strafes, takes cover and throws grenades, from 0 to 1.
    pub tactics: f32,
}

#[derive(Clone, Default)]
pub struct Tables {
    pub weapons: [WeaponStats; 6],
    pub skills: [Skill; 3],
}

/// Where the value of one key goes.
enum Slot<'a> {
    /// With its least and its most.
    Number(&'a mut f32, f32, f32),
    Flag(&'a mut bool),
    Angles(&'a mut Vec<f32>),
}

fn weapon_slots(own: &mut WeaponStats) -> [(&'static str, Slot<'_>); 15] {
    [
        ("damage", Slot::Number(&mut own.damage, 0.0, 10_000.0)),
        ("piercing", Slot::Number(&mut own.piercing, 0.0, 1.0)),
        ("range", Slot::Number(&mut own.range, 1.0, 10_000.0)),
        ("delay", Slot::Number(&mut own.delay, 0.0, 60.0)),
        ("automatic", Slot::Flag(&mut own.automatic)),
        ("magazine", Slot::Number(&mut own.magazine, 1.0, 999.0)),
        ("reserve", Slot::Number(&mut own.reserve, 0.0, 999.0)),
        ("reload", Slot::Number(&mut own.reload, 0.0, 60.0)),
        ("spread", Slot::Number(&mut own.spread, 0.0, 45.0)),
        ("moving_spread", Slot::Number(&mut own.moving_spread, 0.0, 45.0)),
        ("zoom", Slot::Number(&mut own.zoom, 1.0, 20.0)),
        ("fuse", Slot::Number(&mut own.fuse, 0.0, 10.0)),
        ("speed", Slot::Number(&mut own.speed, 50.0, 1000.0)),
        ("recoil_up", Slot::Angles(&mut own.recoil_up)),
        ("recoil_right", Slot::Angles(&mut own.recoil_right)),
    ]
}

fn skill_slots(own: &mut Skill) -> [(&'static str, Slot<'_>); 7] {
    [
        ("reaction", Slot::Number(&mut own.reaction, 0.0, 60.0)),
        ("aim_error", Slot::Number(&mut own.aim_error, 0.0, 45.0)),
        ("turn_speed", Slot::Number(&mut own.turn_speed, 10.0, 10_000.0)),
        ("field_of_view", Slot::Number(&mut own.field_of_view, 1.0, 360.0)),
        ("recoil_control", Slot::Number(&mut own.recoil_control, 0.0, 1.0)),
        ("head_share", Slot::Number(&mut own.head_share, 0.0, 1.0)),
        ("tactics", Slot::Number(&mut own.tactics, 0.0, 1.0)),
    ]
}

impl Tables {
    /// Takes every value that the script gives, and keeps the rest.
    pub fn read(&mut self, script: &Script) -> Result<(), ScriptError> {
        for row in fields(script, "weapons", &script.global("weapons"), script.line_of("weapons"))? {
            let index = place_of(script, row, Weapon::ALL.map(Weapon::id))?;
            fill(script, row, weapon_slots(&mut self.weapons[index]))?;
        }
        for row in fields(script, "skills", &script.global("skills"), script.line_of("skills"))? {
            fill(script, row, skill_slots(&mut self.skills[place_of(script, row, SKILLS)?]))?;
        }
        Ok(())
    }
}

fn fields<'a>(script: &'a Script, name: &str, table: &Value, line: u32) -> Result<&'a [Field], ScriptError> {
    match *table {
        Value::Nil => Ok(&[]),
        Value::Table(table) if script.table(table).items.is_empty() => Ok(&script.table(table).fields),
        _ => Err(script.error(line, format!("{name} must be a table of names with their values"))),
    }
}

fn place_of<const N: usize>(script: &Script, field: &Field, names: [&str; N]) -> Result<usize, ScriptError> {
    let place = names.iter().position(|&name| field.key.as_text() == Some(name));
    place.ok_or_else(|| script.error(field.line, format!("{} is not one of {}", field.key, names.join(", "))))
}

fn fill<const N: usize>(
    script: &Script,
    row: &Field,
    mut slots: [(&str, Slot); N],
) -> Result<(), ScriptError> {
    let names = slots.each_ref().map(|(name, _)| *name);
    for field in fields(script, row.key.as_text().unwrap_or_default(), &row.value, row.line)? {
        let (name, slot) = &mut slots[place_of(script, field, names)?];
        store(script, slot, &field.value)
            .map_err(|wanted| script.error(field.line, format!("{name} must be {wanted}")))?;
    }
    Ok(())
}

/// The error says what the slot takes.
fn store(script: &Script, slot: &mut Slot, value: &Value) -> Result<(), String> {
    let within =
        |value: &Value, low: f32, high: f32| value.as_number().filter(|own| (low..=high).contains(own));
    match (slot, value) {
        (_, Value::Nil) => {}
        (Slot::Number(number, low, high), _) => {
            let wanted = || format!("a number from {} to {}", *low as i32, *high as i32);
            **number = within(value, *low, *high).ok_or_else(wanted)?;
        }
        (Slot::Flag(flag), Value::Bool(own)) => **flag = *own,
        (Slot::Flag(_), _) => return Err("true or false".into()),
        (Slot::Angles(angles), _) => {
            let items = value.as_table().map(|table| &script.table(table).items);
            let numbers =
                items.and_then(|items| items.iter().map(|item| within(item, -45.0, 45.0)).collect());
            **angles = numbers.ok_or("a list of numbers from -45 to 45")?;
        }
    }
    Ok(())
}
