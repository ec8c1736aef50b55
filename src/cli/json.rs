//! The JSON that scripts read. It is streamed, since it is never abridged.

use std::io::{self, Write};

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use super::shard::Piece;
use crate::check::{Answer, Evidence, Outcome, Solution};
use crate::error::Result;
use crate::model::{Array, Domain};

pub(super) fn write_line(value: &impl Serialize, mut out: impl Write) -> Result<()> {
    serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
    Ok(writeln!(out)?)
}

/// What `solve`, `decode`, `count`, `explain` and `merge` have in common.
#[derive(Serialize)]
pub(super) struct Report<'a> {
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub n: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u128>,
    #[serde(flatten)]
    pub solution: Option<Contents<'a>>,
    pub solver: &'a str,
    /// An unknown outcome rests on nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<&'a Piece>,
}

impl<'a> Report<'a> {
    pub fn new(answer: &'a Answer, n: Option<u32>) -> Self {
        Self {
            status: answer.outcome().name(),
            n,
            count: None,
            solution: answer.solution().map(Contents),
            solver: answer.solver(),
            evidence: match answer.outcome() {
                Outcome::Unknown(best) => best.as_ref().map(|_| Evidence::Checked),
                _ => Some(answer.evidence()),
            },
            reason: answer.reason(),
            shard: None,
        }
    }
}

/// The keys `queens`, `objective` and `values`, as far as the solution has them.
pub(super) struct Contents<'a>(pub &'a Solution);

impl Serialize for Contents<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let solution = self.0;
        let mut map = serializer.serialize_map(None)?;
        if solution.placement().is_some() {
            map.serialize_entry("queens", &Listed(|| solution.queens()))?;
        }
        if let Some(objective) = solution.objective() {
            map.serialize_entry("objective", &objective)?;
        }
        if let Some(arrays) = solution.arrays() {
            map.serialize_entry("values", &ByName(arrays))?;
        }
        map.end()
    }
}

/// A list whose items are made as they are written.
struct Listed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Listed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

struct ByName<'a>(&'a [Array]);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub index: Vec<i64>,
    pub value: Value,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Value {
    Boolean(bool),
    Integer(i64),
}

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|array| {
            let entry = move |(position, &value): (u32, &i64)| Entry {
                index: array.indices.tuple(position),
                value: if array.domain == Domain::Boolean {
                    Value::Boolean(value == 1)
                } else {
                    Value::Integer(value)
                },
            };
            (&array.name, Listed(move || (0..).zip(&array.values).map(entry)))
        }))
    }
}
