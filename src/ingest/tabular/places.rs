//! Finds the bytes that pass a test, without a branch for each that the processor must guess.

const WIDTH: usize = 64;

/// The places of the bytes that pass, rising. The test should have no branch either.
#[inline]
pub fn places_of(bytes: &[u8], passes: impl Fn(&u8) -> bool) -> impl Iterator<Item = usize> {
    let (mut chunks, mut next_start, mut found) = (bytes.chunks(WIDTH), 0, 0_u64);
    std::iter::from_fn(move || {
        while found == 0 {
            (found, next_start) = (bit_for_each(chunks.next()?, &passes), next_start + WIDTH);
        }
        let place = next_start - WIDTH + found.trailing_zeros() as usize;
        found &= found - 1;
        Some(place)
    })
}

#[inline]
fn bit_for_each(chunk: &[u8], passes: impl Fn(&u8) -> bool) -> u64 {
    let mut flags = [0_u8; WIDTH];
    flags.iter_mut().zip(chunk).for_each(|(flag, byte)| *flag = passes(byte).into());
    // The product gathers the lowest bit of each byte in its own highest byte.
    let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |found, eight| found << 8 | bits(eight))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_places_are_those_that_a_plain_search_finds() {
        for length in 0..200 {
            let bytes = Vec::from_iter((0..length).map(|place: usize| (place * place % 7) as u8));
            let plain = (0..length).filter(|place| bytes[*place] < 2);
            assert!(super::places_of(&bytes, |byte| *byte < 2).eq(plain), "{length}");
        }
    }
}
