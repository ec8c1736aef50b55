//! `queenc decode`

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::board::Notation;
use crate::cli::args::OutputArgs;
use crate::cli::show::Presenter;
use crate::cli::{Exit, session};
use crate::error::{Error, Result};
use crate::format::answer::decode_named;
use crate::text;

/// Read an outside solver's answer to an export, and check it
///
/// It reads CaDiCaL, Kissat, MiniSat, PicoSAT, CryptoMiniSat, MaxSAT and pseudo-Boolean solvers, CBC,
/// GLPK, HiGHS and SCIP.
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  cadical queens.cnf | queenc decode queens.cnf -
  cbc queens.lp solve solution answer.sol && queenc decode queens.lp answer.sol")]
pub(in crate::cli) struct Decode {
    /// The file that `export` wrote
    exported: PathBuf,
    /// What the solver printed or saved; - is standard input
    answer: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

impl Decode {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let is_stdin = |path: &Path| path == Path::new("-");
        let name = |path: &Path| {
            if is_stdin(path) { "standard input".to_owned() } else { path.display().to_string() }
        };
        let exported: Box<dyn BufRead> = match (is_stdin(&self.exported), is_stdin(&self.answer)) {
            (true, true) => return Err(Error::input("standard input can be read only once")),
            (true, false) => Box::new(io::stdin().lock()),
            (false, _) => Box::new(BufReader::new(
                File::open(&self.exported).map_err(|cause| Error::unreadable(&self.exported, cause))?,
            )),
        };
        let (loaded, answer) =
            decode_named(exported, &name(&self.exported), &text::load(&self.answer)?, &name(&self.answer))?;
        Presenter::new(loaded, Notation::Pair, &self.output, &[&self.exported, &self.answer])?
            .conclude(&answer)
    }
}
