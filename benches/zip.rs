//! oxcopy's deflate streams beside plain zlib-rs and, with the feature `zlib-ng`, beside that. No JVM.
//!
//! `OXCOPY_TEXT` names the file to work on. Each side's compressed size is printed before its times.

use std::time::Duration;
use std::{env, fs};

use criterion::{Criterion, Throughput};
use oxcopy::zip::{Deflater, Flush, Inflater, Parameters};
use zlib_rs::{DeflateConfig, InflateConfig};

/// One library. Each function does a whole zlib stream in one call, and returns the bytes written.
struct Side {
    name: &'static str,
    deflate: fn(&[u8], &mut [u8], i32) -> usize,
    inflate: fn(&[u8], &mut [u8]) -> usize,
}

const SIDES: &[Side] = &[
    Side {
        name: "oxcopy",
        deflate: |plain, out, level| {
            let mut deflater = Deflater::new(Parameters::new(level, 0).unwrap(), false).unwrap();
            deflater.deflate(plain, out, Flush::Finish).made
        },
        inflate: |packed, out| Inflater::new(false).unwrap().inflate(packed, out).made,
    },
    Side {
        name: "zlib-rs",
        deflate: |plain, out, level| {
            zlib_rs::compress_slice(out, plain, DeflateConfig::new(level))
                .0
                .len()
        },
        inflate: |packed, out| {
            zlib_rs::decompress_slice(out, packed, InflateConfig::default())
                .0
                .len()
        },
    },
    #[cfg(feature = "zlib-ng")]
    Side {
        name: "zlib-ng",
        deflate: |plain, out, level| {
            let mut made = out.len();
            // SAFETY: each pointer comes with its slice's length.
            unsafe {
                libz_ng_sys::compress2(
                    out.as_mut_ptr(),
                    &mut made,
                    plain.as_ptr(),
                    plain.len(),
                    level,
                )
            };
            made
        },
        inflate: |packed, out| {
            let mut made = out.len();
            // SAFETY: each pointer comes with its slice's length.
            unsafe {
                libz_ng_sys::uncompress(out.as_mut_ptr(), &mut made, packed.as_ptr(), packed.len())
            };
            made
        },
    },
];

fn main() {
    let file = env::var("OXCOPY_TEXT").unwrap_or_else(|_| "docs/performance-details.md".into());
    let plain = fs::read(&file).unwrap_or_else(|error| panic!("{file}: {error}"));
    let (mut packed, mut out) = (vec![0; 2 * plain.len() + 64], vec![0; plain.len()]);
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    let mut group = criterion.benchmark_group("zip");
    group.throughput(Throughput::Bytes(plain.len() as u64));
    for level in [1, 6, 9] {
        for side in SIDES {
            let size = (side.deflate)(&plain, &mut packed, level);
            let made = (SIDES[1].inflate)(&packed[..size], &mut out);
            assert!(out[..made] == plain, "{} deflated wrongly", side.name);
            println!("{} writes {size} bytes at level {level}", side.name);
            group.bench_function(format!("level {level}/{}", side.name), |bencher| {
                bencher.iter(|| (side.deflate)(&plain, &mut packed, level));
            });
        }
    }
    let size = (SIDES[0].deflate)(&plain, &mut packed, 6);
    for side in SIDES {
        out.fill(0);
        let made = (side.inflate)(&packed[..size], &mut out);
        assert!(out[..made] == plain, "{} inflated wrongly", side.name);
        group.bench_function(format!("inflate/{}", side.name), |bencher| {
            bencher.iter(|| (side.inflate)(&packed[..size], &mut out));
        });
    }
    group.finish();
    criterion.final_summary();
}
