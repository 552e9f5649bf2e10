//! How much of a console's small heap the HAL takes.

use allocation_counter::measure;

use super::*;

#[test]
fn encoding_a_texture_makes_no_spare_copy() {
    let levels = [256, 128, 64].map(|side| gradient(Size::new(side, side)));
    for &format in TextureFormat::ALL {
        let mut kept = 0;
        let allocated = measure(|| kept = Texture::encode(format, &levels).unwrap().texels.len()).bytes_total;
        assert!(allocated < kept as u64 * 5 / 4, "{format:?} took {allocated} bytes");
    }
}
