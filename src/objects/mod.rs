//! How big the JVM makes objects.
//!
//! Nothing here calls the JVM. `bridge` supplies the readings that [`Geometry`] is worked out from.

mod geometry;

pub use geometry::{Geometry, settled};
