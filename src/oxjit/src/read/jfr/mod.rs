//! Reads a flight recording, one self-contained chunk at a time.
//!
//! `cursor`, `types` and `chunk` decode the format. `events` picks out what concerns the JIT, and
//! `jvm_events` puts that in order.
//!
//! The `jfrs` crate is not used: it allocates whatever a count asks for, so that a damaged file
//! aborts the process, and it rejects the modified UTF-8 that the JVM writes.

mod chunk;
mod cursor;
mod events;
mod jvm_events;
mod types;

pub use chunk::MAGIC;
pub use events::read;
