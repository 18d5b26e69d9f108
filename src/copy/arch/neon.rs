//! The NEON kernel.
//!
//! Arm promises less than x86 does. `ldr` and `str` of a whole register are two atomic halves only
//! at multiples of 8 bytes; elsewhere any byte may go its own way. `ld1` and `st1` keep each aligned
//! lane whole. So a copy uses the widest lanes that its two addresses and its length allow.

use std::arch::aarch64::uint8x16_t;
use std::arch::asm;

use super::portable;
use super::vector::{self, Vector};
use crate::copy::Stores;

/// Always stores through the cache: Arm's cores see a run of whole lines and bypass it unasked.
///
/// # Safety
/// The [copy contract](crate::copy#the-copy-contract).
pub unsafe fn copy(src: *const u8, dst: *mut u8, len: usize, _: Stores) {
    // SAFETY: the caller's promise, and every AArch64 system that runs a JVM has NEON.
    unsafe {
        match (src.addr() | dst.addr() | len).trailing_zeros() {
            1 => vector::copy::<Lanes16>(src, dst, len, Stores::Cached),
            2 => vector::copy::<Lanes32>(src, dst, len, Stores::Cached),
            // Bytes can't tear, and multiples of 8 have the atomic halves.
            _ => vector::copy::<Whole>(src, dst, len, Stores::Cached),
        }
    }
}

macro_rules! register {
    ($name:ident, $load:literal, $store:literal, |$at:ident, $offset:ident| $($address:tt)+) => {
        #[derive(Clone, Copy)]
        struct $name(uint8x16_t);

        impl Vector for $name {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            unsafe fn load<const $offset: usize>($at: *const u8) -> Self {
                let value;
                // SAFETY: reads the one vector that the caller vouches for.
                unsafe {
                    asm!($load, out(vreg) value, $($address)+,
                        options(nostack, preserves_flags, readonly));
                }
                Self(value)
            }

            #[inline(always)]
            unsafe fn store<const $offset: usize>(self, $at: *mut u8) {
                // SAFETY: writes the one vector that the caller vouches for.
                unsafe {
                    asm!($store, in(vreg) self.0, $($address)+, options(nostack, preserves_flags));
                }
            }

            #[inline(always)]
            unsafe fn stream<const I: usize>(self, at: *mut u8) {
                // SAFETY: the caller's promise covers an ordinary store.
                unsafe { self.store::<I>(at) }
            }

            #[inline(always)]
            unsafe fn prefetch(at: *const u8) {
                // SAFETY: a prefetch never faults.
                unsafe {
                    asm!("prfm pldl1keep, [{}]", in(reg) at,
                        options(nostack, preserves_flags, readonly));
                }
            }

            /// `stream` makes ordinary stores, which need none.
            #[inline(always)]
            unsafe fn fence() {}

            #[inline(always)]
            unsafe fn copy_short(src: *const u8, dst: *mut u8, len: usize) {
                // SAFETY: the caller's promise is the callee's condition.
                unsafe { portable::copy(src, dst, len, Stores::Cached) }
            }
        }
    };
}

register! {
    Whole, "ldr {:q}, [{}, #{}]", "str {:q}, [{}, #{}]",
    |at, I| in(reg) at, const I * Self::BYTES
}
// These instructions take no offset.
register! {
    Lanes32, "ld1 {{ {:v}.4s }}, [{}]", "st1 {{ {:v}.4s }}, [{}]",
    |at, I| in(reg) at.add(I * Self::BYTES)
}
register! {
    Lanes16, "ld1 {{ {:v}.8h }}, [{}]", "st1 {{ {:v}.8h }}, [{}]",
    |at, I| in(reg) at.add(I * Self::BYTES)
}
