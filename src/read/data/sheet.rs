//! Rows of cells, as a spreadsheet saves them: a list, a table or a set, with its labels.

use std::fmt::Display;

use itertools::Itertools;

use super::number::{is_label, is_missing, is_number, with_point};
use super::parameter::{Kind, Parameter, is_called};
use super::rows::{Row, Rows};
use crate::error::{Error, Result};
use crate::read::source::{Source, quoted};
use crate::syntax::{Datum, Labelled};

struct Sheet<'s, 'a> {
    source: &'s Source,
    delimiter: char,
    header: Vec<String>,
    rows: Vec<Row<'a>>,
    /// The name of each row.
    names: Vec<String>,
}

/// The value of `parameter`: all of `rows`, or the columns that `key` lists.
pub(super) fn read(source: &Source, rows: Rows, parameter: Parameter, key: Option<&str>) -> Result<Datum> {
    let Rows { delimiter, rows } = rows;
    let mut sheet = Sheet { source, delimiter, header: Vec::new(), rows, names: Vec::new() };
    sheet.take_header(parameter, key)?;
    sheet.take_size(parameter.kind)?;
    if parameter.kind == Kind::Ragged {
        sheet.leave_ragged()?;
    } else {
        sheet.square_off()?;
    }
    if matches!(parameter.kind, Kind::Table | Kind::Ragged | Kind::Number) {
        sheet.take_names()?;
    }
    sheet.pick(parameter, key)?;
    let cells = sheet.cells(parameter)?;
    let is_flat =
        parameter.arity == Some(1) || key.is_some() && sheet.header.len() == 1 && parameter.arity.is_none();
    let is_flat = is_flat && !matches!(parameter.kind, Kind::Ragged | Kind::Sheet);
    let (first, width) = (sheet.rows.first().map_or("", |row| row.line), cells.first().map_or(0, Vec::len));
    let (names, header) = (sheet.names, if parameter.kind == Kind::Set { Vec::new() } else { sheet.header });
    match (cells.len(), width) {
        (1, 1) if parameter.kind == Kind::Number => Ok(cells[0][0].clone()),
        (_, ..=1) if is_flat => Ok(labelled(names, Vec::new(), cells.concat())),
        (1, _) if is_flat => Ok(labelled(header, Vec::new(), cells.concat())),
        _ if is_flat => {
            let fix = header.first().map_or("give one row or one column".into(), |column| {
                format!("pick one by its header, as in FILE:{}", quoted(column).trim_matches('`'))
            });
            Err(source.error(
                first,
                format_args!("`{}` is a list, and here are {width} columns; {fix}", parameter.name),
            ))
        }
        (1, 2..) if parameter.kind == Kind::Set && parameter.arity.is_none() => {
            Err(source.error(first, "this may be one tuple or several members; write {(1, 2)} or {1, 2}"))
        }
        _ => Ok(labelled(names, header, cells.into_iter().map(Datum::List).collect())),
    }
}

pub(super) fn labelled(rows: Vec<String>, columns: Vec<String>, cells: Vec<Datum>) -> Datum {
    match rows.is_empty() && columns.is_empty() {
        true => Datum::List(cells),
        false => Datum::Labelled(Box::new(Labelled { rows, columns, cells })),
    }
}

/// Whether there are several of these cells, and they count up from `first`.
fn count_from<'c>(first: i64, cells: impl IntoIterator<Item = &'c String>) -> bool {
    let counted =
        cells.into_iter().try_fold(first, |next, cell| (cell.parse() == Ok(next)).then_some(next + 1));
    counted.is_some_and(|next| next > first + 1)
}

impl Sheet<'_, '_> {
    fn column(&self, at: usize) -> impl Iterator<Item = &String> + Clone {
        self.rows.iter().filter_map(move |row| row.cells.get(at))
    }

    fn doubt(&self, row: &Row, doubt: impl Display) -> Error {
        self.source.error(row.line, format_args!("{} may be data or {doubt}", quoted(row.line)))
    }

