//! The things that a pup can be doing.

use core::str::FromStr;

use serde::Serialize;

macro_rules! behaviours {
    ($($variant:ident $name:literal $about:literal,)*) => {
        /// What a pup is doing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        pub enum Behaviour {
            $(#[doc = $about] $variant,)*
        }

        impl Behaviour {
            /// Every behaviour.
            pub const ALL: [Self; 19] = [$(Self::$variant),*];
            /// The name of each, as `--stage` takes it.
            pub const NAMES: [&str; 19] = [$($name),*];
        }
    };
}

behaviours! {
    Idle "idle" "Sits, breathes, blinks and watches.",
    Sniff "sniff" "Wanders off, nose down.",
    Go "go" "Trots to a spot, hops and sits.",
    Wiggle "wiggle" "Wiggles, hops and yips.",
    Fetch "fetch" "Chases the ball and brings it back.",
    Drink "drink" "Laps from the bowl.",
    Sleepy "sleepy" "Plods to its bed and yawns.",
    Nap "nap" "Lies curled up and snores.",
    Stretch "stretch" "Stretches on waking.",
    Petted "petted" "Leans into a stroke.",
    Rollover "rollover" "Lies on its back and paddles.",
    Beg "beg" "Sits up for a treat.",
    Eat "eat" "Catches the treat and chews it.",
    Tug "tug" "Pulls on the rope, growls and shakes.",
    Parade "parade" "Shows the rope off.",
    Playbow "playbow" "Bows, with its tail in the air.",
    Zoomies "zoomies" "Laps the yard.",
    Flop "flop" "Lies flat and pants.",
    Come "come" "Runs to a whistle and sits.",
}

impl Behaviour {
    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Behaviour {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_it = |behaviour: &Self| behaviour.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_it).ok_or("no behaviour has this name")
    }
}

/// How far a behaviour has come. Each starts in the first, and many skip one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Phase {
    /// It goes to where the behaviour happens.
    Approach,
    /// It does it.
    Act,
    /// It brings the ball back.
    Return,
    /// It winds down.
    Finish,
}
