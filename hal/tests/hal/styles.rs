//! Styles and canvases: their rules, their grouping and their arithmetic.

use grapnel_hal::glam::Vec4;
use grapnel_hal::*;

use crate::{SIZE, every_command, gradient};

const STYLE: Style = Style { snap: 2, affine: Some(1.5), swell: 0.25, ramp: true };
const CANVAS: Canvas = Canvas { size: Size::new(107, 80), scale: 3, dither: true };

/// A target with a canvas, view, cells, style, skinned, geometry, view, cells, quads.
fn styled(device: &mut Device) -> CommandList {
    let mut list = every_command(device);
    let [target, Command::View(view), cells, skinned, geometry, _, quads] = list.commands[..] else {
        panic!()
    };
    let view = Command::View(View { viewport: CANVAS.size.into(), ..view });
    let style = Command::Style(STYLE);
    list.commands = vec![target, view, cells, style, skinned, geometry, view, cells, quads];
    list.canvas(CANVAS);
    list
}

#[test]
fn a_style_lasts_to_the_end_of_its_view() {
    let mut device = Device::new(Recorder::default());
    let list = styled(&mut device);
    let pass = list.passes().next().unwrap();
    let styles: Vec<Vec<_>> =
        pass.styled_views().map(|(_, draws)| draws.map(|(style, ..)| *style).collect()).collect();
    assert_eq!(styles, [vec![Style::PLAIN, STYLE, STYLE], vec![Style::PLAIN]]);
    assert_eq!((pass.canvas, pass.drawn_size()), (Some(&CANVAS), CANVAS.size));

    let capture = device.capture(&list).unwrap();
    assert_eq!(Capture::decode(&capture.encode()), Ok(capture));
    let text = list.to_string();
    assert!(text.contains(", canvas 107x80 at 3x, dithered to 15 bits\n"), "{text}");
    assert!(text.contains("style    snap to 2 px, affine beyond 1.5 m, swell 0.25, ramp\n"), "{text}");
}

#[test]
fn each_broken_rule_is_named() {
    let target = Target { canvas: Some(CANVAS), ..Target::new(SIZE, Color::BLACK) };
    let canvas = |size, scale, dither| {
        Command::Target(Target { canvas: Some(Canvas { size, scale, dither }), ..target })
    };
    let cases = [
        (0, Command::Target(Target { multisample: true, ..target }), "one sample"),
        (0, canvas(Size::new(108, 80), 3, false), "command 0 (target): the canvas's size is out of range"),
        (0, canvas(Size::new(0, 80), 3, false), "size is out of range"),
        (0, canvas(SIZE, 1, false), "the canvas's scale is out of range"),
        (0, canvas(SIZE, 0, true), "scale is out of range"),
        (0, canvas(Size::new(106, 80), 3, false), "command 1 (view): the viewport"),
        (1, Command::Style(STYLE), "command 1 (style): out of order"),
        (3, Command::Style(Style { affine: Some(0.0), ..STYLE }), "affine is out of range"),
        (3, Command::Style(Style { swell: f32::NAN, ..STYLE }), "swell is out of range"),
        (8, Command::Post(Post::default()), "a target with a canvas has no post"),
    ];
    let mut device = Device::new(Recorder::default());
    let valid = styled(&mut device);
    for (place, command, words) in cases {
        let mut list = valid.clone();
        list.commands[place] = command;
        let error = device.submit(&list).unwrap_err().to_string();
        assert!(error.contains(words), "{error} should say {words}");
    }
    for missing in Features::LOOKS {
        let capabilities = Capabilities { features: Features::all() - missing, ..Capabilities::full("") };
        let mut device = Device::new(Recorder::like(&capabilities));
        let list = styled(&mut device);
        let error = device.submit(&list).unwrap_err();
        assert!(matches!(error, Error::Command { rule: Rule::Feature(named), .. } if named == missing));
    }
}

#[test]
fn snapping_counts_from_the_top_left() {
    // Pixel (6.1, 4.9) of a viewport whose sides are not multiples of the grid.
    let at = |x: f32, y: f32| Vec4::new(x / 12.5 - 1.0, 1.0 - y / 7.5, 0.5, 1.0) * 3.0;
    let snapped = Style { snap: 4, ..Style::PLAIN }.snapped(at(6.1, 4.9), Size::new(25, 15));
    assert!(snapped.abs_diff_eq(at(8.0, 4.0), 1e-5), "{snapped}");
}

#[test]
fn a_canvas_is_centred_or_cut_short() {
    assert_eq!(CANVAS.area(SIZE), Rect::from(SIZE));
    assert_eq!(Canvas { size: Size::new(100, 51), ..CANVAS }.area(SIZE), Rect::new(10, 43, 300, 153));
}

#[test]
fn another_palette_shares_the_page() {
    let page = Texture::encode(TextureFormat::Indexed8, &[gradient(Size::new(8, 8))]).unwrap();
    let swapped = page.recolored(|_, color| color.swapped());
    assert_eq!(swapped.texels.as_ptr(), page.texels.as_ptr());
    assert_eq!(swapped.decode()[0][(3, 5)], page.decode()[0][(3, 5)].swapped());
}
