//! `dev.oxcopy.internal.load.ControlNatives`: starting the library, and asking how it fares.

use std::sync::atomic::Ordering::Relaxed;

use crate::bridge::array::Array;
use crate::bridge::pin::Access;
use crate::bridge::runtime;
use crate::bridge::string::JavaString;
use crate::checks::{Jdk, Kind};
use crate::copy::{Kernel, Tuning};

natives! {
    fn kernels(env) -> Option<JavaString<'a>> {
        let names: Vec<_> = Kernel::supported().into_iter().map(Kernel::name).collect();
        JavaString::from_ascii(env, &names.join(",")).map(Some)
    }

    fn start(
        env,
        jdk: i32,
        kernel: i32,
        threads: i32,
        slice: i64,
        stream_from: i64,
        share_from: i64,
    ) -> () {
        let size = |bytes: i64| usize::try_from(bytes).unwrap_or(usize::MAX);
        let tuning = Tuning {
            kernel: Kernel::supported()[kernel as usize],
            threads: size(threads.into()),
            idle_cores_only: true,
            slice: size(slice),
            stream_from: size(stream_from),
            share_from: size(share_from),
        };
        runtime::start(env, Jdk(jdk as u32), tuning)
    }

    fn pinsArrays(env) -> bool {
        Ok(env.runtime().access == Access::Pinned)
    }

    fn copiedBytes(env) -> i64 {
        Ok(env.runtime().copied_bytes.load(Relaxed) as i64)
    }

    fn panicWhilePinned(env) -> () {
        let window = Array::allocate(env, Kind::Byte, 1)?.window(0, 1);
        env.runtime().access.with(env, window, window, |_, _| panic!("on purpose"))
    }
}