    /// Takes off the titles, the header, and the index that pandas and R put before each row.
    fn take_header(&mut self, parameter: Parameter, key: Option<&str>) -> Result<()> {
        let is_named = |row: &Row| row.cells.first().is_some_and(|cell| is_label(cell));
        let has_names = self.rows.iter().rfind(|row| row.width() > 1).is_some_and(is_named)
            && self
                .rows
                .iter()
                .filter(|row| is_named(row) && row.cells.iter().any(|cell| is_number(cell)))
                .count()
                >= self.rows.iter().filter(|row| row.width() > 0 && !is_named(row)).count();
        let widest = self
            .rows
            .iter()
            .filter(|row| self.delimiter != ' ' || is_named(row) == has_names && !row.is_words())
            .map(Row::width)
            .max();
        let is_title = |row: &Row| match (row.width(), widest.unwrap_or(0)) {
            (0, _) => {
                parameter.kind != Kind::Ragged || row.line.is_empty() && !self.source.text.starts_with('\n')
            }
            _ if !is_label(&row.cells[0]) || row.cells[0].starts_with(|c: char| c.is_ascii_digit()) => false,
            (width, widest) if self.delimiter == ' ' && !has_names && !row.line.starts_with([' ', '"']) => {
                width != widest && widest > 0
            }
            (width, widest) => width == 1 && widest > 1 && !row.line.starts_with('"'),
        };
        let titles = self.rows.iter().take_while(|row| is_title(row)).count();
        let titles = self.rows.drain(..titles).collect_vec();
        let (Some(first), below) = (self.rows.first(), self.rows.get(1..).unwrap_or_default()) else {
            return Err(Error::input("it holds no data"));
        };
        let beside = || below.iter().filter(|row| row.width() > 0).map(|row| &row.cells[0]);
        let (corner, labels) =
            first.cells[..first.width()].split_first().map_or(("", &[][..]), |(a, rest)| (a, rest));
        let is_cornerless = ["", "Unnamed: 0"].contains(&corner);
        let years = labels.iter().map(|cell| cell.parse().ok().filter(|year| (1900..2100).contains(year)));
        let are_years = labels.len() > 1 && years.clone().all(|year| year.is_some()) && years.is_sorted();
        let do_count = count_from(0, labels) || count_from(1, labels) || (is_cornerless && labels == ["0"]);
        let is_over_numbers =
            |(at, cell): (usize, &String)| is_label(cell) && self.column(at).any(|cell| is_number(cell));
        let is_header = match parameter.kind {
            Kind::Sheet => true,
            _ if key.is_some() => true,
            _ if below.is_empty() && parameter.kind != Kind::Set => false,
            _ if is_cornerless => {
                !labels.is_empty()
                    && (do_count
                        || are_years
                        || beside().eq(labels)
                        || labels.iter().all(|cell| is_label(cell)))
            }
            Kind::Set if first.is_words() => {
                let names =
                    [parameter.name, parameter.name.trim_end_matches('s'), "name", "id", "from", "source"];
                let recurs = |cell: &String| below.iter().any(|row| row.cells.contains(cell));
                let is_header = first.cells.iter().enumerate().any(is_over_numbers)
                    || first.cells.iter().any(|cell| names.iter().any(|name| is_called(cell, name)));
                if !(is_header || below.is_empty() || first.cells.iter().any(recurs) || first.is_settled()) {
                    return Err(self.doubt(first, "a header; if it is a header, give the file as FILE:HEADER, and if not, end the line with ` # data`"));
                }
                is_header
            }
            _ if first.is_words() => first.width() > 1 || !corner.starts_with(|c: char| c.is_ascii_digit()),
            _ if first.is_settled() || parameter.kind == Kind::Set => false,
            _ if is_label(corner)
                && (beside().eq(labels)
                    || labels.iter().any(|cell| is_label(cell))
                        && labels.iter().all(|cell| !is_missing(cell))
                        && labels.iter().filter(|cell| is_label(cell)).count() > 1) =>
            {
                true
            }
            _ if is_label(corner) && (are_years || do_count && labels.len() > 2) => {
                return Err(self
                    .doubt(first, "a header; if it is a header, empty its first cell, and if not, add one"));
            }
            Kind::Table
                if self.delimiter == ','
                    && labels.len() > 1
                    && count_from(0, &first.cells)
                    && below.len() != labels.len() =>
            {
                return Err(self.doubt(first, "the header of pandas; remove it, or end it with ` # data`"));
            }
            _ => false,
        };
        // A row whose numbers are all missing looks like a title, and so does a header over decimal commas.
        if let Some(last) =
            titles.last().filter(|last| !is_header && last.width() > 0 && parameter.kind == Kind::Table)
            && if has_names {
                last.line.contains(self.delimiter)
            } else {
                self.delimiter == ',' && first.width() == 2 && !last.line.contains(',')
            }
        {
            return Err(self.doubt(
                last,
                "a title, or head one column; give each column a header, and write decimals with a point",
            ));
        }
        self.source
            .note_titles(&titles.iter().filter(|row| row.width() > 0).map(|row| row.line).collect_vec());
        if is_header {
            let has_index = count_from(0, beside()) || count_from(1, beside()) || beside().eq(["0"]);
            // R leaves out the cell above the names of the rows.
            let is_short =
                (has_names || has_index) && below.iter().all(|row| row.width() == first.width() + 1);
            let mut header = self.rows.remove(0);
            header.trim();
            self.header = is_short.then(String::new).into_iter().chain(header.cells).collect();
            if has_index && (is_short || is_cornerless) {
                self.header.remove(0);
                self.rows.iter_mut().for_each(|row| drop(row.cells.drain(..row.cells.len().min(1))));
            }
        }
        Ok(())
    }

