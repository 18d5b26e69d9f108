//! `AccessNatives`: what lets compiled Java do without a JNI call from then on.

use jni::{jni_sig, jni_str};

use crate::bridge::env::Object;
use crate::bridge::error::Error;
use crate::bridge::string::JavaString;
use crate::bridge::{downcall, downcalls};
use crate::checks::Fault;

natives! {
    fn open(env, member: Option<Object<'a>>) -> () {
        let member = member.ok_or(Fault::Null)?;
        let class = env.find_class(c"java/lang/reflect/AccessibleObject")?;
        assert!(env.class_of(member).is_subtype_of(env, class));
        let accessible = env.with_jni(|env| {
            let class = env.find_class(jni_str!("java/lang/reflect/AccessibleObject"))?;
            Ok(env.get_field_id(&class, jni_str!("override"), jni_sig!("Z"))?.into_raw())
        })?;
        // SAFETY: the id is that of a boolean field of a class that `member` is an instance of.
        unsafe { jni!(env, SetBooleanField, member.raw(), accessible, true) };
        Ok(())
    }

    fn downcall(env, signature: Option<JavaString<'a>>) -> i64 {
        let signature = signature.ok_or(Fault::Null)?.to_modified_utf8(env)?;
        let found = downcalls::all().find(|it| [it.name, &it.descriptor].concat().as_bytes() == signature);
        found.map(|it| it.function.expose_provenance() as i64).ok_or_else(|| {
            Error::unusable_library(format!("the library has no downcall {}", signature.escape_ascii()))
        })
    }

    fn panickedCode(_) -> i64 {
        Ok(downcall::PANICKED)
    }

    fn refusedCode(_) -> i64 {
        Ok(downcall::REFUSED)
    }

    fn throwPanic(_) -> () {
        Err(downcall::take_panic())
    }
}
