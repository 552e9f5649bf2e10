//! The fields of a hardware word, as text.

/// A name, which may be empty; the lowest bit; how many bits; and how they read.
pub type Field = (&'static str, u32, u32, Format);

#[derive(Clone, Copy)]
pub enum Format {
    Number,
    Hex,
    Switch,
    /// The number plus one.
    PlusOne,
    /// Two to the power of the number.
    PowerOfTwo,
    /// A number with this many bits below the point.
    Fixed(u32),
    /// The same in two's complement.
    SignedFixed(u32),
    /// An address without its lowest three bits.
    Eighth,
    /// Red in the lowest byte, then green and blue.
    Color,
    /// One of these names, which `|` separates. An empty one stands for a value with no name.
    Names(&'static str),
}

/// The comparisons of the GE and of the PICA200, which number them alike.
pub const COMPARISON: Format = Format::Names("never|always|==|!=|<|<=|>|>=");

/// Decodes those of `fields` that lie in the bits of `mask`.
pub fn decode(fields: &[Field], word: u32, mask: u32) -> String {
    let mut parts = Vec::new();
    for &(name, shift, bits, format) in fields {
        let all = u32::MAX >> (32 - bits);
        if mask >> shift & all != all {
            continue;
        }
        let value = word >> shift & all;
        let text = match format {
            Format::Number => value.to_string(),
            Format::Hex => format!("{value:#x}"),
            Format::Switch => if value == 0 { "off" } else { "on" }.into(),
            Format::PlusOne => (value + 1).to_string(),
            Format::PowerOfTwo => (1u32 << value).to_string(),
            Format::Fixed(point) => (value as f32 / (1 << point) as f32).to_string(),
            Format::SignedFixed(point) => {
                let signed = (value << (32 - bits)) as i32 >> (32 - bits);
                (signed as f32 / (1 << point) as f32).to_string()
            }
            Format::Eighth => format!("{:#010x}", value << 3),
            Format::Color => format!("#{:06x}", value.swap_bytes() >> 8),
            Format::Names(names) => match names.split('|').nth(value as usize) {
                None | Some("") => value.to_string(),
                Some(name) => name.into(),
            },
        };
        parts.push(if name.is_empty() { text } else { format!("{name} {text}") });
    }
    parts.join(", ")
}
