//! `dev.oxcopy.internal.load.ControlNatives`: starting the library, and asking how it fares.

use std::sync::atomic::Ordering::Relaxed;

use crate::bridge::array::Array;
use crate::bridge::pin::Access;
use crate::bridge::runtime;
use crate::bridge::string::JavaString;
use crate::checks::{Fault, Jdk, Kind};
use crate::copy::{Kernel, Stores, Tuning};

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
        stream_from: i64,
        share_from: i64,
    ) -> () {
        let size = |bytes: i64| usize::try_from(bytes).unwrap_or(usize::MAX);
        let tuning = Tuning {
            kernel: Kernel::supported()[kernel as usize],
            threads: size(threads.into()),
            idle_cores_only: true,
            stream_from: size(stream_from),
            share_from: size(share_from),
        };
        runtime::start(env, Jdk(jdk as u32), tuning)
    }

    fn copiesRightly(env) -> bool {
        let array = Array::allocate(env, Kind::Int, 200)?;
        let mut ints: Vec<i32> = (0..200).collect();
        let (runtime, all) = (env.runtime(), array.window(0, 200));
        let (from, to) = (array.window(0, 199), array.window(1, 199));
        // SAFETY: `ints` is as long as the array, and the windows are as long as each other.
        unsafe {
            all.write(env, ints.as_ptr().cast());
            let kernel = runtime.engine.kernel();
            runtime.access.with(env, from, to, |src, dst| kernel.copy(src, dst, to.len(), Stores::Cached))?;
            all.read(env, ints.as_mut_ptr().cast());
        }
        Ok(ints.into_iter().eq([0].into_iter().chain(0..199)))
    }

    fn lastChar0(env, string: Option<JavaString<'a>>, length: i32) -> u16 {
        // SAFETY: the length is true.
        let stored = unsafe { string.ok_or(Fault::Null)?.stored(env, length) }?;
        Ok(stored.char_at(env, length as usize - 1))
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
