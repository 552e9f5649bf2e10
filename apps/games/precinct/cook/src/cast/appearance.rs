//! What a drawn person looks like, and the words that say it.

use glam::Vec3;
use grapnel_cook::paint::rgb;
use precinct_reader::{Mistake, Words};

use crate::words::SceneryWords;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hair {
    Short,
    Parted,
    Bald,
    Bob,
    Bun,
    Curls,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beard {
    Stubble,
    Moustache,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hat {
    Fedora,
    Peaked,
    Cap,
    Hood,
    Helmet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Top {
    Jacket,
    Trenchcoat,
    Uniform,
    Waistcoat,
    Cardigan,
    Labcoat,
    Overalls,
    Jersey,
    Oilskin,
    Divingsuit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Calm,
    Stern,
    Kind,
    Worried,
    Sly,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Appearance {
    /// Multiplies the width of the body.
    pub build: f32,
    pub is_woman: bool,
    pub is_old: bool,
    pub has_glasses: bool,
    pub mood: Mood,
    pub skin: Vec3,
    pub hair: (Hair, Vec3),
    pub beard: Option<Beard>,
    pub hat: Option<(Hat, Vec3)>,
    pub top: (Top, Vec3),
    pub shirt: Vec3,
    pub tie: Option<Vec3>,
    pub trousers: Vec3,
    pub skirt: Option<Vec3>,
    pub shoes: Vec3,
    pub gloves: Option<Vec3>,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            build: 1.0,
            is_woman: false,
            is_old: false,
            has_glasses: false,
            mood: Mood::Calm,
            skin: rgb(0xd4a07c),
            hair: (Hair::Short, rgb(0x3a2a20)),
            beard: None,
            hat: None,
            top: (Top::Jacket, rgb(0x6a6f7c)),
            shirt: rgb(0xe4e0d4),
            tie: None,
            trousers: rgb(0x484850),
            skirt: None,
            shoes: rgb(0x342820),
            gloves: None,
        }
    }
}

const HAIRS: &[(&str, Hair)] = &[
    ("short", Hair::Short),
    ("parted", Hair::Parted),
    ("bald", Hair::Bald),
    ("bob", Hair::Bob),
    ("bun", Hair::Bun),
    ("curls", Hair::Curls),
];
const BEARDS: &[(&str, Beard)] =
    &[("stubble", Beard::Stubble), ("moustache", Beard::Moustache), ("full", Beard::Full)];
const HATS: &[(&str, Hat)] = &[
    ("fedora", Hat::Fedora),
    ("peaked", Hat::Peaked),
    ("cap", Hat::Cap),
    ("hood", Hat::Hood),
    ("helmet", Hat::Helmet),
];
const TOPS: &[(&str, Top)] = &[
    ("jacket", Top::Jacket),
    ("trenchcoat", Top::Trenchcoat),
    ("uniform", Top::Uniform),
    ("waistcoat", Top::Waistcoat),
    ("cardigan", Top::Cardigan),
    ("labcoat", Top::Labcoat),
    ("overalls", Top::Overalls),
    ("jersey", Top::Jersey),
    ("oilskin", Top::Oilskin),
    ("divingsuit", Top::Divingsuit),
];
const MOODS: &[(&str, Mood)] = &[
    ("calm", Mood::Calm),
    ("stern", Mood::Stern),
    ("kind", Mood::Kind),
    ("worried", Mood::Worried),
    ("sly", Mood::Sly),
];

impl Appearance {
    pub const WORDS: &[&str] = &[
        "build", "woman", "old", "glasses", "mood", "skin", "hair", "beard", "hat", "wears", "shirt", "tie",
        "trousers", "skirt", "shoes", "gloves",
    ];

    /// Takes what follows one of [`Self::WORDS`].
    pub fn read(&mut self, word: &str, words: &mut Words) -> Result<(), Mistake> {
        match word {
            "build" => self.build = words.number_in("the build", 0.8..=1.5)?,
            "woman" => self.is_woman = true,
            "old" => self.is_old = true,
            "glasses" => self.has_glasses = true,
            "mood" => self.mood = words.choice("mood", MOODS)?,
            "skin" => self.skin = words.color()?,
            "hair" => self.hair = (words.choice("hair", HAIRS)?, words.color()?),
            "beard" => self.beard = Some(words.choice("beard", BEARDS)?),
            "hat" => self.hat = Some((words.choice("hat", HATS)?, words.color()?)),
            "wears" => self.top = (words.choice("garment", TOPS)?, words.color()?),
            "shirt" => self.shirt = words.color()?,
            "tie" => self.tie = Some(words.color()?),
            "trousers" => self.trousers = words.color()?,
            "skirt" => self.skirt = Some(words.color()?),
            "shoes" => self.shoes = words.color()?,
            _ => self.gloves = Some(words.color()?),
        }
        Ok(())
    }
}
