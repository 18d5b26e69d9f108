//! Estimates what curing one call could save.
//!
//! The callee's work must be done whether or not it is inlined, so only the call itself can be
//! saved: passing arguments, dispatch, and setting up a frame. An intrinsic replaces the work too.

use super::run::{RUNS_PER_COUNT, Run, SAMPLE_NS};

/// A call takes about as long as this many bytes of straight bytecode do once compiled.
const CALL_BYTECODES: f64 = 20.0;
/// C2 makes roughly this much machine code of one byte of bytecode.
const MACHINE_BYTES_PER_BYTECODE: u32 = 8;
/// Stands in for the size of a callee that is not known: the limit for a hot one.
const USUAL_BYTECODES: u32 = 325;

/// What one kind of cure can save.
#[derive(Clone, Copy)]
pub struct Cure {
    ns_per_call: f64,
    /// The most that it saves, as a part of the time in the call and its callee.
    part: f64,
}

impl Cure {
    pub const INTRINSIC: Cure = Cure {
        ns_per_call: 20.0,
        part: 0.7,
    };
    pub const DIRECT_CALL: Cure = Cure {
        ns_per_call: 6.0,
        part: 0.7,
    };

    /// The larger the callee, with all that it inlines, the less of its time is the call.
    pub fn inlining(bytecodes: Option<u32>, machine_bytes: Option<u32>) -> Cure {
        let with_inlined = machine_bytes.map(|bytes| bytes / MACHINE_BYTES_PER_BYTECODE);
        let size = bytecodes.max(with_inlined).unwrap_or(USUAL_BYTECODES);
        Cure {
            ns_per_call: 3.0,
            part: CALL_BYTECODES / (CALL_BYTECODES + f64::from(size)),
        }
    }

    /// `samples` are those of the call and its callee. `at_call` are those of the call alone, where
    /// they bound the saving.
    pub fn by_samples(self, run: &Run, samples: f64, at_call: Option<u64>) -> Saving {
        let saved = (samples * self.part).min(at_call.map_or(f64::MAX, |n| n as f64));
        Saving {
            ns: saved * SAMPLE_NS,
            share: saved / run.jvm.profile.total.max(1) as f64,
        }
    }

    /// For want of times, a call's share of `all_calls` stands for its share of the run.
    pub fn by_counts(self, calls: u64, all_calls: u64) -> Saving {
        Saving {
            ns: calls as f64 * RUNS_PER_COUNT * self.ns_per_call,
            share: self.part * calls as f64 / all_calls.max(1) as f64,
        }
    }
}

pub struct Saving {
    pub ns: f64,
    /// As a part of the run.
    pub share: f64,
}
