//! Joins the results of all the shards of a job.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;

use super::json::{Entry, Value};
use super::piece::{self, Piece, Task};
use crate::board::Square;
use crate::check::{Answer, Evidence, Outcome, Solution};
use crate::compile::{Loaded, Statement, Subject};
use crate::error::{Error, Result};
use crate::model::{Array, Domain, Indices};
use crate::read::Input;
use crate::solve::{Count, Solver};
use crate::syntax::{Datum, Written};

/// What the shards of a job come to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Merged {
    /// They were solved. A solution has been checked afresh.
    Answer(Answer),
    /// They were counted.
    Count(Count),
}

/// A piece's result, as it was stored.
#[derive(Deserialize)]
struct Stored {
    #[serde(skip)]
    file: String,
    status: String,
    shard: Piece,
    count: Option<u128>,
    #[serde(default)]
    queens: Vec<Square>,
    #[serde(default)]
    values: BTreeMap<String, Vec<Entry<Datum>>>,
}

/// Joins the JSON [`Report`](crate::present::Report)s of all the shards of a job, and gives its problem too. An
/// input may hold several. A piece that is missing, repeated, unfinished or foreign is an error.
///
/// ```
/// use queenc::present::{Merged, Report};
/// use queenc::read::Input;
/// use queenc::search::Shard;
/// use queenc::{Options, Problem};
///
/// let board = Problem::new(8)?;
/// let mut pieces = Vec::new();
/// for index in 1..=3 {
///     let options = Options::new().shard(Shard::new(index, 3)?);
///     let count = queenc::count(&board, &options)?;
///     let json = serde_json::to_string(&Report::of_count(&board, &count)).unwrap();
///     pieces.push(Input::text(format!("piece {index}"), json));
/// }
/// let (_, Merged::Count(whole)) = queenc::present::merge(pieces)? else { panic!("they were counted") };
/// assert_eq!(whole.exact(), Some(92));
/// # Ok::<(), queenc::Error>(())
/// ```
pub fn merge(results: impl IntoIterator<Item = Input>) -> Result<(Loaded, Merged)> {
    let mut pieces: Vec<Stored> = results.into_iter().map(read).flatten_ok().try_collect()?;
    pieces.sort_by_key(|piece| piece.shard.index);
    require_whole(&pieces)?;
    let job = &pieces[0].shard.job;
    let statement = Statement::deserialize(&job.problem)
        .map_err(|cause| Error::input(format!("{}: {cause}", pieces[0].file)))?;
    let loaded = statement.load()?;
    let says = |outcome| Answer::new(outcome, Solver::Backtrack, Evidence::Solver);
    let merged = match job.task {
        Task::Count => Merged::Count(Count::new(total(&pieces)?, true, says(Outcome::Exhausted))),
        Task::Solve => {
            let solved = pieces.iter().find(|piece| piece.status == "solved");
            let solution = solved.map(|piece| piece.solution(loaded.subject())).transpose()?;
            Merged::Answer(says(solution.map_or(Outcome::Infeasible, Outcome::Solved)))
        }
    };
    Ok((loaded, merged))
}

fn read(input: Input) -> Result<Vec<Stored>> {
    let (file, text) = (input.name(), input.into_string()?);
    let refuse = |why: String| Error::input(format!("{file}: {why}"));
    if text.trim().is_empty() {
        return Err(refuse("it is empty, so its piece is unfinished; run that piece again".to_owned()));
    }
    let results = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>().map(|result| {
        let result = result.map_err(|cause| {
            refuse(format!("it is not a whole JSON result ({cause}); run the piece again, and save its JSON"))
        })?;
        match result["shard"]["version"].as_u64() {
            Some(version) if version == u64::from(piece::VERSION) => {}
            Some(version) => {
                return Err(refuse(format!("its format version is {version}; use a newer queenc")));
            }
            None => {
                return Err(refuse(
                    "it is not the result of a finished shard of `count` or `solve`".to_owned(),
                )
                .with_hint(crate::error::Hint::Shard));
            }
        }
        let stored =
            Stored::deserialize(result).map_err(|cause| refuse(format!("it is damaged: {cause}")))?;
        Ok(Stored { file: file.clone(), ..stored })
    });
    results.collect()
}

