//! Converts text piece by piece, with as little copying as its memory allows.
//!
//! A SIMD routine needs input that can't change, and room for its worst case and a little more,
//! all of which it may write. Where the caller's memory meets that, it is used as it is. Otherwise
//! the piece goes through a buffer on the stack.

use super::job::{Job, Step};
use super::memory::{Input, Output, PADDING, STAGED, Spill, Stage, Unit};
use super::simd::{self, SLACK};

/// A shorter piece, in units, is not worth a call of its own.
const MIN_PIECE: usize = 256;

/// Bytes of input whose buffers fit in less than a page of stack, which needs no probe.
const SHORT: usize = 512;

/// The chars of room for the most that this many bytes and their padding can become.
const fn spill_for(bytes: usize) -> usize {
    bytes + PADDING + SLACK
}

/// One direction of transcoding.
pub trait Conversion {
    type From: Unit;
    type To: Unit;

    /// The most units that one becomes.
    const WORST: usize;

    /// Whether every unit becomes at least one, so that the rest of a text overwrites whatever a
    /// routine has stored past its result.
    const NEVER_SHRINKS: bool;

    /// How much of `text` is sure to be whole characters, if more may follow it.
    fn whole(text: &[Self::From]) -> usize;

    /// Converts all of `text`, unless it must stop. The step counts units, not bytes. It need not
    /// say `wide` if `known_wide`. `output` has room for the worst case and [`SLACK`].
    fn convert(
        text: &[Self::From],
        output: Output<'_, Self::To>,
        strict: bool,
        known_wide: bool,
    ) -> Step;
}

/// Converts as much of `input` as is whole and fits.
///
/// Unless the job is [`Job::MEASURED`], a piece is only as long as is sure to fit, so a few
/// characters' worth of room may be left.
#[inline(always)]
pub fn convert<C: Conversion>(
    job: Job,
    input: Input<'_, C::From>,
    output: Output<'_, C::To>,
) -> Step {
    let is_short = size_of::<C::From>() * input.len() <= SHORT;
    let mut step = if is_short && !job.has(Job::MORE) && C::WORST * input.len() <= output.room() {
        in_one::<C>(job, input, output)
    } else {
        in_pieces::<C>(job, input, output)
    };
    step.read *= size_of::<C::From>();
    step.made *= size_of::<C::To>();
    step
}

/// Converts a short text that is whole and sure to fit. Choosing pieces would take as long.
#[inline(never)]
fn in_one<C: Conversion>(job: Job, input: Input<'_, C::From>, output: Output<'_, C::To>) -> Step {
    let (mut stage, mut spill) = (
        Stage::<{ SHORT + PADDING }>::new(),
        Spill::<{ spill_for(SHORT) }>::new(),
    );
    let pads = simd::has_scalar_tails();
    let text = match input.in_place() {
        Some(text) if !pads => text,
        _ => stage.load(input, input.len(), <[_]>::len, pads).0,
    };
    let step =
        C::convert(text, spill.output(), job.has(Job::STRICT), false).less_padding(input.len());
    // SAFETY: the conversion wrote at least `made` units to the spill.
    unsafe { spill.store(input.kernel(), output, step.made) };
    step
}

#[inline(never)] // Each direction has buffers of its own, which must not add up in one frame.
fn in_pieces<C: Conversion>(
    job: Job,
    input: Input<'_, C::From>,
    mut output: Output<'_, C::To>,
) -> Step {
    let (strict, measured) = (job.has(Job::STRICT), job.has(Job::MEASURED));
    // The units that must be left to overwrite a routine's excess, where others can see it.
    let reserve = match job.has(Job::PRIVATE_OUTPUT) {
        true => 0,
        false if measured && !strict && C::NEVER_SHRINKS => SLACK,
        false => usize::MAX,
    };
    let pads = simd::has_scalar_tails();
    let (mut stage, mut spill) = (
        Stage::<{ STAGED + PADDING }>::new(),
        Spill::<{ spill_for(STAGED) }>::new(),
    );
    let mut total = Step::default();
    while total.read < input.len() {
        let (rest, mut free) = (input.after(total.read), output.after(total.made));
        let left = rest.len();
        let direct = free.room().saturating_sub(SLACK + PADDING * C::WORST) / C::WORST;
        let direct = direct.min(left.saturating_sub(reserve));
        let is_direct = direct >= MIN_PIECE.min(left);
        let mut count = match (is_direct, measured) {
            (true, _) => direct,
            (false, true) => left,
            (false, false) => left.min(free.room() / C::WORST),
        };
        let in_place = rest.in_place().filter(|_| !pads || count >= MIN_PIECE);
        if in_place.is_none() || !is_direct {
            count = count.min(STAGED / size_of::<C::From>());
        }
        let more = count < left || job.has(Job::MORE);
        let whole = |text: &[C::From]| if more { C::whole(text) } else { text.len() };
        let (text, count) = match in_place {
            Some(all) => {
                let count = whole(&all[..count]);
                (&all[..count], count)
            }
            // NULs that are written in place would be excess too.
            None => stage.load(rest, count, whole, pads && (reserve == 0 || !is_direct)),
        };
        if count == 0 {
            break;
        }
        let target = if is_direct {
            free.after(0)
        } else {
            spill.output()
        };
        let step = C::convert(text, target, strict, total.wide).less_padding(count);
        if !is_direct {
            if step.made > free.room() {
                break;
            }
            // SAFETY: the conversion wrote at least `made` units to the spill.
            unsafe { spill.store(input.kernel(), free, step.made) };
        }
        total.read += step.read;
        total.made += step.made;
        total.wide |= step.wide;
        if step.stopped {
            total.stopped = true;
            break;
        }
    }
    total
}

impl Step {
    /// Takes off the NULs that followed `count` units of text. Each made one unit.
    #[inline(always)]
    fn less_padding(mut self, count: usize) -> Self {
        if !self.stopped {
            self.made -= self.read - count;
            self.read = count;
        }
        self
    }
}
