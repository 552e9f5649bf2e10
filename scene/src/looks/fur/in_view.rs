//! Finds the part of a near model's coat that is in view, once for all of its layers.
//!
//! Most of a model that the camera passes close by lies beside or behind it. A backend that must clip on the CPU
//! would otherwise look at each of those triangles in every layer.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use glam::{Affine3, Mat4, Vec3, Vec4, Vec4Swizzles};
use grapnel_hal::{Limits, Mesh, Pick, Vertex, View};

use crate::looks::body::position;

/// A coat as it is drawn in one frame.
pub struct PosedCoat<'a> {
    /// Its normals are its hairs, as they have been combed.
    pub mesh: &'a Mesh,
    /// The swell that takes it to the tips.
    pub swell: f32,
    pub bones: &'a [Affine3],
}

/// The working memory for one coat.
pub struct InView {
    /// For each vertex, a bit for each side of the view that all of its hair lies beyond.
    outside: Vec<u8>,
    picks: Vec<Pick>,
}

impl InView {
    pub fn new(mesh: &Mesh) -> Self {
        let none = |first: u32| Pick { first, bits: 0 };
        Self {
            outside: Vec::with_capacity(mesh.vertex_count()),
            picks: (0..mesh.whole().count / 3).step_by(32).map(none).collect(),
        }
    }

    /// The triangles whose fur can reach into `view`. `lags` says how far each bone's tips trail.
    pub fn pick(
        &mut self,
        coat: &PosedCoat,
        lags: impl Iterator<Item = Vec3>,
        view: &View,
    ) -> impl Iterator<Item = Pick> {
        let lags: ArrayVec<Vec3, { Limits::MAX.bones as usize }> = lags.collect();
        let Mat4 { x_axis: x, y_axis: y, w_axis: w, .. } =
            (view.clip_from_view() * Mat4::from(view.view_from_world)).transpose();
        let sides = [w + x, w - x, w + y, w - y];
        self.outside.clear();
        coat.mesh.decoded_vertices().for_each(|vertex| {
            self.outside.push(coat.sides_beyond(&vertex, &lags, &sides));
        });

        self.picks.iter_mut().for_each(|pick| pick.bits = 0);
        let mut shared = u8::MAX;
        coat.mesh.decoded_indices().enumerate().for_each(|(corner, index)| {
            shared &= self.outside[usize::from(index)];
            if corner % 3 == 2 {
                let triangle = corner / 3;
                self.picks[triangle / 32].bits |= u32::from(shared == 0) << (triangle % 32);
                shared = u8::MAX;
            }
        });
        self.picks.iter().copied().filter(|pick| pick.bits != 0)
    }
}

impl PosedCoat<'_> {
    /// A bit for each side that a vertex lies beyond in every layer.
    #[inline(always)]
    fn sides_beyond(&self, vertex: &Vertex, lags: &[Vec3], sides: &[Vec4; 4]) -> u8 {
        let scale = self.mesh.position_scale;
        let (place, normal) = (position(vertex) * scale, Vec3::from(vertex.normal.map(f32::from)));
        let (mut root, mut hair, mut lag) = self.moved(vertex.bones[0], place, normal, lags);
        if vertex.weight < Vertex::FULL_WEIGHT {
            let share = 1.0 - f32::from(vertex.weight) * (1.0 / f32::from(Vertex::FULL_WEIGHT));
            let other = self.moved(vertex.bones[1], place, normal, lags);
            (root, hair, lag) =
                (root.lerp(other.0, share), hair.lerp(other.1, share), lag.lerp(other.2, share));
        }
        // The lag grows with the square of the height, so a hair is a parabola, inside this triangle.
        let hair = hair * (self.swell * scale);
        let (middle, tip) = (root + hair * 0.5, root + hair + lag);
        sides.iter().fold(0, |all, side| {
            let is_beyond = |point: Vec3| (side.xyz().dot(point) + side.w).is_sign_negative();
            all << 1 | u8::from(is_beyond(root) && is_beyond(middle) && is_beyond(tip))
        })
    }

    /// Where one bone puts a hair's root, which way it turns the hair, and how far it lets the tip trail.
    #[inline(always)]
    fn moved(&self, bone: u8, place: Vec3, normal: Vec3, lags: &[Vec3]) -> (Vec3, Vec3, Vec3) {
        let pose = &self.bones[usize::from(bone)];
        (pose.transform_point3(place), pose.matrix3 * normal, lags[usize::from(bone)])
    }
}
