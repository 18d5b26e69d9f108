//! The JVM's array and string primitives in Rust, called from Java through JNI.
//!
//! Calls run one way: Java's `native` declarations enter `bridge`, which asks [`checks`] what the
//! JDK would do and has [`copy`], [`text`] and [`zip`] do it. Those know nothing of JNI, so they are
//! tested and benchmarked with no JVM.

mod bridge;
pub mod checks;
pub mod copy;
pub mod objects;
mod self_test;
pub mod text;
pub mod zip;
