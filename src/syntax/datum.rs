//! The value of a parameter, as it was given.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Decimal;

/// A list may stand for a set or a table; the parameter's type says which.
///
/// Exports store this, so its JSON must stay readable: `8`, `{"decimal": "2.5"}`, `"Oslo"`, `[[1, 2], [3, 4]]`,
/// `{"from": 1, "to": 8}`, `{"set": [1, 3]}` or `{"rows": ["Oslo"], "columns": [], "cells": [4]}`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Datum {
    Integer(i64),
    Name(String),
    List(Vec<Datum>),
    Range {
        from: i64,
        to: i64,
    },
    Set {
        set: Vec<Datum>,
    },
    /// Not a whole number.
    #[serde(with = "as_text")]
    Decimal(Decimal),
    Labelled(Box<Labelled>),
}

/// A list or a table with names for its rows and for its columns. Either may have none.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Labelled {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub cells: Vec<Datum>,
}

/// What a saved answer says of one variable.
#[derive(Debug, Clone)]
pub(crate) struct Written {
    pub name: String,
    /// The indices and the value of each: integers and names.
    pub elements: Vec<(Vec<Datum>, Datum)>,
    /// The elements that it leaves out are false.
    pub is_sparse: bool,
}

impl Datum {
    pub fn list(integers: impl IntoIterator<Item = i64>) -> Self {
        Self::List(integers.into_iter().map(Self::Integer).collect())
    }

    /// The members of a set, or the rows or entries of a table.
    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Set { set: items } => Some(items),
            Self::Labelled(table) => Some(&table.cells),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<Decimal> {
        match *self {
            Self::Integer(number) => Some(number.into()),
            Self::Decimal(number) => Some(number),
            _ => None,
        }
    }
}

impl From<Decimal> for Datum {
    fn from(number: Decimal) -> Self {
        number.to_integer().map_or(Self::Decimal(number), Self::Integer)
    }
}

/// A name is in quotes unless it is one plain word.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_word = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
                && !["true", "false"].iter().any(|truth| name.eq_ignore_ascii_case(truth))
        };
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Decimal(number) => number.fmt(f),
            Self::Name(name) if is_word(name) => f.write_str(name),
            Self::Name(name) => serde_json::Value::from(name.as_str()).fmt(f),
            Self::Range { from, to } => write!(f, "{from}..{to}"),
            _ => write!(f, "({})", self.items().unwrap_or_default().iter().format(", ")),
        }
    }
}

/// Readers of JSON round its numbers.
mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Decimal;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        decimal: String,
    }

    pub fn serialize<S: Serializer>(number: &Decimal, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { decimal: number.to_string() }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Decimal, D::Error> {
        Stored::deserialize(deserializer)?.decimal.parse().map_err(D::Error::custom)
    }
}
