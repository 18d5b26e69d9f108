//! The downcalls: one file for each Java class that links some. Each has a twin in `natives` that
//! makes the same checks and calls the same kernels.

mod copies;
mod utf8;

use super::entry::Method;

pub fn all() -> impl Iterator<Item = Method> {
    copies::downcalls().into_iter().chain(utf8::downcalls())
}
