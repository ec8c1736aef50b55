//! Tables of squares under a header, as spreadsheets save them: `row,col` or `Column;Row`.

use itertools::Itertools;

use super::columns::is_empty_row;
use super::contents::{Contents, Role};
use super::context::Context;
use super::list::{self, Base, Extent, Written};
use crate::board::Square;
use crate::error::{Error, Hint, Result};
use crate::read::document::form_shown;
use crate::read::line::{column_labels, is_comment};
use crate::read::records;
use crate::read::source::{head, offset, push, quoted};
use crate::read::tokens::{skip_comments, whole_number};

/// What a column of the table holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Holds {
    Row,
    Column,
    Rank,
    File,
    Square,
    /// Whether the square is pinned or blocked.
    Kind,
    Other,
}

pub(super) struct Header<'a> {
    line: &'a str,
    /// The text from the first line of data on.
    pub first_record: &'a str,
    columns: Vec<(&'a str, Holds)>,
}

/// One line of the table.
struct Record<'a> {
    at: &'a str,
    written: Written,
    /// The line only says that its row is empty, which shows that the board has that row.
    is_empty_row: bool,
    role: Option<Role>,
}

impl Holds {
    fn named(name: &str) -> Self {
        let name = name.to_lowercase();
        // `row 5` is data.
        if name.rsplit([' ', ':', '=']).next().and_then(whole_number).is_some() {
            return Self::Other;
        }
        let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let meanings = words.filter_map(|word| match word {
            "row" | "rows" => Some(Self::Row),
            "col" | "cols" | "column" | "columns" => Some(Self::Column),
            _ => None,
        });
        match name.as_str() {
            "r" | "i" | "y" => Self::Row,
            "c" | "j" | "x" => Self::Column,
            "rank" => Self::Rank,
            "file" => Self::File,
            "square" | "squares" | "position" | "cell" => Self::Square,
            "kind" | "type" | "role" | "status" | "state" => Self::Kind,
            _ => meanings.exactly_one().unwrap_or(Self::Other),
        }
    }
}

impl<'a> Header<'a> {
    /// The header that starts `text`, if it names the columns that make a square.
    pub fn of(text: &'a str) -> Option<Self> {
        let (line, below) =
            text.split_at(head(text).find('\n').or((text == head(text)).then_some(text.len()))?);
        if column_labels(line).is_some() {
            return None;
        }
        let names = line.trim_start_matches(['#', '%', ' ']);
        let delimiter = delimiter_of(names).unwrap_or(' ');
        let names = names.split(delimiter).map(|name| bare(name.trim()));
        let names = names.filter(|name| delimiter != ' ' || !name.is_empty());
        let columns = names.map(|name| (name, Holds::named(name))).collect();
        let header = Self { line, first_record: below, columns };
        let (first, second) = header.square_columns()?;
        // A sentence may mention rows and columns too.
        let is_sentence = || {
            let is_plain = |&(name, holds): &(&str, Holds)| {
                !name.contains(' ') && (holds != Holds::Other || matches!(name, "id" | "queen" | "note"))
            };
            !header.columns.iter().all(is_plain)
        };
        // numpy writes its header as a comment, which matters only if it changes the usual order.
        let is_header = match is_comment(line) {
            true => (first, second) != (0, 1) && first != second && !is_sentence(),
            false => delimiter != ' ' || (header.columns.len() > 1 && !is_sentence()),
        };
        let first_record = is_header.then(|| skip_comments(below))?;
        form_shown(first_record).is_none().then_some(Self { first_record, ..header })
    }

    fn position(&self, wanted: Holds) -> Option<usize> {
        self.columns.iter().position(|&(_, holds)| holds == wanted)
    }

    /// The columns that give a square: its row or rank first, or one column twice.
    fn square_columns(&self) -> Option<(usize, usize)> {
        let both = |first, second| self.position(first).zip(self.position(second));
        both(Holds::Row, Holds::Column)
            .or(both(Holds::Rank, Holds::File))
            .or(both(Holds::Square, Holds::Square))
    }

    /// Refuses a header that could mean two things, and notes the columns that are not read.
    fn vet(&self, context: Context, used: (usize, usize)) -> Result<()> {
        for (name, holds) in [used.0, used.1].map(|at| self.columns[at]) {
            if self.columns.iter().filter(|column| column.1 == holds).count() > 1 {
                let problem = format!("another column means the same as {}", quoted(name));
                return Err(context.error(self.line, format_args!("{problem}; rename or remove one")));
            }
            if name.contains('0') && !context.reading.from_zero {
                let doubt = format!("the header says {}; if your squares count from 0, say so", quoted(name));
                return Err(context.error(self.line, doubt).with_hint(Hint::CountFromZero));
            }
        }
        if self.columns[used.0].0.eq_ignore_ascii_case("y") {
            context.source.note("y is taken as the row, from the top, and x as the column", None);
        }
        let unused = self.columns.iter().enumerate().filter(|&(at, &(name, holds))| {
            at != used.0 && at != used.1 && holds != Holds::Kind && !name.is_empty()
        });
        let unused = unused.map(|(_, &(name, _))| quoted(name)).join(", ");
        if !unused.is_empty() {
            context.source.note(format_args!("these columns are not used: {unused}"), None);
        }
        Ok(())
    }
}

