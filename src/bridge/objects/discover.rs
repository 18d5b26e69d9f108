//! Finds a class's fields, those that `getDeclaredFields` hides among them.

use std::ptr;

use jni::sys::{jmethodID, jvalue};

use super::{Field, FieldId};
use crate::bridge::class::Class;
use crate::bridge::env::{Env, Object};
use crate::bridge::error::Result;
use crate::checks::Kind;

const STATIC: u16 = 0x08;
const FINAL: u16 = 0x10;

/// The instance fields of a linked class, by JVMTI. This loads and initializes nothing.
pub fn by_jvmti<'a>(env: &Env<'a>, class: Class<'a>) -> Result<Vec<Field>> {
    let jvmti = env.runtime().objects.jvmti()?;
    let mut fields = Vec::new();
    env.climb(class, |class, depth| {
        fields.extend(jvmti.fields(class, depth)?);
        Ok(())
    })?;
    fields.retain(|field| field.modifiers & STATIC == 0);
    Ok(fields)
}

/// The instance fields of a class that has an instance.
///
/// Reflection serves unless a field's type can't be loaded, or the class's initializer failed.
pub fn of_instantiated<'a>(env: &Env<'a>, class: Class<'a>) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    let reflected = env.climb(class, |class, depth| {
        let describe = |field, modifiers| {
            if modifiers & STATIC == 0 {
                fields.push(describe(env, field, modifiers, depth)?);
            }
            Ok(())
        };
        // SAFETY: `describe` keeps no reference.
        unsafe { each_declared(env, class, describe) }
    });
    match env.recover(reflected)? {
        Some(()) => Ok(fields),
        None => by_jvmti(env, class),
    }
}

/// Calls `visit` with each `java.lang.reflect.Field` that `class` declares, and its modifiers.
///
/// # Safety
/// `visit` keeps no local reference that it is given or makes.
unsafe fn each_declared<'a>(
    env: &Env<'a>,
    class: Class<'a>,
    mut visit: impl FnMut(Object<'a>, u16) -> Result<()>,
) -> Result<()> {
    // SAFETY: each method is called on its own class with the arguments of its descriptor, and
    // each index is in bounds. The caller promises that no reference outlives its frame.
    unsafe {
        env.in_frame(|| {
            // The JVM's own list, before `getDeclaredFields` filters it.
            let list = env.class_of(class.object()).method(
                env,
                c"getDeclaredFields0",
                c"(Z)[Ljava/lang/reflect/Field;",
            )?;
            let field_class = env.find_class(c"java/lang/reflect/Field")?;
            let modifiers = field_class.method(env, c"getModifiers", c"()I")?;
            let public_only = jvalue { z: false };
            let fields = jni!(env, CallObjectMethodA, class.raw(), list, &public_only);
            env.check()?;
            (0..jni!(env, GetArrayLength, fields)).try_for_each(|i| {
                env.in_frame(|| {
                    let field = env.local(jni!(env, GetObjectArrayElement, fields, i))?;
                    let modifiers = jni!(env, CallIntMethodA, field.raw(), modifiers, ptr::null());
                    env.check()?;
                    visit(field, modifiers as u16)
                })
            })
        })
    }
}

/// Takes a `java.lang.reflect.Field`. This initializes its class.
fn describe<'a>(env: &Env<'a>, field: Object<'a>, modifiers: u16, depth: u16) -> Result<Field> {
    let name = env.get_text(field, c"getName")?;
    let class = env.get(field, c"getType", c"()Ljava/lang/Class;")?;
    let descriptor = env.get_text(class, c"descriptorString")?;
    // SAFETY: only `each_declared` supplies `field`.
    let id = FieldId(unsafe { jni!(env, FromReflectedField, field.raw()) });
    env.check()?;
    Ok(Field {
        id,
        name,
        descriptor,
        modifiers,
        depth,
    })
}

/// An `Object[]` of what the `static final` reference fields of `class` hold. This initializes it.
pub fn constants<'a>(env: &Env<'a>, class: Class<'a>) -> Result<Object<'a>> {
    let mut ids = Vec::new();
    let collect = |field, modifiers| {
        if modifiers & (STATIC | FINAL) == STATIC | FINAL {
            let field = describe(env, field, modifiers, 0)?;
            ids.extend((field.kind() == Kind::Reference).then_some(field.id));
        }
        Ok(())
    };
    // SAFETY: `collect` keeps no reference. Each id is that of a static reference field of `class`,
    // and the array has a place for each.
    unsafe {
        each_declared(env, class, collect)?;
        let (length, element) = (ids.len() as i32, env.find_class(c"java/lang/Object")?.raw());
        let values = env.local(jni!(env, NewObjectArray, length, element, ptr::null_mut()))?;
        for (index, id) in (0..).zip(ids) {
            let value = jni!(env, GetStaticObjectField, class.raw(), id.0);
            jni!(env, SetObjectArrayElement, values.raw(), index, value);
            jni!(env, DeleteLocalRef, value);
        }
        Ok(values)
    }
}

/// The `java.lang.reflect.Field` for a field, or `None` if its type can't be loaded.
///
/// # Safety
/// `declaring` is the class that declares it.
pub unsafe fn reflect<'a>(
    env: &Env<'a>,
    declaring: Class<'a>,
    field: &Field,
) -> Result<Option<Object<'a>>> {
    // SAFETY: the caller's promise, and the result is a new local reference.
    let reflected = unsafe {
        let (class, id) = (declaring.raw(), field.id.0);
        env.local(jni!(env, ToReflectedField, class, id, false))
    };
    env.recover(reflected)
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
