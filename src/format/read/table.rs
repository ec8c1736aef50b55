//! Tables of squares under a header, as spreadsheets save them: `row,col` or `Column;Row`.

use itertools::Itertools;

use super::columns::is_empty_row;
use super::contents::{Contents, push};
use super::list::{self, Base, Extent, Written};
use super::reader::{Reader, head, offset, quoted};
use super::tokens::{skip_comments, whole_number};
use super::{Role, row};
use crate::board::Square;
use crate::error::{Error, Result};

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
    /// A space stands for any run of white space.
    delimiter: char,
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
            "kind" | "type" | "role" => Self::Kind,
            _ => meanings.exactly_one().unwrap_or(Self::Other),
        }
    }
}

impl<'a> Header<'a> {
    /// The header that `line` is, if it names the columns that make a square.
    pub fn of(line: &'a str) -> Option<Self> {
        if line != head(line) || row::column_labels(line).is_some() {
            return None;
        }
        // numpy writes its header as a comment.
        let names = line.trim_start_matches(['#', '%', ' ']);
        let delimiter = ['\t', ';', ',', '|'].into_iter().find(|&mark| names.contains(mark)).unwrap_or(' ');
        let names = names.split(delimiter).map(|name| name.trim().trim_matches(['"', '\'', '(', ')']));
        let columns = names.filter(|name| delimiter != ' ' || !name.is_empty());
        let header =
            Self { line, delimiter, columns: columns.map(|name| (name, Holds::named(name))).collect() };
        // A sentence may mention rows and columns too.
        let may_be_prose = delimiter == ' ' || line.trim_start().starts_with(['#', '%']);
        let is_plain = |&(name, holds): &(&str, Holds)| {
            !name.contains(' ') && (holds != Holds::Other || matches!(name, "id" | "queen" | "note"))
        };
        (header.square_columns().is_some() && (!may_be_prose || header.columns.iter().all(is_plain)))
            .then_some(header)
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
    fn vet(&self, reader: &mut Reader, used: (usize, usize)) -> Result<()> {
        for (name, holds) in [used.0, used.1].map(|at| self.columns[at]) {
            if self.columns.iter().filter(|column| column.1 == holds).count() > 1 {
                let problem = format!("another column means the same as {}", quoted(name));
                return Err(reader.error(self.line, format_args!("{problem}; rename or remove one")));
            }
            if name.contains('0') && !reader.reading.from_zero {
                let fix = "if your squares count from 0, add --base 0";
                return Err(reader.error(self.line, format_args!("the header says {}; {fix}", quoted(name))));
            }
        }
        if self.columns[used.0].0.eq_ignore_ascii_case("y") {
            reader.note("y is taken as the row, from the top, and x as the column");
        }
        let unused = self.columns.iter().enumerate().filter(|&(at, &(name, holds))| {
            at != used.0 && at != used.1 && holds != Holds::Kind && !name.is_empty()
        });
        let unused = unused.map(|(_, &(name, _))| quoted(name)).join(", ");
        if !unused.is_empty() {
            reader.note(format_args!("these columns are not used: {unused}"));
        }
        Ok(())
    }
}

/// Reads the table that `body` holds, from its header on.
pub(super) fn read(reader: &mut Reader, header: &Header, body: &str) -> Result<Contents> {
    let used = header.square_columns().unwrap_or_default();
    header.vet(reader, used)?;
    let table = Table { header, used, rows: &body[offset(body, header.line) + header.line.len()..] };
    let n = match reader.size {
        Some(n) => n,
        None => {
            let mut extent = Extent::default();
            table.each_record(reader, |record| extent.include(reader, (record.written, record.at)))?;
            extent.size(reader, body)?
        }
    };
    let (mut plain, mut pins, mut blocked) = (Vec::new(), Vec::new(), Vec::new());
    table.each_record(reader, |record| {
        let square = list::place(reader, (record.written, record.at), n, Base::Chosen)?;
        match record.role {
            _ if record.is_empty_row => Ok(()),
            None => push(&mut plain, square),
            Some(Role::Pins) => push(&mut pins, square),
            Some(Role::Blocked) => push(&mut blocked, square),
        }
    })?;
    Ok(match header.position(Holds::Kind) {
        None => reader.contents_of(n, plain),
        Some(_) => Contents { blocked, ..Contents::of_queens(n, pins) },
    })
}

struct Table<'a> {
    header: &'a Header<'a>,
    used: (usize, usize),
    rows: &'a str,
}

