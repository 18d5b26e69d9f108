//! The block loops, compiled for each CPU.

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::{uint8x16_t, uint16x8_t};
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m128i, __m256i, __m512i};

use super::vector::{One, Unit, Vector};
use super::{Changed, Task, blocks};
use crate::copy;

/// The vectors to work with. Holding one proves that the CPU has them.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Vectors);

#[derive(Clone, Copy, Debug)]
enum Vectors {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    /// One char at a time.
    Portable,
}

impl Kernel {
    /// The one with the vectors of this copy kernel, so that `oxcopy.kernel` chooses both.
    pub fn beside(copy: copy::Kernel) -> Self {
        Self(match copy.name() {
            #[cfg(target_arch = "x86_64")]
            "avx512"
                if is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl") =>
            {
                Vectors::Avx512
            }
            #[cfg(target_arch = "x86_64")]
            "avx512" | "avx2" if is_x86_feature_detected!("avx2") => Vectors::Avx2,
            #[cfg(target_arch = "x86_64")]
            "sse2" => Vectors::Sse2,
            #[cfg(target_arch = "aarch64")]
            "neon" => Vectors::Neon,
            _ => Vectors::Portable,
        })
    }
}

/// Defines the method that does a task on one form.
macro_rules! form {
    ($(#[$doc:meta])* $name:ident, $unit:ty, $neon:ty) => {
        impl Kernel {
            $(#[$doc])*
            #[inline]
            pub fn $name(self, task: Task<'_, $unit>) -> Changed {
                match self.0 {
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: `beside` checked the CPU.
                    Vectors::Avx512 => unsafe { avx512::<_, __m512i, __m128i>(task) },
                    #[cfg(target_arch = "x86_64")]
                    // SAFETY: `beside` checked the CPU.
                    Vectors::Avx2 => unsafe { avx2::<_, __m256i, __m128i>(task) },
                    #[cfg(target_arch = "x86_64")]
                    Vectors::Sse2 => baseline::<_, __m128i>(task),
                    #[cfg(target_arch = "aarch64")]
                    Vectors::Neon => baseline::<_, $neon>(task),
                    Vectors::Portable => baseline::<_, One<$unit>>(task),
                }
            }
        }
    };
}

form!(
    /// Does a task on Latin1.
    latin1, u8, uint8x16_t
);
form!(
    /// Does a task on UTF16.
    utf16, u16, uint16x8_t
);

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vl")]
fn avx512<T: Unit, Long: Vector<T>, Short: Vector<T>>(task: Task<'_, T>) -> Changed {
    blocks::run::<T, Long, Short>(task)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2<T: Unit, Long: Vector<T>, Short: Vector<T>>(task: Task<'_, T>) -> Changed {
    blocks::run::<T, Long, Short>(task)
}

/// For vectors that every CPU of the target has.
#[inline(never)]
fn baseline<T: Unit, V: Vector<T>>(task: Task<'_, T>) -> Changed {
    blocks::run::<T, V, V>(task)
}
