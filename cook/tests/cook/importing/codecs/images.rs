//! WebP, KTX2 and samplers.

use grapnel_cook::shapes::Picture;
use image::Rgba;

use super::*;

/// [`quarters`] as Basis Universal 2.50 encodes it in ETC1S.
const ETC1S: &str = "\
    q0tUWCAyMLsNChoKAAAAAAEAAAAQAAAAEAAAAAAAAAAAAAAAAQAAAAEAAAABAAAAaAAAADwAAACkAAAAJAAAAMgAAAAAAAAAlAAA\
    AAAAAABcAQAAAAAAAAoAAAAAAAAAAAAAAAAAAAA8AAAAAAAAAAIAOACjAQIAAwMAAAgIAAAAAAAAAAA/AAAAAAAAAAAA/////0AA\
    Pw8AAAAAAAAAAP////8fAAAAS1RYd3JpdGVyAEJhc2lzIFVuaXZlcnNhbCAyLjUwAAAFAAMALAAAAA0AAAAzAAAAAAAAAAAAAAAA\
    AAAABgAAAAYAAAAEAAAAIMBEAAAAAAAA4kQEMBEAAAAAAIAsEAAmAAAAAAAAEAKACQAAAAAAAARwYwNUVVVVBQAAAKiqqqoCFMCE\
    AAEAAAAQ1IWwAJgAEAAAAABAJBEQN2AAAEAQFq3GwZETOAUEYAqAAAAAAAApBxAAtgU9eNsEZFsGPQ==";
/// The same in UASTC with Zstandard.
const UASTC: &str = "\
    q0tUWCAyMLsNChoKAAAAAAEAAAAQAAAAEAAAAAAAAAAAAAAAAQAAAAEAAAACAAAAaAAAACwAAACUAAAAJAAAAAAAAAAAAAAAAAAA\
    AAAAAAC4AAAAAAAAADYAAAAAAAAAAAEAAAAAAAAsAAAAAAAAAAIAKACmAQIAAwMAABAAAAAAAAAAAAB/AwAAAAAAAAAA/////x8A\
    AABLVFh3cml0ZXIAQmFzaXMgVW5pdmVyc2FsIDIuNTAAACi1L/1gAABlAQDA9x8A4B96ABfgH+AfAg8XAOD/HwLgAR8ABwACEgAi\
    ngm5A5YCWGwmAgUwAg==";
/// The same as libwebp encodes it at quality 90.
const LOSSY_WEBP: &str = "\
    UklGRnYAAABXRUJQVlA4WAoAAAAQAAAADwAADwAAQUxQSBQAAAABDzD/ERFCLJjkL905hYj+T8CeAFZQOCA8AAAAEAIAnQEqEAAQ\
    AADAEiWgAnS6AfgB+oADyAD++wz//1n///ItP//WEn/93mO9/Pf/9aOf/1o3XRmm6nAA";

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Red and green, over blue and a hole.
fn quarters() -> RgbaImage {
    let colors = [[RED, GREEN], [[0, 0, 255, 255], [0, 0, 255, 0]]];
    RgbaImage::from_fn(16, 16, |x, y| Rgba(colors[y as usize / 8][x as usize / 8]))
}

fn lossless_webp(image: &RgbaImage) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = image_webp::WebPEncoder::new(&mut file);
    encoder.encode(image, image.width(), image.height(), image_webp::ColorType::Rgba8).unwrap();
    file
}

fn set_word(file: &mut [u8], offset: usize, word: u32) {
    file[offset..][..4].copy_from_slice(&word.to_le_bytes());
}

/// The UASTC file's container around plain sRGB texels.
fn plain_ktx(image: &RgbaImage) -> Vec<u8> {
    let mut file = BASE64_STANDARD.decode(UASTC).unwrap();
    let (start, len) = (file.len() as u32, image.len() as u32);
    for (offset, word) in [(12, 43), (44, 0), (80, start), (88, len), (96, len)] {
        set_word(&mut file, offset, word);
    }
    [&file[..], image].concat()
}

