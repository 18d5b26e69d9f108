//! Every kernel, and the engine above them, against a naive copy.

use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use oxcopy::copy::{Engine, Kernel, Stores, Tuning};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const STORES: [Stores; 3] = [Stores::Cached, Stores::Streaming, Stores::Mixed];
const GUARD: usize = 64;

/// Bytes in which no short run repeats.
fn noise(len: usize) -> Vec<u8> {
    (0..len as u64)
        .map(|i| (i.wrapping_mul(i + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8)
        .collect()
}

/// Moves `len` bytes within `original`, and compares all of it, guard bytes included.
fn assert_moves(
    original: &[u8],
    from: usize,
    to: usize,
    len: usize,
    what: &str,
    copy: impl FnOnce(*const u8, *mut u8),
) {
    assert!(from.max(to) + len + GUARD <= original.len());
    let mut actual = original.to_vec();
    let base = actual.as_mut_ptr();
    copy(base.wrapping_add(from), base.wrapping_add(to));
    let end = to + len;
    assert!(
        actual[..to] == original[..to]
            && actual[to..end] == original[from..from + len]
            && actual[end..] == original[end..],
        "{what}: {len} bytes from {from} to {to}"
    );
}

fn assert_kernel_moves(original: &[u8], from: usize, to: usize, len: usize) {
    for kernel in Kernel::supported() {
        for stores in STORES {
            assert_moves(original, from, to, len, kernel.name(), |src, dst| {
                // SAFETY: `assert_moves` checked that both ranges lie in its buffer.
                unsafe { kernel.copy(src, dst, len, stores) }
            });
        }
    }
}

fn engine(threads: usize, stream_from: usize) -> Engine {
    Engine::new(Tuning {
        kernel: Kernel::supported()[0],
        threads,
        stream_from,
        share_from: 0,
        idle_cores_only: false,
        never_waits: false,
    })
}

/// # Safety
/// The copy contract.
unsafe fn run(engine: &Engine, src: *const u8, dst: *mut u8, len: usize) {
    let plan = engine.plan(len, Some(dst.addr().abs_diff(src.addr())));
    // New workers take a moment to start.
    while plan.shared && !engine.wake(plan) {
        std::thread::yield_now();
    }
    // SAFETY: the caller's promise.
    unsafe { engine.copy(plan, src, dst, len) }
}

#[test]
fn every_length_at_every_alignment() {
    let original = noise(1600);
    for len in 0..=600 {
        for misalign in 0..64 {
            assert_kernel_moves(
                &original,
                GUARD + (misalign * 7 + len) % 64,
                800 + misalign,
                len,
            );
        }
    }
}

#[test]
fn every_overlap_in_both_directions() {
    let original = noise(1700);
    for len in (0..=70).chain([127, 128, 129, 255, 256, 257, 320, 511, 512, 513, 700]) {
        for distance in 0..=len.min(600) + 1 {
            let low = GUARD + (len + distance * 5) % 64;
            assert_kernel_moves(&original, low, low + distance, len);
            assert_kernel_moves(&original, low + distance, low, len);
        }
    }
}

#[test]
fn long_copies_at_distances_that_alias_and_that_do_not() {
    let original = noise(300_000);
    for len in [1000, 4096, 131_071, 131_072, 140_001] {
        for distance in [
            1,
            4096 + 16,
            143_360,
            143_360 + 16,
            143_360 + 511,
            143_360 + 512,
        ] {
            assert_kernel_moves(
                &original,
                GUARD + len % 61,
                GUARD + len % 61 + distance,
                len,
            );
            assert_kernel_moves(&original, GUARD + distance, GUARD, len);
        }
    }
}

#[test]
fn the_portable_kernel_is_always_offered_and_the_best_comes_first() {
    let names: Vec<_> = Kernel::supported().into_iter().map(Kernel::name).collect();
    assert_eq!(names.last(), Some(&"portable"));
    #[cfg(target_arch = "x86_64")]
    assert_eq!(
        names[0].starts_with("avx"),
        is_x86_feature_detected!("avx2")
    );
    #[cfg(target_arch = "aarch64")]
    assert_eq!(names[0], "neon");
}

#[test]
fn plans_stream_only_what_leaves_the_cache() {
    let engine = engine(1, 1 << 20);
    assert_eq!(engine.plan(1 << 20, None).stores, Stores::past_the_cache());
    assert_eq!(engine.plan((1 << 20) - 1, None).stores, Stores::Cached);
    assert_eq!(engine.plan(1 << 30, Some(8)).stores, Stores::Cached);
    assert!(!engine.plan(1 << 30, None).shared);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn shared_copies_equal_a_naive_one(
        len in 0..3_000_000usize,
        // Around each limit of the ways to share a shift, and far apart.
        distance in prop_oneof![0..600usize, 0..500_000usize, 262_000..263_000usize, 0..3_000_000usize],
        low in GUARD..2 * GUARD,
        rightward: bool,
        threads in 1..4usize,
        stream_from in prop_oneof![Just(0), Just(usize::MAX)],
    ) {
        static ORIGINAL: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| noise(6_001_000));
        let (from, to) = if rightward { (low, low + distance) } else { (low + distance, low) };
        let engine = engine(threads, stream_from);
        assert_moves(&ORIGINAL[..low + distance + len + GUARD], from, to, len, "engine", |src, dst| {
            // SAFETY: `assert_moves` checked that both ranges lie in its buffer.
            unsafe { run(&engine, src, dst, len) }
        });
    }
}

/// HotSpot leaves native code 32 KiB of stack on Windows. An overflow here kills the test run.
#[test]
fn a_long_shift_fits_a_small_stack() {
    let (engine, original) = (engine(2, 0), noise(6 << 20));
    let shift = || {
        assert_moves(&original, 0, 1 << 20, 4 << 20, "engine", |src, dst| {
            // SAFETY: `assert_moves` checked that both ranges lie in its buffer.
            unsafe { run(&engine, src, dst, 4 << 20) }
        });
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(16 << 10);
        thread.spawn_scoped(scope, shift).unwrap().join().unwrap();
    });
}

