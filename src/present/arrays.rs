//! A model's values as text: each array as rows and matrices, under the ranges of their indices.

use std::fmt;

use itertools::Itertools;

use crate::model::{Array, Domain};
use crate::syntax::{Datum, Unit, named, spelled};

/// More Booleans than this are sparse, if at most one in [`RARE`] is true.
const FEW: usize = 64;
const RARE: usize = 4;

/// Elements that fill a rectangle in the last two indices, and share the others.
struct Block<'a> {
    /// The indices of the first element.
    corner: Vec<i64>,
    rows: Vec<&'a [i64]>,
}

pub(super) fn write(array: &Array, unit: &Unit, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (count, has_names) = (array.values.len(), unit.axes.iter().any(|axis| named(axis).is_some()));
    let is_sparse = || count > FEW && array.values.iter().sum::<i64>() as usize * RARE <= count;
    if array.domain == Domain::Boolean && (has_names || is_sparse()) {
        return write_true(array, unit, f);
    }
    let text = |&value: &i64| unit.datum(value).to_string();
    let width = array.values.iter().map(|value| text(value).chars().count()).max().unwrap_or(0);
    // Only numbers make a range.
    let counts = |from_end| unit.axes.iter().rev().nth(from_end).is_none_or(Option::is_none);
    let stacked = |upper, lower| {
        if counts(0) && counts(1) { Block::stacked(upper, lower) } else { Err((upper, lower)) }
    };
    for block in rows(array, counts(0)).coalesce(stacked) {
        write!(f, "{}{} =", array.name, block.indices(unit))?;
        match block.rows[..] {
            [&[value]] if array.domain == Domain::Boolean && block.corner.is_empty() => {
                writeln!(f, " {}", value == 1)?
            }
            [row] => writeln!(f, " {}", row.iter().map(text).format(" "))?,
            _ => {
                writeln!(f)?;
                block
                    .rows
                    .iter()
                    .try_for_each(|row| writeln!(f, "  {:>width$}", row.iter().map(text).format(" ")))?;
            }
        }
    }
    Ok(())
}

/// The set of the indices that are true, with a line for each first index of several.
fn write_true(array: &Array, unit: &Unit, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let tuples = array
        .values
        .iter()
        .positions(|&value| value == 1)
        .map(|position| unit.indices(&array.indices.tuple(position as u32)))
        .collect_vec();
    write!(f, "{} = {{", array.name)?;
    if tuples.first().is_none_or(|tuple| tuple.len() == 1) {
        return writeln!(f, "{}}}", tuples.iter().flatten().format(", "));
    }
    let lines = tuples.chunk_by(|tuple, next| tuple[0] == next[0]);
    let lines = lines.map(|line| line.iter().cloned().map(Datum::List).join(", "));
    writeln!(f, "\n  {}\n}}", lines.format(",\n  "))
}

/// The runs of elements along which the last index counts up, if it `counts`.
fn rows(array: &Array, counts: bool) -> impl Iterator<Item = Block<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = array.values.get(start..).filter(|rest| !rest.is_empty())?;
        let tuple = |steps: usize| array.indices.tuple((start + steps) as u32);
        let corner = tuple(0);
        let follows = |&steps: &usize| counts && moved(&corner, 1, steps) == Some(tuple(steps));
        let length = 1 + (1..rest.len()).take_while(follows).count();
        start += length;
        Some(Block { corner, rows: vec![&rest[..length]] })
    })
}

/// `tuple` with `steps` added to the index that is `from_end` places from its end.
fn moved(tuple: &[i64], from_end: usize, steps: usize) -> Option<Vec<i64>> {
    let (mut tuple, at) = (tuple.to_vec(), tuple.len().checked_sub(from_end)?);
    tuple[at] = tuple[at].checked_add(steps as i64)?;
    Some(tuple)
}

impl Block<'_> {
    fn stacked(mut self, row: Self) -> Result<Self, (Self, Self)> {
        let is_below = moved(&self.corner, 2, self.rows.len()).as_ref() == Some(&row.corner);
        if !is_below || self.rows[0].len() != row.rows[0].len() {
            return Err((self, row));
        }
        self.rows.extend(row.rows);
        Ok(self)
    }

    /// As in `[2, 1..3, 1..4]`, or nothing for a single variable.
    fn indices(&self, unit: &Unit) -> String {
        let lengths = [self.rows[0].len(), self.rows.len()].into_iter().chain(std::iter::repeat(1));
        let range = |((axis, &first), length): ((usize, &i64), usize)| match length as i64 - 1 {
            0 => spelled(&unit.axis(axis), first).to_string(),
            steps => format!("{first}..{}", first + steps),
        };
        let ranges = self.corner.iter().enumerate().rev().zip(lengths).map(range).collect_vec();
        if ranges.is_empty() { String::new() } else { format!("[{}]", ranges.iter().rev().format(", ")) }
    }
}
