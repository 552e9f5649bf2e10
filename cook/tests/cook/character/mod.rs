//! Figures and props from pictures, read back from their files as a game would read them.

mod clips;
mod drawing;
mod pictures;

use glam::{Vec3, vec3};
use grapnel_cook::character::{self, ClipSet, Options, PictureModel};
use grapnel_cook::ir::{Vertex, World};
use grapnel_cook::{Inputs, Profile, import};
use grapnel_sim::animation::Rig;
use image::{Rgba, RgbaImage};

use self::drawing::{HAIR, Person, SHIRT, SKIN, clear, wall};

fn figure_of(person: Person) -> PictureModel {
    character::figure(&person.on(clear()), Options::default()).unwrap()
}

fn with_file<T>(model: &PictureModel, read: impl FnOnce(&std::path::Path) -> T) -> T {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, model.to_glb()).unwrap();
    read(file.path())
}

fn clips_of(model: &PictureModel) -> ClipSet {
    with_file(model, |path| character::read_clips(path, &Inputs::default()).unwrap())
}

fn rig_of(model: &PictureModel) -> Rig {
    clips_of(model).rig
}

fn world_of(model: &PictureModel) -> World {
    let (profile, mut notes) = (Profile::named("psp").unwrap(), Default::default());
    let options = import::Options { scale: Some(1.0), ..Default::default() };
    let source = with_file(model, |path| import::read(path, &profile, &options, &mut notes).unwrap());
    assert!(notes.is_empty(), "{notes:?}");
    source.world
}

fn vertices_of(world: &World) -> Vec<Vertex> {
    let triangles = world.figure.as_ref().unwrap().triangles.values().flatten();
    triangles.flatten().map(|bound| bound.vertex).collect()
}

#[test]
fn people_of_any_build_and_pose_give_figures_of_their_shape() {
    for (arms, girth, hem) in [
        (6.0, 1.0, None),
        (45.0, 1.5, None),
        (90.0, 0.9, None),
        (25.0, 1.0, Some(0.3)),
        (35.0, 1.2, Some(0.08)),
    ] {
        let person = Person { arms, girth, hem };
        let model = figure_of(person);
        assert!((500..=1500).contains(&model.triangles()), "{person:?} has {}", model.triangles());
        assert!(model.overlap() > 0.9, "{person:?} overlaps by {}", model.overlap());
        assert_eq!(model.warnings(), [""; 0], "{person:?}");

        let skeleton = rig_of(&model).skeleton;
        let wrist = skeleton.locate(&skeleton.rest_pose(), skeleton.bone("LeftHand").unwrap()).translation;
        let (sin, cos) = arms.to_radians().sin_cos();
        let drawn = vec3(0.095 * girth + 0.31 * sin, 0.795 - 0.31 * cos, 0.0) * 1.75;
        assert!(wrist.distance(drawn) < 0.1, "{person:?} has its wrist at {wrist}, not {drawn}");
    }
}

#[test]
fn a_figure_has_the_height_asked_for_a_face_in_front_and_hair_behind() {
    let options = Options { height: Some(1.2), ..Options::default() };
    let world = world_of(&character::figure(&Person::USUAL.on(wall()), options).unwrap());
    let vertices = vertices_of(&world);
    let heights = || vertices.iter().map(|vertex| vertex.position.y);
    assert!(heights().fold(f32::MAX, f32::min).abs() < 0.002);
    assert!((heights().fold(0.0, f32::max) - 1.2).abs() < 0.005);

    let texture = &world.textures[0].image;
    for (place, color) in
        [(vec3(0.0, 0.91, 0.1), SKIN), (vec3(0.0, 0.93, -0.1), HAIR), (vec3(0.0, 0.7, -0.1), SHIRT)]
    {
        let distance = |vertex: &&Vertex| vertex.position.distance(place * 1.2);
        let uv = vertices.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap().uv;
        let texel =
            texture[((uv.x * texture.width() as f32) as u32, (uv.y * texture.height() as f32) as u32)];
        assert!((0..3).all(|channel| texel[channel].abs_diff(color[channel]) < 25), "{place} is {texel:?}");
    }
}

#[test]
fn a_prop_is_closed_round_and_keeps_its_hole() {
    let ring = RgbaImage::from_fn(200, 200, |x, y| {
        let radius = (x as f32 - 99.5).hypot(y as f32 - 99.5);
        Rgba([200, 160, 40, if (50.0..90.0).contains(&radius) { 255 } else { 0 }])
    });
    let volume = |depth| {
        let model = character::prop(&ring, Options { height: Some(1.8), depth, mask: None }).unwrap();
        assert!(model.overlap() > 0.95 && model.clips().is_empty() && model.triangles() <= 600);
        let solid = world_of(&model).collision;
        solid.iter().map(|&[a, b, c]: &[Vec3; 3]| a.dot(b.cross(c)) / 6.0).sum::<f32>()
    };
    let torus = 2.0 * std::f32::consts::PI.powi(2) * 0.7 * 0.2 * 0.2;
    assert!((volume(None) / torus - 1.0).abs() < 0.15, "{} is not {torus}", volume(None));
    let washer = std::f32::consts::PI * (0.81 - 0.25) * 0.05;
    assert!((0.7 * washer..1.02 * washer).contains(&volume(Some(0.05))));
}
