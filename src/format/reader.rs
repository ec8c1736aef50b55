//! The public face of reading: what the user has settled, and the notes on the rest.

use super::columns;
use crate::board::{Placement, Problem};
use crate::compile::Subject;
use crate::error::{Note, Result};
use crate::model::{Array, Indices};
use crate::read::SavedAnswer;
use crate::read::problem::{self, Contents, Context, Purpose, Reading, Role, XMeans};
use crate::read::{Input, Source, answer};
use crate::syntax::Datum;

/// A file this large is streamed, if it is a plain list of columns.
const STREAMED_BYTES: u64 = 1 << 20;

/// Reads problems, boards and answers, and keeps notes on what it passed over.
///
/// ```
/// use queenc::format::Reader;
/// use queenc::read::Input;
///
/// let mut reader = Reader::new().zero_based(true);
/// let problem = reader.problem(Input::text("nauck", "Nauck's puzzle\nn = 8\n4,1\n3,3"))?;
/// assert_eq!(problem.pins(), [(4, 4).into(), (5, 2).into()]);
/// assert!(reader.take_notes()[0].text.contains("title"));
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Reader {
    reading: Reading,
    notes: Vec<Note>,
}

impl Reader {
    /// A reader that counts from 1, and takes a list to give each row's column.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether rows and columns count from 0, where the file does not decide that.
    pub fn zero_based(mut self, from_zero: bool) -> Self {
        self.reading.from_zero = from_zero;
        self
    }

    /// Whether a plain list gives each column's row.
    pub fn by_column(mut self, by_column: bool) -> Self {
        self.reading.by_column = by_column;
        self
    }

    /// What `X` is in a grid. With `None`, a problem that could mean either is refused.
    pub fn x_means(mut self, meaning: impl Into<Option<XMeans>>) -> Self {
        self.reading.x_means = meaning.into();
        self
    }

    /// How many of its CSPLib `diags` a problem excludes; with `None`, all.
    pub fn diagonals(mut self, count: impl Into<Option<usize>>) -> Self {
        self.reading.diagonals = count.into();
        self
    }

    /// The problem in `input`. Its queens are the pins.
    pub fn problem(&mut self, input: Input) -> Result<Problem> {
        self.read(input, Purpose::Problem, None, |contents, _| contents.into_problem())
    }

    /// `problem` with the squares of `input` pinned.
    pub fn pins(&mut self, problem: Problem, input: Input) -> Result<Problem> {
        let (n, role) = (problem.n(), Role::Pins);
        self.read(input, Purpose::Squares(role), Some(n), |contents, source| {
            problem.with_noted_pins(contents.into_squares(source, n, role)?)
        })
    }

    /// `problem` with the squares of `input` blocked.
    pub fn blocked(&mut self, problem: Problem, input: Input) -> Result<Problem> {
        let (n, role) = (problem.n(), Role::Blocked);
        self.read(input, Purpose::Squares(role), Some(n), |contents, source| {
            problem.with_noted_blocked(contents.into_squares(source, n, role)?)
        })
    }

    /// The queens in `input`, and their board: a problem with the file's size and blocked squares,
    /// and no pins. `n` is the size for a file that shows none.
    pub fn board(&mut self, input: Input, n: Option<u32>) -> Result<(Placement, Problem)> {
        let is_large = |file: std::fs::Metadata| file.is_file() && file.len() > STREAMED_BYTES;
        if let Some(path) = input.path().filter(|path| path.metadata().is_ok_and(is_large))
            && !self.reading.from_zero
            && !self.reading.by_column
            && let Some(placement) = columns::open(path)?
        {
            let problem = Problem::new(placement.n())?;
            return Ok((placement, problem));
        }
        self.read(input, Purpose::Board, n, |contents, _| contents.into_board())
    }

    /// An answer to a model, as `queenc solve` prints it: JSON, values or a drawing.
    pub fn answer(&mut self, input: Input) -> Result<SavedAnswer> {
        Source::read(input, &mut self.notes, answer::read)
    }

    /// The values in an earlier answer that `subject` still has a place for, as [`Options::hint`](crate::Options::hint) takes them.
    pub fn hint<'s>(
        &mut self,
        subject: impl Into<Subject<'s>>,
        input: Input,
    ) -> Result<Vec<(String, Vec<i64>, i64)>> {
        let name = input.name();
        let subject = subject.into();
        let hint: Vec<_> = match subject {
            _ if let Some(problem) = subject.queens() => {
                let (placement, _) = self.board(input, Some(problem.n()))?;
                placement
                    .queens()
                    .map(|queen| ("q".into(), vec![queen.row.into(), queen.col.into()], 1))
                    .collect()
            }
            Subject::Instance(instance) => {
                let elements = |Array { name, indices, values, .. }| {
                    (0..)
                        .zip(values)
                        .map(move |(at, value)| (String::clone(&name), Indices::tuple(&indices, at), value))
                };
                instance.known(&self.answer(input)?.values).into_iter().flat_map(elements).collect()
            }
            _ => {
                let number = |datum: &Datum| datum.number()?.to_integer();
                let values = self.answer(input)?.values;
                let elements = values
                    .iter()
                    .flat_map(|array| array.elements.iter().map(move |element| (&array.name, element)));
                elements
                    .filter_map(|(name, (index, value))| {
                        Some((name.clone(), index.iter().map(number).collect::<Option<_>>()?, number(value)?))
                    })
                    .collect()
            }
        };
        if hint.is_empty() {
            self.notes.push(Note::new(
                format!("{name}: it has no values for this problem, so it is no hint"),
                None,
            ));
        }
        Ok(hint)
    }

    /// The notes since the last call. Each note names its file.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.notes)
    }

    fn read<T>(
        &mut self,
        input: Input,
        purpose: Purpose,
        size: Option<u32>,
        then: impl FnOnce(Contents, &Source) -> Result<T>,
    ) -> Result<T> {
        let diagonals = self.reading.diagonals.filter(|_| purpose != Purpose::Board);
        let reading = &Reading { diagonals, ..self.reading };
        Source::read(input, &mut self.notes, |source| {
            then(problem::read(Context { source, purpose, size, reading })?, source)
        })
    }
}

#[cfg(test)]
mod tests;
