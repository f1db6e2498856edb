//! Tells generated strings from those made of words.

/// For each letter, those that often follow it in English and in code: two pairs in five.
const FOLLOWERS: &str = "bcdfgiklmnprstuvwxy aeilorsuy acehiklorstuy abdeilorsuy \
    abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiortu abcdefglmnoprstvxz aeosu aeis adeilostuy \
    abeimopsuy acdefgiklnostuvy abcdfgiklmnoprstuvw aehiloprstuy u acdegiklmnorstuvy \
    acehikloprstuwy acehiloprstuy abcdegilmnprst aeio aehinors aeipt elmnops aeio";

const FOLLOWER_BITS: [u32; 26] = {
    let (mut bits, mut letter, mut at) = ([0; 26], 0, 0);
    while at < FOLLOWERS.len() {
        match FOLLOWERS.as_bytes()[at] {
            b' ' => letter += 1,
            follower => bits[letter] |= 1 << (follower - b'a'),
        }
        at += 1;
    }
    bits
};

const SHORTEST: usize = 10;

/// Whether the value as a whole, or a long part of it, is noise.
pub fn has_noise(value: &str) -> bool {
    let mut parts = value.split(|c: char| !c.is_ascii_alphanumeric());
    is_noise(value) || parts.any(|part| part.len() >= 16 && is_noise(part))
}

/// In a generated string, about two neighbours in three are a pair that words do not have. In a
/// name, about one in ten is.
pub fn is_noise(value: &str) -> bool {
    let count = |test: fn(&u8) -> bool| value.bytes().filter(test).count();
    let (digits, alphanumeric) = (count(u8::is_ascii_digit), count(u8::is_ascii_alphanumeric));
    if alphanumeric >= 16 && digits > 0 && count(u8::is_ascii_hexdigit) == alphanumeric {
        return true;
    }
    // Words of other languages have odd pairs too, but more vowels than chance gives.
    let is_one_word = digits == 0 && count(u8::is_ascii_uppercase) <= 1;
    if is_one_word && count(|byte| b"aeiouy".contains(byte)) * 3 >= alphanumeric {
        return false;
    }
    let (mut pairs, mut odd_halves) = (0, 0);
    for pair in value.as_bytes().windows(2) {
        let (first, second) = (pair[0], pair[1]);
        let letters = pair.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        if letters == 0 || !pair.iter().all(u8::is_ascii_alphanumeric) {
            continue;
        }
        pairs += 1;
        let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
        odd_halves += if letters == 1 {
            2
        } else if first.is_ascii_lowercase() && second.is_ascii_uppercase() {
            1
        } else {
            2 * usize::from(FOLLOWER_BITS[index(first)] >> index(second) & 1 == 0)
        };
    }
    alphanumeric >= SHORTEST
        && odd_halves >= 7
        && odd_halves * 3 >= pairs * 2
        && !super::is_familiar(value)
}
