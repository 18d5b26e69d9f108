//! Owns the shapes until their classes are unloaded, and the JVMTI environment.

use std::ffi::c_void;
use std::mem;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jni::sys::{JNI_OK, JNI_VERSION_1_8, JavaVM};

use super::jvmti::Jvmti;
use super::{Field, Shape, WeakClass};
use crate::bridge::class::Class;
use crate::bridge::env::Env;
use crate::bridge::error::{Error, Result};

/// So few shapes are not worth a sweep.
const FIRST_SWEEP: usize = 64;

pub struct Objects {
    vm: *mut JavaVM,
    /// Null until something needs it.
    jvmti: AtomicPtr<c_void>,
    shapes: Mutex<Shapes>,
}

#[derive(Default)]
struct Shapes {
    all: Vec<Arc<Shape>>,
    /// How many the last sweep left. The next comes at twice that, so sweeps cost O(1) a shape.
    survivors: usize,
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
            jvmti: AtomicPtr::default(),
            shapes: Mutex::default(),
        })
    }

    /// Takes an environment, if none is taken yet. See the module's note on what that costs.
    pub(super) fn jvmti(&self) -> Result<Jvmti> {
        loop {
            if let Some(taken) = NonNull::new(self.jvmti.load(Acquire)) {
                return Ok(Jvmti(taken));
            }
            // SAFETY: only native methods get here, and an environment that lost the race to be
            // stored is known to no other thread.
            unsafe {
                let fresh = Jvmti::open(self.vm)?;
                let (none, ours) = (ptr::null_mut(), fresh.0.as_ptr());
                if (self.jvmti.compare_exchange(none, ours, AcqRel, Acquire)).is_err() {
                    fresh.dispose();
                }
            }
        }
    }

    pub fn has_jvmti(&self) -> bool {
        !self.jvmti.load(Acquire).is_null()
    }

    pub fn shape_count(&self) -> usize {
        self.lock().all.len()
    }

    /// Makes a shape that stays where it is for as long as `class` is alive.
    pub fn register(
        &self,
        env: &Env<'_>,
        class: Class<'_>,
        fields: Vec<Field>,
    ) -> Result<*const Shape> {
        self.sweep_if_due(env);
        // SAFETY: `class` is a live reference.
        let weak = unsafe { jni!(env, NewWeakGlobalRef, class.raw()) };
        if weak.is_null() {
            return Err(Error::Pending);
        }
        let shape = Arc::new(Shape::new(WeakClass(weak), fields));
        let address = Arc::as_ptr(&shape);
        self.lock().all.push(shape);
        Ok(address)
    }

    /// Frees the shapes of unloaded classes. They are taken out first: no lock spans a JNI call.
    fn sweep_if_due(&self, env: &Env<'_>) {
        let mut swept = {
            let mut shapes = self.lock();
            if shapes.all.len() < FIRST_SWEEP.max(2 * shapes.survivors) {
                return;
            }
            mem::take(&mut shapes.all)
        };
        // SAFETY: a weak reference equals null only once nothing can reach its class again, not
        // even a finalizer. With no class and no instance, nothing uses the shape.
        swept.retain(|shape| unsafe {
            let unloaded = jni!(env, IsSameObject, shape.class().0, ptr::null_mut());
            if unloaded {
                jni!(env, DeleteWeakGlobalRef, shape.class().0);
            }
            !unloaded
        });
        let mut shapes = self.lock();
        shapes.survivors = swept.len();
        shapes.all.append(&mut swept);
    }

    fn lock(&self) -> MutexGuard<'_, Shapes> {
        self.shapes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs in `JNI_OnUnload`, on a Java thread.
impl Drop for Objects {
    fn drop(&mut self) {
        let mut raw = ptr::null_mut();
        // SAFETY: the thread is checked to be attached, and `&mut self` shows that nothing else
        // uses the references or the environment.
        unsafe {
            if ((**self.vm).v1_2.GetEnv)(self.vm, &mut raw, JNI_VERSION_1_8) != JNI_OK {
                return;
            }
            let env = Env::from_raw(raw);
            for shape in &self.lock().all {
                jni!(env, DeleteWeakGlobalRef, shape.class().0);
            }
            if let Some(taken) = NonNull::new(*self.jvmti.get_mut()) {
                Jvmti(taken).dispose();
            }
        }
    }
}
