//! Element-atomic, overlap-safe copying of memory that Java threads may be using meanwhile.
//!
//! A [`Kernel`] moves one run of bytes. An [`Engine`] picks the kind of store, and shares big
//! copies with a pool of workers.
//!
//! # The copy contract
//!
//! Every `unsafe fn` here that takes `src`, `dst` and `len` asks the same of its caller:
//! `src` is readable and `dst` writable for `len` bytes until it returns, and no Rust reference
//! covers bytes that anyone writes meanwhile. The ranges may overlap.
//!
//! In return, if `src`, `dst` and `len` are all multiples of an element size of up to 8 bytes,
//! each element is read and written whole. `memmove` makes no such promise.

mod arch;
mod board;
mod engine;
mod kernel;
mod load;
mod pool;
mod recall;
mod stores;
mod thread;
mod tuning;

pub use engine::{Engine, Plan, in_order};
pub use kernel::Kernel;
pub use stores::Stores;
pub use tuning::Tuning;
