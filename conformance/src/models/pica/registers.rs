//! Commands, the registers that they write, and the GPU's floats.

use grapnel_citro3d::words::{Header, Reg};

use super::Fault;

/// One parameter on its way to a register.
#[derive(Clone, Copy)]
pub struct Write {
    /// Where the parameter is among the words.
    pub word: usize,
    pub reg: Reg,
    /// The bits that it changes.
    pub mask: u32,
    pub value: u32,
}

/// Every write in `words`; or where a command is cut short.
pub fn writes(words: &[u32]) -> Result<Vec<Write>, usize> {
    let (mut writes, mut start) = (Vec::with_capacity(words.len()), 0);
    while start < words.len() {
        let bits = *words.get(start + 1).ok_or(start)?;
        let header = Header {
            reg: Reg(bits as u16),
            bytes: bits >> 16 & 15,
            count: (bits >> 20 & 0xff) as usize + 1,
            consecutive: bits >> 31 == 1,
        };
        let end = (start + header.count + 1).next_multiple_of(2);
        if end > words.len() {
            return Err(start);
        }
        let mask = u32::from_le_bytes([0, 1, 2, 3].map(|byte| (header.bytes >> byte & 1) as u8 * 0xff));
        writes.extend((0..header.count).map(|n| {
            let word = start + n + usize::from(n > 0);
            let reg = Reg(header.reg.0.wrapping_add(if header.consecutive { n as u16 } else { 0 }));
            Write { word, reg, mask, value: words[word] }
        }));
        start = end;
    }
    Ok(writes)
}

pub fn row(reg: Reg) -> Option<(&'static str, Reg, u16)> {
    Reg::ROWS.iter().copied().find(|(_, first, len)| reg.0.wrapping_sub(first.0) < *len)
}

pub fn name(reg: Reg) -> String {
    match row(reg) {
        Some((name, _, 1)) => name.to_owned(),
        Some((name, first, _)) => format!("{name}[{}]", reg.0 - first.0),
        None => format!("register {:#05x}", reg.0),
    }
}

pub fn unknown(reg: Reg) -> Fault {
    Fault::Unknown(name(reg))
}

/// Widens a float with a sign, 7 bits of exponent and `fraction_bits` of fraction.
pub fn widened(bits: u32, fraction_bits: u32) -> f32 {
    let magnitude = (bits << (25 - fraction_bits)) >> 2;
    let value = if magnitude >> 23 == 0 { 0.0 } else { f32::from_bits(magnitude + ((127 - 63) << 23)) };
    if bits >> (fraction_bits + 7) & 1 == 1 { -value } else { value }
}

/// Cuts a float to 24 bits. Cutting toward zero is the worst that the hardware's rounding could be.
pub fn shortened(value: f32) -> f32 {
    match value.to_bits() >> 23 & 0xff {
        ..=64 => 0.0,
        191.. => value * f32::INFINITY,
        _ => f32::from_bits(value.to_bits() & !0x7f),
    }
}

/// Each register's value, and which of its bits this frame has set.
pub struct Registers([[u32; 2]; Reg::COUNT]);

impl Default for Registers {
    fn default() -> Self {
        Self([[0; 2]; Reg::COUNT])
    }
}

impl Registers {
    pub fn write(&mut self, Write { reg, mask, value, .. }: Write) -> Result<(), Fault> {
        row(reg).ok_or_else(|| unknown(reg))?;
        let [held, known] = &mut self.0[usize::from(reg.0)];
        (*held, *known) = (*held & !mask | value & mask, *known | mask);
        Ok(())
    }

    /// Some bits of a register.
    pub fn bits(&self, reg: Reg, mask: u32) -> Result<u32, Fault> {
        let [held, known] = self.0[usize::from(reg.0)];
        if known & mask == mask { Ok(held & mask) } else { Err(Fault::Unset(name(reg))) }
    }

    pub fn get(&self, reg: Reg) -> Result<u32, Fault> {
        self.bits(reg, !0)
    }

    pub fn row<const N: usize>(&self, first: Reg) -> Result<[u32; N], Fault> {
        let mut values = [0; N];
        for (reg, value) in (first.0..).zip(&mut values) {
            *value = self.get(Reg(reg))?;
        }
        Ok(values)
    }

    /// Checks the bits of registers for which the model knows one value only.
    pub fn expect(&self, settings: &[(Reg, u32, u32)]) -> Result<(), Fault> {
        settings.iter().try_for_each(
            |&(reg, mask, value)| {
                if self.bits(reg, mask)? == value { Ok(()) } else { Err(unknown(reg)) }
            },
        )
    }

    /// Reads a data port's index register and advances it.
    pub fn advance(&mut self, reg: Reg) -> Result<usize, Fault> {
        let index = self.get(reg)?;
        self.0[usize::from(reg.0)][0] = index.wrapping_add(1);
        Ok(index as usize)
    }
}
