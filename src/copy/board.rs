//! Where a caller posts a copy, in chunks that it and the workers claim one by one.
//!
//! A worker that wakes late, or never, costs nothing. One that stalls in a chunk is
//! [recalled](super::recall), and the caller copies that chunk itself. Such a worker may come back
//! to the board at any later time, so nothing here points to the caller's stack, and each mark
//! carries the number of its job.

use std::hint::spin_loop;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU8, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use super::recall::{self, LINE, Recallable};
use super::{Kernel, Stores};

/// The least that is worth handing to another thread.
pub(super) const MIN_CHUNK: usize = 128 << 10;

const MAX_CHUNKS: usize = 32;

/// A chunk takes tens of microseconds. The caller waits for the workers' last ones for this long,
/// and for a quarter of the time that its own part took.
const PATIENCE: Duration = Duration::from_micros(100);

/// The chunks `front..back` of a job are yet to be claimed.
#[derive(Clone, Copy)]
struct Claims {
    job: u64,
    front: u8,
    back: u8,
}

impl Claims {
    fn unpack(bits: u64) -> Self {
        Self {
            job: bits >> 16,
            front: (bits >> 8) as u8,
            back: bits as u8,
        }
    }

    fn pack(self) -> u64 {
        self.job << 16 | u64::from(self.front) << 8 | u64::from(self.back)
    }
}

/// One claimed chunk.
struct Chunk {
    job: u64,
    index: usize,
    src: *const u8,
    dst: *mut u8,
    len: usize,
    stores: Stores,
}

#[derive(Default)]
pub(super) struct Board {
    claims: AtomicU64,
    // These describe the job. They change only while it has no chunk left to claim.
    src: AtomicPtr<u8>,
    dst: AtomicPtr<u8>,
    chunk_len: AtomicUsize,
    stores: AtomicU8,
    /// The job whose memory workers may touch, or 0.
    permit: AtomicU64,
    /// For each chunk, twice the last job in which a worker left it, and 1 more if it was copied.
    left: [AtomicU64; MAX_CHUNKS],
    /// Set by a worker that can't be recalled, before it claims anything.
    pub must_wait: AtomicBool,
}

impl Board {
    /// Copies with the help of any workers that are awake. Returns false if one had to be recalled.
    ///
    /// # Safety
    /// The [copy contract](super#the-copy-contract), for ranges that don't overlap and that have
    /// two chunks or more. No other call of this is running.
    pub unsafe fn share(
        &self,
        kernel: Kernel,
        src: *const u8,
        dst: *mut u8,
        len: usize,
        stores: Stores,
    ) -> bool {
        let began = Instant::now();
        // SAFETY: each use below gives a range within `0..len`.
        let copy = |at, len| unsafe { kernel.copy(src.add(at), dst.add(at), len, stores) };
        let head = dst.addr().wrapping_neg() % LINE;
        let count = (len / MIN_CHUNK).min(MAX_CHUNKS);
        let chunk_len = (len - head) / count / (2 * LINE) * (2 * LINE);
        let job = Claims::unpack(self.claims.load(Relaxed)).job + 1;
        self.src.store(src.wrapping_add(head).cast_mut(), Relaxed);
        self.dst.store(dst.wrapping_add(head), Relaxed);
        self.chunk_len.store(chunk_len, Relaxed);
        self.stores.store(stores as u8, Relaxed);
        self.permit.store(job, Relaxed);
        let (front, back) = (0, count as u8);
        let claims = Claims { job, front, back };
        self.claims.store(claims.pack(), Release);

        copy(0, head);
        let tail = head + count * chunk_len;
        copy(tail, len - tail);
        let mut own = 0;
        while let Some(chunk) = self.claim(false) {
            copy(head + chunk.index * chunk_len, chunk_len);
            own += 1;
        }

        let theirs = &self.left[own..count];
        let all_left = || theirs.iter().all(|mark| mark.load(Acquire) >= 2 * job);
        let deadline = Instant::now() + PATIENCE + began.elapsed() / 4;
        while !all_left() && Instant::now() < deadline {
            spin_loop();
        }
        if all_left() {
            return true;
        }
        self.permit.store(0, SeqCst);
        while !all_left() && (self.must_wait.load(Relaxed) || !recall::interrupt_workers()) {
            // Leaves this core idle, so that the scheduler can move the worker to it.
            std::thread::sleep(PATIENCE / 2);
        }
        for (index, mark) in (own..).zip(theirs) {
            if mark.load(Acquire) <= 2 * job {
                copy(head + index * chunk_len, chunk_len);
            }
        }
        false
    }

    /// Copies chunks as a worker until none is left to claim, and says whether there was any.
    /// `recallable` may be `None` only once `must_wait` is set.
    pub fn help(&self, kernel: Kernel, recallable: Option<&Recallable>) -> bool {
        assert!(recallable.is_some() || self.must_wait.load(Relaxed));
        let mut helped = false;
        while let Some(chunk) = self.claim(true) {
            self.finish(kernel, recallable, chunk);
            helped = true;
        }
        helped
    }

    fn finish(&self, kernel: Kernel, recallable: Option<&Recallable>, chunk: Chunk) {
        let Chunk { job, src, dst, .. } = chunk;
        // SAFETY: `share` cut the chunk in pairs of whole lines, and returns only once this thread has left
        // it or has been recalled.
        let copied = unsafe {
            match recallable {
                Some(thread) => thread.copy((&self.permit, job), src, dst, chunk.len, chunk.stores),
                None => {
                    kernel.copy(src, dst, chunk.len, chunk.stores);
                    true
                }
            }
        };
        self.left[chunk.index].fetch_max(2 * job + u64::from(copied), Release);
    }

    /// The caller takes from the front and workers from the back, so that each has one long run of
    /// memory.
    fn claim(&self, from_back: bool) -> Option<Chunk> {
        loop {
            let seen = self.claims.load(Acquire);
            let mut claims = Claims::unpack(seen);
            if claims.front == claims.back {
                return None;
            }
            let index = usize::from(if from_back {
                claims.back -= 1;
                claims.back
            } else {
                claims.front += 1;
                claims.front - 1
            });
            let len = self.chunk_len.load(Relaxed);
            let chunk = Chunk {
                job: claims.job,
                index,
                src: self.src.load(Relaxed).wrapping_add(index * len),
                dst: self.dst.load(Relaxed).wrapping_add(index * len),
                len,
                stores: match self.stores.load(Relaxed) {
                    kind if kind == Stores::Streaming as u8 => Stores::Streaming,
                    kind if kind == Stores::Mixed as u8 => Stores::Mixed,
                    _ => Stores::Cached,
                },
            };
            // Success shows that no later job had been posted when its description was read.
            if (self.claims)
                .compare_exchange(seen, claims.pack(), AcqRel, Relaxed)
                .is_ok()
            {
                return Some(chunk);
            }
        }
    }
}

#[cfg(test)]
mod tests;
