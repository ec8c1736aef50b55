//! A constraint solver by lazy clause generation (Ohrimenko, Stuckey and Codish, 2009): propagators narrow the
//! bounds of integers, and explain what they did when a conflict is to be learned from.
//!
//! It reads no clock and starts no thread. It counts its work, and a search that runs out of budget can be resumed.
//!
//! ```
//! use queenc_lcg::{Bound, Solver, Verdict};
//!
//! let mut solver = Solver::new(0);
//! let (x, y) = (solver.variable(0, 9), solver.variable(0, 9));
//! solver.inequality(&[(3, x), (2, y)], 12, Bound::TRUE);
//! solver.clause(&[x.at_least(5), y.at_least(6)]);
//! assert_eq!(solver.solve(&[], u64::MAX), Verdict::Satisfiable);
//! assert_eq!([x, y].map(|of| solver.trail().lower(of)), [0, 6]);
//! ```

mod analysis;
mod bound;
mod branching;
mod channels;
mod clauses;
mod differences;
mod dive;
mod lists;
mod order;
mod propagation;
mod propagator;
mod propagators;
mod root;
mod rows;
mod search;
mod shared;
mod solver;
#[cfg(test)]
mod tests;
mod trail;

pub use bound::{Bound, LARGEST, Shifted, Signed};
pub use dive::{Dive, Phase, ValueChoice, VariableChoice};
pub use propagation::Status;
pub use propagator::{Priority, Propagator, PropagatorId, SILENT};
pub use propagators::Task;
pub use search::Verdict;
pub use shared::Shared;
pub use solver::Solver;
pub use trail::{Conflict, Past, Trail};
