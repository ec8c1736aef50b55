//! `queenc verify`

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use itertools::{Itertools, iproduct};
use serde_json::json;

use crate::board::{Mark, Picture, Placement, Problem, Square};
use crate::check::{Fault, Faults, verify, verify_partial};
use crate::cli::destination::Destination;
use crate::cli::problem::{ProblemArgs, with_notes};
use crate::cli::show::{PRINTED_SIZE, print_pictures};
use crate::cli::{Exit, json, session};
use crate::compile::Loaded;
use crate::error::{Error, Result, counted};
use crate::format::{columns, read};
use crate::lang::Instance;
use crate::solve::{Options, broken_constraints, solve};

/// A file this large is streamed, if it is a plain list of columns.
const STREAMED_BYTES: u64 = 1 << 20;

/// Check a board, and name the queens that attack each other
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  queenc verify board.txt
  echo 2 4 1 3 | queenc verify -
  queenc verify board.fen --against models/nauck.toml")]
pub(in crate::cli) struct Verify {
    /// The board, in any form that queenc reads; - is standard input
    board: PathBuf,
    /// Also check the size, pins, blocked squares and diagonals of this problem, or this model's rules
    #[arg(long, value_name = "PROBLEM")]
    against: Option<PathBuf>,
    /// Allow fewer than n queens
    #[arg(long)]
    partial: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    given: ProblemArgs,
}

/// What is wrong with a board, in words.
#[derive(Default)]
struct Findings {
    named: Vec<String>,
    total: u64,
    squares: Vec<Square>,
}

impl Findings {
    fn of(named: Vec<String>) -> Self {
        Self { total: named.len() as u64, named, squares: Vec::new() }
    }
}

impl Verify {
    pub fn run(self) -> Result<Exit> {
        session::exit_on_interrupt();
        let against = self.against.as_deref().map(|problem| self.given.load(problem)).transpose()?;
        let size = against.as_ref().and_then(|loaded| loaded.subject().board_size());
        if against.as_ref().is_some_and(|loaded| loaded.has_two_armies() || size.is_none()) {
            return Err(Error::input(
                "--against takes a model only if its answer is one army of queens on one board",
            ));
        }
        let (placement, own) = self.read_board(size)?;
        let (problem, findings) = match against {
            _ if let Some(n) = size.filter(|&n| n != own.n()) => {
                self.against_board(Problem::new(n)?, &placement)
            }
            Some(Loaded::Instance(instance)) => (own, self.against_model(instance, &placement)?),
            Some(Loaded::Board(problem)) => {
                let noted = |squares: &[Square], from: &Problem| {
                    squares.iter().map(|&square| (square, from.notation())).collect_vec()
                };
                let both = own
                    .with_noted_pins(noted(problem.pins(), &problem))?
                    .with_noted_blocked(noted(problem.blocked(), &problem))?;
                let both = both.with_excluded_diagonals(problem.excluded_diagonals().iter().copied())?;
                self.against_board(if problem.is_maximizing() { both.maximizing() } else { both }, &placement)
            }
            None => self.against_board(self.given.board(own)?, &placement),
        };
        Destination::stdout().write_all_with(|out| self.print(&problem, &placement, &findings, out))?;
        Ok(if findings.total == 0 { Exit::Done } else { Exit::NoSolution })
    }

    /// The queens, and the size and blocked squares that their file gives.
    fn read_board(&self, n: Option<u32>) -> Result<(Placement, Problem)> {
        let reading = read::Reading { diagonals: None, ..self.given.reading() };
        let is_large =
            std::fs::metadata(&self.board).is_ok_and(|file| file.is_file() && file.len() > STREAMED_BYTES);
        if is_large
            && !reading.from_zero
            && !reading.by_column
            && let Some(placement) = columns::open(&self.board)?
        {
            let problem = Problem::new(placement.n())?;
            return Ok((placement, problem));
        }
        let board = with_notes(|notes| read::board(&self.board, n, &reading, notes))?;
        Ok((board.placement, board.problem))
    }

