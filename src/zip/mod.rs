//! Deflate streams on zlib-rs, with the behaviour that `java.util.zip` gets from zlib.
//!
//! zlib-rs never sees the caller's memory. Input is copied in and output is copied out, a piece at a
//! time, for three reasons: a Java array need not be pinned, another thread may write it meanwhile,
//! and zlib-rs writes past the count that it returns. The copies take a few per cent of the time.
//!
//! The calls go to the crate's Rust functions, and not to its C interface, where a panic would abort.

mod call;
mod deflate;
mod history;
mod inflate;
mod levels;
mod spares;
#[cfg(test)]
mod tests;

pub use call::{Progress, Sink, Source, State};
pub use deflate::{Deflater, Flush};
pub use inflate::Inflater;
pub use levels::Parameters;
pub(crate) use spares::{Spares, read_whole, try_uninit};
