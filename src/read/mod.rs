//! The one reader under both front ends: text to located values, then values to a problem or to data.
//!
//! Everything that is read is a slice of one `Source`, so a value is also its place. A
//! `document` is what a text's first lines show it to be. `problem` and `data` give it a
//! meaning. Whatever could mean two things is refused.

// Each group uses only those above it.
mod input;
mod source;

mod line;
mod tokens;
mod value;

mod minizinc;
mod records;

mod facts;
mod json;
mod toml;

mod document;

pub(crate) mod data;

pub(crate) mod answer;
pub(crate) mod problem;

pub use answer::SavedAnswer;
pub(crate) use answer::Shown;
pub use input::Input;
pub use problem::XMeans;
pub(crate) use source::{Source, quoted};
