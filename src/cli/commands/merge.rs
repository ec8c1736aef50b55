//! `queenc merge`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use itertools::Itertools;
use serde::Deserialize;

use super::count::Teller;
use crate::board::{Notation, Square};
use crate::check::{Answer, Evidence, Outcome, Solution};
use crate::cli::args::OutputArgs;
use crate::cli::json::{Entry, Value};
use crate::cli::shard::{self, Piece, Task};
use crate::cli::show::Presenter;
use crate::cli::{Exit, session};
use crate::compile::{Statement, Subject};
use crate::error::{Error, Result};
use crate::model::{Array, Domain, Indices};
use crate::solve::Solver;
use crate::text;

/// Join the JSON results of all the pieces of a `--shard` job
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  parallel queenc count 18 --shard {}/16 -o piece-{}.json ::: $(seq 16)
  queenc merge piece-*.json")]
pub(in crate::cli) struct Merge {
    /// The results; a file may hold several
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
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
    values: BTreeMap<String, Vec<Entry>>,
}

impl Merge {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let mut pieces: Vec<Stored> = self.files.iter().map(|file| read(file)).flatten_ok().try_collect()?;
        pieces.sort_by_key(|piece| piece.shard.index);
        require_whole(&pieces)?;
        let job = &pieces[0].shard.job;
        let statement = Statement::deserialize(&job.problem)
            .map_err(|cause| Error::input(format!("{}: {cause}", pieces[0].file)))?;
        let loaded = statement.load()?;
        let inputs = self.files.iter().map(PathBuf::as_path).collect_vec();
        let says = |outcome| Answer::new(outcome, Solver::Backtrack, Evidence::Solver);
        match job.task {
            Task::Count => {
                let mut teller = Teller::new(
                    loaded.subject().board_size(),
                    self.output.json,
                    self.output.output.as_deref(),
                    &inputs,
                )?;
                teller.tell(&says(Outcome::Exhausted), Some(total(&pieces)?))
            }
            Task::Solve => {
                let solved = pieces.iter().find(|piece| piece.status == "solved");
                let solution = solved.map(|piece| piece.solution(loaded.subject())).transpose()?;
                let answer = says(solution.map_or(Outcome::Infeasible, Outcome::Solved));
                Presenter::new(loaded, Notation::Pair, &self.output, &inputs)?.conclude(&answer)
            }
        }
    }
}

fn read(path: &Path) -> Result<Vec<Stored>> {
    let file = path.display().to_string();
    let refuse = |why: String| Error::input(format!("{file}: {why}"));
    let text = text::load(path)?;
    if text.trim().is_empty() {
        return Err(refuse("it is empty, so its piece is unfinished; run that piece again".to_owned()));
    }
    let results = serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Value>().map(|result| {
        let result = result.map_err(|cause| {
            refuse(format!("it is not a whole JSON result ({cause}); run the piece with --json"))
        })?;
        match result["shard"]["version"].as_u64() {
            Some(version) if version == u64::from(shard::VERSION) => {}
            Some(version) => {
                return Err(refuse(format!("its format version is {version}; use a newer queenc")));
            }
            None => {
                return Err(refuse(
                    "it is not the result of a finished --shard run of `count` or `solve`".to_owned(),
                ));
            }
        }
        let stored =
            Stored::deserialize(result).map_err(|cause| refuse(format!("it is damaged: {cause}")))?;
        Ok(Stored { file: file.clone(), ..stored })
    });
    results.collect()
}

/// `pieces` is sorted, and not empty.
fn require_whole(pieces: &[Stored]) -> Result<()> {
    let first = &pieces[0];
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

fn total(pieces: &[Stored]) -> Result<(u128, u32)> {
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
        Some(0) => Ok((weight, divisor)),
        _ => Err(Error::input("the pieces do not add up to a whole count, so one of them is damaged")),
    }
}

impl Stored {
    /// Checks the stored solution afresh.
    fn solution(&self, subject: Subject<'_>) -> Result<Solution> {
        let arrays = self.values.iter().map(|(name, entries)| {
            let indices = match entries.first().map_or(1, |entry| entry.index.len()) {
                0 => Indices::Grid(Vec::new()),
                arity => Indices::Listed {
                    arity,
                    tuples: Arc::new(entries.iter().flat_map(|entry| entry.index.clone()).collect()),
                },
            };
            let values = entries.iter().map(|entry| match entry.value {
                Value::Boolean(truth) => truth.into(),
                Value::Integer(number) => number,
            });
            // Only models of Booleans can be cut into shards.
            Array { name: name.clone(), domain: Domain::Boolean, indices, values: values.collect() }
        });
        subject
            .check(&self.queens, arrays.collect())
            .map_err(|fault| Error::input(format!("{}: its solution is wrong: {fault}", self.file)))
    }
}
