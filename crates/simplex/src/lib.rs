//! A sparse dual simplex method that counts its work, for use inside a search.
//!
//! It minimises a linear cost over columns and rows that all have finite bounds. So every basis can be made dual
//! feasible by flipping bounds, and it goes on from the last one after any change, with no first phase. The methods are
//! those of Koberstein, "The dual simplex method: techniques for a fast and stable implementation" (2005).
//!
//! Its answers are approximate. A caller that needs a proof takes [`Simplex::duals`] or [`Simplex::ray`], and adds up the
//! rows exactly.
//!
//! ```
//! use queenc_simplex::{Column, Simplex, Status};
//!
//! let mut simplex = Simplex::new(&[-3.0, -2.0].map(|cost| Column { cost, lower: 0.0, upper: 1.0 }));
//! simplex.add_row([(0, 2.0), (1, 2.0)], 0.0, 3.0);
//! assert_eq!(simplex.solve(f64::INFINITY, 1_000), Status::Optimal);
//! assert_eq!((simplex.value(0), simplex.value(1), simplex.objective()), (1.0, 0.5, -4.0));
//! ```

mod elimination;
mod factors;
mod iteration;
mod program;
mod ratio;
mod vector;

pub use iteration::Status;
pub use program::{Basis, Column, Simplex};
