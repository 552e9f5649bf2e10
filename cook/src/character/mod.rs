//! Makes an animated figure, or a prop, from one picture of its front.
//!
//! ```no_run
//! use grapnel_cook::character::{self, Options};
//!
//! let picture = character::read("ada.jpg".as_ref())?;
//! let ada = character::figure(&picture, Options { height: Some(1.68), ..Options::default() })?;
//! std::fs::write("ada.glb", ada.to_glb())?;
//! ada.preview().save("ada.preview.png")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The steps are a module each: `cutout` separates the subject, `measure` finds its parts, `body` builds a shape and a
//! skeleton to them, `texture` paints it, `clips` moves it and `glb` writes it.

mod body;
mod clips;
mod cutout;
mod glb;
mod grid;
mod measure;
mod mesh;
mod numbers;
mod picture;
mod preview;
mod prop;
mod raster;
mod refusal;
mod skeleton;
mod texture;

use std::ops::RangeInclusive;

pub use image::{RgbImage, RgbaImage};

use self::body::Body;
use self::clips::Proportions;
pub use self::clips::{Clip, ClipError, ClipSet, read_clips};
use self::cutout::{Cutout, Found, Subject};
use self::measure::Measures;
use self::mesh::{Mesh, Placement};
pub use self::picture::{PictureError, decode, read};
pub use self::refusal::{Cause, Edge, Refusal};
use self::skeleton::Skeleton;

/// The heights and depths that may be asked for, in metres.
pub const SIZES: RangeInclusive<f32> = 0.001..=1000.0;
/// A model whose outline overlaps its picture's by less than this is refused.
const LEAST_OVERLAP: f32 = 0.8;
/// One that overlaps it by less than this gets a warning.
const GOOD_OVERLAP: f32 = 0.85;
/// So does one that leaves out a piece that is more than this share of it.
const MOST_MISSED: f32 = 0.03;

/// What is known beside the picture.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// A picture of the same shape that is white or opaque where the subject is.
    pub mask: Option<&'a RgbaImage>,
    /// The model's height in metres. Without it, a figure is 1.75 m tall and a prop's longer side is 0.3 m.
    pub height: Option<f32>,
    /// The most that a prop measures from front to back, in metres. Without it, each part is about round.
    pub depth: Option<f32>,
}

/// A model that was made from a picture. It stands on its origin, and its front is +Z.
pub struct PictureModel {
    cutout: Cutout,
    placement: Placement,
    mesh: Mesh,
    texture: RgbImage,
    overlap: f32,
    /// The share of the cut-out that is in the largest piece that the model does not cover.
    largest_miss: f32,
    /// `None` for a prop.
    rigging: Option<Rigging>,
}

/// What a figure has and a prop has not.
struct Rigging {
    measures: Measures,
    skeleton: Skeleton,
    clips: Vec<Clip>,
}

/// Makes a figure with a skeleton and clips from a picture of someone who stands facing the camera.
pub fn figure(picture: &RgbaImage, options: Options) -> Result<PictureModel, Refusal> {
    make(picture, options, Subject::Figure, |cutout| {
        let measures = Measures::of(&cutout)?;
        let Body { lofts, skeleton, placement } = Body::new(&measures, options.height.unwrap_or(1.75));
        let (mesh, texture) = texture::unwrap(&lofts, &measures, &cutout);
        let clips = clips::built_in(&skeleton, &Proportions::of(&measures, &mesh, placement));
        Ok(PictureModel::new(cutout, placement, mesh, texture, Some(Rigging { measures, skeleton, clips })))
    })
}

/// Makes a rigid object by rounding out its outline. Its back is a mirror image of its front.
pub fn prop(picture: &RgbaImage, options: Options) -> Result<PictureModel, Refusal> {
    make(picture, options, Subject::Prop, |cutout| {
        let placement = prop::placement(&cutout.mask, options.height);
        let (mesh, texture) = (prop::mesh(&cutout.mask, placement, options.depth), prop::texture(&cutout));
        Ok(PictureModel::new(cutout, placement, mesh, texture, None))
    })
}

