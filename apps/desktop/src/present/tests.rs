//! Looks at a real window from outside.

use std::process::Command;
use std::time::{Duration, Instant};

use grapnel_hal::*;
use winit::dpi::PhysicalSize;
use winit::platform::x11::EventLoopBuilderExtX11;

use super::*;

const PICTURE: Size = Size::new(256, 64);
const WINDOW: Size = Size::new(512, 200);

/// A grey ramp, with white at half alpha over black below it and a red corner that shows which way is up.
fn card() -> CommandList {
    let mut list = CommandList::default();
    list.target(Target::new(PICTURE, Color::BLACK));
    let greys = (0..=255u8).map(|level| {
        let left = f32::from(level);
        Quad::filled([left, 0.0, left + 1.0, 32.0], Color::rgb(level, level, level).halved())
    });
    let corner = Quad::filled([0.0, 0.0, 8.0, 8.0], Color::rgb(128, 0, 0));
    list.quads(Material::default(), PICTURE.into(), greys.chain([corner]));
    let veil = Quad::filled([0.0, 32.0, 256.0, 64.0], Color::NEUTRAL.with_alpha(128));
    list.quads(Material::default().with_blend(Blend::Blended), PICTURE.into(), [veil]);
    list
}

fn photograph(window: &Window) -> Option<Image> {
    let id = u64::from(window.id()).to_string();
    let output = Command::new("import").args(["-window", &id, "-depth", "8", "rgba:-"]).output();
    Image::from_bytes(WINDOW, &output.expect("ImageMagick's import").stdout)
}

#[test]
#[ignore = "needs an X display and ImageMagick"]
fn pictures_reach_the_window_unchanged_after_it_shrinks_to_nothing() {
    let events = winit::event_loop::EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    for name in ["soft", "wgpu", "gles2"] {
        #[expect(deprecated, reason = "no event is needed, so no loop is run")]
        let window = Arc::new(events.create_window(Window::default_attributes()).unwrap());
        let args = BackendArgs { backend: Some(name.into()), like: None };
        let mut presenter = Presenter::open(window.clone(), &args, &Registry::with(&[])).unwrap();
        presenter.device().submit(&card()).unwrap();
        let picture = presenter.device().picture([Screen::Main]).unwrap();
        assert_eq!(
            [picture[(100, 20)], picture[(100, 50)]],
            [Color::rgb(100, 100, 100), Color::NEUTRAL],
            "{name}"
        );

        // Off centre, so that a picture placed from the wrong edge shows.
        let placements = [Placement { screen: Screen::Main, area: Rect::new(0, 0, 512, 160) }];
        for Size { width, height } in [PICTURE, Size::new(1, 1), WINDOW] {
            let _ = window.request_inner_size(PhysicalSize::new(width, height));
            presenter.present(Size::new(width, height), &placements).unwrap();
            // X has no empty windows, but other systems report a minimised one so.
            presenter.present(Size::new(0, 0), &placements).unwrap();
        }
        let expected = Image::from_fn(WINDOW, |x, y| match y {
            16..144 => picture[(x / 2, (y - 16) / 2)],
            _ => Color::BLACK,
        });
        // The picture reaches the server some time after it is presented.
        let start = Instant::now();
        while photograph(&window).as_ref() != Some(&expected) {
            assert!(start.elapsed() < Duration::from_secs(10), "{name}'s window does not show its picture");
            presenter.present(WINDOW, &placements).unwrap();
        }
    }
}
