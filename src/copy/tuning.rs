//! The settings of an engine.

use super::kernel::Kernel;

/// What suits this machine. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The routine that moves the bytes.
    pub kernel: Kernel,
    /// The most threads that work on one copy, the caller included.
    pub threads: usize,
    /// Whether to leave the workers asleep while every core is busy.
    pub idle_cores_only: bool,
    /// Whether to do without workers that can't be recalled, as a caller in a downcall must.
    pub never_waits: bool,
    /// Copies of this size and up use streaming stores.
    pub stream_from: usize,
    /// Copies of this size and up are shared with the workers.
    pub share_from: usize,
}