/// Reads the table that `body` holds, from its header on.
pub(super) fn read(context: Context, header: &Header, body: &str) -> Result<Contents> {
    let used = header.square_columns().unwrap_or_default();
    header.vet(context, used)?;
    let table = Table { header, used, rows: &body[offset(body, header.line) + header.line.len()..] };
    let n = match context.size {
        Some(n) => n,
        None => {
            let mut extent = Extent::default();
            table.each_record(context, |record| extent.include(context, (record.written, record.at)))?;
            extent.size(context, body)?
        }
    };
    let (mut plain, mut pins, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
    table.each_record(context, |record| {
        let square = list::place(context, (record.written, record.at), n, Base::Chosen)?;
        match record.role {
            _ if record.is_empty_row => Ok(()),
            None => push(&mut plain, square),
            Some(Role::Pins) => push(&mut pins, square),
            Some(Role::Blocked) => push(&mut blocked, square),
        }
    })?;
    if plain.is_empty() && pins.is_empty() && blocked.is_empty() {
        context.source.note("the table holds no squares", None);
    }
    Ok(match header.position(Holds::Kind) {
        None => context.contents_of(n, plain),
        Some(_) => Contents { blocked, ..Contents::of_queens(n, pins) },
    })
}

struct Table<'a> {
    header: &'a Header<'a>,
    used: (usize, usize),
    rows: &'a str,
}

impl<'a> Table<'a> {
    fn each_record(&self, context: Context, mut visit: impl FnMut(Record<'a>) -> Result<()>) -> Result<()> {
        let first = head(self.header.first_record).lines().next().unwrap_or_default();
        let delimiter = delimiter_of(self.header.line).filter(|&mark| first.contains(mark));
        let delimiter = delimiter.or(delimiter_of(first));
        records::each(context.source, self.rows, delimiter.unwrap_or(' '), |lines, fields| {
            let line = lines.trim_ascii();
            if is_comment(line) || line.bytes().all(|byte| b" \t,;|\"-:".contains(&byte)) {
                return Ok(());
            }
            if delimiter.is_none() {
                *fields = fields.iter().flat_map(str::split_whitespace).collect();
            }
            visit(self.record(fields, line).map_err(|error| context.source.locate(line, error))?)
        })
    }

    fn record(&self, fields: &csv::StringRecord, at: &'a str) -> Result<Record<'a>> {
        let columns = &self.header.columns;
        let extra = fields.iter().skip(columns.len()).map(str::trim).find(|field| !field.is_empty());
        if let Some(extra) = extra.filter(|extra| !is_comment(extra)) {
            return Err(Error::input(format!("{} is under no header; remove it, or add one", quoted(extra))));
        }
        let field = |column: usize| bare(fields.get(column).unwrap_or_default());
        let unreadable = |column: usize, wanted: &str| {
            let found = if field(column).is_empty() { "empty".into() } else { quoted(field(column)) };
            Error::input(format!("{} is {found}; write {wanted}", quoted(columns[column].0)))
        };
        let number = |column| whole_number(field(column)).ok_or_else(|| unreadable(column, "a whole number"));
        let unused = columns.iter().enumerate().filter(|(_, column)| column.1 == Holds::Other);
        if let Some((at, (name, _))) =
            unused.into_iter().find(|&(at, (name, _))| denies_queen(name, field(at)))
        {
            return Err(Error::input(format!(
                "{} is {}, but that column is not read; list only the squares you mean, or add a column `kind` of `pin` or `blocked`",
                quoted(name),
                quoted(field(at))
            )));
        }
        let (first, second) = self.used;
        let is_empty_row = columns[first].1 == Holds::Row && is_empty_row(field(second));
        let written = match columns[first].1 {
            Holds::Row => Written::Pair(number(first)?, number(if is_empty_row { first } else { second })?),
            Holds::Rank => {
                let numbered = field(second).parse().map(Square::file_letters);
                let square = format!("{}{}", numbered.as_deref().unwrap_or(field(second)), number(first)?);
                Written::chess(&square).ok_or_else(|| unreadable(second, "a letter, beside a rank from 1"))?
            }
            _ => square(field(first)).ok_or_else(|| unreadable(first, "a square, such as b4"))?,
        };
        let role = self.header.position(Holds::Kind).map(|kind| match field(kind).to_lowercase().as_str() {
            "pin" | "pinned" | "queen" | "q" => Ok(Role::Pins),
            "block" | "blocked" | "#" => Ok(Role::Blocked),
            _ => Err(unreadable(kind, "`pin` or `blocked`")),
        });
        Ok(Record { at, written, is_empty_row, role: role.transpose()? })
    }
}

/// Whether a cell that would be passed over says that its square is not like the others.
fn denies_queen(column: &str, cell: &str) -> bool {
    let is_among = |text: &str, words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let is_flag =
        || is_among(column, &["value", "val", "flag", "pin", "pinned", "occupied", "present", "active"]);
    is_among(cell, &["block", "blocked", "empty", "false", "no"]) || matches!(cell, "0" | "0.0") && is_flag()
}

fn delimiter_of(line: &str) -> Option<char> {
    ['\t', ';', ',', '|'].into_iter().find(|&mark| line.contains(mark))
}

/// A field without its padding, quotation marks, brackets or closing comment.
fn bare(field: &str) -> &str {
    let comment = field.bytes().skip(1).position(|byte| byte == b'#').map_or(field.len(), |at| at + 1);
    field[..comment].trim_matches([' ', '\t', '"', '\'', '(', ')', '[', ']'])
}

fn square(field: &str) -> Option<Written> {
    Written::chess(field).or_else(|| {
        let (row, col) = field.split_once([',', ' '])?;
        Some(Written::Pair(whole_number(row)?, whole_number(col.trim())?))
    })
}
