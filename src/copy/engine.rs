//! Decides how a copy is carried out: the kind of store, and the threads.

use super::pool::{Pool, Team};
use super::{Kernel, Stores, load, split};

/// What suits this machine. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The routine that moves the bytes.
    pub kernel: Kernel,
    /// The most threads that work on one copy, the caller included.
    pub threads: usize,
    /// Whether to leave the workers asleep while every core is busy.
    pub idle_cores_only: bool,
    /// Copies of this size and up use streaming stores.
    pub stream_from: usize,
    /// Copies of this size and up are shared with the workers.
    pub share_from: usize,
}

/// How one copy is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The kind of store.
    pub stores: Stores,
    /// Whether to ask the workers for help.
    pub shared: bool,
}

/// A tuning and its workers. Dropping it stops and joins them.
pub struct Engine {
    tuning: Tuning,
    /// Copies below this size use cached stores, on one thread.
    plain_below: usize,
    pool: Pool,
}

impl Engine {
    /// Starts no thread until a copy needs one.
    pub fn new(tuning: Tuning) -> Self {
        let has_idle_core = if tuning.idle_cores_only {
            load::has_idle_core
        } else {
            |_| true
        };
        let pool = Pool::new(tuning.threads.saturating_sub(1), has_idle_core);
        let plain_below = tuning.stream_from.min(tuning.share_from);
        Self {
            tuning,
            plain_below,
            pool,
        }
    }

    /// The routine that moves the bytes.
    #[inline]
    pub fn kernel(&self) -> Kernel {
        self.tuning.kernel
    }

    /// Whether a copy of `len` bytes needs only the kernel. Small copies would notice a plan's cost.
    #[inline]
    pub fn is_plain(&self, len: usize) -> bool {
        len < self.plain_below
    }

    /// Plans a copy of `len` bytes, however it is sliced. `distance` is that between the starts of
    /// the two ranges, if they lie in one array.
    #[inline]
    pub fn plan(&self, len: usize, distance: Option<usize>) -> Plan {
        let tuning = &self.tuning;
        let distance = distance.unwrap_or(usize::MAX);
        // A short shift writes lines that it has just read, so they are in the cache anyway.
        let streams = len.min(distance) >= tuning.stream_from;
        let shared = len >= tuning.share_from && tuning.threads > 1 && split::can_cut(distance);
        Plan {
            stores: if streams {
                Stores::Streaming
            } else {
                Stores::Cached
            },
            shared,
        }
    }

    /// Gets ready for one slice. This may start or wake threads, so call it before pinning.
    #[inline]
    pub fn mover(&self, plan: Plan) -> Mover<'_> {
        Mover {
            kernel: self.tuning.kernel,
            stores: plan.stores,
            team: if plan.shared { self.pool.team() } else { None },
        }
    }
}

/// Copies slices. It takes no lock and waits only for workers that are already copying.
pub struct Mover<'a> {
    kernel: Kernel,
    stores: Stores,
    team: Option<Team<'a>>,
}

impl Mover<'_> {
    /// Copies `len` bytes as if through a temporary buffer.
    ///
    /// # Safety
    /// The [copy contract](super#the-copy-contract).
    #[inline]
    pub unsafe fn copy(&mut self, src: *const u8, dst: *mut u8, len: usize) {
        // SAFETY: the caller's promise is the callees' condition.
        unsafe {
            match &mut self.team {
                Some(team) => split::copy(team, self.kernel, src, dst, len, self.stores),
                None => self.kernel.copy(src, dst, len, self.stores),
            }
        }
    }
}
