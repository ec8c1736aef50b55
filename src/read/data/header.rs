//! What stands above the rows of a sheet: titles, a header, or a size.

use itertools::Itertools;

use super::number::{is_label, is_number};
use super::parameter::{Kind, Parameter, is_called};
use super::rows::{Row, Sheet};
use crate::error::{Error, Result};
use crate::read::tokens::whole_number;

/// Whether `cells` count up from 0 or from 1.
fn count_up<'c>(cells: impl Iterator<Item = &'c String> + Clone) -> bool {
    (0..2).any(|first| (first..).zip(cells.clone()).all(|(count, cell)| whole_number(cell) == Some(count)))
}

impl Sheet<'_, '_> {
    /// Leaves only the rows of data. The header is the row that has `key`, if that is given.
    pub fn take_header(&mut self, parameter: Parameter, key: Option<&str>) -> Result<()> {
        let is_named = |row: &Row| row.cells.first().is_some_and(|cell| is_label(cell));
        let last = self.rows.iter().rfind(|row| row.has_numbers());
        let (width, has_names) = last.map_or((0, true), |last| (last.width(), is_named(last)));
        let is_title =
            |row: &Row| self.delimiter == ' ' && is_named(row) && !has_names && row.width() != width;
        let has_numbers = last.is_some();
        let widest = self.rows.iter().map(Row::width).max().unwrap_or(0);
        let is_stated = key.is_some() || parameter.kind == Kind::Sheet;
        let start = self.rows.iter().position(|row| match key {
            Some(key) if row.cells.iter().any(|cell| key.split(',').any(|name| is_called(cell, name))) => {
                true
            }
            _ if is_stated || !has_numbers => row.width() >= widest.clamp(1, 2),
            _ => row.width() > 0 && !row.is_words() && !is_title(row),
        });
        let start = start.ok_or_else(|| Error::input("it holds no data"))?;
        let has_words_above = self.rows[..start].iter().rposition(|row| row.width() > 0);
        let header = match has_words_above {
            _ if is_stated || self.is_header(start, parameter)? => Some(start),
            Some(above) if self.spans(above, start, parameter.kind)? => Some(above),
            _ => None,
        };
        // In a ragged table an empty row counts, unless it sets off a title.
        let is_gap = |row: &Row| row.line.is_empty() && !self.source.text.starts_with('\n');
        let start = match (header, has_words_above) {
            (Some(header), _) => header + 1,
            (_, None) if parameter.kind == Kind::Ragged => {
                self.rows.iter().take_while(|row| is_gap(row)).count()
            }
            _ => start,
        };
        let mut above = self.rows.drain(..start).collect_vec();
        self.header = header.map(|at| above.remove(at).cells).unwrap_or_default();
        self.header
            .truncate(self.header.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        self.source
            .note_titles(&above.iter().filter(|row| row.width() > 0).map(|row| row.line).collect_vec());
        if !self.header.is_empty() && has_numbers {
            self.take_index();
        }
        self.take_size(parameter.kind)
    }

    /// Whether the row at `at`, which has numbers or is followed by none, is a header all the same.
    fn is_header(&self, at: usize, parameter: Parameter) -> Result<bool> {
        let (row, below) = (&self.rows[at], &self.rows[at + 1..]);
        let (corner, labels) = (row.cells[0].as_str(), &row.cells[1..row.width()]);
        let is_year = |cell: &String| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
        let are_years = labels.len() > 1 && labels.iter().all(is_year) && labels.is_sorted();
        let are_rows = below.iter().filter(|row| row.width() > 0).map(|row| &row.cells[0]).eq(labels);
        let is_wide = labels.len() > 2 || (labels.len() == 2 && parameter.kind == Kind::Table);
        let do_count = is_wide && count_up(labels.iter());
        // Sizes or times, such as 10, 20, 50. A square table is whole as it stands.
        let is_rising =
            labels.iter().map(|cell| whole_number(cell)).is_sorted_by(|a, b| a.is_some() && a < b);
        let are_steps =
            is_rising && labels.len() > 2 && parameter.kind == Kind::Table && labels.len() != below.len() + 1;
        let is_first = self.rows[..at].iter().all(|above| above.width() < row.width());
        let names = [parameter.name, parameter.name.trim_end_matches('s'), "name", "id", "from", "source"];
        let doubt = match parameter.kind {
            _ if row.is_settled() || !is_first || below.iter().all(|row| row.width() == 0) => {
                return Ok(false);
            }
            Kind::Set if row.is_words() => {
                let is_name = row.cells.iter().any(|cell| names.iter().any(|name| is_called(cell, name)));
                if is_name || below.iter().flat_map(|other| &other.cells).any(|cell| row.cells.contains(cell))
                {
                    return Ok(is_name);
                }
                "a header; name it as in FILE:HEADER, or end the line with ` # data`"
            }
            _ if corner.is_empty() => return Ok(are_years || are_rows || count_up(labels.iter())),
            Kind::Set => return Ok(false),
            _ if is_label(corner) && are_rows => return Ok(true),
            _ if is_label(corner) && (are_years || do_count || are_steps) => {
                "a header; empty its first cell, or end the line with ` # data`"
            }
            Kind::Table
                if self.delimiter == ','
                    && corner == "0"
                    && labels.len() > 1
                    && labels.len() != below.len()
                    && count_up(row.cells.iter()) =>
            {
                "the header of pandas; remove it, or end it with ` # data`"
            }
            _ => return Ok(false),
        };
        Err(self.doubt(row, doubt))
    }

    /// Whether the words at `at` head the columns of the row at `first`, or else are a title.
    fn spans(&self, at: usize, first: usize, kind: Kind) -> Result<bool> {
        let (words, row) = (&self.rows[at], &self.rows[first]);
        let has_names = is_label(&row.cells[0]);
        // R and pandas leave out the cell above the names of the rows, and R quotes all that it writes.
        let is_short = words.cells.len() + 1 == row.width()
            && (words.line.starts_with([' ', '"']) || has_names && words.width() > 1);
        let is_doubtful = match has_names {
            true => words.width() == 1 && words.cells.len() > 1,
            false => self.delimiter == ',' && (words.cells.len(), row.width()) == (1, 2),
        };
        if is_doubtful && !is_short && kind == Kind::Table && at + 1 == first {
            return Err(self.doubt(words, "a title, or one header for two columns; give each column its own"));
        }
        Ok(words.is_words() && (is_short || (row.width()..=row.cells.len()).contains(&words.width())))
    }

    /// Drops the numbers that pandas and R put before the rows, under no header.
    fn take_index(&mut self) {
        if self.rows.iter().all(|row| row.width() == 0 || row.width() == self.header.len() + 1)
            && !self.header[0].is_empty()
        {
            self.header.insert(0, String::new());
        }
        let has_names =
            self.column(0).all(|cell| is_number(cell)) && self.column(1).all(|cell| is_label(cell));
        if ["", "Unnamed: 0"].contains(&self.header[0].as_str()) && (has_names || count_up(self.column(0))) {
            self.take_first_column();
        }
    }

    /// Drops a first line that gives the size of the rest, where it cannot be a row as well.
    fn take_size(&mut self, kind: Kind) -> Result<()> {
        let Some((first, rest)) = self.rows.split_first() else { return Ok(()) };
        let rest = rest.iter().filter(|row| row.width() > 0);
        let (height, width) = (rest.clone().count(), rest.clone().map(Row::width).max().unwrap_or(0));
        let words = first.cells.iter().flat_map(|cell| cell.split_whitespace());
        let mut ends =
            rest.flat_map(|row| row.cells.iter().take(2).map(|end| end.parse().unwrap_or(usize::MAX)));
        let is_size = match words.map(str::parse).collect::<Result<Vec<usize>, _>>().as_deref() {
            _ if height < 2
                || first.is_settled()
                || (!self.header.is_empty() && (self.delimiter != ' ' || width == 1)) =>
            {
                false
            }
            Ok(&[rows]) => rows == height,
            Ok(&[vertices, edges])
                if edges == height
                    && kind != Kind::Ragged
                    && width > 1
                    && ends.all(|end| end <= vertices) =>
            {
                true
            }
            // The items and the capacity of a knapsack.
            Ok(&[rows, _]) if (rows, width, kind, self.delimiter) == (height, 2, Kind::Table, ' ') => true,
            Ok(&[a, b]) => {
                kind != Kind::Set && [(height, width), (width, height), (height, width / 2)].contains(&(a, b))
            }
            _ => false,
        };
        if is_size && (kind == Kind::Ragged || first.width() == width) {
            return Err(self.doubt(first, "the size of what follows; remove it, or end it with ` # data`"));
        } else if is_size {
            self.source.note_skipped(&[self.rows.remove(0).line], "the size of what follows");
        }
        Ok(())
    }
}
