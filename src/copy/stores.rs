//! The kinds of store.

/// How the destination is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stores {
    /// Through the cache, which first reads each line that it is about to overwrite.
    Cached,
    /// Past the cache, which saves that read but leaves the destination cold. Only a wish: ranges
    /// that overlap, and the NEON and portable kernels, use the cache.
    Streaming,
    /// Half of each at once. Only a wish, likewise.
    Mixed,
}

impl Stores {
    /// The fastest kind on this CPU for a copy that outgrows the cache.
    pub fn past_the_cache() -> Self {
        // Xeons from Skylake to Cooper Lake stream no faster than they write through the cache, but
        // the two kinds wait in different queues. Mixing them is about a seventh faster.
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512bw") && !is_x86_feature_detected!("avx512vbmi2") {
            return Self::Mixed;
        }
        Self::Streaming
    }
}
