//! Rooms from text.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, vec3};
use grapnel_hal::Light;
use precinct_rules::light::LightGrid;

use super::*;

const WALLS: &str = "walls 0 0 8 0 8 6 0 6\n";

#[test]
fn the_guide_lists_each_kind_of_furniture_and_all_of_them_cook() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("furniture")).unwrap();
    let text: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let kinds: BTreeSet<&str> =
        text.lines().filter_map(|line| line.strip_prefix("furniture ")?.split(' ').next()).collect();
    assert_eq!(kinds, table_words("| Goes |", 1).into_iter().collect());

    let textures =
        table_words("| Textures |", 1).into_iter().filter(|word| !["text", "/", "tiles"].contains(word));
    let panels = textures.map(|texture| format!("  panel {texture} 0 0 1 1 0\n"));
    let lines: String = kinds.iter().map(|kind| format!("  put {kind}\n")).chain(panels).collect();
    let cooked = cook(campaign(WALLS, &format!("item all \"All\"\n{lines}")).path()).unwrap();
    assert_eq!(cooked.notes, [""; 0]);
}

#[test]
fn a_floor_has_the_area_of_its_outline_in_either_order() {
    for seed in 0..40 {
        let count = 3 + pick(seed, 9);
        let corner = |index: usize| {
            let radius = 2.0 + pick(seed * 31 + index as u32, 50) as f32 / 10.0;
            let turn =
                if seed % 2 == 0 { 1.0 } else { -1.0 } * std::f32::consts::TAU * index as f32 / count as f32;
            (Vec2::from_angle(turn) * radius * 10.0).round() / 10.0
        };
        let numbers: String =
            (0..count).map(corner).map(|point| format!(" {} {}", point.x, point.y)).collect();
        let area =
            (0..count).map(|index| corner(index).perp_dot(corner((index + 1) % count))).sum::<f32>().abs()
                / 2.0;
        let solid = surveys(campaign(&format!("walls{numbers}"), "").path()).unwrap().remove(0).solid;
        let floor: f32 = solid.iter().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
        assert!((floor - area).abs() < 0.01, "walls{numbers}: {floor} for {area}");
    }
}

#[test]
fn furniture_is_solid_where_it_is_put_and_a_doors_marker_faces_the_room() {
    let lines =
        format!("{WALLS}put door at 8 2 facing west name out\nput rug at 2 2\nput table at 4 3 facing east");
    let survey = surveys(campaign(&lines, "").path()).unwrap().remove(0);
    let [marker] = &survey.markers[..] else { panic!("{:?}", survey.markers) };
    assert!(marker.position.distance(vec3(7.45, 0.0, 2.0)) < 0.01);
    assert!((marker.rotation * Vec3::NEG_Z).distance(Vec3::NEG_X) < 0.01);
    let raised = survey.solid.into_iter().flatten().filter(|corner| (0.001..2.0).contains(&corner.y));
    assert!(raised.reduce(Vec3::max).unwrap().distance(vec3(4.4, 0.76, 3.7)) < 0.01);
}

#[test]
fn a_figure_is_lit_from_the_lamp_and_is_dark_behind_a_screen() {
    let lines = format!("{WALLS}light at 1 1.5 3 color #ff8040 power 2 reach 12\nblock brick 4 0 3 4.2 3 6");
    let pack = cook(campaign(&lines, "").path()).unwrap().pack;
    let bytes = pack.game_blob("light/hall").unwrap();
    let grid = LightGrid::decode(&bytes).unwrap();
    let [near, open, hidden]: [Light; 3] =
        [[3.0, 3.0], [6.0, 1.0], [6.0, 5.0]].map(|[x, z]| grid.at(vec3(x, 0.0, z)));
    assert!(near.beams[0].direction.x < -0.9 && near.beams[0].color.x > near.beams[0].color.z);
    assert!(
        near.beams[0].color.x > open.beams[0].color.x
            && open.beams[0].color.x > 3.0 * hidden.beams[0].color.x
    );
    assert!(grid.at(Vec3::NAN).ambient.is_finite() && LightGrid::decode(&bytes[..bytes.len() - 1]).is_none());
}

