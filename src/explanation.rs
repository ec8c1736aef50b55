//! What [`explain`](crate::explain) finds: why there is no solution, or how free the one that there is.

pub use crate::board::Part;
pub use crate::solve::explain::{
    Argument, Case, Conflict, ConstraintInstance, Explanation, Forced, Freedom, Members, Repair,
    explain_with_progress,
};
