//! Finds what is likely to be slowing a program down, and ranks it.
//!
//! Findings are ordered by an estimate of what their cure could save. It comes from execution
//! samples where a JVM has enough of them, and else from the counts in its XML log.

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
mod saving;
mod tiers;

pub use blind_spots::{blind_spot, unknown_owner};
pub use finding::{Finding, Kind};
pub use rank::{MIN_PERCENT, Ranking, find, ranking};

#[cfg(test)]
mod tests;
