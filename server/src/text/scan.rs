//! Searches that usually end within a few bytes. Inlined, they cost less than a call to `memchr`,
//! which still takes over on a long way.

use wide::u8x16;

const BLOCK: usize = 16;
const INLINED_BLOCKS: usize = 4;

/// The offset of the first of up to three `wanted` bytes at or after `from`.
#[inline(always)]
pub fn find_byte<const N: usize>(bytes: &[u8], from: usize, wanted: [u8; N]) -> Option<usize> {
    let mut at = from;
    for _ in 0..INLINED_BLOCKS {
        let Some(block) = bytes.get(at..)?.first_chunk::<BLOCK>() else { break };
        let hits = equal_to_any(u8x16::from(*block), wanted).to_bitmask();
        if hits != 0 {
            return Some(at + hits.trailing_zeros() as usize);
        }
        at += BLOCK;
    }
    let rest = bytes.get(at..)?;
    let found = match wanted[..] {
        [a] => memchr::memchr(a, rest),
        [a, b] => memchr::memchr2(a, b, rest),
        _ => memchr::memchr3(wanted[0], wanted[1], wanted[2], rest),
    };
    Some(at + found?)
}

/// Whether a text holds any of the `wanted` bytes.
#[inline(always)]
pub fn holds_any<const N: usize>(text: &str, wanted: [u8; N]) -> bool {
    any_block(text.as_bytes(), |block| equal_to_any(block, wanted))
}

/// Whether a text is all visible ASCII, and holds none of the `unwanted` bytes.
#[inline(always)]
pub fn is_graphic_without<const N: usize>(text: &str, unwanted: [u8; N]) -> bool {
    !any_block(text.as_bytes(), |block| {
        let clamped = block.max(u8x16::splat(b'!')).min(u8x16::splat(b'~'));
        !clamped.simd_eq(block) | equal_to_any(block, unwanted)
    })
}

#[inline(always)]
fn equal_to_any<const N: usize>(block: u8x16, wanted: [u8; N]) -> u8x16 {
    wanted.into_iter().fold(u8x16::splat(0), |hits, byte| hits | block.simd_eq(u8x16::splat(byte)))
}

/// Bytes may be tested twice, which spares a loop over the last few.
#[inline(always)]
fn any_block(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> bool {
    fn ends<const N: usize>(bytes: &[u8]) -> Option<[u8; BLOCK]> {
        let first = bytes.first_chunk::<N>()?;
        let last = bytes.last_chunk::<N>()?;
        Some(std::array::from_fn(|at| if at < BLOCK / 2 { first[at % N] } else { last[at % N] }))
    }
    let hits = |block: &[u8; BLOCK]| test(u8x16::from(*block)).to_bitmask() != 0;
    match bytes.last_chunk() {
        Some(last) => bytes.as_chunks().0.iter().any(hits) || hits(last),
        None => match ends::<8>(bytes).or_else(|| ends::<4>(bytes)) {
            Some(block) => hits(&block),
            None => bytes.iter().any(|&byte| hits(&[byte; BLOCK])),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_every_place_in_every_length() {
        for length in 0..100 {
            let plain = "a".repeat(length);
            assert!(is_graphic_without(&plain, *b"%") && !holds_any(&plain, *b"%"));
            assert_eq!(find_byte(plain.as_bytes(), 0, *b"%"), None);
            for (at, odd) in (0..length).flat_map(|at| ["%", " ", "é", "\x7f"].map(|odd| (at, odd)))
            {
                let text = format!("{}{odd}{}", &plain[..at], &plain[at + 1..]);
                assert!(!is_graphic_without(&text, *b"%"));
                assert_eq!(holds_any(&text, *b"#%"), odd == "%");
                assert_eq!(find_byte(text.as_bytes(), at / 2, *b"#%"), (odd == "%").then_some(at));
            }
        }
    }
}
