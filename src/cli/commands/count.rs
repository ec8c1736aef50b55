//! `queenc count`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use clap::Args;

use crate::check::{Answer, Outcome};
use crate::cli::args::SolverArgs;
use crate::cli::destination::{Destination, is_stdout};
use crate::cli::json::{self, Report};
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::session::{self, locked};
use crate::cli::shard::{self, Piece, Task};
use crate::cli::{Exit, note};
use crate::error::{Error, Result, counted};
use crate::search::Shard;
use crate::solve;

/// Count the solutions; with an objective, the optimal ones
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc count 14
  queenc count 8 --unique
  queenc count regions -D region=@puzzle.txt
  queenc count 18 --shard 3/16 -o piece-3.json")]
pub(in crate::cli) struct Count {
    #[arg(help = PROBLEM_HELP, allow_negative_numbers = true)]
    problem: PathBuf,
    /// Count up to the problem's symmetries
    #[arg(long)]
    unique: bool,
    /// Count only piece I of N; `merge` joins the pieces' JSON
    #[arg(long, value_name = "I/N", value_parser = shard::parse)]
    shard: Option<Shard>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Save the result as JSON
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    given: ProblemArgs,
    #[command(flatten)]
    solving: SolverArgs,
}

/// How a count is told.
pub(super) struct Teller {
    n: Option<u32>,
    json: bool,
    piece: Option<Piece>,
    file: Option<Destination>,
}

impl Count {
    pub fn run(self) -> Result<Exit> {
        let mut options = self.solving.options(session::start(self.solving.time_limit));
        (options.up_to_symmetry, options.shard) = (self.unique, self.shard);
        let loaded = self.given.load(&self.problem)?;
        let subject = loaded.subject();
        let inputs = self.given.files(&self.problem);
        let mut teller = Teller::new(subject.board_size(), self.json, self.output.as_deref(), &inputs)?;
        teller.piece = Piece::new(Task::Count, subject, &options);
        let teller = Arc::new(Mutex::new(teller));
        let (abandoned, stopped) = (Arc::clone(&teller), options.clone());
        session::if_abandoned(move || {
            locked(&abandoned).tell(&stopped.stopped(Outcome::Unknown(None)), None)
        });

        let count = solve::count(subject, &options)?;
        session::finish();
        if !count.is_complete && count.at_least() > 0 {
            note(format!("note: {} were found before the stop", counted(count.at_least(), "solution")));
        }
        locked(&teller).tell(&count.ending, count.is_complete.then_some((count.weight, count.divisor)))
    }
}

impl Teller {
    pub fn new(n: Option<u32>, json: bool, output: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        if output.and_then(Path::extension).is_some_and(|extension| !extension.eq_ignore_ascii_case("json")) {
            return Err(Error::input("a count is saved as JSON; end the file's name in .json"));
        }
        let file = output
            .filter(|path| !is_stdout(path))
            .map(|path| Destination::create(path, inputs))
            .transpose()?;
        Ok(Self { n, json: json || output.is_some_and(is_stdout), piece: None, file })
    }

    /// `finished` is the weight and the divisor of a count that ran to its end.
    pub fn tell(&mut self, ending: &Answer, finished: Option<(u128, u32)>) -> Result<Exit> {
        let mut report = Report::new(ending, self.n);
        if let Some((weight, divisor)) = finished {
            report.status = match (weight, &self.piece) {
                (0, None) => "infeasible",
                (0, Some(_)) => "exhausted",
                _ => "solved",
            };
            // A shard's share of the classes need not be a whole number.
            report.count = (self.piece.is_none() || divisor == 1).then(|| weight / u128::from(divisor));
            self.piece
                .iter_mut()
                .for_each(|piece| (piece.weight, piece.divisor) = (Some(weight.to_string()), divisor));
        }
        report.shard = self.piece.as_ref();
        if let Some(file) = self.file.take() {
            file.write_all_with(|out| json::write_line(&report, out))?;
        }
        Destination::stdout().write_all_with(|out| match (finished, report.count) {
            _ if self.json => json::write_line(&report, out),
            (_, Some(count)) => Ok(writeln!(out, "{count}")?),
            (Some(_), None) => Ok(writeln!(
                out,
                "done; classes span shards, so only `merge` can count them, from --json results"
            )?),
            (None, None) => {
                Ok(writeln!(out, "unknown: {}", ending.reason().unwrap_or("the count did not finish"))?)
            }
        })?;
        Ok(if finished.is_some() { Exit::Done } else { Exit::Unknown })
    }
}
