//! The front end for boards: presolve, and the row, column and diagonal constraints.

mod constraints;
mod frame;
mod presolve;
mod tight;

pub use constraints::Numbering;
pub(crate) use constraints::{reduced_model, refuted_model, whole_model};
pub(crate) use frame::{Contradiction, Frame};
pub(crate) use presolve::Reduced;
pub(crate) use tight::TightLines;
