//! Everything that knows of the JVM: JNI, and the downcalls that do without it.
//!
//! The library can be unloaded with its class loader, while the Java threads that called it live
//! on. So it keeps no strong reference to a class of its own, and no thread-local with a destructor.

#[macro_use]
mod env;
#[macro_use]
mod entry;
#[macro_use]
mod downcall;

mod array;
mod class;
#[cfg(target_os = "linux")]
mod cxx_runtime;
mod downcalls;
mod error;
mod facts;
mod load;
#[cfg(target_os = "linux")]
mod musl;
mod natives;
mod objects;
mod pin;
mod reach;
mod references;
mod runtime;
mod scratch;
mod string;
mod string_job;
mod tally;
mod transcode;
mod transfer;
mod vm;
mod zip;
