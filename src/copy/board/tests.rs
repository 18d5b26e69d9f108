use std::sync::mpsc::channel;
use std::thread;

use super::*;

const LEN: usize = MAX_CHUNKS * MIN_CHUNK;

fn kernel() -> Kernel {
    Kernel::supported()[0]
}

fn share(board: &Board, src: &[u8], dst: &mut [u8]) -> bool {
    // SAFETY: the slices are apart and as long as each other, and each test has one caller.
    unsafe {
        board.share(
            kernel(),
            src.as_ptr(),
            dst.as_mut_ptr(),
            LEN,
            Stores::Cached,
        )
    }
}

/// Valgrind, QEMU and other systems have no restartable sequences.
fn can_recall() -> bool {
    thread::spawn(|| Recallable::enrol().is_some())
        .join()
        .unwrap()
}

#[test]
fn a_worker_that_stalls_in_a_chunk_is_not_waited_for_and_writes_nothing_later() {
    if !can_recall() {
        return;
    }
    let board = &Board::default();
    let (src, mut dst) = (vec![7; LEN], vec![0; LEN]);
    let (resume, resumed) = channel();
    thread::scope(|scope| {
        let worker = scope.spawn(move || {
            let recallable = Recallable::enrol();
            let chunk = std::iter::repeat_with(|| board.claim(true))
                .flatten()
                .next();
            resumed.recv().unwrap();
            board.finish(kernel(), recallable.as_ref(), chunk.unwrap());
        });
        loop {
            dst.fill(0);
            let alone = share(board, &src, &mut dst);
            assert!(dst == src);
            if !alone {
                break;
            }
        }
        dst.fill(1);
        resume.send(()).unwrap();
        worker.join().unwrap();
    });
    assert!(dst.iter().all(|&byte| byte == 1));
}

/// The permit is read once, before the first line, so only the kernel can stop this copy.
#[test]
fn a_worker_is_stopped_in_the_middle_of_its_copy() {
    const LONG: usize = 256 << 20;
    if !can_recall() {
        return;
    }
    let src = vec![7_u8; LONG];
    let stopped_midway = (0..50).any(|_| {
        let mut memory = vec![0_u8; LONG + LINE];
        let base = memory.as_mut_ptr();
        let dst = base
            .wrapping_add(base.align_offset(LINE))
            .expose_provenance();
        let at = |offset| std::ptr::with_exposed_provenance_mut::<u8>(dst + offset);
        // SAFETY: each offset is in `memory`, which only the worker's `asm!` writes.
        let is_copied = |offset| unsafe { at(offset).read_volatile() } != 0;
        let progress = || {
            (0..LONG)
                .step_by(4096)
                .take_while(|&at| is_copied(at))
                .count()
        };
        let permit = AtomicU64::new(1);
        thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let thread = Recallable::enrol().unwrap();
                // SAFETY: both ranges outlive the scope, and `dst` is aligned.
                unsafe { thread.copy((&permit, 1), src.as_ptr(), at(0), LONG, Stores::Cached) }
            });
            while !is_copied(0) {
                spin_loop();
            }
            permit.store(0, SeqCst);
            assert!(recall::interrupt_workers());
            let reached = progress();
            let copied = worker.join().unwrap();
            assert_eq!(progress(), reached);
            !copied
        })
    });
    assert!(stopped_midway);
}

#[test]
fn a_worker_that_can_not_be_recalled_is_waited_for() {
    let board = &Board::default();
    board.must_wait.store(true, Relaxed);
    let (src, mut dst) = (vec![7; LEN], vec![0; LEN]);
    let resumed = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            let chunk = std::iter::repeat_with(|| board.claim(true))
                .flatten()
                .next();
            while board.permit.load(Relaxed) != 0 {
                thread::yield_now();
            }
            thread::sleep(Duration::from_millis(20));
            resumed.store(true, Relaxed);
            board.finish(kernel(), None, chunk.unwrap());
        });
        while share(board, &src, &mut dst) {
            dst.fill(0);
        }
        assert!(resumed.load(Relaxed) && dst == src);
    });
}
