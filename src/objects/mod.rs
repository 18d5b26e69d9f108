//! How big the JVM makes objects, and what their classes' code does.
//!
//! Nothing here calls the JVM. `bridge` supplies the readings and the class files.

pub mod code;
mod flow;
mod geometry;

pub use geometry::{Geometry, settled};
