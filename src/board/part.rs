//! What a problem is made of.

use super::{Diagonal, Problem, Square};

/// Something that a problem demands, and that could be given up.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Part {
    /// A pinned queen.
    Pin(Square),
    /// A blocked square.
    Blocked(Square),
    /// An excluded diagonal.
    Diagonal(Diagonal),
    /// Every constraint of a model that has this name.
    Constraint(String),
}

impl Problem {
    /// Sorted.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part> {
        let pins = self.pins().iter().copied().map(Part::Pin);
        let blocked = self.blocked().iter().copied().map(Part::Blocked);
        pins.chain(blocked).chain(self.excluded_diagonals().iter().copied().map(Part::Diagonal))
    }
}
