//! Lists of squares: `b4, d5`, a pair a line, or `[(5, 2), (4, 4)]`.

use std::iter::Peekable;

use itertools::Itertools;

use super::columns;
use super::contents::{Contents, Squares, push};
use super::reader::{Purpose, Reader, head, quoted};
use super::tokens::{self, Gap, Token, Tokens, whole_number};
use crate::board::{Notation, Square};
use crate::error::{Error, Result};
use crate::limits;

/// A square as it was written, which means nothing until the board's size is known.
#[derive(Debug, Clone, Copy)]
pub(super) enum Written {
    Pair(i64, i64),
    Chess { file: u32, rank: u32 },
}

/// A square, and where it is in the text.
pub(super) type Item<'a> = (Written, &'a str);

/// Reads a list that is a whole file: of squares, or else of columns.
pub(super) fn read(reader: &mut Reader, body: &str, titles: &[&str]) -> Result<Contents> {
    tokens::require_closed(reader, body)?;
    if !is_of_squares(reader, body) {
        let lists_rows = |title: &&&str| title.trim().trim_matches('"').eq_ignore_ascii_case("row");
        if let Some(header) = titles.last().filter(lists_rows).filter(|_| !reader.reading.by_column) {
            let fix = "add a `col` column or, if these are each column's row, add --by column";
            return Err(reader.error(header, format_args!("the header names only the row; {fix}")));
        }
        let (n, squares) = columns::read(reader, body)?;
        return Ok(reader.contents_of(n, squares));
    }
    refuse_unknown_header(reader, body, titles)?;
    let n = match reader.size {
        Some(n) => n,
        None => {
            let mut extent = Extent::default();
            items(reader, body).try_for_each(|item| extent.include(reader, item?))?;
            extent.size(reader, body)?
        }
    };
    Ok(reader.contents_of(n, squares(reader, body, n, Base::Chosen)?))
}

fn is_of_squares(reader: &Reader, body: &str) -> bool {
    let start: Vec<Token> = Tokens::new(body).take(3).collect();
    match start[..] {
        [] => true,
        [first, ..] if whole_number(first.text).is_none() => !columns::is_empty_row(first.text),
        [_] => false,
        [_, second, ..] if second.gap >= Gap::Line || columns::is_empty_row(second.text) => false,
        // Two numbers alone are a square, unless they can be the whole of a board of 2.
        [first, second] => {
            matches!(reader.purpose, Purpose::Squares(_))
                || reader.size.is_some_and(|n| n != 2)
                || [first, second].iter().any(|token| whole_number(token.text).is_none_or(|at| at > 2))
        }
        [_, second, third, ..] => second.gap < third.gap,
    }
}

/// A header that names its two columns in unknown words may well put the column first.
fn refuse_unknown_header(reader: &Reader, body: &str, titles: &[&str]) -> Result<()> {
    let (Some(title), Some(first)) = (titles.last(), body.lines().next()) else { return Ok(()) };
    let is_two =
        |line: &str, delimiter| head(line).split(delimiter).filter(|f| !f.trim().is_empty()).count() == 2;
    let is_adjacent = reader.line_of(title) + 1 == reader.line_of(first);
    if is_adjacent && [',', ';', '\t'].into_iter().any(|mark| is_two(title, mark) && is_two(first, mark)) {
        let header = quoted(title);
        return Err(reader.error(
            title,
            format_args!("the header {header} does not say which is the row; name the two `row` and `col`"),
        ));
    }
    Ok(())
}

/// A title that names a square of the board may be a line of data with a slip in it.
pub(super) fn refuse_squares_in_titles(reader: &Reader, titles: &[&str], n: u32) -> Result<()> {
    for title in titles {
        let words =
            head(title).split([' ', '\t', ',', ';', '(', ')', '[', ']', '"']).filter(|w| !w.is_empty());
        let numbers = words.clone().map(whole_number).tuple_windows();
        let pairs = numbers.filter_map(|(row, col)| Some(Written::Pair(row?, col?)));
        if words.filter_map(Written::chess).chain(pairs).any(|square| square.on(n, reader.pairs()).is_ok()) {
            let fix = "remove the words, or start a comment with #";
            return Err(reader.error(title, format_args!("{} mixes words and squares; {fix}", quoted(title))));
        }
    }
    Ok(())
}

/// Who decides whether pairs count from 0 or from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Base {
    /// The user, with `--base`.
    Chosen,
    /// The form of the file.
    Fixed(Notation),
}

/// The squares of `list` on a board of `n`.
pub(super) fn squares(reader: &Reader, list: &str, n: u32, base: Base) -> Result<Squares> {
    let mut squares = Vec::new();
    for item in items(reader, list) {
        push(&mut squares, place(reader, item?, n, base)?)?;
    }
    Ok(squares)
}

