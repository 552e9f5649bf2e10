//! The rules of a command list, checked once for all backends.

use alloc::string::ToString;
use core::ops::RangeInclusive;

use glam::Affine3;

use crate::*;

/// No coordinate, matrix element or other number in a list may be larger than this.
pub const MAX_MAGNITUDE: f32 = 1.0e6;

type Checked = Result<(), Rule>;

/// The size of each screen that has one.
pub(crate) type ScreenSizes = [Option<Size>; Screen::ALL.len()];

/// The resources that a list may name.
#[derive(Default)]
pub(crate) struct Live {
    pub meshes: Slots<Mesh, MeshSummary>,
    pub textures: Slots<Texture, ()>,
}

/// What the rules of a list need to know of a valid mesh.
#[derive(Clone, Copy)]
pub(crate) struct MeshSummary {
    indices: u32,
    /// The bones that a draw must give it: at least one if it is skinned, and otherwise none.
    bones: u32,
}

impl MeshSummary {
    pub fn validate(mesh: &Mesh, limits: &Limits) -> Result<Self, Rule> {
        Ok(Self { bones: mesh.validate(limits)?, indices: mesh.whole().count })
    }
}

/// How far a target's commands have come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    NoTarget,
    Cleared,
    Viewing,
    Overlay,
}

struct Validator<'a> {
    list: &'a CommandList,
    capabilities: &'a Capabilities,
    live: &'a Live,
    stage: Stage,
    target: Target,
    /// How many triangles the next draw's mesh needs, if it has picks.
    picked: Option<u32>,
    targets: ScreenSizes,
}

/// Checks a list, and returns the size of each screen that it draws.
pub(crate) fn validate(list: &CommandList, capabilities: &Capabilities, live: &Live) -> Result<ScreenSizes> {
    let mut validator = Validator {
        list,
        capabilities,
        live,
        stage: Stage::NoTarget,
        target: Target::new(Size::default(), Color::BLACK),
        picked: None,
        targets: ScreenSizes::default(),
    };
    for (index, command) in list.commands.iter().enumerate() {
        validator.command(command).map_err(|rule| refusal(list, index, rule))?;
    }
    Ok(validator.targets)
}

#[cold]
fn refusal(list: &CommandList, index: usize, rule: Rule) -> Error {
    let label = list.label_of(index).map(|label| label.to_string().into());
    Error::Command { index, command: list.commands[index].name(), label, rule }
}

