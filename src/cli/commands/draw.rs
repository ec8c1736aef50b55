//! `queenc draw`

use std::path::PathBuf;

use clap::Args;
use queenc::present::Drawing;
use queenc::{Loaded, Result};

use crate::cli::destination::Destination;
use crate::cli::problem::{PROBLEM_HELP, ProblemArgs};
use crate::cli::show::{PRINTED_SIZE, print_drawing, svg_file};
use crate::cli::{Exit, bad_input, session};

/// Draw a problem as it stands, unsolved
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc draw 8 --pin b4 --pin d5 -o nauck.svg
  queenc generate regions 9 | queenc draw regions -D region=@- -o puzzle.svg")]
pub(in crate::cli) struct Draw {
    #[arg(help = PROBLEM_HELP, allow_negative_numbers = true)]
    problem: PathBuf,
    /// The .svg or .tex file to write [default: text on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    given: ProblemArgs,
}

impl Draw {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let file = self.output.map(|path| svg_file(&path, &self.given.files(&self.problem))).transpose()?;
        let loaded = self.given.load(&self.problem)?;
        if Drawing::is_chart(&loaded) {
            return Err(bad_input("a chart shows a solution, so it comes from `solve` with -o chart.svg"));
        }
        if file.is_none() && loaded.subject().board_size().is_some_and(|n| n > PRINTED_SIZE) {
            return Err(bad_input("the board is too large to print; save it with -o board.svg"));
        }
        let drawing = match (&loaded, Drawing::of_problem(&loaded)?) {
            (_, drawing) if drawing.is_empty() => {
                return Err(bad_input("this model has no `draw` statement that shows a square"));
            }
            (Loaded::Board(problem), drawing) if !problem.is_empty_board() => drawing,
            (_, drawing) => drawing.notation(self.given.notation()),
        };
        match file {
            Some(file) => file.write_all_with(|out| out.draw(&drawing))?,
            None => Destination::stdout().write_all_with(|out| print_drawing(&drawing, out))?,
        }
        Ok(Exit::Done)
    }
}
