//! UTF-8 to and from a string's storage forms, with the JDK's results for bad input.
//!
//! [`run`] does one [`Job`] on one slice of a text, and its [`Step`] says how far it got. What it
//! leaves is a character that the slice cut, text for which there is no room, or an error.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod count;
mod damaged;
mod decode;
mod encode;
mod job;
mod loops;
mod memory;
mod pieces;
mod simd;

#[cfg(test)]
mod tests;

pub use job::{Job, Step};
pub use memory::{Input, Output};

use pieces::convert;

/// Does `job` on `input`. The jobs that only scan leave `output` alone.
///
/// # Panics
/// If `job` names no work, or UTF16 is not aligned.
#[inline]
pub fn run(job: Job, input: Input<'_, u8>, mut output: Output<'_, u8>) -> Step {
    let latin1 = job.has(Job::LATIN1);
    if job.has(Job::ENCODE) && latin1 {
        convert::<encode::FromLatin1>(job, input, output)
    } else if job.has(Job::ENCODE) {
        convert::<encode::FromUtf16>(job, input.chars(), output)
    } else if job.has(Job::DECODE) && latin1 {
        let narrow = convert::<decode::ToLatin1>(job, input, output.after(0));
        if !(narrow.stopped && job.has(Job::WIDEN)) {
            return narrow;
        }
        // If this reading finds nothing wide, another thread has changed the input.
        let step = convert::<decode::ToUtf16>(job, input, output.chars());
        if step.wide { step } else { narrow }
    } else if job.has(Job::DECODE) {
        convert::<decode::ToUtf16>(job, input, output.chars())
    } else if job.has(Job::MEASURE) && latin1 {
        count::measure_latin1(input)
    } else if job.has(Job::MEASURE) {
        count::measure_utf16(input.chars(), job.has(Job::MORE))
    } else if job.has(Job::SURVEY) {
        count::survey(input)
    } else {
        assert!(job.has(Job::VALIDATE));
        decode::validate(input, job.has(Job::MORE))
    }
}