impl Validator<'_> {
    fn command(&mut self, command: &Command) -> Checked {
        self.stage = match (command, self.stage) {
            (Command::Target(_), _) => Stage::Cleared,
            (Command::View(_), Stage::Cleared | Stage::Viewing)
            | (Command::Draw(_) | Command::Style(_) | Command::Picks(_), Stage::Viewing) => Stage::Viewing,
            (Command::Post(_), Stage::Cleared | Stage::Viewing) => Stage::Overlay,
            (Command::Quads(_), stage) if stage != Stage::NoTarget => Stage::Overlay,
            _ => return Err(Rule::Order),
        };
        if let Some(triangles) = self.picked.take_if(|_| !matches!(command, Command::Style(_))) {
            self.picked_from(command, triangles)?;
        }
        match command {
            Command::Target(target) => self.target(target),
            Command::View(view) => self.view(view),
            Command::Draw(draw) => self.material(&draw.material).and_then(|()| self.shape(&draw.shape)),
            Command::Post(post) => self.post(post),
            Command::Quads(quads) => self.quads(quads),
            Command::Style(style) => self.style(style),
            Command::Picks(picks) => self.picks(picks),
        }
    }

    fn features(&self, needed: Features) -> Checked {
        let missing = needed - self.capabilities.features;
        if missing.is_empty() { Ok(()) } else { Err(Rule::Feature(missing)) }
    }

    fn target(&mut self, target: &Target) -> Checked {
        if self.targets[target.screen as usize].replace(target.size).is_some() {
            return Err(Rule::RepeatedScreen(target.screen));
        }
        self.target = *target;
        let largest = self.capabilities.limits.target;
        Rule::value(target.size.width > 0 && target.size.height > 0, "the size", "at least 1x1")?;
        Rule::limit("the width", target.size.width as usize, largest.width)?;
        Rule::limit("the height", target.size.height as usize, largest.height)?;
        let mut needed = Features::empty();
        needed.set(Features::MULTISAMPLE, target.multisample);
        needed.set(Features::STEREO, target.screen == Screen::RightEye);
        needed.set(Features::SECOND_SCREEN, target.screen == Screen::Second);
        self.features(needed)?;
        target.canvas.as_ref().map_or(Ok(()), |canvas| self.canvas(canvas))
    }

    fn canvas(&self, canvas: &Canvas) -> Checked {
        Rule::require(!self.target.multisample, "a target with a canvas has one sample a pixel")?;
        let scales = 2 - u32::from(canvas.dither)..=Canvas::MAX_SCALE;
        Rule::value(scales.contains(&canvas.scale), "the canvas's scale", "from 2 to 64, or 1 with dither")?;
        let fits = Rect::from(canvas.size).is_inside(Canvas::covering(self.target.size, canvas.scale).size);
        Rule::value(fits, "the canvas's size", "from 1x1 to the target's over the scale, rounded up")?;
        self.features(canvas.features())
    }

    fn style(&self, style: &Style) -> Checked {
        within("affine", &[style.affine.unwrap_or(1.0)], 0.01..=1000.0, "from 0.01 to 1000")?;
        within("swell", &[style.swell], -256.0..=256.0, "from -256 to 256")?;
        self.features(style.features())
    }

    fn view(&self, view: &View) -> Checked {
        inside("viewport", view.viewport, self.target.canvas.map_or(self.target.size, |canvas| canvas.size))?;
        transform("view_from_world", &view.view_from_world)?;
        within(
            "half_extent",
            view.lens.half_extent.as_ref(),
            1e-3..=MAX_MAGNITUDE,
            "from 0.001 to a million",
        )?;
        within("shift", view.lens.shift.as_ref(), -1.0..=1.0, "from -1 to 1")?;
        let DepthRange { near, far, slice: [from, to] } = view.depth;
        bounded("the depth range", &[near, far])?;
        Rule::value(
            near >= if view.lens.perspective { 0.01 } else { 0.0 },
            "near",
            "at least 0.01, or 0 without perspective",
        )?;
        Rule::value(far - near >= 0.01, "far", "at least 0.01 beyond near")?;
        Rule::value(0.0 <= from && from <= to && to <= 1.0, "the depth slice", "in order, from 0 to 1")?;
        match view.haze.map(|haze| haze.curve) {
            None => Ok(()),
            Some(HazeCurve::Linear { start, end }) => {
                bounded("the haze", &[start, end])?;
                Rule::value(end - start >= 0.01, "the haze's end", "at least 0.01 beyond its start")
            }
            Some(HazeCurve::Squared { density }) => {
                within("the haze's density", &[density], 0.0..=10.0, "from 0 to 10")?;
                self.features(Features::SQUARED_HAZE)
            }
        }
    }

    fn material(&self, material: &Material) -> Checked {
        if material.texture.is_some_and(|texture| self.live.textures.get(texture).is_none()) {
            return Err(Rule::DeadHandle("texture"));
        }
        within("mip_bias", &[material.mip_bias], -3.0..=3.0, "from -3 to 3")?;
        bounded("uv_offset", material.uv_offset.as_ref())
    }

    fn shape(&self, shape: &Shape) -> Checked {
        let find = |mesh| self.live.meshes.get(mesh).ok_or(Rule::DeadHandle("mesh"));
        match shape {
            Shape::Cells { mesh, transform: placement, ranges } => {
                let mesh = find(*mesh)?;
                Rule::require(mesh.bones == 0, "the mesh is skinned")?;
                transform("the transform", placement)?;
                let len = mesh.indices as usize;
                slice("ranges", &self.list.ranges, ranges)?.iter().try_for_each(
                    |&IndexRange { first, count }| {
                        Rule::require(
                            first.is_multiple_of(3) && count.is_multiple_of(3),
                            "a range must be whole triangles",
                        )?;
                        Rule::bounds("indices", first, count, len)
                    },
                )
            }
            Shape::Skinned { mesh, light, bones } => {
                let mesh = find(*mesh)?;
                Rule::require(mesh.bones > 0, "the mesh is not skinned")?;
                let bones = slice("bones", &self.list.bones, bones)?;
                Rule::bounds("bones", 0, mesh.bones, bones.len())?;
                Rule::limit("the bone count", bones.len(), self.capabilities.limits.bones)?;
                bones.iter().try_for_each(|bone| transform("a bone", bone))?;
                for color in [light.ambient, light.beams[0].color, light.beams[1].color] {
                    within("a light's colour", color.as_ref(), 0.0..=1.0, "from 0 to 1")?;
                }
                let lengths = light.beams.map(|beam| beam.direction.length_squared());
                within("a beam's direction", &lengths, 0.99..=1.01, "of unit length")
            }
            Shape::Geometry(geometry) => self.geometry(geometry),
        }
    }

    fn picks(&mut self, picks: &Span<Pick>) -> Checked {
        let mut last = Pick::default();
        for &pick in slice("picks", &self.list.picks, picks)? {
            let after =
                pick.first.checked_sub(last.first).is_some_and(|gap| last.bits.unbounded_shr(gap) == 0);
            Rule::require(after, "a pick must start after the last triangle of the one before")?;
            last = pick;
        }
        self.picked = Some(last.first.saturating_add(u32::BITS - last.bits.leading_zeros()));
        self.features(Features::PICKS)
    }

    fn picked_from(&self, command: &Command, triangles: u32) -> Checked {
        let mesh = match command {
            Command::Draw(Draw { shape: Shape::Skinned { mesh, .. }, .. }) => mesh,
            Command::Draw(Draw { shape: Shape::Cells { mesh, ranges, .. }, .. }) if ranges.count == 0 => mesh,
            _ => {
                return Err(Rule::Malformed(
                    "picks must be followed by a skinned draw, or by cells with no ranges",
                ));
            }
        };
        let mesh = self.live.meshes.get(*mesh).ok_or(Rule::DeadHandle("mesh"))?;
        Rule::bounds("triangles", 0, triangles, mesh.indices as usize / 3)
    }

    fn geometry(&self, geometry: &Geometry) -> Checked {
        let vertices = slice("vertices", &self.list.vertices, &geometry.vertices)?;
        Rule::limit("the vertex count", vertices.len(), self.capabilities.limits.vertices)?;
        Rule::triangles(slice("indices", &self.list.indices, &geometry.indices)?, vertices.len())?;
        let room = vertices.iter().fold(0, |all, &FrameVertex { uv, position, .. }| {
            all | headroom(&[uv.x, uv.y, position.x, position.y, position.z])
        });
        Rule::value(room >= 0, "a vertex", BOUNDED)
    }

    fn quads(&self, quads: &Quads) -> Checked {
        self.material(&quads.material)?;
        Rule::require(
            quads.material.cull == Cull::None && !quads.material.hazed,
            "quads are neither culled nor hazed",
        )?;
        inside("scissor", quads.scissor, self.target.size)?;
        self.geometry(&quads.geometry)?;
        let depths = self.list[quads.geometry.vertices]
            .iter()
            .fold(0, |all, vertex| all | vertex.position.z.to_bits());
        Rule::value(depths << 1 == 0, "Z", "zero")
    }

    fn post(&self, post: &Post) -> Checked {
        Rule::require(self.target.canvas.is_none(), "a target with a canvas has no post")?;
        within("threshold", &[post.threshold], 0.0..=0.99, "from 0 to 0.99")?;
        within("bloom", &[post.bloom], 0.0..=8.0, "from 0 to 8")?;
        within("speed_blur", &[post.speed_blur], 0.0..=0.25, "from 0 to 0.25")?;
        if let Some(shafts) = post.shafts {
            within("the sun", shafts.sun.as_ref(), -8.0..=8.0, "from -8 to 8")?;
            within("reach", &[shafts.reach], 0.0..=1.0, "from 0 to 1")?;
            within("the shafts' colour", shafts.color.as_ref(), 0.0..=8.0, "from 0 to 8")?;
        }
        if let Some(grade) = post.grade {
            within("contrast or saturation", &[grade.contrast, grade.saturation], 0.0..=4.0, "from 0 to 4")?;
            within("shadows", grade.shadows.as_ref(), -1.0..=1.0, "from -1 to 1")?;
            within("highlights", grade.highlights.as_ref(), -1.0..=1.0, "from -1 to 1")?;
            within("vignette", &[grade.vignette], 0.0..=1.0, "from 0 to 1")?;
        }
        self.features(post.features())
    }
}

