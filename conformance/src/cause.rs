//! Groups a backend's failures by their likely cause, so that one bug reads as one.
//!
//! Each failure is drawn again with one feature at a time taken out. The features without which it passes are its
//! suspects, with the kind of command at which it begins. Then the suspect that best tells the failures from the passes
//! takes all the failures that have it, and the rest are grouped again.

use glam::Vec2;
use grapnel_hal::*;

use crate::inspect::commands::{LastFrame, style_mut};

/// A part of the contract that a backend may have got wrong.
struct Suspect {
    /// What follows "likely cause: ".
    name: &'static str,
    test: Test,
}

/// How a suspect is found in a capture, and taken out of it if it can be.
enum Test {
    Material(fn(&mut Material)),
    View(fn(&mut View)),
    Style(fn(&mut Style)),
    Post(fn(&mut Post)),
    Target(fn(&mut Target)),
    /// Textures in these formats are decoded.
    Format(&'static [TextureFormat]),
    /// Textures keep their first level.
    Mips,
    /// Only the last frame is kept, with its resources as they then are.
    History,
    /// Commands like this are there. They cannot be taken out.
    Kind(fn(&Command) -> bool),
}

const fn suspect(name: &'static str, test: Test) -> Suspect {
    Suspect { name, test }
}

fn replace<T: PartialEq>(value: &mut T, from: T, to: T) {
    if *value == from {
        *value = to;
    }
}

fn is_picks(command: &Command) -> bool {
    matches!(command, Command::Picks(_))
}

fn is_per_frame(command: &Command) -> bool {
    matches!(command, Command::Draw(Draw { shape: Shape::Geometry(_), .. }) | Command::Quads(_))
}

/// The more particular come first, and win a tie.
#[rustfmt::skip]
const SUSPECTS: &[Suspect] = {
    use TextureFormat::*;
    &[
        suspect("updated resources or earlier frames", Test::History),
        suspect("light shafts", Test::Post(|post| post.shafts = None)),
        suspect("bloom", Test::Post(|post| post.bloom = 0.0)),
        suspect("colour grading", Test::Post(|post| post.grade = None)),
        suspect("speed blur", Test::Post(|post| post.speed_blur = 0.0)),
        suspect("post passes", Test::Post(|post| *post = Post::default())),
        suspect("snapping", Test::Style(|style| style.snap = 0)),
        suspect("affine mapping", Test::Style(|style| style.affine = None)),
        suspect("swelling", Test::Style(|style| style.swell = 0.0)),
        suspect("ramps", Test::Style(|style| style.ramp = false)),
        // A canvas at a scale of 1 is valid only with dither.
        suspect("the canvas's dither", Test::Target(|target| if let Some(canvas) = &mut target.canvas { canvas.dither &= canvas.scale == 1 })),
        suspect("canvases", Test::Target(|target| target.canvas = None)),
        suspect("multisampling", Test::Target(|target| target.multisample = false)),
        suspect("squared haze", Test::View(|view| {
            view.haze.take_if(|haze| matches!(haze.curve, HazeCurve::Squared { .. }));
        })),
        suspect("haze", Test::View(|view| view.haze = None)),
        suspect("lens shift", Test::View(|view| view.lens.shift = Vec2::ZERO)),
        suspect("depth slices", Test::View(|view| view.depth.slice = [0.0, 1.0])),
        suspect("16-bit texture formats", Test::Format(&[Rgb565, Rgba5551, Rgb565Tiled, Rgba5551Tiled])),
        suspect("palettes", Test::Format(&[Indexed8, Indexed8Swizzled])),
        suspect("compressed textures", Test::Format(&[Bc1Morton])),
        suspect("mip bias", Test::Material(|material| material.mip_bias = 0.0)),
        suspect("trilinear filtering", Test::Material(|material| replace(&mut material.filter, Filter::Trilinear, Filter::Bilinear))),
        suspect("mip levels", Test::Mips),
        suspect("UV offsets", Test::Material(|material| material.uv_offset = Vec2::ZERO)),
        suspect("texture wrapping", Test::Material(|material| material.wrap = [Wrap::Repeat; 2])),
        suspect("texture filtering", Test::Material(|material| material.filter = if material.texture.is_some() { Filter::Nearest } else { material.filter })),
        suspect("additive blending", Test::Material(|material| replace(&mut material.blend, Blend::Additive, Blend::Opaque))),
        suspect("alpha blending", Test::Material(|material| replace(&mut material.blend, Blend::Blended, Blend::Opaque))),
        suspect("cut-outs", Test::Material(|material| replace(&mut material.blend, Blend::CutOut, Blend::Opaque))),
        suspect("culling", Test::Material(|material| material.cull = Cull::None)),
        suspect("texturing", Test::Material(|material| material.texture = None)),
        suspect("picks", Test::Kind(is_picks)),
        suspect("skinned meshes", Test::Kind(|command| matches!(command, Command::Draw(Draw { shape: Shape::Skinned { .. }, .. })))),
        suspect("static meshes", Test::Kind(|command| matches!(command, Command::Draw(Draw { shape: Shape::Cells { .. }, .. })))),
        suspect("quads", Test::Kind(|command| matches!(command, Command::Quads(_)))),
        suspect("per-frame vertices", Test::Kind(is_per_frame)),
        suspect("views or depth", Test::Kind(|command| matches!(command, Command::Draw(_)))),
        suspect("something that every picture needs, such as clearing or reading back", Test::Kind(|_| true)),
    ]
};

impl Test {
    /// Takes it out of a command.
    fn simplify(&self, command: &mut Command) {
        match (self, command) {
            (Self::View(change), Command::View(view)) => change(view),
            (Self::Post(change), Command::Post(post)) => change(post),
            (Self::Target(change), Command::Target(target)) => change(target),
            (Self::Material(change), command) => {
                if let Some(material) = command.material_mut() {
                    change(material);
                }
            }
            (Self::Style(change), command) => {
                if let Some(style) = style_mut(command) {
                    change(style);
                }
            }
            _ => {}
        }
    }

