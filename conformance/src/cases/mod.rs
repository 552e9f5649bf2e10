//! The built-in cases. Each group needs only what the groups before it have shown to work.

mod flat;
mod kit;
mod lifetimes;
mod limits;
mod looks;
mod meshes;
mod optional;
mod picks;
mod random;
mod space;
mod styles;
mod surfaces;
mod textures;

use self::kit::CaseBuilder;
use crate::{Case, Tolerance};

type Fill = fn(&mut Group);

const GROUPS: &[(&str, Fill)] = &[
    ("clear", flat::clear),
    ("quads", flat::quads),
    ("texture", textures::sampling),
    ("blend", flat::blend),
    ("format", textures::formats),
    ("mip", textures::mips),
    ("view", space::views),
    ("depth", space::depth),
    ("cull", space::cull),
    ("cells", meshes::cells),
    ("clip", space::clip),
    ("skin", meshes::skin),
    ("material", surfaces::materials),
    ("haze", surfaces::haze),
    ("lifetime", lifetimes::lifetimes),
    ("limit", limits::limits),
    ("random", random::core),
    ("multisample", optional::multisample),
    ("screen", optional::screens),
    ("post", optional::post),
    ("picks", picks::picks),
    ("style", styles::styles),
    ("canvas", styles::canvas),
    ("look", looks::looks),
    ("mixed", random::mixed),
];

pub(crate) fn all() -> Vec<Case> {
    let cases = GROUPS.iter().flat_map(|&(name, fill)| {
        let mut group = Group { name, cases: Vec::new() };
        fill(&mut group);
        group.cases
    });
    cases.collect()
}

/// Cases whose names begin alike.
struct Group {
    name: &'static str,
    cases: Vec<Case>,
}

impl Group {
    fn add(&mut self, name: &str, about: &str, draw: impl Fn(&mut CaseBuilder) + 'static) -> &mut Case {
        let name = format!("{}/{name}", self.name);
        self.cases.push_mut(Case::new(name, about, move |device| CaseBuilder::paint(device, &draw)))
    }

    /// Adds a case in which every edge lies between pixels.
    fn aligned(&mut self, name: &str, about: &str, draw: impl Fn(&mut CaseBuilder) + 'static) -> &mut Case {
        let case = self.add(name, about, draw);
        let reason = "Stricter than the default: every edge lies between pixels, so none may move.";
        case.judge_by(Tolerance { reach: 0, ..Tolerance::DEFAULT }, reason);
        case
    }
}

/// Judges a case that is drawn on a canvas at this scale.
fn enlarged(case: &mut Case, scale: u32) {
    case.judge_by(Tolerance::on_canvas(scale), "The default, counted in the canvas's pixels.");
}

/// `Bc1Morton` as `bc1-morton`.
fn label(variant: impl std::fmt::Debug) -> String {
    let words = format!("{variant:?}").chars().fold(String::new(), |words, c| {
        if c.is_uppercase() && !words.is_empty() { format!("{words}-{c}") } else { format!("{words}{c}") }
    });
    words.to_lowercase()
}
