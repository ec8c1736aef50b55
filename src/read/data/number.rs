//! Numbers as spreadsheets, pandas and R write them, and the words that are none.

use crate::read::tokens::{truth, whole_number};
use crate::syntax::{Datum, Decimal};

/// The number in `cell`, where `point` is the decimal mark. The other mark may part thousands.
pub(in crate::read) fn with_point(cell: &str, point: char) -> Option<Datum> {
    if !cell.contains(['.', ',', '\'', ' '])
        && let Some(whole) = whole_number(cell).or_else(|| truth(cell))
    {
        return Some(Datum::Integer(whole));
    }
    let (whole, fraction) = cell.split_once(point).map_or((cell, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split(['.', ',', '\'', ' ']).collect();
    let first = groups[0].trim_start_matches(['+', '-']);
    let is_grouped = matches!(first.len(), 1..=3)
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let text = groups.concat() + &fraction.map(|fraction| format!(".{fraction}")).unwrap_or_default();
    // With an exponent it was printed from floating point, often with digits that mean nothing.
    let text = if text.contains(['e', 'E']) { text.parse::<f64>().ok()?.to_string() } else { text };
    text.parse::<Decimal>().ok().filter(|_| groups.len() == 1 || is_grouped).map(Datum::from)
}

pub(super) fn is_number(cell: &str) -> bool {
    with_point(cell, '.').or_else(|| with_point(cell, ',')).is_some()
}

/// Whether `cell` says that a value is missing.
pub(super) fn is_missing(cell: &str) -> bool {
    let words = [
        "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "null", "NULL", "None", "<>", "Inf", "inf", "-", "?",
    ];
    cell.is_empty() || words.contains(&cell) || (cell.starts_with('#') && cell.ends_with(['A', '!', '?']))
}

/// Whether `cell` can name a row or a column. A number with a unit, such as `$12`, cannot.
pub(super) fn is_label(cell: &str) -> bool {
    !is_missing(cell) && !is_number(cell.trim_matches([' ', '$', '€', '£', '¥', '%', '(', ')']))
}