/// [`quarters`] in each format, with the extension that names it.
fn files() -> [(&'static str, Vec<u8>); 5] {
    let decode = |text| BASE64_STANDARD.decode(text).unwrap();
    [
        ("EXT_texture_webp", lossless_webp(&quarters())),
        ("EXT_texture_webp", decode(LOSSY_WEBP)),
        ("KHR_texture_basisu", decode(ETC1S)),
        ("KHR_texture_basisu", decode(UASTC)),
        ("KHR_texture_basisu", plain_ktx(&quarters())),
    ]
}

fn unlit_square(file: Vec<u8>) -> Value {
    let color = json!({"baseColorTexture": {"index": 0}});
    square_with(json!({"pbrMetallicRoughness": color, "extensions": {"KHR_materials_unlit": {}}}), &[file])
}

#[test]
fn webp_and_ktx2_are_read_in_a_model_and_by_themselves() {
    for (index, (extension, file)) in files().into_iter().enumerate() {
        let picture = Picture::decode(&file).unwrap();
        let mut document = unlit_square(file);
        document["materials"][0]["alphaMode"] = json!("BLEND");
        document["textures"][0] = json!({"extensions": {extension: {"source": 0}}});
        document["extensionsUsed"] = json!([extension]);
        document["extensionsRequired"] = json!([extension]);
        let (world, notes) = read_document(&document).unwrap();
        assert_eq!(notes, "");
        for image in [picture.image(), &world.textures[0].image] {
            for place in [(3, 3), (12, 3), (3, 12)] {
                let (got, wanted) = (image[place].0, quarters()[place].0);
                assert!(
                    (0..4).all(|i| got[i].abs_diff(wanted[i]) <= 12),
                    "file {index}: {got:?} at {place:?}"
                );
            }
            assert!(image[(12, 12)][3] <= 4, "file {index}");
        }
    }
}

#[test]
fn an_image_that_claims_too_much_is_refused() {
    let wide = lossless_webp(&RgbaImage::new(8193, 1));
    assert!(Picture::decode(&wide).err().unwrap().contains("limit of 8192"));
    for (offset, word, words) in [(20, 1 << 30, "limit of 8192"), (100, 1 << 20, "texels"), (36, 6, "cube")] {
        let mut file = BASE64_STANDARD.decode(UASTC).unwrap();
        set_word(&mut file, offset, word);
        let cause = Picture::decode(&file).err().unwrap();
        assert!(cause.contains("KTX2") && cause.contains(words), "{cause}");
    }
}

#[test]
fn keys_that_end_out_of_step_are_no_fault() {
    let mut file = BASE64_STANDARD.decode(UASTC).unwrap();
    set_word(&mut file, 60, 35);
    assert_eq!(Picture::decode(&file).unwrap().image()[(3, 3)].0, RED);
}

/// The colours across the middle of the square, which fills the picture.
fn row_across(document: &Value, profile: &str) -> Vec<[u8; 4]> {
    let folder = folder_with("a.gltf", document.to_string().as_bytes());
    let pack = cook_for(profile, &folder.path().join("a.gltf"));
    let (picture, _) = Viewer::from(pack, "2,2,2.4,2,2,0,50").after(0);
    (0..160).map(|x| picture[(x, 40)].to_array()).collect()
}

#[test]
fn unfiltered_texels_stay_squares_of_their_own_colour() {
    let colors = [RED, GREEN, [0, 0, 255, 255], [255; 4]];
    for (profile, side) in [("psp", 8), ("psp", 13), ("vita", 8), ("n3ds", 3)] {
        let art = RgbaImage::from_fn(side, side, |x, y| Rgba(colors[(x + y) as usize % 4]));
        let mut document = unlit_square(png(&art));
        let is_pure = |pixel: &[u8; 4]| pixel.iter().all(|&channel| !(8..248).contains(&channel));
        assert!(!row_across(&document, profile).iter().all(is_pure));
        document["samplers"][0]["magFilter"] = json!(9728);
        let mut row = row_across(&document, profile);
        assert!(row.iter().all(is_pure), "{profile} {side}: {row:?}");
        row.dedup_by_key(|pixel| pixel.map(|channel| channel > 128));
        assert_eq!(row.len(), side as usize, "{profile} {side}");
    }
}

#[test]
fn a_palette_keeps_each_colour_of_pixel_art() {
    for count in [250, 256] {
        let art = RgbaImage::from_fn(64, 64, |x, y| {
            let index = (x * 7 + y * 33) % count;
            Rgba([index as u8, (index * 37) as u8, (index * 101) as u8, 255])
        });
        let mut document = unlit_square(png(&art));
        document["samplers"][0]["magFilter"] = json!(9728);
        let folder = folder_with("a.gltf", document.to_string().as_bytes());
        let is_the_art = |texture: grapnel_hal::Texture| {
            texture.decode()[0]
                .pixels()
                .iter()
                .map(|color| color.to_array())
                .eq(art.pixels().map(|texel| texel.0))
        };
        assert!(cook(&folder.path().join("a.gltf")).textures().any(is_the_art), "{count}");
    }
}

#[test]
fn a_mirrored_texture_turns_back_at_its_edge() {
    let art = RgbaImage::from_fn(8, 8, |x, _| Rgba(if x < 4 { RED } else { GREEN }));
    let mut document = unlit_square(png(&art));
    document["samplers"][0] = json!({"magFilter": 9728, "wrapS": 33648});
    document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": {"offset": [-1, 0], "scale": [3, 1]}});
    let mut greens: Vec<bool> = row_across(&document, "psp").iter().map(|pixel| pixel[1] > 128).collect();
    greens.dedup();
    assert_eq!(greens, [true, false, true, false]);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_image_gives_a_picture_or_a_cause(file: Index, changes in changes()) {
        match Picture::decode(&damaged(file.get(&files()).1.clone(), &changes)) {
            Ok(picture) => prop_assert!((1..=8192).contains(&picture.image().width())),
            Err(cause) => prop_assert!(cause.starts_with("it ")),
        }
    }
}
