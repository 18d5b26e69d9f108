//! Which kernels this CPU can run.

use super::arch::portable;
use super::stores::Stores;

type Entry = unsafe fn(*const u8, *mut u8, usize, Stores);

/// A copy routine. Holding one proves that the CPU supports it.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    name: &'static str,
    entry: Entry,
}

impl Kernel {
    /// The kernels that this CPU supports, the best first. The portable one is always last.
    pub fn supported() -> Vec<Self> {
        let mut kernels = Vec::new();
        let mut add = |name, entry: Entry| kernels.push(Self { name, entry });
        #[cfg(target_arch = "x86_64")]
        {
            use super::arch::x86;
            let avx512 = is_x86_feature_detected!("avx512f");
            // CPUs older than VBMI2 lower the whole core's clock on 512-bit instructions.
            let keeps_clock = is_x86_feature_detected!("avx512vbmi2");
            if avx512 && keeps_clock {
                add("avx512", x86::avx512);
            }
            if is_x86_feature_detected!("avx2") {
                add("avx2", x86::avx2);
            }
            if avx512 && !keeps_clock {
                add("avx512", x86::avx512);
            }
            add("sse2", x86::sse2);
        }
        #[cfg(target_arch = "aarch64")]
        add("neon", super::arch::neon::copy);
        add("portable", portable::copy);
        kernels
    }

    /// The name that `oxcopy.kernel` takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Copies `len` bytes as if through a temporary buffer. Streaming stores are fenced.
    ///
    /// # Safety
    /// The [copy contract](super#the-copy-contract).
    #[inline]
    pub unsafe fn copy(self, src: *const u8, dst: *mut u8, len: usize, stores: Stores) {
        // SAFETY: `supported` checked the CPU, and the caller vouches for the memory.
        unsafe { (self.entry)(src, dst, len, stores) }
    }
}
