//! The values that are known before solving.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use crate::syntax::{Datum, Type};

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
    /// The tuples laid end to end.
    Listed { arity: usize, tuples: Arc<Vec<i64>> },
}

/// A rectangular array, indexed from 1.
#[derive(Debug)]
pub(crate) struct Table {
    pub shape: Vec<usize>,
    pub entries: Vec<i64>,
}

impl Value {
    /// `datum` as a value of type `ty`, or what is wrong with it.
    pub fn of(datum: &Datum, ty: Type) -> Result<Self, String> {
        let given = match (datum, ty) {
            (&Datum::Integer(value), Type::Integer) | (&Datum::Integer(value @ (0 | 1)), Type::Boolean) => {
                return Ok(Self::Integer(value));
            }
            (&Datum::Range { from, to }, Type::Set) => return Ok(Self::Set(Set::Range(from, to))),
            (Datum::List(members) | Datum::Set { set: members }, Type::Set) => {
                let Table { shape, entries } = Table::of(members)?;
                return match shape[..] {
                    [_] => Ok(Self::Set(Set::of(1, &entries))),
                    [_, arity] if arity > 0 => Ok(Self::Set(Set::of(arity, &entries))),
                    _ => Err("must hold integers, or tuples of them".to_owned()),
                };
            }
            (Datum::List(rows), Type::Table) => return Ok(Self::Table(Arc::new(Table::of(rows)?))),
            (Datum::Integer(value), _) => value.to_string(),
            (Datum::List(_), _) => "a list".to_owned(),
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
            Self::Table(table) => write!(f, "a table of {}", table.shape.iter().format(" by ")),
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

    /// The number of members, or `u64::MAX` if it is more.
    pub fn len(&self) -> u64 {
        match *self {
            Self::Range(first, last) if last < first => 0,
            Self::Range(first, last) => last.abs_diff(first).saturating_add(1),
            Self::Listed { arity, ref tuples } => (tuples.len() / arity) as u64,
        }
    }

    pub fn arity(&self) -> usize {
        match *self {
            Self::Range(..) => 1,
            Self::Listed { arity, .. } => arity,
        }
    }

    /// Writes the member at `position` over `tuple`.
    #[inline]
    pub fn read(&self, position: u64, tuple: &mut [i64]) {
        match self {
            Self::Range(first, _) => tuple[0] = first.wrapping_add_unsigned(position),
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
        let (arity, tuples) = match self {
            &Self::Range(first, last) => {
                return tuple
                    .first()
                    .filter(|value| (first..=last).contains(value))
                    .map(|v| v.abs_diff(first));
            }
            Self::Listed { arity, tuples } => (*arity, tuples),
        };
        let mut candidates = 0..tuples.len() / arity;
        while !candidates.is_empty() {
            let middle = candidates.start.midpoint(candidates.end);
            match tuples[middle * arity..][..arity].cmp(tuple) {
                std::cmp::Ordering::Less => candidates.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle as u64),
                std::cmp::Ordering::Greater => candidates.end = middle,
            }
        }
        None
    }
}

impl Table {
    fn of(rows: &[Datum]) -> Result<Self, String> {
        let mut table = Self { shape: vec![rows.len()], entries: Vec::new() };
        let mut first = rows.first();
        while let Some(Datum::List(row)) = first {
            table.shape.push(row.len());
            first = row.first();
        }
        for (number, row) in (1..).zip(rows) {
            if !flatten(row, &table.shape[1..], &mut table.entries) {
                return Err(format!("must be a rectangle of integers, which its item {number} spoils"));
            }
        }
        Ok(table)
    }
}

/// Whether `datum` has `shape`.
fn flatten(datum: &Datum, shape: &[usize], entries: &mut Vec<i64>) -> bool {
    match (datum, shape) {
        (&Datum::Integer(entry), []) => {
            entries.push(entry);
            true
        }
        (Datum::List(rows), [length, inner @ ..]) => {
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
