//! The few operations on lanes of chars that the loops need, for each CPU.
//!
//! A type here may be named only in an entry of [`Kernel`](super::Kernel) that has its CPU features.
//! That is what makes its methods safe.

/// A char of one of the two forms: `u8` or `u16`.
pub trait Unit: Copy + Eq + Into<u16> {
    const WIDE: bool = size_of::<Self>() == 2;

    /// Drops the bits that this form has no room for.
    fn of(char: u16) -> Self;
}

impl Unit for u8 {
    #[inline(always)]
    fn of(char: u16) -> Self {
        char as u8
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn of(char: u16) -> Self {
        char
    }
}

/// Lanes of `T`. A test gives all ones in each lane that passes it, and zeros in the others.
pub trait Vector<T: Unit>: Copy {
    const LANES: usize = size_of::<Self>() / size_of::<T>();

    /// How many bits [`Self::bits`] has for each lane.
    const LANE_BITS: usize;

    fn splat(char: u16) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;

    /// Tests for `first..=last`.
    fn within(self, first: u16, last: u16) -> Self;

    /// The result of a test, the first lane in the lowest bits.
    fn bits(self) -> u64;

    #[inline(always)]
    fn load(chars: &[T]) -> Self {
        // SAFETY: the slice has the bytes of one vector, and any bytes make one.
        unsafe {
            chars[..Self::LANES]
                .as_ptr()
                .cast::<Self>()
                .read_unaligned()
        }
    }

    #[inline(always)]
    fn store(self, chars: &mut [T]) {
        // SAFETY: the slice has the bytes of one vector, and any bytes make chars.
        unsafe {
            chars[..Self::LANES]
                .as_mut_ptr()
                .cast::<Self>()
                .write_unaligned(self)
        }
    }

    #[inline(always)]
    fn is(self, char: u16) -> Self {
        self.equals(Self::splat(char))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    #[inline(always)]
    fn first(self) -> Option<usize> {
        let bits = self.bits();
        (bits != 0).then_some(bits.trailing_zeros() as usize / Self::LANE_BITS)
    }

    #[inline(always)]
    fn last(self) -> Option<usize> {
        Some(self.bits().checked_ilog2()? as usize / Self::LANE_BITS)
    }
}

/// One lane, for any CPU.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct One<T>(T);

impl<T: Unit> Vector<T> for One<T> {
    const LANE_BITS: usize = 1;

    fn splat(char: u16) -> Self {
        Self(T::of(char))
    }

    fn and(self, other: Self) -> Self {
        Self::splat(self.0.into() & other.0.into())
    }

    fn or(self, other: Self) -> Self {
        Self::splat(self.0.into() | other.0.into())
    }

    fn xor(self, other: Self) -> Self {
        Self::splat(self.0.into() ^ other.0.into())
    }

    fn equals(self, other: Self) -> Self {
        Self::splat(u16::from(self.0 == other.0).wrapping_neg())
    }

    fn within(self, first: u16, last: u16) -> Self {
        Self::splat(u16::from((first..=last).contains(&self.0.into())).wrapping_neg())
    }

    fn bits(self) -> u64 {
        u64::from(self.0.into() & 1)
    }
}

/// Implements [`Vector`] from one expression of intrinsics for each method.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector {
    (
        $vector:ty, $unit:ty, $lane_bits:literal,
        splat $splat:expr, and $and:expr, or $or:expr, xor $xor:expr, equals $equals:expr,
        sub $sub:expr, saturating_sub $saturating_sub:expr, bits $bits:expr
    ) => {
        #[allow(
            clippy::undocumented_unsafe_blocks,
            reason = "the module says why the CPU has these"
        )]
        impl super::Vector<$unit> for $vector {
            const LANE_BITS: usize = $lane_bits;

            #[inline(always)]
            fn splat(char: u16) -> Self {
                unsafe { $splat(char as _) }
            }

            #[inline(always)]
            fn and(self, other: Self) -> Self {
                unsafe { $and(self, other) }
            }

            #[inline(always)]
            fn or(self, other: Self) -> Self {
                unsafe { $or(self, other) }
            }

