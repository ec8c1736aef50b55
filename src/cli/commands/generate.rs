//! `queenc generate`

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use itertools::Itertools;
use queenc::format::ProblemFormat;
use queenc::{Data, Result, generate};

use crate::cli::bad_input;
use crate::cli::destination::Destination;
use crate::cli::{Exit, session};

/// Write a seeded random problem or puzzle
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc generate completion 1000 --queens 500 --seed 1 -o half.toml
  queenc generate blocked 28 --squares 595 | queenc solve -
  queenc generate diagonals 21 --diagonals 19 --seed 7 -o hard.json
  queenc generate completion 12 --unique
  queenc generate regions 9 --seed 3 -o puzzle.txt")]
pub(in crate::cli) struct Generate {
    #[command(subcommand)]
    kind: Kind,
    /// The same seed gives the same problem
    #[arg(long, value_name = "S", default_value = "0", global = true)]
    seed: u64,
    /// Write JSON instead of TOML
    #[arg(long, global = true)]
    json: bool,
    /// The file to write: .toml, .json or, for regions, .txt [default: standard output]
    #[arg(short, long, value_name = "FILE", global = true)]
    output: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
enum Kind {
    /// Pinned queens, taken from a random solution
    #[command(after_help = "Example:\n  queenc generate completion 16 --queens 8 --random")]
    Completion {
        /// The size of the board
        n: u32,
        /// How many to pin
        #[arg(long, value_name = "K", required_unless_present = "unique")]
        queens: Option<u32>,
        /// Pin just enough for one solution, with no pin to spare
        #[arg(long, conflicts_with_all = ["queens", "random"])]
        unique: bool,
        /// Place them at random instead, not attacking each other; there may be no solution
        #[arg(long)]
        random: bool,
    },
    /// Blocked squares, by the procedure of Gent, Jefferson and Nightingale
    #[command(after_help = "Example:\n  queenc generate blocked 28 --squares 595")]
    Blocked {
        /// The size of the board
        n: u32,
        /// How many to block
        #[arg(long, value_name = "K")]
        squares: u64,
    },
    /// Excluded diagonals, by the procedure of Gent, Jefferson and Nightingale
    #[command(after_help = "Example:\n  queenc generate diagonals 21 --diagonals 19")]
    Diagonals {
        /// The size of the board
        n: u32,
        /// How many to exclude; about half are solvable at n - 2
        #[arg(long, value_name = "D")]
        diagonals: u64,
    },
    /// A coloured Queens puzzle with one solution, as a grid for -D region=@FILE
    #[command(after_help = "Example:\n  queenc generate regions 9 | queenc solve regions -D region=@-")]
    Regions {
        /// The size of the board
        n: u32,
    },
}

impl Generate {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let path = self.output.unwrap_or("-".into());
        let is_grid = matches!(self.kind, Kind::Regions { .. });
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let format = match extension.as_deref() {
            Some("json") => Some(ProblemFormat::Json),
            None if self.json => Some(ProblemFormat::Json),
            Some("txt") | None if is_grid => None,
            Some("toml") | None => Some(ProblemFormat::Toml),
            Some(other) => {
                let formats = if is_grid { ".txt, .toml or .json" } else { ".toml or .json" };
                return Err(bad_input(format!("cannot save a problem as .{other}; use {formats}")));
            }
        };
        let (out, seed) = (Destination::create(&path, &[])?, self.seed);
        let problem = match self.kind {
            Kind::Completion { n, queens: None, .. } => generate::unique_completion(n, seed)?,
            Kind::Completion { n, queens: Some(k), random: false, .. } => generate::completion(n, k, seed)?,
            Kind::Completion { n, queens: Some(k), random: true, .. } => generate::random_pins(n, k, seed)?,
            Kind::Blocked { n, squares } => generate::blocked(n, squares, seed)?,
            Kind::Diagonals { n, diagonals } => generate::diagonals(n, diagonals, seed)?,
            Kind::Regions { n } => {
                let grid = generate::regions(n, seed)?;
                return out.write_all_with(|out| write_regions(grid, format, out)).map(|()| Exit::Done);
            }
        };
        out.write_all_with(|out| problem.write(format.unwrap_or(ProblemFormat::Toml), out))?;
        Ok(Exit::Done)
    }
}

/// Writes a data file in `format`, or else the bare grid.
fn write_regions(grid: Vec<Vec<i64>>, format: Option<ProblemFormat>, out: &mut Destination) -> Result<()> {
    let letter = |&region: &i64| char::from(b'A' + region as u8 - 1);
    let mut rows = grid.iter().map(|row| row.iter().map(letter).collect::<String>());
    match format {
        None => Ok(writeln!(out, "{}", rows.join("\n"))?),
        Some(ProblemFormat::Toml) => {
            Ok(writeln!(out, "region = [\n    \"{}\",\n]", rows.join("\",\n    \""))?)
        }
        Some(_) => out.write_json(Data::new().set_table("region", grid)),
    }
}
