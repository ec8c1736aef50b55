//! Rows of cells, as a spreadsheet saves them, as a list, a table or a set, with its labels.

use itertools::Itertools;

use super::number::{is_label, is_missing, is_number, with_point};
use super::parameter::{Kind, Parameter, is_called};
use super::rows::{BYTES_PER_BYTE, Row, Sheet};
use crate::error::{Error, Result};
use crate::limits;
use crate::read::source::quoted;
use crate::syntax::{Datum, Labelled};

pub(super) fn labelled(rows: Vec<String>, columns: Vec<String>, cells: Vec<Datum>) -> Datum {
    match rows.is_empty() && columns.is_empty() {
        true => Datum::List(cells),
        false => Datum::Labelled(Box::new(Labelled { rows, columns, cells })),
    }
}

impl Sheet<'_, '_> {
    /// The value of `parameter`: the whole sheet, or the columns that `key` lists.
    pub fn read(mut self, parameter: Parameter, key: Option<&str>) -> Result<Datum> {
        let Parameter { name, kind, arity, .. } = parameter;
        self.take_header(parameter, key)?;
        if kind == Kind::Ragged { self.keep_empty_rows() } else { self.square_off() }?;
        self.refuse_totals(kind == Kind::Table && arity == Some(2) && key.is_none())?;
        let names = if parameter.takes_names { Vec::new() } else { self.take_names() };
        self.pick(parameter, key)?;
        let (cells, width) = (self.cells(parameter)?, self.rows.first().map_or(0, |row| row.cells.len()));
        let is_flat = arity.or(key.map(|_| width)) == Some(1) && !matches!(kind, Kind::Ragged | Kind::Sheet);
        let header = if kind == Kind::Set { Vec::new() } else { self.header };
        let problem = match (cells.len(), width) {
            (1, 1) if kind == Kind::Number => return Ok(cells.concat().remove(0)),
            (_, ..=1) if is_flat => return Ok(labelled(names, Vec::new(), cells.concat())),
            (1, _) if is_flat => return Ok(labelled(header, Vec::new(), cells.concat())),
            _ if is_flat => {
                format!("`{name}` is a list, and here are {width} columns; pick one with FILE:HEADER")
            }
            (1, 2..) if kind == Kind::Set && arity.is_none() => {
                "write {(1, 2)} for one tuple, or {1, 2} for two members".into()
            }
            _ => return Ok(labelled(names, header, cells.into_iter().map(Datum::List).collect())),
        };
        Err(self.source.error(self.rows[0].line, problem))
    }

    /// An empty line between two rows is an empty row.
    fn keep_empty_rows(&mut self) -> Result<()> {
        let mut ends = self.rows.first().into_iter().chain(self.rows.last());
        if let Some(Row { line, .. }) = ends.find(|row| row.line.trim_matches(' ').is_empty()) {
            return Err(self
                .source
                .error(line, "this line may be an empty row; remove it, or write `-` for one"));
        }
        for row in &mut self.rows {
            row.cells.truncate(if row.line.trim() == "-" { 0 } else { row.width() });
        }
        Ok(())
    }

    /// Gives every row the same cells. Empty rows go, unless they may be the missing entries of a list.
    fn square_off(&mut self) -> Result<()> {
        let width = self.rows.iter().map(Row::width).fold(self.header.len(), usize::max);
        // Lines of words below a gap are a caption.
        let is_caption = |row: &&Row| row.width() == 0 || (width > 1 && row.width() == 1 && row.is_words());
        let below = self.rows.iter().rev().take_while(is_caption).positions(|row| row.width() == 0).last();
        self.rows.truncate(self.rows.len() - below.map_or(0, |gap| gap + 1));
        self.rows.retain(|row| row.width() > 0 || width == 1);
        let wanted = if self.header.is_empty() {
            self.rows.first().map_or(0, |row| row.cells.len())
        } else {
            self.header.len()
        };
        let is_odd = |row: &&Row| {
            width > 1 && (row.width() > wanted || (self.delimiter == ' ' && row.width() < wanted))
        };
        if let Some(odd) = self.rows.iter().find(is_odd) {
            let problem = format!("this row has {} cells, and the first has {wanted}", odd.width());
            return Err(self.source.error(odd.line, problem + "; only in a `ragged` table may they differ"));
        }
        limits::require_memory(self.rows.len() as u64 * width as u64 * BYTES_PER_BYTE, "reading it")?;
        self.rows.iter_mut().for_each(|row| row.cells.resize(width, String::new()));
        Ok(())
    }

    /// Takes off the first column, if it names the rows.
    fn take_names(&mut self) -> Vec<String> {
        let is_corner = |corner: &String| corner.is_empty() || self.column(0).eq(&self.header[1..]);
        let are_words = self.column(0).all(|cell| is_label(cell)) && self.column(1).next().is_some();
        if !are_words && !self.header.first().is_some_and(is_corner) {
            return Vec::new();
        }
        self.rows.retain(|row| row.width() > 0);
        self.take_first_column()
    }

