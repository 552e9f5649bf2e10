//! What the looks need to know of the town's figures.

use grapnel_runtime::Host;
use grapnel_runtime::hal::Material;
use town_rules::pose::OUTFITS;
use town_rules::sites::Build;
use town_rules::skeleton::{Bone, PLAYER_MODEL, giant_models};

/// Names every figure's meshes, so that a look is ready before they come into view. In fur, it gives giants a mane,
/// and leaves people their faces and hands.
pub fn describe_figures(host: &mut Host) {
    use Bone::*;
    let giant = Bone::ALL.map(|bone| match bone {
        Chest | LeftCollar | RightCollar => 1.2,
        Spine | Pelvis | LeftForearm | RightForearm | LeftShin | RightShin => 0.8,
        LeftArm | RightArm | LeftThigh | RightThigh => 0.65,
        // The nape must show.
        Neck | LeftHand | RightHand | LeftFoot | RightFoot => 0.25,
        Head => 0.0,
    });
    let person = Bone::ALL.map(|bone| match bone {
        Head | Neck | LeftHand | RightHand => 0.0,
        LeftFoot | RightFoot => 0.7,
        // The player's cloak lies on the back.
        Spine | Chest => 1.1,
        _ => 2.0,
    });
    let giants = [Build::Lanky, Build::Stout, Build::Brawny].into_iter().flat_map(giant_models);
    let people = OUTFITS.iter().map(|outfit| outfit.model).chain([PLAYER_MODEL]);
    for (name, shares) in giants.map(|name| (name, &giant)).chain(people.map(|name| (name, &person))) {
        if let Some(mesh) = host.scene().mesh(name) {
            host.look_renderer().set_fur_lengths(mesh, shares);
            host.look_renderer().expect(mesh, Material::default());
        }
    }
}
