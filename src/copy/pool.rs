//! Worker threads that help one caller at a time.
//!
//! All that can be slow, such as starting a thread or reading the system's load, is in
//! [`Pool::wake`], which callers use before they hold up the collector. Workers are unknown to the
//! JVM and can't hold up its exit.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::board::Board;
use super::load::Load;
use super::recall::Recallable;
use super::thread::Thread;
use super::{Stores, Tuning};

/// How long a worker looks for more before it sleeps. It spans the gap between two slices of one
/// copy, which would otherwise each pay for a wake-up.
const LINGER: Duration = Duration::from_micros(100);

/// How often to count the idle cores. Without one, a worker only takes another thread's turn.
const LOAD_CHECK: Duration = Duration::from_millis(5);

/// What the pool and its workers both reach.
#[derive(Default)]
struct Shared {
    board: Board,
    /// How many workers may run, by the last count of idle cores.
    invited: AtomicUsize,
    /// The workers that have started and can help, and those of them that sleep.
    ready: AtomicUsize,
    asleep: AtomicUsize,
    /// The CPUs that the process's affinity and quota allow it, as a worker found them.
    allowed_cpus: AtomicUsize,
    stop: Mutex<bool>,
    wake: Condvar,
}

impl Shared {
    fn serve(&self, index: usize, tuning: Tuning) {
        // Waits until its creator has given this thread the process's affinity.
        drop(lock(&self.stop));
        let cpus = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
        self.allowed_cpus.store(cpus, Relaxed);
        let recallable = Recallable::enrol();
        if recallable.is_none() {
            if tuning.never_waits {
                return;
            }
            self.board.must_wait.store(true, Relaxed);
        }
        self.ready.fetch_add(1, Release);
        loop {
            let mut idle_since = Instant::now();
            while index < self.invited.load(Relaxed) && idle_since.elapsed() < LINGER {
                if self.board.help(tuning.kernel, recallable.as_ref()) {
                    idle_since = Instant::now();
                }
                std::hint::spin_loop();
            }
            let stop = lock(&self.stop);
            if *stop {
                return;
            }
            self.asleep.fetch_add(1, Relaxed);
            drop(self.wake.wait(stop));
            self.asleep.fetch_sub(1, Relaxed);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The running workers, and when they were last counted against the idle cores.
struct Crew {
    threads: Vec<Thread>,
    load: Load,
    next_check: Instant,
}

/// The workers, started on first use and joined on drop.
pub(super) struct Pool {
    tuning: Tuning,
    shared: Arc<Shared>,
    crew: Mutex<Option<Crew>>,
    /// Whether a caller is using the board. Nobody ever waits for it.
    taken: AtomicBool,
}

impl Pool {
    pub fn new(tuning: Tuning) -> Self {
        Self {
            tuning,
            shared: Arc::default(),
            crew: Mutex::default(),
            taken: AtomicBool::new(false),
        }
    }

    /// Wakes as many workers as there are idle cores, and says whether any will help.
    pub fn wake(&self) -> bool {
        let shared = &*self.shared;
        let (false, Ok(mut crew)) = (self.taken.load(Relaxed), self.crew.try_lock()) else {
            return false;
        };
        let crew = crew.get_or_insert_with(|| self.start());
        let (ready, now) = (shared.ready.load(Acquire), Instant::now());
        let asleep = shared.asleep.load(Relaxed);
        if ready > 0 && now >= crew.next_check {
            crew.next_check = now + LOAD_CHECK;
            let (awake, allowed) = (
                ready.saturating_sub(asleep),
                shared.allowed_cpus.load(Relaxed),
            );
            let idle = match self.tuning.idle_cores_only {
                true => crew.load.idle_cores(&crew.threads, awake, allowed),
                false => usize::MAX,
            };
            shared.invited.store(idle, Relaxed);
        }
        let helps = shared.invited.load(Relaxed) > 0;
        // A worker that is just falling asleep misses this, and only this, slice.
        if helps && asleep > 0 {
            shared.wake.notify_all();
        }
        helps
    }

    /// Copies with the workers that are awake. Returns false, with nothing done, if none is invited
    /// or another caller has them.
    ///
    /// # Safety
    /// As [`Board::share`].
    pub unsafe fn share(&self, src: *const u8, dst: *mut u8, len: usize, stores: Stores) -> bool {
        let Shared { board, invited, .. } = &*self.shared;
        if invited.load(Relaxed) == 0 || self.taken.swap(true, Acquire) {
            return false;
        }
        // SAFETY: the caller's promise, and `taken` keeps other callers out.
        if !unsafe { board.share(self.tuning.kernel, src, dst, len, stores) } {
            // A worker has lost its core, so there is none to spare until the next count.
            invited.store(0, Relaxed);
        }
        self.taken.store(false, Release);
        true
    }

    fn start(&self) -> Crew {
        let _starting = lock(&self.shared.stop);
        let spawn = |index| {
            let (shared, tuning) = (Arc::clone(&self.shared), self.tuning);
            Thread::spawn(move || shared.serve(index, tuning))
        };
        Crew {
            threads: (0..self.tuning.threads.saturating_sub(1))
                .map_while(spawn)
                .collect(),
            load: Load::default(),
            next_check: Instant::now(),
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        *lock(&self.shared.stop) = true;
        self.shared.wake.notify_all();
        let crew = lock(&self.crew).take();
        crew.into_iter()
            .flat_map(|crew| crew.threads)
            .for_each(Thread::join);
    }
}

#[cfg(test)]
mod tests;
