//! Text as a `java.lang.String` stores it.

mod coder;
pub mod strings;
pub mod utf8;

pub use coder::{Coder, code_point_at, inflate};
