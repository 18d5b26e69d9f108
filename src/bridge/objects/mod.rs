//! Any object's fields and size, with no agent and no `--add-opens`.
//!
//! JVMTI would tell all of this, but the first request for it slows every virtual thread of the
//! JVM for good. So each question is first put another way, and JVMTI answers what is left.

pub mod access;
pub mod assemble;
mod calls;
pub mod discover;
mod jvmti;
mod registry;
pub mod weigh;

pub use registry::Objects;

use jni::sys::{jfieldID, jweak};

pub type Field = crate::objects::Field<FieldId>;
pub type Route = crate::objects::Route<WeakClass, FieldId>;
pub type Shape = crate::objects::Shape<WeakClass, FieldId>;

/// The id of an instance field, valid on any thread while its class lives.
#[derive(Clone, Copy)]
pub struct FieldId(jfieldID);

impl FieldId {
    /// Where the field lies. That HotSpot's ids tell this is private to it, so it is only shown.
    pub fn offset(self) -> usize {
        self.0.addr() >> 2
    }
}

/// A weak global reference to a class.
#[derive(Clone, Copy)]
pub struct WeakClass(jweak);

// SAFETY: JNI lets any thread use field ids and global references, and Rust never reads through them.
unsafe impl Send for FieldId {}
// SAFETY: as above.
unsafe impl Sync for FieldId {}
// SAFETY: as above.
unsafe impl Send for WeakClass {}
// SAFETY: as above.
unsafe impl Sync for WeakClass {}
