//! The values that are known before solving.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::Table;
use crate::model::IntSet;
use crate::syntax::{Constant, Datum, Form, Type};

#[derive(Debug, Clone)]
pub(crate) enum Value {
    /// A condition is 0 or 1.
    Integer(i64),
    Set(Set),
    Table(Arc<Table>),
}

/// A sorted set of tuples, all of one length. An integer is a tuple of one.
#[derive(Debug, Clone)]
pub(crate) enum Set {
    /// Inclusive. Every empty set and every run of integers takes this form.
    Range(i64, i64),
    /// Several runs of integers, each as its first and its position in the set, and then the set's size.
    Runs(Arc<(Vec<(i64, u64)>, u64)>),
    /// The tuples laid end to end.
    Listed { arity: usize, tuples: Arc<Vec<i64>> },
}

impl Value {
    /// `datum` as the value of `constant`, or what is wrong with it.
    pub fn of(datum: &Datum, constant: &Constant) -> Result<Self, String> {
        let (ty, places) = (constant.ty, constant.unit.places);
        let given = match (datum, ty) {
            (Datum::Decimal(number), Type::Integer) if places > 0 => {
                return Ok(Self::Integer(number.scaled(places) as i64));
            }
            (&Datum::Integer(value), Type::Integer) | (&Datum::Integer(value @ (0 | 1)), Type::Boolean) => {
                return Ok(Self::Integer(value));
            }
            (&Datum::Range { from, to }, Type::Set) => return Ok(Self::Set(Set::Range(from, to))),
            (_, Type::Set) if let Some(members) = datum.items() => {
                let (shape, entries) = rectangle(members)?;
                let entries: Option<Vec<i64>> =
                    entries.into_iter().map(|entry| entry.number()?.to_integer()).collect();
                return match (&shape[..], entries) {
                    ([_], Some(entries)) => Ok(Self::Set(Set::of(1, &entries))),
                    (&[_, arity], Some(entries)) if arity > 0 => Ok(Self::Set(Set::of(arity, &entries))),
                    _ => Err("must hold integers, or tuples of them".to_owned()),
                };
            }
            (Datum::List(_) | Datum::Labelled(_), Type::Table) => {
                let rows = datum.items().unwrap_or_default();
                if constant.form != Form::Ragged {
                    rectangle(rows).map_err(|fault| format!("{fault}, unless it is declared `ragged`"))?;
                }
                let table = Table::given(rows, places)?;
                return Ok(Self::Table(table));
            }
            (Datum::Integer(_) | Datum::Decimal(_) | Datum::Name(_), _) => datum.to_string(),
            (Datum::List(_) | Datum::Labelled(_), _) => "a list".to_owned(),
            (Datum::Range { .. } | Datum::Set { .. }, _) => "a set".to_owned(),
        };
        let wanted = if ty == Type::Boolean { "true or false" } else { ty.noun() };
        Err(format!("must be {wanted}, not {given}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Set(Set::Range(first, last)) => write!(f, "{first}..{last}"),
            Self::Set(set) => write!(f, "a set of {}", set.len()),
            Self::Table(table) => table.fmt(f),
        }
    }
}

impl Set {
    /// From tuples laid end to end, in any order.
    pub fn of(arity: usize, tuples: &[i64]) -> Self {
        let tuples: Vec<i64> = tuples.chunks(arity).sorted_unstable().dedup().flatten().copied().collect();
        match tuples[..] {
            [] => Self::Range(1, 0),
            [first, ..]
                if arity == 1 && tuples[tuples.len() - 1].abs_diff(first) == tuples.len() as u64 - 1 =>
            {
                Self::Range(first, tuples[tuples.len() - 1])
            }
            _ => Self::Listed { arity, tuples: Arc::new(tuples) },
        }
    }

    pub fn of_integers(integers: &IntSet) -> Self {
        let (mut starts, mut size) = (Vec::new(), 0u64);
        for run in integers.runs() {
            starts.push((*run.start(), size));
            size = size.saturating_add(Self::Range(*run.start(), *run.end()).len());
        }
        let (first, last) = integers.bounds();
        if integers.has_gaps() { Self::Runs(Arc::new((starts, size))) } else { Self::Range(first, last) }
    }

    /// How many runs or tuples it is kept as.
    pub fn pieces(&self) -> u64 {
        match self {
            Self::Range(..) => 1,
            Self::Runs(runs) => runs.0.len() as u64,
            Self::Listed { .. } => self.len(),
        }
    }

    /// The number of members, or `u64::MAX` if it is more.
    pub fn len(&self) -> u64 {
        match *self {
            Self::Range(first, last) if last < first => 0,
            Self::Range(first, last) => last.abs_diff(first).saturating_add(1),
            Self::Runs(ref runs) => runs.1,
            Self::Listed { arity, ref tuples } => (tuples.len() / arity) as u64,
        }
    }

