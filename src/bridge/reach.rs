//! The one rule for how a JNI call gets at the elements of an array.
//!
//! Under most collectors a pin can fail another thread, however short it is: it makes the JVM skip
//! a collection, or keeps it from joining up the free heap. So an array is pinned only under ZGC,
//! which just waits. Elsewhere it is reached in place only while it provably can't move.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::Relaxed};

use jni::sys::{jmethodID, jvalue};

use super::array::Window;
use super::env::{Env, Object};
use super::error::Result;
use super::pin;
use super::vm::Vm;
use crate::checks::Jdk;

/// A shorter copy is through a buffer sooner than Java can be called back for a downcall.
const DOWNCALL_FROM: usize = 16 << 10;

/// The property `oxcopy.pins`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pins {
    Auto,
    Never,
    Always,
}

/// How this JVM's arrays are reached.
#[derive(Clone, Copy)]
pub enum Reach {
    /// Only by the region calls, for this reason.
    Buffered(&'static str),
    /// By JNI's pins, for this reason.
    Pinned(&'static str),
    /// G1 on JDK 17 gives an object of over half a region regions of its own, and never moves it.
    /// The collector runs on undisturbed while such arrays are copied.
    Humongous { header: Header, region: usize },
    /// JDK 21 has trivial downcalls, during which no safepoint can happen, but can't pass them an
    /// array. So Rust calls Java, Java makes such a downcall, and Rust then reads the addresses from
    /// its JNI references. That holds under the collectors that move objects only at safepoints.
    InDowncall { header: Header, accept: jmethodID },
}

impl Reach {
    /// `downcalls` is false if the user has turned them off.
    pub fn choose(env: &mut Env<'_>, jdk: Jdk, pins: Pins, downcalls: bool) -> Result<Self> {
        let vm = Vm::find(env);
        let is_set = |flag| vm.as_ref().is_some_and(|vm| vm.is_set(flag));
        let may_pin = match pins {
            Pins::Always => Some("as oxcopy.pins says"),
            Pins::Auto if is_set(c"UseZGC") => Some("which only makes ZGC wait"),
            _ => None,
        };
        if let Some(reason) = may_pin {
            return Ok(match pin::are_copies(env)? {
                true => Self::Buffered("-Xcheck:jni turns pins into copies"),
                false => Self::Pinned(reason),
            });
        }
        let moves_at_safepoints = [c"UseG1GC", c"UseParallelGC", c"UseSerialGC"]
            .into_iter()
            .any(is_set);
        let header = vm.as_ref().and_then(Header::of);
        Ok(
            match (jdk.0, header, vm.as_ref().and_then(unmoved_region)) {
                (17, Some(header), Some(region)) => Self::Humongous { header, region },
                (21, Some(header), _) if downcalls && moves_at_safepoints => {
                    let consumer = env.find_class(c"java/util/function/LongConsumer")?;
                    let accept = consumer.method(env, c"accept", c"(J)V")?;
                    Self::InDowncall { header, accept }
                }
                _ if pins == Pins::Never => Self::Buffered("oxcopy.pins says never"),
                _ => Self::Buffered("a pin could fail other threads under this collector"),
            },
        )
    }

    /// Every copy of this many bytes is made in place.
    pub fn in_place_from(self) -> usize {
        match self {
            Self::Buffered(_) => usize::MAX,
            Self::Pinned(_) => 0,
            Self::Humongous { region, .. } => region / 2,
            Self::InDowncall { .. } => DOWNCALL_FROM,
        }
    }

    /// Whether to try [`Self::lend`] on the slices of this copy.
    #[inline]
    pub fn pays(self, from: Window<'_>, to: Window<'_>) -> bool {
        match self {
            Self::Humongous { .. } => {
                from.array().size().min(to.array().size()) >= self.in_place_from()
            }
            _ => to.len() >= self.in_place_from(),
        }
    }

    /// Lends `work` the address of each window, aligned for its elements and valid until `work`
    /// returns, which must be soon. Returns false, with no exception pending, if it did not.
    ///
    /// # Safety
    /// `downcall` is null, or a `LongConsumer` that passes its argument to [`run_errand`] by a
    /// trivial downcall.
    #[inline(always)]
    pub unsafe fn lend<'a>(
        self,
        env: &mut Env<'a>,
        downcall: Option<Object<'a>>,
        from: Window<'a>,
        to: Window<'a>,
        work: impl FnOnce(*const u8, *mut u8),
    ) -> bool {
        let lent = match (self, downcall) {
            (Self::Pinned(_), _) => pin::with(env, from, to, work).is_ok(),
            (Self::Humongous { header, region }, _) => {
                // SAFETY: `pays` shows both arrays to be humongous, and their references keep them alive.
                self.pays(from, to) && unsafe { header.lend(from, to, region, work) }
            }
            (Self::InDowncall { header, accept }, Some(downcall)) => {
                let (mut work, mut outcome) = (Some(work), Ok(false));
                let mut errand: Errand = &mut || {
                    // SAFETY: this runs within the downcall, so nothing moves.
                    let lend = |work| unsafe { header.lend(from, to, 1, work) };
                    outcome = catch_unwind(AssertUnwindSafe(|| work.take().is_some_and(lend)));
                };
                let j = ptr::from_mut(&mut errand).expose_provenance() as i64;
                // SAFETY: the caller's promise, and the errand outlives the call.
                unsafe { jni!(env, CallVoidMethodA, downcall.raw(), accept, &jvalue { j }) };
                clear_exception(env);
                return outcome.unwrap_or_else(|panic| resume_unwind(panic));
            }
            _ => false,
        };
        if !lent {
            clear_exception(env);
        }
        lent
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Buffered(reason) => write!(out, "through a buffer, as {reason}"),
            Self::Pinned(reason) => write!(out, "in place, pinned a slice at a time, {reason}"),
            Self::Humongous { .. } => write!(
                out,
                "in place with no pin from {} KiB, as G1 never moves such arrays on this JDK",
                self.in_place_from() >> 10
            ),
            Self::InDowncall { .. } => {
                write!(
                    out,
                    "in place with no pin, a slice at a time in trivial downcalls"
                )
            }
        }
    }
}

