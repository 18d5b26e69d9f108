//! Finds what reflection does not show of a class, and the key to the fields that it does show.

use std::ffi::CStr;

use jni::sys::jmethodID;
use jni::{jni_sig, jni_str};

use super::jvmti::Field;
use crate::bridge::class::Class;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::Result;
use crate::bridge::string::JavaString;

const STATIC: i32 = 0x08;

/// The JDK's own `MethodHandles.Lookup`, which passes every access check.
pub fn trusted_lookup<'a>(env: &Env<'a>) -> Result<Object<'a>> {
    let (class, id) = env.with_jni(|env| {
        let class = env.find_class(jni_str!("java/lang/invoke/MethodHandles$Lookup"))?;
        let descriptor = jni_sig!("Ljava/lang/invoke/MethodHandles$Lookup;");
        let id = env.get_static_field_id(&class, jni_str!("IMPL_LOOKUP"), descriptor)?;
        Ok((class.into_raw(), id.into_raw()))
    })?;
    // SAFETY: `id` is that of a static reference field of `class`, which is never null.
    unsafe { env.local(jni!(env, GetStaticObjectField, class, id)) }
}

/// How many fields a linked class declares, static ones too. This takes JVMTI.
pub fn field_count<'a>(env: &Env<'a>, class: Class<'a>) -> Result<usize> {
    Ok(env.runtime().objects.jvmti()?.field_ids(class)?.len())
}

/// One of the fields that a linked class declares. This takes JVMTI, and loads no class.
///
/// # Panics
/// Unless `index` is less than [`field_count`].
pub fn field<'a>(env: &Env<'a>, class: Class<'a>, index: i32) -> Result<Field> {
    let jvmti = env.runtime().objects.jvmti()?;
    let id = jvmti.field_ids(class)?[index as usize];
    // SAFETY: `class` declares the field.
    unsafe { jvmti.field(class, id) }
}

/// The `java.lang.reflect.Field` for a [`field`], or `None` if its type can't be loaded.
pub fn reflect<'a>(env: &Env<'a>, class: Class<'a>, index: i32) -> Result<Option<Object<'a>>> {
    let field = field(env, class, index)?;
    let is_static = field.modifiers & STATIC != 0;
    // SAFETY: `class` declares the field, and the result is a new local reference.
    let reflected = unsafe {
        env.local(jni!(
            env,
            ToReflectedField,
            class.raw(),
            field.id,
            is_static
        ))
    };
    env.recover(reflected)
}

/// A new string, from modified UTF-8 that the JVM gave.
pub fn text<'a>(env: &Env<'a>, text: &CStr) -> Result<JavaString<'a>> {
    // SAFETY: `text` is a C string, and the result is a new string.
    unsafe {
        let string = env.local(jni!(env, NewStringUTF, text.as_ptr()))?;
        Ok(JavaString::from_object(string))
    }
}

/// The id of the `finalize` method of an initialized class, unless that is the empty one of
/// `Object` or `Enum`.
pub(super) fn own_finalizer<'a>(env: &Env<'a>, class: Class<'a>) -> Result<Option<jmethodID>> {
    let finalizer = |class: Class<'a>| class.method(env, c"finalize", c"()V");
    let empty = [
        finalizer(env.find_class(c"java/lang/Object")?)?,
        finalizer(env.find_class(c"java/lang/Enum")?)?,
    ];
    Ok(Some(finalizer(class)?).filter(|id| !empty.contains(id)))
}

/// Whether the JVM would run code to finalize an instance of an initialized class.
pub fn finalizes<'a>(env: &Env<'a>, class: Class<'a>) -> Result<bool> {
    match own_finalizer(env, class)? {
        // SAFETY: the method is of `class`, which is alive.
        Some(method) => Ok(!unsafe { env.runtime().objects.jvmti()?.is_empty(method) }?),
        None => Ok(false),
    }
}
