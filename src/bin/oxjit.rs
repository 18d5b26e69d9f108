//! The `oxjit` command. It belongs to the root package so that `cargo install` finds it there.

fn main() {
    oxjit::main()
}