    fn is_in_texture(&self, texture: &Texture) -> bool {
        match self {
            Self::Format(formats) => formats.contains(&texture.format),
            Self::Mips => texture.levels > 1,
            _ => false,
        }
    }

    fn is_in(&self, capture: &Capture) -> bool {
        let mut commands = capture.lists().flat_map(|list| &list.commands);
        match self {
            Self::History => {
                let frame = capture.steps.iter().position(|step| matches!(step, Step::Submit(_)));
                let mut earlier = std::collections::BTreeSet::new();
                let is_update = |step: &Step| match step {
                    Step::SetMesh(id, _) => !earlier.insert((Some(*id), None)),
                    Step::SetTexture(id, _) => !earlier.insert((None, Some(*id))),
                    _ => false,
                };
                frame.is_some_and(|frame| frame + 1 < capture.steps.len())
                    || capture.steps.iter().any(is_update)
            }
            Self::Format(_) | Self::Mips => capture
                .steps
                .iter()
                .any(|step| matches!(step, Step::SetTexture(_, texture) if self.is_in_texture(texture))),
            Self::Kind(matches) => commands.any(matches),
            _ => commands.any(|&command| {
                let mut simpler = command;
                self.simplify(&mut simpler);
                simpler != command
            }),
        }
    }

    /// The capture without it, if it is there and can be taken out.
    fn take_out(&self, capture: &Capture) -> Option<Capture> {
        if matches!(self, Self::Kind(_)) || !self.is_in(capture) {
            return None;
        }
        if matches!(self, Self::History) {
            let frame = LastFrame::of(capture).ok()?;
            return frame.device.capture(&frame.played).ok();
        }
        let mut simpler = capture.clone();
        for step in &mut simpler.steps {
            match step {
                Step::Submit(list) => {
                    for command in &mut list.commands {
                        self.simplify(command);
                    }
                }
                Step::SetTexture(_, texture) if self.is_in_texture(texture) => {
                    *texture = match self {
                        Self::Mips => {
                            let texels = texture.texels.slice(0..texture.level_offset(1));
                            Texture { levels: 1, texels, ..texture.clone() }
                        }
                        _ => Texture::encode(TextureFormat::Rgba8, &texture.decode()).ok()?,
                    };
                }
                _ => {}
            }
        }
        Some(simpler)
    }
}

/// Some of [`SUSPECTS`], a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Suspects(u64);

impl Suspects {
    fn which(mut holds: impl FnMut(&Test) -> bool) -> Self {
        Self(SUSPECTS.iter().enumerate().map(|(bit, suspect)| u64::from(holds(&suspect.test)) << bit).sum())
    }

