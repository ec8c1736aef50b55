//! Squares, lines, problems and placements.

mod line;
mod part;
mod picture;
mod placement;
mod problem;
mod square;
mod symmetry;

pub use line::{Diagonal, Line};
pub use part::Part;
pub(crate) use picture::{Cell, Mark, Picture};
pub(crate) use placement::ColumnSource;
pub use placement::Placement;
pub use problem::Problem;
pub use square::{Notation, Numbering, Square};
pub(crate) use symmetry::Symmetry;
