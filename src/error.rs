//! The one error type of the crate.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something went wrong. "No solution" and "out of time" are outcomes, not errors.
// Boxed so that `Result<()>` fits a register: sinks return one for every clause.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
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

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind, message }))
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

    pub(crate) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Prefixes the message with where it happened, such as a file name.
    pub(crate) fn within(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(ErrorKind::Io(cause.kind()), cause)
    }
}

/// "; did you mean `x`?" for the known name nearest to `unknown`, or nothing if none is near.
pub(crate) fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let unknown = unknown.to_lowercase();
    let distance = |name: &str| strsim::damerau_levenshtein(&unknown, &name.to_lowercase());
    known
        .into_iter()
        .filter(|name| name.len().abs_diff(unknown.len()) <= 3)
        .map(|name| (distance(name), name))
        .filter(|(distance, name)| *distance <= name.len().div_ceil(3))
        .min()
        .map(|(_, name)| format!("; did you mean `{name}`?"))
        .unwrap_or_default()
}

/// "1 pin" or "2 pins".
pub(crate) fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