    fn against_board(&self, problem: Problem, placement: &Placement) -> (Problem, Findings) {
        let faults: Option<Faults> = match self.partial {
            true => verify_partial(&problem, placement).err(),
            false => verify(&problem, placement.clone()).err(),
        };
        let faults = faults.unwrap_or_default();
        let describe = |fault: &Fault| match fault {
            Fault::TooFew(_) => format!("{}; --partial allows that", fault.describe(&problem)),
            _ => fault.describe(&problem),
        };
        let squares = faults.first().iter().flat_map(|fault| match *fault {
            Fault::Attack(a, b) => vec![a, b],
            Fault::MissingPin(square) | Fault::OnBlocked(square) | Fault::OnExcluded(square, _) => {
                vec![square]
            }
            _ => vec![],
        });
        let findings = Findings {
            named: faults.first().iter().map(describe).collect(),
            total: faults.total(),
            squares: squares.collect(),
        };
        (problem, findings)
    }

    /// A model may have variables that the board does not show, so a solver looks for their values.
    fn against_model(&self, instance: Instance, placement: &Placement) -> Result<Findings> {
        let n = placement.n();
        let queens = placement.queens().collect_vec();
        let has_queen = |square: &Square| queens.binary_search(square).is_ok();
        let missing = instance.pins().iter().filter(|pin| !self.partial && !has_queen(pin));
        let on_blocked = instance.blocked().iter().filter(|square| has_queen(square));
        let misplaced = missing
            .map(|&pin| Fault::MissingPin(pin))
            .chain(on_blocked.map(|&square| Fault::OnBlocked(square)));
        let board = Problem::new(n)?;
        let named = misplaced.map(|fault| fault.describe(&board)).collect_vec();
        if !named.is_empty() {
            return Ok(Findings::of(named));
        }
        let empty =
            iproduct!(1..=n, 1..=n).map(Square::from).filter(|square| !self.partial && !has_queen(square));
        let fixed = instance.with_blocked(empty)?.with_pins(queens.iter().copied())?;
        if solve(&fixed, &Options::new())?.solution().is_some() {
            return Ok(Findings::default());
        }
        let broken = broken_constraints(&fixed, &Options::new())?;
        let mut named = broken.iter().map(|name| format!("the constraint `{name}` is broken")).collect_vec();
        if named.is_empty() {
            named.push("the model's constraints cannot all hold with these queens".to_owned());
        }
        Ok(Findings::of(named))
    }

    fn print(
        &self,
        problem: &Problem,
        placement: &Placement,
        findings: &Findings,
        out: &mut dyn Write,
    ) -> Result<()> {
        let n = placement.n();
        if self.json {
            return json::write_line(
                &json!({"valid": findings.total == 0, "n": n, "faults": findings.named, "total": findings.total}),
                out,
            );
        }
        if findings.total == 0 {
            let queens = if self.partial || problem.is_maximizing() || n <= PRINTED_SIZE {
                placement.queens().count()
            } else {
                n as usize
            };
            return Ok(writeln!(out, "valid: {} on a board of {n}", counted(queens, "queen"))?);
        }
        if n <= PRINTED_SIZE && n == problem.n() {
            let mut picture = Picture::of(problem, placement.queens().filter(|queen| queen.is_on(n)));
            for &pin in problem.pins().iter().filter(|pin| !placement.queens().contains(pin)) {
                (picture[pin].mark, picture[pin].pinned) = (Mark::Empty, false);
            }
            findings.squares.iter().for_each(|&square| picture[square].at_fault = true);
            print_pictures(&[picture], problem.notation(), out)?;
        }
        findings.named.iter().try_for_each(|fault| writeln!(out, "{fault}"))?;
        Ok(writeln!(out, "invalid: {} in all", counted(findings.total, "fault"))?)
    }
}
