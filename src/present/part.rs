//! A part of a conflict in words.

use crate::board::{Line, Notation, Part};
use crate::compile::Subject;

impl Part {
    /// Its square, diagonal or name. A board's square is written as it was given, and the rest in
    /// `notation`.
    pub fn describe<'s>(&self, subject: impl Into<Subject<'s>>, notation: Notation) -> String {
        let subject = subject.into();
        let n = subject.board_size().unwrap_or(0);
        match (self, subject.queens()) {
            (Self::Pin(square) | Self::Blocked(square), _) if !square.is_on(n) => square.to_string(),
            (Self::Pin(square) | Self::Blocked(square), Some(problem)) => problem.name_of(*square),
            (Self::Pin(square) | Self::Blocked(square), _) => square.written(notation, n),
            (Self::Diagonal(diagonal), _) => Line::Diagonal(*diagonal).written(notation, n),
            (Self::Constraint(name), _) => name.clone(),
        }
    }
}
