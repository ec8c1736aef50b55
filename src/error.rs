//! The one error type of the crate.

use std::any::Any;
use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something went wrong. "No solution" and "out of time" are outcomes, not errors.
// Boxed so that `Result<()>` fits a register: sinks return one for every clause.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<Hint>,
    location: Option<Location>,
    partial_result: Option<Box<dyn Any + Send + Sync + UnwindSafe + RefUnwindSafe>>,
}

impl fmt::Debug for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&(self.kind, &self.message, &self.hint, &self.location), f)
    }
}

/// The place in a text that an [`Error`] points at.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name of the file or the program.
    pub name: String,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The bytes at fault, in the text as it was decoded.
    pub span: Range<usize>,
}

/// A setting that would mend an [`Error`] or answer a [`Note`]. The message says it in words; this
/// lets a front end name its own switch.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Count rows and columns from 0.
    CountFromZero,
    /// Take a list as each column's row.
    ByColumn,
    /// Say what `X` is in a grid.
    XMeans,
    /// Use only the first few of a list of diagonals.
    FirstDiagonals,
    /// Read the file as a list of pins.
    AsPins,
    /// Read the file as a list of blocked squares.
    AsBlocked,
    /// Allow fewer than n queens.
    Partial,
    /// Bound the objective, so that none is left.
    Bound,
    /// Run one [`Shard`](crate::search::Shard) of the job.
    Shard,
    /// Give this parameter a value.
    Define(String),
    /// Choose the [`Amo`](crate::Amo) of this name.
    Amo(&'static str),
    /// Choose the [`Pb`](crate::encode::Pb) of this name.
    Pb(&'static str),
    /// Choose the [`IntEncoding`](crate::encode::IntEncoding) of this name.
    Int(&'static str),
    /// Choose the [`Solver`](crate::Solver) of this name.
    Solver(&'static str),
}

/// A remark that is no error, such as that a line of a file was taken as its title.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The remark.
    pub text: String,
    /// The setting that would change it.
    pub hint: Option<Hint>,
}

impl Location {
    /// `span` is a range of `text`.
    pub(crate) fn new(name: &str, text: &str, span: Range<usize>) -> Self {
        let before = &text[..span.start];
        let column = 1 + before.chars().rev().take_while(|&letter| letter != '\n').count();
        Self { name: name.to_owned(), line: 1 + before.matches('\n').count(), column, span }
    }
}

impl Note {
    pub(crate) fn new(text: impl Display, hint: impl Into<Option<Hint>>) -> Self {
        Self { text: text.to_string(), hint: hint.into() }
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The broad cause of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A problem, file or option is unreadable, malformed or contradictory.
    Input,
    /// The input is well formed but past a limit.
    TooLarge,
    /// An outside answer is well formed, but breaks its problem.
    Invalid,
    /// Output, a temporary file or a child process failed. Unreadable input is [`Self::Input`].
    Io(io::ErrorKind),
    /// A solver crashed, or gave an answer or a proof that failed its check.
    Solver,
    /// Work that has no partial result, such as an export, was cancelled or ran out of time.
    Stopped,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The setting that would mend it, if one is known.
    pub fn hint(&self) -> Option<&Hint> {
        self.0.hint.as_ref()
    }

    /// Where in a text it is, if it points at one place.
    ///
    /// ```
    /// let source = "var queen: bool\nconstraint on: quen";
    /// let error = queenc::Program::parse("typo.qc", source).unwrap_err();
    /// let place = error.location().expect("a typo has a place");
    /// assert_eq!((place.line, place.column, &source[place.span.clone()]), (2, 16, "quen"));
    /// ```
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// What the work had reached when it failed.
    pub(crate) fn partial_result<T: Any>(&self) -> Option<&T> {
        <dyn Any>::downcast_ref(self.0.partial_result.as_deref()?)
    }

    pub(crate) fn with_partial_result(
        mut self,
        result: impl Any + Send + Sync + UnwindSafe + RefUnwindSafe,
    ) -> Self {
        self.0.partial_result = Some(Box::new(result));
        self
    }

    /// An error of the caller's own, such as a clause sink may return.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            hint: None,
            location: None,
            partial_result: None,
        }))
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<Option<Hint>>) -> Self {
        self.0.hint = hint.into();
        self
    }

    pub(crate) fn at(mut self, location: Location) -> Self {
        self.0.location = Some(location);
        self
    }

    /// The same error in other words.
    pub(crate) fn reworded(mut self, message: impl Display) -> Self {
        self.0.message = message.to_string();
        self
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn solver(message: impl Display) -> Self {
        Self::new(ErrorKind::Solver, message)
    }

    /// The one way in which work says that its [`Control`](crate::Control) fell due.
    #[cold]
    pub(crate) fn stopped() -> Self {
        Self::new(ErrorKind::Stopped, "stopped before the work was done")
    }

    pub(crate) fn is_stop(&self) -> bool {
        self.kind() == ErrorKind::Stopped
    }

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Names the constraint, if it has a name and is what was too large.
    pub(crate) fn in_constraint(self, name: &str) -> Self {
        let is_to_blame = self.kind() == ErrorKind::TooLarge && !name.is_empty();
        if is_to_blame { self.within(format!("the constraint `{name}`")) } else { self }
    }

    /// Prefixes the message with where it happened, such as a file name.
    #[must_use]
    pub fn within(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(ErrorKind::Io(cause.kind()), cause)
    }
}