fn inside(what: &'static str, rect: Rect, target: Size) -> Checked {
    if rect.is_inside(target) { Ok(()) } else { Err(Rule::Outside { what, rect, target }) }
}

fn slice<'a, T>(what: &'static str, array: &'a [T], span: &Span<T>) -> Result<&'a [T], Rule> {
    Rule::bounds(what, span.first, span.count, array.len())?;
    Ok(&array[span.range()])
}

fn within<const N: usize>(
    what: &'static str,
    numbers: &[f32; N],
    range: RangeInclusive<f32>,
    words: &'static str,
) -> Checked {
    Rule::value(numbers.iter().all(|number| range.contains(number)), what, words)
}

fn transform(what: &'static str, transform: &Affine3) -> Checked {
    bounded(what, &transform.to_cols_array())
}

const BOUNDED: &str = "finite, and within a million of zero";

#[inline]
pub(crate) fn bounded<const N: usize>(what: &'static str, numbers: &[f32; N]) -> Checked {
    Rule::value(headroom(numbers) >= 0, what, BOUNDED)
}

/// Negative if any number is too large. It subtracts bits, which also catches NaN, and needs no branch or float
/// compare for a console to stall on.
#[inline(always)]
fn headroom<const N: usize>(numbers: &[f32; N]) -> i32 {
    numbers
        .iter()
        .fold(0, |all, number| all | (MAX_MAGNITUDE.to_bits() as i32 - (number.to_bits() as i32 & i32::MAX)))
}
