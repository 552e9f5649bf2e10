//! `EBOOT.PBP`, the file that a PSP's launcher shows and starts.

/// The launcher has 128 bytes for a title and the zero that ends it.
pub const MOST_TITLE_BYTES: usize = 127;

/// What the file holds.
pub struct Eboot<'a> {
    pub title: &'a str,
    /// A PNG of 144 × 80 pixels.
    pub icon: &'a [u8],
    /// A PNG of 480 × 272 pixels.
    pub backdrop: &'a [u8],
    /// The program, as a PRX.
    pub module: &'a [u8],
}

enum Value<'a> {
    Number(u32),
    Text(&'a str),
}

impl Eboot<'_> {
    /// A header with the offsets of eight parts, and then the parts.
    pub fn to_bytes(&self) -> Vec<u8> {
        // The empty ones are an animated icon, a picture over the backdrop, music and an archive.
        let parts = [&self.parameters(), self.icon, &[], &[], self.backdrop, &[], self.module, &[]];
        let mut bytes = b"\0PBP\0\0\x01\0".to_vec();
        let mut offset = bytes.len() + 4 * parts.len();
        for part in parts {
            bytes.extend((offset as u32).to_le_bytes());
            offset += part.len();
        }
        bytes.extend(parts.concat());
        bytes
    }

    /// `PARAM.SFO`, for a game on a Memory Stick that runs on any firmware and in any region.
    fn parameters(&self) -> Vec<u8> {
        sfo(&[
            ("BOOTABLE", Value::Number(1)),
            ("CATEGORY", Value::Text("MG")),
            // Homebrew conventionally shares this id. The launcher tells such games apart by their folders.
            ("DISC_ID", Value::Text("UCJS10041")),
            ("DISC_VERSION", Value::Text("1.00")),
            ("PARENTAL_LEVEL", Value::Number(1)),
            ("PSP_SYSTEM_VER", Value::Text("1.00")),
            ("REGION", Value::Number(0x8000)),
            ("TITLE", Value::Text(self.title)),
        ])
    }
}

/// A header, an index, the keys and the values of `entries`, which must be in the order of their keys.
fn sfo(entries: &[(&str, Value)]) -> Vec<u8> {
    const HEADER_LEN: usize = 20;
    let mut index = Vec::new();
    let mut keys = Vec::new();
    let mut values = Vec::new();
    for (key, value) in entries {
        let (format, data) = match value {
            Value::Number(number) => (0x0404_u16, number.to_le_bytes().to_vec()),
            Value::Text(text) => (0x0204, [text.as_bytes(), &[0]].concat()),
        };
        let room = data.len().next_multiple_of(4);
        index.extend([keys.len() as u16, format].map(u16::to_le_bytes).as_flattened());
        index.extend([data.len(), room, values.len()].map(|it| (it as u32).to_le_bytes()).as_flattened());
        keys.extend(key.bytes().chain([0]));
        values.extend(data.into_iter().chain(std::iter::repeat(0)).take(room));
    }
    keys.resize(keys.len().next_multiple_of(4), 0);

    let keys_at = HEADER_LEN + index.len();
    let header = [keys_at, keys_at + keys.len(), entries.len()].map(|it| (it as u32).to_le_bytes());
    [b"\0PSF\x01\x01\0\0", header.as_flattened(), &index, &keys, &values].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn word(bytes: &[u8], at: usize) -> usize {
        u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn a_reader_finds_each_part_and_the_title(title in "\\PC{0,31}", icon: Vec<u8>, module: Vec<u8>) {
            let bytes = Eboot { title: &title, icon: &icon, backdrop: b"back", module: &module }.to_bytes();
            let part = |number: usize| &bytes[word(&bytes, 8 + 4 * number)..word(&bytes, 12 + 4 * number)];
            assert_eq!([part(1), part(4), part(6)], [&icon[..], b"back", &module]);

            let sfo = part(0);
            let last_entry = &sfo[20 + 16 * (word(sfo, 16) - 1)..];
            assert!(sfo[word(sfo, 8) + word(last_entry, 0) % 0x1_0000..].starts_with(b"TITLE\0"));
            let value = &sfo[word(sfo, 12) + word(last_entry, 12)..];
            assert_eq!(value.len(), word(last_entry, 8));
            assert_eq!(&value[..word(last_entry, 4)], format!("{title}\0").as_bytes());
        }
    }
}
