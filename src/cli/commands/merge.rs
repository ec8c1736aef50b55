//! `queenc merge`

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use queenc::board::Notation;
use queenc::present::Merged;
use queenc::read::Input;
use queenc::{Error, ErrorKind, Result};

use super::count::CountPrinter;
use crate::cli::args::OutputArgs;
use crate::cli::show::Presenter;
use crate::cli::{Exit, session};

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

impl Merge {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let (loaded, merged) = queenc::present::merge(self.files.iter().map(Input::file))?;
        let inputs = self.files.iter().map(PathBuf::as_path).collect_vec();
        match merged {
            Merged::Count(count) => {
                let OutputArgs { json, output } = &self.output;
                CountPrinter::new(loaded, *json, output.as_deref(), &inputs)?.conclude(&count)
            }
            Merged::Answer(answer) => {
                Presenter::new(loaded, Notation::Pair, &self.output, &inputs)?.conclude(&answer)
            }
            _ => Err(Error::new(ErrorKind::Input, "these shards hold a result that `merge` cannot print")),
        }
    }
}
