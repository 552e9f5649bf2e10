//! Deliberately broken backends. The case that is named beside each must catch it.

use glam::{Affine3, Vec2, Vec3};
use grapnel_conformance::{Status, Suite};
use grapnel_hal::*;

use crate::wrapper::{Fault, only, run};

fn each_command(list: &mut CommandList, change: impl FnMut(&mut Command)) -> Result<()> {
    list.commands.iter_mut().for_each(change);
    Ok(())
}

fn each_scissor(list: &mut CommandList, change: fn(&mut Rect)) -> Result<()> {
    each_command(list, |command| {
        if let Command::Quads(quads) = command {
            change(&mut quads.scissor);
        }
    })
}

fn each_light(list: &mut CommandList, change: fn(&mut Light)) -> Result<()> {
    each_command(list, |command| {
        if let Command::Draw(Draw { shape: Shape::Skinned { light, .. }, .. }) = command {
            change(light);
        }
    })
}

fn each_style(list: &mut CommandList, change: fn(&mut Style)) -> Result<()> {
    each_command(list, |command| {
        if let Command::Style(style) = command {
            change(style);
        }
    })
}

fn each_vertex(list: &mut CommandList, change: fn(&mut FrameVertex)) -> Result<()> {
    list.vertices.iter_mut().for_each(change);
    Ok(())
}

fn each_pixel(image: &mut Image, change: fn(u8) -> u8) {
    image.bytes_mut().iter_mut().for_each(|level| *level = change(*level));
}

fn flip(image: &mut Image) {
    *image = Image::from_fn(image.size(), |x, y| image[(x, image.size().height - 1 - y)]);
}

fn swap_blend(material: &mut Material, from: Blend, to: Blend) {
    if material.blend == from {
        material.blend = to;
    }
}

