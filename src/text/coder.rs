//! The two storage forms of a compact string.

/// How a string's bytes hold its chars.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coder {
    /// One byte a char, for U+0000 to U+00FF.
    Latin1,
    /// Two bytes a char, in the machine's byte order.
    Utf16,
}

impl Coder {
    /// Latin1 if so, and else UTF16.
    pub const fn of(latin1: bool) -> Self {
        if latin1 { Self::Latin1 } else { Self::Utf16 }
    }

    /// The chars in this many bytes. An odd last byte of UTF16 belongs to none.
    pub const fn chars_in(self, bytes: usize) -> usize {
        match self {
            Self::Latin1 => bytes,
            Self::Utf16 => bytes / 2,
        }
    }

    /// Bytes per char.
    pub const fn width(self) -> usize {
        match self {
            Self::Latin1 => 1,
            Self::Utf16 => 2,
        }
    }

    /// The char that starts at `bytes[0]`. Latin1 ignores the second byte.
    pub const fn char_from(self, bytes: [u8; 2]) -> u16 {
        match self {
            Self::Latin1 => bytes[0] as u16,
            Self::Utf16 => u16::from_ne_bytes(bytes),
        }
    }
}

/// The code point that starts at index `at` of `length` chars, of which it reads none beyond. As in
/// Java, a lone surrogate stands for itself.
#[inline]
pub fn code_point_at(char_at: impl Fn(usize) -> u16, at: usize, length: usize) -> u32 {
    let first = char_at(at);
    let next = ((0xD800..0xDC00).contains(&first) && at + 1 < length).then(|| char_at(at + 1));
    match char::decode_utf16([first].into_iter().chain(next)).next() {
        Some(Ok(whole)) => whole.into(),
        _ => first.into(),
    }
}

/// Widens Latin1 bytes to chars, as far as both slices go.
pub fn inflate(latin1: &[u8], chars: &mut [u16]) {
    for (char, &byte) in chars.iter_mut().zip(latin1) {
        *char = byte.into();
    }
}
