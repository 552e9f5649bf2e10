//! The primitives that bodies are sculpted from, each with its signed distance.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

/// Right, up and forward from the sculptor's origin, in hundredths of the figure's height.
pub type Point = [f32; 3];

#[derive(Clone, Copy, Debug)]
enum Form {
    Egg { radii: Vec3 },
    Limb { half: Vec3, radii: [f32; 2] },
    Block { half: Vec3, rounding: f32 },
    Drum { radii: Vec2, half_height: f32 },
    Ring { radii: Vec2, thickness: f32 },
}

/// A primitive in the sculptor's coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    form: Form,
    centre: Vec3,
    rotation: Quat,
}

fn shape(centre: impl Into<Vec3>, form: Form) -> Shape {
    Shape { form, centre: centre.into(), rotation: Quat::IDENTITY }
}

/// A sphere.
pub fn ball(centre: Point, radius: f32) -> Shape {
    egg(centre, [radius; 3])
}

/// An ellipsoid.
pub fn egg(centre: Point, radii: Point) -> Shape {
    shape(centre, Form::Egg { radii: radii.into() })
}

/// A capsule that tapers from one sphere to another.
pub fn limb(from: Point, from_radius: f32, to: Point, to_radius: f32) -> Shape {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    shape(from.midpoint(to), Form::Limb { half: (to - from) / 2.0, radii: [from_radius, to_radius] })
}

/// A box with rounded edges.
pub fn block(centre: Point, half: Point, rounding: f32) -> Shape {
    shape(centre, Form::Block { half: half.into(), rounding })
}

/// An upright elliptic cylinder.
pub fn drum(centre: Point, radii: [f32; 2], half_height: f32) -> Shape {
    shape(centre, Form::Drum { radii: radii.into(), half_height })
}

/// The part of the upright axis between two heights, out to a radius: a sleeve, a boot or a belt.
pub fn band(low: f32, high: f32, radius: f32) -> Shape {
    drum([0.0, (low + high) / 2.0, 0.0], [radius; 2], (high - low) / 2.0)
}

/// A level elliptic torus.
pub fn ring(centre: Point, radii: [f32; 2], thickness: f32) -> Shape {
    shape(centre, Form::Ring { radii: radii.into(), thickness })
}

impl Shape {
    /// Tips the top forward.
    pub fn pitch(self, degrees: f32) -> Self {
        self.turned(Quat::from_rotation_x(degrees.to_radians()))
    }

    /// Raises the right side.
    pub fn roll(self, degrees: f32) -> Self {
        self.turned(Quat::from_rotation_z(degrees.to_radians()))
    }

    /// Turns the front to the right.
    pub fn yaw(self, degrees: f32) -> Self {
        self.turned(Quat::from_rotation_y(degrees.to_radians()))
    }

    fn turned(self, rotation: Quat) -> Self {
        Self { rotation: rotation * self.rotation, ..self }
    }

    /// Moves the shape into the bind pose through a frame of uniform scale.
    pub fn placed(self, frame: Affine3A) -> Solid {
        let to_body = frame * Affine3A::from_rotation_translation(self.rotation, self.centre);
        let scale = frame.matrix3.x_axis.length();
        // Every form is a box grown by a sphere, or lies within one.
        let (half, grown) = match self.form {
            Form::Egg { radii } => (radii - radii.min_element(), radii.min_element()),
            Form::Limb { half, radii } => (half.abs(), radii[0].max(radii[1])),
            Form::Block { half, rounding } => (half - rounding, rounding),
            Form::Drum { radii, half_height } => (Vec3::new(radii.x, half_height, radii.y), 0.0),
            Form::Ring { radii, thickness } => (Vec3::new(radii.x, 0.0, radii.y), thickness),
        };
        Solid {
            form: self.form,
            to_local: to_body.inverse(),
            scale,
            centre: to_body.translation.into(),
            extent: to_body.matrix3.abs() * half + grown * scale,
        }
    }
}

/// A primitive in the bind pose.
#[derive(Clone, Copy, Debug)]
pub struct Solid {
    form: Form,
    to_local: Affine3A,
    scale: f32,
    /// The middle of its bounding box.
    pub centre: Vec3,
    /// Half the size of its bounding box.
    pub extent: Vec3,
}

impl Solid {
    /// Whether a point is surely farther than `reach` outside; much cheaper than [`Self::distance`].
    pub fn is_beyond(&self, point: Vec3, reach: f32) -> bool {
        let gap = (point - self.centre).abs() - self.extent;
        gap.x > reach || gap.y > reach || gap.z > reach
    }

    /// Negative inside. Close to the true distance near the surface.
    pub fn distance(&self, point: Vec3) -> f32 {
        let p = self.to_local.transform_point3(point);
        let local = match self.form {
            Form::Egg { radii } => to_ellipsoid(p, radii),
            Form::Limb { half, radii } => {
                let along = (p.dot(half) / half.length_squared()).clamp(-1.0, 1.0);
                length(p - half * along) - (radii[0] + (radii[1] - radii[0]) * (along + 1.0) / 2.0)
            }
            Form::Block { half, rounding } => to_box(p.abs() - half + rounding) - rounding,
            Form::Drum { radii, half_height } => {
                to_box(Vec3::new(to_ellipse(p.xz(), radii), p.y.abs() - half_height, f32::MIN))
            }
            Form::Ring { radii, thickness } => {
                length(Vec3::new(to_ellipse(p.xz(), radii), p.y, 0.0)) - thickness
            }
        };
        local * self.scale
    }
}

/// The processor's square root is exactly rounded too, and can be inlined where libm's is not.
fn length(vector: Vec3) -> f32 {
    vector.length_squared().sqrt()
}

fn to_box(excess: Vec3) -> f32 {
    length(excess.max(Vec3::ZERO)) + excess.max_element().min(0.0)
}

/// The implicit equation divided by the length of its gradient.
fn to_ellipsoid(p: Vec3, radii: Vec3) -> f32 {
    let unit = p / radii;
    let (level, slope) = (length(unit), length(unit / radii));
    if slope > 0.0 { level * (level - 1.0) / slope } else { -radii.min_element() }
}

fn to_ellipse(p: Vec2, radii: Vec2) -> f32 {
    to_ellipsoid(p.extend(0.0), radii.extend(radii.x))
}
