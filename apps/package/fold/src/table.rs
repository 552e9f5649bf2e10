//! Rows of equal length: the arrays of a pack's tree, and the blocks of a texture.

use crate::coder::{Coder, Stream};

/// Wider tables share streams between their columns.
const COLUMN_STREAMS: usize = 20;

/// Codes each column by its steps, and gives how many bytes that was.
pub fn code(coder: &mut impl Coder, columns: usize, bytes: &mut [u8]) -> usize {
    let mut previous = vec![0; columns];
    let mut coded = 0;
    for row in bytes.chunks_exact_mut(2 * columns.max(1)).filter(|_| columns > 0) {
        for (column, (stored, previous)) in
            row.as_chunks_mut::<2>().0.iter_mut().zip(&mut previous).enumerate()
        {
            let stream = Stream::TABLE.nth(columns % 4 * COLUMN_STREAMS + column % COLUMN_STREAMS);
            *previous = coder.near(stream, u16::from_le_bytes(*stored), *previous);
            *stored = previous.to_le_bytes();
        }
        coded += row.len();
    }
    coded
}

/// Parts the two colours of each block from its choices between them, and gives how many bytes that was.
pub fn code_bc1(coder: &mut impl Coder, bytes: &mut [u8]) -> usize {
    let blocks = bytes.as_chunks_mut::<8>().0;
    for block in blocks.iter_mut() {
        coder.bytes(Stream::BC1, &mut block[..4]);
        coder.bytes(Stream::BC1.nth(1), &mut block[4..]);
    }
    8 * blocks.len()
}
