//! The JSON that scripts read. It is streamed, since it is never abridged.

use serde::ser::{SerializeMap, Serializer};
use serde::{Deserialize, Serialize};

use super::piece::{Piece, Task};
use crate::check::{Answer, Evidence, Outcome, Relaxation, Solution};
use crate::compile::Subject;
use crate::lang::{Decimal, Scale};
use crate::model::{Array, Domain};
use crate::solve::Count;
use crate::syntax::{Datum, Unit};

/// A result as the command line's JSON has it, for any [`serde`] format.
///
/// ```
/// use queenc::present::Report;
/// use queenc::{Options, Problem};
///
/// let (board, options) = (Problem::new(4)?, Options::new().lex_first(true));
/// let answer = queenc::solve(&board, &options)?;
/// let json = serde_json::to_value(Report::of_answer(&board, &answer)).unwrap();
/// assert_eq!(json["queens"].to_string(), "[[1,2],[2,4],[3,1],[4,3]]");
/// # Ok::<(), queenc::Error>(())
/// ```
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    n: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u128>,
    #[serde(flatten)]
    solution: Option<&'a Solution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relaxation: Option<&'a Relaxation>,
    solver: &'a str,
    /// An unknown outcome rests on nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Piece>,
}

impl<'a> Report<'a> {
    /// The `answer` that was reached for `subject`.
    pub fn of_answer<'s>(subject: impl Into<Subject<'s>>, answer: &'a Answer) -> Self {
        let subject = subject.into();
        Self {
            n: subject.board_size(),
            shard: Piece::new(Task::Solve, subject, answer),
            ..Self::new(answer, &subject.scale())
        }
    }

    /// The `count` that was reached for `subject`.
    pub fn of_count<'s>(subject: impl Into<Subject<'s>>, count: &'a Count) -> Self {
        let subject = subject.into();
        let shard = Piece::new(Task::Count, subject, &count.ending);
        let mut report = Self {
            n: subject.board_size(),
            count: count.exact(),
            shard,
            ..Self::new(&count.ending, &subject.scale())
        };
        if count.is_complete {
            report.status = match (count.weight, &report.shard) {
                (0, None) => "infeasible",
                (0, Some(_)) => "exhausted",
                _ => "solved",
            };
            if let Some(piece) = &mut report.shard {
                (piece.weight, piece.divisor) = (Some(count.weight.to_string()), count.divisor);
            }
        }
        report
    }

    fn new(answer: &'a Answer, scale: &Scale) -> Self {
        Self {
            status: answer.outcome().name(),
            n: None,
            count: None,
            solution: answer.solution(),
            bound: answer.bound().map(|bound| scale.value(bound)),
            relaxation: answer.relaxation(),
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

/// A [`Report`] without the keys that speak of the problem, `n` and `shard`. Only a solution tells the units of a `bound`.
impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = Report::new(self, &self.solution().map(Solution::scale).unwrap_or_default());
        Report { bound: report.bound.filter(|_| self.solution().is_some()), ..report }.serialize(serializer)
    }
}

/// The keys `queens`, `objective`, `objectives`, `broken` and `values`, as far as the solution has them.
impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if self.placement().is_some() {
            map.serialize_entry("queens", &Listed(|| self.queens()))?;
        }
        let objectives = self.objectives();
        if let Some(first) = objectives.first() {
            map.serialize_entry("objective", first)?;
            map.serialize_entry("objectives", &objectives)?;
        }
        if let Some(broken) = self.broken() {
            map.serialize_entry("broken", broken)?;
        }
        if self.arrays().is_some() {
            map.serialize_entry("values", &ByName(self))?;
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

struct ByName<'a>(&'a Solution);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry<I = i64, V = Value> {
    pub index: Vec<I>,
    pub value: V,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Value {
    Boolean(bool),
    Integer(i64),
}

impl Serialize for ByName<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.with_units().map(|(array, unit): (&Array, &Unit)| {
            let entry = move |(position, &value): (u32, &i64)| Entry {
                index: unit.indices(&array.indices.tuple(position)),
                value: match unit.datum(value) {
                    _ if array.domain == Domain::Boolean => serde_json::Value::from(value == 1),
                    Datum::Name(name) => name.into(),
                    _ => value.into(),
                },
            };
            (&array.name, Listed(move || (0..).zip(&array.values).map(entry)))
        }))
    }
}
