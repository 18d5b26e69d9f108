//! The SSE2, AVX2 and AVX-512 kernels.
//!
//! A CPU splits a vector access only at multiples of 8 bytes, where no aligned element lies across.
//! HotSpot's own copy stubs rely on the same.

use std::arch::asm;
use std::arch::x86_64::{__m128i, __m256i, __m512i, _MM_HINT_T0, _mm_prefetch, _mm_sfence};

use super::portable;
use super::vector::{self, Vector};
use crate::copy::Stores;

macro_rules! kernel {
    ($entry:ident, $feature:literal, $vector:ty, $class:ident, $mov:literal, $stream:literal,
     $short:path) => {
        /// # Safety
        /// The [copy contract](crate::copy#the-copy-contract), on a CPU that has the feature.
        #[target_feature(enable = $feature)]
        pub unsafe fn $entry(src: *const u8, dst: *mut u8, len: usize, stores: Stores) {
            // SAFETY: the caller's promise is the callee's condition.
            unsafe { vector::copy::<$vector>(src, dst, len, stores) }
        }

        impl Vector for $vector {
            const BYTES: usize = size_of::<Self>();

            #[inline]
            #[target_feature(enable = $feature)]
            unsafe fn load<const I: usize>(at: *const u8) -> Self {
                let value;
                // SAFETY: reads the one vector that the caller vouches for.
                unsafe {
                    asm!(concat!($mov, " {}, [{} + {}]"),
                        out($class) value, in(reg) at, const I * Self::BYTES,
                        options(nostack, preserves_flags, readonly));
                }
                value
            }

            #[inline]
            #[target_feature(enable = $feature)]
            unsafe fn store<const I: usize>(self, at: *mut u8) {
                // SAFETY: writes the one vector that the caller vouches for.
                unsafe {
                    asm!(concat!($mov, " [{} + {}], {}"),
                        in(reg) at, const I * Self::BYTES, in($class) self,
                        options(nostack, preserves_flags));
                }
            }

            #[inline]
            #[target_feature(enable = $feature)]
            unsafe fn stream<const I: usize>(self, at: *mut u8) {
                // SAFETY: writes the one aligned vector that the caller vouches for.
                unsafe {
                    asm!(concat!($stream, " [{} + {}], {}"),
                        in(reg) at, const I * Self::BYTES, in($class) self,
                        options(nostack, preserves_flags));
                }
            }

            #[inline(always)]
            unsafe fn prefetch(at: *const u8) {
                // SAFETY: a prefetch never faults, and every x86-64 CPU has SSE.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(at.cast()) }
            }

            #[inline(always)]
            unsafe fn fence() {
                // SAFETY: every x86-64 CPU has SSE.
                unsafe { _mm_sfence() }
            }

            #[inline(always)]
            unsafe fn copy_short(src: *const u8, dst: *mut u8, len: usize) {
                // SAFETY: the caller's promise, and each feature implies the narrower ones.
                unsafe { $short(src, dst, len, Stores::Cached) }
            }
        }
    };
}

kernel!(
    sse2,
    "sse2",
    __m128i,
    xmm_reg,
    "movdqu",
    "movntdq",
    portable::copy
);
kernel!(avx2, "avx2", __m256i, ymm_reg, "vmovdqu", "vmovntdq", sse2);
kernel!(
    avx512,
    "avx512f",
    __m512i,
    zmm_reg,
    "vmovdqu64",
    "vmovntdq",
    avx2
);
