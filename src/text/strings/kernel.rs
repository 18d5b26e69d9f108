//! The block loops, compiled for each CPU.

use super::case::Unit;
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
    /// Those that every CPU of the target has: NEON on aarch64, and SSE2 on x86-64.
    Baseline,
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
            "portable" => Vectors::Portable,
            _ => Vectors::Baseline,
        })
    }

    /// Does a task on Latin1.
    #[inline]
    pub fn latin1(self, task: Task<'_, u8>) -> Changed {
        self.run::<u8, { Changed::BLOCK }, 16>(task)
    }

    /// Does a task on UTF16.
    #[inline]
    pub fn utf16(self, task: Task<'_, u16>) -> Changed {
        self.run::<u16, 32, 8>(task)
    }

    #[inline(always)]
    fn run<T: Unit, const LONG: usize, const SHORT: usize>(self, task: Task<'_, T>) -> Changed {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `beside` checked the CPU.
            Vectors::Avx512 => unsafe { avx512::<T, LONG, SHORT>(task) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `beside` checked the CPU.
            Vectors::Avx2 => unsafe { avx2::<T, LONG, SHORT>(task) },
            Vectors::Baseline => baseline::<T, LONG, SHORT>(task),
            Vectors::Portable => baseline::<T, 1, 1>(task),
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw,avx512vl")]
fn avx512<T: Unit, const LONG: usize, const SHORT: usize>(task: Task<'_, T>) -> Changed {
    blocks::run::<T, LONG, SHORT>(task)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2<T: Unit, const LONG: usize, const SHORT: usize>(task: Task<'_, T>) -> Changed {
    blocks::run::<T, LONG, SHORT>(task)
}

#[inline(never)]
fn baseline<T: Unit, const LONG: usize, const SHORT: usize>(task: Task<'_, T>) -> Changed {
    blocks::run::<T, LONG, SHORT>(task)
}