    /// Takes off a first line that gives the size of the rest, where it cannot be a row as well.
    fn take_size(&mut self, kind: Kind) -> Result<()> {
        let Some((first, rest)) =
            self.rows.split_first().filter(|_| self.header.is_empty() || self.delimiter == ' ')
        else {
            return Ok(());
        };
        let rest = || rest.iter().filter(|row| row.width() > 0);
        let (height, width) = (rest().count(), rest().map(Row::width).max().unwrap_or(0));
        let size: Option<Vec<usize>> = first
            .cells
            .iter()
            .flat_map(|cell| cell.split_whitespace())
            .map(|word| word.parse().ok())
            .collect();
        let are_vertices = |order| {
            rest()
                .flat_map(|row| row.cells.iter().take(2))
                .all(|end| end.parse().is_ok_and(|end: usize| end <= order))
        };
        let is_size = match size.as_deref() {
            Some(&[count]) => count == height && self.header.is_empty(),
            Some(&[a, b]) if b == height && kind != Kind::Ragged && width > 1 && are_vertices(a) => true,
            // A knapsack's file starts with its items and its capacity, and a job shop's has pairs.
            Some(&[a, _]) if a == height && kind == Kind::Table && self.delimiter == ' ' && width == 2 => {
                true
            }
            Some(&[a, b]) => {
                kind != Kind::Set && [[height, width], [width, height], [height, width / 2]].contains(&[a, b])
            }
            _ => false,
        };
        if !is_size || height < 2 || first.is_settled() {
            return Ok(());
        }
        if kind == Kind::Ragged || first.width() == width {
            return Err(self.doubt(first, "the size of what follows; remove it, or end it with ` # data`"));
        }
        self.source.note_skipped(&[self.rows.remove(0).line], "the size of what follows");
        Ok(())
    }

    /// An empty line between two rows is an empty row.
    fn leave_ragged(&mut self) -> Result<()> {
        let ends = [self.rows.first(), self.rows.last()];
        if let Some(row) = ends.into_iter().flatten().find(|row| row.line.trim_matches(' ').is_empty()) {
            return Err(self
                .source
                .error(row.line, "this line may be an empty row; remove it, or write `-` for one"));
        }
        self.rows
            .iter_mut()
            .for_each(|row| if row.line.trim() == "-" { row.cells.clear() } else { row.trim() });
        Ok(())
    }

    /// Gives every row the same cells. Empty rows go, unless they may be the missing entries of a list.
    fn square_off(&mut self) -> Result<()> {
        let width = self.rows.iter().map(Row::width).fold(self.header.len(), usize::max);
        let wanted = if self.header.is_empty() {
            self.rows.iter().map(Row::width).find(|&width| width > 0).unwrap_or(0)
        } else {
            self.header.len()
        };
        // Lines of words below a gap are a caption.
        let is_caption = |row: &Row| row.width() == 0 || (width > 1 && row.width() == 1 && row.is_words());
        let end = self.rows.iter().rposition(|row| !is_caption(row)).map_or(0, |last| last + 1);
        let gap =
            self.rows[end..].iter().position(|row| row.width() == 0).map_or(self.rows.len(), |at| end + at);
        self.source
            .note_titles(&self.rows.drain(gap..).filter(Row::is_words).map(|row| row.line).collect_vec());
        self.rows.retain(|row| row.width() > 0 || width == 1);
        let is_odd =
            |row: &&Row| row.width() > wanted || (self.delimiter == ' ' && width > 1 && row.width() < wanted);
        if let Some(odd) = self.rows.iter().find(is_odd) {
            let problem = format!("this row has {} cells, and the first has {wanted}", odd.width());
            return Err(self
                .source
                .error(odd.line, format_args!("{problem}; only in a `ragged` table may they differ")));
        }
        crate::limits::require_memory(
            (self.rows.len() as u64).saturating_mul(64 * width as u64),
            "reading it",
        )?;
        self.rows.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
        Ok(())
    }

    /// Takes off the first column, if it names the rows.
    fn take_names(&mut self) -> Result<()> {
        let has_corner = self
            .header
            .first()
            .is_some_and(|corner| corner.is_empty() || self.column(0).eq(&self.header[1..]));
        let are_names =
            self.column(0).all(|cell| is_label(cell)) && self.rows.iter().any(|row| row.width() > 1);
        if !(has_corner || are_names) {
            return Ok(());
        }
        self.rows.retain(|row| row.width() > 0);
        self.header.drain(..self.header.len().min(1));
        self.names = self.rows.iter_mut().map(|row| row.cells.remove(0)).collect();
        let is_total = |label: &String| {
            ["total", "totals", "sum", "grand total"].iter().any(|word| is_called(label, word))
        };
        match self.rows.last().filter(|_| self.names.last().is_some_and(is_total)) {
            Some(last) => Err(self.doubt(last, "the sum of the rows above; remove it, or rename it")),
            None => Ok(()),
        }
    }