fn make(
    picture: &RgbaImage,
    options: Options,
    subject: Subject,
    build: impl FnOnce(Cutout) -> Result<PictureModel, Cause>,
) -> Result<PictureModel, Refusal> {
    check(picture, options).map_err(|cause| Refusal { cause, preview: None })?;
    let found = Found::in_picture(picture, options.mask, subject);
    let fitting = |model: PictureModel| match model.overlap {
        LEAST_OVERLAP.. => Ok(model),
        overlap => Err(Cause::Misfit(overlap)),
    };
    let made = found.cut_out(picture).and_then(build).and_then(fitting);
    made.map_err(|cause| Refusal { preview: Some(preview::of_refusal(&found, &cause)), cause })
}

fn check(picture: &RgbaImage, options: Options) -> Result<(), Cause> {
    let aspect = |picture: &RgbaImage| picture.width() as f32 / picture.height() as f32;
    if let Some(size) = options.height.into_iter().chain(options.depth).find(|size| !SIZES.contains(size)) {
        Err(Cause::Size(size))
    } else if picture.is_empty() {
        Err(Cause::Nothing)
    } else if options.mask.is_some_and(|mask| !(0.98..1.02).contains(&(aspect(mask) / aspect(picture)))) {
        Err(Cause::MaskShape)
    } else {
        Ok(())
    }
}

impl PictureModel {
    fn new(
        cutout: Cutout,
        placement: Placement,
        mesh: Mesh,
        texture: RgbImage,
        rigging: Option<Rigging>,
    ) -> Self {
        let covered = raster::silhouette(&mesh, placement, &cutout.mask);
        let overlap = covered.overlap(&cutout.mask);
        let missed = cutout.mask.map(|cell, is_set| is_set && !covered[cell]).components();
        let largest_miss = missed.first().map_or(0, Vec::len) as f32 / cutout.mask.area() as f32;
        Self { cutout, placement, mesh, texture, overlap, largest_miss, rigging }
    }

    /// The model as a binary glTF file. It holds nothing of the picture's file but colours.
    pub fn to_glb(&self) -> Vec<u8> {
        glb::write(self)
    }

    /// The model as [`Content::model`](crate::Content::model) takes it.
    pub fn to_model(&self, profile: &crate::Profile) -> crate::ir::Model {
        crate::import::model_from_glb(&self.to_glb(), profile).expect("its own file is valid")
    }

    /// A sheet that shows the cut-out, the measures, the model from four sides, and its clips.
    pub fn preview(&self) -> RgbImage {
        preview::of_model(self)
    }

    /// How many triangles it has.
    pub fn triangles(&self) -> usize {
        self.mesh.triangles.len()
    }

    /// How well its outline from the front matches the cut-out's: their intersection over their union, from 0 to 1.
    pub fn overlap(&self) -> f32 {
        self.overlap
    }

    /// What may have come out wrong, for the user to look for in the preview.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.overlap < GOOD_OVERLAP {
            let percent = (self.overlap * 100.0).floor();
            warnings.push(format!("its outline overlaps the picture's by only {percent} %"));
        } else if self.largest_miss > MOST_MISSED {
            warnings.push("a large piece of the picture is left out; the preview has it in red".into());
        }
        if self.cutout.lacks_shoes {
            warnings.push("its shoes seem to be of the floor's colour, and are left out; use another floor, or give a mask".into());
        }
        warnings.extend(self.rigging.iter().flat_map(|rigging| rigging.measures.doubts()));
        warnings
    }

    /// Its clips. A prop has none.
    pub fn clips(&self) -> &[Clip] {
        self.rigging.as_ref().map_or(&[], |rigging| &rigging.clips)
    }

    /// Gives a figure the clips `Talk`, `Strike`, `Fall` and `Shamble`, where it has none of that name.
    pub fn add_acting_clips(&mut self) {
        let Some(Rigging { measures, skeleton, clips }) = &mut self.rigging else { return };
        let mut more = clips::acting(skeleton, &Proportions::of(measures, &self.mesh, self.placement));
        more.retain(|clip| clips.iter().all(|old| old.name != clip.name));
        clips.extend(more);
    }

    /// Fits clips that were made for Mixamo's bones to this figure. One replaces an earlier clip of its name.
    pub fn add_clips(&mut self, set: &ClipSet) -> Result<(), ClipError> {
        let Rigging { skeleton, clips, .. } = self.rigging.as_mut().ok_or(ClipError::Prop)?;
        for clip in clips::retarget(set, skeleton)? {
            match clips.iter_mut().find(|old| old.name == clip.name) {
                Some(old) => *old = clip,
                None => clips.push(clip),
            }
        }
        Ok(())
    }
}