/// Java can run out of stack or heap on its way to the downcall. The buffer needs neither.
fn clear_exception(env: &Env<'_>) {
    if env.check().is_err() {
        // SAFETY: it may be called while an exception is pending.
        unsafe { jni!(env, ExceptionClear) };
    }
}

type Errand<'a> = &'a mut dyn FnMut();

/// The far side of the trivial downcall that [`Reach::lend`] has Java make.
///
/// # Safety
/// `errand` is the number that `lend` is passing just now, on this thread, or 0 for a trial call.
pub unsafe fn run_errand(errand: i64) {
    let errand = ptr::with_exposed_provenance_mut::<Errand>(errand as usize);
    // SAFETY: the caller's promise.
    if let Some(errand) = unsafe { errand.as_mut() } {
        errand();
    }
}

/// The size of G1's regions, if this JVM itself marks those of humongous objects as immovable.
fn unmoved_region(vm: &Vm) -> Option<usize> {
    let humongous = vm.constant(c"HeapRegionType::StartsHumongousTag")?;
    let immovable = vm.constant(c"HeapRegionType::PinnedMask")?;
    let region = vm.size(c"G1HeapRegionSize")?;
    (vm.is_set(c"UseG1GC") && humongous & immovable != 0 && region.is_power_of_two())
        .then_some(region)
}

/// Where an array keeps its length and its elements, on JDK 17 and 21.
#[derive(Clone, Copy)]
pub struct Header {
    length: usize,
    elements: usize,
}

impl Header {
    /// `None` for 32-bit builds, and for those that have compact headers already.
    fn of(vm: &Vm) -> Option<Self> {
        let (length, elements) = match vm.is_set(c"UseCompressedClassPointers") {
            true => (12, 16),
            false => (16, 24),
        };
        (usize::BITS == 64 && !vm.is_set(c"UseCompactObjectHeaders"))
            .then_some(Self { length, elements })
    }

    /// Runs `work` if each array is aligned to `alignment` and has its length where it should.
    ///
    /// # Safety
    /// Neither array moves until this returns.
    unsafe fn lend(
        self,
        from: Window<'_>,
        to: Window<'_>,
        alignment: usize,
        work: impl FnOnce(*const u8, *mut u8),
    ) -> bool {
        // SAFETY: a local reference points to a word that holds its object's address. A collector
        // may be storing that same address there, so the word is read atomically.
        let address = |window: Window<'_>| unsafe {
            let array = window.array();
            let object = AtomicPtr::<u8>::from_ptr(array.object().raw().cast()).load(Relaxed);
            let length = || AtomicI32::from_ptr(object.add(self.length).cast()).load(Relaxed);
            (object.addr().is_multiple_of(alignment) && length() as usize == array.length())
                .then(|| object.add(self.elements + window.offset()))
        };
        let both = address(from).zip(address(to));
        both.map(|(src, dst)| work(src, dst)).is_some()
    }
}