    /// Keeps the columns that `key` lists, or those that the parameter's name or use calls for.
    fn pick(&mut self, parameter: Parameter, key: Option<&str>) -> Result<()> {
        let find =
            |name: &str| self.header.iter().positions(|label| is_called(label, name)).exactly_one().ok();
        let absent = |name: &str| {
            let known = self.header.iter().take(12).map(|label| quoted(label)).join(", ");
            Error::input(format!("not just one column is headed {}; the headers are {known}", quoted(name)))
        };
        let is_words = |at: &usize| !self.column(*at).any(|cell| is_number(cell));
        let (width, arity) = (self.header.len(), parameter.arity.unwrap_or(1));
        let picked: Vec<usize> = match (key, parameter.kind) {
            (Some(key), _) if let Some(at) = find(key) => vec![at],
            (Some(key), _) => {
                key.split(',').map(|name| find(name).ok_or_else(|| absent(name))).try_collect()?
            }
            (_, Kind::Table | Kind::Set | Kind::Number)
                if arity == 1
                    && let Some(at) = find(parameter.name) =>
            {
                vec![at]
            }
            // The members are the names of the rows, or the other columns are remarks.
            (_, Kind::Set)
                if parameter.arity.is_some()
                    && arity < width
                    && (arity == 1 && is_words(&0) || (arity..width).all(|at| is_words(&at))) =>
            {
                (0..arity).collect()
            }
            _ => return Ok(()),
        };
        let kept =
            |cells: &[String]| picked.iter().map(|&at| cells.get(at).cloned().unwrap_or_default()).collect();
        self.rows.iter_mut().for_each(|row| row.cells = kept(&row.cells));
        self.header = kept(&self.header);
        Ok(())
    }

    fn cells(&self, parameter: Parameter) -> Result<Vec<Vec<Datum>>> {
        let marked = || self.rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.contains(['.', ',']));
        let needs = |point, other| {
            marked().any(|cell| with_point(cell, point).is_some() && with_point(cell, other).is_none())
        };
        let shown = [('.', ','), (',', '.')].into_iter().find(|&(point, other)| needs(point, other));
        // Where a point parts thousands, cells are parted by semicolons or tabs.
        let is_english = ", |".contains(self.delimiter)
            && self.rows.iter().any(|row| row.line.trim().contains(self.delimiter));
        let has_numbers = (0..self.rows.first().map_or(0, |row| row.cells.len()))
            .map(|at| parameter.kind == Kind::Set && self.column(at).any(|cell| is_number(cell)))
            .collect_vec();
        let cell = |row: &Row, at: usize, cell: &String| {
            let under =
                self.header.get(at).map(|label| format!(" under {}", quoted(label))).unwrap_or_default();
            let is_code = parameter.kind == Kind::Sheet
                && cell.len() > 1
                && cell.starts_with('0')
                && !cell.contains(['.', ',']);
            let problem = match with_point(cell, shown.map_or('.', |(point, _)| point)).filter(|_| !is_code) {
                Some(number)
                    if shown.is_some()
                        || !cell.contains(['.', ','])
                        || (is_english && !cell.contains(',')) =>
                {
                    return Ok(number);
                }
                _ if parameter.kind == Kind::Sheet => return Ok(Datum::Name(cell.clone())),
                Some(_) => {
                    "may hold thousands or a fraction; save the numbers without a mark for thousands, and not with three decimals"
                }
                None if cell.is_empty() => "is empty; write its value, even if that is 0",
                None if parameter.kind == Kind::Set && !has_numbers[at] && !is_missing(cell) => {
                    return Ok(Datum::Name(cell.clone()));
                }
                None if parameter.is_swept
                    && cell.chars().all(|c| c.is_alphabetic() || ".#_".contains(c))
                    && !is_missing(cell) =>
                {
                    "is not a number; if this is a puzzle's marks, declare the parameter as a `grid`"
                }
                None => "is not a number, or has too many digits",
            };
            let cell = if cell.is_empty() { (at + 1).to_string() } else { quoted(cell) };
            Err(self.source.error(row.line, format_args!("the cell {cell}{under} {problem}")))
        };
        self.rows
            .iter()
            .map(|row| row.cells.iter().enumerate().map(|(at, text)| cell(row, at, text)).collect())
            .collect()
    }
}