pub(super) fn place(reader: &Reader, (written, at): Item, n: u32, base: Base) -> Result<(Square, Notation)> {
    match (base, written) {
        (Base::Fixed(notation), Written::Pair(row, col)) => written.on(n, notation).map_err(|_| {
            let first = u32::from(notation == Notation::Pair);
            let range = format!("{first} to {}", n - 1 + first);
            reader
                .error(at, format_args!("{row},{col} is off the board; this list always counts from {range}"))
        }),
        _ => written.on(n, reader.pairs()).map_err(|error| reader.locate(at, error)),
    }
}

/// The squares of `list` as they are written.
pub(super) fn items<'a>(reader: &Reader, list: &'a str) -> impl Iterator<Item = Result<Item<'a>>> {
    let mut tokens = Tokens::new(list).peekable();
    std::iter::from_fn(move || {
        let first = tokens.next()?;
        Some(next_square(reader, first, &mut tokens).map(|written| (written, first.text)))
    })
}

fn next_square(reader: &Reader, first: Token, tokens: &mut Peekable<Tokens>) -> Result<Written> {
    let Some(row) = whole_number(first.text) else {
        return Written::chess(first.text).ok_or_else(|| not_a_square(reader, first.text));
    };
    let unpaired = |problem| {
        reader
            .error(first.text, format_args!("the square that starts with {row} has {problem}; write ROW,COL"))
    };
    let second =
        tokens.next_if(|second| second.gap < first.gap).ok_or_else(|| unpaired("no second number"))?;
    let col = whole_number(second.text).ok_or_else(|| not_a_square(reader, second.text))?;
    match tokens.peek() {
        Some(third) if third.gap <= second.gap => Err(unpaired("more than two parts")),
        _ => Ok(Written::Pair(row, col)),
    }
}

fn not_a_square(reader: &Reader, text: &str) -> Error {
    let hint = "write a pair of whole numbers (such as [5, 2]) or a chess square (such as b4)";
    reader.error(text, format_args!("{} is not a square; {hint}", quoted(text)))
}

impl Written {
    /// A chess square, with or without its piece: `b4`, `Qb4` or `♛b4`.
    pub fn chess(text: &str) -> Option<Self> {
        let after_piece = text.strip_prefix(['Q', '♛', '♕']);
        let text =
            after_piece.filter(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase())).unwrap_or(text);
        if !text.starts_with(|c: char| c.is_ascii_alphabetic()) || text.len() > 20 {
            return None;
        }
        let (square, _) = Square::parse_noted(text, limits::BOARD_SIZE, Notation::Chess).ok()?;
        Some(Self::Chess { file: square.col, rank: limits::BOARD_SIZE + 1 - square.row })
    }

    fn on(self, n: u32, pairs: Notation) -> Result<(Square, Notation)> {
        match self {
            Self::Pair(row, col) => Ok((Square::from_pair(row, col, n, pairs)?, pairs)),
            Self::Chess { file, rank } if file <= n && rank <= n => {
                Ok((Square::new(n + 1 - rank, file), Notation::Chess))
            }
            // The parser words the refusal.
            Self::Chess { file, rank } => {
                Square::parse_noted(&format!("{}{rank}", Square::file_letters(file)), n, pairs)
            }
        }
    }
}

/// How far the squares of a list reach, which is all that it shows of the board's size.
#[derive(Default)]
pub(super) struct Extent {
    farthest: i64,
    /// Rows, or ranks, from 1.
    rows: Vec<u32>,
}

impl Extent {
    pub fn include(&mut self, reader: &Reader, (written, _): Item) -> Result<()> {
        let shift = i64::from(reader.reading.from_zero);
        let (row, col) = match written {
            Written::Pair(row, col) => (row.saturating_add(shift), col.saturating_add(shift)),
            Written::Chess { file, rank } => (rank.into(), file.into()),
        };
        self.farthest = self.farthest.max(row).max(col);
        push(&mut self.rows, row.try_into().unwrap_or(0))
    }

    /// The size of the smallest board that holds the squares. A problem is not guessed at: its
    /// list must name every row.
    pub fn size(mut self, reader: &mut Reader, list: &str) -> Result<u32> {
        let is_empty = self.rows.is_empty();
        self.rows.sort_unstable();
        self.rows.dedup();
        let names_every_row = self.rows.len() as i64 >= self.farthest;
        if is_empty || (reader.purpose == Purpose::Problem && !names_every_row) {
            let fix = "put a line such as `n = 8` above it, or give the size and then --pins FILE";
            return Err(
                reader.error(list, format_args!("this list does not show the size of the board; {fix}"))
            );
        }
        let n = reader.checked_size(list, self.farthest.max(1).into())?;
        reader
            .note(format_args!("no size is given, so the board is the smallest that holds its squares, {n}"));
        Ok(n)
    }
}
