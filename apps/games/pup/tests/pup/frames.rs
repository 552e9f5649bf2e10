//! What the frames hold.

use grapnel_desktop::cook::Profile;
use grapnel_runtime::hal::{self, Blend, Command, Device, Draw, Features, Recorder, Shape, Step};
use grapnel_runtime::scene::{Load, Scene, looks::Groom};
use grapnel_runtime::{Mode, Preset, Program, Runner, Setup};

use crate::rig::*;

/// The mesh of each layer of fur.
fn layers(list: &CommandList) -> Vec<hal::MeshId> {
    let layer = |command: &Command| match command {
        Command::Draw(Draw { material, shape: Shape::Skinned { mesh, .. } })
            if material.blend == Blend::CutOut =>
        {
            Some(*mesh)
        }
        _ => None,
    };
    list.commands.iter().filter_map(layer).collect()
}

/// The whole of a list, with its interface.
fn load(list: &CommandList, device: &Device) -> Load {
    let quads = list.commands.iter().filter_map(|command| match command {
        Command::Quads(quads) => Some(Load { triangles: quads.geometry.indices.count / 3, draws: 1 }),
        _ => None,
    });
    quads.fold(Load::of(list, device), |sum, load| sum + load)
}

#[test]
fn every_profile_has_eight_layers_within_its_limits_and_makes_nothing_after_loading() {
    for profile in PROFILES {
        let mut rig = Rig::unattended(profile, None);
        let eyes = if profile == "n3ds" { 2 } else { 1 };
        rig.runner.set_stereo((eyes - 1) as f32);
        let limit = Profile::named(profile).unwrap().limits.frame;
        let mut most = Load::default();
        for _ in 0..200 {
            rig.device.backend_mut().capture.steps.clear();
            rig.run(31);
            let list = rig.draw();
            rig.device.submit(&list).unwrap();
            let load = load(&list, &rig.device);
            most = Load { triangles: most.triangles.max(load.triangles), draws: most.draws.max(load.draws) };
            assert!(layers(&list).len() >= 8 * eyes, "{profile}");
            let steps = &rig.device.backend().capture.steps;
            assert!(!steps.iter().any(|step| matches!(step, Step::SetTexture(..))), "{profile}");
        }
        println!("{profile}: {most:?}");
        assert!(most.fits(limit), "{profile}: {most:?}");
    }
}

#[test]
fn late_frames_leave_eight_layers_and_the_toon_look_none() {
    let mut rig = Rig::phone();
    assert_eq!(layers(&rig.draw()).len(), 16);
    (0..600).for_each(|_| rig.runner.scene().governor.record(true));
    assert_eq!(layers(&rig.draw()).len(), 8);
    rig.runner.set_look(Preset::Toon);
    assert_eq!(layers(&rig.draw()).len(), 0);
}

fn coat(rig: &mut Rig) -> Vec<hal::Vertex> {
    let mesh = layers(&rig.draw())[0];
    rig.device.mesh(mesh).unwrap().decode().0
}

#[test]
fn a_stroke_combs_some_fur_which_springs_back() {
    let mut rig = Rig::phone();
    let at_rest = coat(&mut rig);
    rig.down(Target::Pup);
    rig.stroke(2);
    rig.up();
    let combed =
        coat(&mut rig).iter().zip(&at_rest).filter(|(now, before)| now.normal != before.normal).count();
    assert!((at_rest.len() / 50..at_rest.len() / 3).contains(&combed), "{combed} of {}", at_rest.len());
    rig.run(200);
    assert!(coat(&mut rig) == at_rest);
}

#[test]
fn the_bowl_darkens_the_muzzle_until_a_shake() {
    let mut rig = Rig::psp();
    let dry = coat(&mut rig);
    rig.tap(Target::Bowl);
    rig.until(8, |sim| sim.pup.wet == 1.0);
    let wet = coat(&mut rig);
    let darker: Vec<_> = wet.iter().zip(&dry).filter(|(wet, dry)| wet.color.g < dry.color.g).collect();
    assert!(!darker.is_empty() && darker.iter().all(|(vertex, _)| vertex.position[2] > 0));
    rig.until(8, |sim| sim.pup.wet == 0.0);
    assert!(coat(&mut rig) == dry);
}

#[test]
fn only_running_ruffles_the_fur() {
    for (behaviour, is_ruffled) in [(Idle, false), (Zoomies, true)] {
        let list = Rig::unattended("psp", Some(behaviour)).draw();
        let is_blown = |command: &Command| matches!(command, Command::Draw(draw) if draw.material.uv_offset.norm() > 0.02);
        assert_eq!(list.commands.iter().any(is_blown), is_ruffled);
    }
}

#[test]
fn a_backend_with_only_the_core_set_gets_the_fur_as_geometry() {
    let core = hal::Capabilities { features: Features::empty(), ..hal::Capabilities::full("core") };
    let mut device = Device::new(Recorder::like(&core));
    let setup = Setup { mode: Mode::Unattended { view: None, page: None }, ..Setup::default() };
    let mut runner = Runner::new(Program::of::<pup::PupGame>(), pack("psp"), &mut device, setup).unwrap();
    let list = runner.draw(&mut device).unwrap();
    device.submit(list).unwrap();
    let is_layer =
        |command: &&Command| matches!(command, Command::Draw(draw) if draw.material.blend == Blend::CutOut);
    assert_eq!(list.commands.iter().filter(is_layer).count(), 8);
}

#[test]
fn an_unknown_groom_is_an_error_that_names_the_others() {
    let mut device = Device::new(Recorder::default());
    let mut scene = Scene::new(pack("psp"), &mut device).unwrap();
    let error = Groom::load(&mut scene, &mut device, "pop").err().unwrap().to_string();
    assert!(error.contains("\"pop\"") && error.contains("\"pup\""), "{error}");
}

#[test]
fn feet_do_not_slide_and_the_pup_stays_large_in_the_picture() {
    for size in [UPRIGHT, SIDEWAYS] {
        let mut rig = Rig::unattended("desktop", None);
        rig.runner.resize(size);
        rig.draw();
        let (mut before, mut planted) = (rig.game().ankles().unwrap(), 0);
        for tick in 0..6000 {
            rig.run(1);
            let ankles = rig.game().ankles().unwrap();
            for ((at, is_planted), (was_at, was_planted)) in ankles.into_iter().zip(before) {
                let is_low = |at: Vec3| at.y < yard::height(at) + pup_rules::anatomy::ANKLE + 0.001;
                planted += u32::from(is_planted && was_planted);
                assert!(
                    !(is_planted && was_planted) || is_low(at) && (at - was_at).norm() < 1e-4,
                    "tick {tick}"
                );
            }
            before = ankles;
            let head = rig.sim().pup.outline()[1];
            let width = (rig.pixel(head + Vec3::X * 0.55) - rig.pixel(head)).x;
            assert!(width > 0.19 * rig.size().min_element(), "tick {tick}: a head of {width} pixels");
            assert!(
                Area { min: Vec2::ZERO, max: rig.size() }.inset(30.0, 30.0).contains(rig.pixel(head)),
                "tick {tick}"
            );
        }
        assert!(planted > 12_000, "{planted}");
    }
}
