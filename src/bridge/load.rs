//! What the library exports, and how its native methods are registered.
//!
//! A shaded jar renames our classes, so none is looked up by name. `JNI_OnLoad` registers one
//! method, `bindOxcopy`, on the class that is loading the library. Java then calls that method with
//! its version and with the classes that declare the other natives.

use std::ffi::{CStr, CString, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use jni::objects::JClass;
use jni::signature::ReturnType;
use jni::strings::JNIStr;
use jni::sys::{JNI_ERR, JNI_OK, JNI_VERSION_1_8, JavaVM, jclass, jint, jvalue};
use jni::{NativeMethod, jni_sig, jni_str};

use super::class::Class;
use super::entry::{Method, Natives, guarded};
use super::env::{Env, Object};
use super::error::{Error, Result};
use super::string::JavaString;
use super::{natives, runtime};
use crate::checks::Fault;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Whether a class loader has this image. Hard links let a second one reach the same statics.
static LOADED: AtomicBool = AtomicBool::new(false);

/// Whether a copy of the Java classes uses this image. One class loader can hold several copies.
static BOUND: AtomicBool = AtomicBool::new(false);

/// Offers `bindOxcopy` to the class that is loading the library, if it declares that method.
///
/// Nothing else is registered here. This runs for any copy of the library that anyone loads, and
/// such a copy must not take the natives over: it is never started, and may be unloaded first.
///
/// # Safety
/// Only the JVM calls this.
#[unsafe(no_mangle)]
unsafe extern "system" fn JNI_OnLoad(vm: *mut JavaVM, _: *mut c_void) -> jint {
    // The default hook prints. This library has its own copy of `std`, so no other is affected.
    std::panic::set_hook(Box::new(|_| {}));
    #[cfg(target_os = "linux")]
    super::musl::hold_own_file();
    let mut raw = ptr::null_mut();
    // SAFETY: `vm` is the JVM's, and the environment is used only during this call.
    let env = unsafe {
        if ((**vm).v1_2.GetEnv)(vm, &mut raw, JNI_VERSION_1_8) != JNI_OK {
            return JNI_ERR;
        }
        Env::from_raw(raw)
    };
    let loaded = guarded(env, |env| {
        if LOADED.swap(true, SeqCst) {
            let reason = "the library is already loaded in another classloader";
            return Err(Error::unusable_library(reason.into()));
        }
        offer_bind(env).inspect_err(|_| LOADED.store(false, SeqCst))?;
        Ok(true)
    });
    if loaded { JNI_VERSION_1_8 } else { JNI_ERR }
}

/// Stops and joins the workers, before their code is unmapped.
///
/// # Safety
/// Only the JVM calls this, once our class loader is unreachable.
#[unsafe(no_mangle)]
unsafe extern "system" fn JNI_OnUnload(_: *mut JavaVM, _: *mut c_void) {
    // SAFETY: with the classes gone, no native method is running or can run.
    drop(std::panic::catch_unwind(|| unsafe { runtime::stop() }));
    BOUND.store(false, SeqCst);
    LOADED.store(false, SeqCst);
}

fn offer_bind(env: &Env<'_>) -> Result<()> {
    // Every version keeps this name and descriptor, so that any jar can ask any library its version.
    let bind = [Method {
        name: "bindOxcopy",
        descriptor: "(Ljava/lang/String;[Ljava/lang/Class;)Z".into(),
        function: bind as *mut c_void,
    }];
    match loading_class(env)? {
        Some(class) if declared(env, class, &bind)? == bind.len() => register(env, class, &bind),
        _ => Ok(()),
    }
}

/// The class that called `System.load` or `System.loadLibrary`. HotSpot's own `FindClass` asks the
/// same method, to choose a class loader during `JNI_OnLoad`.
fn loading_class<'a>(env: &Env<'a>) -> Result<Option<Class<'a>>> {
    let name = JavaString::from_ascii(env, "jdk.internal.loader.NativeLibraries")?;
    let class = env.with_jni(|env| {
        // `FindClass` would ask our own loader, which may pass on only `java.*`.
        let classes = env.find_class(jni_str!("java/lang/Class"))?;
        let descriptor = jni_sig!("(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
        let for_name = env.get_static_method_id(&classes, jni_str!("forName"), descriptor)?;
        let boot_loader = jvalue {
            l: std::ptr::null_mut(),
        };
        let arguments = [jvalue { l: name.raw() }, jvalue { z: false }, boot_loader];
        // SAFETY: the arguments are those of the descriptor, which makes the result a class.
        let libraries = unsafe {
            let found = env.call_static_method_unchecked(
                &classes,
                for_name,
                ReturnType::Object,
                &arguments,
            )?;
            JClass::from_raw(env, found.l()?.into_raw())
        };
        let (name, descriptor) = (jni_str!("getFromClass"), jni_sig!("()Ljava/lang/Class;"));
        let id = env.get_static_method_id(&libraries, name, descriptor)?;
        // SAFETY: `id` is a static method of that class, which takes nothing and returns an object.
        unsafe { env.call_static_method_unchecked(&libraries, id, ReturnType::Object, &[]) }?.l()
    })?;
    // SAFETY: it is a local reference of this call, and its descriptor makes it a class.
    Ok(unsafe {
        env.nullable(class.into_raw())
            .map(|class| Class::from_object(class))
    })
}

