//! The events of one JVM, and what counts as hot in it.

use super::finding::Finding;
use crate::jvm::Jvm;
use crate::model::{Ban, Compilation, Invalidation, Log, Trap};
use crate::table::grouped;

/// The time that one sample stands for, with the JDK's default settings.
pub const SAMPLE_NS: f64 = 20e6;
/// Counters stop once code is compiled, so a hot site runs many times more than its count says.
pub const RUNS_PER_COUNT: f64 = 10.0;
/// C2 takes up a method after about 5,000 calls, so a site that most calls reach has this many.
pub const HOT_COUNT: u64 = 4000;
/// Code is hot with this many samples, if they are also a hundredth of all.
pub const HOT_SAMPLES: u64 = 5;

/// The events of one JVM.
pub struct Run<'a> {
    pub log: &'a Log,
    pub jvm: &'a Jvm,
    pub compilations: &'a [Compilation],
    pub invalidations: &'a [Invalidation],
    pub traps: &'a [Trap],
    pub bans: &'a [Ban],
    pub wanted: &'a dyn Fn(&Finding) -> bool,
}

impl Run<'_> {
    pub fn is_sampled(&self) -> bool {
        self.jvm.profile.can_rank()
    }

    pub fn is_hot(&self, samples: u64) -> bool {
        samples >= HOT_SAMPLES && samples * 100 >= self.jvm.profile.total
    }

    /// `42% of 1,200 samples`.
    pub fn share(&self, samples: u64) -> String {
        let total = self.jvm.profile.total;
        let percent = samples as f64 * 100.0 / total.max(1) as f64;
        format!("{percent:.0}% of {} samples", grouped(total))
    }
}