/// `pieces` is sorted.
fn require_whole(pieces: &[Stored]) -> Result<()> {
    let first = pieces.first().ok_or_else(|| Error::input("there are no results to merge"))?;
    let count = first.shard.job.pieces;
    for piece in pieces {
        let (file, index) = (&piece.file, piece.shard.index);
        if piece.shard.job != first.shard.job || !(1..=count).contains(&index) {
            return Err(Error::input(format!(
                "{file} is foreign to {}: they differ in problem, command, number of pieces or release",
                first.file
            )));
        }
        match &*piece.status {
            "solved" | "exhausted" => {}
            "unknown" => {
                return Err(Error::input(format!(
                    "{file}: piece {index} of {count} is unfinished; run it again with more time"
                )));
            }
            _ => return Err(Error::input(format!("{file}: its status is damaged"))),
        }
    }
    if let Some((a, b)) = pieces.iter().tuple_windows().find(|(a, b)| a.shard.index == b.shard.index) {
        return Err(Error::input(format!(
            "piece {} of {count} is repeated, in {} and {}",
            a.shard.index, a.file, b.file
        )));
    }
    let is_missing = |index: &u32| pieces.binary_search_by_key(index, |piece| piece.shard.index).is_err();
    match count as usize - pieces.len() {
        0 => Ok(()),
        missing => {
            let named = (1..=count).filter(is_missing).take(10).join(", ");
            Err(Error::input(format!(
                "missing {missing} of the {count} pieces: {named}{}",
                if missing > 10 { ", ..." } else { "" }
            )))
        }
    }
}

fn total(pieces: &[Stored]) -> Result<u128> {
    let divisor = pieces[0].shard.divisor;
    let weight = pieces.iter().try_fold(0u128, |total, piece| {
        let weight = piece.shard.weight.as_deref().and_then(|weight| weight.parse().ok());
        let weight = weight.filter(|&weight| {
            piece.shard.divisor == divisor && piece.count.is_none_or(|count| count == weight)
        });
        let total = weight.and_then(|weight| total.checked_add(weight));
        total.ok_or_else(|| Error::input(format!("{}: its count is damaged", piece.file)))
    })?;
    match weight.checked_rem(divisor.into()) {
        Some(0) => Ok(weight / u128::from(divisor)),
        _ => Err(Error::input("the pieces do not add up to a whole count, so one of them is damaged")),
    }
}

impl Stored {
    /// Checks the stored solution afresh.
    fn solution(&self, subject: Subject<'_>) -> Result<Solution> {
        let values = self.values.iter().map(|(name, entries)| {
            let element = |Entry { index, value }: &Entry<Datum>| match *value {
                Value::Boolean(truth) => (index.clone(), Datum::Integer(truth.into())),
                Value::Integer(number) => (index.clone(), Datum::Integer(number)),
            };
            Written { name: name.clone(), elements: entries.iter().map(element).collect(), is_sparse: false }
        });
        let arrays = match subject {
            Subject::Instance(instance) => instance.arrays(&values.collect_vec()),
            _ => Ok(values.map(numbered).collect()),
        };
        let checked = arrays.and_then(|arrays| subject.front_end().check(&self.queens, arrays));
        checked.map_err(|fault| Error::input(format!("{}: its solution is wrong: {fault}", self.file)))
    }
}

/// Only models of Booleans can be cut into shards.
fn numbered(Written { name, elements, .. }: Written) -> Array {
    let number = |datum: &Datum| if let Datum::Integer(number) = *datum { number } else { i64::MIN };
    let tuples = Arc::new(elements.iter().flat_map(|(index, _)| index).map(number).collect());
    let indices = match elements.first().map_or(1, |(index, _)| index.len()) {
        0 => Indices::Grid(Vec::new()),
        arity => Indices::Listed { arity, tuples },
    };
    Array {
        name,
        domain: Domain::Boolean,
        indices,
        values: elements.iter().map(|(_, value)| number(value)).collect(),
    }
}