/// A reader must see only 0 and all ones while copies flip the elements between them.
macro_rules! racing_reader {
    ($name:ident, $atomic:ty, $int:ty) => {
        #[test]
        fn $name() {
            const COUNT: usize = 150;
            let sources = [[0; COUNT + 8], [<$int>::MAX; COUNT + 8]];
            let target: [$atomic; COUNT + 8] = std::array::from_fn(|_| <$atomic>::new(0));
            let done = AtomicBool::new(false);
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    for kernel in Kernel::supported() {
                        for round in 0..100_000 {
                            let src = sources[round % 2][round / 2 % 5..].as_ptr().cast();
                            let dst = target[round / 2 % 7..].as_ptr().cast_mut().cast();
                            let len = (1 + round / 2 % COUNT) * size_of::<$int>();
                            // SAFETY: both arrays have `COUNT` elements left, and atomics are mutable.
                            unsafe {
                                kernel.copy(src, dst, len, STORES[usize::from(round % 16 == 1)])
                            }
                        }
                    }
                    done.store(true, Relaxed);
                });
                while !done.load(Relaxed) {
                    for value in target.iter().map(|element| element.load(Relaxed)) {
                        assert!(value == 0 || value == <$int>::MAX, "torn: {value:#x}");
                    }
                }
            });
        }
    };
}
racing_reader!(chars_are_never_torn, AtomicU16, u16);
racing_reader!(ints_are_never_torn, AtomicU32, u32);
racing_reader!(longs_are_never_torn, AtomicU64, u64);

/// Every short length, then lengths around those at which a kernel changes its loop.
fn edge_lengths() -> impl Iterator<Item = usize> {
    let long = [4096, 128 << 10].into_iter();
    (0..700).chain(long.flat_map(|len| [len - 8, len - 1, len, len + 2, len + 4, len + 72]))
}

/// Under valgrind, this shows an access one byte outside a range, wherever in a page that ends.
#[test]
fn copies_between_allocations_that_end_with_the_range() {
    let original = noise(140_000);
    for len in edge_lengths() {
        for (from, to) in [(0, 0), (0, 1), (2, 0), (4, 8), (8, 0)] {
            let src: Box<[u8]> = original[..from + len].into();
            for kernel in Kernel::supported() {
                for stores in STORES {
                    let mut dst = vec![0; to + len].into_boxed_slice();
                    let (src, dst) = (&src[from..], &mut dst[to..]);
                    // SAFETY: both slices have `len` bytes.
                    unsafe { kernel.copy(src.as_ptr(), dst.as_mut_ptr(), len, stores) };
                    assert!(src == dst, "{}: {len} bytes", kernel.name());
                }
            }
        }
    }
}

