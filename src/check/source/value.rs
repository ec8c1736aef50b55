//! The checker's sets and tables.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use crate::syntax::{Datum, Decimal, Type};

#[derive(Clone)]
pub(super) enum Value {
    Number(Decimal),
    Set(Members),
    Table(Rc<Table>),
}

/// The tuples of a set, in order. An integer is a tuple of one.
#[derive(Clone)]
pub(super) enum Members {
    Between(i64, i64),
    /// Ranges that lie apart, each after the number of members before it.
    Ranges(Rc<[(usize, i64, i64)]>),
    Sorted(Rc<[Vec<i64>]>),
}

pub(super) struct Table {
    /// Numbers, or tables.
    pub items: Vec<Value>,
    /// The length of its rows, if they have one.
    pub columns: Option<usize>,
}

impl Value {
    pub fn given(datum: &Datum, ty: Type) -> Self {
        match (datum, datum.items()) {
            (&Datum::Range { from, to }, _) => Self::Set(Members::Between(from, to)),
            (_, Some(members)) if ty == Type::Set => {
                Self::Set(members.iter().map(leaves).collect::<BTreeSet<_>>().into())
            }
            (_, Some(items)) => Self::table(items.iter().map(|item| Self::given(item, ty)).collect()),
            (_, None) => Self::Number(datum.number().unwrap_or_default()),
        }
    }

    pub fn table(items: Vec<Self>) -> Self {
        let length = |item: &Self| if let Self::Table(row) = item { Some(row.items.len()) } else { None };
        let columns = items.iter().map(length).all_equal_value().ok().flatten();
        Self::Table(Rc::new(Table { items, columns }))
    }

    /// The entry, or the row, of a table.
    pub fn at(&self, indices: &[i64]) -> Option<&Self> {
        indices.iter().try_fold(self, |value, &index| match value {
            Self::Table(table) => table.items.get(usize::try_from(index).ok()?.checked_sub(1)?),
            _ => None,
        })
    }

    pub fn amount(&self) -> Option<Decimal> {
        if let Self::Number(amount) = *self { Some(amount) } else { None }
    }

    pub fn number(&self) -> Option<i64> {
        self.amount()?.to_integer()
    }

    /// All the entries of a table, or the two ends of a set.
    pub fn amounts(&self) -> Vec<Decimal> {
        match self {
            &Self::Number(amount) => vec![amount],
            Self::Set(members) if members.count() == 0 => Vec::new(),
            Self::Set(members) => <[i64; 2]>::from(members.ends()).map(Decimal::from).into(),
            Self::Table(table) => table.items.iter().flat_map(Self::amounts).collect(),
        }
    }

    /// The entries of a table with one index, each times 10 to the power of `places`.
    pub fn digits(&self, places: u8) -> Option<Vec<i64>> {
        let Self::Table(table) = self else { return None };
        table.items.iter().map(|item| item.amount()?.scaled(places).try_into().ok()).collect()
    }
}

fn leaves(datum: &Datum) -> Vec<i64> {
    match datum {
        Datum::Integer(number) => vec![*number],
        other => other.items().unwrap_or_default().iter().flat_map(leaves).collect(),
    }
}

impl Members {
    /// All that lies in any of the inclusive `ranges`.
    pub fn within(ranges: Vec<(i64, i64)>) -> Self {
        let joined =
            ranges.into_iter().filter(|(first, last)| first <= last).sorted().coalesce(|low, high| {
                if high.0 <= low.1 { Ok((low.0, low.1.max(high.1))) } else { Err((low, high)) }
            });
        let mut count = 0usize;
        let counted = joined.map(|(first, last)| {
            let before = count;
            count = count.saturating_add(Self::Between(first, last).count());
            (before, first, last)
        });
        Self::Ranges(counted.collect())
    }

    /// Its integers as inclusive ranges.
    pub fn ranges(&self) -> Vec<(i64, i64)> {
        match self {
            &Self::Between(first, last) => vec![(first, last)],
            Self::Ranges(ranges) => ranges.iter().map(|&(_, first, last)| (first, last)).collect(),
            Self::Sorted(tuples) => tuples.iter().map(|tuple| (tuple[0], tuple[0])).collect(),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            &Self::Between(first, last) => {
                (i128::from(last) - i128::from(first) + 1).clamp(0, usize::MAX as i128) as usize
            }
            Self::Ranges(ranges) => ranges.last().map_or(0, |&(before, first, last)| {
                before.saturating_add(Self::Between(first, last).count())
            }),
            Self::Sorted(tuples) => tuples.len(),
        }
    }

    /// The length of its tuples.
    pub fn width(&self) -> usize {
        match self {
            Self::Between(..) | Self::Ranges(_) => 1,
            Self::Sorted(tuples) => tuples.first().map_or(1, Vec::len),
        }
    }

    /// Its least and greatest integer.
    pub fn ends(&self) -> (i64, i64) {
        match self {
            &Self::Between(first, last) => (first, last),
            Self::Ranges(ranges) => {
                ranges.first().zip(ranges.last()).map_or((1, 0), |(low, high)| (low.1, high.2))
            }
            Self::Sorted(tuples) => {
                tuples.first().zip(tuples.last()).map_or((1, 0), |(first, last)| (first[0], last[0]))
            }
        }
    }

    /// How many members come before `tuple`, if it is one.
    pub fn rank(&self, tuple: &[i64]) -> Option<usize> {
        match (self, tuple) {
            (&Self::Between(first, last), &[number]) if (first..=last).contains(&number) => {
                Some(number.abs_diff(first) as usize)
            }
            (Self::Ranges(ranges), &[number]) => {
                let &(before, first, last) = ranges.get(ranges.partition_point(|range| range.2 < number))?;
                Some(before + Self::Between(first, last).rank(tuple)?)
            }
            (Self::Between(..) | Self::Ranges(_), _) => None,
            (Self::Sorted(tuples), _) => tuples.binary_search_by(|member| member[..].cmp(tuple)).ok(),
        }
    }

    /// Writes the member of this `rank` to `tuple`, which has the set's width.
    pub fn read(&self, rank: usize, tuple: &mut [i64]) {
        match self {
            Self::Between(first, _) => tuple[0] = first.wrapping_add(rank as i64),
            Self::Ranges(ranges) => {
                let (before, first, _) = ranges[ranges.partition_point(|range| range.0 <= rank) - 1];
                tuple[0] = first.wrapping_add((rank - before) as i64);
            }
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
