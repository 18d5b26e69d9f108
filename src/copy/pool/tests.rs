use super::*;
use crate::copy::Kernel;

fn pool(threads: usize) -> Pool {
    Pool::new(Tuning {
        kernel: Kernel::supported()[0],
        threads,
        idle_cores_only: false,
        never_waits: false,
        stream_from: 0,
        share_from: 0,
    })
}

fn share(pool: &Pool) -> bool {
    let (src, mut dst) = (vec![7; 1 << 20], vec![0; 1 << 20]);
    // SAFETY: the vectors are as long as each other.
    let shared = unsafe { pool.share(src.as_ptr(), dst.as_mut_ptr(), src.len(), Stores::Cached) };
    assert_eq!(dst == src, shared);
    shared
}

fn eventually(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "{what}");
        std::thread::yield_now();
    }
}

#[test]
fn only_waking_starts_the_workers_and_they_are_gone_after_drop() {
    let pool = pool(4);
    let shared = Arc::clone(&pool.shared);
    assert!(!share(&pool));
    assert_eq!(Arc::strong_count(&shared), 2);
    pool.wake();
    assert_eq!(Arc::strong_count(&shared), 5);
    drop(pool);
    assert_eq!(Arc::strong_count(&shared), 1);
}

#[test]
fn an_idle_worker_sleeps() {
    let pool = pool(2);
    eventually("no worker is invited", || pool.wake() && share(&pool));
    eventually("it never slept", || pool.shared.asleep.load(Relaxed) == 1);
}

#[test]
fn a_second_caller_works_alone() {
    let pool = pool(2);
    eventually("no worker is invited", || pool.wake());
    pool.taken.store(true, Relaxed);
    assert!(!pool.wake() && !share(&pool));
}

#[test]
fn one_thread_has_no_workers() {
    let pool = pool(1);
    assert!(!pool.wake() && !share(&pool));
}