impl<'a> Table<'a> {
    fn each_record(&self, reader: &Reader, mut visit: impl FnMut(Record<'a>) -> Result<()>) -> Result<()> {
        let mut csv = csv::ReaderBuilder::new()
            .delimiter(self.header.delimiter as u8)
            .has_headers(false)
            .flexible(true)
            .comment(Some(b'#'))
            .from_reader(self.rows.as_bytes());
        let mut fields = csv::StringRecord::new();
        while csv.read_record(&mut fields).map_err(Error::input)? {
            let start = fields.position().map_or(0, |position| position.byte() as usize);
            let at = &self.rows[self.rows.floor_char_boundary(start)..];
            let is_filler = |field: &str| field.bytes().all(|byte| b" \t-:".contains(&byte));
            if fields.iter().all(is_filler) || skip_comments(&fields[0]).len() < fields[0].trim_start().len()
            {
                continue;
            }
            if self.header.delimiter == ' ' {
                fields = fields.iter().flat_map(str::split_whitespace).collect();
            }
            // The reader's position is before any blank lines and comments that it skipped.
            let at = skip_comments(at);
            visit(self.record(&fields, at).map_err(|error| reader.locate(at, error))?)?;
        }
        Ok(())
    }

    fn record(&self, fields: &csv::StringRecord, at: &'a str) -> Result<Record<'a>> {
        let mut extra =
            fields.iter().skip(self.header.columns.len()).map(str::trim).filter(|f| !f.is_empty());
        if let Some(extra) = extra.next().filter(|extra| !extra.starts_with('#')) {
            return Err(Error::input(format!("{} is under no header; remove it, or add one", quoted(extra))));
        }
        let field = |column: usize| {
            let text = fields.get(column).unwrap_or_default();
            text.split('#')
                .next()
                .filter(|before| !before.is_empty())
                .unwrap_or(text)
                .trim()
                .trim_matches(['"', '\''])
        };
        let unreadable = |column: usize, wanted: &str| {
            let found = if field(column).is_empty() { "empty".into() } else { quoted(field(column)) };
            Error::input(format!("{} is {found}; write {wanted}", quoted(self.header.columns[column].0)))
        };
        let number = |column| whole_number(field(column)).ok_or_else(|| unreadable(column, "a whole number"));
        let (first, second) = self.used;
        let mut is_empty = false;
        let written = match self.header.columns[first].1 {
            Holds::Row if is_empty_row(field(second)) => {
                is_empty = true;
                Written::Pair(number(first)?, number(first)?)
            }
            Holds::Row => Written::Pair(number(first)?, number(second)?),
            Holds::Rank => {
                let numbered = field(second).parse().map(Square::file_letters);
                let square = format!("{}{}", numbered.as_deref().unwrap_or(field(second)), number(first)?);
                Written::chess(&square).ok_or_else(|| unreadable(second, "a letter, beside a rank from 1"))?
            }
            _ => {
                let pair = || {
                    let (row, col) =
                        field(first).trim_matches(['(', ')', '[', ']']).split_once([',', ' '])?;
                    Some(Written::Pair(whole_number(row)?, whole_number(col.trim())?))
                };
                Written::chess(field(first))
                    .or_else(pair)
                    .ok_or_else(|| unreadable(first, "a square, such as b4"))?
            }
        };
        let role = self.header.position(Holds::Kind).map(|kind| match field(kind).to_lowercase().as_str() {
            "pin" | "pinned" | "queen" | "q" => Ok(Role::Pins),
            "block" | "blocked" | "#" => Ok(Role::Blocked),
            _ => Err(unreadable(kind, "`pin` or `blocked`")),
        });
        Ok(Record { at, written, is_empty_row: is_empty, role: role.transpose()? })
    }
}
