//! `queenc count`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use clap::Args;
use queenc::present::Report;
use queenc::search::Shard;
use queenc::{Loaded, Options, Result};

use crate::cli::args::IfGiven;
use crate::cli::args::SolverArgs;
use crate::cli::bad_input;
use crate::cli::destination::{Destination, is_stdout};
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::session::{self, locked};
use crate::cli::{Exit, note};
use crate::wording::counted;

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
    #[arg(long, value_name = "I/N")]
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

/// Prints and saves a count.
pub(super) struct CountPrinter {
    loaded: Loaded,
    json: bool,
    file: Option<Destination>,
}

impl Count {
    pub fn run(self) -> Result<Exit> {
        let options = self.solving.options(session::start(self.solving.time_limit));
        let options = options.up_to_symmetry(self.unique).if_given(self.shard, Options::shard);
        let loaded = self.given.load(&self.problem)?;
        let inputs = self.given.files(&self.problem);
        let printer = CountPrinter::new(loaded.clone(), self.json, self.output.as_deref(), &inputs)?;
        let printer = Arc::new(Mutex::new(printer));
        let (abandoned, stopped) = (Arc::clone(&printer), options.clone());
        session::if_abandoned(move || locked(&abandoned).conclude(&queenc::Count::abandoned(&stopped)));

        let count = queenc::count(&loaded, &options)?;
        session::finish();
        if !count.is_complete() && count.at_least() > 0 {
            note(format!("note: {} were found before the stop", counted(count.at_least(), "solution")));
        }
        locked(&printer).conclude(&count)
    }
}

impl CountPrinter {
    pub fn new(loaded: Loaded, json: bool, output: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        if output.and_then(Path::extension).is_some_and(|extension| !extension.eq_ignore_ascii_case("json")) {
            return Err(bad_input("a count is saved as JSON; end the file's name in .json"));
        }
        let file = output
            .filter(|path| !is_stdout(path))
            .map(|path| Destination::create(path, inputs))
            .transpose()?;
        Ok(Self { loaded, json: json || output.is_some_and(is_stdout), file })
    }

    /// The count is printed even if it cannot be saved.
    pub fn conclude(&mut self, count: &queenc::Count) -> Result<Exit> {
        let report = Report::of_count(&self.loaded, count);
        let saved =
            self.file.take().map_or(Ok(()), |file| file.write_all_with(|out| out.write_json(&report)));
        Destination::stdout().write_all_with(|out| match count.exact() {
            _ if self.json => out.write_json(&report),
            Some(count) => Ok(writeln!(out, "{count}")?),
            None if count.is_complete() => Ok(writeln!(
                out,
                "done; classes span shards, so only `merge` can count them, from --json results"
            )?),
            None => Ok(writeln!(out, "unknown: {}", count.reason().unwrap_or("the count did not finish"))?),
        })?;
        saved?;
        Ok(if count.is_complete() { Exit::Done } else { Exit::Unknown })
    }
}