    /// All that a capture uses.
    pub fn in_capture(capture: &Capture) -> Self {
        Self::which(|test| test.is_in(capture))
    }

    /// Those without which a valid capture `passes`.
    pub fn by_experiment(capture: &Capture, mut passes: impl FnMut(&Capture) -> bool) -> Self {
        Self::which(|test| test.take_out(capture).is_some_and(|simpler| passes(&simpler)))
    }

    /// The kinds of the command that ends `prefix`, and of its picks.
    pub fn at_end_of(prefix: &Capture) -> Self {
        let commands = prefix.lists().next_back().map_or(&[][..], |list| &list.commands);
        let picks = commands.iter().rev().take(2).filter(|command| is_picks(command));
        let cleared = Command::Target(Target::new(Size::default(), Color::BLACK));
        let commands: Vec<_> = picks.chain([commands.last().unwrap_or(&cleared)]).collect();
        Self::which(|test| matches!(test, Test::Kind(matches) if commands.iter().copied().any(matches)))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn has(self, bit: usize) -> bool {
        self.0 >> bit & 1 == 1
    }
}

/// What one case tells of a backend's bugs.
#[derive(Default)]
pub(crate) enum Clue {
    #[default]
    None,
    /// It passed, and uses these.
    Passed(Suspects),
    /// It failed for this cause, which is plain to see.
    Stated(String),
    /// Its picture is wrong.
    WrongPicture {
        /// It passes without any one of these.
        shown: Suspects,
        /// These are merely there.
        present: Suspects,
    },
}

impl Clue {
    /// An error or a panic. Those that differ only in their numbers have one cause, but for the place of a panic.
    pub fn of_error(message: &str) -> Self {
        let place = message.strip_prefix("panicked at ").and_then(|rest| rest.split_once(": "));
        if let Some((place, _)) = place {
            return Self::Stated(format!("a panic at {place}"));
        }
        let words = message.split(' ').map(|word| {
            let number = word.trim_end_matches([',', ':', ';', ')']);
            if number.starts_with(|c: char| c.is_ascii_digit()) {
                word.replacen(number, "N", 1)
            } else {
                word.into()
            }
        });
        Self::Stated(format!("the error \"{}\"", words.collect::<Vec<_>>().join(" ")))
    }
}

/// The likely cause of each clue that is a failure's.
pub(crate) fn likely_causes(clues: &[Clue]) -> Vec<Option<String>> {
    let mut causes = vec![None; clues.len()];
    let mut open = Vec::new();
    let mut passes = [0usize; SUSPECTS.len()];
    for (case, clue) in clues.iter().enumerate() {
        match clue {
            Clue::None => {}
            Clue::Passed(used) => {
                for (bit, passes) in passes.iter_mut().enumerate() {
                    *passes += usize::from(used.has(bit));
                }
            }
            Clue::Stated(cause) => causes[case] = Some(cause.clone()),
            Clue::WrongPicture { shown, present } => open.push((case, *shown, Suspects(shown.0 | present.0))),
        }
    }
    loop {
        let score = |bit: usize| {
            let suspected = || open.iter().filter(|(_, _, all)| all.has(bit));
            let failures = suspected().count() as f32;
            // What is merely there does not explain a failure of which experiments have shown more.
            let explained = suspected().filter(|(_, shown, _)| shown.has(bit) || shown.is_empty()).count();
            // The root keeps a bug that shows in only some of a feature's cases in one group.
            explained as f32 * (failures / (failures + passes[bit] as f32).max(1.0)).sqrt()
        };
        let scores = (0..SUSPECTS.len()).rev().map(|bit| (bit, score(bit))).filter(|(_, score)| *score > 0.0);
        let Some((best, _)) = scores.max_by(|one, other| one.1.total_cmp(&other.1)) else { return causes };
        for (case, ..) in open.extract_if(.., |(_, _, all)| all.has(best)) {
            causes[case] = Some(SUSPECTS[best].name.into());
        }
    }
}
