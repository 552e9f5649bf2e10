//! What the conformance suite cannot reach: faults in the device, and formats that this adapter would not choose.

use grapnel_hal::*;

use crate::Wgpu;

const SIZE: Size = Size::new(64, 16);

fn open() -> Wgpu {
    pollster::block_on(Wgpu::open(None)).expect("an adapter")
}

fn blocks() -> Texture {
    let block = |x: u32, y: u32| Color::from_rgb565(((x / 4 * 2) << 11 | (y / 4 * 20) << 5) as u16);
    Texture::encode(TextureFormat::Bc1Morton, &[Image::from_fn(SIZE, block)]).unwrap()
}

fn draw(device: &mut Device<Wgpu>, texture: TextureId) -> Result<Image> {
    let mut list = CommandList::default();
    list.target(Target::new(SIZE, Color::WHITE));
    list.label("blocks");
    let whole = Quad::filled([0.0, 0.0, 64.0, 16.0], Color::NEUTRAL);
    list.quads(Material { filter: Filter::Nearest, ..Material::textured(texture) }, SIZE.into(), [whole]);
    device.submit(&list)?;
    device.picture([Screen::Main])
}

#[test]
fn a_lost_device_is_an_error_and_can_be_replaced() {
    let mut device = Device::new(open());
    let texture = device.create_texture(blocks()).unwrap();
    let before = draw(&mut device, texture).unwrap();

    device.backend().gpu.device.destroy();
    assert!(matches!(draw(&mut device, texture), Err(Error::Device(_))));
    assert!(matches!(device.create_texture(blocks()), Err(Error::Device(_))));
    assert!(matches!(device.finish(), Err(Error::Device(_))));

    device.replace_backend(open()).unwrap();
    assert_eq!(draw(&mut device, texture).unwrap(), before);
}

#[test]
fn compressed_blocks_land_where_the_codec_puts_them() {
    let mut backend = open();
    backend.capabilities.formats = &[TextureFormat::Rgba8, TextureFormat::Bc1Morton];
    let mut device = Device::new(backend);
    let texture = device.create_texture(blocks()).unwrap();
    let (drawn, expected) = (draw(&mut device, texture).unwrap(), blocks().decode());
    assert!(drawn.bytes().iter().zip(expected[0].bytes()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn debug_groups_are_closed_and_change_no_picture() {
    let [plain, grouped] = [false, true].map(|has_debug_groups| {
        let mut backend = open();
        backend.gpu.has_debug_groups = has_debug_groups;
        let mut device = Device::new(backend);
        let texture = device.create_texture(blocks()).unwrap();
        draw(&mut device, texture).unwrap()
    });
    assert_eq!(plain, grouped);
}
