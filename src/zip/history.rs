//! Wipes what a deflater remembers of its last stream, so that the next one's bytes don't depend on it.
//!
//! zlib-rs's reset clears the heads of its hash chains, but leaves the window and the chains. It then
//! hashes a byte past the end of the input at a flush, so a used deflater can choose other matches
//! than a new one. A new one clears 430 KiB, which takes a tenth of the time of a 4 KB stream. Wiping
//! just what was written gives a new deflater's bytes at the price of a reset.
//!
//! The crate has no call for that. In the version that `Cargo.toml` fixes, one allocation holds the
//! state, then the window, then the chains. The size of the state differs by CPU, and is measured.

use std::mem::MaybeUninit;
use std::num::NonZeroUsize;

use once_cell::race::OnceNonZeroUsize;
use zlib_rs::c_api::z_stream;
use zlib_rs::deflate::{self, DeflateStream};
use zlib_rs::{DeflateConfig, ReturnCode};

/// The window has room for twice the longest distance. The chains have two bytes for each of one.
const WINDOW: usize = 64 << 10;
const CHAINS: usize = 64 << 10;

/// More than the state takes, which is about 3 KiB.
const PAST_STATE: usize = 8 << 10;

/// Where the window lies in a deflater's memory.
#[derive(Clone, Copy)]
pub struct History(NonZeroUsize);

impl History {
    /// `None` means that there is no memory.
    pub fn locate() -> Option<Self> {
        static OFFSET: OnceNonZeroUsize = OnceNonZeroUsize::new();
        let offset = OFFSET.get_or_try_init(|| measure().ok_or(()));
        offset.ok().map(Self)
    }

    /// Zeroes what `taken` bytes of dictionary and input can have written.
    ///
    /// # Safety
    /// `stream` is an open deflate stream with a window of 15 bits, and is about to be reset.
    pub unsafe fn wipe(self, stream: &mut z_stream, taken: usize) {
        // SAFETY: both ranges lie in the stream's allocation. zlib-rs reaches them by raw pointers,
        // and zeroes them itself for a new stream.
        unsafe {
            let window = stream.state.cast::<u8>().add(self.0.get());
            window.write_bytes(0, taken.min(WINDOW));
            (window.add(WINDOW)).write_bytes(0, 2 * taken.min(CHAINS / 2));
        }
    }
}

/// Fills the start of a window with words that each hold their own offset, and reads one.
fn measure() -> Option<NonZeroUsize> {
    let mut ruler = Vec::new();
    ruler.try_reserve_exact(PAST_STATE + 2).ok()?;
    ruler.extend(
        (0..=PAST_STATE as u16)
            .step_by(2)
            .flat_map(u16::to_ne_bytes),
    );
    let mut stream = z_stream::default();
    if deflate::init(&mut stream, DeflateConfig::default()) != ReturnCode::Ok {
        return None;
    }
    // SAFETY: the stream is open, and the word lies in the window, which is initialized.
    let word = unsafe {
        deflate::set_dictionary(DeflateStream::from_stream_mut(&mut stream)?, &ruler);
        stream
            .state
            .cast::<u8>()
            .add(PAST_STATE)
            .cast::<u16>()
            .read()
    };
    deflate::end(&mut MaybeUninit::new(stream));
    let offset = PAST_STATE.checked_sub(word.into())?;
    NonZeroUsize::new(offset).filter(|_| word > 0 && offset.is_multiple_of(64))
}
