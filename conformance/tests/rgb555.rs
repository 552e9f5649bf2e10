//! The example backend with a frame buffer of five bits a channel. It is built from the example's own files.

extern crate self as grapnel;

use grapnel_hal as hal;
use grapnel_hal::*;

#[path = "../../examples/pocket/src/backend.rs"]
mod backend;
#[path = "../../examples/pocket/src/raster.rs"]
mod eight_bits;
#[path = "../../examples/pocket/src/sampler.rs"]
mod sampler;

/// Stands in for the example's rasteriser, and rounds all that it writes.
mod raster {
    use grapnel_hal::glam::{Vec2, vec2};
    use grapnel_hal::{Color, Target};

    use crate::eight_bits;
    pub use crate::eight_bits::{Corner, State};

    #[derive(Default)]
    pub struct Frame(eight_bits::Frame);

    impl std::ops::Deref for Frame {
        type Target = eight_bits::Frame;

        fn deref(&self) -> &eight_bits::Frame {
            &self.0
        }
    }

    fn five_bits(color: Color) -> Color {
        let [r, g, b, _] = color.to_array().map(|channel| channel & 0xf8 | channel >> 5);
        Color::rgb(r, g, b)
    }

    impl Frame {
        pub fn clear(&mut self, target: &Target) {
            self.0.clear(&Target { clear: five_bits(target.clear), ..*target });
        }

        /// Rounding twice changes nothing, so it rounds every pixel of the triangle's box.
        pub fn triangle(&mut self, state: &State, corners: [Corner; 3]) {
            self.0.triangle(state, corners);
            let (mut low, mut high) = (Vec2::ZERO, Vec2::ONE);
            if corners.iter().all(|corner| corner.clip.w > 0.0) {
                let [a, b, c] = corners.map(|Corner { clip, .. }| vec2(clip.x, -clip.y) / clip.w * 0.5 + 0.5);
                low = a.min(b).min(c);
                high = a.max(b).max(c);
            }
            let viewport = state.view.viewport;
            let size = viewport.size().to_vec2();
            let first = (low * size - 1.0).clamp(Vec2::ZERO, size).as_uvec2();
            let end = (high * size + 2.0).clamp(Vec2::ZERO, size).as_uvec2();
            for y in first.y..end.y {
                for x in first.x..end.x {
                    let pixel = &mut self.0.color[(viewport.x + x, viewport.y + y)];
                    *pixel = five_bits(*pixel);
                }
            }
        }
    }
}

struct Pocket555 {
    capabilities: Capabilities,
    pocket: backend::Pocket,
}

impl Pocket555 {
    fn declaring(color: ColorDepth) -> Result<Box<dyn Backend>> {
        let mut capabilities = Capabilities::core("Pocket, in 15 bits");
        capabilities.precision.color = color;
        Ok(Box::new(Self { capabilities, pocket: backend::Pocket::new() }))
    }
}

impl Backend for Pocket555 {
    fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }
    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.pocket.create_mesh(id, mesh)
    }
    fn destroy_mesh(&mut self, id: MeshId) {
        self.pocket.destroy_mesh(id);
    }
    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.pocket.create_texture(id, texture)
    }
    fn destroy_texture(&mut self, id: TextureId) {
        self.pocket.destroy_texture(id);
    }
    fn submit(&mut self, list: &CommandList) -> Result<FrameStats> {
        self.pocket.submit(list)
    }
    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()> {
        self.pocket.read_back(screen, image)
    }
}

#[test]
fn it_passes_the_core_set() {
    let open = || Pocket555::declaring(ColorDepth::rgb(5, 5, 5));
    grapnel_conformance::assert_conforms(Driver { name: "pocket-555", open });
}

#[test]
fn it_fails_if_it_declares_another_depth() {
    let suite = grapnel_conformance::Suite::standard().filtered(&["quads/grey-ramp", "depth/cubes", "haze/"]);
    let wrong: [fn() -> _; 2] =
        [|| Pocket555::declaring(ColorDepth::Rgb8), || Pocket555::declaring(ColorDepth::rgb(4, 4, 4))];
    for open in wrong {
        let run = suite.run(Driver { name: "pocket-555", open }, &mut |_, _, _| {});
        assert!(run.with(grapnel_conformance::Status::Failed).count() > 0, "{run}");
    }
}
