//! What the library exports: `JNI_OnLoad`, `JNI_OnUnload`, and the one native that binds the rest.

use std::ffi::{CStr, CString, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use jni_sys::{JNI_ERR, JNI_OK, JNI_VERSION_1_8, JNINativeMethod, JavaVM, jclass, jint};

use super::class::Class;
use super::entry::guarded;
use super::env::Env;
use super::error::{Error, Result};
use super::{natives, runtime};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Whether a class loader has this image. Hard links let a second one reach the same statics.
static LOADED: AtomicBool = AtomicBool::new(false);

/// Checks the jar's version and its native methods, or throws from `System.load`.
///
/// # Safety
/// Only the JVM calls this.
#[unsafe(no_mangle)]
unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _: *mut c_void) -> jint {
    // The default hook prints. This library has its own copy of `std`, so no other is affected.
    std::panic::set_hook(Box::new(|_| {}));
    let mut raw = ptr::null_mut();
    // SAFETY: `vm` is the JVM's, and the environment is used only during this call.
    let env = unsafe {
        if ((**vm).v1_2.GetEnv)(vm, &mut raw, JNI_VERSION_1_8) != JNI_OK {
            return JNI_ERR;
        }
        Env::from_raw(raw)
    };
    let loaded = guarded(env, |env| {
        check_version(env)?;
        each_method(env, |class, name, descriptor, _| {
            class.static_method(env, name, descriptor).map(drop)
        })?;
        if LOADED.swap(true, SeqCst) {
            let reason = "the library is already loaded in another classloader";
            return Err(Error::unusable_library(reason.into()));
        }
        Ok(true)
    });
    if loaded { JNI_VERSION_1_8 } else { JNI_ERR }
}

/// Registers the native methods.
///
/// `JNI_OnLoad` must not: it runs for any copy of the library that anyone loads, and would rebind
/// the methods to one that is never started, or is unloaded with another class loader. The JVM
/// seeks this name only in the libraries of the jar's own class loader, and Java calls it once.
#[unsafe(no_mangle)]
extern "system" fn Java_dev_oxcopy_internal_load_Loader_bind(env: Env<'_>, _: jclass) {
    guarded(env, |env| {
        each_method(env, |class, name, descriptor, function| {
            let entry = JNINativeMethod {
                name: name.as_ptr().cast_mut(),
                signature: descriptor.as_ptr().cast_mut(),
                fnPtr: function,
            };
            // SAFETY: the descriptor was made from the function's own types.
            match unsafe { jni!(env, RegisterNatives, class.raw(), &entry, 1) } {
                JNI_OK => Ok(()),
                _ => Err(Error::Pending),
            }
        })
    });
}

/// Stops and joins the workers, before their code is unmapped.
///
/// # Safety
/// Only the JVM calls this, once our class loader is unreachable.
#[unsafe(no_mangle)]
unsafe extern "system" fn JNI_OnUnload(_: *mut JavaVM, _: *mut c_void) {
    // SAFETY: with the classes gone, no native method is running or can run.
    drop(std::panic::catch_unwind(|| unsafe { runtime::stop() }));
    LOADED.store(false, SeqCst);
}

fn check_version(env: &Env<'_>) -> Result<()> {
    let jar = env
        .find_class(c"dev/oxcopy/internal/load/Build")?
        .static_string(env, c"VERSION")?;
    let jar = jar.map_or(Ok(Vec::new()), |jar| jar.to_modified_utf8(env))?;
    // Compared as text in the file, which a test patches to make a library of another version.
    if jar == std::hint::black_box(VERSION).as_bytes() {
        return Ok(());
    }
    Err(Error::unusable_library(format!(
        "the native library is version {VERSION} but the jar is version {}",
        jar.escape_ascii()
    )))
}

/// Visits each native method's class, name, descriptor and function.
fn each_method<'a>(
    env: &Env<'a>,
    visit: impl Fn(Class<'a>, &CStr, &CStr, *mut c_void) -> Result<()>,
) -> Result<()> {
    let c_string = |text: &str| CString::new(text).expect("names hold no NUL");
    for natives in natives::all() {
        let class = env.find_class(natives.class)?;
        for method in natives.methods {
            let (name, descriptor) = (c_string(method.name), c_string(&method.descriptor));
            visit(class, &name, &descriptor, method.function)?;
        }
    }
    Ok(())
}