    /// A spreadsheet's sums would count twice.
    fn refuse_totals(&self, is_matrix: bool) -> Result<()> {
        let is_total =
            |label: &String| ["total", "totals", "grand total"].iter().any(|word| is_called(label, word));
        if let Some(last) = self.rows.last().filter(|last| last.cells.first().is_some_and(is_total)) {
            return Err(self.doubt(last, "the sum of the rows above; remove it, or rename it"));
        } else if is_matrix && self.header.len() > 3 && self.header.last().is_some_and(is_total) {
            return Err(Error::input(
                "its last column may be data or the sum of the others; remove it, or rename it",
            ));
        }
        Ok(())
    }

    /// Keeps the columns that `key` lists, or those that the parameter's name or use calls for.
    fn pick(&mut self, Parameter { name, kind, arity, .. }: Parameter, key: Option<&str>) -> Result<()> {
        let find = |name: &str| {
            self.header.iter().positions(|label| is_called(label, name)).exactly_one().map_err(|_| {
                let known = self.header.iter().take(12).map(|label| quoted(label)).join(", ");
                Error::input(format!("{} must head one column, and the headers are {known}", quoted(name)))
            })
        };
        let is_words = |at| !self.column(at).any(|cell| is_number(cell));
        let picked: Vec<usize> = match (key, kind, arity) {
            (Some(key), ..) => {
                find(key).map(|at| vec![at]).or_else(|_| key.split(',').map(find).collect())?
            }
            (_, Kind::Table | Kind::Set | Kind::Number, None | Some(1)) if let Ok(at) = find(name) => {
                vec![at]
            }
            (_, Kind::Set, Some(1)) if self.rows.len() > 1 && is_words(0) => vec![0],
            // Words after the parts of a tuple are remarks.
            (_, Kind::Set, Some(parts))
                if parts < self.header.len() && (parts..self.header.len()).all(is_words) =>
            {
                (0..parts).collect()
            }
            _ => return Ok(()),
        };
        let cells = self.rows.iter_mut().map(|row| &mut row.cells).chain([&mut self.header]);
        for cells in cells.filter(|cells| !cells.is_empty()) {
            *cells = picked.iter().map(|&at| cells.get(at).cloned().unwrap_or_default()).collect();
        }
        Ok(())
    }

    /// The decimal mark, if a cell such as `2,5` shows it. `1,200` does not.
    fn point(&self) -> Option<char> {
        let marked = self.rows.iter().flat_map(|row| &row.cells).filter(|cell| cell.contains(['.', ',']));
        let needs = |point, other| {
            marked.clone().any(|cell| with_point(cell, point).is_some() && with_point(cell, other).is_none())
        };
        // Where a point parts thousands, cells are parted by semicolons or tabs.
        let is_parted = ", |".contains(self.delimiter)
            && self.rows.iter().any(|row| row.line.trim().contains(self.delimiter));
        let is_english = is_parted && !marked.clone().any(|cell| cell.contains(',') && is_number(cell));
        (is_english || needs('.', ',')).then_some('.').or(needs(',', '.').then_some(','))
    }

    fn cells(&self, Parameter { kind, takes_names, .. }: Parameter) -> Result<Vec<Vec<Datum>>> {
        let (point, width) = (self.point(), self.rows.first().map_or(0, |row| row.cells.len()));
        let are_names =
            (0..width).map(|at| takes_names && !self.column(at).any(|cell| is_number(cell))).collect_vec();
        // Among words, `12E3` and `1.10` are codes, and keep their spelling.
        let are_codes = (0..width)
            .map(|at| kind == Kind::Sheet && self.column(at).any(|cell| is_label(cell)))
            .collect_vec();
        let datum = |line: &str, at: usize, cell: &String| {
            let is_marked = cell.contains(['.', ',']);
            let problem = match with_point(cell, point.unwrap_or('.')) {
                _ if are_codes.get(at) == Some(&true) => return Ok(Datum::Name(cell.clone())),
                _ if kind == Kind::Sheet
                    && cell.len() > 1
                    && cell.starts_with('0')
                    && !cell.contains(['.', ',', 'e', 'E']) =>
                {
                    return Ok(Datum::Name(cell.clone()));
                }
                Some(number) if point.is_some() || !is_marked => return Ok(number),
                _ if kind == Kind::Sheet || (are_names.get(at) == Some(&true) && !is_missing(cell)) => {
                    return Ok(Datum::Name(cell.clone()));
                }
                Some(_) => "may hold thousands or a fraction; save it without a mark for thousands",
                None if is_missing(cell) => "has no value; write one, even if it is 0",
                None => "is not a number that fits; words stand only in a `sheet`, a `grid` or a set",
            };
            let place = self
                .header
                .get(at)
                .map_or(format!("in column {}", at + 1), |label| format!("under {}", quoted(label)));
            Err(self.source.error(line, format_args!("the cell {} {place} {problem}", quoted(cell))))
        };
        let row = |row: &Row<'_>| {
            row.cells.iter().enumerate().map(|(at, cell)| datum(row.line, at, cell)).collect()
        };
        self.rows.iter().map(row).collect()
    }
}
