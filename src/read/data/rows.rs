//! A text as rows of cells, without its comments and rules.

use super::number::{is_label, is_number};
use crate::error::{Error, Result};
use crate::limits;
use crate::read::line::{is_comment, is_dashes, is_fence, is_rule};
use crate::read::records;
use crate::read::source::{Source, head, offset, quoted};

/// What reading may take for a byte of text, as cells and then as data.
pub(super) const BYTES_PER_BYTE: u64 = 64;

pub(super) struct Row<'a> {
    pub line: &'a str,
    pub cells: Vec<String>,
}

pub(super) struct Sheet<'s, 'a> {
    pub source: &'s Source,
    pub delimiter: char,
    pub header: Vec<String>,
    pub rows: Vec<Row<'a>>,
}

/// The first of the usual marks that stands between numbers, or in most lines. Failing all, a space.
pub(super) fn delimiter(text: &str) -> char {
    let lines =
        text.lines().map(|line| head(line).trim_end()).filter(|line| !line.is_empty() && !is_remark(line));
    let unquoted = |line: &str| line.split('"').step_by(2).collect::<String>();
    let lines: Vec<String> = lines.take(64).map(|line| unquoted(without_remark(line))).collect();
    let parts = |&mark: &char| {
        let parted = || lines.iter().filter(|line| line.contains(mark));
        2 * parted().count() > lines.len()
            || parted().any(|line| !line.contains(char::is_alphabetic) && line.trim_start().contains(mark))
    };
    ['\t', ';', '|', ','].into_iter().find(parts).unwrap_or(' ')
}

/// `#1` and `$12` are cells.
fn is_remark(line: &str) -> bool {
    let is_cell = line
        .trim_start_matches([' ', '"'])
        .get(1..)
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    (is_comment(line) && !is_cell) || is_fence(line)
}

/// `line` without the comment that ends it. A `#` without words after it is a cell.
pub(super) fn without_remark(line: &str) -> &str {
    let starts = [" # ", "\t# ", " // ", " % "].iter().filter_map(|mark| line.rfind(mark));
    let has_words = |remark: &str| remark.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1);
    let remark = starts.filter(|&at| has_words(&line[at + 3..]) && !line[..at].trim().is_empty()).min();
    &line[..remark.unwrap_or(line.len())]
}

impl<'s, 'a> Sheet<'s, 'a> {
    /// Without comments, rules, and the empty columns before a table.
    pub fn of(source: &'s Source, text: &'a str, delimiter: char) -> Result<Self> {
        let mut rows = split(source, text, delimiter)?;
        let is_marked = |line: &str| line.starts_with("# ") || line.starts_with("//");
        let is_named = |row: &Row| delimiter != ' ' && row.has_numbers() && is_label(&row.cells[0]);
        if let Some(named) = rows.iter().find(|row| is_named(row) && !is_marked(row.line))
            && let Some(row) = rows
                .iter()
                .skip(1)
                .find(|row| is_marked(row.line) && is_named(row) && row.width() == named.width())
        {
            let doubt = "may be a comment or a row; remove it, or put its first cell in quotes";
            return Err(source.error(row.line, format_args!("{} {doubt}", quoted(row.line))));
        }
        rows.retain(|Row { line, .. }| {
            // `#B,3` and `% done,3` are rows.
            let is_row = delimiter != ' ' && line.contains(delimiter) && !is_marked(line);
            !(is_remark(line) && !is_row || is_rule(line) || is_dashes(line) || line.contains("|-|"))
        });
        let margin = rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min();
        rows.iter_mut().for_each(|row| drop(row.cells.drain(..row.cells.len().min(margin.unwrap_or(0)))));
        Ok(Self { source, delimiter, header: Vec::new(), rows })
    }

    pub fn column(&self, at: usize) -> impl Iterator<Item = &String> + Clone {
        self.rows.iter().filter(|row| row.width() > 0).filter_map(move |row| row.cells.get(at))
    }

    pub fn take_first_column(&mut self) -> Vec<String> {
        self.header.drain(..self.header.len().min(1));
        self.rows.iter_mut().filter(|row| row.width() > 0).map(|row| row.cells.remove(0)).collect()
    }

    pub fn doubt(&self, row: &Row, other_meaning: &str) -> Error {
        self.source.error(row.line, format_args!("{} may be data or {other_meaning}", quoted(row.line)))
    }
}

/// An empty line is a row without cells.
pub(super) fn split<'a>(source: &Source, text: &'a str, delimiter: char) -> Result<Vec<Row<'a>>> {
    limits::require_memory(BYTES_PER_BYTE * text.len() as u64, "reading it")?;
    let mut rows = Vec::new();
    let empty =
        |breaks: &'a str| (0..breaks.len()).map(move |at| Row { line: &breaks[at..at], cells: Vec::new() });
    records::each(source, text, delimiter, |lines, fields| {
        let line = lines.trim_matches('\n');
        rows.extend(empty(&lines[..offset(lines, line)]));
        let remark = &line[without_remark(line).len()..];
        fields.truncate(fields.len().saturating_sub(if remark.contains('"') {
            0
        } else {
            remark.matches(delimiter).count()
        }));
        let cells = fields.iter().map(|cell| without_remark(cell).trim());
        let cells = cells.filter(|cell| delimiter != ' ' || !cell.is_empty()).map(String::from).collect();
        rows.extend(
            (!is_fence(line) && !line.trim_start_matches('"').starts_with("sep="))
                .then_some(Row { line, cells }),
        );
        Ok(())
    })?;
    rows.extend(empty(&text[text.trim_end_matches('\n').len()..]).skip(1));
    Ok(rows)
}

impl Row<'_> {
    /// Its cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    pub fn has_numbers(&self) -> bool {
        self.cells.iter().any(|cell| is_number(cell))
    }

    /// A slip such as `1O`, alone on its line, is no word.
    pub fn is_words(&self) -> bool {
        let is_slip = self.width() == 1
            && self.cells[0].starts_with(|c: char| c.is_ascii_digit())
            && !self.cells[0].contains(' ');
        self.width() > 0 && !is_slip && self.cells.iter().all(|cell| cell.is_empty() || is_label(cell))
    }

    /// Whether the user has said that it is no header or size.
    pub fn is_settled(&self) -> bool {
        self.line.trim_end().ends_with("# data")
    }
}
