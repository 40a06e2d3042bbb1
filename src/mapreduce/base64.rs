//! Base64 with the standard alphabet and no padding.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The two digits for each 12 bits.
static PAIRS: [[u8; 2]; 4096] = {
    let (mut pairs, mut bits) = ([[0; 2]; 4096], 0);
    while bits < 4096 {
        pairs[bits] = [DIGITS[bits >> 6], DIGITS[bits & 63]];
        bits += 1;
    }
    pairs
};

/// For each place in a group of four, what a digit adds to the group's 24 bits. Any other byte sets all 32.
static VALUES: [[u32; 256]; 4] = {
    let (mut values, mut n) = ([[u32::MAX; 256]; 4], 0);
    while n < 4 * 64 {
        let (place, value) = (n / 64, n % 64);
        values[place][DIGITS[value] as usize] = (value as u32) << (18 - 6 * place);
        n += 1;
    }
    values
};

/// Appends `bytes` to `text`.
pub(super) fn encode(bytes: &[u8], text: &mut Vec<u8>) {
    let digits = |[a, b, c]: [u8; 3]| {
        let bits = u32::from_be_bytes([0, a, b, c]) as usize;
        [PAIRS[bits >> 12], PAIRS[bits & 4095]]
    };
    let ((groups, rest), start) = (bytes.as_chunks(), text.len());
    text.resize(start + 4 * groups.len(), 0);
    for (four, &group) in text[start..].as_chunks_mut::<4>().0.iter_mut().zip(groups) {
        four.copy_from_slice(digits(group).as_flattened());
    }
    text.extend(&digits(padded(rest, 0)).as_flattened()[..(4 * rest.len()).div_ceil(3)]);
}

/// The bytes of `text`, or `None` if it holds anything but digits.
pub(super) fn decode(text: &[u8]) -> Option<Vec<u8>> {
    let mut seen = 0;
    let mut three = |group: [u8; 4]| {
        let bits =
            VALUES.iter().zip(group).fold(0, |bits, (values, digit)| bits | values[usize::from(digit)]);
        seen |= bits;
        let [_, a, b, c] = bits.to_be_bytes();
        [a, b, c]
    };
    let (groups, rest) = text.as_chunks();
    let mut bytes = vec![[0; 3]; groups.len() + 1];
    for (bytes, &group) in bytes.iter_mut().zip(groups) {
        *bytes = three(group);
    }
    bytes[groups.len()] = three(padded(rest, DIGITS[0]));
    let mut bytes = bytes.into_flattened();
    bytes.truncate(3 * text.len() / 4);
    (seen >> 24 == 0).then_some(bytes)
}

/// `rest`, filled up with `filler`.
pub(super) fn padded<const N: usize>(rest: &[u8], filler: u8) -> [u8; N] {
    std::array::from_fn(|i| rest.get(i).copied().unwrap_or(filler))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_length_of_tail_is_standard_base64() {
        for (bytes, text) in [("", ""), ("f", "Zg"), ("fo", "Zm8"), ("foo", "Zm9v"), ("foob", "Zm9vYg")] {
            let mut encoded = Vec::new();
            encode(bytes.as_bytes(), &mut encoded);
            assert_eq!(encoded, text.as_bytes());
            assert_eq!(decode(&encoded).unwrap(), bytes.as_bytes());
        }
        assert_eq!(decode(b"Zm9v Yg"), None);
    }
}
