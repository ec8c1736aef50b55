//! Reads a grid of letters or numbers as a table.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::syntax::Datum;

/// A row for each line. Cells have commas, semicolons, tabs or spaces between them, or else each
/// character is one.
pub(super) fn parse(text: &str) -> Result<Datum> {
    let separator = [',', ';', '\t'].into_iter().find(|&separator| {
        // A tab at either end of a line is only indentation.
        text.lines().any(|line| line.trim().contains(separator))
    });
    let is_spaced = text.lines().any(|line| line.trim().contains(char::is_whitespace));
    let mut rows: Vec<Vec<&str>> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let row: Vec<&str> = match separator {
            Some(separator) => line.split(separator).map(|cell| cell.trim().trim_matches('"')).collect(),
            None if is_spaced => line.split_whitespace().collect(),
            None => line.trim().split_inclusive(|_| true).collect(),
        };
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let (found, expected) = (row.len(), first.len());
            return Err(Error::input(format!(
                "the rows of a grid have one length, but line {number} has {found} cells and the first has {expected}"
            )));
        }
        rows.push(row);
    }
    if rows.is_empty() {
        return Err(Error::input("there is no grid here"));
    }
    number_cells(&rows)
}

/// A number keeps its value and a blank is 0. Other labels are numbered after the greatest number,
/// in alphabetical order.
pub(super) fn number_cells(rows: &[Vec<&str>]) -> Result<Datum> {
    let cells = || rows.iter().flatten().copied();
    let number = |cell: &str| if matches!(cell, "" | "." | "_") { Some(0) } else { cell.parse::<i64>().ok() };
    let is_numeric = |cell: &&str| cell.contains(|c: char| c.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    let labels: Vec<&str> =
        cells().filter(|cell| number(cell).is_none()).collect::<BTreeSet<_>>().into_iter().collect();
    if let Some(cell) = labels.iter().copied().find(is_numeric) {
        return Err(Error::input(format!("the cell `{cell}` is a number, but not an integer of 64 bits")));
    }
    let greatest = cells().filter_map(number).fold(0, i64::max);
    if greatest.checked_add(labels.len() as i64).is_none() {
        return Err(Error::input(format!("no numbers after {greatest} are left for the labels")));
    }
    let value = |&cell: &&str| {
        number(cell).unwrap_or_else(|| greatest + labels.partition_point(|&label| label <= cell) as i64)
    };
    Ok(Datum::List(rows.iter().map(|row| Datum::list(row.iter().map(value))).collect()))
}
