//! What the integers of an expression stand for: themselves, decimals or names.
//!
//! The grounder knows only integers. A decimal is kept as its digits, with a number of places that the parser
//! works out, and a name as its position among the names that it is one of.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use super::{Datum, Decimal};

/// Names, numbered from 1. With none, they stand for the members of an empty set, which fit anywhere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Names {
    list: Vec<String>,
    positions: HashMap<String, i64>,
    /// Someone put them in this order, so their positions may be used as numbers. The words in a column have none.
    pub(super) is_ordered: bool,
    /// If they are those of a column, its first cell that is no number.
    pub(super) first_word: Option<String>,
}

/// The names that some integers stand for, if they do.
pub(crate) type Sort = Option<Arc<Names>>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Unit {
    /// The decimal places of a number, or of the entries of a table.
    pub places: u8,
    /// Likewise their names.
    pub names: Sort,
    /// The names of each index of a table or an array, or of each part of a set's tuples.
    pub axes: Vec<Sort>,
}

/// A number or a name in an answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Field {
    /// A condition is 0 or 1.
    Number(Decimal),
    /// As the model or its data spells it.
    Name(String),
    /// What has no value, such as an entry at an index out of range.
    Blank,
}

impl Field {
    /// An instance of the constraint `name`, as in `row 3` or `day_off (Ana, Mon)`.
    pub(crate) fn write_instance(name: &str, index: &[Self], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match index {
            [] => f.write_str(name),
            [only] => write!(f, "{name} {only}"),
            _ => write!(f, "{name} ({})", index.iter().format(", ")),
        }
    }
}

impl Names {
    /// In the order in which each first comes.
    pub(super) fn of(names: impl IntoIterator<Item = impl Into<String>>, is_ordered: bool) -> Arc<Self> {
        let (mut list, mut positions) = (Vec::new(), HashMap::new());
        for name in names {
            positions.entry(name.into()).or_insert_with_key(|name: &String| {
                list.push(name.clone());
                list.len() as i64
            });
        }
        Arc::new(Self { list, positions, is_ordered, first_word: None })
    }

    pub(super) fn none() -> Sort {
        Some(Self::of([""; 0], true))
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.list.iter().map(String::as_str)
    }

    pub fn name(&self, position: i64) -> Option<&str> {
        Some(self.list.get(usize::try_from(position).ok()?.checked_sub(1)?)?)
    }

    pub fn position(&self, name: &str) -> Option<i64> {
        self.positions.get(name).copied()
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        other.iter().all(|name| self.positions.contains_key(name))
    }

    /// Whether each of its names has the same position among `others`.
    pub(super) fn starts(&self, others: &Self) -> bool {
        others.list.starts_with(&self.list)
    }
}

/// The names of `sort`, unless it has none.
pub(crate) fn named(sort: &Sort) -> Option<&Arc<Names>> {
    sort.as_ref().filter(|names| names.len() > 0)
}

/// A position past either end, such as the day after the last, stays a number.
pub(crate) fn spelled(sort: &Sort, value: i64) -> Datum {
    let name = sort.as_ref().and_then(|names| names.name(value));
    name.map_or(Datum::Integer(value), |name| Datum::Name(name.to_owned()))
}

impl Unit {
    pub(super) fn of(names: Sort) -> Self {
        Self { names, ..Self::default() }
    }

    pub(super) fn decimal(places: u8) -> Self {
        Self { places, ..Self::default() }
    }

    pub(super) fn over(axes: Vec<Sort>) -> Self {
        Self { axes, ..Self::default() }
    }

    pub fn axis(&self, index: usize) -> Sort {
        match &self.axes[..] {
            [Some(none)] if none.len() == 0 => Some(Arc::clone(none)),
            axes => axes.get(index).cloned().flatten(),
        }
    }

    /// What the integer `value` stands for.
    pub fn datum(&self, value: i64) -> Datum {
        match self.places {
            0 => spelled(&self.names, value),
            places => Decimal::of_digits(value, places).into(),
        }
    }

    /// What each of the indices in `tuple` stands for.
    pub fn indices(&self, tuple: &[i64]) -> Vec<Datum> {
        tuple.iter().enumerate().map(|(index, &value)| spelled(&self.axis(index), value)).collect()
    }
}

impl From<Datum> for Field {
    fn from(datum: Datum) -> Self {
        match datum {
            Datum::Name(name) => Self::Name(name),
            other => other.number().map_or(Self::Blank, Self::Number),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
            Self::Blank => "".fmt(f),
        }
    }
}
