//! The `oxjit` command, built without the native library. The tests and the benchmarks run this.
//!
//! It is an example because `cargo install --git` refuses a repository in which more than one
//! package has a binary, and the root package has the one that users install.

fn main() {
    oxjit::main()
}
