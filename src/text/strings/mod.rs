//! The loops behind `String`'s case, `replace` and search methods, on both forms of its storage.
//!
//! Each loop is written once, against a small vector trait. [`Kernel`]
//! compiles them for each CPU's vectors. Searches for bytes go to `memchr`, which picks its own.

mod blocks;
mod case;
mod kernel;
mod search;
mod tables;
mod task;
#[cfg(test)]
mod tests;
mod vector;

pub use kernel::Kernel;
pub use search::{find, find_last_byte};
pub use tables::{Table, learn};

pub use task::{Change, Changed, Task};
