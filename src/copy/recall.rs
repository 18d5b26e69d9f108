//! Copying that another thread can call off at once, even while the copier has no core.
//!
//! A downcall holds up every safepoint, and can't return while a worker may still write to the
//! heap. Waiting for a worker that the scheduler has put aside could take any time. So a worker
//! copies inside one of Linux's restartable sequences: whenever the kernel has interrupted it there,
//! it resumes at a check of its permit, and not where it stopped. To take a chunk back, the caller
//! withdraws the permit and has the kernel interrupt the workers that are running.
//!
//! This needs x86-64 with AVX, and Linux 5.10. Elsewhere [`Recallable::enrol`] gives `None`.

pub(super) use platform::{Recallable, interrupt_workers};

/// A worker copies whole cache lines, to addresses that are aligned to one.
pub(super) const LINE: usize = 64;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod platform {
    use std::arch::asm;
    use std::ffi::{c_int, c_long};
    use std::sync::atomic::AtomicU64;

    use super::LINE;
    use crate::copy::Stores;

    /// The kernel jumps only to code that follows these bytes. glibc registers the same ones.
    const SIGNATURE: u32 = 0x5305_3053;

    const UNREGISTER: c_int = 1;
    const MEMBARRIER_RSEQ: c_int = 1 << 7;
    const MEMBARRIER_REGISTER_RSEQ: c_int = 1 << 8;

    /// The kernel's `struct rseq`, and its `struct rseq_cs`: each is four words.
    #[repr(C, align(32))]
    #[derive(Default)]
    struct Words([u64; 4]);

    /// Proof that the thread that holds it can be recalled.
    pub struct Recallable {
        /// This thread's `struct rseq`. Its second word names the sequence that the thread is in.
        area: *mut Words,
        /// Whether we registered it, and not the C library.
        own: bool,
    }

    impl Recallable {
        /// Registers the calling thread. The first call in a process can take milliseconds.
        pub fn enrol() -> Option<Self> {
            if !is_x86_feature_detected!("avx") || !membarrier(MEMBARRIER_REGISTER_RSEQ) {
                return None;
            }
            if let Some(area) = area_of_glibc() {
                return Some(Self { area, own: false });
            }
            let area = Box::into_raw(Box::default());
            // SAFETY: once registered, the area lives until `drop` has unregistered it.
            unsafe {
                if rseq(area, 0) == 0 {
                    return Some(Self { area, own: true });
                }
                drop(Box::from_raw(area));
            }
            None
        }

        /// Copies for as long as `permit` holds `job`, and says whether it reached the end.
        ///
        /// # Safety
        /// The copy contract holds until `permit` has changed and [`interrupt_workers`] has then
        /// succeeded. The ranges don't overlap, and `dst` and half of `len` are multiples of [`LINE`].
        #[target_feature(enable = "avx")]
        pub unsafe fn copy(
            &self,
            (permit, job): (&AtomicU64, u64),
            src: *const u8,
            dst: *mut u8,
            len: usize,
            stores: Stores,
        ) -> bool {
            let mut sequence = Words::default();
            let (mut at, half) = (0_usize, len / 2);
            // The sequence runs from 3 to 7, and is entered by the store just before it. The kernel
            // restarts it through 6 with the registers as they were, so a line may be copied twice.
            // As in the kernels, two places at once keep more reads in flight.
            macro_rules! lines {
                ($first:literal, $second:literal) => {
                    asm!(
                        "lea {t}, [rip + 3f]", "mov [{sequence} + 8], {t}",
                        "lea {t}, [rip + 7f]", "sub {t}, [{sequence} + 8]", "mov [{sequence} + 16], {t}",
                        "lea {t}, [rip + 6f]", "mov [{sequence} + 24], {t}",
                        "2:", "mov [{area} + 8], {sequence}",
                        "3:", "cmp [{permit}], {job}", "jne 5f",
                        "4:", "cmp {at}, {half}", "jae 5f",
                        "vmovdqu {a}, [{src} + {at}]", "vmovdqu {b}, [{src} + {at} + 32]",
                        "vmovdqu {c}, [{src2} + {at}]", "vmovdqu {d}, [{src2} + {at} + 32]",
                        concat!($first, " [{dst} + {at}], {a}"),
                        concat!($first, " [{dst} + {at} + 32], {b}"),
                        concat!($second, " [{dst2} + {at}], {c}"),
                        concat!($second, " [{dst2} + {at} + 32], {d}"),
                        "add {at}, {line}", "jmp 4b",
                        "7:", ".long {signature}",
                        "6:", "jmp 2b",
                        "5:", "mov qword ptr [{area} + 8], 0", "sfence",
                        sequence = in(reg) &raw mut sequence, area = in(reg) self.area,
                        permit = in(reg) permit.as_ptr(), job = in(reg) job,
                        src = in(reg) src, dst = in(reg) dst, half = in(reg) half, at = inout(reg) at,
                        src2 = in(reg) src.wrapping_add(half), dst2 = in(reg) dst.wrapping_add(half),
                        t = out(reg) _, a = out(ymm_reg) _, b = out(ymm_reg) _,
                        c = out(ymm_reg) _, d = out(ymm_reg) _,
                        line = const LINE, signature = const SIGNATURE, options(nostack),
                    )
                };
            }
            // SAFETY: the ranges are touched only within the sequence, after a check of the permit
            // that no interruption has followed. The area is this thread's, as `Self` is not `Send`.
            unsafe {
                match stores {
                    Stores::Cached => lines!("vmovdqa", "vmovdqa"),
                    Stores::Streaming => lines!("vmovntdq", "vmovntdq"),
                    Stores::Mixed => lines!("vmovdqa", "vmovntdq"),
                }
            }
            // Most kernels kill a thread whose sequence holds its own restart. Newer ones don't check.
            let [_, start, length, restart] = sequence.0;
            debug_assert!(restart.wrapping_sub(start) >= length);
            at == half
        }
    }

    impl Drop for Recallable {
        fn drop(&mut self) {
            // SAFETY: the area came from a box, which is freed only once the kernel has let it go.
            unsafe {
                if self.own && rseq(self.area, UNREGISTER) == 0 {
                    drop(Box::from_raw(self.area));
                }
            }
        }
    }

    /// Sends each worker that is copying back to its permit. If it returns true, none will touch
    /// memory under a permit that was withdrawn before the call.
    pub fn interrupt_workers() -> bool {
        membarrier(MEMBARRIER_RSEQ)
    }

    fn membarrier(command: c_int) -> bool {
        // SAFETY: the call takes no pointer.
        unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0 }
    }

    /// # Safety
    /// The kernel writes `area` from its registration until it is unregistered.
    unsafe fn rseq(area: *mut Words, flags: c_int) -> c_long {
        // SAFETY: the caller's promise.
        unsafe { libc::syscall(libc::SYS_rseq, area, size_of::<Words>(), flags, SIGNATURE) }
    }

    /// A thread can have only one area, and glibc 2.35 and later registers one for each.
    fn area_of_glibc() -> Option<*mut Words> {
        // SAFETY: glibc defines these symbols with these types, and the offset is from the thread
        // pointer, which the ABI keeps at `fs:0`. The area's second `u32` is the thread's CPU.
        unsafe {
            let symbol = |name: &std::ffi::CStr| libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
            let size = *symbol(c"__rseq_size").cast::<u32>().as_ref()?;
            let offset = *symbol(c"__rseq_offset").cast::<isize>().as_ref()?;
            let thread: *mut u8;
            asm!("mov {}, fs:0", out(reg) thread, options(nostack, readonly, preserves_flags));
            let area = thread.wrapping_offset(offset);
            (size > 0 && area.cast::<i32>().add(1).read_volatile() >= 0).then_some(area.cast())
        }
    }
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod platform {
    use std::sync::atomic::AtomicU64;

    use crate::copy::Stores;

    pub enum Recallable {}

    impl Recallable {
        pub fn enrol() -> Option<Self> {
            None
        }

        /// # Safety
        /// There is no value to call it on.
        pub unsafe fn copy(
            &self,
            _: (&AtomicU64, u64),
            _: *const u8,
            _: *mut u8,
            _: usize,
            _: Stores,
        ) -> bool {
            match *self {}
        }
    }

    pub fn interrupt_workers() -> bool {
        false
    }
}