            #[inline(always)]
            fn xor(self, other: Self) -> Self {
                unsafe { $xor(self, other) }
            }

            #[inline(always)]
            fn equals(self, other: Self) -> Self {
                unsafe { $equals(self, other) }
            }

            #[inline(always)]
            fn within(self, first: u16, last: u16) -> Self {
                unsafe {
                    let past = $saturating_sub(
                        $sub(self, $splat(first as _)),
                        $splat((last - first) as _),
                    );
                    $equals(past, $splat(0))
                }
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                unsafe { $bits(self) as u64 }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod x86 {
    use std::arch::x86_64::*;

    #[inline(always)]
    unsafe fn bits_256(test: __m256i) -> u32 {
        // SAFETY: the caller has AVX2.
        unsafe { _mm256_movemask_epi8(test) as u32 }
    }

    #[inline(always)]
    unsafe fn equal_bytes(a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the caller has AVX-512BW.
        unsafe { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)) }
    }

    #[inline(always)]
    unsafe fn equal_chars(a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the caller has AVX-512BW.
        unsafe { _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(a, b)) }
    }

    vector!(__m128i, u8, 1, splat _mm_set1_epi8, and _mm_and_si128, or _mm_or_si128, xor _mm_xor_si128,
        equals _mm_cmpeq_epi8, sub _mm_sub_epi8, saturating_sub _mm_subs_epu8, bits _mm_movemask_epi8);
    vector!(__m128i, u16, 2, splat _mm_set1_epi16, and _mm_and_si128, or _mm_or_si128, xor _mm_xor_si128,
        equals _mm_cmpeq_epi16, sub _mm_sub_epi16, saturating_sub _mm_subs_epu16, bits _mm_movemask_epi8);
    vector!(__m256i, u8, 1, splat _mm256_set1_epi8, and _mm256_and_si256, or _mm256_or_si256, xor _mm256_xor_si256,
        equals _mm256_cmpeq_epi8, sub _mm256_sub_epi8, saturating_sub _mm256_subs_epu8, bits bits_256);
    vector!(__m256i, u16, 2, splat _mm256_set1_epi16, and _mm256_and_si256, or _mm256_or_si256, xor _mm256_xor_si256,
        equals _mm256_cmpeq_epi16, sub _mm256_sub_epi16, saturating_sub _mm256_subs_epu16, bits bits_256);
    vector!(__m512i, u8, 1, splat _mm512_set1_epi8, and _mm512_and_si512, or _mm512_or_si512, xor _mm512_xor_si512,
        equals equal_bytes, sub _mm512_sub_epi8, saturating_sub _mm512_subs_epu8, bits _mm512_movepi8_mask);
    vector!(__m512i, u16, 1, splat _mm512_set1_epi16, and _mm512_and_si512, or _mm512_or_si512, xor _mm512_xor_si512,
        equals equal_chars, sub _mm512_sub_epi16, saturating_sub _mm512_subs_epu16, bits _mm512_movepi16_mask);
}

#[cfg(target_arch = "aarch64")]
#[rustfmt::skip]
mod neon {
    use std::arch::aarch64::*;

    /// NEON has no mask of bits. Narrowing each pair of bytes to one leaves four bits of each.
    #[inline(always)]
    unsafe fn char_bits(test: uint16x8_t) -> u64 {
        // SAFETY: every aarch64 CPU has NEON.
        unsafe { vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(test))) }
    }

    #[inline(always)]
    unsafe fn byte_bits(test: uint8x16_t) -> u64 {
        // SAFETY: every aarch64 CPU has NEON.
        unsafe { char_bits(vreinterpretq_u16_u8(test)) }
    }

    vector!(uint8x16_t, u8, 4, splat vdupq_n_u8, and vandq_u8, or vorrq_u8, xor veorq_u8,
        equals vceqq_u8, sub vsubq_u8, saturating_sub vqsubq_u8, bits byte_bits);
    vector!(uint16x8_t, u16, 8, splat vdupq_n_u16, and vandq_u16, or vorrq_u16, xor veorq_u16,
        equals vceqq_u16, sub vsubq_u16, saturating_sub vqsubq_u16, bits char_bits);
}
