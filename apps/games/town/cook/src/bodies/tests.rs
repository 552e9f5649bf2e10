use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use grapnel_cook::sculpt::shape::{ball, block};
use grapnel_cook::skinned::BodyVertex;
use town_rules::skeleton::{BONES, Bone};

use super::*;

const LEAN: Density = Density { player: 4_500, giant_near: 1_800, giant_far: 1_100, rigid_far: true };
const RICH: Density = Density { player: 35_000, giant_near: 24_000, giant_far: 3_500, rigid_far: false };

static BUILT: LazyLock<[(Density, Vec<Body>); 2]> = LazyLock::new(|| [LEAN, RICH].map(|d| (d, build(d))));

fn is_far(model: &Body) -> bool {
    model.name.ends_with("-far") || model.name.starts_with("folk-") || model.name == GHOST_MODEL
}

#[test]
fn each_model_spends_its_budget_and_no_more() {
    for (density, models) in &*BUILT {
        assert_eq!(models.len(), 8 + OUTFITS.len());
        for model in models {
            let budget = match model.name.as_str() {
                PLAYER_MODEL => density.player,
                _ if is_far(model) => density.giant_far,
                _ => density.giant_near,
            } as usize;
            let count = model.triangles.len();
            assert!((budget * 98 / 100..=budget).contains(&count), "{}: {count} of {budget}", model.name);
        }
    }
}

#[test]
fn the_same_density_gives_the_same_models() {
    assert!(build(LEAN) == BUILT[0].1);
}

#[test]
fn figures_are_a_unit_tall_with_sound_normals_and_weights() {
    for model in BUILT.iter().flat_map(|built| &built.1) {
        let heights = model.vertices.iter().map(|vertex| vertex.position.y);
        let (sole, crown) = heights.fold((1.0, 0.0), |(low, high), y| (y.min(low), y.max(high)));
        assert!(sole.abs() < 0.025 && (0.97..1.06).contains(&crown), "{}: {sole} to {crown}", model.name);
        for vertex in &model.vertices {
            assert!(vertex.position.length() < 2.0 && vertex.normal.is_normalized(), "{vertex:?}");
            assert!((0.5..=1.0).contains(&vertex.weight), "{vertex:?}");
            assert!(vertex.bones.iter().all(|&bone| usize::from(bone) < BONES));
        }
        let faces_out = |triangle: &&[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| model.vertices[corner as usize]);
            (b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal) > 0.0
        };
        let outward = model.triangles.iter().filter(faces_out).count();
        assert!(outward * 100 > model.triangles.len() * 98, "{}: {outward} face out", model.name);
    }
}

#[test]
fn a_triangle_has_at_most_four_bones_and_never_joins_left_to_right() {
    for model in BUILT.iter().flat_map(|built| &built.1) {
        for triangle in &model.triangles {
            let bones: BTreeSet<_> =
                triangle.iter().flat_map(|&c| model.vertices[c as usize].bones).collect();
            assert!(bones.len() <= 4, "{}: {bones:?}", model.name);
            for bone in [Bone::LeftShin, Bone::LeftFoot, Bone::LeftForearm, Bone::LeftHand] {
                assert!(![bone, bone.mirrored()].iter().all(|&bone| bones.contains(&(bone as u8))));
            }
        }
    }
}

#[test]
fn rigid_far_giants_have_one_bone_a_vertex() {
    for (density, models) in &*BUILT {
        for model in models.iter().filter(|model| model.name.ends_with("-far")) {
            assert_eq!(model.vertices.iter().all(|vertex| vertex.weight == 1.0), density.rigid_far);
        }
    }
}

#[test]
fn any_budget_gives_whole_models() {
    for model in build(Density { player: 0, giant_near: 1, giant_far: 300, rigid_far: false }) {
        assert!((Density::LEAST * 98 / 100..=Density::LEAST).contains(&(model.triangles.len() as u32)));
    }
}

#[test]
fn a_painted_ball_stays_closed_and_round_with_a_sharp_border() {
    let mut s = Sculptor::new(&Proportions::PLAYER, Detail::Fine);
    s.surface(1.0).trunk(Bone::Pelvis).color(0xff0000).add(ball([0.0; 3], 20.0));
    s.color(0x0000ff).coat(block([0.0, 35.0, 0.0], [30.0; 3], 0.0), 0.0);
    let model = finish("ball", &s, 1_000, Rig::Full);
    let mut edges = HashMap::new();
    for triangle in &model.triangles {
        let corners = triangle.map(|corner| model.vertices[corner as usize]);
        for (index, BodyVertex { position, color, .. }) in corners.into_iter().enumerate() {
            assert!((position.length() - 0.2).abs() < 0.004);
            let is_blue = color[2] > color[0];
            assert_eq!(is_blue, corners[0].color[2] > corners[0].color[0]);
            assert!(if is_blue { position.y > 0.047 } else { position.y < 0.053 });
            let [from, to] =
                [position, corners[(index + 1) % 3].position].map(|p| p.to_array().map(f32::to_bits));
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
        }
    }
    assert!(edges.values().all(|&uses| uses == 0), "an edge has no twin");
}
