//! The checker's sets and tables.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::syntax::{Datum, Type};

#[derive(Clone)]
pub(super) enum Value {
    Number(i64),
    Set(Members),
    Table(Rc<Table>),
}

/// The tuples of a set, in order. An integer is a tuple of one.
#[derive(Clone)]
pub(super) enum Members {
    Between(i64, i64),
    Sorted(Rc<[Vec<i64>]>),
}

pub(super) struct Table {
    pub extents: Vec<usize>,
    pub entries: Vec<i64>,
}

impl Value {
    pub fn given(datum: &Datum, ty: Type) -> Self {
        match (datum, ty) {
            (&Datum::Integer(number), _) => Self::Number(number),
            (&Datum::Range { from, to }, _) => Self::Set(Members::Between(from, to)),
            (Datum::List(members), Type::Set) | (Datum::Set { set: members }, _) => {
                Self::Set(members.iter().map(leaves).collect::<BTreeSet<_>>().into())
            }
            (Datum::List(_), _) => {
                Self::Table(Rc::new(Table { extents: extents(datum), entries: leaves(datum) }))
            }
        }
    }
}

fn leaves(datum: &Datum) -> Vec<i64> {
    match datum {
        Datum::Integer(number) => vec![*number],
        Datum::List(items) => items.iter().flat_map(leaves).collect(),
        Datum::Range { .. } | Datum::Set { .. } => Vec::new(),
    }
}

fn extents(datum: &Datum) -> Vec<usize> {
    let Datum::List(rows) = datum else { return Vec::new() };
    std::iter::once(rows.len()).chain(rows.first().into_iter().flat_map(extents)).collect()
}

impl Members {
    pub fn count(&self) -> usize {
        match self {
            &Self::Between(first, last) => {
                (i128::from(last) - i128::from(first) + 1).clamp(0, usize::MAX as i128) as usize
            }
            Self::Sorted(tuples) => tuples.len(),
        }
    }

    /// The length of its tuples.
    pub fn width(&self) -> usize {
        match self {
            Self::Between(..) => 1,
            Self::Sorted(tuples) => tuples.first().map_or(1, Vec::len),
        }
    }

    /// How many members come before `tuple`, if it is one.
    pub fn rank(&self, tuple: &[i64]) -> Option<usize> {
        match (self, tuple) {
            (&Self::Between(first, last), &[number]) if (first..=last).contains(&number) => {
                Some(number.abs_diff(first) as usize)
            }
            (Self::Between(..), _) => None,
            (Self::Sorted(tuples), _) => tuples.binary_search_by(|member| member[..].cmp(tuple)).ok(),
        }
    }

    /// Writes the member of this `rank` to `tuple`, which has the set's width.
    pub fn read(&self, rank: usize, tuple: &mut [i64]) {
        match self {
            Self::Between(first, _) => tuple[0] = first.wrapping_add(rank as i64),
            Self::Sorted(tuples) => tuple.copy_from_slice(&tuples[rank]),
        }
    }

    pub fn member(&self, rank: usize) -> Vec<i64> {
        let mut tuple = vec![0; self.width()];
        self.read(rank, &mut tuple);
        tuple
    }
}

impl From<BTreeSet<Vec<i64>>> for Members {
    fn from(tuples: BTreeSet<Vec<i64>>) -> Self {
        Self::Sorted(tuples.into_iter().collect())
    }
}

impl Table {
    pub fn get(&self, indices: &[i64]) -> Option<i64> {
        let mut position = 0;
        for (&index, &extent) in indices.iter().zip(&self.extents) {
            let index = usize::try_from(index).ok().filter(|index| (1..=extent).contains(index))?;
            position = position * extent + index - 1;
        }
        self.entries.get(position).copied().filter(|_| indices.len() == self.extents.len())
    }
}
