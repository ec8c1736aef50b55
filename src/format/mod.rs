//! File formats, read or written.

pub(crate) mod chart;
pub(crate) mod columns;
pub(crate) mod draw;
pub(crate) mod export;
pub(crate) mod reader;

pub use crate::board::Numbering;
pub use draw::{BoardFormat, PictureFormat, ProblemFormat};
pub use export::{Encoded, Listing, Variable};
pub use reader::Reader;
