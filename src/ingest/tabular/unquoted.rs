//! Splits rows that have no quotes, as programs mostly write them, several times faster than a parser of CSV does.

const WIDTH: usize = 64;

/// The place of each separator and each line end.
pub fn cell_ends(rows: &[u8], separator: u8) -> impl Iterator<Item = usize> {
    let (mut chunks, mut next_start, mut ends) = (rows.chunks(WIDTH), 0, 0_u64);
    std::iter::from_fn(move || {
        while ends == 0 {
            (ends, next_start) = (ends_in(chunks.next()?, separator), next_start + WIDTH);
        }
        let place = next_start - WIDTH + ends.trailing_zeros() as usize;
        ends &= ends - 1;
        Some(place)
    })
}

/// A bit for each byte. With no branch, the processor takes many bytes at once.
#[inline]
fn ends_in(chunk: &[u8], separator: u8) -> u64 {
    let mut is_end = [0_u8; WIDTH];
    for (is_end, byte) in is_end.iter_mut().zip(chunk) {
        *is_end = u8::from((*byte == separator) | (*byte == b'\n') | (*byte == b'\r'));
    }
    // The product gathers the lowest bit of each byte in its own highest byte.
    let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    is_end.as_chunks().0.iter().rev().fold(0, |ends, eight| ends << 8 | bits(eight))
}