/// Guard bytes show a stray write. Only a forbidden page shows a stray read.
#[cfg(unix)]
mod guard_pages {
    use std::{ptr, slice};

    use libc::{MAP_ANON, MAP_FAILED, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

    use super::*;

    /// A multiple of every system's page size.
    const PAGE: usize = 64 << 10;

    /// Noise, with a page on either side that kills the process that touches it.
    struct Fenced {
        start: *mut u8,
        len: usize,
    }

    impl Fenced {
        fn new(original: &[u8], protection: i32) -> Self {
            let (len, flags) = (original.len(), MAP_PRIVATE | MAP_ANON);
            assert_eq!(len % PAGE, 0);
            // SAFETY: maps fresh pages, and fills only those that it has made writable.
            unsafe {
                let map = libc::mmap(ptr::null_mut(), len + 2 * PAGE, PROT_NONE, flags, -1, 0);
                assert_ne!(map, MAP_FAILED);
                let start = map.cast::<u8>().add(PAGE);
                assert_eq!(libc::mprotect(start.cast(), len, PROT_READ | PROT_WRITE), 0);
                start.copy_from(original.as_ptr(), len);
                assert_eq!(libc::mprotect(start.cast(), len, protection), 0);
                Self { start, len }
            }
        }

        /// Where `len` bytes begin if they lie `gap` bytes from one fence, and from the other.
        fn ends(&self, len: usize, gap: usize) -> [usize; 2] {
            [gap, self.len - len - gap]
        }
    }

    impl Drop for Fenced {
        fn drop(&mut self) {
            // SAFETY: unmaps what `new` mapped.
            unsafe { libc::munmap(self.start.sub(PAGE).cast(), self.len + 2 * PAGE) };
        }
    }

    /// Has `copy` read and write `len` bytes against each fence: from read-only pages to others,
    /// and within the same pages. The other range lies each of `gaps` from a fence.
    fn assert_stays_inside(
        pages: usize,
        lengths: impl Iterator<Item = usize>,
        gaps: &[usize],
        copy: impl Fn(*const u8, *mut u8, usize),
    ) {
        let original = noise(pages * PAGE);
        let read_only = Fenced::new(&original, PROT_READ);
        let target = Fenced::new(&original, PROT_READ | PROT_WRITE);
        let check = |source: &Fenced, from: usize, to: usize, len: usize| {
            let dst = target.start.wrapping_add(to);
            copy(source.start.wrapping_add(from), dst, len);
            // SAFETY: `ends` gives ranges between the fences, and the copy is over.
            let written = unsafe { slice::from_raw_parts_mut(dst, len) };
            assert!(
                *written == original[from..from + len],
                "{len} bytes from {from} to {to}"
            );
            written.copy_from_slice(&original[to..to + len]);
        };
        for len in lengths {
            for touching in target.ends(len, 0) {
                for near in gaps.iter().flat_map(|&gap| target.ends(len, gap)) {
                    for source in [&read_only, &target] {
                        check(source, touching, near, len);
                        check(source, near, touching, len);
                    }
                }
            }
        }
    }

    #[test]
    fn no_kernel_touches_them() {
        for kernel in Kernel::supported() {
            for stores in STORES {
                let gaps = [0, 1, 2, 4, 8, 63, 600];
                assert_stays_inside(5, edge_lengths(), &gaps, |src, dst, len| {
                    // SAFETY: both ranges lie between fences, and `dst` is writable.
                    unsafe { kernel.copy(src, dst, len, stores) }
                });
            }
        }
    }

    #[test]
    fn no_worker_touches_them() {
        for stream_from in [0, usize::MAX] {
            let engine = engine(3, stream_from);
            let lengths = [1 << 20, 1_500_001].into_iter();
            assert_stays_inside(48, lengths, &[0, 8, 530_000], |src, dst, len| {
                // SAFETY: both ranges lie between fences, and `dst` is writable.
                unsafe { run(&engine, src, dst, len) }
            });
        }
    }
}