#[rustfmt::skip]
const BROKEN: &[(&str, &str, Fault)] = &[
    ("red and blue swapped", "clear/color", Fault::Picture(|p| p.pixels_mut().iter_mut().for_each(|c| *c = c.swapped()))),
    ("picture upside down", "quads/upright", Fault::Picture(flip)),
    ("picture a pixel to the left", "quads/one", Fault::Picture(|p| p.pixels_mut().rotate_left(1))),
    ("a tint of three levels", "depth/cubes", Fault::Picture(|p| each_pixel(p, |level| level.saturating_add(3)))),
    ("hidden sRGB", "quads/grey-ramp", Fault::Picture(|p| each_pixel(p, |level| (u16::from(level) * 255).isqrt() as u8))),
    ("last row not read", "quads/wires", Fault::Picture(|p| p.rows_mut().last().unwrap().fill(Color::BLACK))),
    ("clear ignored", "clear/again", Fault::Target(|t| t.clear = Color::BLACK)),
    ("last draw dropped", "depth/cubes", Fault::List(|l| { l.commands.pop(); Ok(()) })),
    ("one draw in 5,000 dropped", "limit/draws-5000", Fault::List(|l| { l.commands.drain(l.commands.len().min(4096)..l.commands.len().min(4097)); Ok(()) })),
    ("half-pixel shift", "texture/one-to-one", Fault::List(|l| each_vertex(l, |v| v.position.x += 0.5))),
    ("quarter-pixel shift", "quads/pixel-centres", Fault::List(|l| each_vertex(l, |v| v.position.y += 0.25))),
    ("bottom-left fill rule", "quads/fill-rule", Fault::List(|l| each_vertex(l, |v| v.position.y += 0.01))),
    ("colour not doubled", "quads/doubled", Fault::List(|l| each_vertex(l, |v| v.color = v.color.halved()))),
    ("V flipped", "texture/nearest", Fault::List(|l| each_vertex(l, |v| v.uv.y = 1.0 - v.uv.y))),
    ("scissor rounded to tiles", "quads/scissor", Fault::List(|l| each_scissor(l, |r| r.width = r.width.next_multiple_of(8)))),
    ("scissor a pixel short", "quads/scissor", Fault::List(|l| each_scissor(l, |r| r.height -= 1))),
    ("never filters", "texture/bilinear", Fault::Material(|m| m.filter = Filter::Nearest)),
    ("trilinear ignored", "mip/between", Fault::Material(|m| m.filter = Filter::Bilinear)),
    ("wraps swapped", "texture/repeat-clamp", Fault::Material(|m| m.wrap.reverse())),
    ("UV offset ignored", "material/cells-states", Fault::Material(|m| m.uv_offset = Vec2::ZERO)),
    ("mip bias ignored", "mip/bias", Fault::Material(|m| m.mip_bias = 0.0)),
    ("mip level rounded down", "mip/rounding", Fault::Material(|m| m.mip_bias -= 0.5)),
    ("additive drawn as blended", "blend/additive", Fault::Material(|m| swap_blend(m, Blend::Additive, Blend::Blended))),
    ("cut-out drawn as blended", "material/fences", Fault::Material(|m| swap_blend(m, Blend::CutOut, Blend::Blended))),
    ("culls the wrong side", "cull/back", Fault::Material(|m| m.cull = Cull::Front)),
    ("hazes everything", "haze/exempt", Fault::Material(|m| m.hazed = true)),
    ("mips dropped", "format/rgb565", Fault::Levels(|levels| levels.truncate(1))),
    ("black in the distance", "mip/short-chain", Fault::Levels(|levels| levels.iter_mut().skip(2).for_each(|l| each_pixel(l, |_| 0)))),
    ("texels out of order", "format/bc1-morton", Fault::Levels(|levels| levels[0].pixels_mut().chunks_mut(2).for_each(<[_]>::reverse))),
    ("texture alpha lost", "format/rgba5551-holes", Fault::Levels(|levels| levels[0].pixels_mut().iter_mut().for_each(|c| c.a = 255))),
    ("atlas bleeds", "material/atlas-strip", Fault::Levels(|levels| { let blur = levels[3].resized(Size::new(2, 2)).resized(Size::new(16, 16)); levels[3] = blur })),
    ("viewport from the bottom", "view/viewport", Fault::View(|v| v.viewport.y = 240 - v.viewport.y - v.viewport.height)),
    ("lens shift ignored", "screen/stereo", Fault::View(|v| v.lens.shift = Vec2::ZERO)),
    ("depth slice ignored", "depth/slices", Fault::View(|v| v.depth.slice = [0.0, 1.0])),
    ("no depth test", "depth/order", Fault::View(|v| v.depth.slice = [0.5, 0.5])),
    ("clips Z at -W", "depth/boundaries", Fault::View(|v| v.depth.near /= 2.0)),
    ("ground vanishes near the camera", "clip/skim-225", Fault::View(|v| v.depth.near = 1.3)),
    ("haze off", "haze/ramp", Fault::View(|v| v.haze = None)),
    ("squared haze drawn as a ramp", "haze/squared-ramp", Fault::View(|v| v.haze.iter_mut().for_each(|h| h.curve = HazeCurve::Linear { start: 0.0, end: 40.0 }))),
    ("haze per vertex, undeclared", "haze/long-triangles", Fault::Precision(|p| p.haze = HazeSampling::ScreenLinear)),
    ("affine colour, undeclared", "view/perspective-color", Fault::Precision(|p| p.perspective_color = false)),
    ("wrong bone", "limit/bones-24", Fault::List(|l| { if l.bones.len() > 23 { l.bones[23] = l.bones[22] } Ok(()) })),
    ("bones do not move", "skin/one-bone", Fault::List(|l| { l.bones.fill(Affine3::IDENTITY); Ok(()) })),
    ("second weight ignored", "skin/weights", Fault::Vertex(|v| v.weight = Vertex::FULL_WEIGHT)),
    ("normals read as unsigned", "skin/full-light", Fault::Vertex(|v| v.normal = v.normal.map(i8::abs))),
    ("second beam ignored", "skin/full-light", Fault::List(|l| each_light(l, |light| light.beams[1].color = Vec3::ZERO))),
    ("indices of 15 bits", "limit/frame-vertices", Fault::List(|l| { l.indices.iter_mut().for_each(|i| *i &= 0x7fff); Ok(()) })),
    ("first index ignored", "cells/range", Fault::List(|l| { l.ranges.iter_mut().for_each(|r| r.first = 0); Ok(()) })),
    ("stale texture", "lifetime/texture-update", Fault::StaleTexture),
    ("stale palette", "lifetime/palette-update", Fault::StaleTexture),
    ("stale mesh", "lifetime/mesh-update", Fault::StaleMesh),
    ("reads memory that has changed", "lifetime/update-in-flight", Fault::LateDraw),
    ("multisampling ignored", "multisample/coverage", Fault::Target(|t| t.multisample = false)),
    ("bloom ignored", "post/bloom", Fault::Post(|p| p.bloom = 0.0)),
    ("shafts ignored", "post/shafts", Fault::Post(|p| p.shafts = None)),
    ("sun upside down", "post/shafts", Fault::Post(|p| p.shafts.iter_mut().for_each(|s| s.sun.y = 1.0 - s.sun.y))),
    ("grade ignored", "post/all", Fault::Post(|p| p.grade = None)),
    ("speed blur ignored", "post/speed-blur", Fault::Post(|p| p.speed_blur = 0.0)),
    ("snap ignored", "style/snap-cells", Fault::List(|l| each_style(l, |s| s.snap = 0))),
    ("snap to one pixel ignored", "style/snap-one-pixel", Fault::List(|l| each_style(l, |s| s.snap = 0))),
    ("affine ignored", "style/affine-geometry", Fault::List(|l| each_style(l, |s| s.affine = None))),
    ("affine at every depth", "style/affine-near", Fault::List(|l| each_style(l, |s| s.affine = Some(0.01)))),
    ("swell ignored", "style/hull", Fault::List(|l| each_style(l, |s| s.swell = 0.0))),
    ("shells all at one height", "style/shells", Fault::List(|l| each_style(l, |s| s.swell = s.swell.min(4.0)))),
    ("ramp ignored", "style/ramp", Fault::List(|l| each_style(l, |s| s.ramp = false))),
    ("no dither", "canvas/dither", Fault::Target(|t| if let Some(c) = &mut t.canvas { c.dither = false })),
];

#[test]
fn every_broken_backend_is_caught() {
    let escaped = BROKEN.iter().filter(|&&(_, case, fault)| {
        let verdict = &run(&only(&[case]), fault).verdicts[0];
        // Only a wrong picture shows that the case is sharp. A stale mesh may be too short to draw at all.
        let by_picture = verdict.figures.is_some() || matches!(fault, Fault::StaleMesh);
        verdict.status != Status::Failed || !by_picture
    });
    let escaped: Vec<_> = escaped.map(|(name, ..)| name).collect();
    assert!(escaped.is_empty(), "not caught: {escaped:?}");
}

/// If a case failed here, it would be resting on a tie that real devices may break either way.
#[test]
fn coarser_rounding_passes_every_case() {
    let run = run(&Suite::standard(), Fault::Precision(|p| (p.depth_bits, p.subpixel_bits) = (16, 4)));
    assert!(run.conforms(), "{run}");
}
