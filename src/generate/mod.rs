//! Seeded random instances and puzzles. Within a release, the same arguments give the same result.
//!
//! ```
//! let problem = queenc::generate::completion(100, 60, 1)?;
//! assert_eq!(problem.pins().len(), 60);
//! # Ok::<(), queenc::Error>(())
//! ```

mod completion;
mod puzzle;
mod regions;
mod search;

pub use self::completion::unique_completion;
pub use self::puzzle::{Hint, Move, Puzzle};
pub use self::regions::regions;
pub use crate::search::generate::{blocked, completion, diagonals, random_pins};
