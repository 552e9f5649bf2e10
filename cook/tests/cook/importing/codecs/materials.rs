//! What materials become.

use grapnel_cook::ir::Alpha;
use image::Rgba;

use super::*;

/// An image file with one colour on the left and another on the right.
fn halves(left: [u8; 4], right: [u8; 4]) -> Vec<u8> {
    png(&RgbaImage::from_fn(8, 8, |x, _| Rgba(if x < 4 { left } else { right })))
}

/// The colours at the left and the right of the square before any light, its surface, and the warnings.
fn look(document: &Value) -> ([[u8; 3]; 2], ir::Surface, String) {
    let (world, notes) = read_document(document).unwrap();
    let (surface, tint) = (world.surfaces[0].clone(), vertices(&world)[0].color);
    let color = |x| {
        let texel = surface.texture.map_or([255; 4], |texture| world.textures[texture].image[(x, 0)].0);
        [0, 1, 2].map(|i| (u32::from(texel[i]) * u32::from(tint[i]) / 255) as u8)
    };
    ([color(0), color(7)], surface, notes)
}

const BLACK: [u8; 4] = [0, 0, 0, 255];

#[test]
fn a_specular_glossiness_metal_has_its_specular_colour() {
    let colors = |properties: Value| {
        let files = [halves(BLACK, [200, 0, 0, 255]), halves([255, 200, 0, 255], [56, 56, 56, 255])];
        look(&square_with(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": properties}}), &files))
            .0
    };
    assert_eq!(colors(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0, 1, 0]}))[0], [0, 255, 0]);
    assert_eq!(
        colors(json!({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04]}))[0],
        [0; 3]
    );
    assert_eq!(colors(json!({"diffuseFactor": [1, 0, 0, 1]}))[0], [255, 0, 0]);
    assert_eq!(colors(json!({"diffuseTexture": {"index": 0}})), [[0; 3], [200, 0, 0]]);
    let both = json!({"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}});
    assert_eq!(colors(both), [[255, 200, 0], [200, 0, 0]]);
}

#[test]
fn emission_shows_and_is_unlit_where_it_covers_the_surface() {
    let files = [halves([90; 4], [90; 4]), halves([0, 255, 0, 255], BLACK)];
    let glowing = |texture: Value| {
        let base = json!({"baseColorTexture": {"index": 0}});
        let material =
            json!({"pbrMetallicRoughness": base, "emissiveFactor": [1, 1, 1], "emissiveTexture": texture});
        look(&square_with(material, &files))
    };
    let (colors, surface, notes) = glowing(json!({"index": 0}));
    assert_eq!((colors, surface.unlit, &notes[..]), ([[90; 3]; 2], true, ""));
    let (colors, surface, notes) = glowing(json!({"index": 1}));
    assert_eq!((colors, surface.unlit), ([[90, 255, 90], [90; 3]], false));
    assert!(notes.contains("painted on"), "{notes}");
    let (colors, _, notes) = glowing(json!({"index": 1, "texCoord": 1}));
    assert!(colors == [[90; 3]; 2] && notes.contains("emissive textures with coordinates"), "{notes}");

    let strong = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 20}});
    let ([[r, g, b], _], surface, _) =
        look(&square_with(json!({"emissiveFactor": [0.2, 0, 0], "extensions": strong}), &[]));
    assert!(surface.unlit && r == 255 && g == b && g < 200, "{r} {g} {b}");
}

#[test]
fn a_surface_is_blended_or_cut_out_only_if_it_can_be_seen_through() {
    let files = [halves(BLACK, BLACK), halves(BLACK, [0; 4])];
    for (mode, alpha) in [("BLEND", Alpha::Blended), ("MASK", Alpha::CutOut)] {
        let square =
            |base: Value| square_with(json!({"alphaMode": mode, "pbrMetallicRoughness": base}), &files);
        for (base, wanted) in [
            (json!({}), Alpha::Opaque),
            (json!({"baseColorTexture": {"index": 0}}), Alpha::Opaque),
            (json!({"baseColorTexture": {"index": 1}}), alpha),
            (json!({"baseColorFactor": [1, 1, 1, 0.4]}), alpha),
        ] {
            assert_eq!(look(&square(base.clone())).1.alpha, wanted, "{mode} {base}");
        }
        for (last, wanted) in [(1.0, Alpha::Opaque), (0.3, alpha)] {
            let mut document = square(json!({}));
            let colors = [[1.0f32; 4], [1.0; 4], [1.0; 4], [last; 4]];
            let accessor = add_accessor(&mut document, bytemuck::cast_slice(&colors), 5126, 4, "VEC4");
            document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = json!(accessor);
            assert_eq!(look(&document).1.alpha, wanted, "{mode} {last}");
        }
    }
}

#[test]
fn glass_is_clear_where_its_transmission_texture_says() {
    let glass =
        json!({"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}});
    let (world, _) =
        read_document(&square_with(json!({"extensions": glass}), &[halves([255; 4], BLACK)])).unwrap();
    let image = &world.textures[0].image;
    assert_eq!((world.surfaces[0].alpha, image[(0, 0)][3], image[(7, 0)][3]), (Alpha::Blended, 64, 255));
}

#[test]
fn a_texture_may_use_a_second_set_of_coordinates() {
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}, "normalTexture": {"index": 0}});
    let mut document = square_with(material, &[halves(BLACK, BLACK)]);
    let accessor = add_accessor(&mut document, bytemuck::cast_slice(&[0.25f32; 8]), 5126, 4, "VEC2");
    document["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = json!(accessor);
    let (world, notes) = read_document(&document).unwrap();
    assert!(vertices(&world).iter().all(|vertex| vertex.uv == glam::Vec2::splat(0.25)));
    assert_eq!(notes, "normal, occlusion and metal-roughness textures are not used");
}

#[test]
fn a_pointer_to_a_node_is_played_and_any_other_is_named() {
    let pointing = |pointer: &str| {
        let (mut document, _) = gltf::square();
        gltf::animate(&mut document);
        document["animations"][0]["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        read_document(&document).unwrap()
    };
    assert_eq!(pointing("/nodes/0/translation").0.figure.unwrap().clips[0].curves.len(), 1);
    assert_eq!(
        pointing("/materials/0/emissiveFactor").1,
        "the animation of \"emissiveFactor\" is not played"
    );
}
