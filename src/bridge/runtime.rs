//! What the library learns once, when Java starts it.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

use super::env::Env;
use super::error::{Error, Result};
use super::objects::Objects;
use super::reach::Reach;
use super::string::StringFields;
use super::tally::{STRING_BYTES, Totals, UTF8_BYTES};
use crate::checks::Jdk;
use crate::copy::{Engine, Tuning};
use crate::text::strings;

pub struct Runtime {
    pub jdk: Jdk,
    pub strings: StringFields,
    pub objects: Objects,
    pub reach: Reach,
    pub engine: Engine,
    pub string_kernel: strings::Kernel,
    /// The most bytes that are copied between two chances for a safepoint.
    pub slice: usize,
    pub totals: Totals,
}

/// Not a once-cell: the system may keep an unloaded library mapped, and hand it to the next loader.
static RUNTIME: AtomicPtr<Runtime> = AtomicPtr::new(ptr::null_mut());

pub fn start(env: &Env<'_>, jdk: Jdk, reach: Reach, tuning: Tuning, slice: usize) -> Result<()> {
    let runtime = Box::into_raw(Box::new(Runtime {
        jdk,
        strings: StringFields::find(env)?,
        objects: Objects::new(env)?,
        reach,
        string_kernel: strings::Kernel::beside(tuning.kernel),
        engine: Engine::new(tuning),
        slice,
        totals: Totals::default(),
    }));
    if RUNTIME
        .compare_exchange(ptr::null_mut(), runtime, AcqRel, Acquire)
        .is_err()
    {
        // SAFETY: the box was never shared.
        drop(unsafe { Box::from_raw(runtime) });
        return Err(Error::unusable_library(
            "the library is already started".into(),
        ));
    }
    Ok(())
}

/// # Safety
/// No native method is running, or will run before the next [`start`].
pub unsafe fn stop() {
    let runtime = RUNTIME.swap(ptr::null_mut(), AcqRel);
    if !runtime.is_null() {
        // SAFETY: it came from `start`, and the caller promises that nothing borrows it.
        drop(unsafe { Box::from_raw(runtime) });
    }
    // Under musl the image stays mapped, and serves another class loader next.
    UTF8_BYTES.reset();
    STRING_BYTES.reset();
}

impl Runtime {
    /// # Safety
    /// `'a` lies within a call from Java, during which [`stop`] can't run.
    #[inline]
    pub unsafe fn during_call<'a>() -> &'a Self {
        // SAFETY: the caller's promise.
        unsafe { RUNTIME.load(Acquire).as_ref() }.expect("the library was not started")
    }
}

impl<'a> Env<'a> {
    #[inline]
    pub fn runtime(&self) -> &'a Runtime {
        // SAFETY: `'a` is a native call.
        unsafe { Runtime::during_call() }
    }
}
