//! Decides how a copy is carried out: the kind of store, and the threads.

use std::ops::Range;

use super::board::MIN_CHUNK;
use super::pool::Pool;
use super::{Kernel, Stores, Tuning};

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
    past_the_cache: Stores,
    pool: Pool,
}

impl Engine {
    /// Starts no thread until a copy needs one.
    pub fn new(tuning: Tuning) -> Self {
        Self {
            tuning,
            plain_below: tuning.stream_from.min(tuning.share_from),
            past_the_cache: Stores::past_the_cache(),
            pool: Pool::new(tuning),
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
        // A short shift writes lines that it has just read, so they are in the cache anyway. And a
        // chunk that overlaps itself could not be copied again if its worker were recalled.
        let apart = len.min(distance.unwrap_or(usize::MAX));
        Plan {
            stores: if apart >= tuning.stream_from {
                self.past_the_cache
            } else {
                Stores::Cached
            },
            shared: apart >= tuning.share_from.max(2 * MIN_CHUNK) && tuning.threads > 1,
        }
    }

    /// Wakes the workers for the next slice of a copy with this plan, and says whether any will
    /// help. It may start threads and read a file, so call it before holding up the collector.
    pub fn wake(&self, plan: Plan) -> bool {
        plan.shared && self.pool.wake()
    }

    /// Copies one slice as if through a temporary buffer. It starts no thread and takes no lock.
    ///
    /// # Safety
    /// The [copy contract](super#the-copy-contract).
    pub unsafe fn copy(&self, plan: Plan, src: *const u8, dst: *mut u8, len: usize) {
        // A shift is shared in steps of its distance, within which nothing overlaps.
        let distance = src.addr().abs_diff(dst.addr());
        let shared = plan.shared && distance >= 2 * MIN_CHUNK;
        let step = if shared { distance } else { len };
        for part in in_order(len, step, dst.addr() > src.addr()) {
            // SAFETY: the part lies in the slice, and overwrites only what earlier ones have read.
            unsafe {
                let (src, dst, len) = (src.add(part.start), dst.add(part.start), part.len());
                if !(shared && len >= 2 * MIN_CHUNK && self.pool.share(src, dst, len, plan.stores))
                {
                    self.tuning.kernel.copy(src, dst, len, plan.stores);
                }
            }
        }
    }
}

/// Cuts `0..len` into parts of at most `size`, from the front or from the back.
pub fn in_order(len: usize, size: usize, descending: bool) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let size = size.min(len - done);
        let start = if descending { len - done - size } else { done };
        done += size;
        (size > 0).then_some(start..start + size)
    })
}
