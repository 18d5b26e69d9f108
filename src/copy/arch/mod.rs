//! The copy kernels. `vector` is the one algorithm, `x86` and `neon` give it each CPU's vector
//! types, and `portable` moves words on any CPU. [`Kernel`](super::Kernel) chooses among them.

#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
pub(super) mod portable;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;
