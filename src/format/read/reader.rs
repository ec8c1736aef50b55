//! What the readers of all forms share: the text, why it is read, and how to point into it.

use std::fmt::Display;

use super::contents::{Contents, Squares};
use super::{Reading, Role};
use crate::board::{Notation, Problem};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Problem,
    Board,
    Squares(Role),
}

/// Readers pass slices of the one text around, so a slice is also a position.
pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub purpose: Purpose,
    /// The size of the board, where something other than the data tells it.
    pub size: Option<u32>,
    pub reading: Reading,
    notes: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, purpose: Purpose, size: Option<u32>, reading: Reading) -> Self {
        Self { text, purpose, size, reading, notes: Vec::new() }
    }

    /// How pairs of numbers count, unless the file decides that itself.
    pub fn pairs(&self) -> Notation {
        if self.reading.from_zero { Notation::PairFromZero } else { Notation::Pair }
    }

    /// Squares that the file gives no role take the one they were asked for.
    pub fn contents_of(&self, n: u32, squares: Squares) -> Contents {
        match self.purpose {
            Purpose::Squares(Role::Blocked) => Contents { n, blocked: squares, ..Contents::default() },
            _ => Contents::of_queens(n, squares),
        }
    }

    pub fn line_of(&self, part: &str) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset(self.text, part)]).count()
    }

    pub fn locate(&self, part: &str, error: Error) -> Error {
        error.within(format_args!("line {}", self.line_of(part)))
    }

    pub fn error(&self, part: &str, message: impl Display) -> Error {
        self.locate(part, Error::input(message))
    }

    /// The error for a file in which a second board starts at `part`.
    pub fn several_boards(&self, part: &str) -> Error {
        self.error(part, "the file holds several boards, and the second starts here; keep one to a file")
    }

    /// A board size that the file states at `part`.
    pub fn checked_size(&self, part: &str, n: i128) -> Result<u32> {
        Problem::of_size(n).map(|problem| problem.n()).map_err(|error| self.locate(part, error))
    }

    pub fn note(&mut self, note: impl Display) {
        self.notes.push(note.to_string());
    }

    /// Says that these lines were passed over, in case they were meant as data.
    pub fn note_skipped(&mut self, lines: &[&str]) {
        let Some(first) = lines.first() else { return };
        let line = format!("line {} ({})", self.line_of(first), quoted(first));
        match lines.len() {
            1 => self.note(format_args!("{line} is taken as a title or caption")),
            count => self.note(format_args!("{line} and {} more are taken as titles or captions", count - 1)),
        }
    }

    pub fn into_notes(self) -> Vec<String> {
        self.notes
    }
}

/// Where `part`, a slice of `whole`, starts in it.
pub(super) fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// `whole` from where its slice `part` starts.
pub(super) fn onwards<'a>(whole: &'a str, part: &str) -> &'a str {
    &whole[offset(whole, part)..]
}

/// The start of a line, which is enough to tell its kind. A line can be a whole file.
pub(super) fn head(line: &str) -> &str {
    &line[..line.floor_char_boundary(1024)]
}

/// The user's text, short and harmless enough for a message.
pub(super) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let text = text.trim();
    let shown: String = text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}
