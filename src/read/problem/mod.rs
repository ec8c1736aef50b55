//! A document as a board: a problem, a list of squares, or queens to be checked.

// Each group uses only those above it.
mod contents;
mod context;

mod columns;
mod fen;
mod row;

mod grid;
mod list;

mod keys;
mod solvers;
mod table;

use std::path::Path;
use std::str::FromStr;

pub(crate) use self::contents::{Contents, Role};
pub use self::context::XMeans;
pub(crate) use self::context::{Context, Purpose, Reading};
pub(crate) use self::keys::VERSION;
use self::table::Header;
use super::document::{Document, Form};
use super::input::Input;
use super::line::{is_comment, is_prose};
use super::source::{Source, head, onwards, quoted};
use super::tokens::name;
use crate::board::Problem;
use crate::error::{Error, Result};

/// A form that only boards have, and the text from where its data starts.
enum Own<'a> {
    Fen(&'a str),
    /// A list after a word such as `Solution:`.
    Labelled(&'a str),
    Table(Header<'a>),
}

impl<'a> Own<'a> {
    fn starting(text: &'a str) -> Option<Self> {
        let line = head(text).lines().next()?.trim();
        let (word, after) = name(line);
        let is_label = matches!(word.to_lowercase().as_str(), "pins" | "queens" | "solution" | "squares");
        let list =
            after.strip_prefix(':').filter(|list| is_label && !list.trim().is_empty() && !is_prose(list));
        let position = fen::position_in(line).filter(|_| !is_comment(line));
        position
            .map(|position| Self::Fen(onwards(text, position)))
            .or_else(|| Some(Self::Labelled(onwards(text, list?))))
            .or_else(|| Header::of(text).map(Self::Table))
    }
}

/// What the source says of a board.
pub(crate) fn read(mut context: Context) -> Result<Contents> {
    let mut document = Document::of(&context.source.text, |text| Own::starting(text).is_some())?;
    // A title may look like anything, but a frame is always a grid's.
    if grid::is_framed(document.text) {
        (document.form, document.size) = (Form::Bare, None);
    }
    let Document { text, size, form, body, .. } = document;
    let mut titles = &document.titles[..];
    let stated = size.map(|(line, n)| context.checked_size(line, n.into())).transpose()?;
    context.size = stated.or(context.size);
    let entries = if form.has_keys() { document.entries(context.source)? } else { Vec::new() };
    if context.reading.diagonals.is_some()
        && context.purpose == Purpose::Problem
        && keys::find(&entries, "diags").is_none()
    {
        return Err(Error::input("only a CSPLib file has a `diags` list to take the first diagonals of"));
    }
    let own = if form == Form::Claimed { Own::starting(body) } else { None };
    let is_fen = matches!(own, Some(Own::Fen(_)));
    let contents = match (form, own) {
        (Form::Json | Form::Assignments, _) => keys::read(context, entries)?,
        (Form::Facts, _) => solvers::facts(context, body, &entries)?,
        (Form::Dimacs, _) => solvers::literals(context, body)?,
        (_, Some(Own::Fen(position))) => fen::read(context, position)?,
        (_, Some(Own::Table(header))) => table::read(context, &header, body)?,
        // A grid gets the comments and titles too, since a row may start with `#`.
        _ if grid::is_framed(text) || grid::is_grid(context, text) => {
            titles = &[];
            grid::read(context, text)?
        }
        (_, Some(Own::Labelled(list))) => list::read(context, list, titles)?,
        _ if solvers::are_literals(body) => solvers::literals(context, body)?,
        _ if body.is_empty() && stated.is_none() => return Err(nothing_to_read(context, titles)),
        _ => list::read(context, body, titles)?,
    };
    context.require_size(size, contents.n)?;
    if !is_fen {
        list::refuse_squares_in_titles(context, titles, contents.n)?;
    }
    context.source.note_titles(titles);
    Ok(contents)
}

fn nothing_to_read(context: Context, titles: &[&str]) -> Error {
    let forms = "a grid, a list of squares or columns, FEN, TOML, JSON, .param or .dzn";
    match titles.first() {
        Some(title) => context.error(title, format_args!("{} is no board; write {forms}", quoted(title))),
        None => Error::input(format!("it is empty; write {forms}")),
    }
}

fn problem_in(input: Input) -> Result<Problem> {
    let reading = &Reading::default();
    Source::read(input, &mut Vec::new(), |source| {
        read(Context { source, purpose: Purpose::Problem, size: None, reading })?.into_problem()
    })
}

impl Problem {
    /// Reads a problem from a file, or from standard input if `path` is `-`.
    ///
    /// The form is recognised from the content: TOML, JSON, Essence, MiniZinc, FEN, a grid, CSV or
    /// a list of columns. The file's queens become pins. An error names the file and the line.
    ///
    /// ```
    /// let nauck = queenc::Problem::read("models/nauck.toml")?;
    /// assert_eq!((nauck.n(), nauck.pins().len()), (8, 2));
    /// # Ok::<(), queenc::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        problem_in(Input::file(path))
    }
}

/// Reads text in any form that [`Problem::read`] takes.
///
/// ```
/// use queenc::Problem;
///
/// let from_fen: Problem = "8/8/8/3Q4/1Q6/8/8/8".parse()?;
/// assert_eq!(from_fen, r#"{"n": 8, "pins": ["b4", "d5"]}"#.parse()?);
/// # Ok::<(), queenc::Error>(())
/// ```
impl FromStr for Problem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        problem_in(Input::text("", text))
    }
}