    pub fn arity(&self) -> usize {
        match *self {
            Self::Range(..) | Self::Runs(_) => 1,
            Self::Listed { arity, .. } => arity,
        }
    }

    /// Writes the member at `position` over `tuple`.
    #[inline]
    pub fn read(&self, position: u64, tuple: &mut [i64]) {
        match self {
            Self::Range(first, _) => tuple[0] = first.wrapping_add_unsigned(position),
            Self::Runs(runs) => {
                let (first, start) = runs.0[runs.0.partition_point(|run| run.1 <= position) - 1];
                tuple[0] = first.wrapping_add_unsigned(position - start);
            }
            Self::Listed { arity, tuples } => {
                tuple.copy_from_slice(&tuples[position as usize * arity..][..*arity])
            }
        }
    }

    /// Appends the member at `position` to `tuples`.
    pub fn append(&self, position: u64, tuples: &mut Vec<i64>) {
        let start = tuples.len();
        tuples.resize(start + self.arity(), 0);
        self.read(position, &mut tuples[start..]);
    }

    pub fn position(&self, tuple: &[i64]) -> Option<u64> {
        match *self {
            Self::Range(first, last) => tuple
                .first()
                .filter(|value| (first..=last).contains(value))
                .map(|value| value.abs_diff(first)),
            Self::Runs(ref runs) => {
                let next = runs.0.partition_point(|run| run.0 <= tuple[0]);
                let (first, start) = runs.0[next.checked_sub(1)?];
                let position = start + tuple[0].abs_diff(first);
                (position < runs.0.get(next).map_or(runs.1, |run| run.1)).then_some(position)
            }
            Self::Listed { arity, ref tuples } => {
                let position = count_leading(arity, tuples, |member| member < tuple);
                (tuples.get(position * arity..(position + 1) * arity) == Some(tuple))
                    .then_some(position as u64)
            }
        }
    }

    /// Its members as rows. It must be short enough to list.
    pub fn rows(&self) -> Vec<Vec<i64>> {
        let row_at = |position| {
            let mut row = Vec::new();
            self.append(position, &mut row);
            row
        };
        (0..self.len()).map(row_at).collect()
    }

    /// Its members, which are integers.
    pub fn integers(&self) -> IntSet {
        match self {
            &Self::Range(first, last) => IntSet::range(first, last),
            Self::Runs(runs) => {
                let ends = runs.0[1..].iter().map(|run| run.1).chain([runs.1]);
                let run = |(&(first, start), end): (&(i64, u64), u64)| {
                    first..=first.wrapping_add_unsigned(end - start - 1)
                };
                IntSet::of_runs(runs.0.iter().zip(ends).map(run))
            }
            Self::Listed { tuples, .. } => tuples.iter().copied().collect(),
        }
    }
}

/// The positions of those of the sorted `tuples` that start with `prefix`.
pub(crate) fn starting_with(arity: usize, tuples: &[i64], prefix: &[i64]) -> Range<usize> {
    count_leading(arity, tuples, |member| &member[..prefix.len()] < prefix)
        ..count_leading(arity, tuples, |member| &member[..prefix.len()] <= prefix)
}

/// How many of the `tuples` pass `test`, given that those come first.
fn count_leading(arity: usize, tuples: &[i64], test: impl Fn(&[i64]) -> bool) -> usize {
    let mut open = 0..tuples.len() / arity;
    while !open.is_empty() {
        let middle = open.start.midpoint(open.end);
        open =
            if test(&tuples[middle * arity..][..arity]) { middle + 1..open.end } else { open.start..middle };
    }
    open.start
}

/// The extent of each dimension, and the entries row by row.
fn rectangle(rows: &[Datum]) -> Result<(Vec<usize>, Vec<&Datum>), String> {
    let (mut shape, mut entries) = (vec![rows.len()], Vec::new());
    let mut first = rows.first();
    while let Some(row) = first.and_then(Datum::items) {
        shape.push(row.len());
        first = row.first();
    }
    for (number, row) in (1..).zip(rows) {
        if !flatten(row, &shape[1..], &mut entries) {
            return Err(format!("must be a rectangle of integers, which its item {number} spoils"));
        }
    }
    Ok((shape, entries))
}

/// Whether `datum` has `shape`.
fn flatten<'d>(datum: &'d Datum, shape: &[usize], entries: &mut Vec<&'d Datum>) -> bool {
    match (datum.items(), shape) {
        (None, []) => {
            entries.push(datum);
            true
        }
        (Some(rows), [length, inner @ ..]) => {
            rows.len() == *length && rows.iter().all(|row| flatten(row, inner, entries))
        }
        _ => false,
    }
}

/// A number of indices, in words.
pub(crate) struct IndexCount(pub usize);

impl fmt::Display for IndexCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            0 => f.write_str("no index"),
            1 => f.write_str("1 index"),
            count => write!(f, "{count} indices"),
        }
    }
}
