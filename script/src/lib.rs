//! Runs a game's scripts, which are written in a part of Lua. `docs/scripts.md` is the guide.
//!
//! A script reaches nothing outside itself. The game hands it values, and it answers with commands from a list that
//! the game has given. Its time and memory are counted in the same way on every target, so it gives the same answers
//! on each, and is stopped at the same place.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod heap;
mod interpreter;
mod lexer;
mod library;
mod parser;
mod syntax;
mod value;

use alloc::{rc::Rc, string::String, vec::Vec};

pub use self::heap::{Field, Table};
use self::interpreter::Interpreter;
use self::syntax::Program;
pub use self::value::{TableId, Value};

/// The most bytes in a script's file.
pub const MOST_SOURCE_BYTES: usize = 64 << 10;
/// The most steps in one call. A step is one value or statement worked out.
pub const MOST_STEPS: u32 = 12_000;
/// The most bytes in one string.
pub const MOST_STRING_BYTES: usize = 1024;
/// The most bytes that a script's tables and strings may hold between calls. During one they may reach twice that.
pub const MOST_MEMORY: usize = 128 << 10;
/// The most commands in one call.
pub const MOST_COMMANDS: usize = 256;

/// Why a script was stopped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {cause}")]
pub struct ScriptError {
    /// The name that the script was loaded under.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// What is wrong, in words for the script's author.
    pub cause: String,
}

/// A [`ScriptError`] without its file. It is boxed to keep every result small.
pub(crate) struct Fault(alloc::boxed::Box<(u32, String)>);

impl Fault {
    #[cold]
    pub(crate) fn new(line: u32, cause: impl Into<String>) -> Self {
        Self(alloc::boxed::Box::new((line, cause.into())))
    }

    fn in_file(self, file: &str) -> ScriptError {
        let (line, cause) = *self.0;
        ScriptError { file: file.into(), line, cause }
    }
}

/// Something that a script has asked its game to do.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Its place in the list that [`Script::load`] was given.
    pub index: usize,
    /// Those that the script left out are nil.
    pub arguments: [Value; 3],
    /// Where the script gave it.
    pub line: u32,
}

/// A loaded script with its variables.
pub struct Script {
    file: String,
    program: Program,
    interpreter: Interpreter,
}

impl Script {
    /// Reads a script and runs its top level. `commands` names the functions that the game offers, and `seed` decides
    /// what `math.random` gives.
    pub fn load(file: &str, source: &[u8], commands: &[&str], seed: u32) -> Result<Self, ScriptError> {
        let parsed = lexer::tokens(source).and_then(|tokens| parser::parse(tokens, commands));
        let program = parsed.map_err(|fault| fault.in_file(file))?;
        let mut interpreter = Interpreter::new(&program, commands.len(), seed);
        interpreter.run(&program, Program::TOP_LEVEL, &[]).map_err(|fault| fault.in_file(file))?;
        Ok(Self { file: file.into(), program, interpreter })
    }

    /// Calls one of the script's functions. A table that is neither an argument, [kept](Self::keep) nor reachable from
    /// a variable may be freed by it.
    pub fn call(&mut self, function: &str, arguments: &[Value]) -> Result<(), ScriptError> {
        let Value::Function(index) = self.global(function) else {
            return Err(self.error(1, alloc::format!("it needs a function called {function}")));
        };
        self.interpreter
            .run(&self.program, index.into(), arguments)
            .map_err(|fault| fault.in_file(&self.file))
    }

    /// The commands that the last call gave, in order.
    pub fn commands(&self) -> &[Command] {
        &self.interpreter.commands
    }

    /// The value of a variable of the top level; nil if there is none.
    pub fn global(&self, name: &str) -> Value {
        let slot = self.program.globals.iter().position(|own| &*own.name == name);
        slot.map_or(Value::Nil, |slot| self.interpreter.globals[slot].clone())
    }

    /// The line on which a variable of the top level is first given a value.
    pub fn line_of(&self, name: &str) -> u32 {
        self.program.globals.iter().find(|own| &*own.name == name).and_then(|own| own.set_on).unwrap_or(1)
    }

    /// A table, to read.
    pub fn table(&self, table: TableId) -> &Table {
        self.interpreter.heap.get(table)
    }

    /// Makes an empty table.
    pub fn new_table(&mut self) -> TableId {
        self.interpreter.heap.add(Table::default())
    }

    /// Keeps a table for as long as the script lives, so that the game can fill it again for each call.
    pub fn keep(&mut self, table: TableId) {
        self.interpreter.kept.push(table);
    }

    /// Sets a field of a table. It allocates only if the field is new.
    pub fn set(&mut self, table: TableId, key: &str, value: impl Into<Value>) {
        let fields = &self.table(table).fields;
        let known =
            fields.iter().find(|field| field.key.as_text() == Some(key)).map(|field| field.key.clone());
        let key = known.unwrap_or_else(|| Value::Text(Rc::from(key)));
        self.interpreter.heap.set(table, key, value.into(), 0);
    }

    /// Replaces the numbered items of a table.
    pub fn set_items(&mut self, table: TableId, items: impl IntoIterator<Item = Value>) {
        self.interpreter.heap.set_items(table, items);
    }

    /// An error at a line of this script, for a value or a command that the game cannot use.
    pub fn error(&self, line: u32, cause: impl Into<String>) -> ScriptError {
        Fault::new(line, cause).in_file(&self.file)
    }
}

type Outcome<T> = Result<T, Fault>;
type Values = Vec<Value>;
