//! `dev.oxcopy.internal.load.ControlNatives`: starting the library, and asking how it fares.

use std::sync::atomic::Ordering::Relaxed;

use crate::bridge::array::Array;
use crate::bridge::reach::{Pins, Reach};
use crate::bridge::string::JavaString;
use crate::bridge::transfer::{self, Form};
use crate::bridge::{pin, runtime};
use crate::checks::{Fault, Jdk, Kind};
use crate::copy::{Kernel, Tuning};
use crate::self_test;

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
        slice: i64,
        pins: Option<JavaString<'a>>,
        downcalls: bool,
    ) -> () {
        let size = |bytes: i64| usize::try_from(bytes).unwrap_or(usize::MAX);
        let pins = match &pins.ok_or(Fault::Null)?.to_modified_utf8(env)?[..] {
            b"always" => Pins::Always,
            b"auto" => Pins::Auto,
            _ => Pins::Never,
        };
        let jdk = Jdk(jdk as u32);
        let reach = Reach::choose(env, jdk, pins, downcalls)?;
        let tuning = Tuning {
            kernel: Kernel::supported()[kernel as usize],
            threads: size(threads.into()),
            idle_cores_only: true,
            never_waits: downcalls && jdk.0 >= 22 || matches!(reach, Reach::InDowncall { .. }),
            stream_from: size(stream_from),
            share_from: size(share_from),
        };
        runtime::start(env, jdk, reach, tuning, size(slice))
    }

    fn copiesRightly(env) -> bool {
        let array = Array::allocate(env, Kind::Int, 200)?;
        let mut ints: Vec<i32> = (0..200).collect();
        let (all, from, to) = (array.window(0, 200), array.window(0, 199), array.window(1, 199));
        // SAFETY: `ints` is as long as the array.
        unsafe {
            all.write(env, ints.as_ptr().cast());
            transfer::through_jni(env, Form::Same, from, to, true, None);
            all.read(env, ints.as_mut_ptr().cast());
        }
        Ok(ints.into_iter().eq([0].into_iter().chain(0..199)))
    }

    fn failingKernel(env) -> Option<JavaString<'a>> {
        let name = self_test::failure(env.runtime().engine.kernel(), env.runtime().string_kernel);
        name.map(|name| JavaString::from_ascii(env, name)).transpose()
    }

    fn lastChar0(env, string: Option<JavaString<'a>>, length: i32) -> u16 {
        // SAFETY: the length is true.
        let stored = unsafe { string.ok_or(Fault::Null)?.stored(env, length) }?;
        Ok(stored.char_at(env, length as usize - 1))
    }

    fn copiedBytes(env) -> i64 {
        Ok(env.runtime().totals.copied.load(Relaxed) as i64)
    }

    fn bufferedBytes(env) -> i64 {
        Ok(env.runtime().totals.buffered.load(Relaxed) as i64)
    }

    fn panicWhilePinned(env) -> () {
        let window = Array::allocate(env, Kind::Byte, 1)?.window(0, 1);
        pin::with(env, window, window, |_, _| panic!("on purpose"))
    }
}
