//! Scripts, compiled to a list of operations. No script can run in a circle without stopping for a player's choice.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::Bits;
use crate::campaign::Spot;
use crate::ids::*;

/// A test of a story's facts. It holds if any of its rows does, and a row holds if each fact in it has its value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition(pub Vec<Vec<(FactId, bool)>>);

impl Condition {
    /// The one that always holds.
    pub fn always() -> Self {
        Self(alloc::vec![Vec::new()])
    }

    /// The one that holds while `fact` has `value`.
    pub fn of(fact: FactId, value: bool) -> Self {
        Self::always().and(fact, value)
    }

    /// The same, but only while `fact` has `value`.
    pub fn and(mut self, fact: FactId, value: bool) -> Self {
        for row in &mut self.0 {
            row.push((fact, value));
        }
        self
    }

    /// Whether it has nothing to test.
    pub fn is_always(&self) -> bool {
        self.0.iter().any(Vec::is_empty)
    }

    /// Whether it holds for these facts.
    pub fn holds(&self, facts: &Bits) -> bool {
        self.0.iter().any(|row| row.iter().all(|&(fact, value)| facts.get(fact.index()) == value))
    }
}

/// One step of a script. The first four wait for the player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// Shows a line that this person, or else the narrator, speaks.
    Say(Option<PersonId>, String),
    /// Shows an item, of which so many have been given.
    Show(ItemId, u16),
    /// Shows a list.
    Choose(List),
    /// Shows a lock. The right digits go on to the next operation.
    Lock(Lock),
    /// Goes there unless the condition holds.
    Unless(Condition, OpId),
    /// Goes there.
    Jump(OpId),
    /// Gives a fact a value.
    Set(FactId, bool),
    /// Adds so many of an item to the inventory.
    Give(ItemId, u16),
    /// Removes so many of an item from it.
    Take(ItemId, u16),
    /// Writes in the notebook.
    Note(NoteId),
    /// Adds to the player's health, which stays above zero.
    Heal(i8),
    /// Plays a sound.
    Sound(SoundId),
    /// Cuts to a camera, or back to the usual ones.
    Camera(Option<CameraId>),
    /// Moves the player, and goes on in that room's script for those who come in.
    Go(Spot),
    /// Ends the game.
    End(EndingId),
    /// Ends the script.
    Stop,
}

impl Op {
    /// Whether a script stays at it until the player answers.
    pub fn waits(&self) -> bool {
        matches!(self, Self::Say(..) | Self::Show(..) | Self::Choose(_) | Self::Lock(_))
    }
}

/// Questions and choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    /// Its rows. A list that has none to show is passed over.
    pub choices: Vec<Choice>,
    /// Where the script goes on when the player leaves it.
    pub after: OpId,
}

impl List {
    /// The rows that show, each with its place in [`Self::choices`].
    pub fn shown<'a>(&'a self, facts: &'a Bits) -> impl Iterator<Item = (u8, &'a Choice)> + Clone {
        (0..).zip(&self.choices).filter(|(_, choice)| choice.when.holds(facts))
    }

    /// Whether the player may leave without choosing: it shows only questions.
    pub fn can_be_left(&self, facts: &Bits) -> bool {
        self.shown(facts).all(|(_, choice)| choice.question.is_some())
    }
}

/// A row of a [`List`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// Its words.
    pub text: String,
    /// When it shows.
    pub when: Condition,
    /// What it runs.
    pub script: OpId,
    /// Its place in [`Story::asked`](crate::Story::asked), if the list comes back after it.
    pub question: Option<u16>,
}

/// A row of dials. Leaving it ends the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lock {
    /// How many dials it has, from 1 to 8.
    pub digits: u8,
    /// The number that opens it.
    pub code: u32,
    /// Where the script goes on after any other.
    pub wrong: OpId,
}
