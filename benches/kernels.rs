//! The kernels beside `memmove`, and the memory's own limits, with no JVM.

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use oxcopy::copy::{Engine, Kernel, Stores, Tuning};

const MIB: usize = 1 << 20;

fn group<'a>(c: &'a mut Criterion, name: String, bytes: usize) -> BenchmarkGroup<'a, WallTime> {
    let mut group = c.benchmark_group(name);
    group.throughput(Throughput::Bytes(bytes as u64));
    group
}

/// Times `copy` from one offset of a buffer to another, after checking what it does.
fn time_copy(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    (from, to, len): (usize, usize, usize),
    copy: impl Fn(*const u8, *mut u8),
) {
    let mut buffer = Vec::new();
    group.bench_function(name, |bencher| {
        let run = |buffer: &mut Vec<u8>| {
            let base = black_box(buffer.as_mut_ptr());
            copy(base.wrapping_add(from), base.wrapping_add(to));
        };
        if buffer.is_empty() {
            buffer = (0..from.max(to) + len).map(|i| (i % 251) as u8).collect();
            let expected = buffer[from..from + len].to_vec();
            run(&mut buffer);
            assert!(buffer[to..to + len] == expected, "{name} copied wrongly");
        }
        bencher.iter(|| run(&mut buffer));
    });
}

fn kernels(c: &mut Criterion) {
    for len in [64, 4096, 64 << 10, MIB, 64 * MIB] {
        let apart = len + 4096 + 2048;
        for (shape, from, to) in [("apart", 0, apart), ("left", 8, 0), ("right", 0, 8)] {
            let mut group = group(c, format!("{shape}/{len}"), len);
            time_copy(&mut group, "memmove", (from, to, len), |src, dst| {
                // SAFETY: the buffer covers both ranges.
                unsafe { std::ptr::copy(src, dst, len) }
            });
            for kernel in Kernel::supported() {
                for stores in [Stores::Cached, Stores::Streaming] {
                    if stores == Stores::Cached || (len >= MIB && to == apart) {
                        let name = format!("{}/{stores:?}", kernel.name());
                        time_copy(&mut group, &name, (from, to, len), |src, dst| {
                            // SAFETY: the buffer covers both ranges.
                            unsafe { kernel.copy(src, dst, len, stores) }
                        });
                    }
                }
            }
        }
    }
}

/// A copy reads and writes each byte, so it can't be faster than either alone.
fn bandwidth(c: &mut Criterion) {
    let len = 256 * MIB;
    let kernel = Kernel::supported()[0];
    for threads in [1, 2] {
        let mut group = group(c, format!("bandwidth/{threads}"), len);
        let mut memory = Vec::new();
        for (name, writes) in [("read", false), ("write", true)] {
            // The other end of each copy is one page, which stays in the cache.
            let sweep = |part: &mut [u8]| {
                let mut page = [1u8; 16 << 10];
                for piece in part.chunks_exact_mut(page.len()) {
                    let (len, near, far) = (page.len(), page.as_mut_ptr(), piece.as_mut_ptr());
                    // SAFETY: both ranges are `len` bytes long.
                    unsafe {
                        if writes {
                            kernel.copy(near, far, len, Stores::Streaming);
                        } else {
                            kernel.copy(far, near, len, Stores::Cached);
                        }
                    }
                }
            };
            group.bench_function(name, |bencher| {
                memory.resize(len, 1u8);
                bencher.iter(|| {
                    std::thread::scope(|scope| {
                        for part in memory.chunks_mut(len / threads) {
                            scope.spawn(|| sweep(part));
                        }
                    });
                });
            });
        }
        let engine = Engine::new(Tuning {
            kernel,
            threads,
            stream_from: 0,
            share_from: 0,
            idle_cores_only: false,
            never_waits: false,
        });
        let plan = engine.plan(len, None);
        time_copy(&mut group, "copy", (0, len + 2048, len), |src, dst| {
            // In slices, as Java would.
            for start in (0..len).step_by(4 * MIB) {
                engine.wake(plan);
                // SAFETY: the buffer covers both ranges.
                unsafe { engine.copy(plan, src.add(start), dst.add(start), 4 * MIB) }
            }
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    kernels(&mut criterion);
    bandwidth(&mut criterion);
    criterion.final_summary();
}
