//! Results in the forms that people and scripts take them: JSON, drawings and findings.

mod arrays;
mod drawing;
mod findings;
mod json;
mod merge;
mod part;
mod piece;
mod saved;
mod solution;
mod table;

pub use drawing::Drawing;
pub use findings::Findings;
pub use json::Report;
pub use merge::{Merged, merge};
pub use table::Table;
