//! What lets a library that was built for glibc serve under musl too.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Once;

// The compiler's atomics ask for the CPU's features by a name that musl does not export.
#[cfg(all(target_arch = "aarch64", target_env = "gnu"))]
std::arch::global_asm!(
    ".globl __getauxval",
    ".hidden __getauxval",
    "__getauxval: b getauxval"
);

/// Lets a later class loader find this image again, as musl never unmaps a library.
///
/// Java deletes its copy of the file once that is loaded. So the image holds the file open for as
/// long as it is mapped, and Java's `KeptCopies` loads it again through `/proc/self/fd`.
///
/// Does nothing under another C library. One build serves both, so that is asked at run time.
pub fn hold_own_file() {
    static HELD: Once = Once::new();
    // SAFETY: each name is a C string that lasts while its library is loaded.
    HELD.call_once(|| unsafe {
        let is_musl = file_of(libc::dlopen as *const c_void)
            .is_some_and(|libc| CStr::from_ptr(libc).to_string_lossy().contains("-musl-"));
        if is_musl && let Some(own) = file_of(hold_own_file as *const c_void) {
            // `O_PATH` tells this descriptor, which is never closed, from those of passing readers.
            libc::open(own, libc::O_PATH | libc::O_CLOEXEC);
        }
    });
}

fn file_of(address: *const c_void) -> Option<*const c_char> {
    // SAFETY: an all-zero `Dl_info` is valid.
    unsafe {
        let mut info = std::mem::zeroed();
        (libc::dladdr(address, &mut info) != 0).then_some(info.dli_fname)
    }
}