/// Checks the jar's version and registers the natives of `classes`, a `Class[]`. Returns false, and
/// does nothing, if another copy of the classes already uses this image.
///
/// The exported name serves one case: an application has loaded the file itself, so that the JVM
/// does not run `JNI_OnLoad` for us. A relocated jar then loads a copy of the file instead.
#[unsafe(export_name = "Java_dev_oxcopy_internal_load_Binding_bindOxcopy")]
extern "system" fn bind<'a>(
    env: Env<'a>,
    _: jclass,
    version: Option<JavaString<'a>>,
    classes: Option<Object<'a>>,
) -> bool {
    guarded(env, |env| {
        if BOUND.load(SeqCst) {
            return Ok(false);
        }
        check_version(env, version.ok_or(Fault::Null)?)?;
        let all = natives::all();
        let mut pairs = Vec::new();
        // SAFETY: the descriptor makes it a `Class[]`.
        for class in unsafe { elements(env, classes.ok_or(Fault::Null)?) }? {
            pairs.push((class, natives_of(env, class, &all)?));
        }
        if BOUND.swap(true, SeqCst) {
            return Ok(false);
        }
        for (class, natives) in pairs {
            register(env, class, &natives.methods)?;
        }
        Ok(true)
    })
}

fn check_version<'a>(env: &Env<'a>, jar: JavaString<'a>) -> Result<()> {
    let jar = jar.to_modified_utf8(env)?;
    // Compared as text in the file, which a test patches to make a library of another version.
    if jar == std::hint::black_box(VERSION).as_bytes() {
        return Ok(());
    }
    Err(Error::unusable_library(format!(
        "the native library is version {VERSION} but the jar is version {}",
        jar.escape_ascii()
    )))
}

/// # Safety
/// `array` is a `Class[]`.
unsafe fn elements<'a>(env: &Env<'a>, array: Object<'a>) -> Result<Vec<Class<'a>>> {
    // SAFETY: the caller's promise, and each index is within the array.
    unsafe {
        let length = jni!(env, GetArrayLength, array.raw());
        if jni!(env, EnsureLocalCapacity, length + 16) != JNI_OK {
            return Err(Error::Pending);
        }
        (0..length)
            .map(|index| {
                let class = env.nullable(jni!(env, GetObjectArrayElement, array.raw(), index));
                Ok(Class::from_object(class.ok_or(Fault::Null)?))
            })
            .collect()
    }
}

/// The set of natives that `class` declares in full. The error names what the nearest set lacks.
fn natives_of<'a, 'n>(env: &Env<'a>, class: Class<'a>, all: &'n [Natives]) -> Result<&'n Natives> {
    let mut nearest = (0, String::from("every method that the library has"));
    for natives in all {
        let count = declared(env, class, &natives.methods)?;
        match natives.methods.get(count) {
            None => return Ok(natives),
            Some(lacking) if count > nearest.0 => {
                nearest = (count, format!("{}{}", lacking.name, lacking.descriptor));
            }
            Some(_) => {}
        }
    }
    if nearest.0 == 0 {
        // Only the first method of a set can be missing, if the class matches the rest of it.
        for (first, rest) in all.iter().filter_map(|set| set.methods.split_first()) {
            if declared(env, class, rest)? > 0 {
                nearest.1 = format!("{}{}", first.name, first.descriptor);
            }
        }
    }
    Err(Error::unusable_library(format!(
        "the native library and the jar are of different builds: {} lacks {}",
        class.name(env)?.escape_ascii(),
        nearest.1
    )))
}

/// How many of `methods` the class declares, up to the first that it does not.
fn declared<'a>(env: &Env<'a>, class: Class<'a>, methods: &[Method]) -> Result<usize> {
    for (index, method) in methods.iter().enumerate() {
        let (name, descriptor) = c_strings(method);
        if !class.has_static_method(env, &name, &descriptor)? {
            return Ok(index);
        }
    }
    Ok(methods.len())
}

fn register<'a>(env: &Env<'a>, class: Class<'a>, methods: &[Method]) -> Result<()> {
    fn text(ascii: &CStr) -> &JNIStr {
        JNIStr::from_cstr(ascii).expect("names are ASCII")
    }
    let strings: Vec<_> = methods.iter().map(c_strings).collect();
    // SAFETY: each descriptor was made from its function's own types, and `class` is a local
    // reference of this call.
    env.with_jni(|env| unsafe {
        let table: Vec<_> = (methods.iter().zip(&strings))
            .map(|(method, (name, descriptor))| {
                NativeMethod::from_raw_parts(text(name), text(descriptor), method.function)
            })
            .collect();
        let class = JClass::from_raw(env, class.raw());
        env.register_native_methods(&class, &table)
    })
}

fn c_strings(method: &Method) -> (CString, CString) {
    let c_string = |text: &str| CString::new(text).expect("names hold no NUL");
    (c_string(method.name), c_string(&method.descriptor))
}
