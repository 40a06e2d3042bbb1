//! Base64 with the standard alphabet and no padding.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// The value of each digit, and 64 for any other byte.
const VALUES: [u8; 256] = {
    let (mut values, mut value) = ([64; 256], 0);
    while value < 64 {
        values[DIGITS[value] as usize] = value as u8;
        value += 1;
    }
    values
};

/// Appends `bytes` to `text`.
pub(super) fn encode(bytes: &[u8], text: &mut Vec<u8>) {
    let digits = |[a, b, c]: [u8; 3]| {
        let bits = u32::from_be_bytes([0, a, b, c]) as usize;
        [DIGITS[bits >> 18], DIGITS[bits >> 12 & 63], DIGITS[bits >> 6 & 63], DIGITS[bits & 63]]
    };
    let (groups, rest) = bytes.as_chunks();
    let end = text.len() + (4 * bytes.len()).div_ceil(3);
    text.extend(groups.iter().flat_map(|&group| digits(group)));
    text.extend(digits(padded(rest, 0)));
    text.truncate(end);
}

/// The bytes of `text`, or `None` if it holds anything but digits.
pub(super) fn decode(text: &[u8]) -> Option<Vec<u8>> {
    let mut seen = 0;
    let mut three = |group: [u8; 4]| {
        let values = group.map(|digit| u32::from(VALUES[usize::from(digit)]));
        seen |= values[0] | values[1] | values[2] | values[3];
        let [_, a, b, c] = (values[0] << 18 | values[1] << 12 | values[2] << 6 | values[3]).to_be_bytes();
        [a, b, c]
    };
    let (groups, rest) = text.as_chunks();
    let mut bytes = Vec::with_capacity(3 * groups.len() + 3);
    bytes.extend(groups.iter().flat_map(|&group| three(group)));
    bytes.extend(three(padded(rest, DIGITS[0])));
    bytes.truncate(3 * text.len() / 4);
    (seen < 64).then_some(bytes)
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
