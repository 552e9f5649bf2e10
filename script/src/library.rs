//! The functions that every script has, and the way to its game's commands.

use alloc::{format, string::ToString};

use grapnel_sim::math;

use crate::interpreter::Interpreter;
use crate::{Command, MOST_COMMANDS, Outcome, Value};

pub const NAMES: [&str; 11] = [
    "error",
    "tostring",
    "math.abs",
    "math.ceil",
    "math.floor",
    "math.max",
    "math.min",
    "math.random",
    "math.sqrt",
    "table.insert",
    "table.remove",
];

/// For any number. One that is too large to have a fraction stays as it is.
pub fn floor(number: f32) -> f32 {
    if number.abs() < 1e9 { math::floor(number) } else { number }
}

/// Calls the library's function with this index, or notes the command that follows them.
pub fn call(own: &mut Interpreter, index: usize, arguments: [Value; 3]) -> Outcome<Value> {
    let Some(&name) = NAMES.get(index) else {
        if own.commands.len() == MOST_COMMANDS {
            return Err(
                own.fault(format!("it has given {MOST_COMMANDS} commands in one call, which is the limit"))
            );
        }
        own.commands.push(Command { index: index - NAMES.len(), arguments, line: own.line });
        return Ok(Value::Nil);
    };
    let [first, second, third] = arguments;
    match name {
        "error" => Err(own.fault(first.to_string())),
        "tostring" => own.new_text(first.to_string()),
        "math.abs" => Ok(own.number(&first, name)?.abs().into()),
        "math.ceil" => Ok((-floor(-own.number(&first, name)?)).into()),
        "math.floor" => Ok(floor(own.number(&first, name)?).into()),
        "math.sqrt" if own.number(&first, name)? < 0.0 => Err(own.fault("math.sqrt got a negative number")),
        "math.sqrt" => Ok(math::sqrt(own.number(&first, name)?).into()),
        "math.max" | "math.min" => {
            let choose = if name == "math.max" { math::max } else { math::min };
            let two = choose(own.number(&first, name)?, own.number(&second, name)?);
            Ok(if third == Value::Nil { two } else { choose(two, own.number(&third, name)?) }.into())
        }
        "math.random" => {
            own.random = own.random.wrapping_add(1);
            let share = math::chance(own.random);
            let (low, high) = match (&first, &second) {
                (Value::Nil, _) => return Ok(share.into()),
                (_, Value::Nil) => (1.0, own.number(&first, name)?),
                _ => (own.number(&first, name)?, own.number(&second, name)?),
            };
            if !(0.0..1e7).contains(&(high - low)) {
                return Err(own.fault("math.random needs a range of from 1 to 10,000,000 numbers"));
            }
            Ok(math::min(low + floor(share * (high - low + 1.0)), high).into())
        }
        "table.insert" if third != Value::Nil => {
            Err(own.fault("table.insert takes a table and one value, for its end"))
        }
        "table.insert" => {
            let table = own.table(&first, name)?;
            let key = Value::Number((own.heap.get(table).items.len() + 1) as f32);
            own.set(table, key, second).map(|()| Value::Nil)
        }
        _ => {
            let table = own.table(&first, name)?;
            let len = own.heap.get(table).items.len();
            own.spend(len / 4)?;
            let index = if second == Value::Nil { len.checked_sub(1) } else { second.as_index() };
            Ok(index.map_or(Value::Nil, |index| own.heap.remove_item(table, index)))
        }
    }
}
