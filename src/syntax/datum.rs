//! The value of a parameter, as it was given.

use serde::{Deserialize, Serialize};

/// A list may stand for a set or a table; the parameter's type says which.
///
/// Exports store this, so its JSON must stay readable: `8`, `[[1, 2], [3, 4]]`,
/// `{"from": 1, "to": 8}` or `{"set": [1, 3]}`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Datum {
    Integer(i64),
    List(Vec<Datum>),
    Range { from: i64, to: i64 },
    Set { set: Vec<Datum> },
}

impl Datum {
    pub fn list(integers: impl IntoIterator<Item = i64>) -> Self {
        Self::List(integers.into_iter().map(Self::Integer).collect())
    }
}
