//! What a variable can hold.

use alloc::rc::Rc;
use core::fmt;

/// Names one of a script's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableId(pub(crate) u32);

/// A value of a script.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// No value.
    #[default]
    Nil,
    /// `true` or `false`.
    Bool(bool),
    /// It is always finite, since targets differ in how they spell the rest.
    Number(f32),
    /// A string.
    Text(Rc<str>),
    /// A table, which is shared and never copied.
    Table(TableId),
    /// One of the script's functions.
    Function(u16),
    /// One of the library's functions, or after those one of the game's commands.
    BuiltIn(u16),
}

impl Value {
    /// Whether `if` takes it as true: it is neither nil nor `false`.
    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    /// The number that it is.
    pub fn as_number(&self) -> Option<f32> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The string that it is.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The table that it is.
    pub fn as_table(&self) -> Option<TableId> {
        if let Self::Table(table) = self { Some(*table) } else { None }
    }

    /// What messages call its type, with the article.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::Table(_) => "a table",
            Self::Function(_) | Self::BuiltIn(_) => "a function",
        }
    }

    /// The place in a list that a whole number from 1 names.
    pub fn as_index(&self) -> Option<usize> {
        let number = self.as_number().filter(|&number| (1.0..=1e7).contains(&number))?;
        (number as i32 as f32 == number).then(|| number as usize - 1)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) if *number as i32 as f32 == *number => (*number as i32).fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            other => other.kind().fmt(f),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<TableId> for Value {
    fn from(table: TableId) -> Self {
        Self::Table(table)
    }
}
