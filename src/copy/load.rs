//! How many cores the machine, and this process's share of it, have to spare.

pub(super) use platform::Load;

#[cfg(target_os = "linux")]
mod platform {
    use std::time::{Duration, Instant};

    use crate::copy::thread::{Thread, cpu_time};

    /// The kernel adds up other threads' time only at each tick, so a shorter window misleads.
    const WINDOW: Duration = Duration::from_millis(40);

    #[derive(Default)]
    pub struct Load {
        /// A time, and the CPU time that the process but for its workers had used by then.
        sample: Option<(Instant, Duration)>,
        /// The cores that it kept busy in the window that ended then.
        busy: f64,
    }

    impl Load {
        /// The cores that would be idle but for `awake` of the `workers`. The process may use
        /// `allowed` of the host's.
        pub fn idle_cores(&mut self, workers: &[Thread], awake: usize, allowed: usize) -> usize {
            // SAFETY: `sysconf` has no conditions.
            let cpus = unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) } as usize;
            let text = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
            let others = runnable(&text).unwrap_or(1).saturating_sub(awake);
            let on_host = cpus.saturating_sub(others);
            if allowed >= cpus {
                return on_host;
            }
            let used = cpu_time(libc::CLOCK_PROCESS_CPUTIME_ID);
            let ours = workers.iter().map(Thread::cpu_time).sum();
            self.record(Instant::now(), used.saturating_sub(ours));
            on_host.min(self.unused_of(allowed))
        }

        fn record(&mut self, now: Instant, used: Duration) {
            let (then, used_then) = *self.sample.get_or_insert((now, used));
            if now - then >= WINDOW {
                self.busy = used.saturating_sub(used_then).div_duration_f64(now - then);
                self.sample = Some((now, used));
            }
        }

        /// A worker that overdraws a quota has every thread throttled, though the host is idle. The
        /// caller takes one core, and a quarter more is put down to the JVM's own threads.
        fn unused_of(&self, allowed: usize) -> usize {
            allowed.saturating_sub((self.busy - 0.25).ceil().max(1.0) as usize)
        }
    }

    /// The threads that run or want to at this instant: the 3 of `0.52 0.58 0.59 3/411 9001`.
    fn runnable(loadavg: &str) -> Option<usize> {
        loadavg.split([' ', '/']).nth(3)?.parse().ok()
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn reads_the_runnable_threads() {
            assert_eq!(runnable("0.52 0.58 0.59 3/411 9001\n"), Some(3));
            assert_eq!(runnable(""), None);
        }

        #[test]
        fn an_idle_host_has_no_core_for_a_process_that_may_use_only_one() {
            assert!(Load::default().idle_cores(&[], usize::MAX, usize::MAX) > 0);
            assert_eq!(Load::default().idle_cores(&[], usize::MAX, 1), 0);
        }

        #[test]
        fn only_the_unused_part_of_a_quota_is_idle() {
            for (busy, idle) in [(0.0, 3), (1.2, 3), (1.9, 2), (3.0, 1), (3.9, 0), (9.0, 0)] {
                let (mut load, start) = (Load::default(), Instant::now());
                load.record(start, WINDOW);
                load.record(start + WINDOW, WINDOW + WINDOW.mul_f64(busy));
                assert_eq!(load.unused_of(4), idle, "with {busy} cores busy");
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use crate::copy::thread::Thread;

    #[derive(Default)]
    pub struct Load {}

    impl Load {
        /// The system doesn't tell, so all but the caller's are taken to be idle.
        pub fn idle_cores(&mut self, _: &[Thread], _: usize, allowed: usize) -> usize {
            allowed.saturating_sub(1)
        }
    }
}
