//! Finds what is likely to be slowing a program down, and ranks it.
//!
//! Each finding has an estimated cost in nanoseconds. The estimates are rough, so they order the
//! findings and are never shown. They come from execution samples where a JVM has enough of them,
//! and else from the counts in its XML log.

mod blind_spots;
mod calls;
mod deopts;
mod finding;
mod gave_up;
mod limits;
mod megamorphic;
mod methods;
mod rank;
mod run;
mod tiers;

pub use blind_spots::{blind_spot, unknown_owner};
pub use finding::{Finding, Kind};
pub use rank::{Ranking, find, ranking};

#[cfg(test)]
mod tests;
