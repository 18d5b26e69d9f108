//! What Java code can't find out about objects by itself: their exact sizes, and the fields of a
//! class that reflection fails on. It needs no agent and no `--add-opens`.
//!
//! JVMTI would tell all of this, but the first request for it slows every virtual thread of the
//! JVM for good. So each question is first put another way, and JVMTI answers what is left.

pub mod discover;
mod guards;
mod jvmti;
pub mod weigh;

use std::ptr;

use jni::sys::{JNI_OK, JavaVM};
use once_cell::race::OnceBox;

use crate::bridge::env::Env;
use crate::bridge::error::{Error, Result};
use jvmti::Jvmti;

/// Owns the JVMTI environment, from its first use until the library is unloaded.
pub struct Objects {
    vm: *mut JavaVM,
    /// Threads that race each open one and the losers drop theirs, so no lock spans a JVM call.
    jvmti: OnceBox<Jvmti>,
}

impl Objects {
    pub fn new(env: &Env<'_>) -> Result<Self> {
        let mut vm = ptr::null_mut();
        // SAFETY: `vm` is writable.
        if unsafe { jni!(env, GetJavaVM, &mut vm) } != JNI_OK {
            return Err(Error::Pending);
        }
        Ok(Self {
            vm,
            jvmti: OnceBox::new(),
        })
    }

    /// Opens the environment if it is not open yet. See the module's note on what that costs.
    fn jvmti(&self) -> Result<&Jvmti> {
        // SAFETY: only native methods get here, so the thread is attached to `vm`.
        let open = || unsafe { Jvmti::open(self.vm) }.map(Box::new);
        self.jvmti.get_or_try_init(open)
    }

    pub fn has_jvmti(&self) -> bool {
        self.jvmti.get().is_some()
    }
}
