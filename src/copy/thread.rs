//! A thread that leaves nothing behind in the thread that starts it.
//!
//! `std::thread::spawn` registers thread-local destructors in its caller. The caller here is a Java
//! thread that may outlive this library, and glibc keeps a library mapped until they have all run.
//!
//! A worker gets the system's default stack, which is 128 KiB under musl. It neither recurses nor
//! keeps a buffer there.

pub(super) use platform::Thread;

/// What a clock of CPU time reads, or zero if there is no such clock.
#[cfg(target_os = "linux")]
pub(super) fn cpu_time(clock: libc::clockid_t) -> std::time::Duration {
    // SAFETY: an all-zero time is valid, and is what a failed call leaves.
    let time = unsafe {
        let mut time = std::mem::zeroed();
        libc::clock_gettime(clock, &mut time);
        time
    };
    std::time::Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(unix)]
mod platform {
    use std::ffi::c_void;
    use std::mem::MaybeUninit;
    use std::ptr;

    pub struct Thread(libc::pthread_t);

    // SAFETY: any thread may join a `pthread_t`, which some systems declare as a pointer.
    unsafe impl Send for Thread {}

    impl Thread {
        /// Starts `main`, which must not panic. `None` if the system has no thread to give.
        pub fn spawn<F: FnOnce() + Send + 'static>(main: F) -> Option<Self> {
            extern "C" fn start<F: FnOnce()>(main: *mut c_void) -> *mut c_void {
                #[cfg(target_os = "linux")]
                // SAFETY: names this thread with a C string of under 16 bytes.
                unsafe {
                    libc::pthread_setname_np(libc::pthread_self(), c"oxcopy-worker".as_ptr());
                }
                #[cfg(target_os = "macos")]
                // SAFETY: names this thread with a C string.
                unsafe {
                    libc::pthread_setname_np(c"oxcopy-worker".as_ptr());
                }
                // SAFETY: `spawn` gave this thread the box.
                let main = unsafe { Box::from_raw(main.cast::<F>()) };
                main();
                ptr::null_mut()
            }

            let main = Box::into_raw(Box::new(main));
            let mut id = MaybeUninit::uninit();
            // SAFETY: on success `id` is set and the new thread owns `main`; else we still do.
            unsafe {
                if libc::pthread_create(id.as_mut_ptr(), ptr::null(), start::<F>, main.cast()) == 0
                {
                    let thread = Self(id.assume_init());
                    #[cfg(target_os = "linux")]
                    thread.schedule_as_the_process();
                    return Some(thread);
                }
                drop(Box::from_raw(main));
            }
            None
        }

        /// A new thread inherits its creator's CPU affinity and scheduling policy. The creator is
        /// whichever Java thread copied first, and may be pinned to one core or run in real time.
        /// This gives it those of the process's first thread instead, which the `java` launcher
        /// leaves as `taskset` or the container set them. If a call fails, what was inherited stays.
        #[cfg(target_os = "linux")]
        fn schedule_as_the_process(&self) {
            // SAFETY: all-zero sets and parameters are valid, each call is given its buffer's true
            // size, and the thread has not been joined.
            unsafe {
                let process = libc::getpid();
                // One `cpu_set_t` holds 1,024 CPUs, and Linux is built for up to 8,192.
                let mut cpus: [libc::cpu_set_t; 8] = std::mem::zeroed();
                let size = size_of_val(&cpus);
                if libc::sched_getaffinity(process, size, cpus.as_mut_ptr()) == 0 {
                    libc::pthread_setaffinity_np(self.0, size, cpus.as_ptr());
                }
                let mut priority: libc::sched_param = std::mem::zeroed();
                // musl's functions for these two calls always fail.
                let policy = libc::syscall(libc::SYS_sched_getscheduler, process);
                if policy >= 0
                    && libc::syscall(libc::SYS_sched_getparam, process, &raw mut priority) == 0
                {
                    libc::pthread_setschedparam(self.0, policy as libc::c_int, &priority);
                }
            }
        }

        /// The CPU time that this thread has used, or zero once it has ended.
        #[cfg(target_os = "linux")]
        pub fn cpu_time(&self) -> std::time::Duration {
            let mut clock = 0;
            // SAFETY: the thread has not been joined, and `clock` is writable.
            match unsafe { libc::pthread_getcpuclockid(self.0, &mut clock) } {
                0 => super::cpu_time(clock),
                _ => std::time::Duration::ZERO,
            }
        }

        pub fn join(self) {
            // SAFETY: the thread is joinable, and taking `self` makes this the only join.
            unsafe { libc::pthread_join(self.0, ptr::null_mut()) };
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::ffi::c_void;
    use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
    use std::ptr;

    use windows_sys::Win32::System::Threading::{CreateThread, INFINITE, WaitForSingleObject};

    pub struct Thread(OwnedHandle);

    impl Thread {
        /// Starts `main`, which must not panic. `None` if the system has no thread to give.
        pub fn spawn<F: FnOnce() + Send + 'static>(main: F) -> Option<Self> {
            extern "system" fn start<F: FnOnce()>(main: *mut c_void) -> u32 {
                // SAFETY: `spawn` gave this thread the box.
                let main = unsafe { Box::from_raw(main.cast::<F>()) };
                main();
                0
            }

            let main = Box::into_raw(Box::new(main));
            // SAFETY: on success the handle is ours and the new thread owns `main`; else we still do.
            unsafe {
                let start = Some(start::<F> as _);
                let handle = CreateThread(ptr::null(), 0, start, main.cast(), 0, ptr::null_mut());
                if !handle.is_null() {
                    return Some(Self(OwnedHandle::from_raw_handle(handle)));
                }
                drop(Box::from_raw(main));
            }
            None
        }

        pub fn join(self) {
            // SAFETY: the handle is open.
            unsafe { WaitForSingleObject(self.0.as_raw_handle(), INFINITE) };
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::sync::mpsc::channel;

    use super::Thread;

    /// The calling thread's CPUs and scheduling policy.
    fn scheduling() -> (Vec<usize>, i32) {
        // SAFETY: an all-zero set is valid, and the call is given its true size.
        unsafe {
            let mut set: libc::cpu_set_t = std::mem::zeroed();
            assert_eq!(libc::sched_getaffinity(0, size_of_val(&set), &mut set), 0);
            let cpus = (0..libc::CPU_SETSIZE as usize).filter(|&cpu| libc::CPU_ISSET(cpu, &set));
            (cpus.collect(), libc::sched_getscheduler(0))
        }
    }

    #[test]
    fn a_worker_is_scheduled_as_the_process_and_not_as_its_creator() {
        let process = scheduling();
        let cpu = process.0[0];
        let creator = std::thread::spawn(move || {
            // SAFETY: as above, and both calls change only this thread.
            unsafe {
                let mut set: libc::cpu_set_t = std::mem::zeroed();
                libc::CPU_SET(cpu, &mut set);
                libc::sched_setaffinity(0, size_of_val(&set), &set);
                libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
            }
            let ((go, started), (report, reported)) = (channel(), channel());
            let worker = Thread::spawn(move || {
                started.recv().unwrap();
                report.send(scheduling()).unwrap();
            });
            go.send(()).unwrap();
            worker.unwrap().join();
            (scheduling(), reported.recv().unwrap())
        });
        let (creator, worker) = creator.join().unwrap();
        assert_eq!(creator.0, [cpu]);
        assert_eq!(worker, process);
    }
}
