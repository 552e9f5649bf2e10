//! The sculptor: the vocabulary that bodies are written in.

use glam::{Affine3A, Vec2, Vec3};
use grapnel_cook::sculpt::field::{Action, Color, Field, Stroke};
use grapnel_cook::sculpt::shape::{Point, Shape};
use grapnel_sim::animation::Transform;
use town_rules::skeleton::{BONES, Bone, Proportions};

use super::trim::{Decal, Hoop, Tube};

/// Sculptures are measured in hundredths of the figure's height.
pub const UNITS_PER_HEIGHT: f32 = 100.0;

/// Which features a triangle budget can afford.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Silhouette and large areas of colour.
    Coarse,
    /// Fingers, straps and small gear.
    Medium,
    /// Folds, studs, nails and stitching.
    Fine,
}

impl Detail {
    /// The most that fits a number of triangles.
    pub fn for_triangles(triangles: u32) -> Self {
        match triangles {
            0..3_000 => Self::Coarse,
            3_000..12_000 => Self::Medium,
            _ => Self::Fine,
        }
    }
}

/// A body in the making: smooth surfaces, and trim that is too thin or too sharp to mesh from a field.
///
/// Like a pen it keeps a current bone, colour and fillet, which the drawing methods use.
pub struct Sculptor {
    pub fields: Vec<Field>,
    pub tubes: Vec<Tube>,
    pub decals: Vec<Decal>,
    pub detail: Detail,
    pub skeleton: &'static Proportions,
    bind: [Transform; BONES],
    frame: Affine3A,
    bone: Bone,
    color: Color,
    blend: f32,
    /// Whether [`Self::both`] is on the left side.
    pub mirrored: bool,
}

impl Sculptor {
    /// Starts with no surface.
    pub fn new(skeleton: &'static Proportions, detail: Detail) -> Self {
        Self {
            fields: Vec::new(),
            tubes: Vec::new(),
            decals: Vec::new(),
            detail,
            skeleton,
            bind: skeleton.bind(),
            frame: Affine3A::IDENTITY,
            bone: Bone::Pelvis,
            color: 0,
            blend: 0.0,
            mirrored: false,
        }
    }

    /// Begins a separate closed surface; see [`Field::emphasis`].
    pub fn surface(&mut self, emphasis: f32) -> &mut Self {
        self.fields.push(Field { strokes: Vec::new(), emphasis });
        self
    }

    /// Works on a bone, measuring from its joint.
    pub fn on(&mut self, bone: Bone) -> &mut Self {
        self.bone = if self.mirrored { bone.mirrored() } else { bone };
        let joint = self.bind[self.bone as usize];
        let flip = Vec3::new(if self.mirrored { -1.0 } else { 1.0 }, 1.0, -1.0);
        self.frame = Affine3A::from_scale_rotation_translation(
            flip,
            joint.rotation,
            joint.position * UNITS_PER_HEIGHT,
        );
        self
    }

    /// Works on a bone of the trunk, measuring from the ground between the feet.
    pub fn trunk(&mut self, bone: Bone) -> &mut Self {
        self.on(bone).frame.translation = Default::default();
        self
    }

    /// Enlarges everything until the next change of bone.
    pub fn zoom(&mut self, factor: f32) -> &mut Self {
        self.frame *= Affine3A::from_scale(Vec3::splat(factor));
        self
    }

