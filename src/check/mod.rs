//! Holds an answer against the problem as it was given.
//!
//! Nothing here uses presolve, the grounder or the encoders, and only this module can make a
//! [`Solution`].

mod board;
mod model;
mod solution;
pub(crate) mod source;

pub use board::{Fault, Faults, verify};
pub(crate) use board::{bytes_to_verify, verify_partial};
pub(crate) use model::check_model;
pub use solution::Solution;
