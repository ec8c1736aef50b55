//! One adapter for each solver.

mod answer;
#[cfg(feature = "cadical")]
pub(crate) mod cadical;
mod ilp;
mod outside;
mod sat;
mod statistics;
pub(crate) mod varisat;

pub use answer::{decode, decode_files};
pub(crate) use ilp::IlpBackend;
pub use outside::OutsideSolver;
pub(crate) use sat::{Resumable, SatBackend, SatSolver, Setup, Start, Verdict};

use crate::model::Assignment;

/// What a solver says about a model. Nothing in it is checked yet.
#[derive(Debug)]
pub(crate) enum Reply {
    /// A solution, and the best one if the solver was given an objective.
    Solved(Assignment),
    Infeasible,
    /// Why it stopped, and the best solution it had.
    GaveUp(String, Option<Assignment>),
}