    /// Sets the colour.
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.color = color;
        self
    }

    /// Sets the size of the fillet where solids meet.
    pub fn blend(&mut self, blend: f32) -> &mut Self {
        self.blend = blend;
        self
    }

    /// Sculpts the right side as written, then its mirror image on the left.
    pub fn both(&mut self, side: impl Fn(&mut Self)) -> &mut Self {
        let (frame, bone, color, blend) = (self.frame, self.bone, self.color, self.blend);
        side(self);
        self.frame = Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)) * frame;
        (self.bone, self.color, self.blend, self.mirrored) = (bone.mirrored(), color, blend, true);
        side(self);
        (self.frame, self.bone, self.color, self.blend, self.mirrored) = (frame, bone, color, blend, false);
        self
    }

    /// Sculpts features that need at least some detail.
    pub fn from(&mut self, detail: Detail, features: impl FnOnce(&mut Self)) -> &mut Self {
        if self.detail >= detail {
            features(self);
        }
        self
    }

    /// See [`Action::Add`].
    pub fn add(&mut self, shape: Shape) -> &mut Self {
        self.stroke(shape, Action::Add { blend: self.blend * self.scale(), bone: self.bone as u8 })
    }

    /// See [`Action::Cut`].
    pub fn cut(&mut self, shape: Shape) -> &mut Self {
        self.stroke(shape, Action::Cut { blend: self.blend * self.scale() })
    }

    /// See [`Action::Coat`]. Coarse bodies have no triangles for hems, so there it only paints.
    pub fn coat(&mut self, shape: Shape, thickness: f32) -> &mut Self {
        let thickness = if self.detail == Detail::Coarse { 0.0 } else { thickness * self.scale() };
        self.stroke(shape, Action::Coat { thickness })
    }

    /// See [`Action::Tint`].
    pub fn tint(&mut self, shape: Shape, softness: f32) -> &mut Self {
        self.stroke(shape, Action::Tint { softness: softness * self.scale() })
    }

    fn stroke(&mut self, shape: Shape, action: Action) -> &mut Self {
        let stroke = Stroke { solid: shape.placed(self.frame), action, color: self.color };
        self.fields.last_mut().expect("a body begins with `surface`").strokes.push(stroke);
        self
    }

    /// A smooth round rod through points with radii: a horn, a tusk or a cord.
    pub fn rod(&mut self, path: &[(Point, f32)]) -> &mut Self {
        let mut path: Vec<_> = path.iter().map(|&(point, radius)| Vec3::from(point).extend(radius)).collect();
        for _ in 0..self.detail as usize {
            // Cutting each corner at a quarter converges on a smooth curve.
            let cuts = path.windows(2).flat_map(|pair| [0.25, 0.75].map(|t| pair[0].lerp(pair[1], t)));
            path = path.first().copied().into_iter().chain(cuts).chain(path.last().copied()).collect();
            path.remove(1);
            path.remove(path.len() - 2);
        }
        let hoops = path.iter().map(|hoop| (hoop.truncate(), hoop.w, self.color)).collect();
        self.tube(hoops, [4, 5, 10][self.detail as usize], 1.0, None)
    }

    /// A turned piece. Each step of the profile is a distance along the axis, a radius, and the colour
    /// that leads up to it.
    pub fn lathe(&mut self, base: Point, toward: Point, profile: &[(f32, f32, Color)]) -> &mut Self {
        let widest = profile.iter().fold(0.0, |widest, step| step.1.max(widest)) * self.scale();
        let sides = ([4.0, 5.0, 14.0][self.detail as usize] * (1.0 + widest / 7.0)) as u32;
        self.prism(sides, base, toward, profile)
    }

    /// As [`Self::lathe`], with a set number of sides.
    pub fn prism(
        &mut self,
        sides: u32,
        base: Point,
        toward: Point,
        profile: &[(f32, f32, Color)],
    ) -> &mut Self {
        let (base, axis) = (Vec3::from(base), Vec3::from(toward).normalize());
        let hoops = profile.iter().map(|&(along, radius, color)| (base + axis * along, radius, color));
        self.tube(hoops.collect(), sides, 1.0, Some(axis))
    }

    /// A blade through points with half-widths, flat from side to side.
    pub fn blade(&mut self, path: &[(Point, f32)]) -> &mut Self {
        let hoops = path.iter().map(|&(point, radius)| (point.into(), radius, self.color));
        self.tube(hoops.collect(), 4, 0.42, None)
    }

    fn tube(
        &mut self,
        hoops: Vec<(Vec3, f32, Color)>,
        sides: u32,
        flatness: f32,
        axis: Option<Vec3>,
    ) -> &mut Self {
        let hoops = hoops.into_iter().map(|(centre, radius, color)| Hoop {
            centre: self.frame.transform_point3(centre),
            radius: radius * self.scale(),
            color,
        });
        self.tubes.push(Tube {
            hoops: hoops.collect(),
            sides,
            across: self.frame.transform_vector3(Vec3::X).normalize(),
            flatness,
            axis: axis.map(|axis| self.frame.transform_vector3(axis).normalize()),
            bone: self.bone,
        });
        self
    }

    /// Lays a convex outline on the front of the current surface, `lift` above it.
    pub fn decal(&mut self, outline: impl IntoIterator<Item = Vec2>, lift: f32) -> &mut Self {
        self.decals.push(Decal {
            outline: outline
                .into_iter()
                .map(|point| self.frame.transform_point3(point.extend(0.0)))
                .collect(),
            lift: lift * self.scale(),
            color: self.color,
            field: self.fields.len() - 1,
            bone: self.bone,
        });
        self
    }

    fn scale(&self) -> f32 {
        self.frame.matrix3.x_axis.length()
    }
}