#[test]
fn an_edit_changes_the_pack_and_undoing_it_gives_the_same_bytes() {
    let [first, edited, undone] = ["#844", "#484", "#844"].map(|color| {
        let lines = format!("{WALLS}furniture mat\n  sheet cloth {color} 0 0 1 1 0.02\nput mat");
        cook(campaign(&lines, "").path()).unwrap().pack.bytes().to_vec()
    });
    assert!(first != edited && first == undone);
}

#[test]
fn a_mistake_names_its_line_and_its_cause() {
    for (line, cause) in [
        ("put dsek at 1 1", "\"desk\""),
        ("put desk at 1,5 2", "only spaces between them"),
        ("put desk at 1 1 colour red", "a colour such as"),
        ("floor plancks", "\"planks\""),
        ("pikcup key at 1 1", "\"pickup\""),
        ("block brick 0 0 0 1 1", "two opposite corners"),
        ("walls 0 0 4 4 4 0 0 4", "walls cross"),
        ("walls 0 0 100 0 0 4", "60 m"),
        ("gltf ../elsewhere.glb", "outside the campaign's folder"),
        ("gltf campaign.txt", "neither glTF"),
        ("fog #000 9 3", "the fog's end"),
        ("put car repeat 200 1 0 0", "20000 faces"),
        ("light at 1 1 repeat 16 1 0 0 repeat 17 0 0 1", "256 copies"),
    ] {
        let error = surveys(campaign(&format!("{WALLS}{line}"), "").path()).unwrap_err().to_string();
        assert!(error.contains("campaign.txt:9: ") && error.contains(cause), "{line}: {error}");
    }
    let error =
        surveys(campaign(&format!("{WALLS}furniture loop\n  put loop\nput loop"), "").path()).unwrap_err();
    assert!(error.to_string().contains("campaign.txt:10: furniture is at most"), "{error}");
    let error = surveys(campaign(&format!("{WALLS}sheet water -200 -200 200 200 0"), "").path()).unwrap_err();
    assert!(error.to_string().contains("campaign.txt:6: its faces are drawn in"), "{error}");
}

#[test]
fn no_slip_in_a_line_panics() {
    const LINES: [&str; 8] = [
        "put desk_lamp at 1 0.7 2 facing 30 tilt 10 scale 2 width 1 power 2 mirror",
        "light at 1 2 1 toward 1 0 1 cone 40 reach 4 repeat 2 1 0 0",
        "block stone #888 0 0 0 1 1 1 taper 0.5 tiles 2 2",
        "rod #333 0 0 0 1 1 1 2 1 1 radius 0.1 sides 5 glows",
        "lathe fade 1 1 1 along z outline 0 0 1 0 0 1 shines 0.5 flows 0 1",
        "quad letters 0 0 0 1 0 0 1 1 0 0 1 0 text \"É/x\"",
        "walls 0 0 2 0 2 2 0 2 height 2",
        "dado tile #fff height 1",
    ];
    const SLIPS: [&str; 8] = ["", "0", "1", "-1", "0.0001", "200", "NaN", "\"\""];
    let mut cooked = 0;
    for seed in 0..160 {
        let mut words: Vec<&str> = LINES[seed as usize % LINES.len()].split(' ').collect();
        for slip in 0..1 + seed / 80 {
            let index = pick(seed * 7 + slip, words.len());
            words[index] = SLIPS[pick(seed * 13 + slip, SLIPS.len())];
        }
        let folder = campaign(&format!("walls 0 0 2 0 2 2 0 2\n{}", words.join(" ")), "");
        if surveys(folder.path()).is_ok() {
            assert_eq!(cook(folder.path()).err(), None, "{words:?}");
            cooked += 1;
        }
    }
    assert!(cooked > 20, "{cooked}");
}
